"""Actions in words, and where on the table each belongs."""

from deckwright.engines.state import PLAYERS, Action
from deckwright.engines.tabletop.state import Spot, Spread
from deckwright.engines.view import Hint

_PLAIN = {
    "mulligan": "Mulligan: shuffle the hand back and draw again",
    "reveal-hand": "Reveal the hand",
    "reveal-random": "Reveal a card at random",
    "discard-random": "Discard a card at random",
    "straighten": "Straighten all",
    "undo": "Undo",
    "end-turn": "End the turn",
    "take-turn": "Take the turn",
}
_ON_A_STACK = {
    "draw": "Draw from {}",
    "search": "Search {}",
    "shuffle": "Shuffle {}",
    "reveal-top": "Reveal the top card of {}",
    "discard-top": "Discard the top card of {}",
    "look": "Look at a card from the top of {}",
}
_ON_THE_HAND = ("mulligan", "reveal-hand", "reveal-random", "discard-random")
MORE = "more"  # the place of what belongs to no part of the table


def place_id(seat: int, place: object) -> str:
    return f"{seat}-{place}"


def label(spread: Spread, seat: int, action: Action, spot: Spot | None) -> str:
    verb, piece, target, detail = action
    if piece:
        return _with_card(spread, action, spot)
    side = spread.sides[seat]
    match verb:
        case "sit":
            return f"Pass the screen to {PLAYERS[target]}"
        case "recycle":
            return f"Shuffle {spread.places[target].label} into {spread.places[spread.deck].label}"
        case "close":
            is_shuffled = side.look and side.look.is_search and side.look.place in spread.piles
            return "Stop searching, and shuffle" if is_shuffled else "Stop looking"
        case "score":
            return f"{spread.layout.scores[target][0]} {detail:+}"
        case "token":
            return f"Make a token: {side.tokens[target].name}"
        case "roll":
            return "Flip a coin" if target == 2 else f"Roll a d{target}"
        case "concede":
            return "Concede" if spread.seats > 1 else "Clear the table"
    return _PLAIN.get(verb) or _ON_A_STACK[verb].format(spread.places[target].label)


def _with_card(spread: Spread, action: Action, spot: Spot | None) -> str:
    verb, piece, target, detail = action
    name = piece.card.name
    match verb:
        case "move" if target in spread.piles:
            return f"Move {name} to the {detail or 'top'} of {spread.places[target].label}"
        case "move":
            return f"Move {name} to {spread.places[target].label}{', face down' if detail else ''}"
        case "counter":
            kind = spread.layout.counters[target]
            return f"Add one {kind} to {name}" if detail > 0 else f"Take one {kind} off {name}"
        case "turn":
            return f"Straighten {name}" if spot and spot.turned else f"Turn {name} sideways"
        case "face":
            return f"Turn {name} face {'up' if spot and spot.face_down else 'down'}"
        case "flip":
            return f"Flip {name} to its next face"
        case "copy":
            return f"Make a token copy of {name}"
        case "give":
            return f"Give {name} to {PLAYERS[target]}"
    return f"{verb.capitalize()} {name}"


def hint(spread: Spread, seat: int, action: Action) -> Hint:
    verb, piece, target, _ = action
    if piece:
        if verb == "give":
            return Hint(to=place_id(target, "side"))
        return Hint(to=place_id(seat, target)) if verb == "move" else Hint()
    match verb:
        case "draw" | "discard-top":
            to = place_id(seat, spread.hand if verb == "draw" else spread.discards[0])
            return Hint(place_id(seat, target), to, pinned=verb == "draw" and target == spread.deck)
        case "score":
            return Hint(place_id(seat, f"score{target}"))
        case "token" | "roll" | "concede" | "take-turn":
            return Hint(MORE)
        case "undo" | "end-turn" | "close" | "sit":
            return Hint(pinned=True)
    return Hint(
        place_id(seat, spread.hand)
        if verb in _ON_THE_HAND
        else ""
        if target is None
        else place_id(seat, target)
    )
