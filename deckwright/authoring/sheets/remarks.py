"""What a person should know about cards that were read without fault."""

from collections.abc import Iterator

from deckwright.authoring.sheets.identity import Incoming
from deckwright.authoring.sheets.sorting import count_of
from deckwright.authoring.sheets.stored import Stored
from deckwright.core.problems import Problem
from deckwright.core.text import listed

_WIDE = 4  # columns, from which a row with only a name stands out


def remarks_on(cards: list[Incoming], stored: Stored) -> list[Problem]:
    return [*_repeats(cards), *_names_alone(cards), *_left_alone(cards, stored)]


def _repeats(cards: list[Incoming]) -> Iterator[Problem]:
    for card in cards:
        for row in card.rows[1:]:
            if not any(row.printing.values()) and row.card.keys() == card.rows[0].card.keys():
                message = f"This only repeats “{card.values['name']}” from {card.rows[0].seen_from(row)}."
                yield row.problem("repeated_row", message)
    if shared := list(
        dict.fromkeys(card.values["name"] for card in cards if card.namesakes > 1 and not card.stored)
    ):
        names = listed([f"“{name}”" for name in shared], most=4)
        yield Problem("namesakes", f"Rows that share a name but differ in play are separate cards: {names}.")


def _names_alone(cards: list[Incoming]) -> Iterator[Problem]:
    for card in cards:
        row = card.rows[0]
        if not card.stored and len(row.card) >= _WIDE and card.is_bare and not any(row.printing.values()):
            message = f"“{card.values['name']}” has nothing but a name. If it is a heading, remove its row."
            yield row.problem("name_alone", message)


def _left_alone(cards: list[Incoming], stored: Stored) -> Iterator[Problem]:
    updated = {card.stored for card in cards}
    if cards and (left := [each.values["name"] for each in stored.cards if each not in updated]):
        message = (
            f"{count_of(len(left), 'card')} of the game had no row here, and stayed: {listed(left, most=4)}."
        )
        yield Problem("cards_kept", message)
