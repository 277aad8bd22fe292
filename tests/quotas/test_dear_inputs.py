"""Small inputs that could cost a great deal. Work is counted here, and timed in `benchmarks/`."""

import pytest

from deckwright.catalogue import names
from deckwright.core.limits import LIMITS
from deckwright.core.memo import Memo
from deckwright.rules import schedule
from tests.authoring.sheet_tools import bring
from tests.support import errors_of
from web.decks.notes import render_notes

POND = "format_version: 1\nslug: pond\nname: Pond\nattributes:\n  cost: {type: number}\n"
GAME = "/api/v1/games/pond"


@pytest.fixture
def calls(monkeypatch):
    """`calls(module, name)` gives a list that grows with each call of that function."""

    def watch(module, name):
        seen, real = [], getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a, **k: seen.append(a) or real(*a, **k))
        return seen

    return watch


@pytest.fixture
def pond(make_game):
    def make(count, name="Frog {}", more=""):
        game = make_game(POND + more)
        bring(game, "\n".join(["name,cost", *(f"{name.format(n)},{n}" for n in range(count))]))
        return game

    return make


@pytest.mark.parametrize(
    "notes",
    [
        f"[a]: https://example.com/{'a' * 24_000}\n\n{'[a] ' * 6_000}",
        f"[a]: / '{'a' * 24_000}'\n\n{'[a] ' * 6_000}",
        "|a" * 2_000 + "\n" + "|-" * 2_000 + "\n" + "a\n" * 20_000,
        "[" * 49_000,
        "> " * 20 + "a\n" + "b\n" * 24_000,
    ],
    ids=["address", "title", "table", "brackets", "lazy quote"],
)
def test_notes_that_would_swell_are_shown_as_typed(notes):
    html = render_notes(f"<b>\n\n{notes}")
    assert "DECKWRIGHT_LIMIT_DECK_NOTES_STEPS" in html and "&lt;b&gt;" in html
    assert len(html) < 2 * len(notes)


def test_a_long_guide_is_still_formatted():
    section = (
        "## Openings\n\nKeep **two** of [these](https://example.com/frogs), and play on. " + "Words. " * 30
    )
    guide = f"{section}\n\n- one\n- two\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n"
    count = LIMITS.deck_notes_length // len(guide)
    assert render_notes(guide * count).count("<table>") == count


def test_a_name_that_many_cards_share_costs_the_same_for_each_line(api, pond, calls):
    pond(300, "Token", "card_key: [name, cost]\n")
    named = calls(names, "distinct_name")
    answer = api.post(f"{GAME}/validate/", {"list": "1 Token\n" * 10}).json()
    assert {(each["code"], len(each["suggestions"])) for each in answer["errors"]} == {("ambiguous_card", 20)}
    assert "could be 300 cards" in answer["errors"][0]["detail"]
    assert len(named) <= 10 * 20


@pytest.mark.parametrize("as_text", [False, True])
def test_only_the_first_unknown_names_are_searched_for_in_a_large_game(
    api, pond, calls, monkeypatch, as_text
):
    pond(100)
    monkeypatch.setattr(names, "_SEARCHED_NAMES", 400)
    searches, wrong = calls(names, "nearest_names"), [f"Frogg {n}" for n in range(10, 40)]
    body = (
        {"list": "".join(f"1 {name}\n" for name in wrong)}
        if as_text
        else {"cards": [{"card": n} for n in wrong]}
    )
    errors = api.post(f"{GAME}/validate/", body).json()["errors"]
    assert [each["code"] for each in errors] == ["unknown_card"] * 30
    assert (len(searches), errors[0]["suggestions"][0]) == (4, "Frog 10")


def test_a_list_of_nothing_but_unknown_names_is_refused_by_its_limit(api, pond):
    pond(3)
    text = "".join(f"1 Newt {n}\n" for n in range(LIMITS.deck_unmatched_lines + 1))
    [detail] = errors_of(api.post(f"{GAME}/validate/", {"list": text})).values()
    assert "DECKWRIGHT_LIMIT_DECK_UNMATCHED_LINES" in detail


def test_room_that_takes_too_long_names_its_limit(api, pond, monkeypatch):
    pond(3, more="formats:\n  wet:\n    rules:\n    - {id: copies, per: card, max: 2}\n")
    body = {"cards": [{"card": "Frog 1"}]}
    assert api.post(f"{GAME}/room/", body).status_code == 200
    monkeypatch.setattr(LIMITS, "room_seconds", -1)
    assert "DECKWRIGHT_LIMIT_ROOM_SECONDS" in api.post(f"{GAME}/room/", body).text


def test_a_card_page_compiles_each_of_many_formats_once(client, pond, calls):
    pond(3, more="formats:\n" + "".join(f"  f{n}: {{}}\n" for n in range(60)))
    compiled = calls(schedule, "Rulebook")
    for _ in range(3):
        assert client.get("/games/pond/cards/frog-1/").status_code == 200
    assert len(compiled) == 60


def test_a_loop_over_one_key_more_than_a_memo_holds_still_mostly_finds_them():
    memo, built = Memo(size=24), []
    for key in list(range(25)) * 40:
        memo.get(key, lambda key=key: built.append(key))
    assert 25 < len(built) < 200
