"""Agimat: setting up, the rolls from 1 to 5, weapons, and multi sparring."""

import re

import pytest

from deckwright.core.problems import InputError
from tests.playtest.agimat_scene import Match
from tests.playtest.bundled import FIXTURES, catalogue_of

BLASTER, BLADE, CANNON, MISSILE = (
    "Card Stock Blaster",
    "Creased Blade",
    "Rolled Paper Cannon",
    "Origami Missile",
)


@pytest.fixture
def duel():
    return Match("Kislap", "Siklo")


def test_both_meters_start_at_100_with_the_robot_side_up(duel):
    [card] = duel.engine.table(duel.state, 0).seats[1].rows[0].cards
    assert [(meter.label, meter.value) for meter in card.meters] == [("Robot", 100), ("Alternate", 100)]
    assert card.badges == ["Robot mode"]


def test_the_armory_holds_weapons_of_20_20_30_and_40(duel):
    assert sorted(weapon.card.numbers["damage"] for weapon in duel.state.armory) == [20, 20, 30, 40]


def test_one_on_one_the_player_whose_card_lands_robot_side_up_goes_first(duel):
    states = [duel.engine.start(duel.decks, seed) for seed in range(20)]
    for state in states:
        flips = [event.text for event in state.log][-3:-1]
        assert [flip.endswith("robot side.") for flip in flips] == [state.active == 0, state.active == 1]
    assert {state.first for state in states} == {0, 1}


def test_in_multi_sparring_the_highest_roll_goes_first_and_those_who_tie_roll_again():
    match, tied = Match("Ukay Alon", "Agos Siklo", "Astig Bangis"), 0
    for seed in range(20):
        state = match.engine.start(match.decks, seed)
        rolls, seats = [tuple(map(int, re.findall(r"\d", event.text))) for event in state.log[:-1]], [1, 2, 3]
        tied += len(rolls) > 3
        while rolls:
            these, rolls = dict(rolls[: len(seats)]), rolls[len(seats) :]
            assert list(these) == seats
            seats = [seat for seat in seats if these[seat] == max(these.values())]
        assert seats == [state.active + 1]
    assert tied


def test_players_take_turns_to_roll(duel):
    assert [duel.roll(1).state.active for _ in range(3)] == [1, 0, 1]


def test_a_1_is_a_basic_attack_for_10(duel):
    assert duel.roll(1)["Siklo"].meters == [90, 100]


def test_a_3_is_a_fierce_attack_for_20(duel):
    assert duel.roll(3)["Siklo"].meters == [80, 100]


def test_block_stops_a_basic_attack(duel):
    assert duel.roll(2).roll(1)["Kislap"].level == 100


def test_block_turns_a_fierce_attack_into_10(duel):
    assert duel.roll(2).roll(3)["Kislap"].level == 90


def test_block_takes_10_off_a_multi_fire_once(duel):
    assert duel.arm("Siklo", BLADE, MISSILE).roll(2).roll(6, "Multi-Fire")["Kislap"].level == 50


def test_an_unused_block_raises_no_meter_and_lasts_one_turn(duel):
    duel["Kislap"].meters[0] = 50
    assert duel.roll(2).roll(5)["Kislap"].level == 50
    assert duel.roll(1).roll(1)["Kislap"].level == 40


def test_a_4_folds_to_the_other_sides_meter_and_deals_no_damage(duel):
    duel["Kislap"].meters[0] = 30
    assert (duel.roll(4)["Kislap"].level, duel["Siklo"].meters) == (100, [100, 100])
    assert duel.roll(3).roll(4)["Kislap"].level == 30
    assert duel["Kislap"].meters == [30, 80]


def test_each_roll_is_the_same_move_folded_in_or_out(duel):
    assert duel.roll(4).idle().roll(3).idle().roll(1)["Siklo"].level == 70


@pytest.mark.parametrize(("before", "after"), [(40, 50), (100, 100)])
def test_a_5_recharges_the_face_up_meter_one_level_up_to_100(duel, before, after):
    duel["Kislap"].meters = [before, 20]
    assert duel.roll(5)["Kislap"].meters == [after, 20]


@pytest.mark.parametrize("mode", [0, 1])
def test_you_win_when_the_opponents_face_up_meter_is_at_0_whatever_the_other_shows(duel, mode):
    duel["Siklo"].mode, duel["Siklo"].meters[mode] = mode, 20
    assert duel.roll(1).state.outcome is None
    assert duel.idle().roll(3).state.outcome.winners == (0,)
    assert sorted(duel["Siklo"].meters) == [0, 100]


def test_a_6_allows_only_one_action_such_as_taking_a_weapon_from_the_armory(duel):
    duel.roll(6, f"takes {MISSILE} (40 damage)")
    assert (duel["Kislap"].weapons, len(duel.state.armory)) == ([duel[MISSILE]], 3)
    assert (duel.state.active, duel.offered()) == (1, ["Roll the die"])


def test_firing_needs_a_weapon_and_multi_fire_needs_two():
    for weapons in [], [BLADE], [BLADE, CANNON]:
        match = Match("Kislap", "Siklo").arm("Kislap", *weapons).roll(6)
        assert len(match.offered("fires")) == len(weapons) + (len(weapons) == 2)
        assert bool(match.offered("Multi-Fire")) == (len(weapons) == 2)


def test_a_fired_weapon_deals_its_damage_and_is_not_used_up(duel):
    duel.arm("Kislap", CANNON, MISSILE).roll(6, f"fires {CANNON}")
    assert (duel["Siklo"].level, len(duel["Kislap"].weapons)) == (70, 2)


def test_multi_fire_adds_up_the_damage_of_every_weapon(duel):
    assert duel.arm("Kislap", BLADE, CANNON, MISSILE).roll(6, "Multi-Fire")["Siklo"].level == 10


def test_weapons_are_carried_through_a_fold(duel):
    assert duel.arm("Kislap", CANNON).roll(4).idle().roll(6, "fires")["Siklo"].level == 70


def test_grabbing_takes_one_of_the_opponents_weapons(duel):
    duel.arm("Siklo", BLADE, MISSILE).roll(6, f"grabs {MISSILE}")
    assert (duel["Kislap"].weapons, duel["Siklo"].weapons) == ([duel[MISSILE]], [duel[BLADE]])


def test_with_an_empty_armory_only_taking_is_unavailable(duel):
    duel.arm("Kislap", BLASTER, BLADE).arm("Siklo", CANNON, MISSILE).roll(6)
    assert not duel.offered("takes") and duel.offered("fires") and duel.offered("grabs")


def test_by_option_a_6_does_nothing_when_the_armory_is_empty():
    match = Match("Kislap", "Siklo", empty_armory_stops_special=True).arm("Kislap", BLASTER, BLADE, CANNON)
    match.roll(6, "takes").idle().roll(6)
    assert (match.state.active, match["Siklo"].level) == (1, 100)


def test_a_special_attack_deals_what_its_card_says_and_only_some_cards_have_one():
    match = Match("Dakotron", "Siklo").roll(6, "Special Attack")
    assert match["Siklo"].level == 80
    assert not match.roll(6).offered("Special Attack")


def test_in_multi_sparring_you_roll_then_pick_who_acts_and_which_foldabot_on_your_left_is_hit():
    match = Match("Ukay Alon", "Agos Siklo", "Astig Bangis").roll(3)
    assert sorted(match.offered()) == [
        f"Fierce Attack: {actor} hits {target} for 20"
        for actor in ("Alon", "Ukay")
        for target in ("Agos", "Siklo")
    ]


def test_the_next_player_challenges_the_player_on_their_own_left():
    match = Match("Ukay Alon", "Agos Siklo", "Astig Bangis")
    match.roll(1, "hits Siklo").roll(1, "hits Bangis").roll(1, "hits Alon")
    assert [match[name].level for name in ("Siklo", "Bangis", "Alon", "Ukay")] == [90, 90, 90, 100]


def test_a_block_protects_only_its_own_foldabot_and_waits_for_the_player_who_can_attack_it():
    for target, level in ("Ukay", 100), ("Alon", 90):
        match = Match("Ukay Alon", "Agos Siklo", "Astig Bangis").roll(2, "with Ukay").idle()
        assert match.roll(1, f"hits {target}")[target].level == level
        assert not match["Ukay"].blocking


def test_a_defeated_foldabot_neither_acts_nor_is_hit_and_its_weapons_return_to_the_armory():
    match = Match("Ukay Alon", "Agos Siklo").arm("Agos", MISSILE)
    match["Agos"].meters[0] = 10
    match.roll(1, "hits Agos")
    assert match[MISSILE] in match.state.armory and match.state.outcome is None
    assert not match.roll(4).roll(1).offered("Agos") and match["Siklo"].mode == 1


def test_the_target_is_the_nearest_survivor_and_the_last_player_with_a_foldabot_wins():
    match = Match("Ukay Alon", "Agos Siklo", "Astig Bangis")
    for name, level in {"Agos": 0, "Siklo": 10, "Astig": 0, "Bangis": 10}.items():
        match[name].meters[0] = level
    assert (match.roll(1, "hits Siklo").state.active, match.state.outcome) == (2, None)
    assert match.idle().roll(1, "hits Bangis").state.outcome.winners == (0,)


def test_teams_must_be_equal():
    with pytest.raises(InputError, match="“Ukay Alon” has 2 and “Agos Siklo Astig” has 3"):
        Match("Ukay Alon", "Agos Siklo Astig")


def test_one_on_one_is_for_two_players_and_multi_for_two_to_five(duel):
    assert (list(duel.engine.seats), list(Match("Ukay Alon", "Agos Siklo").engine.seats)) == (
        [2],
        [2, 3, 4, 5],
    )


# For each card with text: its mode and weapons, then the target's meter, and its own state afterwards.
SPECIALS = [
    ("Ukay", 0, [], 90, {"blocking": True}),
    ("Tutubi", 0, [], 90, {}),
    ("Tutubi", 1, [], 70, {}),
    ("Alon", 0, [], 90, {"level": 60}),
    ("Agos", 0, [], 90, {"folded": 1}),
    ("Buhawi", 0, [], 80, {"folded": 1}),
    ("Bangis", 0, [], 80, {}),
    ("Bangis", 1, [], 90, {}),
    ("Astig", 0, [], 90, {}),
    ("Astig", 0, [BLADE], 60, {}),
]


@pytest.mark.parametrize(("name", "mode", "weapons", "left", "changes"), SPECIALS)
def test_each_demonstration_card_does_what_its_text_says(name, mode, weapons, left, changes):
    match = Match(name, "Siklo").arm(name, *weapons)
    actor, target = match[name], match["Siklo"]
    actor.mode, actor.meters = mode, [50, 50]
    match.roll(6, f"Special Attack: {name} hits Siklo for {100 - left}")
    assert target.meters == [left, 100]
    after = {"blocking": actor.blocking, "level": actor.level, "folded": target.mode}
    assert after == {"blocking": False, "level": 50, "folded": 0, **changes}


def test_every_card_is_a_demonstration_card_and_each_foldabot_with_text_is_tested_here():
    cards = catalogue_of("agimat").cards
    assert all(card.demo for card in cards)
    assert {card.name for card in cards if card.text and card.type == "foldabot"} == {
        row[0] for row in SPECIALS
    }


def test_the_manuals_example_is_the_effect_of_a_bundled_card():
    example = (FIXTURES.parent / "docs/playtest/agimat.md").read_text("utf-8").split("```")[1].strip()
    assert example in [card.attributes.get("effects") for card in catalogue_of("agimat").cards]
