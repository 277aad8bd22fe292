"""What an import would do."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from deckwright.core.card import Ruling, Translation
from deckwright.core.problems import InputError, Problem
from deckwright.definition.schema import Definition
from deckwright.definition.values import show_value
from deckwright.drafts.cards import CardDraft
from deckwright.sheets.card_matching import Incoming
from deckwright.sheets.compact import OnDemand
from deckwright.sheets.inference import Choice
from deckwright.sheets.layout import ATTRIBUTE
from deckwright.sheets.packed_text import unpacked
from deckwright.sheets.same_cards import Renaming, Renumbering, place_label
from deckwright.sheets.stored import LabelKey, StoredCard, StoredPrinting, StoredSet
from deckwright.sheets.table_kinds import count_of

_MOST_PROBLEMS = 1_000
Kind = Literal["card", "printing", "set", "ruling", "translation", "label", "icon", "definition"]
COUNTED = (
    "cards",
    "printings",
    "sets",
    "lists",
    "faces",
    "related",
    "rulings",
    "translations",
    "labels",
    "icons",
)


@dataclass
class Counts:
    added: int = 0
    changed: int = 0
    unchanged: int = 0

    def add(self, new: Sequence[object], old: Sequence[object]) -> None:
        """Count one card's faces or related cards. A new one in the place of one that went is a change."""
        kept = sum(each in old for each in new)
        changed = min(len(new), len(old)) - kept
        self.unchanged += kept
        self.changed += max(changed, 0)
        self.added += len(new) - kept - max(changed, 0)


@dataclass(slots=True)
class Change:
    kind: Kind
    action: Literal["added", "changed"]
    name: str
    fields: dict[str, tuple[Any, Any]]  # each changed field, before and after; empty for what is added
    slug: str = ""  # of a card, or of a printing's card

    @property
    def sentence(self) -> str:
        what = self.name if self.kind == "definition" else f"{self.kind} {self.name}"
        edits = [
            f"{name} {_brief(before)} → {_brief(after)}" for name, (before, after) in self.fields.items()
        ]
        return f"{self.action.capitalize()} {what}{': ' if edits else ''}{'; '.join(edits)}"


Added = StoredCard | tuple[StoredCard, StoredPrinting]


class Changes(OnDemand[Change]):
    """A new card or printing stands for its own change, until that is asked for."""

    def __init__(self) -> None:
        self._entries: list[Change | Added] = []
        super().__init__(_as_change, self._entries)

    def append(self, entry: Change | Added) -> None:
        self._entries.append(entry)

    def put_first(self, changes: Iterable[Change]) -> None:
        self._entries[:0] = changes


def printing_label(card: StoredCard, printing: StoredPrinting) -> str:
    return f"{card.values['name']} ({place_label(printing.values)})".removesuffix(" ()")


def _as_change(entry: Change | Added) -> Change:
    if isinstance(entry, StoredCard):
        return Change("card", "added", entry.values["name"], {}, entry.values["slug"])
    if isinstance(entry, tuple):
        return Change("printing", "added", printing_label(*entry), {}, entry[0].values["slug"])
    return entry


@dataclass
class RowCounts:
    """Where each row went; all but `read` add up to it."""

    cards: int = 0
    reprints: int = 0  # further rows of a card, and rows of a printings file
    sets: int = 0
    skipped: int = 0
    others: int = 0  # faces, related cards, rulings, translations and labels

    @property
    def read(self) -> int:
        return self.cards + self.reprints + self.sets + self.skipped + self.others


@dataclass
class Writes:
    """What to store. Whatever has no id is new."""

    definition: str | None = None
    sets: list[StoredSet] = field(default_factory=list)
    cards: Sequence[tuple[StoredCard, CardDraft]] = field(default_factory=list)
    printings: list[tuple[StoredCard, StoredPrinting]] = field(default_factory=list)
    images: dict[str, bytes] = field(default_factory=dict)
    related: list[StoredCard] = field(default_factory=list)  # those whose related cards change
    rulings: list[tuple[StoredCard, int | None, Ruling]] = field(default_factory=list)
    translations: list[tuple[StoredCard, str, Translation]] = field(default_factory=list)
    labels: dict[LabelKey, str] = field(default_factory=dict)
    icons: dict[str, bytes] = field(default_factory=dict)  # the card back too
    retired: dict[int, bool] = field(default_factory=dict)  # by the card's id; False brings one back


@dataclass
class Plan:
    definition: Definition | None = None
    counts: dict[str, Counts] = field(default_factory=lambda: {kind: Counts() for kind in COUNTED})
    rows: RowCounts = field(default_factory=RowCounts)
    changes: Changes = field(default_factory=Changes)
    cards: Sequence[CardDraft] = field(default_factory=list)  # as they would be, in the files' order
    notes: list[Problem] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    writes: Writes = field(default_factory=Writes)
    revision: int = 0  # of the game that it was compared with
    columns: list[Choice] = field(default_factory=list)  # how each was read, where the definition may grow
    new: list[Incoming] = field(default_factory=list)  # the files' cards that the game lacks
    labels: dict[Incoming, str] = field(default_factory=dict)  # what an answer calls each of those
    gone: list[StoredCard] = field(default_factory=list)  # the game's cards that have no row
    returning: list[StoredCard] = field(default_factory=list)  # retired cards that have one
    renamings: list[Renaming] = field(default_factory=list)  # suggested
    renumberings: list[Renumbering] = field(default_factory=list)  # suggested or accepted

    @property
    def changes_anything(self) -> bool:
        return bool(self.changes) or any(each.added or each.changed for each in self.counts.values())

    def count(
        self, kind: Kind, name: str, old: dict[str, Any] | None, new: dict[str, Any], slug: str = ""
    ) -> bool:
        """Record what happens to one thing, and say whether it must be written."""
        counts = self.counts[f"{kind}s"]
        if old is None:
            counts.added += 1
            self.changes.append(Change(kind, "added", name, {}, slug))
        elif old == new:
            counts.unchanged += 1
        else:
            counts.changed += 1
            pairs = {key.removeprefix(ATTRIBUTE): (old.get(key), new.get(key)) for key in new | old}
            fields = {key: (unpacked(was), unpacked(now)) for key, (was, now) in pairs.items() if was != now}
            self.changes.append(Change(kind, "changed", name, fields, slug))
        return old != new

    def count_added(self, added: Added) -> None:
        self.counts["cards" if isinstance(added, StoredCard) else "printings"].added += 1
        self.changes.append(added)

    def summary(self) -> list[str]:
        rows = self.rows
        parts = (
            (rows.cards, count_of(rows.cards, "card")),
            (rows.reprints, f"{rows.reprints:,} more for those cards"),
            (rows.sets, count_of(rows.sets, "set")),
            (rows.others, f"{rows.others:,} with faces, rulings, translations or the like"),
            (rows.skipped, f"{rows.skipped:,} skipped"),
        )
        lines = [f"{count_of(rows.read, 'row')}: {', '.join(words for count, words in parts if count)}."]
        for kind, each in self.counts.items():
            if each != Counts():
                counts = f"{each.added:,} added, {each.changed:,} changed, {each.unchanged:,} unchanged"
                lines.append(f"{kind.capitalize()}: {counts}.")
        for verb, is_retired in (("Retired", True), ("Brought back", False)):
            if count := sum(each == is_retired for each in self.writes.retired.values()):
                lines.append(f"{verb}: {count_of(count, 'card')}.")
        return lines if rows.read else lines[1:]

    def settle_problems(self) -> None:
        """Put the problems in the files' order, and cut a list too long for anyone to read."""
        problems = sorted(dict.fromkeys(self.problems), key=lambda each: (each.file or "", each.line or 0))
        if (more := len(problems) - _MOST_PROBLEMS) > 0:
            problems[_MOST_PROBLEMS:] = [
                Problem("more_problems", f"And at least {count_of(more, 'more problem')}.")
            ]
        self.problems = problems

    def raise_problems(self) -> None:
        if self.problems:
            raise InputError(*self.problems)


def _brief(value: Any) -> str:
    text = " ".join(show_value(value).split())
    return f"“{text[:80]}{'…' if len(text) > 80 else ''}”" if text else "blank"
