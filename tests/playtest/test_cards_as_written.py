"""What the demonstration cards say, held against what they do."""

import re
from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest

from deckwright.engines.batman_ninja import steps
from deckwright.engines.batman_ninja.state import Step
from deckwright.engines.monsuno.combat import fight
from deckwright.engines.monsuno.state import Fighter
from deckwright.engines.pieces import Piece
from deckwright.matches.bots import sensible_bot
from deckwright.matches.session import Session
from tests.playtest.bundled import PLAYABLE, catalogue_of, pairings, play_card, setup_of

WORDS = {"two": 2, "second": 2, "three": 3, "twice more": 2}
# A level is 10 in Agimat, and any card is one that costs 99 or less.
UNWRITTEN = {"Alon": {10}, "Elementron": {30}, "Bat-Glider": {99}}


@pytest.mark.parametrize("game", PLAYABLE)
def test_every_number_in_a_cards_effects_is_in_its_text_and_no_other(game):
    wrong = []
    for card in catalogue_of(game).cards:
        if (effects := card.attributes.get("effects", "none")) != "none":
            written = {int(each) for each in re.findall(r"\d+", card.text)}
            spelt = {number for word, number in WORDS.items() if word in card.text}
            done = {int(each) for each in re.findall(r"\d+", effects)} - UNWRITTEN.get(card.name, set())
            if not written <= done <= written | spelt | {1}:
                wrong.append(card.name)
    assert wrong == []


def combat(damage_so_far=0, **options):
    """Gloomfang attacks Ashmaw, and hits first for 4."""
    setup = setup_of("monsuno", "eklipse", "eklipse")
    duel = setup.engine.start(setup.decks, 1)
    duel.fighters, duel.attacker = [], 0
    for seat, name in enumerate(("Gloomfang", "Ashmaw")):
        duel.sides[seat].battlefield = duel.deal([play_card("monsuno", name)], seat, Fighter)
        duel.fighters += duel.sides[seat].battlefield
    gloomfang, ashmaw = duel.fighters
    ashmaw.damage = damage_so_far
    fight(duel, return_to_clip=False, **options)
    return gloomfang.damage, any("more damage" in event.text for event in duel.log)


def test_ashmaw_gets_its_damage_once_it_is_hit_and_no_credit_if_it_falls():
    assert combat() == (3, True)
    assert combat(damage_so_far=15) == (0, False)
    assert combat(bonuses_at_hit=False) == (2, False)


@pytest.mark.parametrize("verb", ["gain", "borrow"])
def test_under_the_colossus_a_card_costs_what_it_shows(verb):
    def offered(setup):
        game = setup.engine.start(setup.decks, 1)
        game.villain = Piece(900, play_card("dc-batman-ninja", "Five-Castle Colossus"), -1)
        game.line_up = [
            Piece(901 + n, play_card("dc-batman-ninja", name), -1)
            for n, name in enumerate(("Night Cycle", "Stone Skin"))
        ]
        return [action.card.card.name for action in steps.choices(game, Step(verb, 0, game.villain, 5))]

    setup = setup_of("dc-batman-ninja", *next(pairings("dc-batman-ninja")))
    assert offered(setup) == ["Stone Skin"]
    assert offered(replace(setup, options={})) == ["Night Cycle", "Stone Skin"]  # as release 1.0 stored it


def played_at_one_screen(game, seed, **options):
    setup = replace(setup_of(game, *next(pairings(game)), **options), watched=[0, 1])
    session, rng, seats = Session(setup, ["person"] * 2, seed), Random(seed), []
    while not session.outcome:
        seats.append(session.seat)
        session.play(f"{session.moves + 1}.{sensible_bot(session.engine, session.state, rng).id}")
    return session, sum(one != other for one, other in pairwise(seats))


def test_bloons_at_one_screen_stops_for_the_other_player_far_less():
    def stops_a_turn(stops):
        played = [played_at_one_screen("bloons", seed, stops=stops) for seed in range(5)]
        return sum(count for _, count in played) / sum(session.state.turn for session, _ in played)

    assert stops_a_turn("few") < 0.6 * stops_a_turn("all")


def test_monsunos_last_screen_shows_the_deciding_cards_and_names_the_loser():
    session, _ = played_at_one_screen("monsuno", 1)
    [last] = session.view().shared
    assert [(row.label, len(row.cards)) for row in last.rows] == [("Strike cards", 2), ("Defeated", 1)]
    assert f"all of Player {2 - session.outcome.winners[0]}'s Monsunos" in session.outcome.reason
