"""Each dear input at its size and at ten times that, with 1 GB for each of the server's processes."""

import math
import resource
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import NamedTuple

from benchmarks.dear.rows import ROWS, Row
from benchmarks.dear.stage import DATABASES, Refused, Stage, staged
from benchmarks.harness import Result, report

_MEMORY = 2**30
_REPEATED_SECONDS = 1  # CPU time is counted in hundredths of a second
_LOOK_SECONDS = 0.05


class Outcome(NamedTuple):
    seconds: float  # of CPU
    megabytes: float  # in the largest process, as often as it was looked at
    refusal: Refused | None

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s of CPU, {self.megabytes:,.0f} MB"


def main(rows: Sequence[str], databases: Sequence[str], scale: float) -> None:
    for database in databases:
        with staged(database) as stage, stage.capped(resource.RLIMIT_DATA, _MEMORY):
            results = [each for name in rows for each in _results(stage, ROWS[name], scale)]
        report(f"Dear inputs at ten times their size, in 1 GB, on {DATABASES[database]}", results)


def _results(stage: Stage, row: Row, scale: float) -> Iterator[Result]:
    once, tenfold = (_outcome(stage, row, scale * times) for times in (1, 10))
    if once.refusal:
        yield _refusal(row.what, once, once.refusal)
    elif tenfold.refusal:
        yield Result(f"{row.what}: seconds to serve", once.seconds, detail=str(once))
    if tenfold.refusal:
        yield _refusal(f"{row.what}, ten times over", tenfold, tenfold.refusal)
    else:
        growth = math.inf if once.refusal else tenfold.seconds / once.seconds
        yield Result(
            f"{row.what}: cost of ten times that", growth, at_most=12, detail=f"{tenfold}; and {once}"
        )


def _refusal(what: str, outcome: Outcome, refusal: Refused) -> Result:
    """One that names no limit, such as a 500 for want of memory, misses its target however quick it is."""
    seconds = outcome.seconds if refusal.limit else math.inf
    return Result(
        f"{what}: seconds to refuse", seconds, at_most=2, detail=f"{refusal.limit or refusal}; {outcome}"
    )


def _outcome(stage: Stage, row: Row, scale: float) -> Outcome:
    try:
        send, repeats = row.prepare(stage, scale).send, row.repeats
    except Refused as refusal:  # it could not even be set up
        send, repeats = refusal.again, False
    stage.start_job_process()
    if repeats:
        _refusal_of(send)  # builds the game's indexes
    cpu, largest = stage.cpu_seconds(), stage.largest_process_bytes()
    with ThreadPoolExecutor(1) as thread:
        sending = thread.submit(_send_for, _REPEATED_SECONDS * repeats, send)
        while wait([sending], _LOOK_SECONDS).not_done:
            largest = max(largest, stage.largest_process_bytes())
    sent, refused = sending.result()
    return Outcome((stage.cpu_seconds() - cpu) / sent, largest / 2**20, refused)


def _send_for(seconds: float, send: Callable[[], object]) -> tuple[int, Refused | None]:
    end, sent, refusal = time.perf_counter() + seconds, 1, _refusal_of(send)
    while time.perf_counter() < end:
        sent, refusal = sent + 1, _refusal_of(send) or refusal
    return sent, refusal


def _refusal_of(send: Callable[[], object]) -> Refused | None:
    try:
        send()
    except Refused as refusal:
        return refusal
    return None
