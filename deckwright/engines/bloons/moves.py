"""What a player may do, stage by stage."""

from deckwright.engines.bloons import turns
from deckwright.engines.bloons.abilities import fire, use, uses
from deckwright.engines.bloons.state import (
    ROW,
    Attack,
    Game,
    Stage,
    Unit,
    cost,
    distinct,
    or_none,
    sale_price,
)
from deckwright.engines.bloons.vocabulary import FIGHTERS
from deckwright.engines.state import PLAYERS, Action

PASS, WAIT, REST, ACTION_2, END = map(Action, ("pass", "wait", "rest", "action-2", "end"))


def offer(game: Game, *, direct_tiers: bool) -> list[Action]:
    abilities = uses(game, game.active)
    if game.answering:
        if game.active == game.mover:
            return [*abilities, PASS]
        is_brief = game.chain or game.attack or (game.has_few_stops and game.active in game.watched)
        return [*abilities, PASS, REST] if is_brief else [*abilities, PASS, WAIT, REST]
    if game.stage == Stage.ATTACK:
        return [*_attacks(game), *abilities, ACTION_2, END]
    hand = distinct(game.players[game.mover].hand)
    discards = [Action("discard", unit) for unit in hand]
    if game.stage == Stage.DISCARD:
        return discards + abilities
    attacks = _attacks(game) if game.stage == Stage.ACTION_1 else []
    return [*_placements(game, hand, direct_tiers), *abilities, *attacks, END, *_sales(game, hand), *discards]


def _placements(game: Game, hand: list[Unit], direct_tiers: bool) -> list[Action]:
    player, actions = game.players[game.mover], []
    for unit in hand:
        card = unit.card
        if cost(card) > player.cash:
            continue
        if card.type == "Attachment":
            actions += [Action("attach", unit, fighter) for fighter in player.fighters]
        elif game.has_placed:
            continue
        elif card.type == "Monkey" and card.numbers["tier"] > 1 and not direct_tiers:
            actions += [Action("upgrade", unit, base) for base in player.fighters if _goes_on(unit, base)]
        elif card.type in (*FIGHTERS, "Support") and len(_row_for(game, unit)) < ROW:
            actions.append(Action("place", unit))
    return actions


def _goes_on(unit: Unit, base: Unit) -> bool:
    upper, lower = unit.card, base.card
    same_line = upper.attributes.get("line") == lower.attributes.get("line")
    return same_line and upper.numbers["tier"] == lower.numbers["tier"] + 1


def _row_for(game: Game, unit: Unit) -> list[Unit]:
    player = game.players[unit.owner]
    return player.fighters if unit.card.type in FIGHTERS else player.support


def _sales(game: Game, hand: list[Unit]) -> list[Action]:
    if game.has_sold:
        return []
    settled = [unit for unit in game.players[game.mover].in_play() if unit.placed != game.turn]
    return [Action("sell", unit) for unit in (*hand, *settled)]


def _attacks(game: Game) -> list[Action]:
    targets = or_none(game.players[1 - game.mover].fighters)
    ready = [fighter for fighter in game.players[game.mover].fighters if game.attacks_left(fighter)]
    return [Action("attack", fighter, target) for fighter in ready for target in targets]


def perform(game: Game, action: Action) -> None:
    seat, unit, target = game.active, action.card, action.target
    player, name = game.players[seat], PLAYERS[seat]
    match action.verb:
        case "pass" | "wait" | "rest":
            game.waiting |= action == WAIT
            game.resting |= action == REST
            turns.go_on(game)
            return
        case "discard":
            player.hand.remove(unit)
            player.graveyard.append(unit)
            game.say("{} discards {}.", name, unit)
            turns.go_on(game)
            return
        case "use":
            use(game, unit, target)
        case "place" | "upgrade" | "attach":
            _put(game, action)
        case "sell":
            _sell(game, unit)
        case "attack":
            game.stage, game.attack = Stage.ATTACK, Attack(unit, target)
            unit.attacks_made += 1
            game.say("{} attacks {}.", unit, target or f"{PLAYERS[1 - seat]} directly")
        case "action-2":
            turns.begin_action(game, Stage.ACTION_2)
        case "end":
            game.stage = Stage.END
            game.say("{} ends the turn.", name)
    turns.offer_answer(game, 1 - seat)


def _put(game: Game, action: Action) -> None:
    unit, target = action.card, action.target
    player, name = game.players[game.mover], PLAYERS[game.mover]
    player.hand.remove(unit)
    player.cash -= cost(unit.card)
    if action.verb == "attach":
        game.enter(unit, target.attachments)
        game.say("{} attaches {} to {}.", name, unit, target)
    elif action.verb == "upgrade":
        game.lift(target)
        unit.attachments, unit.beneath = target.attachments, [*target.beneath, target]
        target.attachments, target.beneath = [], []
        game.enter(unit, player.fighters)
        game.say("{} upgrades {} to {}.", name, target, unit)
    else:
        game.enter(unit, _row_for(game, unit))
        game.say("{} spawns {}." if unit.card.type == "Bloon" else "{} places {}.", name, unit)
    game.has_placed |= action.verb != "attach"
    fire(game, "placed", unit)


def _sell(game: Game, unit: Unit) -> None:
    player = game.players[game.mover]
    if unit in player.hand:
        player.hand.remove(unit)
        player.graveyard.append(unit)
    else:
        game.bury(unit)
    game.has_sold = True
    player.cash += sale_price(unit.card)
    game.say("{} sells {} for ${}.", PLAYERS[game.mover], unit, sale_price(unit.card))
