"""A seat's moves as buttons. A table has hundreds, and a template would be most of a move's cost."""

from dataclasses import replace
from html import escape
from typing import Any

from django.utils.safestring import SafeString, mark_safe

from deckwright.engines.view import Hint, View
from deckwright.matches.session import Move


def shown_moves(moves: list[tuple[Move, Hint]], view: View, *, has_twins: bool) -> dict[str, Any]:
    """A move keeps only those of its cards that are on the screen, as only they can be touched."""
    same = _same_cards(view, {card for move, _ in moves for card in move.cards}, has_twins)
    moves = [
        (move._replace(cards=[each for id in move.cards for each in same.get(id, ())]), hint)
        for move, hint in moves
    ]
    return {
        "has_moves": bool(moves),
        "moves": _buttons([each for each in moves if not each[1].pinned]),
        "pinned_moves": _buttons([each for each in moves if each[1].pinned]),
        "playable": {card for move, _ in moves for card in move.cards},
        "places": {place for _, hint in moves for place in (hint.place,) if place},
    }


def _same_cards(view: View, offered: set[int], has_twins: bool) -> dict[int, list[int]]:
    """Engines offer one move for identical cards in a row; let it light up each of them."""
    same: dict[int, list[int]] = {}
    for row in (row for area in (*view.seats, *view.shared) for row in area.rows):
        cards = [card for card in row.cards if card]
        spare = [card for card in cards if has_twins and card.id not in offered]
        for card in cards:
            same[card.id] = [card.id, *(other.id for other in spare if replace(other, id=card.id) == card)]
    return same


def _buttons(moves: list[tuple[Move, Hint]]) -> SafeString:
    return mark_safe(
        "".join(
            f'<button class="button move" name="action" value="{escape(move.id)}" '
            f'data-cards="{" ".join(map(str, move.cards))}" data-at="{hint.place}" data-to="{hint.to}">'
            f"{escape(move.label)}</button>"
            for move, hint in moves
        )
    )
