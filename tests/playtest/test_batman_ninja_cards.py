"""Every demonstration card does what its text says. A text with no scene here fails."""

from collections import Counter

import pytest

from tests.playtest.batman_table import (
    BLANK,
    EQUIPMENT,
    GAME,
    HERO,
    KICK,
    LOCATION,
    POWER,
    VILLAIN,
    WEAKNESS,
    Table,
    names,
)
from tests.playtest.bundled import catalogue_of, play_card

BY_COST = {2: HERO, 3: VILLAIN, 4: "City Warden", 5: "Night Cycle", 6: "Granite Brute", 7: "Titan's Might"}


def figures(table):
    game, me, foe = table.game, table.me, table.foe
    return Counter(
        power=game.now.power,
        drawn=-len(me.deck),
        discarded=names(me.discard).count(BLANK),
        weaknesses=names(me.discard).count(WEAKNESS),
        destroyed=len(game.destroyed),
        foe_discarded=names(foe.discard).count(BLANK),
        foe_weaknesses=names(foe.discard).count(WEAKNESS),
    )


def changes(table, *move):
    """What a move changes, beside the Power that it prints or costs."""
    before = figures(table)
    if piece := table.actions(*move)[0].card:
        power, cost = piece.card.numbers["power"], piece.card.numbers["cost"]
        before["power"] += {"play": power, "ninjutsu": power, "defeat": -cost}.get(move[0], 0)
    table.do(*move)
    table.settle()
    return {key: count - before[key] for key, count in figures(table).items() if count != before[key]}


def holding(*cards, **arrangement):
    return Table(*cards, BLANK, BLANK, BLANK, **arrangement)


def lasting(name, *cards):
    """A table where this Super Hero or Location is in play."""
    table = holding(*cards)
    if play_card(GAME, name).type == "Location":
        table.me.locations = table.make([name], 0)
    else:
        [table.me.hero] = table.make([name], 0)
    return table


def on_play(**expected):
    def scene(name):
        assert changes(holding(name), "play", name) == expected

    return scene


def on_ninjutsu(**expected):
    def scene(name):
        played = changes(holding(name), "play", name)
        assert changes(holding(name), "ninjutsu", name) == Counter(played) + Counter(expected)

    return scene


def after(other, **expected):
    def scene(name):
        assert changes(holding(name), "play", name) == {}
        table = holding(name, other)
        table.play(other)
        assert changes(table, "play", name) == expected

    return scene


def on_first(card, **expected):
    def scene(name):
        table = lasting(name, KICK, card, card)
        assert [changes(table, "play", each) for each in (KICK, card, card)] == [{}, expected, {}]

    return scene


def on_defense(**expected):
    def scene(name):
        table = Table(BLANK, name, power=9)
        table.do("defeat")
        assert changes(table, "defend", name) == expected

    return scene


def on_defeat(**expected):
    def scene(name):
        table = holding(power=20)
        table.face(name)
        assert changes(table, "defeat") == expected

    return scene


def reaches(verb, most):
    def scene(name):
        table = Table(name, line_up=[*BY_COST.values(), *[LOCATION] * (verb == "borrow")])
        table.play(name)
        assert table.offered(verb) == sorted(card for cost, card in BY_COST.items() if cost <= most)
        before, table.game.now.has_attached = table.power, True
        table.do(verb, HERO)
        assert table.power == before + 2 * (verb == "borrow")
        table.do("end")
        assert HERO in names(table.game.line_up if verb == "borrow" else table.me.discard)

    return scene


def replays(verb, most):
    def scene(name):
        table = Table(name)
        table.me.discard = table.make(BY_COST.values(), 0)
        table.do(verb, name)
        assert table.offered("play") == sorted(card for cost, card in BY_COST.items() if cost <= most)
        assert changes(table, "play", HERO) == {}

    return scene


def destroys_at_end(name):
    is_hero = play_card(GAME, name).type == "Super-Hero"
    table, cause = (lasting(name, POWER), POWER) if is_hero else (holding(name), name)
    assert changes(table, "play", cause) == {}
    assert changes(table, "end")["destroyed"] == 1
    assert "destroyed" not in changes(lasting(name) if is_hero else holding(name), "end")


def starts_with_power(name):
    table = lasting(name)
    table.do("end")
    assert table.power == 0
    table.do("end")
    assert table.power == 1


def adds_a_draw_to_ninjutsu(name):
    assert changes(lasting(name, "Smoke Step"), "play", "Smoke Step") == {}
    assert changes(lasting(name, "Smoke Step"), "ninjutsu") == {"power": 3, "drawn": 1}


def raises_prices(name):
    table = Table(power=6)
    table.face(name)
    table.do("buy", LOCATION)
    assert table.power == 0


def is_set_aside(name):
    table = Table(line_up=[LOCATION] * 4)
    table.game.main += table.make([HERO, name])
    table.do("end")
    assert (names(table.game.set_aside), names(table.game.line_up)[4:]) == ([name], [HERO])


def scouts_three(name):
    table = Table(name)
    table.game.main += table.make([POWER, HERO, LOCATION, VILLAIN])
    table.game.now.has_attached = True
    table.do("ninjutsu")
    assert table.offered("scout") == [VILLAIN, HERO]
    assert changes(table, "scout", HERO) == {"power": 2}
    table.do("end")
    assert (names(table.game.line_up)[-1], names(table.game.main)[-3:]) == (HERO, [POWER, LOCATION, VILLAIN])


def attaches_anything(name):
    table = Table(name)
    table.play(name)
    assert table.actions("decline")
    table.do("attach", LOCATION)
    assert table.attached == [LOCATION]


def summons(name):
    table = Table(name)
    table.game.set_aside = table.make([HERO])
    table.do("ninjutsu")
    table.do("summon")
    assert names(table.me.discard) == [HERO]


DEFENSE = "Defense: You may discard this to avoid an Attack. If you do, "
DESTROY = "may destroy a card in your hand or discard pile."
BORROW = "Play a card in the Line-Up that costs {} or less and is not a Location. Return it at end of turn."
FIRST = {"a Hero": HERO, "a Villain": VILLAIN, "an Equipment": EQUIPMENT, "a Super Power": POWER}
SCENES = {
    "Draw a card.": on_play(drawn=1),
    "Draw two cards.": on_play(drawn=2),
    "Draw two cards, then discard a card.": on_play(drawn=2, discarded=1),
    "Gain a Weakness.": on_play(weaknesses=1),
    f"You {DESTROY}": on_play(destroyed=1),
    "You may destroy up to two cards in your hand or discard pile.": on_play(destroyed=2),
    f"At end of turn, you {DESTROY}": destroys_at_end,
    f"At the end of your turn, if you played a Super Power, you {DESTROY}": destroys_at_end,
    "At the start of your turn, +1 Power.": starts_with_power,
    "If you played an Equipment this turn, +2 Power.": after(EQUIPMENT, power=2),
    "If you played another Villain this turn, +2 Power.": after(VILLAIN, power=2),
    "If you played a Hero this turn, +1 Power.": after(HERO, power=1),
    "If you control a Location, +2 Power.": after(LOCATION, power=2),
    **{
        f"The first time you play {kind} each turn, {reward}.": on_first(card, **expected)
        for kind, card in FIRST.items()
        for reward, expected in {"draw a card": {"drawn": 1}, "+1 Power": {"power": 1}}.items()
    },
    **{f"Gain a card in the Line-Up that costs {most} or less.": reaches("gain", most) for most in (3, 5)},
    **{BORROW.format(most): reaches("borrow", most) for most in (4, 6)},
    "Play a card that costs 3 or less from your discard pile.": replays("play", 3),
    "You may attach any card in the Line-Up to the Super-Villain.": attaches_anything,
    "When this enters the Line-Up, set it aside and replace it.": is_set_aside,
    "Attack: Each foe discards a card.": on_play(foe_discarded=1),
    "Attack: Each foe gains a Weakness.": on_play(foe_weaknesses=1),
    f"{DEFENSE}draw a card.": on_defense(drawn=1),
    f"{DEFENSE}draw two cards.": on_defense(drawn=2),
    f"{DEFENSE}you {DESTROY}": on_defense(destroyed=1),
    "Ninjutsu: +3 Power.": on_ninjutsu(power=3),
    "Ninjutsu: +4 Power.": on_ninjutsu(power=4),
    "Ninjutsu: Draw two cards.": on_ninjutsu(drawn=2),
    "Ninjutsu: Play a card from your discard pile.": replays("ninjutsu", 7),
    "Ninjutsu: Gain a card that is set aside.": summons,
    "Ninjutsu: Look at the top three cards of the main deck, and play one that is not a Location. "
    "At end of turn, put it into the Line-Up.": scouts_three,
    "Your cards with Ninjutsu also have “Ninjutsu: Draw a card.”": adds_a_draw_to_ninjutsu,
    "Retaliation: The player who defeats him gains two Weaknesses.": on_defeat(weaknesses=2),
    "Retaliation: Each player discards a card.": on_defeat(discarded=1, foe_discarded=1),
    "Retaliation: Each player discards two cards.": on_defeat(discarded=2, foe_discarded=2),
    "Retaliation: Each player gains a Weakness.": on_defeat(weaknesses=1, foe_weaknesses=1),
    "Retaliation: Each player discards a card and gains a Weakness.": on_defeat(
        discarded=1, weaknesses=1, foe_discarded=1, foe_weaknesses=1
    ),
    "Stack Ongoing: Cards in the Line-Up cost 1 more.": raises_prices,
    "": on_play(),
}


@pytest.mark.parametrize("card", catalogue_of(GAME).cards, ids=lambda card: card.slug)
def test_a_demonstration_card_does_what_its_text_says(card):
    assert card.demo
    lines = card.text.split("\n")
    assert len(play_card(GAME, card.name).abilities) == len(lines) * bool(card.text)
    for line in lines:
        SCENES[line.removeprefix("Ongoing: ")](card.name)


def test_a_changed_number_or_effect_changes_the_play():
    table = Table()
    table.cards[HERO] = play_card(GAME, HERO, power=7, effects="draw 3")
    table.me.hand = table.make([HERO], 0)
    table.play(HERO)
    assert (table.power, len(table.me.hand)) == (7, 3)
