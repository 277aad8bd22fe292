"""What Monsuno's card effects may say, and what each does."""

from dataclasses import dataclass

from deckwright.core.text import fold
from deckwright.engines.effects import Clause
from deckwright.engines.monsuno.state import Duel, Fighter
from deckwright.engines.pieces import Piece
from deckwright.engines.state import PLAYERS
from deckwright.engines.vocabulary import Name, Number, Term, Vocabulary

_IN_COMBAT = ("combat", "dominate", "dominated")
_AT_HIT = ("damage", "shield")
_AMOUNT = (Number(),)

VOCABULARY = Vocabulary(
    triggers=[
        Term("combat", "The Strike cards are revealed, before Domination is decided."),
        Term("dominate", "You dominate, before damage is dealt."),
        Term("dominated", "You are dominated, before damage is dealt."),
        Term("launch", "This Monsuno is launched.", only=("monsuno",)),
        Term("recover", "You Recover.", only=("monsuno",)),
        Term("pay", "This card was discarded for a launch, once it is fully paid.", only=("strike",)),
    ],
    conditions=[
        Term("attacking", "Your Monsuno is the attacker.", only=_IN_COMBAT),
        Term("defending", "Your Monsuno is the defender.", only=_IN_COMBAT),
        Term("damaged", "Your Monsuno has damage on it."),
        Term("faction", "Your Monsuno belongs to this faction.", (Name(),)),
        Term("strike", "Your Strike card has this Strike type.", (Name(),), only=_IN_COMBAT),
    ],
    verbs=[
        Term("speed", "Add N to your speed.", (Number(-99, 99),), only=("combat",)),
        Term("damage", "Your Monsuno deals N more damage.", _AMOUNT, only=_IN_COMBAT),
        Term("shield", "Your Monsuno takes N less damage.", _AMOUNT, only=_IN_COMBAT),
        Term("ready", "This Combat does not make your Monsuno Tired.", only=_IN_COMBAT),
        Term("heal", "Remove N damage from your Monsuno.", _AMOUNT),
        Term("draw", "Draw N cards.", _AMOUNT),
        Term("discard", "Your foe discards N cards at random.", _AMOUNT),
    ],
)


@dataclass(slots=True)
class Stance:
    """A Monsuno that abilities act on, with its Strike card and bonuses if it is in Combat."""

    fighter: Fighter
    strike: Piece | None = None
    attacking: bool = False
    speed: int = 0
    damage: int = 0
    shield: int = 0
    tires: bool = True
    put_off: list[tuple[Piece, str]] | None = None  # each card and trigger, whose bonuses wait for the hit

    def meets(self, condition: Clause) -> bool:
        match condition:
            case ("attacking", _):
                return self.attacking
            case ("defending", _):
                return not self.attacking
            case ("damaged", _):
                return self.fighter.damage > 0
            case ("faction", (name,)):
                return _is(self.fighter, "faction", name)
        return self.strike is not None and _is(self.strike, "strike_type", condition.args[0])

    def steps(self, source: Piece, trigger: str) -> list[Clause]:
        """What a card does now."""
        abilities = source.card.when.get(trigger, ())
        return [step for each in abilities if all(map(self.meets, each.conditions)) for step in each.steps]


def _is(piece: Piece, attribute: str, name: str) -> bool:
    return fold(str(piece.card.attributes.get(attribute, ""))) == name


def resolve(duel: Duel, stance: Stance, source: Piece | None, trigger: str) -> None:
    if source is not None and trigger in source.card.when:
        for step in stance.steps(source, trigger):
            if stance.put_off is None or step.name not in _AT_HIT:
                _carry_out(duel, stance, source, step)
        if stance.put_off is not None:
            stance.put_off.append((source, trigger))


def resolve_put_off(duel: Duel, stance: Stance, verb: str) -> None:
    """So a Monsuno that was hit first counts as damaged, and one that never hits is credited with nothing."""
    for source, trigger in stance.put_off or ():
        for step in stance.steps(source, trigger):
            if step.name == verb:
                _carry_out(duel, stance, source, step)


def _carry_out(duel: Duel, stance: Stance, source: Piece, step: Clause) -> None:
    fighter, seat = stance.fighter, stance.fighter.owner
    match step:
        case ("speed", (amount,)):
            stance.speed += amount
            duel.say("{}: {} has {:+} speed.", source, fighter, amount)
        case ("damage", (amount,)):
            stance.damage += amount
            duel.say("{}: {} deals {} more damage.", source, fighter, amount)
        case ("shield", (amount,)):
            stance.shield += amount
            duel.say("{}: {} takes {} less damage.", source, fighter, amount)
        case ("ready", _):
            stance.tires = False
            duel.say("{}: this Combat does not tire {}.", source, fighter)
        case ("heal", (amount,)) if fighter.damage:
            healed = min(amount, fighter.damage)
            fighter.damage -= healed
            duel.say("{}: {} damage is removed from {}.", source, healed, fighter)
        case ("draw", (amount,)):
            duel.say("{}: {} draws {}.", source, PLAYERS[seat], duel.draw(seat, amount))
        case ("discard", (amount,)):
            foe = duel.sides[1 - seat]
            lost = tuple(duel.rng.sample(foe.hand, min(amount, len(foe.hand))))
            for piece in lost:
                foe.hand.remove(piece)
            foe.discards += lost
            duel.reveal("{}: {} discards {}.", source, PLAYERS[1 - seat], lost)
