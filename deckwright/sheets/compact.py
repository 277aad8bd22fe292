"""Holding many rows' values in little memory. They stay ordinary dicts, strings and lists."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any, TypeVar, overload

from deckwright.drafts.printing_matching import Values
from deckwright.sheets.packed_text import TextPacker

T = TypeVar("T")
U = TypeVar("U")
_MOST_SHARED_KEYS = 29  # past which Python gives each dict its own
_MOST_RECENT = 5_000
_SHORT = 40


class SharedKeys:
    """Makes dicts of half the size: they hold their keys in common, as those of a class's objects do."""

    def __init__(self, names: Collection[str] = ()) -> None:
        self._start(names)

    def dict_of(self, pairs: Iterable[tuple[str, Any]]) -> Values:
        values = self._kind().__dict__
        values.update(pairs)
        return values

    def copy_of(self, values: Values) -> Values:
        """For rows whose keys are not known beforehand."""
        if not values.keys() <= self._names:
            if len(names := self._names | values.keys()) > _MOST_SHARED_KEYS:
                return values
            self._start(names)
        return self.dict_of(values.items())

    def _start(self, names: Collection[str]) -> None:
        self._names, self._kind = set(names), type("Row", (), {})
        self.dict_of((name, None) for name in names)


class Repeats:
    """Gives one object for equal texts that are met near each other, or are long and already `known`."""

    def __init__(self, known: Iterable[object] = ()) -> None:
        self._known = {each: each for each in known if type(each) is str and len(each) > _SHORT}
        self._recent: dict[Any, Any] = {}

    def texts(self, cells: Sequence[str]) -> list[str]:
        return list(map(self._room().setdefault, cells, cells))

    def value(self, value: Any) -> Any:
        """A list that comes back is shared, and must not be changed."""
        if type(value) is str:
            return self._known.get(value) or self._recent.get(value) or self._room().setdefault(value, value)
        return self._room().setdefault(tuple(value), value) if type(value) is list else value

    def _room(self) -> dict[Any, Any]:
        if len(self._recent) > _MOST_RECENT:
            self._recent.clear()
        return self._recent


class Compactor:
    """For the values of many stored cards, or of many printings."""

    def __init__(self) -> None:
        self._keys, self._repeats, self._packer = SharedKeys(), Repeats(), TextPacker()

    def __call__(self, values: Values) -> Values:
        if "text" in values:
            values = values | {"text": self._packer.pack(values["text"])}
        return self._keys.copy_of(dict(zip(values, map(self._repeats.value, values.values()), strict=True)))


class OnDemand(Sequence[U]):
    """A list whose items are made from smaller ones each time that they are asked for."""

    def __init__(self, make: Callable[[T], U], sources: Sequence[T]) -> None:
        self._make: Callable[[Any], U] = make
        self._sources: Sequence[Any] = sources

    def __len__(self) -> int:
        return len(self._sources)

    def __iter__(self) -> Iterator[U]:
        return map(self._make, self._sources)

    @overload
    def __getitem__(self, index: int) -> U: ...
    @overload
    def __getitem__(self, index: slice) -> list[U]: ...
    def __getitem__(self, index: int | slice) -> U | list[U]:
        found = self._sources[index]
        return list(map(self._make, found)) if isinstance(index, slice) else self._make(found)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)
