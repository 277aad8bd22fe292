"""Pages, faces, the schema and other reads, as multiples of `health/`, on the large catalogue."""

import json
import random
import re
import resource
import subprocess
import sys
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from benchmarks import large_catalogue
from benchmarks.harness import Result, Work, costs, health, report
from benchmarks.large_catalogue import GAME
from tests.sites.processes import ROOT, Client, Server, Site, temporary_site

PAGES = "/games/weiss-schwarz"
_DECKS, _RUNS = 200, 7
_SETUP = "import django; django.setup()"


def main() -> None:
    with temporary_site(DECKWRIGHT_RATE_LIMIT=str(10**9), DECKWRIGHT_RATE_LIMIT_HEAVY=str(10**9)) as site:
        site.environment["DECKWRIGHT_BUNDLED_GAMES"] = "on"
        large_catalogue.load(site)
        with site.serve() as server:
            cards = server.client().json(f"{GAME}/bulk/")
            work = _work(site, server, cards)
            measured = costs({"health": health(server), **{what: each for what, (each, _) in work.items()}})
        floor = measured["health"].cpu
        results = [
            Result(what, cpu / floor, at_most=target, detail=f"{cpu:.2f} and {floor:.2f} ms of CPU")
            for what, (_, target) in work.items()
            for cpu in [measured[what].cpu]
        ]
        report(f"Pages and other reads, times `health/`, on {len(cards):,} cards", results)
        report("`validate_deck`, over a bare `django.setup()`", _commands(site, cards))


def _work(site: Site, server: Server, cards: list[dict[str, Any]]) -> dict[str, tuple[Work, float | None]]:
    chance, owner = random.Random(1), server.client(site.token("builder"))

    def asking(paths: Sequence[str], *, each_first: bool = False, **headers: str) -> Work:
        client = Client(server.port, {name.replace("_", "-"): value for name, value in headers.items()})
        for path in paths if each_first else ():
            client.ok(path)
        return server, lambda number: client.ok(paths[number % len(paths)])

    decks = [f"/decks/{public_deck(owner, chance.sample(cards, 17))}/" for _ in range(_DECKS)]
    searches = [each.path(PAGES) for each in large_catalogue.searches(cards)]
    faces = re.findall(r'src="([^"]*face\.svg[^"]*)"', server.client().ok(f"{PAGES}/cards/").decode())
    session = f"sessionid={site.session('reader')}"
    return {
        "`named/` with a typo": (asking(_mistyped(server.client(), cards, chance)), 5),
        "The card browser's page": (asking(searches), 12),
        "A face drawn before": (asking(faces, each_first=True), 2),
        "A deck's page": (asking(decks, each_first=True), 20),
        "A deck's page, signed in": (asking(decks, Cookie=session), None),
        "A deck's page that nobody has seen": (asking([f"{deck}?seed=1" for deck in decks]), None),
        "The home page": (asking(["/"]), 15),
        "`/api/schema/`": (asking(["/api/schema/"]), 5),
        "Gzipped `bulk/` with no change": (asking([f"{GAME}/bulk/"], Accept_Encoding="gzip"), 20),
    }


def public_deck(owner: Client, cards: list[dict[str, Any]]) -> str:
    lines = [{"card": card["slug"], "quantity": 3} for card in cards]
    deck = {"game": "weiss-schwarz", "name": cards[0]["name"][:60], "cards": lines, "visibility": "public"}
    return owner.json("/api/v1/decks/", deck)["id"]


def _mistyped(client: Client, cards: list[dict[str, Any]], chance: random.Random) -> list[str]:
    """Names with a letter left out, doubled or swapped with the next, which still find their own card."""
    paths = []
    for card in chance.sample(cards, 2_000):
        name = card["name"]
        at = chance.randrange(len(name))
        slip = chance.choice(["", name[at] * 2 + name[at + 1 : at + 2], name[at : at + 2][::-1]])
        typed = name[:at] + (slip or name[at + 1 : at + 2]) + name[at + 2 :]
        status, content = client.send("GET", path := f"{GAME}/named/?name={quote(typed, safe='')}")
        if status == 200 and typed != name and json.loads(content)["slug"] == card["slug"]:
            paths.append(path)
    return paths


def _commands(site: Site, cards: list[dict[str, Any]]) -> list[Result]:
    large = site.folder / "deck.txt"
    large.write_text("".join(f"3 {card['slug']}\n" for card in cards[:: len(cards) // 16]))
    small = sorted((ROOT / "fixtures/monsuno/decks").iterdir())[0]
    commands = {
        "setup": [sys.executable, "-c", _SETUP],
        "A Monsuno deck": site.command("validate_deck", "monsuno", small),
        f"A deck in a game of {len(cards):,} cards": site.command("validate_deck", "weiss-schwarz", large),
    }
    environment = {
        **site.environment,
        "DJANGO_SETTINGS_MODULE": "config.settings",
        "OPENBLAS_NUM_THREADS": "1",
    }
    seconds = dict.fromkeys(commands, 0.0)
    for _ in range(_RUNS):
        for what, command in commands.items():
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            done = subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True)
            if done.returncode > 1 or (what != "setup" and "egal in" not in done.stdout):
                raise SystemExit(done.stdout + done.stderr)
            seconds[what] += (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before) / _RUNS
    floor = seconds.pop("setup")
    return [
        Result(what, each / floor, at_most=1.5, detail=f"{each:.2f} and {floor:.2f} s of CPU")
        for what, each in seconds.items()
    ]
