"""Agimat's team rules, each at its edge and one past it."""

import pytest

from tests.playtest.bundled import starters
from tests.support import load_bundled

pytestmark = pytest.mark.django_db


@pytest.fixture(scope="module", autouse=True)
def _agimat(module_db):
    with module_db():
        load_bundled("agimat")


def post(api, route, format, cards):
    return api.post(
        f"/api/v1/games/agimat/{route}/", {"format": format, "cards": cards}, format="json"
    ).json()


@pytest.mark.parametrize(
    ("format", "team", "broken"),
    [
        (None, ["Ukay"], []),
        ("sparring", [], ["team-size"]),
        ("sparring", ["Ukay", "Alon"], ["team-size"]),
        ("sparring", ["Ukay", "Origami Missile"], ["foldabots-only"]),
        ("sparring", ["Elementron"], ["team-size", "foldabots-only"]),
        ("multi", ["Ukay"], ["team-size"]),
        ("multi", ["Ukay", "Siklo"], []),
        ("multi", ["Ukay", "Siklo", "Alon", "Agos", "Astig"], []),
        ("multi", ["Ukay", "Siklo", "Alon", "Agos", "Astig", "Bangis"], ["team-size"]),
        ("multi", ["Ukay", "Ukay"], ["foldabots-differ"]),
        ("multi", ["Ukay", "Siklo", "Elementron"], ["foldabots-only"]),
    ],
)
def test_a_team_is_one_foldabot_in_sparring_and_two_to_five_different_ones_in_multi(
    api, format, team, broken
):
    verdict = post(api, "validate", format, [{"card": name, "quantity": 1} for name in team])
    assert [violation["rule"] for violation in verdict["violations"]] == broken


@pytest.mark.parametrize("stem", starters("agimat"))
def test_every_starter_team_is_legal(api, stem):
    format, _, team = starters("agimat")[stem]
    assert post(api, "validate", format, team.as_json())["legal"]


@pytest.mark.parametrize(("format", "size"), [("sparring", 1), ("multi", 2)])
def test_repair_completes_an_empty_team(api, format, size):
    cards = post(api, "repair", format, [])["cards"]
    assert len(cards) == size and post(api, "validate", format, cards)["legal"]
