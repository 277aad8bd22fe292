"""One field of a fixed list of cards, indexed in each way on first use."""

import operator
import re
import time
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deckwright.catalogue.words import WordIndex
from deckwright.core.card import Card
from deckwright.core.limits import LIMITS
from deckwright.core.text import fold
from deckwright.definition.values import show_value
from deckwright.query.fields import NAME, Field
from deckwright.query.regex import compile_regex
from deckwright.query.tree import Test

Mask = NDArray[np.bool_]
Readings = Callable[[str], list[str]]

COMPARE = {"=": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
# Between two digits it is part of a number: 2.0 is not 20.
_INSIDE_A_WORD = re.compile(r"(?<=[^\W\d])[^\w\s]{1,3}(?=\w)|(?<=\d)[^\w\s]{1,3}(?=[^\W\d])")
_REGEX_CHUNK = 256  # lines between looks at the clock


class Column:
    """`any_face` takes in a card's further faces. `readings` gives the forms in which a text can be found."""

    def __init__(
        self, field: Field, cards: Sequence[Card], *, any_face: bool = False, readings: Readings | None = None
    ) -> None:
        self._field = field
        self._cards = cards
        self._any_face = any_face
        self._readings = readings if field.kind == "text" else None

    def _values(self, card: Card) -> list[Any]:
        values = self._field.on_any_face(card) if self._any_face and card.faces else self._field.values(card)
        return [each for value in values for each in self._readings(value)] if self._readings else values

    def comparing(self, sign: str, number: float) -> Mask:
        found = COMPARE[sign](self.numbers, number)
        if self._any_face:
            rows, numbers = self._face_numbers
            found[rows[COMPARE[sign](numbers, number)]] = True
        return found

    @cached_property
    def _face_numbers(self) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        pairs = [
            (row, value)
            for row, card in enumerate(self._cards)
            for face in card.faces
            if isinstance(value := face.attributes.get(self._field.key), int | float)
        ]
        return np.array([row for row, _ in pairs], np.intp), np.array(
            [value for _, value in pairs], np.float64
        )

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """NaN for a symbol or an absent value, so that no comparison matches it."""
        return np.array([card.number(self._field.key) for card in self._cards], dtype=np.float64)

    @cached_property
    def present(self) -> Mask:
        return np.array([any(each is not False for each in self._values(card)) for card in self._cards], bool)

    @cached_property
    def groups(self) -> dict[Any, tuple[Any, NDArray]]:
        """By value key: the value as first spelled, and an index of its cards (a mask, where smaller)."""
        field, size = self._field, len(self._cards)
        found: dict[Any, tuple[Any, list[int]]] = {}
        for row, card in enumerate(self._cards):
            for value in self._values(card):
                rows = found.setdefault(field.key_of(value), (value, []))[1]
                if not rows or rows[-1] != row:
                    rows.append(row)
        return {
            key: (value, mask_of(rows, size) if len(rows) * 16 > size else np.array(rows, dtype=np.intp))
            for key, (value, rows) in found.items()
        }

    def equal_to(self, key: Any) -> Mask:
        if self._field.kind == "text":
            rows = np.flatnonzero(self.containing(key)).tolist()
            equal = [row for row in rows if key in map(fold, self._values(self._cards[row]))]
            return mask_of(equal, len(self._cards))
        index: NDArray = self.groups[key][1] if key in self.groups else np.empty(0, np.intp)
        return index if index.dtype == bool else mask_of(index, len(self._cards))

    def counts(self, among: Mask) -> Iterator[tuple[Any, Any, int]]:
        """The key, spelling and number of cards of each value that any of these cards has."""
        keys, values, masks, rare, rows, starts = self._countable
        counted = np.zeros(len(keys), dtype=np.intp)
        if len(rare):
            counted[rare] = np.add.reduceat(among.take(rows), starts, dtype=np.intp)
        for place, mask in masks:
            counted[place] = np.count_nonzero(among & mask)
        held = counted.tolist()
        return compress(zip(keys, values, held, strict=True), held)

    @cached_property
    def _countable(self) -> tuple[Any, ...]:
        """The groups, with those that are held as rows laid end to end, so that one pass counts them all."""
        held = [rows for _, rows in self.groups.values()]
        masks = [(place, rows) for place, rows in enumerate(held) if rows.dtype == bool]
        rare = np.flatnonzero([rows.dtype != bool for rows in held])
        starts = np.cumsum([0, *(len(held[place]) for place in rare)])[:-1]
        joined = np.concatenate([held[place] for place in rare] or [starts])
        return list(self.groups), [value for value, _ in self.groups.values()], masks, rare, joined, starts

    def containing(self, needle: str) -> Mask:
        return self._words.containing(needle) if needle else self.present

    def matching(self, pattern: str, deadline: float) -> Mask:
        started = time.thread_time()
        text, starts, owners = self._lines
        deadline += time.thread_time() - started  # building the index is no fault of the expression
        search = compile_regex(pattern).search
        found = np.zeros(len(self._cards), dtype=bool)
        line = 0
        while line < len(owners):
            if time.thread_time() > deadline:
                raise LIMITS.exceeded("regex_seconds", "The regular expression takes too many seconds")
            stop = min(line + _REGEX_CHUNK, len(owners))
            while line < stop and (match := search(text, starts[line], starts[stop] - 1)):
                line = bisect_right(starts, match.start())
                found[owners[line - 1]] = True
            line = stop
        return found

    @cached_property
    def _words(self) -> WordIndex:
        # NUL cannot be in a query, so it keeps a phrase from spanning two printings.
        return WordIndex(" \x00 ".join(map(fold, self._values(card))) for card in self._cards)

    @cached_property
    def _lines(self) -> tuple[bytes, Sequence[int], Sequence[int]]:
        """Every folded value on a line of its own, with each line's start and card."""
        text, starts, owners = bytearray(), array("Q", [0]), array("I")
        for row, card in enumerate(self._cards):
            for value in self._values(card):
                text += fold(show_value(value)).encode() + b"\n"
                starts.append(len(text))
                owners.append(row)
        return bytes(text), starts, owners


class Segment:
    """A fixed list of cards, with a column for each field that has been asked about."""

    def __init__(self, cards: Sequence[Card], readings: Readings | None = None) -> None:
        self.cards = cards
        self._readings = readings
        self._has_faces = any(card.faces for card in cards)
        self._columns: dict[tuple[str, bool], Column] = {}

    def column(self, field: Field, any_face: bool = False) -> Column:
        key = (field.key, any_face and self._has_faces and field.is_on_faces)
        return self._columns.get(key) or self._columns.setdefault(
            key,
            Column(field, self.cards, any_face=key[1], readings=None if field is NAME else self._readings),
        )

    @cached_property
    def _searched_names(self) -> Column:
        return Column(NAME, self.cards, any_face=self._has_faces, readings=_as_typed)

    def passing(self, test: Test, deadline: float, any_face: bool = False) -> Mask:
        """The cards that pass a test. The mask may be shared: never change it."""
        is_forgiving = any_face and test.field is NAME and test.kind == "contains"
        column = self._searched_names if is_forgiving else self.column(test.field, any_face)
        match test.kind:
            case "contains":
                return column.containing(test.operand)
            case "is":
                return column.equal_to(test.operand)
            case "matches":
                return column.matching(test.operand, deadline)
            case "has":
                return column.present
            case "compare":
                sign, other = test.operand
                if isinstance(other, Field):
                    return COMPARE[sign](column.numbers, self.column(other).numbers)
                return column.comparing(sign, other)
        raise ValueError(f"A column cannot answer a {test.kind} test.")


def _as_typed(name: str) -> list[str]:
    """A name, and the same without the punctuation inside its words: `Zar'kesh` and `Zarkesh`."""
    joined = _INSIDE_A_WORD.sub("", name)
    return [name] if joined == name else [name, joined]


def mask_of(rows: Sequence[int] | NDArray, size: int) -> Mask:
    mask = np.zeros(size, dtype=bool)
    mask[np.asarray(rows, dtype=np.intp)] = True
    return mask
