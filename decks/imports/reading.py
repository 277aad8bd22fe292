"""Deck files, and JSON lists of decks, as decks to import. Nothing is written here."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import orjson
from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from accounts.models import User
from decks.filing import tidy_tags
from decks.models import NAME_LENGTH, Deck, Visibility
from decks.saving import check_texts, require_visibility, tidy_name
from decks.stored import StoredEntry, to_store
from deckwright.catalogue import Catalogue
from deckwright.core.dates import read_time, today
from deckwright.core.encoding import decode
from deckwright.core.files import read_file
from deckwright.core.problems import InputError, Problem, collecting, placed, refuse
from deckwright.core.text import is_storable
from deckwright.deck_files import read_deck_file
from deckwright.decklist.deck import Choices, DeckList
from deckwright.rules.schedule import require_format
from deckwright.sheets.bundle import Progress, is_clutter
from validation.api.deck_input import submitted_deck, text_in, with_submitted_choices
from validation.rulebook_cache import rulebook_for

ARCHIVE = "Deck archive"  # owns the decks that name nobody; with its space, nobody can sign up as it
_LONGEST_OWNER = 150


@dataclass(frozen=True)
class Defaults:
    """For a deck that does not give its own."""

    owner: str = ARCHIVE
    visibility: str = Visibility.PUBLIC
    format: str | None = None


class ReadDeck(NamedTuple):
    identity: str  # see `ImportedDeck`
    contents: str
    name: str
    notes: str
    format: str
    visibility: str
    choices: Choices
    lines: list[StoredEntry]
    tags: list[str]
    owner: str
    email: str
    created_at: datetime | None
    updated_at: datetime | None


@dataclass
class Reading:
    decks: list[ReadDeck] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    unreadable: int = 0
    remarks: list[str] = field(default_factory=list)


def read_decks(
    catalogue: Catalogue, paths: Iterable[Path], defaults: Defaults, progress: Progress
) -> Reading:
    """A folder gives every file under it."""
    reader = _Reader(catalogue, defaults)
    files = list({each.resolve(): each for path in paths for each in _files(path)}.values())
    for done, path in enumerate(files):
        progress("Reading files", done, len(files))
        reader.read(path, progress)
    return reader.reading


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        path.stat()
        yield path
        return
    found = (each for each in sorted(path.rglob("*")) if each.is_file())
    yield from (each for each in found if not is_clutter(each.relative_to(path).as_posix()))


class _Reader:
    def __init__(self, catalogue: Catalogue, defaults: Defaults) -> None:
        self._catalogue, self._defaults, self.reading = catalogue, defaults, Reading()
        self._seen: Counter[bytes] = Counter()
        self._lines: dict[
            StoredEntry, StoredEntry
        ] = {}  # decks share their equal lines, which saves most memory

    def read(self, path: Path, progress: Progress) -> None:
        with path.open("rb") as file:
            opening = file.read(200).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")[:1]
        bodies = _bodies(path.read_bytes()) if opening in (b"[", b"{") else None
        for index, body in enumerate(bodies or ()):
            progress(f"Reading {path.name}", index, len(bodies or ()))
            self._keep(path, body, f"deck {index + 1}")
        if bodies is None:
            self._keep(path, None, "")

    def _keep(self, path: Path, body: Any, place: str) -> None:
        named = body.get("name") if isinstance(body, dict) else None
        label = ", ".join(
            filter(None, (str(path), place + (f" (“{named[:60]}”)" if isinstance(named, str) else "")))
        )
        before = len(self.reading.problems)
        with collecting(self.reading.problems, file=label):
            cards = self._from_body(body) if place else self._from_file(path)
            self.reading.decks.append(self._deck(cards, body or {}, path))
            self.reading.remarks += [f"{label}: {remark}" for remark in cards.remarks]
        self.reading.unreadable += len(self.reading.problems) > before

    def _from_file(self, path: Path) -> DeckList:
        cards = read_deck_file(self._catalogue, read_file(path), path.name)
        rulebook = rulebook_for(self._catalogue, cards.format or self._defaults.format)
        return with_submitted_choices(rulebook, cards, {}) if cards.choices else cards

    def _from_body(self, body: Any) -> DeckList:
        if not isinstance(body, dict):
            raise refuse("not_an_object", "This must be an object with `cards` or `list`.")
        if body.get("game") not in (None, self._catalogue.definition.slug):
            raise refuse("other_game", f"This deck is for “{str(body['game'])[:64]}”.", field="game")
        cards = submitted_deck(self._catalogue, {**body, "date": None})
        return replace(
            cards, name=text_in(body, "name") or cards.name, notes=text_in(body, "notes") or cards.notes
        )

    def _deck(self, cards: DeckList, body: Mapping[str, Any], path: Path) -> ReadDeck:
        defaults, name = self._defaults, tidy_name(cards.name)[:NAME_LENGTH] or "Untitled deck"
        check_texts(Deck(name=name, notes=cards.notes))
        owner, made = owner_name(text_in(body, "owner") or defaults.owner), _time(body, "created_at")
        tags = body.get("tags") or []
        if not isinstance(tags, list) or not all(isinstance(each, str) for each in tags):
            raise refuse("not_a_list", "This must be a list of texts.", field="tags")
        lines = [self._lines.setdefault(each, each) for each in to_store(cards)]
        facts = (
            name,
            cards.notes.replace("\r\n", "\n"),
            require_format(self._catalogue, cards.format or defaults.format),
            require_visibility(body.get("visibility") or defaults.visibility),
            dict(cards.choices),
        )
        tags = tidy_tags(tags)
        known_by = orjson.dumps([owner.casefold(), str(body.get("id") or "") or (name, made or path.name)])
        self._seen[known_by] += 1
        contents = _digest([facts, sorted(map(repr, lines)), tags])
        identity = _digest([known_by.decode(), self._seen[known_by]])
        saved = _time(body, "updated_at") or made
        return ReadDeck(identity, contents, *facts, lines, tags, owner, _email(body), made or saved, saved)


def owner_name(given: str) -> str:
    name = User.normalize_username(tidy_name(given))
    if not 0 < len(name) <= _LONGEST_OWNER or not (name.isprintable() and is_storable(name)) or "/" in name:
        raise refuse(
            "bad_owner", f"An owner's name has 1 to {_LONGEST_OWNER} characters, and no “/”.", field="owner"
        )
    return name


def _bodies(content: bytes) -> list[Any] | None:
    """None for a file that holds one deck, or is no JSON: the readers of deck files take those."""
    try:
        document = orjson.loads(
            content.removeprefix(b"\xef\xbb\xbf") if b"\0" not in content[:4] else decode(content)
        )
    except (orjson.JSONDecodeError, InputError):
        return None
    listed = document.get("decks") if isinstance(document, dict) else document
    is_decks = isinstance(listed, list) and any(
        isinstance(each, dict) and each.keys() & {"cards", "list"} for each in listed
    )
    return listed if is_decks or listed == [] else None


def _time(body: Mapping[str, Any], name: str) -> datetime | None:
    with placed(field=name):
        time = read_time(given) if (given := text_in(body, name)) else None
        if time and not 1900 <= time.year <= today().year + 1:
            raise refuse("bad_time", f"{time.year} is not a year in which a deck was made.")
    return time


def _email(body: Mapping[str, Any]) -> str:
    if email := (text_in(body, "owner_email") or "").strip():
        try:
            validate_email(email)
        except ValidationError:
            raise refuse(
                "bad_email", f"“{email[:80]}” is not an email address.", field="owner_email"
            ) from None
    return email[:254]


def _digest(facts: Any) -> str:
    return hashlib.blake2b(orjson.dumps(facts, option=orjson.OPT_SORT_KEYS), digest_size=16).hexdigest()
