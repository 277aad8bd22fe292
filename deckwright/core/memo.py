"""A small cache with a fixed size."""

import random
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")

_CHANCE = random.Random(0)


class Memo:
    """Results by key, at most `size` of them. Threads may share it: at worst both build.

    It forgets at random. Were it to forget the oldest, a loop over one key too many would never find any.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._results: dict[Hashable, Any] = {}

    def get(self, key: Hashable, build: Callable[[], T]) -> T:
        try:
            return self._results[key]
        except KeyError:
            pass
        result = build()
        if len(self._results) >= self._size:
            held = list(self._results)
            for stale in _CHANCE.sample(held, max(0, len(held) + 1 - self._size)):
                self._results.pop(stale, None)
        self._results[key] = result
        return result
