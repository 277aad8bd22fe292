"""Bloons' deck rules, each at its edge and one past it."""

import pytest

from tests.playtest.bloons_field import GAME
from tests.playtest.bundled import catalogue_of, starters
from tests.playtest.deck_changes import broken, changed, post
from tests.support import load_bundled

MONKEYS = [card.name for card in catalogue_of(GAME).cards if card.attributes["side"] == "Monkeys"]


@pytest.fixture(scope="module", autouse=True)
def _game(module_db):
    with module_db():
        load_bundled(GAME)


def deck_of(size):
    return [{"card": MONKEYS[place // 3], "quantity": 1} for place in range(size)]


@pytest.mark.parametrize("stem", starters(GAME))
def test_a_starter_deck_is_legal(api, stem):
    assert broken(api, GAME, changed(GAME, stem)) == {}


@pytest.mark.parametrize(("edge", "past"), [(30, 29), (60, 61)])
def test_a_deck_has_30_to_60_cards(api, edge, past):
    assert broken(api, GAME, deck_of(edge)) == {}
    assert broken(api, GAME, deck_of(past)) == {
        "deck-size": f"Your deck needs 30 to 60 cards; it has {past}."
    }


def test_a_fourth_copy_is_the_only_problem(api):
    assert broken(api, GAME, changed(GAME, "dart-battery", {"Dart Monkey": 1})) == {
        "copies": "You have 4 copies of Dart Monkey; the most allowed is 3."
    }


@pytest.mark.parametrize(("stem", "stranger"), [("dart-battery", "Fog Bank"), ("party-rush", "Dart Monkey")])
def test_a_deck_is_of_one_side(api, stem, stranger):
    assert list(broken(api, GAME, changed(GAME, stem, {stranger: 1}))) == ["one-side"]


def test_repair_completes_an_empty_deck(api):
    repaired = post(api, f"games/{GAME}/repair", cards=[])
    assert sum(change["quantity"] for change in repaired["changes"]) == 30
    assert broken(api, GAME, repaired["cards"]) == {}


def test_a_match_of_starter_decks_sets_monkeys_against_bloons(api):
    seats = post(api, "matches", game=GAME, seed=1)["view"]["seats"]
    assert sorted(seat["rows"][0]["label"] for seat in seats) == ["Bloons", "Monkeys"]
