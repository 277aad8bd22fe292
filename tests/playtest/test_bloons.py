"""The rules of the Bloons fan game, and the house rules."""

import pytest

from deckwright.core.problems import InputError
from deckwright.engines.bloons.state import Stage
from tests.playtest.bloons_field import DART, GAME, PINK, RED, SUPER, Field, names, new_game
from tests.playtest.bundled import catalogue_of, play_card

TIPS, SUPPORT = "Flint Tips", "Fruit Stall Monkey"  # +20 power; $2 at each Start
AIM, GUST = "Steady Aim", "Sudden Gust"  # +30 power this turn
DRAW = "Party Supplies"


class TestTheStart:
    def test_both_players_have_200_lives_and_draw_5(self):
        game = new_game()[1]
        assert [(player.lives, len(player.hand)) for player in game.players] == [(200, 5), (200, 5 + 1)]

    def test_the_lives_can_be_changed(self):
        assert [player.lives for player in new_game(lives=50)[1].players] == [50, 50]

    def test_the_bloons_start_from_either_seat(self):
        assert new_game()[1].first == 1
        assert new_game(decks=("blimp-armada", "dart-battery"))[1].first == 0

    def test_who_starts_can_be_changed(self):
        assert new_game(first="monkeys")[1].first == 0
        assert {new_game(seed, first="random")[1].first for seed in range(10)} == {0, 1}

    def test_monkeys_play_against_bloons(self):
        with pytest.raises(InputError, match="one deck of monkeys and one of bloons"):
            new_game(decks=("party-rush", "blimp-armada"))

    def test_a_player_who_loses_all_their_lives_loses_the_game(self):
        field = Field(mine=[199, 1]).do("attack", 199)
        assert field.game.outcome is None
        assert field.do("attack", 1).game.outcome.winners == (0,)

    def test_the_game_is_drawn_when_neither_player_has_a_card_left(self):
        field = Field(DART)
        field.me.deck, field.foe.deck = [], []
        assert field.end_turns(2).game.outcome is None
        assert field.do("discard").do("end").game.outcome.winners == ()


class TestTheStages:
    def test_you_draw_one_card_at_the_start_of_your_turn(self):
        field = Field().end_turns()
        assert (len(field.me.hand), len(field.foe.hand)) == (0, 1)

    def test_an_empty_deck_skips_the_draw(self):
        field = Field()
        field.foe.deck = []
        assert (field.end_turns().foe.hand, field.game.outcome) == ([], None)

    def test_you_earn_your_turns_number_but_nothing_on_the_very_first_turn_and_cash_carries_over(self):
        field = Field()
        field.engine, field.game = new_game(first="monkeys")
        held = []
        for _ in range(6):
            held.append(field.game.players[field.game.mover].cash)
            field.end_turns()
        assert held == [0, 1, 0 + 2, 1 + 2, 2 + 3, 3 + 3]

    def test_effects_activate_at_the_start_of_your_own_turn(self):
        field = Field(SUPPORT, cash=2).do("place")
        assert field.end_turns().me.cash == 0
        assert field.end_turns().me.cash == 3 + 2

    def test_effects_deactivate_at_the_start_of_the_turn(self):
        field = Field("Helium Surge", mine=[10]).do("use")
        assert field.end_turns().powers() == [30]
        assert field.end_turns().powers() == [10]

    def test_effects_activate_and_deactivate_at_the_end_of_the_turn(self):
        field = Field("Nurse Monkey", AIM, mine=[10]).do("place").do("use")
        assert (field.me.lives, field.powers()) == (200, [40])
        assert (field.end_turns().me.lives, field.powers()) == (205, [10])

    def test_there_is_an_action_2_only_if_you_attacked(self):
        field = Field(mine=[10])
        assert not field.actions("action-2")
        assert field.do("attack").do("action-2").game.stage == Stage.ACTION_2

    def test_a_stopped_attack_still_unlocks_action_2(self):
        field = Field(mine=[10], their_hand=["Fog Bank"]).do("attack").do("use")
        assert (field.lives, len(field.actions("action-2"))) == ((200, 200), 1)

    def test_action_2_allows_another_placement_and_sale_but_no_attack(self):
        field = Field(DART, DART, RED, RED, mine=[10, 20]).do("place", DART).do("sell", RED).do("attack", 10)
        field.do("action-2")
        assert not field.actions("attack")
        field.do("place", DART).do("sell", RED)
        assert names(field.me.fighters) == ["10", "20", DART, DART]

    def test_nothing_is_placed_sold_attached_or_discarded_in_the_attack_stage(self):
        field = Field(DART, TIPS, AIM, mine=[10, 20]).do("attack", 10)
        verbs = {action.verb for action in field.engine.legal_actions(field.game)}
        assert verbs == {"attack", "use", "action-2", "end"}

    def test_you_discard_down_to_6_cards_for_no_reward(self):
        field = Field(*[SUPER] * 8).do("end")
        assert {action.verb for action in field.engine.legal_actions(field.game)} == {"discard"}
        field.do("discard").do("discard")
        assert (len(field.me.hand), field.me.cash, field.game.mover) == (6, 20, 1)

    def test_a_hand_of_6_is_kept(self):
        field = Field(*[SUPER] * 6).do("end")
        assert (len(field.me.hand), field.game.mover) == (6, 1)


class TestPlacing:
    def test_a_card_is_paid_for_in_cash(self):
        assert Field(SUPER, TIPS, AIM, mine=[10], cash=1).offered("place") == []
        assert Field(SUPER, TIPS, AIM, mine=[10], cash=1).offered("attach") == []
        assert Field(SUPER, TIPS, AIM, mine=[10], cash=1).offered("use") == []
        assert Field(SUPER, cash=10).do("place").me.cash == 0

    @pytest.mark.parametrize("first", [DART, SUPPORT])
    def test_one_monkey_or_bloon_is_placed_in_each_action_stage(self, first):
        assert Field(first, DART, SUPPORT).do("place", first).offered("place") == []

    def test_any_number_of_attachments_and_abilities_may_be_used(self):
        field = Field(TIPS, TIPS, AIM, AIM, DART, mine=[10]).do("attach").do("attach").do("use").do("use")
        assert (field.powers(), field.offered("place")) == ([110], [DART])

    def test_any_number_of_cards_may_be_discarded_for_nothing(self):
        field = Field(SUPER, SUPER, SUPER).do("discard").do("discard").do("discard")
        assert (names(field.me.graveyard), field.me.cash) == ([SUPER] * 3, 20)

    def test_supports_and_abilities_go_in_the_support_row_and_attachments_under_their_card(self):
        field = Field(SUPPORT, AIM, TIPS, mine=[10]).do("place").do("use").do("attach")
        assert (names(field.me.support), names(field.me.fighters[0].attachments)) == ([SUPPORT, AIM], [TIPS])

    def test_each_row_holds_6(self):
        field = Field(DART, SUPPORT, DRAW, mine=[1] * 5)
        field.me.support = field.make([SUPPORT] * 5, 0)
        assert (field.offered("place"), field.offered("use")) == ([DART, SUPPORT], [DRAW])
        field.me.fighters += field.make([1], 0)
        field.me.support += field.make([SUPPORT], 0)
        assert (field.offered("place"), field.offered("use")) == ([], [])


class TestTiers:
    def test_monkeys_have_three_tiers_and_bloons_none(self):
        tiers = {(card.type, card.attributes.get("tier")) for card in catalogue_of(GAME).cards}
        assert {tier for type, tier in tiers if type == "Monkey"} == {1, 2, 3}
        assert {tier for type, tier in tiers if type == "Bloon"} == {None}

    def test_a_monkey_goes_only_on_the_tier_below_in_its_own_line(self):
        field = Field("Spike-o-Pult", "Juggernaut", "Boulder Barrage", "Twin Slinger", mine=[DART])
        assert (field.offered("upgrade"), field.offered("place")) == (["Juggernaut", "Spike-o-Pult"], [])

    def test_an_upgrade_uses_the_placement_keeps_attachments_and_cannot_attack(self):
        field = Field("Juggernaut", TIPS, DART, mine=[DART]).do("attach").do("upgrade")
        assert (names(field.me.fighters), field.powers()) == (["Juggernaut"], [75 + 20])
        assert (field.offered("place"), field.offered("attack")) == ([], [])

    def test_an_upgrade_needs_no_free_place(self):
        assert len(Field("Juggernaut", mine=[DART] * 6).do("upgrade").me.fighters) == 6

    def test_the_lower_tiers_leave_with_it(self):
        field = Field("Juggernaut", mine=[DART], theirs=[100]).do("upgrade").end_turns().do("attack")
        assert names(field.me.graveyard) == [DART, "Juggernaut"]

    def test_by_option_any_tier_is_placed_directly(self):
        field = Field("Boulder Barrage", tiers="direct").do("place")
        assert names(field.me.fighters) == ["Boulder Barrage"]


class TestSelling:
    def test_turbo_charge_costs_7_and_sells_for_4(self):
        field = Field("Turbo Charge", cash=0).do("sell")
        assert play_card(GAME, "Turbo Charge").numbers["cost"] == 7
        assert (field.me.cash, names(field.me.graveyard)) == (4, ["Turbo Charge"])

    def test_one_card_is_sold_in_each_action_stage(self):
        assert Field(DART, mine=[SUPER]).do("sell", DART).offered("sell") == []

    def test_any_card_that_you_control_or_hold_can_be_sold(self):
        field = Field(SUPPORT, TIPS, mine=[SUPER], theirs=[PINK]).do("place").do("attach").end_turns(2)
        assert field.offered("sell") == ["1", TIPS, SUPPORT, SUPER]
        assert field.do("sell", TIPS).powers() == [100]

    def test_a_card_placed_or_used_this_turn_cannot_be_sold(self):
        field = Field(DART, TIPS, AIM).do("place").do("attach").do("use")
        assert field.offered("sell") == []

    def test_a_fighter_that_attacked_can_be_sold_in_action_2(self):
        assert Field(mine=[SUPER], cash=0).do("attack").do("action-2").do("sell").me.cash == 5

    def test_a_sold_fighter_is_not_popped_and_takes_its_attachments_along_for_nothing(self):
        field = Field(TIPS, mine=[RED], cash=3).do("attach").do("sell", RED)
        assert (names(field.me.graveyard), field.me.cash, field.me.hand) == ([TIPS, RED], 1, [])

    def test_selling_a_bfb_pays_towards_a_moab(self):
        field = Field("BFB", "MOAB", cash=4)
        assert field.offered("place") == []
        assert names(field.do("sell", "BFB").do("place").me.fighters) == ["MOAB"]


class TestBattle:
    def test_super_monkey_on_pink_bloon_pops_it_and_costs_50_lives(self):
        field = Field(mine=[SUPER], theirs=[PINK]).do("attack")
        assert (field.lives, names(field.foe.graveyard), names(field.me.fighters)) == (
            (200, 150),
            [PINK],
            [SUPER],
        )

    def test_dart_monkey_attacks_red_bloon(self):
        field = Field(mine=[DART], theirs=[RED, PINK]).do("attack", DART, RED)
        assert names(field.foe.fighters) == [PINK]

    def test_equal_powers_both_fall_and_cost_no_lives(self):
        field = Field(mine=[50], theirs=[PINK]).do("attack")
        assert (field.lives, field.me.fighters, field.foe.fighters) == ((200, 200), [], [])

    def test_attacking_a_stronger_fighter_loses_yours_and_the_difference(self):
        field = Field(mine=[20], theirs=[PINK]).do("attack")
        assert (field.lives, field.me.fighters, names(field.foe.fighters)) == ((170, 200), [], [PINK])

    def test_each_fighter_attacks_once_a_turn(self):
        field = Field(mine=[10, 20]).do("attack", 10)
        assert field.offered("attack") == ["20"]
        assert field.do("attack").offered("attack") == []
        assert field.end_turns(2).offered("attack") == ["10", "20"]

    def test_certain_fighters_attachments_and_abilities_allow_more_attacks(self):
        field = Field("Spare Quiver", "Turbo Charge", mine=["Twisty Bloon"], lives=999).do("attach").do("use")
        for _ in range(1 + 1 + 1 + 2):
            field.do("attack")
        assert field.offered("attack") == []

    def test_you_attack_directly_for_your_power_only_when_the_opponent_has_no_fighter(self):
        field = Field(mine=[60, 30], theirs=[PINK])
        assert None not in [action.target for action in field.actions("attack")]
        assert field.do("attack", 60).do("attack", 30).lives == (200, 200 - 10 - 30)

    def test_supports_neither_attack_nor_block(self):
        field = Field(mine=[30])
        field.me.support, field.foe.support = field.make([SUPPORT], 0), field.make(["Pump Bloon"], 1)
        assert field.offered("attack") == ["30"]
        assert field.do("attack").lives == (200, 170)

    def test_a_fighter_cannot_attack_in_the_turn_it_is_placed(self):
        field = Field(DART).do("place")
        assert field.offered("attack") == []
        assert field.end_turns(2).offered("attack") == [DART]

    def test_attachments_go_to_the_graveyard_with_their_holder(self):
        field = Field(TIPS, mine=[10], theirs=[PINK]).do("attach").do("attack")
        assert names(field.me.graveyard) == [TIPS, "10"]


class TestAbilities:
    def test_the_opponent_may_answer_an_attack_before_the_battle(self):
        field = Field(mine=[60], theirs=[PINK], their_hand=[GUST]).do("attack")
        assert (field.game.active, field.lives) == (1, (200, 200))
        assert field.do("use").lives == (180, 200)

    def test_the_opponent_may_pass(self):
        field = Field(mine=[60], theirs=[PINK], their_hand=[GUST]).do("attack").do("pass")
        assert (field.game.active, field.lives) == (0, (200, 190))

    def test_the_opponent_may_use_several_against_one_attack(self):
        field = Field(mine=[100], theirs=[PINK], their_hand=[GUST, GUST]).do("attack").do("use").do("use")
        assert field.lives == (190, 200)

    def test_an_ability_can_be_countered_and_the_counter_countered(self):
        def battle(*answers):
            field = Field("Monkey Business", mine=[60], theirs=[PINK], their_hand=[GUST, "Slippery Skin"])
            field.do("attack").do("use", GUST)
            for answer in answers:
                field.do(answer)
            return field.lives

        assert battle("pass") == (180, 200)
        assert battle("use", "pass") == (200, 190)
        assert battle("use", "use") == (180, 200)

    def test_abilities_resolve_last_in_first_out(self):
        field = Field("Bramble Trap", theirs=[PINK], their_hand=[GUST]).do("use").do("use")
        assert field.powers(1) == [80]

    def test_the_game_ends_at_once_in_the_middle_of_a_chain(self):
        field = Field(DART, mine=[10], theirs=[10], their_hand=[GUST])
        field.cards[AIM] = play_card(GAME, AIM, effects="damage 200")
        field.me.hand += field.make([AIM], 0)
        field.do("place").do("use").do("use")
        assert (field.game.outcome.winners, field.powers(1)) == ((0,), [10])

    def test_an_attack_whose_attacker_leaves_ends_without_a_battle(self):
        field = Field(mine=[60], theirs=[PINK], their_hand=["Static Shock"]).do("attack").do("use")
        assert (field.lives, field.me.fighters, names(field.foe.fighters)) == ((200, 200), [], [PINK])

    def test_abilities_can_be_used_throughout_your_own_turn(self):
        field = Field(*[DRAW] * 4, *[DART] * 3, mine=[10]).do("use")
        field.do("attack").do("use").do("action-2").do("use").do("end")
        assert field.game.stage == Stage.DISCARD
        assert names(field.do("use").me.graveyard) == [DRAW] * 4

    def test_abilities_but_not_attachments_can_be_used_throughout_the_opponents_turn(self):
        field = Field(DART, TIPS, RED, mine=[10], theirs=[1], their_hand=[GUST, "Double Rubber"])
        for move in ("place", DART), ("attach",), ("sell", RED), ("attack",), ("action-2",), ("end",):
            field.foe.fighters += field.make([1], 1)
            field.do(*move)
            assert (field.game.active, field.offered("use"), field.offered("attach")) == (1, [GUST], [])
            field.do("pass")
        field.do("end")
        assert (field.game.mover, field.game.active, field.offered("use")) == (0, 1, [GUST])

    def test_a_player_may_ask_to_be_stopped_only_for_attacks_and_abilities(self):
        field = Field(DART, RED, mine=[10], theirs=[1], their_hand=[GUST]).do("place", DART).do("wait")
        assert field.do("sell", RED).game.active == 0
        assert field.do("attack").game.active == 1

    def test_a_player_may_pass_for_the_rest_of_one_turn(self):
        field = Field(DART, mine=[10], theirs=[1], their_hand=[GUST]).do("place", DART).do("rest")
        assert field.do("attack").game.active == 0
        field.end_turns().do("place", 1).do("end")
        assert (field.game.mover, field.game.active) == (0, 1)

    @pytest.mark.parametrize(("held", "asked"), [([GUST], 1), ([RED], 1), ([], 0)])
    def test_on_a_shared_screen_play_stops_for_any_hand_so_that_the_pause_tells_nothing(self, held, asked):
        field = Field(mine=[10], theirs=[1], their_hand=held)
        field.game.watched, field.foe.deck = (0, 1), field.make([GUST], 1)
        assert field.do("attack").game.active == asked

    def test_an_ability_that_could_do_nothing_cannot_be_used(self):
        hand = [AIM, "Bramble Trap", "Monkey Business", "Bamboo Barricade", "Back to the Treetop"]
        assert Field(*hand, theirs=[61]).offered("use") == []

    def test_an_impossible_instruction_is_done_as_far_as_it_can_be(self):
        field = Field()
        field.cards[DRAW] = play_card(GAME, DRAW, effects="pop 50, draw 2")
        field.me.hand, field.me.deck = field.make([DRAW], 0), field.make([DART], 0)
        assert names(field.do("use").me.hand) == [DART]

    def test_expired_abilities_and_attachments_go_to_the_graveyard(self):
        field = Field(DRAW, AIM, "Mango Tonic", mine=[10]).do("use", DRAW).do("use", AIM).do("attach")
        assert names(field.me.graveyard) == [DRAW]
        assert names(field.end_turns(3).me.graveyard) == [DRAW, AIM, "Mango Tonic"]

    def test_a_permanently_destroyed_card_lies_face_down_and_cannot_be_recovered_in_any_way(self):
        field = Field("Volcano Shot", mine=[100], theirs=[RED, "Nesting Bloon"], their_hand=["Patch Kit"])
        field.do("use", target=RED)
        piles = {pile.label: pile for pile in field.engine.table(field.game, 0).seats[1].piles}
        assert (piles["Permanently destroyed"].count, piles["Permanently destroyed"].names) == (1, ())
        assert (field.do("attack").foe.fighters, names(field.foe.hand)) == ([], ["Patch Kit"])
        field.end_turns()
        assert [action.target.fallen.card.name for action in field.actions("use")] == ["Nesting Bloon"]
