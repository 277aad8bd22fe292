"""What each step does: at once, or after its player has chosen."""

from deckwright.engines.batman_ninja import turns
from deckwright.engines.batman_ninja.abilities import play, queue, step_of, triggered
from deckwright.engines.batman_ninja.state import Game, Step, cost, distinct
from deckwright.engines.pieces import Piece
from deckwright.engines.state import PLAYERS, Action

DECLINE = Action("decline")


def resolve(game: Game) -> None:
    """Do steps until one needs a choice, or none is left. A turn that is ending then passes on."""
    while (game.steps or game.now.is_ending) and not game.outcome:
        if not game.steps:
            turns.clean_up(game)
            continue
        step = game.steps[-1]
        if step.verb == "scout" and not game.scouted:
            game.scouted = game.main[-step.amount :]
            del game.main[-step.amount :]
        if choices(game, step):
            game.active = step.seat
            return
        _do(game, game.steps.pop())
    game.active = game.now.seat


def choices(game: Game, step: Step) -> list[Action]:
    """The ways to do a step; none if it needs no choice or cannot be done."""
    player, verb = game.players[step.seat], step.verb
    match verb:
        case "attack":
            defenses = [piece for piece in distinct(player.hand) if "defense" in piece.card.when]
            if player.hand and not defenses and step.seat in game.watched:
                return [DECLINE]
            return _or_decline([Action("defend", piece) for piece in defenses])
        case "destroy":
            piles = {"hand": player.hand, "discard pile": player.discard}
            return _or_decline(
                [Action(verb, piece, detail=name) for name, pile in piles.items() for piece in distinct(pile)]
            )
        case "attach" if game.target:
            return _or_decline([Action(verb, piece) for piece in game.attachable()])
        case "replay":
            return plays([piece for piece in player.discard if cost(piece) <= step.amount])
        case "discard":
            pieces = player.hand
        case "gain":
            pieces = game.gainable(_most_printed(game, step))
        case "borrow":
            pieces = [
                piece for piece in _borrowable(game.line_up) if cost(piece) <= _most_printed(game, step)
            ]
        case "scout":
            pieces = _borrowable(game.scouted)
        case "summon":
            pieces = game.set_aside
        case _:
            return []
    return [Action(verb, piece) for piece in distinct(pieces)]


def plays(owned: list[Piece]) -> list[Action]:
    """The ways to play one of these cards. Only a card's owner may use its Ninjutsu."""
    actions = []
    for piece in distinct(owned):
        actions.append(Action("play", piece))
        if "ninjutsu" in piece.card.when:
            actions.append(Action("ninjutsu", piece))
    return actions


def choose(game: Game, action: Action) -> None:
    """Do the next step in the way chosen."""
    step = game.steps.pop()
    seat, player, piece = step.seat, game.players[step.seat], action.card
    if action.verb in ("discard", "destroy") and step.amount > 1:
        game.steps.append(step._replace(amount=step.amount - 1))
    match action.verb:
        case "decline":
            _do(game, step)
        case "defend":
            player.hand.remove(piece)
            player.discard.append(piece)
            game.reveal("{} discards {} and avoids the Attack of {}.", PLAYERS[seat], piece, step.source)
            queue(game, triggered(game, "defense", [piece], seat))
        case "discard":
            player.hand.remove(piece)
            player.discard.append(piece)
            game.reveal("{} discards {}.", PLAYERS[seat], piece)
        case "destroy":
            (player.hand if action.detail == "hand" else player.discard).remove(piece)
            game.destroy(seat, piece)
        case "attach":
            game.attach(piece, None)
        case "gain" | "summon":
            (game.line_up if action.verb == "gain" else game.set_aside).remove(piece)
            game.gain(seat, piece)
            game.say("{} gains {}.", PLAYERS[seat], piece)
        case "play" | "ninjutsu":
            player.discard.remove(piece)
            play(game, piece, ninjutsu=action.verb == "ninjutsu", origin="the discard pile")
        case "borrow" | "scout":
            (game.line_up if action.verb == "borrow" else game.scouted).remove(piece)
            _return_scouted(game)
            play(game, piece, origin="the Line-Up" if action.verb == "borrow" else "the main deck")


def _do(game: Game, step: Step) -> None:
    """Do a step in which nothing is chosen."""
    seat, name = step.seat, PLAYERS[step.seat]
    match step.verb:
        case "power":
            game.now.power += step.amount
            game.say("{} gives +{} Power.", step.source, step.amount)
        case "draw":
            if drawn := game.draw(seat, step.amount):
                game.say(
                    "{} draws {} for {}.", name, "a card" if drawn == 1 else f"{drawn} cards", step.source
                )
        case "weakness":
            for _ in game.weaknesses[: step.amount]:
                game.gain(seat, weakness := game.weaknesses.pop())
                game.say("{} gains {}.", name, weakness)
        case "attack":
            game.say("{} is hit by the Attack of {}.", name, step.source)
            queue(game, [step_of(clause, seat, step.source) for clause in step.harm])
        case "scout":
            _return_scouted(game)
        case "play":
            # An earlier card's effect may have taken it from the hand.
            if step.source in game.players[seat].hand:
                game.players[seat].hand.remove(step.source)
                play(game, step.source)


def _most_printed(game: Game, step: Step) -> int:
    """The highest printed cost of a Line-Up card that “costs N or less”."""
    return step.amount - game.surcharge * game.surcharge_on_effects


def _or_decline(actions: list[Action]) -> list[Action]:
    return [*actions, DECLINE] if actions else []


def _borrowable(pieces: list[Piece]) -> list[Piece]:
    return [piece for piece in pieces if piece.card.type != "Location"]


def _return_scouted(game: Game) -> None:
    game.main += game.scouted
    game.scouted = []
