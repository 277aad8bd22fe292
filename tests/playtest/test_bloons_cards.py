"""Every demonstration card does what its text says. A text with no scene here fails."""

import pytest

from tests.playtest.bloons_field import GAME, Field, names
from tests.playtest.bundled import catalogue_of, play_card

VERBS = {"Attachment": "attach", "Ability": "use"}


def played(name, mine=(10, 20), **arrangement):
    """The card has just come into play, on the first fighter if it needs one."""
    card = play_card(GAME, name)
    field = Field(name, mine=mine, lives=1000, tiers="direct", **arrangement)
    verb = VERBS.get(card.type, "place")
    field.engine.apply(field.game, field.actions(verb)[0])
    assert field.me.cash == 20 - card.numbers["cost"]
    return field


def figures(field):
    return {
        "cash": field.me.cash,
        "drawn": -len(field.me.deck),
        "lives": field.me.lives,
        "damage": -field.foe.lives,
    }


def difference(field, plain):
    return {
        key: now - figures(plain)[key] for key, now in figures(field).items() if now != figures(plain)[key]
    }


def without_effects(name):
    """The same scene, had the card only been paid for."""
    return Field(mine=[10, 20], lives=1000, cash=20 - play_card(GAME, name).numbers["cost"])


def over_turns(*expected):
    """What the card has changed at once, and then after each turn that passes."""

    def scene(name):
        field, plain = played(name), without_effects(name)
        found = [difference(field, plain)]
        for _ in expected[1:]:
            plain.end_turns()
            found.append(difference(field.end_turns(), plain))
        assert found == list(expected)

    return scene


def powers(*expected):
    """The powers of two fighters printed 10 and 20: at once, and then after each turn that passes."""

    def scene(name):
        field = played(name)
        assert [tuple(field.end_turns(min(turn, 1)).powers()[:2]) for turn in range(len(expected))] == list(
            expected
        )

    return scene


def attacks(count):
    def scene(name):
        field = played(name)
        is_fighter = len(field.me.fighters) == 3
        field.end_turns(2 * is_fighter)
        for _ in range(count):
            field.do("attack", name if is_fighter else 10)
        assert not field.actions("attack", name if is_fighter else 10)

    return scene


def beaten(field, name):
    field.foe.fighters = field.make([500], 1)
    return field.end_turns().do("attack", 500, name)


def when_defeated(**expected):
    def scene(name):
        field = played(name)
        victim = field.me.fighters[0 if field.me.fighters[0].attachments else -1]
        plain = without_effects(name).end_turns()
        plain.me.lives -= 500 - field.game.power(victim)
        assert difference(beaten(field, victim.card.name), plain) == expected

    return scene


def releases(most):
    def scene(name):
        field = played(name, mine=[])
        field.me.graveyard = field.make([most - 1, most, most + 1], 0)
        assert beaten(field, name).powers() == [most]

    return scene


def removes(most, pile):
    def scene(name):
        assert Field(name, theirs=[most + 1]).offered("use") == []
        field = played(name, theirs=[most])
        assert (names(getattr(field.foe, pile)), field.lives) == ([str(most)], (1000, 1000))

    return scene


def weakens(name):
    field = played(name, theirs=[50, 60])
    assert (field.powers(1), field.end_turns().powers(1)) == ([10, 60], [50, 60])


def counters(name):
    field = Field("Party Supplies", their_hand=[name]).do("use").do("use")
    assert (field.me.hand, names(field.me.graveyard)) == ([], ["Party Supplies"])


def stops(name):
    for theirs in [], [10]:
        field = Field(mine=[50], theirs=theirs, their_hand=[name]).do("attack").do("use")
        assert (field.lives, field.powers(1), field.offered("attack")) == ((200, 200), theirs, [])


def recovers(name):
    field = Field(name)
    field.me.graveyard = field.make([30, "Flint Tips"], 0)
    assert len(field.actions("use")) == 1
    assert names(field.do("use").me.hand) == ["30"]


def both(*scenes):
    return lambda name: [scene(name) for scene in scenes]


PLAIN, ONE, ALL = (10, 20), (40, 20), (20, 30)
SCENES = {
    "": both(over_turns({}, {}, {}), powers(PLAIN), attacks(1)),
    "It can attack twice each turn.": attacks(2),
    "Its holder can attack once more each turn.": attacks(2),
    "When you place it, draw a card.": over_turns({"drawn": 1}, {"drawn": 1}),
    "When you place it, your opponent loses 20 lives.": over_turns({"damage": 20}, {"damage": 20}),
    "Draw two cards.": over_turns({"drawn": 2}),
    "At the start of your turn, earn $2.": over_turns({}, {}, {"cash": 2}, {"cash": 2}, {"cash": 4}),
    "At the start of your turn, draw a card. It expires after the second.": over_turns(
        {}, {}, *[{"drawn": 1}] * 2, *[{"drawn": 2}] * 3
    ),
    "At the end of your turn, gain 5 lives.": over_turns({}, {"lives": 5}, {"lives": 5}, {"lives": 10}),
    "At the end of your turn, your opponent loses 10 lives.": over_turns({}, {"damage": 10}, {"damage": 10}),
    "When it is defeated, your opponent loses 10 lives.": when_defeated(damage=10),
    "When it is popped, draw a card.": when_defeated(drawn=1),
    "When it is popped, earn $2.": when_defeated(cash=2),
    **{
        f"When it is popped, spawn your Graveyard's strongest bloon of power {most} or less.": releases(most)
        for most in (35, 50)
    },
    "Your monkeys have +10 power.": powers(ALL, ALL, ALL),
    "Your bloons have +10 power.": powers(ALL, ALL, ALL),
    "Your bloons have +20 power until the start of your next turn.": powers((30, 40), (30, 40), PLAIN),
    "Its holder has +20 power.": powers(*[(30, 20)] * 4),
    "Its holder has +40 power. It expires at the end of your next turn.": powers(*[(50, 20)] * 3, PLAIN),
    "Its holder has +10 power. When it is popped, your opponent loses 20 lives.": both(
        powers((20, 20)), when_defeated(damage=20)
    ),
    "This turn, one of your monkeys has +30 power.": powers(ONE, PLAIN),
    "This turn, one of your bloons has +30 power.": powers(ONE, PLAIN),
    "This turn, one of your monkeys has +30 power and can attack twice more.": both(
        powers(ONE, PLAIN), attacks(3)
    ),
    "This turn, an enemy bloon has 40 less power.": weakens,
    "Pop an enemy bloon of power 60 or less.": removes(60, "graveyard"),
    "Defeat an enemy monkey of power 60 or less.": removes(60, "graveyard"),
    "Permanently destroy an enemy bloon of power 150 or less.": removes(150, "destroyed"),
    "Permanently destroy an enemy monkey of power 150 or less.": removes(150, "destroyed"),
    "Cancel the Activated Ability that this one answers.": counters,
    "Cancel an attack on you or your monkeys.": stops,
    "Cancel an attack on you or your bloons.": stops,
    "Return a monkey from your Graveyard to your hand.": recovers,
    "Return a bloon from your Graveyard to your hand.": recovers,
}


@pytest.mark.parametrize("card", catalogue_of(GAME).cards, ids=lambda card: card.slug)
def test_a_demonstration_card_does_what_its_text_says(card):
    assert card.demo
    SCENES[card.text](card.name)
