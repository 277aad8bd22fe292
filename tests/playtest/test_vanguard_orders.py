"""Vanguard: orders and tickets."""

import pytest

from tests.playtest.vanguard_scene import ENGINE, LEFT, VANGUARD, names, order, scene, unit

KINDS = ["Normal", "Set", "Blitz", "Trigger"]
REAR = unit("Rear")
BLITZ = order("Parry", "Blitz", effects="play: shield 5000")
TRIGGER_ORDER = order("Signal", "Trigger", trigger="Critical", effects="play: draw 3")
TICKET = "Quick Shield"


def test_each_player_may_play_one_order_a_turn():
    game = scene({"hand": [order("First"), order("Second", "Set")]}).do("order First")
    assert not game.offered("Play")
    assert game.until("main", game.rival).until("main").offered("Play") == ["Play the set order Second"]


def test_the_limit_of_one_order_counts_each_turn_apart():
    game = scene({"hand": [order("First"), BLITZ]}).do("order First")
    assert game.until("battle", game.rival).do("Attack").offered("Play") == ["Play the blitz order Parry"]


@pytest.mark.parametrize("first", ["Parry", TICKET])
def test_blitz_orders_and_tickets_count_toward_the_one_order(first):
    game = scene({LEFT: REAR}, {"hand": [BLITZ, TICKET]}).attack().do(f"order {first}")
    assert not game.offered("Play")
    assert not game.do("Finish guarding", "with Rear").offered("Play")


@pytest.mark.parametrize("kind", KINDS)
def test_an_orders_grade_must_be_at_most_the_vanguards(kind):
    side = {VANGUARD: unit("Mine", 2), "hand": [order(f"Grade {grade}", kind, grade) for grade in (1, 2, 3)]}
    game = scene(rival=side).attack() if kind == "Blitz" else scene(side)
    assert [label[-7:] for label in game.offered("Play")] == ["Grade 1", "Grade 2"]


def test_a_played_order_goes_to_the_order_area_and_its_text_is_followed():
    game = scene({LEFT: REAR, "hand": [order("Cheer", effects="play: power 3000 one")]}).do("order Cheer")
    assert names(game.me.orders) == ["Cheer"]
    assert game.do("to Rear").power(LEFT) == 13_000


@pytest.mark.parametrize("kind", ["Normal", "Trigger"])
def test_a_normal_or_trigger_order_is_played_in_your_main_phase_and_then_dropped(kind):
    game = scene({"hand": [order("Once", kind)]}).do("order Once")
    assert (game.me.orders, names(game.me.drop)) == ([], ["Once"])


def test_a_set_order_is_played_in_your_main_phase_and_stays_for_the_rest_of_the_game():
    game = scene({"hand": [order("Lasting", "Set")]}).do("order Lasting")
    for _ in range(3):
        game.until("main", game.rival).until("main")
    assert (names(game.me.orders), game.me.drop) == (["Lasting"], [])


def test_a_blitz_order_is_played_in_the_guard_step_of_the_opponents_turn_and_then_dropped():
    game = scene(rival={"hand": [BLITZ]}).attack().do("order Parry")
    assert (game.rival.damage, game.rival.orders, names(game.rival.drop)) == ([], [], ["Parry"])


def test_each_kind_of_order_is_played_only_at_its_own_time():
    side = {"hand": [order(kind, kind) for kind in KINDS]}
    game = scene(side, side)
    assert [label.split()[-1] for label in game.offered("Play")] == ["Normal", "Set", "Trigger"]
    assert not game.until("battle").offered("Play")
    assert game.attack().offered("Play") == ["Play the blitz order Blitz"]


def test_a_trigger_orders_icon_works_in_a_check_and_its_text_does_not():
    game = scene({"deck": [TRIGGER_ORDER]}).attack()
    assert (len(game.rival.damage), names(game.me.hand)) == (2, ["Blank", "Signal"])


@pytest.mark.parametrize(("condition", "drawn"), [("icon critical", 1), ("trigger-unit", 0)])
def test_a_trigger_order_has_an_icon_for_abilities_but_is_not_a_trigger_unit(condition, drawn):
    watcher = unit("Mine", effects=f"drive if {condition}: draw 1")
    assert len(scene({VANGUARD: watcher, "deck": [TRIGGER_ORDER]}).attack().me.hand) == 2 + drawn


def test_a_ticket_is_made_during_the_game_by_an_ability():
    game = scene({"hand": [unit("Clerk", effects='placed: ticket "Quick Shield"')]})
    before = len(game.fight.dealt)
    assert names(game.do("Call Clerk").me.hand) == ["Blank", TICKET]
    assert len(game.fight.dealt) == before + 1


def test_a_ticket_can_exist_in_the_order_area():
    game = scene({"hand": [order("Pass", "Set", type="ticket")]}).do("order Pass")
    assert names(game.until("main", game.rival).me.orders) == ["Pass"]


def test_a_played_ticket_ceases_to_exist_instead_of_reaching_the_drop_zone():
    game = scene(rival={"hand": [TICKET]}).attack().do("order Quick Shield")
    assert (game.rival.drop, game.rival.orders, names(game.rival.ceased)) == ([], [], [TICKET])
    assert TICKET not in str(ENGINE.table(game.fight, 1))


def test_a_discarded_ticket_ceases_to_exist():
    game = scene({"hand": [TICKET], "ride_deck": [unit("Next", 4)]}).do("Ride Next", "Discard Quick Shield")
    assert (game.me.drop, names(game.me.ceased)) == ([], [TICKET])


@pytest.mark.parametrize("verb", ["call", "ride"])
def test_a_ticket_put_on_the_field_ceases_to_exist(verb):
    game = scene({"hand": [TICKET, order("Summon", effects=f"play: {verb} hand")]}).do("order Summon", TICKET)
    if verb == "call":
        game.do("front left")
    assert (names(game.me.units()), names(game.me.drop), names(game.me.ceased)) == (
        ["Mine"],
        ["Summon"],
        [TICKET],
    )


@pytest.mark.parametrize("zone", ["drop", "damage", "soul", "deck", "guardians", "removed"])
def test_a_ticket_put_anywhere_else_ceases_to_exist(zone):
    game = scene({"hand": [TICKET]})
    ticket = game.me.hand[0]
    game.fight.move(ticket, game.me.hand, getattr(game.me, zone))
    assert ticket not in getattr(game.me, zone) and game.me.ceased == [ticket]


def test_other_orders_can_exist_in_every_zone():
    card, charger = order("Plain"), unit("Mine", effects="attack: soul-charge 1")
    game = scene({VANGUARD: charger, "deck": [card, card]}, {"deck": [card]}).attack()
    assert names([*game.me.soul, game.me.hand[-1], *game.rival.damage]) == ["Plain"] * 3


@pytest.mark.parametrize("kind", KINDS)
def test_an_order_cannot_be_chosen_for_a_normal_ride_a_normal_call_or_as_a_guardian(kind):
    side = {"hand": [order("Paper", kind, 3, shield=5000)]}
    game = scene(side, side)
    assert game.question == "main" and not game.offered("Call")
    assert not game.attack().offered("Guard with")


def test_an_order_that_would_be_superior_ridden_goes_to_the_drop_zone_instead():
    game = scene({VANGUARD: unit("Mine", effects="act: ride top"), "deck": [order("Paper")]}).do("Use")
    assert (names(game.me.units()), game.me.soul, names(game.me.drop)) == (["Mine"], [], ["Paper"])


def test_an_order_superior_called_onto_a_rear_guard_goes_to_the_drop_zone_and_retires_nothing():
    game = scene({VANGUARD: unit("Mine", effects="act: call top"), LEFT: REAR, "deck": [order("Paper")]})
    game.do("Use", "Call Paper to the front left")
    assert (game.me.circles[LEFT].card, names(game.me.drop)) == (REAR, ["Paper"])


def test_a_unit_of_any_grade_may_be_superior_ridden_or_called():
    game = scene({VANGUARD: unit("Mine", effects="act: call top, ride top"), "deck": [unit("Big", 4)] * 2})
    assert names(game.do("Use", "front left").me.units()) == ["Big", "Big"]
