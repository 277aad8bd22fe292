"""The table as one seat sees it."""

from collections import Counter
from collections.abc import Sequence

from deckwright.engines.pieces import Piece
from deckwright.engines.state import PLAYERS
from deckwright.engines.tabletop.offers import looked_at
from deckwright.engines.tabletop.state import Side, Spot, Spread, Token
from deckwright.engines.tabletop.words import place_id
from deckwright.engines.view import Area, CardRow, CardView, Meter, Pile, Stat

UNSEEN = -1  # the id of another's face-down card, which its own would give away


def area_of(spread: Spread, owner: int, *, is_own: bool) -> Area:
    side = spread.sides[owner]
    rows, piles = [], []
    for number, place in enumerate(spread.places):
        at = place_id(owner, number)
        if place.kind == "row":
            rows.append(
                CardRow(place.label, [_in_play(spread, each, is_own) for each in side.rows[number]], place=at)
            )
        elif place.kind == "discards":
            names = [piece.card.name for piece in side.stacks[number]]
            piles.append(Pile(place.label, len(names), names, at))
        elif place.kind == "pile":
            apart = len(side.seen) if side.look and side.look.place == number else 0
            piles.append(Pile(place.label, len(side.stacks[number]) + apart, place=at))
    hand, label = side.stacks[spread.hand], spread.places[spread.hand].label
    at = place_id(owner, spread.hand)
    rows.append(
        CardRow(label, list(map(_card, hand)), place=at)
        if is_own
        else CardRow(label, hidden=len(hand), place=at)
    )
    if is_own and side.look:
        rows.insert(0, _looking(spread, side))
    meters = [
        Meter(name, score, place=place_id(owner, f"score{number}"))
        for number, ((name, _), score) in enumerate(zip(spread.layout.scores, side.scores, strict=True))
    ]
    return Area(PLAYERS[owner] + " (conceded)" * (owner in spread.conceded), rows, meters, piles)


def _looking(spread: Spread, side: Side) -> CardRow:
    assert side.look is not None
    place, pieces = side.look.place, looked_at(spread, side)
    if not side.look.is_search:
        return CardRow(f"From the top of {spread.places[place].label}", list(map(_card, pieces)))
    copies = Counter(piece.card for piece in (side.seen if place in spread.piles else side.stacks[place]))
    cards = [_card(each, badges=[f"{copies[each.card]} copies"] * (copies[each.card] > 1)) for each in pieces]
    return CardRow(f"Searching {spread.places[place].label}", cards)


def _in_play(spread: Spread, spot: Spot, is_own: bool) -> CardView:
    meters = [Meter(spread.layout.counters[kind], count) for kind, count in spot.counters]
    badges = ["Turned"] * spot.turned
    if spot.face_down and not is_own:
        return CardView(
            UNSEEN, "", "Face down", "", "", False, badges=badges, meters=meters, spent=spot.turned
        )
    badges += ["Face down"] * spot.face_down + ["Token"] * isinstance(spot.piece, Token)
    return _card(spot.piece, spot.face, badges, meters, spot.turned)


def _card(
    piece: Piece,
    face: int = 0,
    badges: Sequence[str] = (),
    meters: Sequence[Meter] = (),
    turned: bool = False,
) -> CardView:
    card = piece.card
    shown = card.faces[face - 1] if face else card
    pairs = zip(shown.attributes.get("labels", ()), shown.attributes.get("values", ()), strict=True)  # type: ignore[arg-type]
    stats = [Stat(*pair) for pair in pairs]
    return CardView(
        piece.id, card.slug, shown.name, shown.type, shown.text, card.demo, stats, badges, meters, (), turned
    )
