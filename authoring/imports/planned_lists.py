"""Checking an upload's pools and lists against the cards as the import would leave them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from cards.models import Game
from cards.supplements import StoredSupplements
from deckwright.catalogue import Catalogue
from deckwright.core.problems import Problem
from deckwright.definition import Definition
from deckwright.drafts.printing_matching import ID
from deckwright.sheets.in_memory import HeldAttachments, HeldGame, HeldSupplements
from deckwright.sheets.plan import Counts, Plan, Writes
from deckwright.sheets.stored import Stored, StoredCard
from validation.list_files import ListChanges, plan_lists


def add_lists(
    plan: Plan,
    game: Game,
    stored: Stored,
    files: Sequence[tuple[str, object]],
    new_ids: Mapping[StoredCard, int] | None = None,
) -> ListChanges:
    """Count and note them in the plan. A preview has no `new_ids` for its new cards."""
    if new_ids is None:
        new_ids = {card: -place for place, (card, _) in enumerate(plan.writes.cards, 1) if not card.id}
    definition = plan.definition or game.definition
    lists = plan_lists(game, _catalogue(game, definition, stored, plan.writes, new_ids), files)
    plan.counts["lists"] = Counts(lists.added, lists.changed, lists.unchanged)
    plan.notes += [Problem("lists", note) for note in lists.notes]
    return lists


class _PlannedSupplements(HeldSupplements):
    """A list may call a card by a translated name, stored or uploaded."""

    def __init__(self, game: Game, uploaded: HeldAttachments) -> None:
        super().__init__(uploaded)
        self._game = game

    def translated_names(self) -> Iterator[tuple[int, str]]:
        if self._game.pk:
            yield from StoredSupplements(self._game.pk).translated_names()
        yield from super().translated_names()


def _catalogue(
    game: Game, definition: Definition, stored: Stored, writes: Writes, new_ids: Mapping[StoredCard, int]
) -> Catalogue:
    """Of copies, as a preview goes on to show the plan's own cards."""
    cards = {
        pk: replace(card, id=pk, printings=list(card.printings))
        for card in (*stored.cards, *(card for card, _ in writes.cards))
        for pk in [card.id or new_ids[card]]
    }
    for pk, is_retired in writes.retired.items():
        cards[pk].is_retired = is_retired
    for card, printing in writes.printings:
        cards[card.id or new_ids[card]].printings.append(printing)
    for card in cards.values():
        card.printings = list({each.values[ID]: each for each in card.printings}.values())
    sets = {each.id or each: each for each in (*stored.sets, *writes.sets)}
    held = HeldGame()
    held.stored = Stored(list(cards.values()), list(sets.values()))
    for card, language, words in writes.translations:
        held.attachments.words[card.id or new_ids[card], language] = words
    supplements = _PlannedSupplements(game, held.attachments)
    return Catalogue(definition, held.cards(definition), held.sets(), supplements=supplements)
