"""Events, from the link to the metagame."""

import csv
import io
import zipfile

import pytest
from pypdf import PdfReader

from accounts.actors import OPERATOR
from accounts.models import User
from authoring.merging import merge_cards
from cards.services import save_card
from decks.models import Deck
from deckwright.core.limits import LIMITS
from events.models import Event
from tests.forms import filled
from tests.players.league import DEEP, GAME, PAGES, SEA, SKY, counts, deck, send_file
from tests.support import errors_of
from web.accounts.account_data import data_of, delete_account

NEW = {"game": "league", "name": "Spring Open", "date": "2024-05-01", "deadline": "2100-01-01T00:00:00Z"}


@pytest.fixture
def event(mine):
    return f"/api/v1/events/{mine.post('/api/v1/events/', NEW).json()['id']}/"


@pytest.fixture
def enter(event, api_as):
    def register(name, text=SEA, /, **given):
        client = api_as(User.objects.get_or_create(username=name)[0])
        answer = client.post(f"{event}registrations/", given if "deck" in given else {"list": text, **given})
        client.answer, client.list = answer, f"{event}registrations/{answer.json().get('id')}/"
        return client

    return register


def players(client, event):
    return [each["player"] for each in client.get(f"{event}registrations/").json()["results"]]


def placings(client, event):
    return {
        each["player"]: each["placing"] for each in client.get(f"{event}registrations/").json()["results"]
    }


def test_a_list_is_frozen_and_reachable_only_through_its_event(enter):
    stored = deck("ada", SEA, "Tide", "private", notes="My secret plan")
    ada = enter("ada", deck=stored.key)
    ada.patch(f"/api/v1/decks/{stored.key}/", {"list": SKY})
    ada.delete(f"/api/v1/decks/{stored.key}/")
    frozen = ada.get(ada.list)
    assert (frozen.json()["name"], "crab" in counts(frozen.json()["cards"]), "secret" in frozen.text) == (
        "Tide",
        True,
        False,
    )
    address = f"/api/v1/decks/{Deck.objects.get().key}/"
    assert {ada.get(address).status_code, ada.patch(address, {"list": SKY}).status_code} == {404}
    assert ada.get("/api/v1/decks/").json()["count"] == 0


def test_a_list_is_judged_for_the_events_date(mine, event, enter, api_as, staff):
    ban = {"name": "June", "starts_on": "2024-06-01", "banned": ["Crab"]}
    api_as(staff).post(f"{GAME}formats/standard/lists/", ban)
    ada = enter("ada")
    assert (ada.answer.status_code, ada.answer.json()["legal"]) == (201, True)
    mine.patch(event, {"date": "2024-06-01"})
    assert "Crab" in mine.get(ada.list).json()["violations"][0]["message"]
    mine.patch(event, {"format": "open"})
    assert (mine.get(ada.list).json()["format"], mine.get(ada.list).json()["legal"]) == ("open", True)


def test_lists_are_hidden_until_published_and_then_registration_is_closed(
    mine, event, enter, api, api_as, staff
):
    ada, bo = enter("ada"), enter("bo", SKY)
    assert [players(each, event) for each in (mine, ada, api, api_as(staff))] == [
        ["ada", "bo"],
        ["ada"],
        [],
        [],
    ]
    assert (bo.get(ada.list).status_code, b"Crab" in bo.get(f"{event}export/").content) == (404, False)
    assert [each.get("/api/v1/events/").json()["count"] for each in (mine, ada, api)] == [1, 1, 0]
    assert api.get(f"{GAME}metagame/").json()["decks"] == 0
    assert (
        ada.patch(event, {"published": True}).status_code,
        mine.patch(event, {"published": True}).json()["open"],
    ) == (403, False)
    assert (players(api, event), api.get("/api/v1/events/?game=league").json()["results"][0]["players"]) == (
        ["ada", "bo"],
        2,
    )
    assert (
        enter("cy").answer.status_code,
        ada.delete(ada.list).status_code,
        bo.delete(ada.list).status_code,
    ) == (409, 409, 403)
    mine.patch(event, {"published": False})
    assert (players(api, event), api.get(f"{GAME}metagame/").json()["decks"]) == ([], 0)


def test_a_player_changes_or_withdraws_until_the_deadline(mine, event, enter):
    first = enter("ada", player_name="Ada L.").answer.json()
    again = enter("ada", SKY, name="Wings").answer.json()
    assert (again["id"], again["player_name"], again["name"], Deck.objects.count()) == (
        first["id"],
        "Ada L.",
        "Wings",
        1,
    )
    assert "player_name" in errors_of(enter("bo", player_name="ada  l.").answer)
    bo = enter("bo")
    assert (bo.delete(bo.list).status_code, Deck.objects.count()) == (204, 1)
    mine.patch(event, {"deadline": "2024-04-30T12:00:00+02:00"})
    assert "the deadline was 2024-04-30 10:00 UTC" in (ada := enter("ada")).answer.text
    assert mine.delete(f"{event}registrations/{first['id']}/").status_code == 204
    assert players(ada, event) == []


def test_what_cannot_be_registered_is_refused(event, enter, league, monsuno, user, mine, monkeypatch):
    assert "deck" in errors_of(enter("ada", deck=deck("bo", SEA, visibility="private").key).answer)
    assert "Monsuno" in enter("ada", deck=monsuno.decks.first().key).answer.text
    assert "Kraken" in enter("ada", "1 Kraken").answer.text
    monkeypatch.setattr(LIMITS, "event_players", 1)
    assert ("EVENT_PLAYERS" in enter("ada").answer.text, "EVENT_PLAYERS" in enter("bo").answer.text) == (
        False,
        True,
    )
    for field, value in (
        ("name", " "),
        ("date", "0001-01-01"),
        ("deadline", "soon"),
        ("format", "x"),
        ("game", "x"),
    ):
        assert list(errors_of(mine.post("/api/v1/events/", {**NEW, field: value}))) == [field]


def test_a_list_with_a_card_that_is_hidden_again_shows_only_to_its_player(mine, event, enter, league):
    ada, _ = enter("ada"), enter("bo", SKY)
    save_card(
        actor=OPERATOR,
        game=league,
        card=league.cards.get(slug="crab"),
        given={"reveal_at": "2100-01-01T00:00Z"},
    )
    assert (players(mine, event), "crab" in ada.get(ada.list).text) == (["bo"], True)
    assert b"Crab" not in mine.get(f"{event}export/").content


def test_the_organiser_prints_and_exports_every_list(mine, event, enter):
    enter("ada", player_name="=Ada"), enter("bo", "1 Eagle")
    pages = [
        page.extract_text()
        for page in PdfReader(io.BytesIO(mine.get(f"{event}export/?as=pdf").content)).pages
    ]
    assert [("Spring Open" in page, "=Ada" in page, "Not legal" in page) for page in pages] == [
        (True, True, False),
        (True, False, True),
    ]
    rows = list(
        csv.DictReader(io.StringIO(mine.get(f"{event}export/?as=players").content.decode("utf-8-sig")))
    )
    assert [(row["Player"], row["Legal"], bool(row["Problems"])) for row in rows] == [
        ("'=Ada", "yes", False),
        ("bo", "no", True),
    ]
    with zipfile.ZipFile(io.BytesIO(mine.get(f"{event}export/?as=zip").content)) as archive:
        assert mine.post(f"{GAME}validate/", {"list": archive.read("001 ada.txt").decode()}).json()["legal"]
    assert len(mine.get(f"{event}export/?as=json").json()["decks"]) == 2
    assert "as" in errors_of(mine.get(f"{event}export/?as=doc"))


@pytest.mark.parametrize(
    "content",
    [
        "Rank,Name,Points\n1,Zoë Ray,9\n2,bo,6\n",
        "Spring Open\n\nPlatz;Spieler;Punkte\r\n1.;ZOË RAY;9\r\n2.;Bo;6\r\n-;cy;0\r\n".encode("cp1252"),
        'First Name,Last Name,Standing\nZoe,Ray,1st\nbo,,"T2"\n',
        "Player\tPlace\nRay, Zoë\t1\nbo\t2-3\n".encode("utf-16"),
        "1. Zoë Ray\n2) bo\n",
    ],
)
def test_standings_are_read_as_programs_and_people_write_them(mine, event, enter, content):
    enter("zoe", player_name="Zoë Ray"), enter("bo"), enter("cy")
    mine.post(f"{event}placings/", {"placings": {"cy": 1}})
    assert send_file(mine, f"{event}placings/import/", content).json()["placed"] == 2
    assert placings(mine, event) == {"zoe": 1, "bo": 2, "cy": None}


def test_bad_standings_name_the_row_and_change_nothing(mine, event, enter):
    enter("ada"), enter("bo")
    address, content = f"{event}placings/import/", "Place,Player\n1,ada\n2,Adda\n"
    [error] = send_file(mine, address, content).json()["errors"]
    assert (error["line"], error["column"], error["suggestions"]) == (3, "Player", ["ada"])
    for bad, said in (("x,bo\n", "not a placing"), ("3,ada\n", "two placings")):
        assert said in send_file(mine, address, content + bad, skip_unknown=True).text
    assert "Head the columns" in send_file(mine, address, "Who,Score\nada,1\n").text
    assert placings(mine, event) == {"ada": None, "bo": None}
    assert "“Adda”" in send_file(mine, address, content, skip_unknown=True).json()["remarks"][0]


def test_placings_feed_the_metagame(mine, event, enter, api):
    enter("ada"), enter("bo", SKY), enter("cy", DEEP), enter("dee", "1 Orca")
    mine.post(f"{event}placings/", {"placings": {"bo": 1, "ada": 2, "cy": 9, "dee": 3}})
    mine.patch(event, {"published": True})

    def leaders(**asked):
        return [
            (each["cards"][0]["card"], each["decks"], each["wins"])
            for each in api.get(f"{GAME}metagame/", asked).json()["leaders"]
        ]

    assert leaders(events="true", until="2024-05-01") == [("orca", 2, 0), ("eagle", 1, 1)]
    mine.post(f"{event}placings/", {"placings": {"bo": None, "ada": 1}})
    assert leaders(top=8) == [("orca", 1, 1)]
    assert mine.get(f"{GAME}buildable/").json()["count"] == 0


def test_a_list_follows_a_merge_of_its_cards(mine, enter, league):
    ada = enter("ada")
    merge_cards(actor=OPERATOR, merged=league.cards.get(slug="crab"), kept=league.cards.get(slug="squid"))
    assert counts(mine.get(ada.list).json()["cards"])["squid"] == 2


@pytest.mark.parametrize("published", [False, True])
def test_only_a_published_event_outlives_its_organisers_account(mine, user, event, enter, published):
    enter("ada")
    mine.patch(event, {"published": published})
    assert (
        data_of(user)["events"][0]["name"],
        data_of(User.objects.get(username="ada"))["registrations"][0]["player_name"],
    ) == ("Spring Open", "ada")
    delete_account(actor=user)
    assert (Event.objects.count(), Deck.objects.count()) == (published, published)


def test_the_form_reads_the_deadline_in_the_browsers_zone_and_makes_one_event(browser):
    address = f"{PAGES}events/new/"
    given = {"name": "Open", "date": "2030-07-01", "deadline": "2030-07-01T09:00", "zone": "Europe/Berlin"}
    sent = filled(browser.get(address), **given)
    assert len({browser.post(address, sent).url for _ in range(2)}) == 1
    assert Event.objects.get().deadline.hour == 7
    assert browser.post(address, {**sent, "zone": "../etc", "attempt": "b"}).status_code == 302


def test_staff_delete_an_event_in_the_admin_with_its_lists(client, staff, event, enter):
    enter("ada")
    client.force_login(staff)
    address = f"/admin/events/event/{Event.objects.get().pk}/"
    assert "ada" in client.get(f"{address}change/").text
    assert client.get(f"/admin/decks/deck/{Deck.objects.get().pk}/change/").status_code == 200
    client.post(f"{address}delete/", {"post": "yes"})
    assert (Event.objects.count(), Deck.objects.count()) == (0, 0)
