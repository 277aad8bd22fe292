"""A collection's numbers as a request gives them."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from deckwright.catalogue import Catalogue
from deckwright.catalogue.names import NameResolver
from deckwright.core.card import Card
from deckwright.core.limits import LIMITS
from deckwright.core.problems import Problem, collecting, raise_any, refuse
from deckwright.core.text import fold, nearest

T = TypeVar("T")
_MOST_PROBLEMS = 50


def read_counts(catalogue: Catalogue, data: Mapping[str, Any]) -> dict[str, Any]:
    """Those of `sets`, `cards` and `printings` that are there, by code and slug. Every fault is reported."""
    problems: list[Problem] = []
    names, found = NameResolver(catalogue), dict[str, Any]()

    def each(field: str, given: object, read: Callable[[str, Any], tuple[str, T]]) -> dict[str, T]:
        if not isinstance(given, dict):
            problems.append(Problem("not_an_object", "This must be an object.", field))
            return {}
        counts: dict[str, T] = {}
        for key, value in given.items():
            if len(problems) < _MOST_PROBLEMS:
                with collecting(problems, field=f"{field}.{key[:100]}"):
                    name, count = read(key, value)
                    if counts.setdefault(name, count) is not count and counts[name] != count:
                        raise refuse("repeated", f"“{name}” is given twice, with different numbers.")
        return counts

    def printings(key: str, given: object) -> tuple[str, dict[str, int]]:
        card = names.resolve(key)
        return card.slug, each(f"printings.{key}", given, lambda id, n: (_printing(card, id), read_count(n)))

    readers: dict[str, Callable[[str, Any], tuple[str, Any]]] = {
        "sets": lambda code, boxes: (set_code(catalogue, code), read_count(boxes)),
        "cards": lambda key, copies: (names.resolve(key).slug, read_count(copies)),
        "printings": printings,
    }
    for field, read in readers.items():
        if data.get(field) is not None:
            found[field] = each(field, data[field], read)
    for slug, counts in found.get("printings", {}).items():
        if (total := sum(counts.values())) > found.get("cards", {}).get(slug, total):
            message = f"The printings add up to {total:,} copies, but `cards` gives {found['cards'][slug]:,}."
            problems.append(Problem("bad_quantity", message, f"printings.{slug}"))
    raise_any(problems)
    return found


def set_code(catalogue: Catalogue, written: str) -> str:
    if written in catalogue.sets:
        return written
    if code := next((code for code in catalogue.sets if fold(code) == fold(written)), None):
        return code
    hints = nearest(written[:100], catalogue.sets, 1)
    raise refuse("unknown_set", f"No set has the code “{written[:100]}”.", suggestions=hints)


def read_count(given: object) -> int:
    if not isinstance(given, int | float) or isinstance(given, bool) or not 0 <= given < 2**53 or given % 1:
        raise refuse("bad_quantity", f"This must be a whole number from 0 to {LIMITS.line_copies:,}.")
    LIMITS.enforce("line_copies", int(given), "This is {}")
    return int(given)


def _printing(card: Card, id: str) -> str:
    if id not in card.printing_ids:
        raise refuse("unknown_printing", f"“{id[:40]}” is not a printing of {card.name}.")
    return id
