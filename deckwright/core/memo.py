"""A small cache with a fixed size."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    """Results by key, forgetting the oldest past `size`. Threads may share it: at worst both build."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._results: dict[Hashable, Any] = {}

    def get(self, key: Hashable, build: Callable[[], T]) -> T:
        try:
            return self._results[key]
        except KeyError:
            pass
        result = self._results[key] = build()
        for stale in list(self._results)[: -self._size]:
            self._results.pop(stale, None)
        return result
