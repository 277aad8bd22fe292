"""A table's setup, from any game's catalogue."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from deckwright.catalogue import Catalogue
from deckwright.core.card import Card, Face
from deckwright.core.problems import placed, refuse
from deckwright.core.text import titled
from deckwright.decklist.deck import DeckList
from deckwright.definition.schema import Definition
from deckwright.definition.table import TableLayout
from deckwright.engines.registry import TABLETOP
from deckwright.engines.setup import Setup, frozen_list
from deckwright.engines.tabletop.engine import MOST_SEATS
from deckwright.engines.tabletop.layout import Layout, Place

_MOST_STATS, _MOST_RELATED, _LONGEST_TEXT, _LONGEST_STAT = 6, 40, 2_000, 80


def freeze_table(catalogue: Catalogue, format: str, decks: Sequence[DeckList]) -> Setup:
    """Any decks will do, legal or not."""
    if not 1 <= len(decks) <= MOST_SEATS:
        raise refuse(
            "bad_seats", f"A table seats 1 to {MOST_SEATS} players, not {len(decks)}.", field="players"
        )
    options = _layout(catalogue.definition, format).model_dump(mode="json")
    setup = Setup(TABLETOP, options, format, {}, [], [{}] * len(decks))
    for seat, deck in enumerate(decks):
        setup = with_table_deck(setup, seat, catalogue, deck)
    with placed(field="decks"):
        setup.engine.check_decks(setup.decks)
    return setup


def with_table_deck(setup: Setup, seat: int, catalogue: Catalogue, deck: DeckList) -> Setup:
    own, cards = frozen_list(deck, [key for key, _ in setup.options["zones"]])
    slugs = list(dict.fromkeys(slug for card in cards for slug in card.related))[:_MOST_RELATED]
    related = list(filter(None, map(catalogue.get, slugs)))
    return replace(
        setup,
        cards={card.slug: _printed(catalogue, card) for card in (*cards, *related)} | dict(setup.cards),
        supply=list(dict.fromkeys([*setup.supply, *(card.slug for card in related)])),
        lists=[own if each == seat else other for each, other in enumerate(setup.lists)],
    )


def _layout(definition: Definition, format: str) -> Layout:
    table = definition.table or TableLayout()
    scores = dict(table.scores)
    for each in reversed(definition.lineage(format)):
        scores |= table.format_scores.get(each, {})
    return Layout(
        places=tuple(
            Place(kind=area.kind, label=area.label or titled(key), zones=area.zones)
            for key, area in table.areas.items()
        ),
        zones=tuple((key, definition.zone_label(key)) for key in definition.counted_zones),
        hand_size=definition.hand_size,
        counters=table.counters,
        scores=tuple(scores.items()),
        tokens=table.tokens,
        dice=table.dice,
    )


def _printed(catalogue: Catalogue, card: Card) -> dict[str, Any]:
    first, *others = (_face(catalogue, face) for face in card.every_face)
    return {**first, "demo": card.demo, "faces": others, "related": card.related}


def _face(catalogue: Catalogue, face: Face) -> Mapping[str, Any]:
    """With its cost and numbers as they are shown. Text keeps the game's markup."""
    fields, costs = catalogue.fields, catalogue.definition.face.cost
    shown = [each for each in fields.attributes if each.key in face.attributes and not each.hidden]
    first = sorted(shown, key=lambda each: (each.key not in costs, each.kind != "number"))
    stats = [each for each in first if each.key in costs or each.kind in ("number", "choice")][:_MOST_STATS]
    return {
        "name": face.name,
        "type": catalogue.label_of(fields.type, face.type),
        "text": face.text[:_LONGEST_TEXT],
        "attributes": {
            "labels": [each.label for each in stats],
            "values": [catalogue.label_of(each, face.attributes[each.key])[:_LONGEST_STAT] for each in stats],
        },
    }
