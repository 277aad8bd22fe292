"""Suggestions on the VTES winners; and collections and the metagame, with 10,000 decks and with 100,000."""

import json
import random
import statistics
import time
import tracemalloc
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from datetime import date, timedelta

from benchmarks.harness import Result, Work, costs, health, report
from benchmarks.real_games import converted, load
from deckwright import DeckList
from deckwright.usage.learning import learn
from deckwright.usage.played import PlayedDeck, tabulate
from tests.sites.processes import SHARED_DATA, Client, Server, Site, temporary_site

_HELD_OUT, _HIDDEN, _SHOWN = 500, 5, 10
_FEW = 300
_SIZES = (10_000, 100_000)
_VTES, _NETRUNNER = "/api/v1/games/vtes", "/api/v1/games/netrunner"

Trial = tuple[list[dict], set[str]]  # a deck's lines without its hidden cards, and their slugs


def main() -> None:
    report("Suggestions, on the VTES tournament winners", _suggestions())
    report("Collections and the metagame: 100,000 decks over 10,000", _growth())


def _suggestions() -> list[Result]:
    """Through `import_decks` and `suggest/`, so that the rules and the reasons have their say."""
    game, chance = load("vtes"), random.Random(1)
    archive = json.loads((SHARED_DATA / "vtes" / "decks.converted.json").read_bytes())["decks"]
    dated = [(each["date"], converted(game, each)) for each in sorted(archive, key=lambda each: each["date"])]
    earlier, trials = dated[:-_HELD_OUT], [_trial(deck, chance) for _, deck in dated[-_HELD_OUT:]]
    results = []
    for decks, target in ((earlier, 0.55), (earlier[-_FEW:], None)):
        with temporary_site() as site:
            _import(site, decks)
            with site.serve() as server:
                client = server.client()
                share = _hits(trials, lambda lines, client=client: _suggested(client, lines))
                detail = f"the most popular cards give {_hits(trials, _most_popular(decks)):.3f}"
                what = f"Hidden cards among the top {_SHOWN}, from {len(decks):,} decks"
                results += [
                    Result(what, share, at_least=target, detail=detail),
                    _cost(server, trials, len(decks)),
                ]
    return [*results, _memory(earlier[-_FEW:])]


def _trial(deck: DeckList, chance: random.Random) -> Trial:
    hidden = set(chance.sample(sorted({entry.card.slug for entry in deck.entries}), _HIDDEN))
    return [
        {"card": each.card.slug, "quantity": each.quantity}
        for each in deck.entries
        if each.card.slug not in hidden
    ], hidden


def _import(site: Site, decks: Sequence[tuple[str, DeckList]]) -> None:
    bodies = [
        {"owner": f"player{n}", "created_at": day, "cards": deck.as_json()}
        for n, (day, deck) in enumerate(decks)
    ]
    site.manage("load_game", "vtes")
    site.manage("import_cards", "vtes", SHARED_DATA / "vtes")
    (site.folder / "decks.json").write_text(json.dumps(bodies))
    site.manage("import_decks", "vtes", site.folder / "decks.json")


def _suggested(client: Client, lines: list[dict]) -> list[str]:
    return [
        each["card"]
        for each in client.json(f"{_VTES}/suggest/", {"cards": lines, "limit": _SHOWN})["results"]
    ]


def _most_popular(decks: Sequence[tuple[str, DeckList]]) -> Callable[[list[dict]], list[str]]:
    ranked = [
        slug
        for slug, _ in Counter(each.card.slug for _, deck in decks for each in deck.entries).most_common(200)
    ]
    return lambda lines: [slug for slug in ranked if all(slug != line["card"] for line in lines)][:_SHOWN]


def _hits(trials: Sequence[Trial], suggest: Callable[[list[dict]], list[str]]) -> float:
    return statistics.mean(len(hidden.intersection(suggest(lines))) / _HIDDEN for lines, hidden in trials)


def _cost(server: Server, trials: Sequence[Trial], decks: int) -> Result:
    client, bodies = server.client(), [json.dumps({"cards": lines}).encode() for lines, _ in trials]
    work = (server, lambda number: client.ok(f"{_VTES}/suggest/", bodies[number % len(bodies)]))
    cost = costs({"health": health(server), "suggest": work})
    floor, asked = cost["health"].cpu, cost["suggest"].cpu
    what = f"A suggestion request, times `health/`, with {decks:,} decks"
    return Result(what, asked / floor, at_most=6, detail=f"{asked:.3f} and {floor:.3f} ms of CPU")


def _memory(decks: Sequence[tuple[str, DeckList]]) -> Result:
    def peak(spread: int) -> int:
        tracemalloc.start()
        lines = (
            [(each.card.id * spread, each.zone, each.quantity) for each in deck.entries] for _, deck in decks
        )
        learn(tabulate(PlayedDeck(n, n, "", date.min, each) for n, each in enumerate(lines)))
        highest = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return highest

    usual, spread = peak(1), peak(100)
    what = "Memory to learn the same decks from a catalogue 100 times the size"
    return Result(
        what, spread / usual, at_most=1.1, detail=f"{spread / 2**20:.0f} and {usual / 2**20:.0f} MB"
    )


def _growth() -> list[Result]:
    with ExitStack() as stack:
        sites, seconds = [stack.enter_context(temporary_site()) for _ in _SIZES], []
        for site, size in zip(sites, _SIZES, strict=True):
            site.load_netrunner()
            site.python(f"from benchmarks.deck_copies import store; store({size})")
            site.manage("rejudge")
            started = time.perf_counter()
            site.python("from benchmarks.deck_copies import learn_them; learn_them()")
            seconds.append(time.perf_counter() - started)
        servers = [stack.enter_context(site.serve()) for site in sites]
        players = [_player(*pair) for pair in zip(sites, servers, strict=True)]
        kinds: dict[str, Callable[[int], str]] = {
            "Decks I can build": lambda n: f"/games/netrunner/collection/decks/?page={n % 5 + 1}",
            "The metagame page": lambda n: "/games/netrunner/metagame/",
            "The metagame page, for a period that nobody has asked for": (
                lambda n: f"/games/netrunner/metagame/?since={date(2010, 1, 1) + timedelta(days=n)}"
            ),
            "A card's share, and what it is played with": lambda n: f"{_NETRUNNER}/cards/sure_gamble/usage/",
        }
        results = []
        for what, address in kinds.items():
            work: dict[str, Work] = {
                str(n): (server, lambda number, client=client, address=address: client.ok(address(number)))
                for n, (server, client) in enumerate(zip(servers, players, strict=True))
            }
            few, many = (each.cpu for each in costs(work, rounds=3, warm_up=3).values())
            results.append(Result(what, many / few, at_most=3, detail=f"{many:.1f} and {few:.1f} ms"))
    detail = f"{seconds[1]:.1f} and {seconds[0]:.1f} s"
    return [
        *results,
        Result("Learning, with the start of its process", seconds[1] / seconds[0], detail=detail),
    ]


def _player(site: Site, server: Server) -> Client:
    """Signed in, and owning every other box."""
    client = server.client(site.token("collector"))
    codes = [each["code"] for each in client.json(f"{_NETRUNNER}/sets/?page_size=200")["results"]]
    client.ok(f"{_NETRUNNER}/collection/", {"sets": dict.fromkeys(codes[::2], 1)}, "PUT")
    client.headers = {"Cookie": f"sessionid={site.session('collector')}"}
    if client.json(f"{_NETRUNNER}/metagame/")["decks"] < _SIZES[0] // 2:
        raise RuntimeError("The decks were not learnt.")
    return client
