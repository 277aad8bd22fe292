"""Combat, from the moment that both Strike cards lie face down."""

from deckwright.engines.monsuno.abilities import Stance, resolve, resolve_put_off
from deckwright.engines.monsuno.state import Duel
from deckwright.engines.state import PLAYERS, Outcome


def fight(duel: Duel, *, return_to_clip: bool, bonuses_at_hit: bool = True) -> None:
    stances = attacker, defender = _reveal(duel)
    for stance in stances:
        stance.put_off = [] if bonuses_at_hit else None
        _resolve_both(duel, stance, "combat")
    winner, loser = stances if _attacker_dominates(duel, attacker, defender) else stances[::-1]
    _resolve_both(duel, winner, "dominate")
    _resolve_both(duel, loser, "dominated")
    if winner.strike:
        winner.damage += winner.strike.card.numbers["damage"]
    if _hit(duel, winner, loser):
        _hit(duel, loser, winner)
    for stance in stances:
        fighter, side = stance.fighter, duel.sides[stance.fighter.owner]
        fighter.tired |= stance.tires
        if stance.strike:
            side.discards.append(stance.strike)
        if return_to_clip and fighter in side.battlefield:
            side.battlefield.remove(fighter)
            side.clip.append(fighter)
    duel.fighters = []


def _reveal(duel: Duel) -> list[Stance]:
    stances = []
    for fighter in duel.fighters:
        seat = fighter.owner
        face_down = duel.sides[seat].face_down
        stance = Stance(fighter, face_down.pop() if face_down else None, attacking=seat == duel.attacker)
        if stance.attacking:
            stance.speed += fighter.card.numbers["speed"]
        if stance.strike:
            stance.speed += stance.strike.card.numbers["speed"]
            duel.reveal("{} reveals {}.", PLAYERS[seat], stance.strike)
        else:
            duel.say("{} has no Strike card to play.", PLAYERS[seat])
        stances.append(stance)
    duel.revealed = [stance.strike for stance in stances if stance.strike]
    return stances


def _resolve_both(duel: Duel, stance: Stance, trigger: str) -> None:
    resolve(duel, stance, stance.fighter, trigger)
    resolve(duel, stance, stance.strike, trigger)


def _icon_matches(one: Stance, other: Stance) -> bool:
    if one.strike is None or other.strike is None:
        return False
    icon = one.strike.card.attributes.get("domination")
    return icon is not None and icon == other.strike.card.attributes.get("strike_type")


def _attacker_dominates(duel: Duel, attacker: Stance, defender: Stance) -> bool:
    by_icon = _icon_matches(attacker, defender)
    if by_icon != _icon_matches(defender, attacker):
        duel.say("{} dominates by its Domination icon.", (attacker if by_icon else defender).fighter)
        return by_icon
    if by_icon:
        duel.say("Both Domination icons match, so speed decides.")
    fast, slow = (attacker, defender) if attacker.speed >= defender.speed else (defender, attacker)
    if fast.speed == slow.speed:
        duel.say("{} dominates as the attacker, with speed tied at {}.", fast.fighter, fast.speed)
    else:
        duel.say("{} dominates by speed, {} to {}.", fast.fighter, fast.speed, slow.speed)
    return fast is attacker


def _hit(duel: Duel, dealer: Stance, taker: Stance) -> bool:
    """Deal one Monsuno's damage, and say whether the other is still standing."""
    target = taker.fighter
    resolve_put_off(duel, dealer, "damage")
    resolve_put_off(duel, taker, "shield")
    damage = max(0, dealer.fighter.card.numbers["basic_strike"] + dealer.damage - taker.shield)
    target.damage += damage
    duel.say("{} deals {} damage to {}.", dealer.fighter, damage, target)
    if target.health_left > 0:
        return True
    side, seat = duel.sides[target.owner], dealer.fighter.owner
    (side.battlefield if target in side.battlefield else side.clip).remove(target)
    side.defeated.append(target)
    duel.say("{}'s {} is defeated.", PLAYERS[target.owner], target)
    if not side.standing:
        duel.outcome = Outcome(
            (seat,), f"{PLAYERS[seat]} wins: all of {PLAYERS[target.owner]}'s Monsunos are defeated."
        )
    return False
