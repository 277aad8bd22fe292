"""A move late in a long match, and searches while many browsers wait for a move."""

import asyncio
import multiprocessing
import random
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from typing import Any

from benchmarks import large_catalogue
from benchmarks.harness import Result, report
from tests.sites.processes import Client, Server, temporary_site

MATCHES = "/api/v1/matches/"
_BROWSERS, _LOOK_SECONDS = 200, 0.6  # as `play.js` has it
_ROUNDS, _ROUND_SECONDS = 4, 3
_TIMED_MOVES, _MATCHES = 8, 12


def main() -> None:
    with temporary_site() as site:
        site.manage("load_game", "monsuno")
        large_catalogue.load(site)
        with site.serve() as server:
            results = [_late_move(server, "Monsuno", {}), _late_move(server, "A table", {"table": True})]
            results.append(_beside_waiting(server))
    report("Matches with friends", results)


class _Match:
    """Two friends who never end it: in Monsuno they only recover, and at a table they do anything else."""

    def __init__(self, client: Client, seed: int, **options: Any) -> None:
        made = client.json(
            MATCHES, {"game": "monsuno", "players": ["person", "friend"], "seed": seed, **options}
        )
        self.client, self.path, self.chance = client, f"{MATCHES}{made['id']}/", random.Random(seed)
        joined = client.json(f"{self.path}join/", {"invitation": made["invitations"][0]})
        self.keys = [made["seat_key"], joined["seat_key"]]

    def move(self) -> float:
        """The seconds that it took."""
        self.keys.reverse()
        if not (actions := self.client.json(f"{self.path}?seat_key={self.keys[0]}")["actions"]):
            return self.move()
        by_verb: dict[str, list[str]] = {}
        for action in actions:
            by_verb.setdefault(action["id"].split(".")[1].partition(":")[0], []).append(action["id"])
        verbs = (
            ["recover"]
            if "recover" in by_verb
            else [each for each in by_verb if each not in ("concede", "copy")]
        )
        chosen = self.chance.choice(by_verb[self.chance.choice(verbs + ["move"] * 8 * ("move" in by_verb))])
        started = time.perf_counter()
        self.client.ok(f"{self.path}actions/?seat_key={self.keys[0]}", {"action": chosen})
        return time.perf_counter() - started


def _late_move(server: Server, what: str, options: dict[str, Any]) -> Result:
    """Moves of the long match take turns with those of short ones."""
    long, early, late = _Match(server.client(), 0, **options), [], []
    for _ in range(1_000):
        long.move()
    for seed in range(_MATCHES):
        short = _Match(long.client, seed, **options)
        for number in range(6 + _TIMED_MOVES):
            if (seconds := short.move()) and number >= 6:
                early.append(seconds)
                late.append(long.move())
    one, other = statistics.median(late), statistics.median(early)
    detail = f"{1000 * one:.1f} and {1000 * other:.1f} ms"
    return Result(
        f"{what}: a move at action 1,000, over one at action 10", one / other, at_most=2, detail=detail
    )


def _beside_waiting(server: Server) -> Result:
    client = server.client()
    paths = cycle(
        each.path() for each in large_catalogue.searches(client.json(f"{large_catalogue.GAME}/bulk/"))
    )
    watched = [f"{_Match(client, seed).path}revision/" for seed in range(_BROWSERS)]

    def searching() -> list[float]:
        times, end = [], time.perf_counter() + _ROUND_SECONDS
        while (started := time.perf_counter()) < end:
            client.ok(next(paths))
            times.append(time.perf_counter() - started)
        return times

    searching()
    alone, beside = [], []
    for _ in range(_ROUNDS):
        alone += searching()
        with _waiting(server.port, watched):
            beside += searching()
    one, other = statistics.fmean(beside), statistics.fmean(alone)
    detail = f"a mean of {1000 * one:.2f} and {1000 * other:.2f} ms"
    return Result(
        f"A search while {_BROWSERS} browsers wait, over one alone", one / other, at_most=1.2, detail=detail
    )


@contextmanager
def _waiting(port: int, paths: list[str]) -> Iterator[None]:
    browsers = multiprocessing.Process(target=_look_for_ever, args=(port, paths))
    browsers.start()
    time.sleep(2 * _LOOK_SECONDS)
    try:
        yield
        if not browsers.is_alive():
            raise RuntimeError("A waiting browser was refused.")
    finally:
        browsers.kill()


def _look_for_ever(port: int, paths: list[str]) -> None:
    async def look(number: int, path: str) -> None:
        await asyncio.sleep(_LOOK_SECONDS * number / len(paths))
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while True:
            writer.write(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            if b'"revision"' not in await reader.readuntil(b"}"):
                raise RuntimeError(f"{path} was refused.")
            await asyncio.sleep(_LOOK_SECONDS)

    async def every() -> None:
        await asyncio.gather(*(look(*each) for each in enumerate(paths)))

    asyncio.run(every())
