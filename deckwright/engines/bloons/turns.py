"""The flow of play: a turn's stages, the chances to answer, and battles."""

from deckwright.engines.bloons.abilities import defeat, expire, fire, is_timed, resolve_chain, uses
from deckwright.engines.bloons.state import HAND_LIMIT, Attack, Game, Stage, cost
from deckwright.engines.state import PLAYERS, Outcome


def start_turn(game: Game, seat: int) -> None:
    """Draw, Earn and Start."""
    player = game.players[seat]
    game.mover, game.waiting, game.resting = seat, False, False
    begin_action(game, Stage.ACTION_1)
    income = 0 if game.turn == 1 else (game.turn + 1) // 2
    drew = "draws a card" if game.draw(seat, 1) else "has no card to draw"
    player.cash += income
    game.say("{} {} and earns {}.", PLAYERS[seat], drew, f"${income}" if income else "nothing")
    for fighter in player.fighters:
        fighter.attacks_made = 0
    _fire_all(game, "start")
    offer_answer(game, 1 - seat)


def begin_action(game: Game, stage: Stage) -> None:
    game.stage, game.has_placed, game.has_sold = stage, False, False


def offer_answer(game: Game, seat: int) -> None:
    """Give a seat the chance to use an ability. Play goes straight on if it has none to use.

    A watched seat is asked whenever it holds any card, since the pause itself would tell. With few stops,
    that is only at an attack, an ability or the end of the turn, and if it has the cash for any of its own.
    """
    wanted = (game.chain or game.attack or not game.waiting) and (seat == game.mover or not game.resting)
    may_bluff = seat in game.watched and game.players[seat].hand
    if may_bluff and game.has_few_stops:
        wanted = wanted and (game.chain or game.attack or game.stage == Stage.END) and _could_pay(game, seat)
    if wanted and not game.outcome and (may_bluff or uses(game, seat)):
        game.active, game.answering = seat, True
    else:
        go_on(game)


def _could_pay(game: Game, seat: int) -> bool:
    """It reads the deck and the hand as one, so it tells nothing of which is where."""
    player = game.players[seat]
    unplayed = (unit.card for unit in (*player.deck, *player.hand))
    return any(card.type == "Ability" and cost(card) <= player.cash for card in unplayed)


def go_on(game: Game) -> None:
    """Nobody answers any further: resolve what is waiting, up to the next decision."""
    game.active, game.answering = game.mover, False
    if game.chain:
        opener = game.chain[0].owner
        resolve_chain(game)
        if opener != game.mover and not game.outcome:
            # Abilities are not limited in number, so the same moment may take another.
            offer_answer(game, opener)
            return
    if game.attack and not game.outcome:
        _battle(game, game.attack)
    if game.stage == Stage.END and not game.outcome:
        _end_stage(game)
    if game.stage == Stage.DISCARD and not game.outcome and len(game.players[game.mover].hand) <= HAND_LIMIT:
        _next_turn(game)


def _battle(game: Game, attack: Attack) -> None:
    attacker, target = attack
    game.attack = None
    power, enemy = game.power(attacker), 1 - game.mover
    if target is None:
        if game.players[enemy].fighters:
            game.say("The direct attack is blocked, and ends without a battle.")
        else:
            game.lose_lives(enemy, power)
        return
    margin = power - game.power(target)
    game.say("{} ({}) battles {} ({}).", attacker, power, target, power - margin)
    game.lose_lives(enemy if margin > 0 else game.mover, abs(margin))
    defeat(game, *([target] if margin > 0 else [attacker] if margin < 0 else [attacker, target]))


def _end_stage(game: Game) -> None:
    _fire_all(game, "end")
    _expire_abilities(game)
    game.stage = Stage.DISCARD


def _expire_abilities(game: Game) -> None:
    for unit in (*game.players[0].support, *game.players[1].support):
        if unit.card.type == "Ability" and not is_timed(unit.card):
            expire(game, unit)


def _next_turn(game: Game) -> None:
    _expire_abilities(game)  # those used during the Discard stage
    if any(player.deck or player.hand or player.fighters or player.support for player in game.players):
        game.turn += 1
        start_turn(game, 1 - game.mover)
    else:
        game.outcome = Outcome((), "A draw: neither player has a card left.")


def _fire_all(game: Game, trigger: str) -> None:
    player = game.players[game.mover]
    for unit in [unit for unit in player.in_play() if trigger in unit.card.when]:
        # An Attachment leaves play with a holder that has just expired.
        if unit in player.in_play():
            fire(game, trigger, unit)
