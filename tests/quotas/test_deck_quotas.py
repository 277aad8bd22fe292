"""Decks, their versions and matches."""

import re
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from accounts.actors import OPERATOR
from cards.catalogue_cache import catalogue_of
from decks.models import Deck, Revision
from decks.services import save_starter_deck
from deckwright.decklist.deck import build_deck
from playtest.models import Match
from tests.quotas.gulls import refused_for

DECKS, SAVE = "/api/v1/decks/", "/games/gulls/build/save/"
NEW = {"game": "gulls", "name": "Flock", "list": "2 Gull"}
MATCH = {"game": "monsuno", "seed": 7}


@pytest.fixture
def key(owner, gulls):
    """Of a deck at its third version."""
    key = owner.post(DECKS, NEW).json()["id"]
    for cards in ("3 Gull", "3 Gull\n1 Tern"):
        owner.patch(f"{DECKS}{key}/", {"list": cards, "visibility": "public"})
    return key


def numbers():
    return list(Revision.objects.values_list("number", flat=True))


def test_a_deck_past_the_quota_is_refused_at_every_door(owner, browser, key, limit):
    limit(account_decks=1)
    assert refused_for(owner.post(DECKS, NEW)) == "account_decks"
    assert refused_for(owner.post(f"{DECKS}{key}/copy/")) == "account_decks"
    assert "ACCOUNT_DECKS" in browser.post(f"/decks/{key}/copy/").text
    built = browser.post(SAVE, {"cards": "gull:main:1"})
    assert (built.status_code, "Deck-Saved" in built.headers) == (200, False)
    assert "Not saved. Your account would have 2 decks" in built.text
    assert owner.patch(f"{DECKS}{key}/", {"name": "Colony"}).status_code == 200
    owner.delete(f"{DECKS}{key}/")
    assert owner.post(DECKS, NEW).status_code == 201


def test_a_starter_deck_is_charged_to_its_games_owner(owner, gulls, limit):
    save_starter_deck(actor=OPERATOR, game=gulls, name="Starter", cards=build_deck(catalogue_of(gulls), []))
    limit(account_decks=1)
    assert refused_for(owner.post(DECKS, NEW)) == "account_decks"


def test_at_the_version_quota_a_deck_can_still_be_made_private_and_room_can_be_made(owner, key, limit):
    limit(account_versions=3)
    deck = f"{DECKS}{key}/"
    assert refused_for(owner.patch(deck, {"list": "1 Tern"})) == "account_versions"
    assert refused_for(owner.post(f"{deck}revisions/1/restore/")) == "account_versions"
    assert refused_for(owner.post(DECKS, NEW)) == "account_versions"
    assert (Deck.objects.count(), len(owner.get(deck).json()["cards"])) == (1, 2)
    assert owner.patch(deck, {"name": "Flock"}).status_code == 200
    assert owner.patch(deck, {"visibility": "private"}).json()["revision"] == 4
    assert refused_for(owner.patch(deck, {"visibility": "public"})) == "account_versions"
    assert owner.delete(f"{deck}revisions/?revision=3").status_code == 409
    assert owner.delete(f"{deck}revisions/").status_code == 204
    assert owner.get(f"{deck}revisions/3/").status_code == 404
    assert owner.patch(deck, {"list": "1 Tern", "revision": 4}).status_code == 200
    assert numbers() == [5, 4]


@pytest.mark.parametrize("page", ["/decks/{}/history/", "/accounts/"])
def test_a_page_makes_room_for_the_builders_draft(browser, key, limit, page):
    limit(account_versions=3)
    draft = {"deck": key, "revision": 3, "name": "Flock", "cards": "tern:main:4"}
    assert "ACCOUNT_VERSIONS" in browser.post(SAVE, draft).text
    [button] = re.findall('action="([^"]*(?:history|versions)/delete/)"', browser.get(page.format(key)).text)
    assert "Deleted 2 earlier versions." in browser.post(button, follow=True).text
    assert "Deck-Saved" in browser.post(SAVE, draft).headers
    history = browser.get(f"/decks/{key}/history/").text
    assert re.findall(r"Version (\d+)", history) == ["4", "3"]
    assert "Earlier versions have been deleted." in history


def test_a_draft_from_a_deleted_version_overwrites_nothing_in_silence(browser, key):
    browser.post(f"/decks/{key}/history/delete/")
    answer = browser.post(SAVE, {"deck": key, "revision": 1, "name": "Flock", "cards": "tern:main:4"})
    assert "This deck was saved elsewhere, as version 3." in answer.text


def test_matches_are_bounded_and_the_account_page_makes_room(owner, browser, api, monsuno, limit):
    limit(account_matches=1)
    api.post("/api/v1/matches/", MATCH)
    assert owner.post("/api/v1/matches/", MATCH).status_code == 201
    assert refused_for(owner.post("/api/v1/matches/", MATCH)) == "account_matches"
    assert "Deleted 1 match." in browser.post("/accounts/matches/delete/", follow=True).text
    assert owner.post("/api/v1/matches/", MATCH).status_code == 201
    assert Match.objects.filter(owner=None).count() == 1


def test_of_visitors_matches_the_longest_idle_go(api, owner, monsuno, limit):
    limit(visitor_matches=2)
    own, first, _ = (client.post("/api/v1/matches/", MATCH).json() for client in (owner, api, api))
    api.post(f"/api/v1/matches/{first['id']}/actions/", {"action": first["actions"][0]["id"]})
    last = api.post("/api/v1/matches/", MATCH).json()
    assert set(Match.objects.values_list("key", flat=True)) == {own["id"], first["id"], last["id"]}


def test_the_account_page_shows_use_against_each_quota(browser, key, limit):
    limit(account_decks=7, account_jobs=4)
    shown = dict(re.findall(r"<span>([\w ]+)</span>\s*<span><b>(.*?)</span>", browser.get("/accounts/").text))
    assert {label: use.replace("</b>", "").replace("\xa0", " ") for label, use in shown.items()} == {
        "Games": "1 of 50",
        "Cards": "2 of 200,000",
        "Printings": "0 of 1,000,000",
        "Images": "0 bytes of 4.9 GB",
        "Decks": "1 of 7",
        "Deck versions": "3 of 100,000",
        "Favourites": "0 of 5,000",
        "Single cards in collections": "0 of 200,000",
        "Events": "0 of 500",
        "Matches": "0 of 5,000",
        "Jobs that wait or run": "0 of 4",
    }


def test_requests_at_once_get_only_the_room_that_there_is(transactional_db, api_as, user, gulls, limit):
    limit(account_decks=2)
    clients, start = [api_as(user) for _ in range(6)], Barrier(6)

    def save(client):
        try:
            start.wait()
            return client.post(DECKS, NEW).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(save, clients)) == [201, 201, 400, 400, 400, 400]
    assert Deck.objects.count() == 2
