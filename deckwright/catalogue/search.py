"""The cards that a query selects, in a total order, a page at a time."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from deckwright.catalogue.catalogue import Catalogue
from deckwright.catalogue.columns import Mask
from deckwright.core.card import Card, Printing
from deckwright.core.memo import Memo
from deckwright.core.problems import placed
from deckwright.core.text import fold, natural_key
from deckwright.definition.values import show_value
from deckwright.query.binding import Vocabulary
from deckwright.query.fields import NAME, SLUG, STATE, Field, Figure
from deckwright.query.filters import read_filters
from deckwright.query.parser import check_text
from deckwright.query.tree import And, Or, Query, Test

Ordering = tuple[tuple[Field, bool], ...]  # each field, and whether it descends


class Results(Sequence[Card]):
    """A search's cards. Only the slice that is asked for is sorted.

    `ordering` reads like `-cost,name`; ties fall back on name, then slug. With none, cards whose
    names start with the query's words come first. Retired cards are left out, unless the query names
    a state or a slug, or `with_retired` is set.
    """

    def __init__(
        self,
        catalogue: Catalogue,
        query: Query,
        ordering: str = "",
        among: Mask | None = None,
        *,
        with_retired: bool = False,
        vocabulary: Vocabulary | None = None,
    ) -> None:
        self.catalogue = catalogue
        self.query = query
        self.vocabulary = vocabulary or catalogue.vocabulary
        self._ordering = read_ordering(catalogue, ordering, vocabulary)
        self.mask = catalogue.matching(query) if among is None else catalogue.matching(query) & among
        self.retired_left_out = 0
        if (unretired := catalogue.unretired) is not None and not (with_retired or _may_want_retired(query)):
            self.retired_left_out = int(np.count_nonzero(self.mask & ~unretired))
            self.mask = self.mask & unretired
        self._count = int(np.count_nonzero(self.mask))

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Any:
        return iter(self[:])

    @overload
    def __getitem__(self, index: int) -> Card: ...
    @overload
    def __getitem__(self, index: slice) -> list[Card]: ...
    def __getitem__(self, index: int | slice) -> Card | list[Card]:
        if not isinstance(index, slice):
            position = range(self._count)[index]
            return self[position : position + 1][0]
        start, stop, _ = index.indices(self._count)
        cards = self.catalogue.cards
        return [cards[row] for row in self._first_rows(stop)[start:stop].tolist()] if start < stop else []

    def printing_for(self, card: Card) -> Printing | None:
        """The printing that the search asked for, by its set, number, artist and so on; else None."""
        if not (tests := self._printing_tests):
            return None
        scored = [(sum(_passes(test, each) for test in tests), each) for each in card.printings]
        score, best = max(scored, key=lambda pair: pair[0], default=(0, None))
        return best if score else None

    @property
    def asks_for_printings(self) -> bool:
        return bool(self._printing_tests)

    @cached_property
    def _printing_tests(self) -> list[Test]:
        return list(_printing_tests(self.query))

    def _first_rows(self, count: int) -> NDArray[np.intp]:
        if not self._ordering or self._ordering == ((NAME, False),):
            by_name = self.catalogue.name_order
            places = (self.mask if by_name is None else self.mask[by_name]).nonzero()[0]
            if not self._ordering and (words := name_words(self.query)):
                low, high = places.searchsorted(prefix_range(self.catalogue, words))
                places = np.concatenate((places[low:high], places[:low][:count], places[high:][:count]))
            return places if by_name is None else by_name[places]
        order, ranks = _sorted_rows(self.catalogue, self._ordering)
        # Where most cards match, the page lies near the head of the order.
        reach = 4 * count * len(order) // self._count
        if reach < self._count:
            head = order[:reach]
            if len(rows := head[self.mask.take(head)]) >= count:
                return rows
        found = ranks.take(self.mask.nonzero()[0])
        if count < len(found):
            found = np.partition(found, count)[:count]
        found.sort()
        return order.take(found)


def search(
    catalogue: Catalogue,
    parameters: Iterable[tuple[str, Sequence[str]]],
    vocabulary: Vocabulary | None = None,
) -> Results:
    """The search that a URL's `q`, plain filters and `ordering` ask for, given as `request.GET.lists()`."""
    pairs = [(name, value) for name, values in parameters for value in values]
    query = read_filters(pairs, vocabulary or catalogue.vocabulary)
    return Results(catalogue, query, dict(pairs).get("ordering", ""), vocabulary=vocabulary)


def read_ordering(catalogue: Catalogue, text: str, vocabulary: Vocabulary | None = None) -> Ordering:
    if not text:
        return ()
    ordering: dict[Field, bool] = {}
    with placed(field="ordering"):
        check_text(text)
        for name in filter(None, map(str.strip, text.split(","))):
            key = name.removeprefix("-")
            field = (vocabulary and vocabulary.figure(key)) or catalogue.fields.require(key)
            ordering.setdefault(field, name.startswith("-"))
    return tuple(ordering.items())


def prefix_range(catalogue: Catalogue, prefix: str) -> tuple[int, int]:
    """The places in `folded_names` that start with a prefix. An exact match is the first of them."""
    names = catalogue.folded_names
    return bisect_left(names, prefix), bisect_left(names, prefix + "\U0010ffff")


def value_order(field: Field, value: Any) -> tuple[Any, ...]:
    """A sort key for one value: numbers, then symbols; declared choices as declared; text naturally."""
    if not isinstance(value, str):
        return (0, value)
    return (0, field.choices.index(value)) if value in field.choices else (1, natural_key(value))


def _may_want_retired(query: Query) -> bool:
    """`-is:preview` does not ask for them."""
    if isinstance(query, And | Or):
        return any(map(_may_want_retired, query.parts))
    return isinstance(query, Test) and query.field in (STATE, SLUG)


def _printing_tests(query: Query) -> Iterator[Test]:
    """What a query wants of a printing. What it leaves out picks none."""
    if isinstance(query, And | Or):
        for part in query.parts:
            yield from _printing_tests(part)
    elif isinstance(query, Test) and query.field.on_printing and query.kind in ("is", "contains"):
        yield query


def _passes(test: Test, printing: Printing) -> bool:
    values = test.field.on_one_printing(printing)
    if test.kind == "is":
        return test.operand in map(test.field.key_of, values)
    return any(test.operand in fold(value) for value in values)


def name_words(query: Query) -> str:
    """The words that a query looks for in names, with `search`'s name-or-text terms among them."""
    parts = query.parts if isinstance(query, And) else (query,)
    firsts = [part.parts[0] if isinstance(part, Or) and _one_operand(part) else part for part in parts]
    return " ".join(
        [
            test.operand
            for test in firsts
            if isinstance(test, Test) and test.field is NAME and test.kind == "contains"
        ]
    )


def _one_operand(query: Or) -> bool:
    return len({part.operand if isinstance(part, Test) else part for part in query.parts}) == 1


def _sorted_rows(catalogue: Catalogue, ordering: Ordering) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
    """Every row in this order, and each row's place in it."""

    def build() -> tuple[NDArray[np.intp], NDArray[np.int32]]:
        keys = [_sort_keys(catalogue, field, descending) for field, descending in reversed(ordering)]
        ties = [] if catalogue.name_order is None else [catalogue.name_order.argsort()]
        order = np.lexsort([*ties, *keys])
        ranks = np.empty(len(order), dtype=np.int32)
        ranks[order] = np.arange(len(order))
        return order, ranks

    if any(isinstance(field, Figure) for field, _ in ordering):
        return build()
    return catalogue.memo.get("orderings", lambda: Memo(size=12)).get(ordering, build)


def _sort_keys(catalogue: Catalogue, field: Field, descending: bool) -> NDArray[np.float64]:
    """A key by row that puts symbols after numbers, and absent values last, in either direction."""
    sign = -1 if descending else 1
    if field is NAME:
        by_name = catalogue.name_order
        return sign * (np.arange(len(catalogue)) if by_name is None else by_name.argsort()).astype(np.float64)
    if isinstance(field, Figure):
        return sign * field.numbers
    if field.kind == "number":
        numbers = catalogue.numbers(field)
        rest = np.where(catalogue.matching_rule(Test(field, "has")), np.finfo(np.float64).max, np.inf)
        return np.where(np.isnan(numbers), rest, sign * numbers)

    def places() -> NDArray[np.float64]:
        firsts = [values[0] if (values := field.values(card)) else None for card in catalogue.cards]
        keys = {value: natural_key(show_value(value)) for value in set(firsts) if value is not None}
        place = {key: index for index, key in enumerate(sorted(set(keys.values())))}
        return np.array([None if value is None else place[keys[value]] for value in firsts], dtype=np.float64)

    return np.nan_to_num(sign * catalogue.memo.get(("places", field.key), places), nan=np.inf)
