"""Bringing another save's changes into a draft, as the draft is when that is asked for."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest

from decks.history import as_of_today
from decks.models import Revision
from decks.offered import choice_in_words
from decks.saving import tidy_name
from decks.services import get_deck, require_owner
from deckwright.core.problems import refuse
from deckwright.core.text_merge import merge_text
from web.decks.draft import Draft
from web.decks.draft_words import write_choices, write_word
from web.decks.sections import zone_note

_UNKNOWN: Any = object()  # what a deleted version held, so that every difference is a clash
_PARTS = {"quantity": 0, "printings": [], "values": {}}

Line = Mapping[str, Any]


class Clash(NamedTuple):
    """Something that both changed. The draft keeps its own, and `edit` or `fields` would take the other."""

    subject: str
    mine: str
    theirs: str
    edit: str = ""
    fields: Mapping[str, str] | None = None


@dataclass
class Merged:
    version: int
    clashes: list[Clash] = field(default_factory=list)
    has_both_notes: bool = False


def merge_latest(request: HttpRequest, draft: Draft, key: str) -> Merged | None:
    """None if there is nothing newer, as after a second press."""
    try:
        require_owner(request.user, deck := get_deck(request.user, key))
    except (Http404, PermissionDenied):
        raise refuse("not_found", "This deck has been deleted, or is not this account’s.") from None
    seen = draft.details["revision"]
    number = int(seen) if seen.isdecimal() and len(seen) < 10 else 0
    if deck.game_id != draft.catalogue.game_id or number >= deck.revision:
        return None
    latest, *earlier = as_of_today(deck, deck.revisions.filter(number__in=[number, deck.revision]))
    merger = _Merger(draft, next(iter(earlier), None), latest)
    words = [*merger.lines(), write_choices(merger.choices())]
    draft.rewrite(" ".join(words), merger.details())
    return merger.merged


def _pick(base: Any, mine: Any, theirs: Any) -> tuple[Any, bool]:
    """The value to keep, and whether it clashed."""
    return (theirs, False) if mine in (base, theirs) else (mine, theirs != base)


class _Merger:
    def __init__(self, draft: Draft, base: Revision | None, latest: Revision) -> None:
        self._draft, self._base, self._latest = draft, base, latest
        self.merged = Merged(latest.number)

    def lines(self) -> Iterator[str]:
        base, mine, theirs = (
            {(line["card"], line["zone"]): line for line in lines if not line.get("deleted")}
            for lines in (
                self._base.cards if self._base else [],
                self._draft.cards.as_json(),
                self._latest.cards,
            )
        )
        for place in mine | theirs:
            was, own, other = (_PARTS | dict(each.get(place, {})) for each in (base, mine, theirs))
            picks = {
                part: _pick(was[part] if self._base else _UNKNOWN, own[part], other[part]) for part in _PARTS
            }
            if any(clashed for _, clashed in picks.values()):
                self._note_clash(place, own, other)
            if (line := {part: value for part, (value, _) in picks.items()})["quantity"]:
                yield _word(place, line)

    def _note_clash(self, place: tuple[str, str], mine: Line, theirs: Line) -> None:
        catalogue = self._draft.catalogue
        name = card.name if (card := catalogue.get(place[0])) else place[0]
        zone, other = zone_note(catalogue, place[1]), ""
        if mine["quantity"] == theirs["quantity"]:
            other = " with other art" if mine["values"] == theirs["values"] else " with other values"
        counts = (str(mine["quantity"] or "none"), f"{theirs['quantity'] or 'none'}{other}")
        subject = name + " (demonstration card)" * bool(card and card.demo) + f", {zone}" * bool(zone)
        self.merged.clashes.append(Clash(subject, *counts, f"put {_word(place, theirs)}"))

    def choices(self) -> dict[str, Any]:
        mine, theirs, made = self._draft.cards.choices, self._latest.choices, {}
        for key in {**mine, **theirs}:
            was = self._base.choices.get(key) if self._base else _UNKNOWN
            made[key], clashed = _pick(was, mine.get(key), theirs.get(key))
            if clashed:
                (label, own), (_, other) = (
                    choice_in_words(self._draft.rulebook, key, each.get(key)) for each in (mine, theirs)
                )
                edit = f"change {write_choices({key: theirs.get(key)})}"
                self.merged.clashes.append(Clash(label, own or "none", other or "none", edit))
        return made

    def details(self) -> dict[str, str]:
        definition, base, latest = self._draft.catalogue.definition, self._base, self._latest
        mine, details = self._draft.details, {"revision": str(latest.number)}
        for name, own in (("name", tidy_name(mine["name"]) or "Untitled deck"), ("format", mine["format"])):
            other = getattr(latest, name)
            kept, clashed = _pick(getattr(base, name, _UNKNOWN), own, other)
            details |= {name: kept} if kept != own else {}
            if clashed:
                shown = [
                    definition.format_name(each) if each in definition.formats and name == "format" else each
                    for each in (own, other)
                ]
                self.merged.clashes.append(
                    Clash(f"The {name}", f"“{shown[0]}”", f"“{shown[1]}”", fields={name: other})
                )
        notes = (
            each.replace("\r\n", "\n") for each in (base.notes if base else "", mine["notes"], latest.notes)
        )
        details["notes"], self.merged.has_both_notes = merge_text(*notes)
        return details


def _word(place: tuple[str, str], line: Line) -> str:
    art = [(each["id"], each["quantity"]) for each in line["printings"]]
    return write_word(*place, line["quantity"], art, line["values"])
