"""Searches of stored text ignore case in every alphabet, and give the same rows on both databases."""

import pytest

from accounts.actors import OPERATOR
from cards.services import save_card
from decks.models import Deck

NAMES = [
    "Красный ДРАКОН",
    "Éclair",
    "ΟΔΟΣ",
    "Işık",
    "STRAẞE",
    "ドラゴン",
    "100% [a-z]*?",
    "a_b\\c.^$",
    "Plain",
]


@pytest.fixture
def player(api_as, user, monsuno):
    client = api_as(user)
    for name in NAMES:
        assert client.post("/api/v1/decks/", {"game": "monsuno", "name": name}).status_code == 201
    return client


def found(client, path, **parameters):
    return [each["name"] for each in client.get(f"/api/v1/{path}/", parameters).json()["results"]]


def test_decks_are_found_by_part_of_their_name_in_any_case_and_signs_are_only_text(player, user):
    expected = {
        "дракон": ["Красный ДРАКОН"],
        "éCLAIR": ["Éclair"],
        "οδος": ["ΟΔΟΣ"],
        "IŞIK": ["Işık"],
        "straße": ["STRAẞE"],
        "ラゴ": ["ドラゴン"],
        "pLAIN": ["Plain"],
        **{sign: ["100% [a-z]*?"] for sign in ("%", "[A-Z]", "*", "?", "]", "0% [")},
        **{sign: ["a_b\\c.^$"] for sign in ("_", "\\", ".", "^$", "B\\C")},
        "драконы": [],
        "д" * 60_000: [],
    }
    assert {text: found(player, "decks", name=text, owner=user.username) for text in expected} == expected


def test_each_lookup_holds_to_its_end_of_the_text(player, user):
    def count(lookup, text):
        return Deck.objects.filter(owner=user, **{f"name__{lookup}": text}).count()

    texts = ("красный", "дракон", "красный дракон")
    assert [count("istartswith", text) for text in texts] == [1, 0, 1]
    assert [count("iendswith", text) for text in texts] == [0, 1, 1]
    assert [count("iexact", text) for text in texts] == [0, 0, 1]


def test_cards_sets_games_and_the_admin_are_searched_the_same_way(player, monsuno, client, staff):
    save_card(actor=OPERATOR, game=monsuno, given={"name": "Éclair", "type": "strike"})
    player.post("/api/v1/decks/", {"game": "monsuno", "name": "Pastry", "list": "1 Éclair"})
    assert found(player, "decks", card="éclair") == ["Pastry"]
    monsuno.sets.create(code="dragons", name="Драконы")
    assert found(player, "games/monsuno/sets", name="ДРАК") == ["Драконы"]
    player.post("/api/v1/games/", {"yaml": "format_version: 1\nslug: summer\nname: Été\n"})
    assert found(player, "games", name="éTÉ") == ["Été"]
    client.force_login(staff)
    listed = client.get("/admin/cards/card/", {"q": "éclair"}, follow=True).context["cl"].result_list
    assert [card.name for card in listed] == ["Éclair"]
