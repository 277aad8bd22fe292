"""Keeping the garbage collector from stopping a worker for long.

A full collection walks every catalogue in memory, which takes a third of a second with a large game, and
Python starts one whenever enough objects have come and gone. So what a collection keeps is set aside, and is
walked again only once the heap has really grown. That also bounds the garbage that can hide in it.
"""

import gc
import sys

_OLDEST = 2
_GROWTH = 1.5
_QUICK_TO_WALK = 60_000  # blocks; `gc.get_objects()` would break a tuple that another thread is building


class ShortPauses:
    """For `gc.callbacks`."""

    def __init__(self) -> None:
        self._live = 0  # blocks, after the last collection of everything
        self._aside = 0  # about how many are set aside
        self._has_grown = False

    def __call__(self, phase: str, info: dict[str, int]) -> None:
        if not info["generation"]:
            return
        blocks, is_full = sys.getallocatedblocks(), info["generation"] == _OLDEST
        if phase == "start":
            self._has_grown = blocks > _GROWTH * self._live
            if self._has_grown and is_full:
                gc.unfreeze()
        elif self._has_grown:
            if is_full:  # freezing sooner would put that collection off for ever
                self._live = self._aside = blocks
                gc.freeze()
        elif blocks > self._aside + _QUICK_TO_WALK:
            self._aside = blocks
            gc.freeze()
