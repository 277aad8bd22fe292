"""Which card has each key and slug, while an import plans them one by one."""

from collections.abc import Iterable

from deckwright.core.problems import Problem
from deckwright.definition.schema import Definition
from deckwright.drafts.cards import card_key
from deckwright.drafts.identity import Owner, clash
from deckwright.sheets.references import slugs_in
from deckwright.sheets.stored import StoredCard, as_draft


class Claims:
    def __init__(
        self, definition: Definition, stored: Iterable[StoredCard], kept: Iterable[StoredCard]
    ) -> None:
        """`kept` are the stored cards that no row updates."""
        self._definition = definition
        self._by_key = {card_key(definition, as_draft(each.values)): each for each in kept}
        self._by_slug = {slug: each for each in stored for slug in slugs_in(each.values)}

    def claim(self, card: StoredCard, stored: StoredCard | None) -> list[Problem]:
        """Reserve a card's key and slugs, or say which card has one of them. `stored` is its old self."""

        def other(holder: StoredCard) -> Owner | None:
            return None if holder in (card, stored) else (holder.values["name"], holder.values["slug"])

        found = clash(
            self._definition,
            slugs_in(card.values),
            other(self._by_key.setdefault(card.key, card)),
            lambda slug: other(self._by_slug.setdefault(slug, card)),
            "has the same",
        )
        return [found] if found else []
