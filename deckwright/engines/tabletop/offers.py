"""What a seat may do. An action on a card has it as its `card`, and any place's number as its `target`."""

from collections.abc import Iterator

from deckwright.engines.pieces import Piece
from deckwright.engines.state import Action
from deckwright.engines.tabletop.state import Side, Spot, Spread, Token

_SCORE_STEPS = (1, -1, 5, -5)
_MOST_TOKENS = 60  # of one seat's at once


def offer_to(spread: Spread, seat: int) -> list[Action]:
    if seat in spread.conceded:
        return []
    on_cards = [
        action for piece, spot in in_reach(spread, seat) for action in with_card(spread, seat, piece, spot)
    ]
    *first, last = without_card(spread, seat)
    return [*first, *on_cards, last]


def in_reach(spread: Spread, seat: int) -> Iterator[tuple[Piece, Spot | None]]:
    """The cards that a seat can pick up."""
    side = spread.sides[seat]
    for piece in (*side.stacks[spread.hand], *looked_at(spread, side)):
        yield piece, None
    for spot in side.spots():
        yield spot.piece, spot


def looked_at(spread: Spread, side: Side) -> list[Piece]:
    """A search shows one of each card, by name, so it tells nothing of their order."""
    if side.look is None or not side.look.is_search:
        return side.seen[::-1]
    pieces = side.seen if side.look.place in spread.piles else side.stacks[side.look.place]
    lowest = {piece.card: piece for piece in sorted(pieces, key=lambda piece: -piece.id)}
    return sorted(lowest.values(), key=lambda piece: (piece.card.key, piece.id))


def with_card(spread: Spread, seat: int, piece: Piece, spot: Spot | None) -> Iterator[Action]:
    side = spread.sides[seat]
    if spot:
        yield from _in_play(spread, seat, spot)
    for place in (spread.home_row, *(each for each in spread.rows if each != spread.home_row)):
        if not (spot and spot in side.rows[place]):
            yield Action("move", piece, place)
    if isinstance(piece, Token):
        yield Action("remove", piece)
        return
    home = spread.sides[piece.owner]
    for place in (*spread.discards, spread.hand):
        if spot or piece not in home.stacks[place]:
            yield Action("move", piece, place)
    for place in spread.piles:
        yield from (Action("move", piece, place), Action("move", piece, place, "bottom"))
    if not spot:
        yield from (
            Action("move", piece, place, "down") for place in spread.rows if not spread.places[place].zones
        )
    if spot is None or spot.face_down:
        yield Action("reveal", piece)


def _in_play(spread: Spread, seat: int, spot: Spot) -> Iterator[Action]:
    piece = spot.piece
    yield Action("turn", piece)
    if piece.card.faces and not spot.face_down:
        yield Action("flip", piece)
    yield Action("face", piece)
    held = dict(spot.counters)
    for kind in range(len(spread.layout.counters)):
        yield Action("counter", piece, kind, 1)
        if kind in held:
            yield Action("counter", piece, kind, -1)
    if not spot.face_down:
        if _has_room_for_a_token(spread.sides[seat]):
            yield Action("copy", piece)
        others = (other for other in range(spread.seats) if other != seat and other not in spread.conceded)
        yield from (Action("give", piece, other) for other in others)


def without_card(spread: Spread, seat: int) -> Iterator[Action]:
    """The last is always to concede."""
    side, layout = spread.sides[seat], spread.layout
    look = side.look
    for place in spread.piles:
        if look and look.place == place:
            if side.stacks[place] and not (look.is_search or look.raised):
                yield Action("look", None, place)
        elif side.stacks[place]:
            yield Action("draw", None, place)
            yield from (Action(verb, None, place) for verb in ("look", "search") if not look)
            yield from (Action(verb, None, place) for verb in ("shuffle", "reveal-top", "discard-top"))
    if look:
        yield Action("close")
    else:
        for place in spread.discards:
            if side.stacks[place]:
                yield from (Action("search", None, place), Action("recycle", None, place))
        if side.stacks[spread.hand] or side.stacks[spread.deck]:
            yield Action("mulligan")
    if side.stacks[spread.hand]:
        yield from map(Action, ("reveal-hand", "reveal-random", "discard-random"))
    if any(spot.turned for spot in side.spots()):
        yield Action("straighten")
    yield from (
        Action("score", None, kind, step) for kind in range(len(side.scores)) for step in _SCORE_STEPS
    )
    if _has_room_for_a_token(side):
        yield from (Action("token", None, number) for number in range(len(side.tokens)))
    yield from (Action("roll", None, sides) for sides in dict.fromkeys(layout.dice))
    if spread.undoable(seat):
        yield Action("undo")
    yield Action("end-turn" if seat == spread.player else "take-turn")
    yield Action("concede")


def _has_room_for_a_token(side: Side) -> bool:
    return sum(isinstance(spot.piece, Token) for spot in side.spots()) < _MOST_TOKENS
