"""A write that finds no room is answered with 507, leaves nothing behind, and works once there is room."""

import errno
import itertools
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import pytest
from django.db import connection

from cards.models import Printing
from config import kept_files
from decks.models import Deck
from tests.forms import filled
from tests.quotas.gulls import GAME, files_in, picture, upload
from tests.support import PASSWORD

NEW_CARD = "/games/gulls/manage/new-card/"
DECK = {"game": "gulls", "list": "1 Gull", "notes": "x" * 50_000}


@contextmanager
def room_for(files):
    """The disk takes this many files, and then half of the next."""
    write, count = Path.write_bytes, itertools.count()

    def write_until_full(path, content):
        if next(count) < files:
            return write(path, content)
        write(path, content[: len(content) // 2])
        raise OSError(errno.ENOSPC, "No space left on device")

    with patch.object(Path, "write_bytes", write_until_full):
        yield


@contextmanager
def full_table(table):
    """The database itself gives its error for a full disk, on a new row of this table."""

    def run(*statements):
        with connection.cursor() as cursor:
            for statement in statements:
                cursor.execute(statement)

    if connection.vendor == "postgresql":
        run(
            "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$",
            f"CREATE TRIGGER no_room BEFORE INSERT ON {table} EXECUTE FUNCTION no_room()",
        )
        undo = ["DROP FUNCTION no_room CASCADE"]
    else:
        run(
            "CREATE TABLE ballast (content)",
            f"CREATE TRIGGER no_room BEFORE INSERT ON {table} "
            "BEGIN INSERT INTO ballast VALUES (zeroblob(100000000)); END",
            "PRAGMA max_page_count = 1",  # which means as many as there are now
        )
        undo = ["PRAGMA max_page_count = 1000000000", "DROP TRIGGER no_room", "DROP TABLE ballast"]
    try:
        yield
    finally:
        run(*undo)


def is_507(response):
    return response.status_code == 507 and "The server’s disk is full" in response.text


def two_images(client):
    return upload(client, ["Auk", "Skua"], picture("Auk", 1), picture("Skua", 2))


def test_an_import_leaves_no_card_or_file_and_works_once_there_is_room(owner, gulls, media):
    with room_for(1):
        refused = two_images(owner)
        assert owner.get(f"{GAME}cards/").json()["count"] == 2
    assert is_507(refused)
    assert (refused.json()["type"], refused.json()["errors"][0]["code"]) == ("server_error", "disk_full")
    assert files_in(media) == []
    assert two_images(owner).status_code == 200
    assert len(files_in(media / "cards")) == 2


@pytest.mark.parametrize("files", [0, 2])
def test_a_cards_page_and_the_admin_leave_no_card_or_file(browser, staff, gulls, media, files):
    with room_for(files):
        form = filled(browser.get(NEW_CARD), name="Auk", **{"printing-upload": picture("Auk", 1)})
        assert is_507(browser.post(NEW_CARD, form))
    browser.force_login(staff)
    address = f"/admin/cards/card/{gulls.cards.get(name='Gull').pk}/change/"
    typed = {"name": "Auk", "printings-TOTAL_FORMS": 1, "printings-0-upload": picture("Auk", 1)}
    with room_for(files):
        assert is_507(browser.post(address, filled(browser.get(address), **typed)))
    assert (files_in(media), gulls.cards.filter(name="Auk").count()) == ([], 0)


def test_a_file_that_cannot_be_held_leaves_no_part(browser, gulls, media):
    with room_for(0):
        taken_name = filled(
            browser.get(NEW_CARD), name="Gull", text="Loud.", **{"printing-upload": picture("Gull", 1)}
        )
        assert is_507(browser.post(NEW_CARD, taken_name))
        assert is_507(
            browser.post("/games/gulls/manage/", {"action": "upload", "sheets": picture("Gull", 1)})
        )
    assert files_in(media) == []


def test_held_files_share_a_bound(browser, gulls, media, monkeypatch):
    monkeypatch.setattr(kept_files, "_MOST_FILES", 2)
    for shade in range(5):
        taken_name = filled(
            browser.get(NEW_CARD), name="Gull", text="Loud.", **{"printing-upload": picture("Gull", shade)}
        )
        assert "Use Gull.png" in browser.post(NEW_CARD, taken_name).text
    assert len(files_in(media)) == 3


def test_an_upload_with_no_room_for_its_temporary_file(owner, user, gulls, client, settings, monkeypatch):
    def no_room(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    client.handler.enforce_csrf_checks, client.raise_request_exception = True, False
    client.force_login(user)
    form = filled(client.get(NEW_CARD), name="Auk", **{"printing-upload": picture("Auk", 1)})
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 10
    monkeypatch.setattr(tempfile, "_mkstemp_inner", no_room)
    assert is_507(two_images(owner))
    assert is_507(client.post(NEW_CARD, form))


def test_a_full_database(transactional_db, owner, browser, gulls, media):
    with full_table("decks_revision"):
        assert is_507(owner.post("/api/v1/decks/", DECK))
        assert is_507(browser.post("/games/gulls/build/save/", {"cards": "gull:main:1"}))
        assert owner.get("/api/v1/decks/").json()["count"] == 0
    with full_table("cards_printing"):
        assert is_507(two_images(owner))
    assert (files_in(media), gulls.cards.count(), Printing.objects.count()) == ([], 2, 0)
    browser.logout()
    with full_table("django_session"):
        assert is_507(browser.post("/accounts/sign-in/", {"username": "player", "password": PASSWORD}))
    assert owner.post("/api/v1/decks/", DECK).status_code == 201
    assert Deck.objects.count() == 1


def test_commands_say_so_and_leave_nothing_half_written(command, gulls, media, tmp_path):
    (folder := tmp_path / "sheet").mkdir()
    (folder / "cards.csv").write_text("name\nAuk\nSkua\n")
    for shade, name in enumerate(["Auk", "Skua"]):
        (folder / f"{name}.png").write_bytes(picture(name, shade).read())
    (earlier := tmp_path / "earlier.csv").write_text("whole")
    before = files_in(tmp_path)
    for files, *arguments in (
        (1, "import_cards", "gulls", folder),
        (1, "export_game", "gulls", tmp_path / "game"),
        (0, "export_cards", "gulls", tmp_path / "new.csv"),
        (0, "export_cards", "gulls", earlier),
    ):
        with room_for(files):
            code, _, said = command(*arguments)
        assert (code, "The disk is full" in said) == (2, True)
    assert (files_in(tmp_path), earlier.read_text(), gulls.cards.count()) == (before, "whole", 2)
    assert command("export_game", "gulls", tmp_path / "game").code == 0
