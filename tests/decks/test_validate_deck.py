import json

import pytest

from tests.support import ROOT

STARTER = (ROOT / "fixtures/monsuno/decks/core-tech.txt").read_text()


@pytest.fixture
def validate(command, monsuno, tmp_path):
    def run(text, *options):
        (tmp_path / "deck.txt").write_text(text)
        return command("validate_deck", "monsuno", tmp_path / "deck.txt", *options)

    return run


def test_a_legal_deck_exits_0(validate):
    assert validate(STARTER)[:2] == (0, "Legal in Tournament.\n")


def test_an_illegal_deck_exits_1_with_its_reasons_and_a_repair(validate):
    code, printed, _ = validate(f"{STARTER}1 Ember Swipe\n", "--repair")
    assert code == 1
    assert "You have 4 copies of Ember Swipe; the most allowed is 3. [copies]" in printed
    assert printed.endswith("1 change makes the deck legal.\n-1 Ember Swipe (strike)\n")


def test_json_is_the_apis_verdict(validate, api):
    sent = {"list": "1 Lock", "format": "casual", "date": "2020-01-01"}
    printed = validate("1 Lock", "--json", "--format=casual", "--date=2020-01-01").out
    assert json.loads(printed) == api.post("/api/v1/games/monsuno/validate/", sent).json()


@pytest.mark.parametrize(
    ("text", "option", "cause"),
    [
        ("1 Lock\n2 Ember Swype", "--json", "deck.txt, line 2"),
        ("1 Lock", "--format=wild", "not a format"),
        ("1 Lock", "--date=soon", "not a date"),
    ],
)
def test_what_cannot_be_read_exits_2(validate, text, option, cause):
    code, printed, error = validate(text, option)
    assert (code, printed, cause in error) == (2, "", True)


def test_an_unknown_game_or_file_exits_2(command, monsuno):
    assert "Did you mean “monsuno”?" in command("validate_deck", "monsono", "deck.txt").err
    assert command("validate_deck", "monsuno", "absent.txt").code == 2
