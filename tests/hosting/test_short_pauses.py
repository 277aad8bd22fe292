"""A worker's collections skip what it keeps, and still free what it has dropped."""

import subprocess
import sys

# In a process of its own, as it changes the collector.
SCRIPT = """
import gc, sys, weakref
from config.short_pauses import ShortPauses

class Cycle:
    def __init__(self, size):
        self.itself, self.parts = self, [[] for _ in range(size)]

gc.callbacks.append(ShortPauses())
kept = Cycle(200_000)
gc.collect()
walked, dropped = len(gc.get_objects()), weakref.ref(kept)
for _ in range(20):
    kept = Cycle(200_000)
print(walked <= 30_000, dropped() is None, sys.getallocatedblocks() < 5 * 200_000)
"""


def test_what_is_kept_is_not_walked_again_until_the_heap_grows():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT], text=True).split() == ["True"] * 3
