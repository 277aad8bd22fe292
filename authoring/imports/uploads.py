"""Uploads that wait between their preview and their confirmation, in storage, where any worker finds them.

Beside its files, an upload has a note: the answers given so far, and at last the game that it went into.
A folder holds what parsing the files gave, so that each preview after the first can skip that.
"""

import io
import json
import re
import secrets
import shutil
import time
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

from django.core.files.storage import default_storage

from accounts.actors import Actor, require_user
from authoring.imports.service import Upload
from config.whole_files import write_whole
from deckwright.core.problems import InputError, Problem

FOLDER = "pending"
KEPT_SECONDS = 24 * 60 * 60
KEPT_PER_USER = 5
_NAME = re.compile(
    r"(?P<user>[0-9]+)-(?P<key>(?P<nanoseconds>[0-9]{1,20})-[0-9a-f]{16})\.(?P<kind>zip|json|parsed)"
)


class UploadGone(InputError):
    """`game` is the slug of the game that the upload went into, if it was used."""

    game = ""


def hold_uploads(*, actor: Actor, uploads: Sequence[Upload]) -> str:
    """Keep files for a day, and give the key with which this actor alone gets them back."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("names", json.dumps([upload.name for upload in uploads]))
        for index, upload in enumerate(uploads):
            archive.writestr(str(index), upload.content)
    key = f"{time.time_ns()}-{secrets.token_hex(8)}"
    path = Path(default_storage.path(f"{FOLDER}/{require_user(actor).pk}-{key}.zip"))
    write_whole(path, buffer.getvalue())
    _parsed_beside(path, uploads)
    sweep_uploads()
    for old in [held for held in _held_by(actor) if held["kind"] == "zip"][KEPT_PER_USER:]:
        release_uploads(actor, old["key"])
    return key


def held_uploads(actor: Actor, key: str) -> list[Upload]:
    if path := _path(actor, key, "zip"):
        with suppress(FileNotFoundError), zipfile.ZipFile(path) as archive:
            names = json.loads(archive.read("names"))
            uploads = [Upload(name, archive.read(str(index))) for index, name in enumerate(names)]
            _parsed_beside(path, uploads)
            return uploads
    raise _gone(actor, key)


def kept_answers(actor: Actor, key: str) -> dict[str, Any]:
    """What `keep_answers` was last given, for an upload that still waits."""
    if not _path(actor, key, "zip"):
        raise _gone(actor, key)
    return _note(actor, key).get("answers", {})


def keep_answers(actor: Actor, key: str, answers: dict[str, Any]) -> None:
    if path := _path(actor, key, "zip"):
        _write_note(path, {"answers": answers})


def finish_upload(actor: Actor, key: str, game: str) -> None:
    """Drop an upload's files, and keep for the rest of its day the slug of the game that it went into."""
    if path := _path(actor, key, "zip"):
        _write_note(path, {"game": game})
        path.unlink(missing_ok=True)
        shutil.rmtree(path.with_suffix(".parsed"), ignore_errors=True)


def release_uploads(actor: Actor, key: str | None = None) -> None:
    """Drop one of an actor's uploads, or all of them."""
    for held in _held_by(actor):
        if key in (None, held["key"]):
            _delete(held)


def sweep_uploads() -> None:
    for held in filter(_expired, _all_held()):
        _delete(held)


def _parsed_beside(files: Path, uploads: Sequence[Upload]) -> None:
    for upload in uploads:
        upload.parsed.keep_in(files.with_suffix(".parsed"))


def _gone(actor: Actor, key: str) -> UploadGone:
    game = _note(actor, key).get("game", "")
    message = (
        "This upload has been applied already, and nothing more was changed."
        if game
        else f"An upload is kept for a day, and only your last {KEPT_PER_USER}. Upload the files again."
    )
    error = UploadGone(Problem("upload_gone", message))
    error.game = game
    return error


def _path(actor: Actor, key: str, kind: str) -> Path | None:
    for held in _held_by(actor):
        if (held["key"], held["kind"]) == (key, kind) and not _expired(held):
            return Path(default_storage.path(f"{FOLDER}/{held[0]}"))
    return None


def _note(actor: Actor, key: str) -> dict[str, Any]:
    with suppress(FileNotFoundError):
        if path := _path(actor, key, "json"):
            return json.loads(path.read_bytes())
    return {}


def _write_note(files: Path, note: dict[str, Any]) -> None:
    write_whole(files.with_suffix(".json"), json.dumps(note).encode())


def _all_held() -> list[re.Match[str]]:
    """Newest first."""
    try:
        names = chain(*default_storage.listdir(FOLDER))
    except FileNotFoundError:
        return []
    return sorted(filter(None, map(_NAME.fullmatch, names)), key=lambda held: -int(held["nanoseconds"]))


def _held_by(actor: Actor) -> list[re.Match[str]]:
    owner = str(require_user(actor).pk)
    return [held for held in _all_held() if held["user"] == owner]


def _expired(held: re.Match[str]) -> bool:
    return time.time() - int(held["nanoseconds"]) / 1e9 > KEPT_SECONDS


def _delete(held: re.Match[str]) -> None:
    if held["kind"] == "parsed":
        shutil.rmtree(default_storage.path(f"{FOLDER}/{held[0]}"), ignore_errors=True)
    else:
        default_storage.delete(f"{FOLDER}/{held[0]}")
