"""Matches, through the API."""

from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.actors import OPERATOR
from authoring.games import update_game
from cards.services import save_card
from deckwright.core.limits import LIMITS
from deckwright.core.problems import Conflict
from playtest.models import Match
from playtest.services import play_move
from tests.playtest.bundled import FIXTURES, PLAYABLE
from tests.playtest.match_api import MATCHES, act, fetch, finish, hand, start
from tests.support import errors_of


def test_a_visitor_starts_with_a_game_and_a_seed_and_plays_to_the_end(api, monsuno):
    match = start(api, seed=7)
    assert match["decks"] == ["Core-Tech Starter", "Eklipse Starter"]
    assert all(action["label"] for action in match["actions"])
    match = finish(api, match)
    assert (match["actions"], match["seed"], match["finished"]) == ([], 7, True)
    assert match["outcome"]["winners"] in ([0], [1])
    assert act(api, match, "1.recover").status_code == 409


@pytest.mark.parametrize("game", PLAYABLE)
def test_every_bundled_game_starts_with_starter_decks_and_takes_moves(api, client, bundled, game):
    bundled(game)
    match = start(api, game, seed=1)
    for _ in range(5):
        match = act(api, match).json() if match["actions"] else match
    assert fetch(api, match).json() == match
    assert client.get(f"/matches/{match['id']}/").status_code == 200


def test_more_players_than_the_default_format_seats_get_the_format_that_does(api, bundled):
    match = start(api, bundled("agimat").slug, players=["person", "random", "sensible"])
    assert (match["format"], len(match["view"]["seats"])) == ("multi", 3)


def test_the_same_seed_and_moves_give_the_same_match(api, monsuno):
    one, same, other = (act(api, start(api, seed=seed)).json() for seed in (3, 3, 4))
    assert one["view"] == same["view"] != other["view"]


def test_only_the_seats_own_hand_leaves_the_server(api, monsuno):
    match = start(api, seed=7)
    assert hand(match, 0)["cards"]
    assert hand(match, 1)["cards"] == []
    assert hand(match, 1)["hidden"] > 0


def test_a_seed_that_the_server_chose_is_secret_until_the_end(api, client, monsuno):
    match = start(api)
    seed = Match.objects.get().seed
    for response in fetch(api, match), client.get(f"/matches/{match['id']}/"):
        assert str(seed).encode() not in response.content
        assert "no-store" in response["Cache-Control"]
    assert fetch(api, match, at=0).status_code == 400
    assert finish(api, match)["seed"] == seed


def test_a_finished_match_replays_to_any_action(api, monsuno):
    opening = start(api, seed=7, players=["person", "person"])
    ended = finish(api, opening)
    assert fetch(api, ended, at=0).json()["view"] == opening["view"]
    assert fetch(api, ended, at=len(ended["history"])).json() == ended
    assert fetch(api, ended, at=len(ended["history"]) + 1).status_code == 400


def test_people_at_one_screen_each_get_their_own_view_in_turn(api, monsuno):
    match = start(api, seed=7, players=["person", "person"])
    first = match["view"]["seat"]
    match = act(api, match, "1.recover").json()
    assert match["view"]["seat"] == match["view"]["active"] == 1 - first
    assert (hand(match, first)["cards"], len(hand(match, 1 - first)["cards"])) == ([], 5)


def test_only_people_who_share_a_screen_are_stopped_whatever_they_hold(api, bundled):
    def stops(*players):
        match = start(api, "bloons", seed=1, players=players)
        return "You may use an Activated Ability" in match["view"]["prompt"]

    game = bundled("bloons")
    update_game(actor=OPERATOR, game=game, text=game.source.replace("tiers: upgrade", "stops: all"))
    assert (stops("person", "person"), stops("person", "random"), stops("random", "person")) == (
        True,
        False,
        False,
    )


@pytest.mark.parametrize(
    ("action", "status"),
    [("1.recover", 409), ("2.attack:c0:c43", 400), ("3.recover", 400), ("recover", 400), (7, 400), ([], 400)],
)
def test_a_repeated_or_illegal_action_gets_a_4xx_and_changes_nothing(api, monsuno, action, status):
    match = act(api, start(api, seed=7), "1.recover").json()
    assert api.post(f"{MATCHES}{match['id']}/actions/", {"action": action}).status_code == status
    assert fetch(api, match).json() == match


def test_of_two_moves_made_from_the_same_position_only_one_is_stored(api, monsuno):
    start(api, seed=7)
    one, other = Match.objects.get(), Match.objects.get()
    play_move(actor=OPERATOR, match=one, move="1.recover")
    with pytest.raises(Conflict):
        play_move(actor=OPERATOR, match=other, move="1.launch:c2")
    assert Match.objects.get().actions == one.actions


def test_an_edit_changes_the_next_match_but_not_one_under_way(api, monsuno):
    def lock(match):
        cards = [card for row in match["view"]["seats"][0]["rows"] for card in row["cards"]]
        return next(card for card in cards if card["name"] == "Lock")

    match, card = act(api, start(api, seed=7)).json(), monsuno.cards.get(slug="lock")
    attributes = {**card.attributes, "health": 99, "effects": None}
    save_card(actor=OPERATOR, game=monsuno, card=card, given={"attributes": attributes})
    assert fetch(api, match).json() == match
    after = start(api, seed=7)
    assert (lock(after)["meters"][0]["max"], "Numbers only" in lock(after)["badges"]) == (99, True)
    assert after["notes"] == [
        "These cards have text but no effect data, and play on their numbers alone: Lock."
    ]


def test_you_choose_the_decks_and_starter_decks_fill_the_other_seats(api_as, user, own_deck, starters):
    api, mine = api_as(user), own_deck().key
    assert start(api, decks=[mine, starters["S.T.O.R.M."].key])["decks"] == ["Mine", "S.T.O.R.M. Starter"]
    assert start(api, decks=[None, mine])["decks"] == ["Core-Tech Starter", "Mine"]


def test_a_visitor_plays_decks_that_are_not_saved(api, monsuno):
    text = (FIXTURES / "monsuno" / "decks" / "storm.txt").read_text("utf-8")
    cards = api.post("/api/v1/games/monsuno/validate/", {"list": text}).json()["cards"]
    assert start(api, decks=[{"cards": cards}, {"list": text}])["decks"] == [
        "Unsaved deck",
        "S.T.O.R.M. Starter",
    ]
    match = start(api, decks=[None, {"cards": cards, "name": "Mine"}])
    assert match["decks"] == ["Core-Tech Starter", "Mine"]
    assert finish(api, match)["finished"]
    refused = api.post(MATCHES, {"game": "monsuno", "decks": [{"cards": cards[1:]}]})
    assert [each["rule"] for each in refused.json()["verdict"]["violations"]] == ["monsuno-count"]


def test_an_unsaved_deck_with_no_format_gets_one_that_seats_everyone(api, bundled):
    deck = {"list": "Ukay\nAlon"}
    match = start(api, bundled("agimat").slug, decks=[deck], players=["person", "random", "random"])
    assert match["format"] == "multi"


def test_an_illegal_deck_is_refused_with_its_verdict(api_as, user, own_deck):
    response = api_as(user).post(MATCHES, {"game": "monsuno", "decks": [own_deck(without=1).key]})
    assert response.status_code == 400
    assert [each["rule"] for each in response.json()["verdict"]["violations"]] == ["monsuno-count"]
    assert errors_of(response) == {
        "decks": "“Mine” is not legal in Tournament. Your Clip needs exactly 3 Monsunos; it has 2."
    }
    assert not Match.objects.exists()


def test_someone_elses_private_deck_cannot_be_played(api, own_deck):
    assert (
        "has no deck" in errors_of(api.post(MATCHES, {"game": "monsuno", "decks": [own_deck().key]}))["decks"]
    )


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"seed": "many"}, "seed"),
        ({"seed": 2**63}, "seed"),
        ({"format": "draft"}, "format"),
        ({"decks": "mine"}, "decks"),
        ({"decks": [[]]}, "decks.0"),
        ({"decks": [{}]}, "decks.0"),
        ({"decks": [None, {"list": "3 Nobody At All"}]}, "decks.1"),
        ({"decks": [{"cards": [], "name": ["Mine"]}]}, "decks.0"),
        ({"list": "1 Lock"}, "list"),
        ({"players": ["sensible", "random"]}, "players"),
        ({"players": ["person"]}, "players"),
        ({"players": ["person"] * 3}, "players"),
        ({"players": ["person", "cheat"]}, "players.1"),
    ],
)
def test_a_faulty_start_gets_a_400_that_names_the_field(api, monsuno, body, field):
    response = api.post(MATCHES, {"game": "monsuno", **body})
    assert (response.status_code, list(errors_of(response))) == (400, [field])


def test_a_game_without_an_engine_says_so(api, engineless):
    assert "Quiet has no engine" in errors_of(api.post(MATCHES, {"game": "quiet"}))["game"]


def test_a_match_started_with_an_account_is_that_accounts_alone(api, api_as, user, other_user, monsuno):
    match = start(api_as(user))
    start(api)
    for outsider in api, api_as(other_user):
        assert fetch(outsider, match).status_code == act(outsider, match).status_code == 404
        assert outsider.delete(f"{MATCHES}{match['id']}/").status_code == 404
        assert outsider.get(MATCHES).json()["count"] == 0
    owner = api_as(user)
    assert [each["id"] for each in owner.get(MATCHES, {"game": "monsuno"}).json()["results"]] == [match["id"]]
    assert owner.get(MATCHES, {"finished": "true"}).json()["count"] == 0
    assert owner.delete(f"{MATCHES}{match['id']}/").status_code == 204
    assert fetch(owner, match).status_code == 404


def test_a_private_games_matches_are_404_to_outsiders(api, monsuno):
    match = start(api)
    update_game(actor=OPERATOR, game=monsuno, public=False)
    assert fetch(api, match).status_code == api.post(MATCHES, {"game": "monsuno"}).status_code == 404


def test_only_a_visitors_idle_matches_are_swept_away(api, api_as, user, monsuno):
    idle, kept = start(api), start(api_as(user))
    Match.objects.update(updated_at=timezone.now() - timedelta(days=LIMITS.visitor_match_days + 1))
    start(api)
    assert (fetch(api, idle).status_code, fetch(api_as(user), kept).status_code) == (404, 200)


def test_a_match_stops_unfinished_at_the_limit_on_actions(api, monsuno, monkeypatch):
    monkeypatch.setattr(LIMITS, "match_actions", 10)
    match = finish(api, start(api, seed=7))
    assert (match["outcome"]["winners"], len(match["history"])) == ([], 10)


def test_a_deck_past_the_limit_on_cards_is_refused(api, monsuno, monkeypatch):
    monkeypatch.setattr(LIMITS, "match_cards", 42)
    assert (
        "A deck has 43 cards; the limit is 42" in errors_of(api.post(MATCHES, {"game": "monsuno"}))["decks"]
    )
