"""Carrying out an action, and undoing it. The log is the same for all, and names only cards that all see."""

from typing import Any

from deckwright.engines.pieces import Piece
from deckwright.engines.state import PLAYERS, Action, Outcome
from deckwright.engines.tabletop.state import Look, Side, Spot, Spread, Step, Token

_SHOWING = ("draw", "look", "search", "mulligan", "reveal-top", "discard-top")
_NOT_UNDONE = ("sit", "undo", "roll", "end-turn", "take-turn", "concede")


def perform(spread: Spread, action: Action) -> None:
    seat = spread.active
    if action.verb in _NOT_UNDONE:
        _between_players(spread, seat, action)
        return
    piece = action.card
    touched = {
        seat,
        action.target if action.verb == "give" else piece.owner if action.verb == "move" else seat,
    }
    before = {each: spread.sides[each].copy() for each in touched}
    (_with_card if piece else _without_card)(spread, seat, action)
    spread.clock += 1
    for each in touched:
        spread.sides[each].stamp = spread.clock
    has_shown = action.verb in _SHOWING and action.target not in spread.discards
    spread.steps[seat].append(Step(spread.log[-1].text, before, spread.clock, has_shown))


def draw(spread: Spread, side: Side, place: int, count: int) -> int:
    pile = side.stacks[place]
    for _ in range(count := min(count, len(pile))):
        side.stacks[spread.hand].append(pile.pop())
    return count


def _between_players(spread: Spread, seat: int, action: Action) -> None:
    name = PLAYERS[seat]
    match action.verb:
        case "sit":
            spread.active = action.target
        case "undo":
            step = spread.steps[seat].pop()
            for each, side in step.before.items():
                spread.sides[each] = side
            seen = f" {name} has seen what that showed." * step.has_shown
            spread.say("{} undoes this: “{}”{}", name, step.words, seen)
        case "roll" if action.target == 2:
            spread.say("{} flips a coin: {}.", name, spread.rng.choice(("heads", "tails")))
        case "roll":
            spread.say("{} rolls a d{}: {}.", name, action.target, spread.rng.randint(1, action.target))
        case "concede":
            _concede(spread, seat)
        case _:
            _begin_turn(spread, seat if action.verb == "take-turn" else _next_after(spread, seat))


def _begin_turn(spread: Spread, seat: int) -> None:
    spread.player, spread.turn = seat, spread.turn + 1
    spread.say("{}'s turn begins.", PLAYERS[seat])


def _next_after(spread: Spread, seat: int) -> int:
    order = ((seat + step) % spread.seats for step in range(1, spread.seats + 1))
    return next(each for each in order if each not in spread.conceded)


def _concede(spread: Spread, seat: int) -> None:
    spread.conceded.append(seat)
    left = tuple(each for each in range(spread.seats) if each not in spread.conceded)
    spread.say("{} concedes." if left else "{} clears the table.", PLAYERS[seat])
    if len(left) > 1:
        spread.active = _next_after(spread, seat)
        if spread.player == seat:
            _begin_turn(spread, spread.active)
    elif left:
        spread.outcome = Outcome(left, f"{PLAYERS[left[0]]} wins: {PLAYERS[seat]} has conceded.")
    else:
        spread.outcome = Outcome((), "The table has been cleared.")


def _without_card(spread: Spread, seat: int, action: Action) -> None:
    side, name, place = spread.sides[seat], PLAYERS[seat], action.target
    hand, deck, discards = (side.stacks[each] for each in (spread.hand, spread.deck, spread.discards[0]))
    match action.verb:
        case "mulligan":
            deck += hand
            hand.clear()
            spread.rng.shuffle(deck)
            spread.say(
                "{} takes a mulligan, and draws {}.",
                name,
                draw(spread, side, spread.deck, spread.layout.hand_size),
            )
        case "reveal-hand":
            spread.reveal("{} reveals the hand: {}.", name, tuple(hand))
        case "reveal-random":
            spread.reveal("{} reveals a card in hand at random: {}.", name, spread.rng.choice(hand))
        case "discard-random":
            discards.append(hand.pop(spread.rng.randrange(len(hand))))
            spread.say("{} discards {} at random.", name, discards[-1])
        case "straighten":
            side.rows = {key: [spot._replace(turned=False) for spot in row] for key, row in side.rows.items()}
            spread.say("{} straightens every card.", name)
        case "score":
            side.scores[place] += action.detail
            label = spread.layout.scores[place][0]
            spread.say("{}: {} {:+}, to {}.", name, label, action.detail, side.scores[place])
        case "token":
            [token] = spread.deal([side.tokens[place]], seat, Token)
            side.rows[spread.home_row].append(Spot([token]))
            spread.say("{} makes a token: {}.", name, token)
        case "close":
            _close(spread, side, name)
        case _:
            _with_stack(spread, side, name, action.verb, place)


def _with_stack(spread: Spread, side: Side, name: str, verb: str, place: int) -> None:
    stack, label = side.stacks[place], spread.places[place].label
    match verb:
        case "draw":
            draw(spread, side, place, 1)
            spread.say("{} draws a card from {}.", name, label)
        case "shuffle":
            spread.rng.shuffle(stack)
            spread.say("{} shuffles {}.", name, label)
        case "reveal-top":
            spread.reveal("{} reveals the top card of {}: {}.", name, label, stack[-1])
        case "discard-top":
            side.stacks[spread.discards[0]].append(piece := stack.pop())
            spread.say("{} discards {} from the top of {}.", name, piece, label)
        case "look":
            spread.say("{} looks at the {} card of {}.", name, "next" if side.look else "top", label)
            side.look = Look(place, is_search=False)
            side.seen.insert(0, stack.pop())
        case "search":
            side.look = Look(place, is_search=True)
            if place in spread.piles:
                side.seen, side.stacks[place] = stack, []
            spread.say("{} searches {}.", name, label)
        case "recycle":
            side.stacks[spread.deck] += stack
            stack.clear()
            spread.rng.shuffle(side.stacks[spread.deck])
            spread.say("{} shuffles {} into {}.", name, label, spread.places[spread.deck].label)


def _close(spread: Spread, side: Side, name: str) -> None:
    assert side.look is not None
    place, is_search, raised = side.look
    if is_shuffled := is_search and place in spread.piles:
        spread.rng.shuffle(side.seen)
    stack = side.stacks[place]
    stack[len(stack) - raised : len(stack) - raised] = side.seen
    side.look, side.seen = None, []
    spread.say(
        "{} stops looking into {}{}.", name, spread.places[place].label, ", and shuffles it" * is_shuffled
    )


def _with_card(spread: Spread, seat: int, action: Action) -> None:
    side, name, piece = spread.sides[seat], PLAYERS[seat], action.card
    if action.verb == "reveal":
        spread.reveal("{} reveals {}.", name, piece)
    elif action.verb == "move":
        _move(spread, seat, action)
    else:
        place, spot = next(
            (key, each) for key, row in side.rows.items() for each in row if each.piece is piece
        )
        index = side.rows[place].index(spot)
        side.rows[place][index : index + 1] = _changed(spread, seat, place, spot, action)


def _changed(spread: Spread, seat: int, place: int, spot: Spot, action: Action) -> list[Spot]:
    """What then lies where a card in play did."""
    name, piece = PLAYERS[seat], spot.piece
    shown: Any = "a face-down card" if spot.face_down else piece
    match action.verb:
        case "turn":
            spread.say("{} straightens {}." if spot.turned else "{} turns {}.", name, shown)
            return [spot._replace(turned=not spot.turned)]
        case "face":
            spread.say("{} turns {} face {}.", name, piece, "up" if spot.face_down else "down")
            return [spot._replace(face_down=not spot.face_down, face=0)]
        case "flip":
            face = (spot.face + 1) % (len(piece.card.faces) + 1)
            spread.say(
                "{} flips {} to show {}.", name, piece, piece.card.faces[face - 1].name if face else piece
            )
            return [spot._replace(face=face)]
        case "counter":
            counts = dict(spot.counters)
            count = counts[action.target] = counts.get(action.target, 0) + action.detail
            kind = spread.layout.counters[action.target]
            spread.say("{}: {} {:+} on {}, to {}.", name, kind, action.detail, shown, count)
            return [spot._replace(counters=tuple(sorted(each for each in counts.items() if each[1])))]
        case "copy":
            spread.say("{} makes a token copy of {}.", name, piece)
            return [spot, Spot([*spread.deal([piece.card], seat, Token)], face=spot.face)]
        case "give":
            spread.sides[action.target].rows[place].append(spot)
            spread.say("{} gives {} to {}.", name, piece, PLAYERS[action.target])
        case _:
            spread.say("{} removes {}.", name, shown)
    return []


def _move(spread: Spread, seat: int, action: Action) -> None:
    """Out of the rows, a card goes to its owner."""
    _, piece, place, how = action
    source, spot = _lift(spread, spread.sides[seat], piece)
    was_open = not spot.face_down if spot else source in spread.discards
    target = spread.places[place].label
    if place in spread.rows:
        spot = spot or Spot([piece], face_down=how == "down")
        spread.sides[seat].rows[place].append(spot)
        is_open, target = not spot.face_down, target + ", face down" * spot.face_down
    else:
        home = spread.sides[piece.owner]
        home.stacks[place].insert(0 if how == "bottom" else len(home.stacks[place]), piece)
        is_open = place in spread.discards
        if piece.owner != seat:
            target = f"{PLAYERS[piece.owner]}'s {target}"
        if place in spread.piles:
            target = f"the {how or 'top'} of {target}"
            if home.look and home.look.place == place and not how:
                home.look = home.look._replace(raised=home.look.raised + 1)
    shown = piece if was_open or is_open else "a card"
    spread.say("{} moves {} from {} to {}.", PLAYERS[seat], shown, spread.places[source].label, target)


def _lift(spread: Spread, side: Side, piece: Piece) -> tuple[int, Spot | None]:
    if side.look and piece in side.seen:
        side.seen.remove(piece)
        return side.look.place, None
    for place, stack in side.stacks.items():
        if piece in stack:
            stack.remove(piece)
            return place, None
    place, spot = next((key, each) for key, row in side.rows.items() for each in row if each.piece is piece)
    side.rows[place].remove(spot)
    return place, spot
