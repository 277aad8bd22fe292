"""Vanguard: attacks, guards, checks and triggers."""

import pytest

from tests.playtest.vanguard_scene import (
    BACK_CENTRE,
    BACK_LEFT,
    ENGINE,
    LEFT,
    RIGHT,
    VANGUARD,
    names,
    scene,
    trigger,
    unit,
)

REAR = unit("Rear")
BOOSTER = unit("Booster", power=8000, skill="Boost")
GUARD = unit("Guard", shield=5000)
INTERCEPTOR = unit("Interceptor", shield=5000, skill="Intercept")
SENTINEL = unit("Wall", keywords=["Sentinel"])


def test_a_standing_front_unit_attacks_an_opposing_front_unit():
    game = scene({LEFT: REAR, BACK_CENTRE: unit("Back")}, {RIGHT: GUARD, BACK_LEFT: BOOSTER}).until("battle")
    assert [label.partition(":")[0] for label in game.offered("Attack")] == [
        "Attack Theirs (vanguard) with Rear (front left)",
        "Attack Guard (front right) with Rear (front left)",
        "Attack Theirs (vanguard) with Mine (vanguard)",
        "Attack Guard (front right) with Mine (vanguard)",
    ]
    assert not game.do("with Rear").offered("with Rear")


def test_a_boost_unit_behind_the_attacker_rests_to_add_its_power():
    game = scene({LEFT: REAR, BACK_LEFT: BOOSTER}, {"hand": 1}).until("battle")
    assert game.offered("boosted") == [
        "Attack Theirs (vanguard) with Rear (front left), boosted by Booster: 18,000 against 10,000"
    ]
    assert game.do("boosted").totals == (18_000, 10_000)
    assert game.me.circles[BACK_LEFT].rested


@pytest.mark.parametrize(("power", "damage"), [(9999, 0), (10_000, 1)])
def test_ties_hit(power, damage):
    assert len(scene({VANGUARD: unit("Mine", power=power)}).attack().rival.damage) == damage


def test_guardians_from_hand_add_their_shield_and_then_go_to_the_drop_zone():
    game = scene({VANGUARD: unit("Mine", power=19_000)}, {"hand": [GUARD, GUARD, REAR]}).attack()
    assert game.do("Guard with Guard", "Guard with Guard").totals == (19_000, 20_000)
    game.do("Finish guarding")
    assert (game.rival.damage, names(game.rival.drop)) == ([], ["Guard", "Guard"])


def test_a_front_rear_guard_with_intercept_may_guard_from_its_circle():
    game = scene(rival={LEFT: INTERCEPTOR, RIGHT: GUARD, BACK_LEFT: INTERCEPTOR}).attack()
    assert game.offered("Intercept") == ["Intercept with Interceptor (front left) for 5,000 shield"]
    game.do("Intercept")
    assert (game.rival.damage, game.rival.circles[LEFT], names(game.rival.drop)) == (
        [],
        None,
        ["Interceptor"],
    )


def test_neither_the_attacked_unit_nor_the_vanguard_can_intercept():
    game = scene(rival={LEFT: INTERCEPTOR, VANGUARD: INTERCEPTOR, "hand": 1}).attack("(front left) with Mine")
    assert game.offered() == ["Finish guarding"]


def test_a_sentinel_stops_the_hit_for_one_discard():
    game = scene({VANGUARD: unit("Mine", power=99_000)}, {"hand": [SENTINEL, GUARD, REAR]}).attack()
    game.do("sentinel Wall", "stop the attack", "Discard Rear", "Finish guarding")
    assert (game.rival.damage, names(game.rival.drop)) == ([], ["Rear", "Wall"])


def test_a_sentinel_with_no_discard_stops_nothing():
    assert len(scene(rival={"hand": [SENTINEL]}).attack().do("sentinel Wall").rival.damage) == 1
    declined = scene(rival={"hand": [SENTINEL, REAR]}).attack().do("sentinel Wall", "Do not", "Finish")
    assert len(declined.rival.damage) == 1


@pytest.mark.parametrize(("skill", "checks"), [("Boost", 1), ("Twin Drive", 2), ("Triple Drive", 3)])
def test_an_attacking_vanguard_drive_checks_once_or_as_its_skill_says(skill, checks):
    game = scene({VANGUARD: unit("Mine", skill=skill), "deck": [REAR] * 4}).attack()
    assert names(game.me.hand).count("Rear") == checks


def test_a_rear_guard_makes_no_drive_check():
    assert len(scene({LEFT: unit("Rear", skill="Twin Drive")}).attack("with Rear").me.hand) == 1


def test_a_hit_rear_guard_retires():
    game = scene(rival={LEFT: REAR}).attack("Attack Rear")
    assert (game.rival.circles[LEFT], names(game.rival.drop), game.rival.damage) == (None, ["Rear"], [])


def test_a_hit_vanguard_damage_checks_once_for_each_critical():
    game = scene({VANGUARD: unit("Mine", critical=2)}, {"deck": [GUARD, REAR, BOOSTER]}).attack()
    assert names(game.rival.damage) == ["Guard", "Rear"]


def test_six_damage_loses():
    assert scene(rival={"damage": 4}).attack().fight.outcome is None
    outcome = scene(rival={"damage": 5}).attack().fight.outcome
    assert outcome == ((0,), "Player 1 wins: Player 2 has taken six damage.")


@pytest.mark.parametrize("icon", ["Critical", "Draw", "Heal", "Stand", "Front"])
def test_a_trigger_gives_10000_power_for_the_turn(icon):
    game = scene({"deck": [trigger(icon)], LEFT: REAR}).attack()
    while game.question != "battle":
        game.do("to Mine")
    assert game.power() == 20_000
    assert game.until("main", game.rival).power() == 10_000


def test_a_critical_trigger_adds_one_critical_to_a_unit_chosen_apart_from_the_power():
    game = scene({"deck": [trigger("Critical")], LEFT: REAR}).attack().do("power to Rear", "critical to Mine")
    assert (len(game.rival.damage), game.power(LEFT)) == (2, 20_000)


def test_a_draw_trigger_draws_one_card():
    game = scene({"deck": [trigger("Draw"), REAR]}).attack()
    assert names(game.me.hand) == ["Blank", "Rear", "Draw Unit"]


@pytest.mark.parametrize(("mine", "after"), [(2, 2), (3, 2), (4, 3)])
def test_a_heal_trigger_heals_one_if_you_have_at_least_as_much_damage_as_the_opponent(mine, after):
    game = scene({"deck": [trigger("Heal")], "damage": mine}, {"damage": 3}).attack()
    assert (len(game.me.damage), len(game.me.drop)) == (after, mine - after)


@pytest.mark.parametrize(("attackers_damage", "after"), [(3, 3), (4, 4)])
def test_the_checked_card_is_not_yet_damage_for_a_heal(attackers_damage, after):
    game = scene({"damage": attackers_damage}, {"damage": 3, "deck": [trigger("Heal")]}).attack()
    assert len(game.rival.damage) == after


def test_a_heal_on_the_sixth_damage_saves_the_player():
    game = scene(rival={"damage": 5, "deck": [trigger("Heal")]}).attack()
    assert (game.fight.outcome, len(game.rival.damage)) == (None, 5)


def test_a_stand_trigger_stands_a_rear_guard_but_not_the_vanguard():
    game = scene({"deck": [trigger("Stand")], LEFT: REAR}).attack("with Rear").do("with Mine", "to Rear")
    assert game.offered("with Rear") and not game.offered("with Mine")


def test_a_front_trigger_gives_the_power_to_the_whole_front_row():
    game = scene({"deck": [trigger("Front")], LEFT: REAR, BACK_LEFT: REAR}).attack()
    assert [game.power(circle) for circle in (LEFT, VANGUARD, BACK_LEFT)] == [20_000, 20_000, 10_000]


def test_an_over_trigger_leaves_the_game_draws_one_and_gives_100_million():
    game = scene({"deck": [trigger("Over"), REAR], LEFT: REAR}).attack().do("to Rear")
    assert (names(game.me.removed), names(game.me.hand)) == (["Over Unit"], ["Blank", "Rear"])
    assert game.power(LEFT) == 100_010_000


def test_an_over_trigger_in_a_damage_check_is_no_damage():
    game = scene(rival={"damage": 5, "deck": [trigger("Over")]}).attack()
    assert (game.fight.outcome, len(game.rival.damage), len(game.rival.removed)) == (None, 5, 1)


def test_a_trigger_in_a_damage_check_protects_for_the_rest_of_the_turn():
    game = scene({LEFT: REAR}, {"deck": [trigger("Critical")]}).attack()
    assert game.offered("Attack") == [
        "Attack Theirs (vanguard) with Rear (front left): 10,000 against 20,000"
    ]


def test_an_attack_on_a_unit_that_has_left_its_circle_does_not_hit():
    game = scene({VANGUARD: unit("Mine", effects="attack: retire 1; hit: draw 5")}, {LEFT: REAR})
    game.attack("Attack Rear")
    assert (names(game.rival.drop), game.rival.damage, len(game.me.hand)) == (["Rear"], [], 2)


def test_the_defender_is_told_the_sums_and_the_drive_checks_to_come():
    game = scene({VANGUARD: unit("Mine", skill="Twin Drive")}, {"hand": [GUARD, REAR]}).attack()
    sums = "Guard step: Mine attacks Theirs (vanguard), 10,000 against your"
    assert (
        ENGINE.prompt(game.fight) == f"{sums} 10,000. It hits as things stand, with 2 drive checks to come."
    )
    assert ENGINE.prompt(game.do("with Guard").fight).startswith(f"{sums} 15,000. It falls short")
