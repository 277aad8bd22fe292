"""A draft's cards, and changes to them, as the words that travel in the builder's form.

A line is `slug:zone:copies`, then any art as `:id=copies,id=copies`, then any values as `;JSON`. The deck's
choices are one word, `@JSON`. That JSON is an object, percent-encoded; in a change, null takes a key away.
A step of the undo trail may end with `!JSON`, which has `[before, after]` for the name, notes and the like.
"""

from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import quote, unquote

import orjson

from deckwright.core.problems import refuse
from deckwright.decklist.deck import Choices, DeckList, Entry

CHOICES, VALUES, DETAILS = "@", ";", "!"
_MOST_KEYS = 100


def write_deck(deck: DeckList) -> str:
    return write_lines(deck.entries, deck.choices)


def write_lines(lines: Iterable[Entry], choices: Choices | None = None) -> str:
    words = [
        write_word(line.card.slug, line.zone, line.quantity, line.printings, dict(line.values))
        for line in lines
    ]
    return " ".join([*words, write_choices(choices)] if choices else words)


def write_word(
    slug: str,
    zone: str,
    copies: int,
    art: Iterable[tuple[str, int]] = (),
    values: Mapping[str, Any] | None = None,
) -> str:
    picks = ",".join([f"{id}={number}" for id, number in art])
    word = f"{slug}:{zone}:{copies}:{picks}" if picks else f"{slug}:{zone}:{copies}"
    return word + VALUES + _encoded(values) if values else word


def write_choices(choices: Choices) -> str:
    return CHOICES + _encoded(choices)


def write_details(changes: Mapping[str, tuple[str, str]]) -> str:
    return DETAILS + _encoded(changes) if changes else ""


def read_object(text: str) -> dict[str, Any]:
    """The choices, or a line's values, of a word."""
    try:
        found = orjson.loads(unquote(text))
    except orjson.JSONDecodeError:
        found = None
    if not isinstance(found, dict) or len(found) > _MOST_KEYS or not all(map(_is_value, found.values())):
        raise refuse("bad_draft", f"“{text[:80]}” is not a deck's choices or a line's values.")
    return found


def _encoded(values: Mapping[str, Any]) -> str:
    return quote(orjson.dumps(dict(values), option=orjson.OPT_SORT_KEYS), safe="")


def _is_value(value: object) -> bool:
    if isinstance(value, list):
        return all(isinstance(each, str) for each in value)
    return not isinstance(value, dict)
