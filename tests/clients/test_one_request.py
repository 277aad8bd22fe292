"""All that a bot needs of a card, in one answer."""

import io
import json

import pytest
from PIL import Image

from tests.support import errors_of

POND = "/api/v1/games/pond"
EXTRAS = {"legalities", "url", "images"}


def ban(keeper, **given):
    body = {"name": "Spring", "starts_on": "2020-01-01", **given}
    assert keeper.post(f"{POND}/formats/strict/lists/", body).status_code == 201


def test_every_way_to_one_card_gives_its_legalities_page_and_images(api, keeper):
    ban(keeper, banned=["Pike"], limited={"Éclair Eel": 1})
    card = api.get(f"{POND}/cards/pike/").json()
    assert card["legalities"] == {"open": "legal", "strict": "banned"}
    assert card["url"] == "http://testserver/games/pond/cards/pike/"
    assert api.get(f"{POND}/named/?name=pkie").json() == api.get(f"{POND}/random/?q=pike").json() == card
    assert api.post(f"{POND}/lookup/", {"cards": ["Pike"]}).json()["results"] == [card]
    assert api.get(f"{POND}/named/?name=eclair").json()["legality_notes"] == {"strict": "Limited to 1"}
    assert keeper.put(f"{POND}/cards/pike/", card).json() == card
    widths = [Image.open(io.BytesIO(api.get(each).content)).width for each in card["images"].values()]
    assert list(card["images"]) == ["small", "normal", "large"]
    assert widths[0] < widths[1] < widths[2]


def test_a_list_has_what_it_is_asked_to_include(api, pond):
    def fields(address):
        return EXTRAS & set(api.get(address).json()["results"][0])

    assert fields(f"{POND}/cards/") == fields(f"{POND}/cards/?include=tracking") == set()
    assert fields(f"{POND}/cards/?include=url,+images") == {"url", "images"}
    bulk = json.loads(api.get(f"{POND}/bulk/?include=url", HTTP_HOST="localhost").getvalue())
    assert bulk[0]["url"] == "http://localhost/games/pond/cards/eclair-eel/"


def test_a_cards_tag_and_face_change_with_it_alone(api, keeper):
    def marks():
        answer = api.get(f"{POND}/cards/pike/")
        return answer["ETag"], answer.json()["images"]["normal"]

    first = marks()
    keeper.patch(f"{POND}/cards/eclair-eel/", {"text": "Zap."})
    keeper.post(f"{POND}/sets/", {"code": "more"})
    assert marks() == first
    assert api.get(f"{POND}/cards/pike/", HTTP_IF_NONE_MATCH=first[0]).status_code == 304
    ban(keeper, banned=["Pike"])
    assert [now == before for now, before in zip(marks(), first, strict=True)] == [False, True]
    drawn = api.get(first[1]).content
    keeper.patch(f"{POND}/cards/pike/", {"text": "Bites."})
    assert (edited := marks()[1]) != first[1]
    assert api.get(first[1]).content == api.get(edited).content != drawn
    keeper.patch(f"{POND}/sets/core/", {"name": "First Splash"})
    assert marks()[1] != edited


def test_a_face_that_was_drawn_before_goes_when_its_card_does(api, keeper):
    face = api.get(f"{POND}/cards/pike/").json()["images"]["small"]
    first, again = (api.get(face, HTTP_ORIGIN="http://localhost:9") for _ in range(2))
    for answer in (first, again):
        assert answer["Access-Control-Allow-Origin"] == "*"
        assert "s-maxage=3600" in answer["Cache-Control"]
        assert "cookie" not in answer["Vary"].lower()
    keeper.patch(f"{POND}/cards/pike/", {"reveal_at": "2999-01-01T00:00Z"})
    assert keeper.get(face)["Cache-Control"] == "private, no-cache"
    assert api.get(face).status_code == 404


@pytest.mark.parametrize(
    ("typed", "slug"),
    [
        ("SMC", "self-modifying-carp"),
        ("s.m.c.", "self-modifying-carp"),
        ("hhn", "hard-hitting-newt"),
        ("CotN", "ele-scovak-cynosure-of-the-net"),
        ("smokey", "ele-scovak-cynosure-of-the-net"),
        ("EE", "eclair-eel"),
        ("EEL", "eclair-eel"),
    ],
)
def test_initials_and_nicknames_name_a_card(api, pond, typed, slug):
    assert api.get(f"{POND}/named/", {"name": typed}).json()["slug"] == slug


def test_initials_of_several_cards_list_them_and_a_hidden_card_has_none(api, keeper):
    keeper.post(f"{POND}/cards/", {"name": "Slow Mud Crab", "type": "fish", "reveal_at": "2999-01-01T00:00Z"})
    assert api.get(f"{POND}/named/?name=SMC").status_code == 200
    (error,) = keeper.get(f"{POND}/named/?name=SMC").json()["errors"]
    assert error["suggestions"] == ["Self-modifying Carp", "Slow Mud Crab"]


def test_a_search_of_every_game_finds_what_the_asker_may_see(api, keeper, make_game, user, client):
    secret = "format_version: 1\nslug: tank\nname: Tank"
    make_game(secret, [{"name": "Pike King"}], public=False, maintainer=user)
    keeper.post(f"{POND}/cards/", {"name": "A Pike", "type": "frog", "text": "Дракон"})
    keeper.post(f"{POND}/cards/", {"name": "Pike Egg", "type": "fish", "reveal_at": "2999-01-01T00:00Z"})

    def found(asker, query):
        return [card["name"] for card in asker.get("/api/v1/cards/", {"q": query}).json()["results"]]

    assert found(api, "pike") == ["Pike", "A Pike"]
    assert found(keeper, "pike") == ["Pike", "Pike Egg", "Pike King", "A Pike"]
    assert found(keeper, "pike -game:pond or text:дракон") == ["A Pike", "Pike King"]
    assert found(api, "eclair") == found(api, "ÉCLAIR type:fish") == ["Éclair Eel"]
    assert "own search" in errors_of(api.get("/api/v1/cards/?q=cost>1"))["q"]
    assert api.get("/api/v1/cards/").status_code == client.get("/search/?q=(").status_code == 400
    page = client.get("/search/?q=pike").text
    assert "A Pike" in page
    assert "King" not in page
