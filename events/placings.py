"""Reading an event's placings: from a request, or from the standings that a pairing program exports."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from deckwright.core.encoding import decode
from deckwright.core.limits import LIMITS
from deckwright.core.problems import Problem, collecting, placed, raise_any, refuse
from deckwright.core.text import fold, listed, nearest
from deckwright.sheets import archives, workbooks
from deckwright.sheets.delimited import read_delimited
from deckwright.sheets.headings import squash
from deckwright.sheets.tables import Table
from events.models import Event
from validation.sheet_text import sheet_text, within_limit

_PLACING: tuple[str, ...] = (
    "placing",
    "finalrank",
    "topcutrank",
    "place",
    "rank",
    "ranking",
    "position",
    "pos",
    "standing",
)
_PLACING += ("finish", "placement", "platz", "rang", "classement", "puesto", "#", "swissrank")
_PLAYER: tuple[str, ...] = (
    "player",
    "playername",
    "name",
    "fullname",
    "participant",
    "spieler",
    "joueur",
    "jugador",
)
_PLAYER += ("nickname", "username", "account")
_FIRST_AND_LAST = (("firstname", "lastname"), ("firstname", "surname"))
_PLACE = re.compile(
    r"(?:t-?|=|#)?\s*([0-9]{1,6})(?:[.,]0|\.|st|nd|rd|th|=)?(?:\s*[-–/]\s*[0-9]+(?:st|nd|rd|th)?)?"
)
_UNPLACED = ("", "-", "–", "drop", "dropped", "dnf", "dq", "n/a")
_LINE = re.compile(r"\s*((?:T-?|=|#)?[0-9]{1,6}(?:st|nd|rd|th)?)[.):,;]?\s*(\S.*)")
_MOST_PROBLEMS = 50


@dataclass
class Placings:
    by_registration: dict[int, int | None] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)


def read_placing(given: object) -> int | None:
    """`3`, `3rd`, `T3` and `3–4` are all third. None is no placing."""
    if given is None or (text := str(given).strip().lower()) in _UNPLACED:
        return None
    if isinstance(given, bool) or not (found := _PLACE.fullmatch(text)) or not int(found[1]):
        raise refuse("bad_placing", f"“{text[:40]}” is not a placing; write a number from 1 up.")
    return int(found[1])


def placings_given(event: Event, given: Mapping[str, Any]) -> Placings:
    """From `{player: placing}`."""
    return _matched(
        event, ((key, each, {"field": f"placings.{key[:100]}"}) for key, each in given.items()), False
    )


def placings_in(event: Event, content: bytes | str, *, skip_unknown: bool = False) -> Placings:
    """From a sheet, or lines such as `1. Ada`. `skip_unknown` leaves out players who have no list here."""
    notes: list[Problem] = []
    if isinstance(content, bytes):
        LIMITS.enforce("deck_file_bytes", len(content), "The file has {} bytes")
        is_workbook = archives.is_zip(content) or content.startswith(workbooks.OLD_WORKBOOK)
        content = sheet_text(content, notes) if is_workbook else decode(content, _letters(event))
    text = within_limit(content).replace("\r\n", "\n").replace("\r", "\n").removeprefix("\ufeff")
    lines = [
        (number, _LINE.fullmatch(line.rstrip()))
        for number, line in enumerate(text.split("\n"), 1)
        if line.strip()
    ]
    if lines and all(found for _, found in lines):
        rows: Iterable[Any] = (
            (found[2].strip('"'), found[1], {"line": number}) for number, found in lines if found
        )
    else:
        rows = _rows(read_delimited(text, (*_PLACING, *_PLAYER), notes, ""))
    found = _matched(event, rows, skip_unknown)
    if not any(found.by_registration.values()):
        raise refuse("no_placings", "No row gives a placing to a player who has a list here.")
    found.remarks += [note.detail for note in notes]
    return found


def _letters(event: Event) -> set[str]:
    return set("".join(event.registrations.values_list("player_name", flat=True)))


def _rows(table: Table) -> Iterator[tuple[str, object, dict[str, Any]]]:
    at = {heading: index for index, heading in reversed(list(enumerate(map(squash, table.headings))))}
    placing = next((at[each] for each in _PLACING if each in at), None)
    named = (*((each,) for each in _PLAYER), *_FIRST_AND_LAST)
    player = next(
        ([at[each] for each in parts] for parts in named if all(each in at for each in parts)), None
    )
    if placing is None or player is None:
        headings = listed([f"“{each}”" for each in table.headings])
        raise refuse("no_columns", f"Head the columns “Placing” and “Player”. This sheet has {headings}.")
    swiss = at.get("swissrank", placing)  # for those who missed the cut
    for row, line in enumerate(table.lines):
        if name := " ".join(str(table.columns[each][row]) for each in player).strip():
            place = table.columns[placing][row] or table.columns[swiss][row]
            yield (
                name,
                place,
                {"line": line, "column": table.headings[player[0]], "_of": table.headings[placing]},
            )


def _matched(
    event: Event, rows: Iterable[tuple[str, object, dict[str, Any]]], skip_unknown: bool
) -> Placings:
    """A player goes by their registration's id, the name that they gave, or else their username."""
    players: list[Any] = list(event.registrations.values_list("pk", "key", "player_name", "player__username"))
    known = {fold(each[part]): each[0] for part in (3, 2, 1) for each in players}
    found, problems, unknown = Placings(), list[Problem](), []
    for name, given, place in rows:
        column = place.pop("_of", None)
        turned = " ".join(reversed(name.split(", ", 1)))
        if (player := known.get(fold(name)) or known.get(fold(turned))) is None and skip_unknown:
            unknown.append(f"“{name[:80]}”")
            continue
        with collecting(problems):
            with placed(**place | {"column": column}):
                placing = read_placing(given)
            if player is None:
                hints = nearest(name[:150], [each[2] for each in players], 1)
                raise refuse("unknown_player", f"“{name[:80]}” has no list here.", suggestions=hints, **place)
            if found.by_registration.setdefault(player, placing) != placing:
                raise refuse("repeated", f"“{name[:80]}” is given two placings.", **place)
        if len(problems) >= _MOST_PROBLEMS:
            break
    raise_any(problems)
    found.remarks += [f"Left out, as they have no list here: {listed(unknown)}."] if unknown else []
    return found
