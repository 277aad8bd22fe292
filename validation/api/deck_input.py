"""A deck as a client sends it. Read by hand: a serializer would cost more than judging it does."""

import datetime
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast

from rest_framework.request import Request

from deckwright.catalogue import Catalogue
from deckwright.core.dates import read_date
from deckwright.core.problems import placed, refuse
from deckwright.deck_files import read_deck_file
from deckwright.decklist.deck import DeckList, Entry
from deckwright.decklist.json_lines import read_cards
from deckwright.rules.rulebook import Rulebook
from validation.rulebook_cache import rulebook_for


def body_of(request: Request) -> dict[str, Any]:
    """The parser has refused any body but an object."""
    return cast(dict[str, Any], request.data)


def submitted_deck(catalogue: Catalogue, data: Mapping[str, Any]) -> DeckList:
    """The deck in `cards` or `list`, with its optional `format` and `choices`."""
    deck = submitted_cards(catalogue, data)
    if data.get("choices") is None and not deck.choices:
        return deck
    return with_submitted_choices(rulebook_for(catalogue, deck.format, submitted_date(data)), deck, data)


def with_submitted_choices(
    rulebook: Rulebook, deck: DeckList, data: Mapping[str, Any], *, strict: bool = True
) -> DeckList:
    """The deck with the request's `choices`, over those of its file, which the verdict is left to judge."""
    given = data.get("choices")
    if not deck.choices:
        return rulebook.with_choices(deck, given, strict=strict)
    with placed(field="list"):
        deck = rulebook.with_choices(deck, deck.choices, strict=False)
    if given is None:
        return deck
    sent = rulebook.with_choices(deck, given, strict=strict).choices
    kept = {key: value for key, value in deck.choices.items() if key not in given}
    return replace(deck, choices={**kept, **sent})


def submitted_cards(catalogue: Catalogue, data: Mapping[str, Any]) -> DeckList:
    """Like `submitted_deck`, with `choices` still unread."""
    format, pasted, cards = text_in(data, "format"), text_in(data, "list"), data.get("cards")
    submitted_date(data)  # a bad one is refused on every route that takes a deck
    if pasted is None or (not pasted and cards is not None):
        if cards is None:
            raise refuse("required", "Send the deck as `cards`, or as text in `list`.", field="cards")
        return DeckList(read_cards(catalogue, cards).entries, format=format or None)
    if cards:
        raise refuse("two_decks", "Send either `cards` or `list`, not both.", field="list")
    with placed(field="list"):
        deck = read_deck_file(catalogue, pasted)
    return replace(deck, format=format or deck.format)


def lines_sending(catalogue: Catalogue, data: Mapping[str, Any], part: str) -> tuple[Entry, ...]:
    """The lines that send `printings`, or `values`, in a body that `submitted_deck` has accepted."""
    lines = [line for line in data.get("cards") or () if line.get(part) is not None]
    return read_cards(catalogue, lines).entries


def submitted_date(data: Mapping[str, Any]) -> datetime.date | None:
    """The day as of which to judge."""
    if not (given := text_in(data, "date")):
        return None
    with placed(field="date"):
        return read_date(given)


def text_in(data: Mapping[str, Any], field: str) -> str | None:
    value = data.get(field)
    if value is not None and not isinstance(value, str):
        raise refuse("not_text", "This must be text.", field=field)
    return value


def flag_in(data: Mapping[str, Any], field: str) -> bool:
    if not isinstance(value := data.get(field), bool | None):
        raise refuse("not_a_flag", "This must be true or false.", field=field)
    return bool(value)
