"""The words of a Batman Ninja card's effects."""

from deckwright.engines.vocabulary import Number, OneOf, Term, Vocabulary

# A card type by its word in a condition.
TYPES = {"hero": "Hero", "villain": "Villain", "equipment": "Equipment", "power": "Super Power"}

MAIN_DECK = (*TYPES.values(), "Location")
_PLAYED = (*MAIN_DECK, "Super-Villain", "Supply")
_LASTING = ("Location", "Super-Hero")
_OWN_TURN = ("play", "ninjutsu", "start", "after")
_ATTACKS = ("attack", "retaliation", "retaliation-victor")
_ANY_TIME = (*_OWN_TURN, "end", "defense")
_TYPE = (OneOf(tuple(TYPES)),)
_FEW = (Number(most=10),)
_COST = (Number(least=0),)

VOCABULARY = Vocabulary(
    triggers=[
        Term("play", "When you play the card.", only=_PLAYED),
        Term("start", "At the start of each of your turns.", only=_LASTING),
        Term("after", "After each other card that you play.", only=_LASTING),
        Term("end", "At the end of your turn, while the card is in play.", only=(*_PLAYED, "Super-Hero")),
        Term(
            "ninjutsu",
            "When you put the card into the Line-Up as you play it. On a Super Hero: after each Ninjutsu.",
            only=(*MAIN_DECK, "Super-Hero"),
        ),
        Term("defense", "When you discard the card to avoid an Attack.", only=_PLAYED),
        Term("attack", "When you play the card: an Attack on each foe.", only=_PLAYED),
        Term("retaliation", "When it is defeated: an Attack on each player.", only=("Super-Villain",)),
        Term("retaliation-victor", "The same, on the player who defeats it.", only=("Super-Villain",)),
        Term("stack", "Stack Ongoing: while it is the one to defeat.", only=("Mega-Castle", "Super-Villain")),
        Term("line-up", "When the card enters the Line-Up.", only=MAIN_DECK),
    ],
    conditions=[
        Term("first", "The card just played is this turn's first of that type.", _TYPE, ("after",)),
        Term(
            "played",
            "You have played another card of that type this turn.",
            _TYPE,
            ("play", "ninjutsu", "end"),
        ),
        Term("location", "You control a Location.", only=_ANY_TIME),
    ],
    verbs=[
        Term("power", "+N Power.", (Number(),), _OWN_TURN),
        Term("draw", "Draw N cards.", _FEW, _ANY_TIME),
        Term("discard", "Choose and discard N cards.", _FEW, (*_ANY_TIME, *_ATTACKS)),
        Term("weakness", "Gain N Weaknesses.", _FEW, (*_ANY_TIME, *_ATTACKS)),
        Term("destroy", "You may destroy up to N cards in your hand or discard pile.", _FEW, _ANY_TIME),
        Term("gain", "Gain a Line-Up card that costs N or less.", _COST, _OWN_TURN),
        Term("replay", "Play a card that costs N or less from your discard pile.", _COST, _OWN_TURN),
        Term(
            "borrow",
            "Play a Line-Up card that costs N or less, not a Location. It returns at end of turn.",
            _COST,
            _OWN_TURN,
        ),
        Term(
            "scout",
            "Play one of the main deck's top N cards, not a Location. It joins the Line-Up at end of turn.",
            _FEW,
            _OWN_TURN,
        ),
        Term("attach", "You may attach any Line-Up card to the Super-Villain, with no slot.", (), _OWN_TURN),
        Term("summon", "Gain a card that is set aside.", (), _OWN_TURN),
        Term("set-aside", "Set the card aside and replace it.", (), ("line-up",)),
        Term("surcharge", "Line-Up cards cost N more.", _FEW, ("stack",)),
    ],
)
