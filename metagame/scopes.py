"""Which decks a request asks to have counted."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from config.api.pagination import whole_number
from deckwright.catalogue import Catalogue
from deckwright.core.dates import read_date
from deckwright.core.problems import placed, refuse
from deckwright.definition.values import read_flag
from deckwright.rules.schedule import require_format
from deckwright.usage.shares import Scope


def read_scope(catalogue: Catalogue, asked: Mapping[str, Any]) -> Scope:
    """From `format`, `since`, `until`, `events` and `top`."""
    since, until = _day(asked, "since"), _day(asked, "until")
    if since and until and since > until:
        raise refuse("bad_date", f"The period would end on {until}, before it starts.", field="until")
    with placed(field="events"):
        events = bool(asked.get("events")) and read_flag(asked["events"])
    return Scope(read_format(catalogue, asked), since, until, events, whole_number(asked, "top", 0) or None)


def read_format(catalogue: Catalogue, asked: Mapping[str, Any]) -> str:
    """Blank for every format."""
    return require_format(catalogue, asked["format"]) if asked.get("format") else ""


def _day(asked: Mapping[str, Any], field: str) -> date | None:
    with placed(field=field):
        return read_date(asked[field]) if asked.get(field) else None
