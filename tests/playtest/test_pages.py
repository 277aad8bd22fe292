"""The play pages without script, and the deck page's simulation."""

import re

import pytest

from accounts.actors import OPERATOR
from authoring.games import update_game
from decks.services import starter_decks
from decks.stored import list_of
from deckwright.core.limits import LIMITS
from jobs.models import Job
from playtest import simulations
from playtest.models import Match, Simulation
from playtest.services import session_of
from tests.jobs.stand_in import StandIn
from web.decks.draft import write_lines

LOBBY = "/games/monsuno/play/"


@pytest.fixture
def worker(db):
    return StandIn()


def simulation(client, deck, **parameters):
    return client.get(f"/decks/{deck.key}/simulate/", {"games": 4, "seed": 1, **parameters})


def test_the_lobby_names_the_house_rules_and_begins_with_the_deck_in_its_address(client, starters):
    key = starters["Eklipse"].key
    text = client.get(LOBBY, {"deck": key}).text
    assert "House rules" in text
    assert "The attacker wins a tie in speed." in text
    assert f'value="{key}" selected' in text


def test_a_match_is_played_with_plain_forms(client, monsuno):
    page = client.post(LOBBY, {"player1": "random", "seed": 7}, follow=True)
    address = page.redirect_chain[0][0]
    while moves := re.findall('name="action" value="(.*?)"', page.text):
        page = client.post(address, {"action": moves[0], "seat": 0}, follow=True)
    assert re.search("You (win|lose)", page.text)
    assert "Seed 7. Replay: action 3 of" in client.get(address, {"at": 3}).text
    assert client.post(address, {"action": "1.recover"}).status_code == 409


def test_the_screen_is_covered_while_it_changes_hands(client, monsuno):
    covered = client.post(LOBBY, {"player1": "person", "seed": 7}, follow=True)
    address, seat = covered.redirect_chain[0][0], session_of(Match.objects.get()).seat
    assert f"Pass the screen to Player {seat + 1}" in covered.text
    assert "data-card" not in covered.text
    assert "data-card" in client.get(address, {"seat": seat}).text
    covered = client.post(address, {"action": "1.recover", "seat": seat}, follow=True)
    assert f"Pass the screen to Player {2 - seat}" in covered.text
    assert "data-card" not in covered.text


def test_the_lobby_refuses_an_illegal_deck_with_its_violations(client, user, own_deck):
    client.force_login(user)
    page = client.post(LOBBY, {"player1": "sensible", "deck0": own_deck("<b>Mine</b>", without=1).key})
    assert page.status_code == 400
    assert "“&lt;b&gt;Mine&lt;/b&gt;” is not legal in Tournament. Your Clip needs exactly 3" in page.text


def test_a_visitor_brings_an_unsaved_deck_from_the_builder_and_plays_it(client, starters):
    words = write_lines(list_of(starters["Eklipse"]).entries)
    lobby = client.post(LOBBY, {"cards": words, "name": "Night Shift", "format": "casual"})
    assert (lobby.status_code, Match.objects.exists()) == (200, False)
    client.post(LOBBY, {"player1": "random", "pasted": lobby.context["form"]["pasted"].value()})
    match = Match.objects.get()
    assert (str(match), match.setup["format"]) == ("Night Shift against Core-Tech Starter", "casual")


def test_a_pasted_list_that_cannot_be_read_stays_in_the_lobby_with_its_faults(client, monsuno):
    page = client.post(LOBBY, {"player1": "random", "pasted": "1 Lock\n3 Nobody At All"})
    assert page.status_code == 400
    assert page.context["form"].errors["pasted"][0].startswith("line 2: ")


def test_a_game_without_an_engine_says_so_and_offers_sample_hands(client, engineless):
    text = client.get("/games/quiet/play/").text
    assert "Quiet has no engine" in text
    assert text.count('href="/games/quiet/cards/pebble/"') == 5
    assert "deal sample hands" in simulation(client, engineless).text


def test_a_request_never_waits_for_a_simulation_and_others_queue_behind_it(client, starters, worker):
    deck, foe = starters["Core-Tech"], starters["S.T.O.R.M."].key
    for seed in 1, 1, 2:
        assert "Waiting for its turn" in simulation(client, deck, against=foe, seed=seed).text
    worker.work()
    assert (Job.objects.count(), len(worker.done)) == (2, 1)
    for _ in range(2):
        text = simulation(client, deck, against=foe).text
        assert "4 games between sensible bots" in text
    assert "<span>S.T.O.R.M. Starter</span>" in text
    assert 'class="histogram"' in text
    assert Job.objects.count() == 1


def test_a_simulation_that_fails_says_so_and_can_be_asked_for_again(client, starters, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(simulations, "simulate_for", None)
        assert "The simulation did not finish" in simulation(client, starters["Eklipse"]).text
    assert "Win rate when drawn" in simulation(client, starters["Eklipse"]).text


def test_an_old_report_is_made_again(client, starters, worker):
    for _ in range(2):
        simulation(client, starters["Eklipse"])
        worker.work()
        assert "Win rate" in simulation(client, starters["Eklipse"]).text
        Simulation.objects.update(expires_at="2000-01-01T00:00Z")
    assert len(worker.done) == 2


def test_a_simulation_is_bounded_and_needs_legal_decks_that_you_may_see(
    client, user, starters, own_deck, worker
):
    deck, illegal = starters["Eklipse"], own_deck(without=1)
    assert (
        "DECKWRIGHT_LIMIT_SIMULATION_GAMES"
        in simulation(client, deck, games=LIMITS.simulation_games + 1).text
    )
    assert "Select a valid choice" in simulation(client, deck, against=illegal.key).text
    assert simulation(client, illegal).status_code == 404
    client.force_login(user)
    assert "“Mine” is not legal" in simulation(client, illegal).text
    assert not Job.objects.exists()


def test_a_simulation_offers_only_foes_that_can_be_met_and_tells_a_mirror_apart(client, bundled):
    decks = {deck.name: deck for deck in starter_decks(bundled("bloons"))}
    own, *_ = decks.values()
    offered = re.findall('<option value="([0-9a-f]+)"', client.get(f"/decks/{own.key}/simulate/").text)
    assert 0 < len(offered) < len(decks)
    assert all("Win rate" in simulation(client, own, against=key).text for key in offered)
    mirror = starter_decks(bundled("monsuno"))[0]
    text = simulation(client, mirror, against=mirror.key).text
    assert (f"{mirror.name} (this deck)" in text, f"{mirror.name} (its opponent)" in text) == (True, True)


def test_the_lobby_teaches_the_game_and_names_no_field_or_option(client, bundled):
    game = bundled("monsuno")
    as_released = game.source.replace(
        "stay where they are.", "stay where they are, unless the option return_to_clip is set."
    )
    update_game(actor=OPERATOR, game=game, text=as_released)
    text = client.post(LOBBY, {"player1": "random", "pasted": "1 Lock"}).text
    assert "Domination decides who hits first" in text
    assert ("is not legal" in text, "(decks)" in text, "return_to_clip" in text) == (True, False, False)
