"""Small caches with a fixed size."""

import random
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

T = TypeVar("T")

_CHANCE = random.Random(0)
_BATCHES = 100


class Memo:
    """Results by key, at most `size` of them. Threads may share it: at worst both build.

    It forgets at random. Were it to forget the oldest, a loop over one key too many would never find any.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._results: dict[Hashable, Any] = {}
        self.held = self._results.get  # for a hot loop, where making `build` would be most of the cost

    def get(self, key: Hashable, build: Callable[[], T]) -> T:
        try:
            return self._results[key]
        except KeyError:
            pass
        result = build()
        if len(self._results) >= self._size:
            held = list(self._results)
            spare = self._size // _BATCHES  # or a large one would list its keys at every miss
            for stale in _CHANCE.sample(held, min(len(held), max(0, len(held) + 1 + spare - self._size))):
                self._results.pop(stale, None)
        self._results[key] = result
        return result


class ByteMemo(Generic[T]):
    """Contents by key, within so many bytes in all. It forgets what was used longest ago."""

    _OVERHEAD = 400  # an entry's key and bookkeeping

    def __init__(self, most_bytes: int, size_of: Callable[[Any], int] = len) -> None:
        self._most, self._used, self._size_of = most_bytes, 0, size_of
        self._contents: OrderedDict[Hashable, T] = OrderedDict()
        self._lock = threading.Lock()

    def held(self, key: Hashable) -> T | None:
        with self._lock:
            if (content := self._contents.get(key)) is not None:
                self._contents.move_to_end(key)
            return content

    def get(self, key: Hashable, build: Callable[[], T]) -> T:
        return self.put(key, build()) if (content := self.held(key)) is None else content

    def put(self, key: Hashable, content: T) -> T:
        with self._lock:
            if (old := self._contents.pop(key, None)) is not None:
                self._used -= self._size_of(old) + self._OVERHEAD
            self._contents[key] = content
            self._used += self._size_of(content) + self._OVERHEAD
            while self._used > self._most:
                self._used -= self._size_of(self._contents.popitem(last=False)[1]) + self._OVERHEAD
        return content
