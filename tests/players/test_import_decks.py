"""`import_decks`, and claiming the accounts that it makes."""

import csv
import io
import json

import pytest

from accounts.models import User
from decks.imports import storing
from decks.models import Deck
from tests.players.league import DEEP, GAME, SEA, SKY
from tests.support import PASSWORD

DECKS = [
    {"name": "Tide", "list": SEA, "owner": "Old Salt", "created_at": "2015-03-01T10:00:00Z", "tags": ["old"]},
    {"name": "Tide", "list": DEEP, "owner": "old salt", "created_at": "2015-03-01T10:00:00Z"},
    {
        "name": "Wings",
        "cards": [{"card": "Eagle"}],
        "owner": "PLAYER",
        "visibility": "private",
        "notes": "Soon",
    },
    {"list": SKY, "owner": "Zoë", "owner_email": "zoe@example.com"},
]


@pytest.fixture
def run(command, tmp_path, league, user):
    def import_decks(decks, *options):
        (tmp_path / "decks.json").write_text(json.dumps(decks), encoding="utf-8-sig")
        return command("import_decks", "league", tmp_path / "decks.json", *options)

    return import_decks


def test_decks_come_in_with_owners_and_dates_and_are_learnt_from(run, api, user):
    assert "4 added" in run(DECKS, "--dry-run").out
    assert (Deck.objects.count(), User.objects.count()) == (0, 1)
    done = run(DECKS)
    assert all(
        said in done.out for said in ("4 added", "New accounts: 2", "get decks: player", "not learnt from: 1")
    )
    tide = api.get("/api/v1/decks/?owner=Old+Salt&ordering=created_at").json()["results"]
    assert [(each["created_at"], each["updated_at"], each["legal"]) for each in tide] == [
        (*["2015-03-01T10:00:00Z"] * 2, True)
    ] * 2
    assert (
        api.get(f"/api/v1/decks/{tide[0]['id']}/revisions/")
        .json()["results"][0]["created_at"]
        .startswith("2015")
    )
    assert (user.decks.get().visibility, user.decks.get().notes) == ("private", "Soon")
    assert api.post(f"{GAME}suggest/", {"list": "1 Orca"}).json()["decks"] == 3


def test_a_second_run_brings_changes_and_respects_what_owners_did(run, mine, user):
    run(DECKS)
    assert "0 added, 0 changed, 4 unchanged" in run(DECKS).out
    mine.patch(f"/api/v1/decks/{user.decks.get().key}/", {"notes": "Mine now"})
    Deck.objects.filter(owner__username="Zoë").delete()
    changed = [{**each, "notes": "Revised"} for each in DECKS]
    done = run([*changed, {"name": "New", "list": SEA}])
    assert ("1 added, 2 changed, 0 unchanged" in done.out, "deleted them here: 2" in done.out) == (True, True)
    assert sorted(Deck.objects.values_list("notes", flat=True)) == ["", "Mine now", "Revised", "Revised"]
    assert "2 changed" in run(DECKS).out


def test_every_bad_deck_is_named_and_nothing_is_imported(run):
    bad = [
        {"name": "Odd", "list": "1 Kraken"},
        {"list": SEA, "created_at": "May"},
        7,
        {"list": SEA, "visibility": "event"},
    ]
    done = run([DECKS[0], *bad])
    assert done.code == 2
    assert all(
        said in done.err
        for said in ("deck 2 (“Odd”)", "Kraken", "deck 3", "created_at", "deck 4", "deck 5", "read: 4")
    )
    assert not Deck.objects.exists()
    assert "1 added" in run([DECKS[0], *bad], "--skip-unreadable").out
    assert "no decks" in run([]).err


def test_a_run_that_is_cut_off_is_finished_by_the_next(run, monkeypatch):
    add, calls = storing._add, []

    def cut_off(*arguments):
        calls.append(1)
        return 1 / 0 if len(calls) == 3 else add(*arguments)

    monkeypatch.setattr(storing, "_BATCH", 1)
    monkeypatch.setattr(storing, "_add", cut_off)
    with pytest.raises(ZeroDivisionError):
        run(DECKS)
    assert "2 added, 0 changed, 2 unchanged" in run(DECKS).out


def test_a_folder_of_deck_files(command, tmp_path, league, api):
    (folder := tmp_path / "decks" / "old").mkdir(parents=True)
    (folder / "Tide.txt").write_text(SEA, encoding="utf-16")
    (folder / "wings.json").write_bytes(
        api.post(f"{GAME}export-deck/?as=json", {"list": SKY, "name": "Wings"}).content
    )
    (folder / ".DS_Store").write_bytes(b"\0\1")
    assert (
        "2 added"
        in command("import_decks", "league", folder.parent, folder / "Tide.txt", "--format", "open").out
    )
    assert set(Deck.objects.values_list("owner__username", "visibility")) == {("Deck archive", "public")}
    assert Deck.objects.get(name="Tide").format.slug == "open"
    assert command("import_decks", "league", tmp_path / "none").code == 2


def test_an_owner_claims_their_account_by_a_link_or_by_email(run, command, client, mailoutbox):
    run(DECKS)
    taken = {"username": "zoë", "password1": PASSWORD, "password2": PASSWORD}
    assert "came here with its decks" in client.post("/accounts/sign-up/", taken).text
    client.post("/accounts/reset/", {"email": "ZOE@example.com"})
    assert len(mailoutbox) == 1
    links = {row["Username"]: row["Link"] for row in csv.DictReader(io.StringIO(command("claim_links").out))}
    assert list(links) == ["Old Salt", "Zoë"]
    client.post(client.get(links["Old Salt"]).url, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert "Tide" in client.get("/decks/?mine=1").text
    assert client.login(username="old salt", password=PASSWORD)
    assert "already someone's" in command("claim_links", "Old Salt").err
