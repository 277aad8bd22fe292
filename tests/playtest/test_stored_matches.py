"""A stored match opens in every later release."""

import json

import pytest

from playtest.models import Match
from tests.playtest.bundled import PLAYABLE
from tests.playtest.match_api import act, fetch, finish, hand, start
from tests.playtest.transcripts import FOLDER, position


@pytest.mark.parametrize("game", PLAYABLE)
def test_the_matches_that_earlier_releases_stored_replay_to_the_same_end(api, bundled, game):
    """A change of rules needs an engine option whose default is the old rule: see docs/playtesting.md."""
    lines = [line for path in FOLDER.glob(f"{game}.*") for line in path.read_text("utf-8").splitlines()]
    assert lines
    stored = bundled(game)
    for each in map(json.loads, lines):
        match = fetch(api, {"id": Match.objects.create(game=stored, **each["match"]).key}).json()
        assert match["outcome"]["winners"] == each["winners"], match["outcome"]["reason"]
        # An area that was recorded with nothing in it may show more now.
        recorded = [
            now if then == [[], [], []] else then
            for now, then in zip(position(match["view"]), each["position"], strict=True)
        ]
        assert position(match["view"]) == recorded


def with_an_action_that_is_no_longer_legal(match):
    match.actions[4] = "castle"


def that_now_ends_later(match):
    del match.actions[4:]


def with_an_option_that_is_gone(match):
    match.setup["options"]["gone"] = True


def with_an_effect_that_is_gone(match):
    match.setup["cards"]["lock"]["attributes"]["effects"] = "teleport 3"


@pytest.mark.parametrize(
    ("change", "shown"),
    [
        (with_an_action_that_is_no_longer_legal, 4),
        (that_now_ends_later, 4),
        (with_an_option_that_is_gone, 0),
        (with_an_effect_that_is_gone, 0),
    ],
)
def test_a_match_that_its_engine_now_plays_otherwise_opens_as_far_as_it_can(
    api, client, monsuno, change, shown
):
    match = finish(api, start(api, seed=7))
    stored = Match.objects.get()
    change(stored)
    stored.save()
    opened = fetch(api, match).json()
    reason = f"The rules have changed since this match was played, so it stops at action {shown}."
    assert opened["outcome"] == {"winners": [], "reason": reason}
    assert (opened["seed"], opened["history"]) == (7, stored.actions)
    assert reason in client.get(f"/matches/{match['id']}/").text
    assert fetch(api, match, at=0).status_code == 200


def test_an_unfinished_match_that_now_stops_at_a_bots_move_takes_no_move_and_shows_no_hand(api, monsuno):
    match = act(api, start(api, seed=7), "1.recover").json()
    stored = Match.objects.get()
    Match.objects.update(actions=stored.actions[: stored.actions.index("recover") + 1])
    opened = fetch(api, match).json()
    assert (opened["actions"], opened["seed"], hand(opened, 1)["cards"]) == ([], None, [])
    assert "The rules have changed" in opened["view"]["prompt"]
    assert act(api, match).status_code == 409
