"""What others wait for a search or a save, while one account sends each dear input."""

import json
import math
import statistics
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import cycle

from benchmarks import large_catalogue
from benchmarks.dear.rows import ROWS, Row, Run
from benchmarks.dear.stage import DATABASES, Refused, Stage, staged
from benchmarks.harness import Result, report

_SEARCH_GAP, _SAVE_GAP = 0.01, 0.05  # seconds
_REPEAT_GAP = 0.1  # an account's ordinary rate
_IDLE_SECONDS, _REPEATED_SECONDS = 5, 4


def main(rows: Sequence[str], databases: Sequence[str], scale: float) -> None:
    for database in databases:
        with staged(database) as stage:
            results = _measure(stage, [ROWS[name] for name in rows], scale)
        report(f"While one account sends a dear input, on {DATABASES[database]}", results)


def _measure(stage: Stage, rows: list[Row], scale: float) -> list[Result]:
    search = _searcher(stage)
    idle = _searches_during(lambda: time.sleep(_IDLE_SECONDS), search)
    beside = [_searches_during(_sending(stage, row, scale), search) for row in rows]
    usual = _slowest_percent(idle + _searches_during(lambda: time.sleep(_IDLE_SECONDS), search))
    results = [
        Result(
            f"{row.what}: the slowest 1% of searches, over an idle site's",
            _slowest_percent(waits) / usual,
            at_most=5,
            detail=f"{1000 * _slowest_percent(waits):.1f} and {1000 * usual:.1f} ms; {len(waits):,} searches",
        )
        for row, waits in zip(rows, beside, strict=True)
    ]
    return results + [_save_wait(stage, row, scale) for row in rows if row.writes]


def _searcher(stage: Stage) -> Callable[[], object]:
    visitor = stage.server.client()
    paths = cycle(
        each.path() for each in large_catalogue.searches(visitor.json(f"{large_catalogue.GAME}/bulk/"))
    )
    for _ in range(50):
        visitor.ok(next(paths))
    return lambda: visitor.ok(next(paths))


def _sending(stage: Stage, row: Row, scale: float) -> Callable[[], None]:
    """A row, set up. A quick one is sent once to build the game's indexes, and then for some seconds."""
    run = row.prepare(stage, scale)
    stage.start_job_process()
    if not row.repeats:
        return lambda: _send(run)
    _send(run)

    def repeat() -> None:
        started = time.perf_counter()
        while (sent := time.perf_counter()) < started + _REPEATED_SECONDS:
            _send(run)
            time.sleep(max(0, sent + _REPEAT_GAP - time.perf_counter()))

    return repeat


def _send(run: Run) -> None:
    try:
        run.send()
    except Refused as refusal:
        if not refusal.limit:
            raise


def _searches_during(work: Callable[[], object], search: Callable[[], object]) -> list[float]:
    """Each is timed from when it was due, so a stall counts against every search that it holds up."""

    def keep_searching(end: Future[float]) -> list[float]:
        waits, due = [], time.perf_counter()
        while not (waits and end.done() and due > end.result()):
            time.sleep(max(0, due - time.perf_counter()))
            search()
            waits.append(time.perf_counter() - due)
            due += _SEARCH_GAP
        return waits

    return _beside(work, keep_searching)


def _saves_during(work: Callable[[], object], save: Callable[[], object]) -> list[float]:
    def keep_saving(end: Future[float]) -> list[float]:
        times = []
        while not (times and end.done()):
            started = time.perf_counter()
            save()
            times.append(time.perf_counter() - started)
            time.sleep(_SAVE_GAP)
        return times

    return _beside(work, keep_saving)


def _beside(work: Callable[[], object], measure: Callable[[Future[float]], list[float]]) -> list[float]:
    """Measure in a thread, which is told when the work ended."""
    end = Future[float]()
    with ThreadPoolExecutor(1) as thread:
        measured = thread.submit(measure, end)
        try:
            work()
        finally:
            end.set_result(time.perf_counter())
        return measured.result()


def _save_wait(stage: Stage, row: Row, scale: float) -> Result:
    """On a run of its own, so that these saves add nothing to the searches' times."""
    run, save = row.prepare(stage, scale), stage.saver()
    last = json.loads(stage.site.python("from benchmarks.dear.in_site import last_ids; last_ids()"))
    stage.start_job_process()
    usual = statistics.median(_saves_during(lambda: time.sleep(1), save))
    wait = max(0, max(_saves_during(run.send, save)) - usual)
    bare = float(
        stage.site.python(
            f"from benchmarks.dear.in_site import write_bare; write_bare({last}, *{run.updates})"
        )
    )
    return Result(
        f"{row.what}: a save's longest wait, over writing those rows with bare SQL",
        wait / bare,
        at_most=2,
        detail=f"{1000 * wait:,.0f} and {1000 * bare:,.0f} ms; a save alone takes {1000 * usual:.0f} ms",
    )


def _slowest_percent(times: list[float]) -> float:
    """The quickest of the slowest 1%."""
    return sorted(times)[-math.ceil(len(times) / 100)]
