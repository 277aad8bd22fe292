"""A client's own copy, kept in step through `changes/`."""

import json
from datetime import timedelta

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from deckwright.core.limits import LIMITS
from sync import sources
from sync.models import Ledger

POND = "/api/v1/games/pond"


class Copy:
    def __init__(self, client, route=f"{POND}/changes/", name="cards", key="{slug}", **parameters):
        self.client, self.route, self.name, self.key, self.parameters = client, route, name, key, parameters
        self.things, self.cursor, self.heard = {}, "", []

    def step(self, **more):
        answer = self.client.get(self.route, {"since": self.cursor, **self.parameters, **more})
        assert answer.status_code == 200, answer.content
        page = answer.json()
        changed = {self.key.format_map(each): each for each in page[self.name]}
        assert not changed.keys() & set(page["deleted"])
        self.things = {key: each for key, each in self.things.items() if key not in page["deleted"]} | changed
        self.cursor = page["cursor"]
        self.heard += [*changed, *(f"-{key}" for key in page["deleted"])]
        return page["more"]

    def sync(self):
        """Give what it heard of."""
        self.heard = []
        while self.step():
            pass
        return self.heard


def test_one_edit_sends_one_card_and_a_new_slug_deletes_the_old(api, keeper):
    copy = Copy(api, page_size=2)
    assert len(copy.sync()) == 5
    assert copy.sync() == []
    keeper.patch(f"{POND}/cards/pike/", {"text": "Bites."})
    assert copy.sync() == ["pike"]
    keeper.patch(f"{POND}/cards/pike/", {"slug": "jack"})
    keeper.delete(f"{POND}/cards/eclair-eel/")
    assert sorted(copy.sync()) == ["-eclair-eel", "-pike", "jack"]
    assert [each for each in Copy(api, page_size=1).sync() if each.startswith("-")] == []


def test_a_card_that_visitors_never_saw_is_never_named_to_them(api, keeper, clock):
    visitor, own = Copy(api), Copy(keeper)
    visitor.sync(), own.sync()
    hidden = {"type": "fish", "reveal_at": (clock.now + timedelta(hours=1)).isoformat()}
    for name in ("Scrapped", "Spoiler"):
        keeper.post(f"{POND}/cards/", {"name": name, **hidden})
    assert (own.sync(), visitor.sync()) == (["scrapped", "spoiler"], [])
    keeper.delete(f"{POND}/cards/scrapped/")
    assert visitor.sync() == []
    clock.wait(2)
    assert (own.sync(), visitor.sync()) == (["spoiler", "-scrapped"], ["spoiler"])


def test_with_extras_a_ban_sends_the_banned_card(api, keeper):
    plain, rich = Copy(api), Copy(api, include="legalities")
    plain.sync(), rich.sync()
    keeper.post(f"{POND}/formats/strict/lists/", {"name": "A", "starts_on": "2020-01-01", "banned": ["Pike"]})
    assert (plain.sync(), rich.sync()) == ([], ["pike"])
    assert rich.things["pike"] == api.get(f"{POND}/cards/pike/").json()


EDITS = (
    "add",
    "edit",
    "rename",
    "hide",
    "reveal",
    "delete",
    "retire",
    "relate",
    "reprint",
    "hide set",
    "recode",
)
STEPS = st.tuples(st.sampled_from((*EDITS, "wait", "page", "page", "page")), st.integers(0, 9))


def test_a_copy_always_ends_equal_however_the_cards_change_meanwhile(api, keeper, clock):
    def cards(client):
        return {each["slug"]: each for each in json.loads(client.get(f"{POND}/bulk/").getvalue())}

    def change(kind, number, step):
        slugs, soon = (
            sorted(cards(keeper)) or ["none"],
            (clock.now + timedelta(hours=1 + number % 3)).isoformat(),
        )
        card, new = f"{POND}/cards/{slugs[number % len(slugs)]}/", {"name": f"Fry {number}", "type": "fish"}
        code = keeper.get(f"{POND}/sets/").json()["results"][0]["code"]
        method, address, body = {
            "add": (keeper.post, f"{POND}/cards/", new | {"reveal_at": soon if number % 2 else None}),
            "edit": (keeper.patch, card, {"text": str(number % 2)}),
            "rename": (keeper.patch, card, {"slug": f"fry-{step % 3}", "name": f"Minnow {step}"}),
            "hide": (keeper.patch, card, {"reveal_at": soon}),
            "reveal": (keeper.patch, card, {"reveal_at": None}),
            "delete": (keeper.delete, card, None),
            "retire": (keeper.patch, card, {"retired": bool(step % 2)}),
            "relate": (keeper.patch, card, {"related": [slugs[step % len(slugs)]]}),
            "reprint": (keeper.patch, card, {"printings": [{"set": code}, {"set": "more"}]}),
            "hide set": (keeper.patch, f"{POND}/sets/{code}/", {"reveal_at": soon}),
            "recode": (keeper.patch, f"{POND}/sets/{code}/", {"code": f"set{step}"}),
        }[kind]
        assert method(address, body).status_code < 500

    @settings(max_examples=30)
    @given(st.lists(STEPS, min_size=6, max_size=20))
    def check(steps):
        with transaction.atomic():
            keeper.post(f"{POND}/sets/", {"code": "more"})  # and so a revision that no other example had
            copies = [Copy(api), Copy(api), Copy(keeper)]
            copies[0].sync()
            for step, (kind, number) in enumerate(steps):
                if kind == "page":
                    copies[number % 3].step(page_size=1 + number // 3)
                elif kind == "wait":
                    clock.wait(1)
                else:
                    change(kind, number, step)
            for copy in copies:
                copy.sync()
                assert copy.things == cards(copy.client)
            transaction.set_rollback(True)

    check()


def test_sets_lists_and_pools_are_as_their_routes_give_them_and_drafts_stay_private(api, keeper):
    sets = Copy(api, f"{POND}/changes/sets/", "sets", "{code}")
    lists, own = (Copy(each, f"{POND}/changes/lists/", "lists", "{format}/{slug}") for each in (api, keeper))
    pools = Copy(api, f"{POND}/changes/pools/", "pools", "{format}/{slug}")
    spring = f"{POND}/formats/strict/lists/spring/"
    keeper.post(f"{POND}/formats/strict/lists/", {"name": "Spring", "banned": ["Pike"]})
    keeper.post(f"{POND}/formats/open/pools/", {"name": "One", "starts_on": "2020-01-01", "sets": ["core"]})
    assert [each.sync() for each in (sets, lists, own, pools)] == [
        ["core"],
        [],
        ["strict/spring"],
        ["open/one"],
    ]
    keeper.patch(spring, {"starts_on": "2020-01-01"})
    keeper.patch(f"{POND}/sets/core/", {"code": "base"})
    assert [each.sync() for each in (sets, lists, pools)] == [
        ["base", "-core"],
        ["strict/spring"],
        ["open/one"],
    ]
    assert lists.things["strict/spring"] == api.get(spring).json()
    assert sets.things["base"] == api.get(f"{POND}/sets/base/").json()
    keeper.delete(spring)
    assert lists.sync() == ["-strict/spring"]


def test_own_decks_come_again_only_when_they_read_differently(api, keeper, api_as, other_user, monkeypatch):
    monkeypatch.setattr(LIMITS, "page_size", 2)
    player = api_as(other_user)
    pike, eel, spare = (
        player.post("/api/v1/decks/", {"game": "pond", "format": "strict", "list": text}).json()["id"]
        for text in ("1 Pike", "1 Éclair Eel", "2 Éclair Eel")
    )
    keeper.post("/api/v1/decks/", {"game": "pond", "visibility": "public"})
    copy = Copy(player, "/api/v1/changes/decks/", "decks", "{id}")
    assert sorted(copy.sync()) == sorted([pike, eel, spare])
    keeper.post(f"{POND}/formats/strict/lists/", {"name": "A", "starts_on": "2020-01-01", "banned": ["Pike"]})
    assert pike in copy.sync()
    keeper.patch(f"{POND}/cards/hard-hitting-newt/", {"text": "Slaps."})
    assert copy.sync() == []
    player.patch(f"/api/v1/decks/{eel}/", {"tags": ["fast"]})
    player.delete(f"/api/v1/decks/{spare}/")
    assert copy.sync() == [eel, f"-{spare}"]
    assert copy.things == {id: player.get(f"/api/v1/decks/{id}/").json() for id in (pike, eel)}
    assert keeper.get(copy.route, {"since": copy.cursor}).status_code == 410
    assert api.get(copy.route).status_code == 401


def test_a_deck_that_changes_during_the_answer_and_then_back_still_arrives(keeper, monkeypatch):
    deck = keeper.post("/api/v1/decks/", {"game": "pond"}).json()["id"]
    copy, digests = Copy(keeper, "/api/v1/changes/decks/", "decks", "{id}"), sources.OwnDecks.digests

    def overtaken(source, stamps):
        compared = digests(source, stamps)
        keeper.put(f"/api/v1/decks/{deck}/favourite/")
        return compared

    with monkeypatch.context() as patch:
        patch.setattr(sources.OwnDecks, "digests", overtaken)
        assert copy.step()
    keeper.delete(f"/api/v1/decks/{deck}/favourite/")
    copy.sync()
    assert copy.things[deck]["favourite"] is False


@pytest.mark.parametrize("cursor", ["yesterday", "1", "0" * 16 + "-1", "0" * 16 + "-" + "9" * 30 + "-0"])
def test_a_malformed_cursor_is_told_to_start_again(api, pond, cursor):
    answer = api.get(f"{POND}/changes/", {"since": cursor})
    assert (answer.status_code, answer.json()["errors"][0]["code"]) == (400, "bad_cursor")
    assert "Start again" in answer.text


def test_a_cursor_that_cannot_be_followed_is_told_to_start_again(api, keeper, monkeypatch):
    monkeypatch.setattr(LIMITS, "sync_deletions", 1)
    behind, abreast = Copy(api), Copy(api)
    behind.sync()
    for slug in ("pike", "eclair-eel", "hard-hitting-newt"):
        abreast.sync()
        keeper.delete(f"{POND}/cards/{slug}/")
    assert abreast.sync() == ["-hard-hitting-newt"]
    answers = [
        api.get(behind.route, {"since": behind.cursor}),
        keeper.get(behind.route, {"since": abreast.cursor}),
    ]
    assert len(Copy(api, page_size=1).sync()) == 2
    Ledger.objects.update(position=1)  # as an older copy of the database's file has it
    answers.append(api.get(behind.route, {"since": abreast.cursor}))
    assert [(each.status_code, "Start again" in each.text) for each in answers] == [(410, True)] * 3
