"""Keeping the garbage collector from stopping a worker for long.

A full collection walks every catalogue in memory, which takes a third of a second with a large game, and
Python starts one whenever enough objects have come and gone. So what a collection keeps is set aside, and is
walked again only once the heap has really grown. That also bounds the garbage that can hide in it.
"""

import gc
import sys

_OLDEST = 2
_GROWTH = 1.5
_QUICK_TO_WALK = 30_000  # objects


class ShortPauses:
    """For `gc.callbacks`."""

    def __init__(self) -> None:
        self._live_blocks = 0  # after the last collection of everything
        self._has_grown = False

    def __call__(self, phase: str, info: dict[str, int]) -> None:
        if not info["generation"]:
            return
        if phase == "start":
            self._has_grown = sys.getallocatedblocks() > _GROWTH * self._live_blocks
            if self._has_grown and info["generation"] == _OLDEST:
                gc.unfreeze()
        elif not self._has_grown:
            if len(gc.get_objects()) > _QUICK_TO_WALK:
                gc.freeze()
        elif info["generation"] == _OLDEST:  # freezing sooner would put that collection off for ever
            self._live_blocks = sys.getallocatedblocks()
            gc.freeze()
