"""The definitions that this process has read lately."""

from collections import OrderedDict
from collections.abc import Callable
from threading import Lock
from typing import Generic, TypeVar

T = TypeVar("T")


class RecentByText(Generic[T]):
    """Bounded by the texts' length too, as what is read from a text is in proportion to it."""

    def __init__(self, *, most: int, most_characters: int) -> None:
        self._most, self._most_characters = most, most_characters
        self._held: OrderedDict[str, T] = OrderedDict()
        self._keeping = Lock()

    def get(self, text: str, read: Callable[[], T]) -> T:
        with self._keeping:
            if (found := self._held.pop(text, None)) is not None:
                self._held[text] = found  # under this very string, whose next look-up compares no characters
                return found
        found = read()
        with self._keeping:
            held = self._held
            held[text] = found
            while len(held) > 1 and (len(held) > self._most or sum(map(len, held)) > self._most_characters):
                held.popitem(last=False)
        return found

    def clear(self) -> None:
        with self._keeping:
            self._held.clear()
