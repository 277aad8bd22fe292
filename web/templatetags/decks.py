"""Decks on any page: `{% load decks %}`."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from django import template
from django.db.models import prefetch_related_objects
from django.http import HttpRequest

from cards.catalogue_cache import catalogue_of
from cards.languages import chosen_language
from decks.art import art_note, printing_label, shown_printing
from decks.filing import tags_of
from decks.models import Deck
from decks.stored import with_lists
from decks.translated import with_cards_of
from deckwright.catalogue import Catalogue
from deckwright.catalogue.names import distinct_name
from deckwright.core.card import Card, Face, Value
from deckwright.decklist.line_notes import values_note
from deckwright.definition.values import show_value
from web.decks.sections import size_of, value_label

register = template.Library()
register.filter("json", json.dumps)
register.filter("value_label", value_label)
register.filter("shown_printing", shown_printing)
register.filter("printing", Card.printing)
register.simple_tag(art_note)
register.simple_tag(values_note)
register.simple_tag(printing_label)

_COVER_CARDS = 3
_LONGEST_TRAIT = 40


@register.inclusion_tag("decks/list.html")
def deck_list(
    decks: Iterable[Deck],
    show_game: bool = True,
    empty: str = "No decks yet.",
    request: HttpRequest | None = None,
    missing: Mapping[int, int] | None = None,
    language: str = "",
) -> dict[str, Any]:
    """Decks with their verdicts, in the same number of queries however many there are. Needs `decks.css`.

    With the request, the covers are in the visitor's language, and their own decks show their tags.
    `missing` has the copies that they lack of each deck, by its id.
    """
    decks = list(decks)
    prefetch_related_objects(decks, "game", "format", "owner")
    rows, tags = [], tags_of(request.user if request else None, decks)
    for deck, cards, verdict in with_lists(decks):
        catalogue = catalogue_of(deck.game)
        if language := language or (chosen_language(request) if request else ""):
            catalogue = catalogue.in_language(language)
            cards = with_cards_of(catalogue, cards)
        rows.append(
            {
                "deck": deck,
                "catalogue": catalogue,
                "verdict": verdict,
                "tags": tags.get(deck.pk, ()),
                "missing": missing and missing[deck.pk],
                "size": size_of(catalogue, cards),
                "cover": [(entry.card, shown_printing(entry)) for entry in cards.entries[:_COVER_CARDS]],
                "has_demo": any(entry.card.demo for entry in cards.entries),
            }
        )
    return {"rows": rows, "show_game": show_game, "empty": empty}


@register.inclusion_tag("decks/key_number.html")
def key_number(catalogue: Catalogue, card: Card) -> dict[str, Any]:
    """The game's first number, which is usually a cost, for the end of a line."""
    field = next(
        (each for each in catalogue.fields.attributes if each.kind == "number" and not each.hidden), None
    )
    return {"label": field.label, "value": show_value(card.attributes.get(field.key))} if field else {}


@register.simple_tag
def label_of(catalogue: Catalogue, field: str, value: Value) -> str:
    return catalogue.label_of(catalogue.fields.require(field), value)


@register.simple_tag
def card_facts(catalogue: Catalogue, card: Card | Face) -> dict[str, list[Any]]:
    """What a list shows of a card: its `numbers`, each with a label, and its other `traits`."""
    numbers, traits = [], [catalogue.label_of(catalogue.fields.type, card.type)] if card.type else []
    for field in catalogue.fields.attributes:
        if field.hidden or (value := card.attributes.get(field.key)) is None:
            continue
        if field.kind == "number":
            numbers.append((field.label, show_value(value)))
        elif field.kind == "flag":
            traits += [field.label] if value else []
        elif field.kind != "text":
            values = value if isinstance(value, list) else [value]
            traits += [catalogue.label_of(field, each) for each in values if len(str(each)) <= _LONGEST_TRAIT]
    return {"numbers": numbers, "traits": traits}


@register.filter
def told_apart(card: Card, catalogue: Catalogue) -> str:
    return distinct_name(catalogue, card)
