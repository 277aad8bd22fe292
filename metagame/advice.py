"""Suggestions and repairs for someone: by what the game's players do, and perhaps from their own cards."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from accounts.actors import require_user
from cards.catalogue_cache import catalogue_of
from cards.figures import vocabulary_for
from decks.models import NAME_LENGTH, Deck
from decks.services import create_deck, deck_made_by, refuse_hidden
from decks.stored import list_of
from deckwright.catalogue import Mask
from deckwright.core.card import Card
from deckwright.core.problems import Conflict, Problem, placed
from deckwright.decklist.deck import DeckList
from deckwright.repair import Repair, repair
from deckwright.rules.rulebook import Rulebook
from deckwright.usage.suggestions import Suggestions, suggest
from metagame.usage_cache import usage_of
from ownership.stored import owned_copies
from validation.rulebook_cache import rulebook_for


def suggestions_for(
    request: Any,
    rulebook: Rulebook,
    deck: DeckList,
    limit: int,
    *,
    owned: bool = False,
    among: Mask | None = None,
) -> Suggestions:
    usage = usage_of(rulebook.catalogue)
    return suggest(rulebook, deck, usage, limit, owned=_owned(request, rulebook, owned), among=among)


def repair_for(
    request: Any,
    rulebook: Rulebook,
    deck: DeckList,
    *,
    locked: Collection[Card] = (),
    additions: str = "",
    owned: bool = False,
) -> Repair:
    usage = usage_of(rulebook.catalogue)
    return repair(
        rulebook,
        deck,
        locked=locked,
        additions=additions,
        owned=_owned(request, rulebook, owned),
        habits=usage if usage.learnt_from else None,
        vocabulary=vocabulary_for(request, rulebook.catalogue),
    )


def build_from_collection(request: Any, deck: Deck, attempt: str = "") -> tuple[Deck, Repair | None]:
    """Save the nearest legal deck that the asker owns, in private. A repeated `attempt` has no repair."""
    user = require_user(request.user)
    refuse_hidden(deck, "copied")
    if attempt and (made := deck_made_by(user, deck.game, attempt)):
        return made, None
    cards = list_of(deck)
    found = repair_for(request, rulebook_for(catalogue_of(deck.game), cards.format), cards, owned=True)
    if not found.found:
        raise Conflict(Problem("no_repair", found.message))
    ending = " (my cards)"
    made = create_deck(
        actor=user,
        game=deck.game,
        name=deck.name[: NAME_LENGTH - len(ending)] + ending,
        cards=replace(found.deck, remarks=()),
        format=cards.format,
        note=f"Made from “{deck.name}” with the cards owned",
        attempt=attempt,
    )
    return made, found


def _owned(request: Any, rulebook: Rulebook, is_asked: bool) -> Any:
    with placed(field="owned"):
        return owned_copies(request.user, rulebook.catalogue) if is_asked else None
