"""`icontains`, `iexact`, `istartswith` and `iendswith` for every alphabet, alike on both databases.

SQLite's own know only A to Z, and PostgreSQL's follow the database's locale. These spell out each letter's
cases, as in `[дД][аА]`, for a GLOB or a regular expression, so the database needs to know none.
"""

from collections import defaultdict
from functools import cache
from typing import Any

from django.core.exceptions import EmptyResultSet
from django.db.models import CharField, TextField, lookups

_LAST_CASED = 0x1F000
_LONGEST_PATTERN = 1000  # letters; both databases refuse patterns that are far longer


class _CaseBlind(lookups.Lookup):
    from_start = to_end = False

    def as_sqlite(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        if (letters := self._letters()) is None:
            return self.as_sql(compiler, connection)
        body = "".join(f"[{cases}]" if len(cases) > 1 or cases in "*?[" else cases for cases in letters)
        column, parameters = compiler.compile(self.lhs)
        return f"{column} GLOB %s", [
            *parameters,
            "*" * (not self.from_start) + body + "*" * (not self.to_end),
        ]

    def as_postgresql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        if (letters := self._letters()) is None:
            return self.as_sql(compiler, connection)
        body = "".join(f"[{cases}]" if len(cases) > 1 else f"\\U{ord(cases):08x}" for cases in letters)
        column, parameters = compiler.compile(self.lhs)
        return f"{column}::text ~ %s", [*parameters, "^" * self.from_start + body + "$" * self.to_end]

    def _letters(self) -> list[str] | None:
        """Each character in all its cases. None leaves the comparison to the database's own rules."""
        if not isinstance(self.rhs, str):
            return None
        field = self.lhs.output_field
        if isinstance(field, CharField) and field.max_length and len(self.rhs) > field.max_length:
            raise EmptyResultSet
        if len(self.rhs) > _LONGEST_PATTERN:
            return None
        return [_cases().get(_plain(character), character) for character in self.rhs]


class IContains(_CaseBlind, lookups.IContains):
    pass


class IStartsWith(_CaseBlind, lookups.IStartsWith):
    from_start = True


class IEndsWith(_CaseBlind, lookups.IEndsWith):
    to_end = True


class IExact(_CaseBlind, lookups.IExact):
    from_start = to_end = True


def register_lookups() -> None:
    for field in (CharField, TextField):
        for lookup in (IContains, IStartsWith, IEndsWith, IExact):
            field.register_lookup(lookup)


def _plain(character: str) -> str:
    """One of a letter's cases to stand for all: σ for Σ and ς, and i for İ and ı."""
    upper = character.upper()
    return (upper if len(upper) == 1 else character).lower()[0]


@cache
def _cases() -> dict[str, str]:
    found: dict[str, str] = defaultdict(str)
    for character in map(chr, range(_LAST_CASED)):
        if character.lower() != character.upper():
            found[_plain(character)] += character
    return dict(found)
