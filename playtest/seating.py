"""Choosing and judging the decks of a match or a simulation."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, cycle
from typing import Any

from cards.catalogue_cache import catalogue_of
from cards.models import Game
from decks.models import NAME_LENGTH
from decks.services import starter_decks
from decks.stored import deck_lists
from deckwright.catalogue import Catalogue
from deckwright.core.limits import LIMITS
from deckwright.core.problems import InputError, Problem, placed, refuse
from deckwright.decklist.deck import DeckList, Entry, build_deck
from deckwright.decklist.zones import default_zone
from deckwright.engines.setup import Setup, check_seats, engine_of, freeze, seats_in, with_deck
from deckwright.engines.tabletop.freezing import freeze_table, with_table_deck
from deckwright.rules.schedule import require_format
from validation.api.deck_input import submitted_deck
from validation.rulebook_cache import rulebook_for

_MOST_STARTERS = 30  # that are tried for an empty seat


class IllegalDeck(InputError):
    """Each violation is a problem, and `verdict` is the whole of it."""

    verdict: dict[str, Any]


def unsaved_deck(catalogue: Catalogue, data: Mapping[str, Any]) -> DeckList:
    """A deck sent as `cards` or `list`, with its optional `name` and `format`."""
    deck = submitted_deck(catalogue, data)
    return replace(deck, name=(data.get("name") or deck.name)[:NAME_LENGTH] or "Unsaved deck")


def seat_decks(
    game: Game, chosen: Sequence[DeckList | None] = (), *, seats: int | None = None, format: str | None = None
) -> Setup:
    """The chosen decks by seat, and starter decks in the other seats, all legal in one format.

    Unless it is given, the format is the first chosen deck's, or else the first with that many seats.
    """
    catalogue = catalogue_of(game)
    shared, given = engine_of(catalogue).shared_deck, [each for each in chosen if each]
    seats = seats or max(2, len(chosen))
    roomy = (key for key in catalogue.definition.formats if seats in seats_in(catalogue, key))
    rulebook = rulebook_for(catalogue, format or (given[0].format if given else None) or next(roomy, None))
    format = rulebook.format
    format_name = catalogue.definition.format_name(format)
    if len(chosen) > seats:
        raise refuse("bad_seats", f"There are {len(chosen)} decks for {seats} players.", field="decks")
    check_seats(catalogue, format, seats)
    for deck in given:
        if not (verdict := rulebook.judge(deck)).legal:
            raise _illegal(deck, format_name, verdict.as_json())
    if shared and given:
        if any(each.as_json() != given[0].as_json() for each in given):
            message = "In this game one deck sets the table for everyone, so choose only one."
            raise refuse("bad_seats", message, field="decks")
        given = [given[0]] * seats
    if len(given) == seats:
        return freeze(catalogue, format, given)

    starters = sorted(
        deck_lists(starter_decks(game)[:_MOST_STARTERS]), key=lambda each: each.format != format
    )
    starters = [each for each in starters if rulebook.judge(each).legal]
    places = [*chosen, *[None] * (seats - len(chosen))]
    refusal = refuse(
        "no_starter", f"No starter deck is legal in {format_name}; choose every deck.", field="decks"
    )
    for first in given[:1] or starters:
        taken = {each.name for each in (first, *given)}
        foes = []
        for starter in [first] if shared else sorted(starters, key=lambda each: each.name in taken):
            try:
                freeze(catalogue, format, [first, starter])
                foes.append(starter)
            except InputError as error:
                refusal = error
        if foes:
            spare = chain([] if given else [first], cycle(foes))
            return freeze(catalogue, format, [each or next(spare) for each in places])
    raise refusal


def seat_at_table(
    game: Game, chosen: Sequence[DeckList | None] = (), *, seats: int = 1, format: str | None = None
) -> Setup:
    """An empty seat gets a starter deck, or else the first deck again, or else one of each of the cards."""
    catalogue, given = catalogue_of(game), [each for each in chosen if each is not None]
    if len(chosen) > seats:
        raise refuse("bad_seats", f"There are {len(chosen)} decks for {seats} players.", field="decks")
    decks = given
    if len(given) < seats:
        taken = {each.name for each in given}
        starters = sorted(
            deck_lists(starter_decks(game)[:_MOST_STARTERS]), key=lambda each: each.name in taken
        )
        spare = cycle(starters or given[:1] or [_one_of_each(catalogue)])
        decks = [next(spare) if each is None else each for each in (*chosen, *[None] * (seats - len(chosen)))]
    return freeze_table(catalogue, require_format(catalogue, format or decks[0].format), decks)


def _one_of_each(catalogue: Catalogue) -> DeckList:
    if len(catalogue) > LIMITS.match_cards:
        raise refuse("no_starter", "This game has no starter deck, so choose or paste a deck.", field="decks")
    cards = (card for card in catalogue.cards if not card.retired)
    deck = build_deck(catalogue, [Entry(card, default_zone(catalogue, card), 1) for card in cards])
    return replace(deck, name="One of each card")


def reseat(game: Game, setup: Setup, seat: int, deck: DeckList) -> Setup:
    """The setup with a friend's own deck in their seat."""
    catalogue = catalogue_of(game)
    if any(catalogue.get(entry.card.slug) is None for entry in deck.entries):
        raise refuse("hidden_card", f"“{deck.name}” holds a card that is not revealed yet.", field="deck")
    if not setup.engine.has_rules:
        changed = with_table_deck(setup, seat, catalogue, deck)
    elif setup.engine.shared_deck:
        raise refuse("shared_deck", "In this game one deck sets the table for everyone.", field="deck")
    elif type(setup.engine) is not engine_of(catalogue):
        raise refuse("other_engine", "The game has had another engine since this match began.", field="deck")
    elif (verdict := rulebook_for(catalogue, setup.format).judge(deck)).legal:
        changed = with_deck(setup, seat, catalogue, deck)
    else:
        raise _illegal(deck, catalogue.definition.format_name(setup.format), verdict.as_json())
    with placed(field="deck"):
        changed.engine.check_decks(changed.decks)
    return changed


def can_meet(game: Game, deck: DeckList, foe: DeckList) -> bool:
    try:
        seat_decks(game, [deck, foe])
    except InputError:
        return False
    return True


def _illegal(deck: DeckList, format_name: str, verdict: dict[str, Any]) -> IllegalDeck:
    opening = f"“{deck.name}” is not legal in {format_name}."
    error = IllegalDeck(
        *(Problem("illegal_deck", f"{opening} {each['message']}", "decks") for each in verdict["violations"])
    )
    error.verdict = verdict
    return error
