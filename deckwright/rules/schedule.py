"""Which rules, pool and lists make a format's rulebook on a date."""

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable
from datetime import date
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from deckwright.catalogue import Catalogue
from deckwright.core.memo import Memo
from deckwright.core.problems import refuse
from deckwright.core.states import PREVIEW
from deckwright.core.text import fold_label, listed, nearest
from deckwright.rules.choices import ListPick, list_choice
from deckwright.rules.in_force import Pool, Restrictions, list_status_in
from deckwright.rules.list_status import ListStatus
from deckwright.rules.rulebook import Rulebook

T = TypeVar("T", Pool, Restrictions)

_FEWEST_HELD = 24  # rulebooks
_DAYS_HELD = 5  # for each format: a card's page reads today's rulebook, and those of some coming days
_HELD_CARDS = 10_000_000  # rulebooks kept, times the cards that each covers


def require_format(catalogue: Catalogue, name: str | None) -> str:
    """The slug of the format with this slug or name."""
    definition = catalogue.definition
    if not name or name in definition.formats:
        return name or definition.default_format
    for slug in definition.formats:
        if fold_label(name) in (fold_label(slug), fold_label(definition.format_name(slug))):
            return slug
    message = f"“{name[:100]}” is not a format; it can be {listed(list(definition.formats), 'or')}."
    raise refuse(
        "unknown_format", message, field="format", suggestions=nearest(name[:100], definition.formats, 1)
    )


class Dated(NamedTuple):
    """A pool or a list. A draft has no day, and a deck can pick only a list that has a slug."""

    format: str
    day: date | None
    read: Callable[[], Any]
    slug: str = ""
    name: str = ""


class Calendar(Generic[T]):
    """Pools, or lists."""

    def __init__(self, starts: Iterable[Dated | tuple[str, date | None, Callable[[], T]]] = ()) -> None:
        dated = [Dated(*each) for each in starts]
        self._by_day = sorted([(each.day, each) for each in dated if each.day], key=lambda pair: pair[0])
        self.days = {day for day, _ in self._by_day}

    def started(self, formats: Collection[str], on: date) -> list[Dated]:
        """Oldest first."""
        return [each for day, each in self._by_day if day <= on and each.format in formats]

    def in_force(self, formats: Collection[str], on: date) -> dict[str, T]:
        """For each format, the latest that has started."""
        latest = {each.format: each for each in self.started(formats, on)}
        return {format: each.read() for format, each in latest.items()}


class Schedule:
    """One catalogue's rulebooks, each made when it is first asked for."""

    def __init__(self, catalogue: Catalogue, pools: Calendar[Pool], lists: Calendar[Restrictions]) -> None:
        self._catalogue, self._pools, self._lists = catalogue, pools, lists
        releases = {each.released_on for each in catalogue.sets.values() if each.state == PREVIEW}
        self._changes = sorted(pools.days | lists.days | set(filter(None, releases)))
        wanted = _DAYS_HELD * len(catalogue.definition.formats)
        self._rulebooks = Memo(size=max(_FEWEST_HELD, min(wanted, _HELD_CARDS // max(len(catalogue), 1))))

    def rulebook(self, format: str | None, on: date) -> Rulebook:
        slug = require_format(self._catalogue, format)
        return self._rulebooks.get((slug, bisect_right(self._changes, on)), lambda: self._build(slug, on))

    def _build(self, format: str, on: date) -> Rulebook:
        catalogue, lineage = self._catalogue, self._catalogue.definition.lineage(format)
        pools = self._pools.in_force(lineage, on)
        key = list_choice(catalogue.definition, format)
        lists = (
            {} if key and not catalogue.definition.choices[key].dated else self._lists.in_force(lineage, on)
        )

        def status(picked: Dated) -> ListStatus:
            return list_status_in(catalogue, format, pools, lists | {picked.format: picked.read()}, on)

        offered = self._lists.started(lineage, on) if key else []
        picks = {
            each.slug: ListPick(each.name, partial(status, each)) for each in reversed(offered) if each.slug
        }
        return Rulebook(catalogue, format, list_status_in(catalogue, format, pools, lists, on), picks)
