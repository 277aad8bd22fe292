"""Search, one card and autocomplete, beside Meilisearch, stock DRF and Datasette."""

import random
from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode, urlsplit

from benchmarks import large_catalogue, peers
from benchmarks.harness import Cost, Result, Work, costs, health, report
from benchmarks.large_catalogue import GAME, Search
from benchmarks.peers import meilisearch
from tests.sites.processes import Client, Server, temporary_site

_CHECKED = 25
_TYPED = 2000
_RICHER = "include=legalities,url,images"


def drf_path(search: Search) -> str:
    parameters = {"search": " ".join(search.words), "color": search.color, "level__lte": search.level}
    # Paging needs a total order, and this is the one that its index gives.
    return f"/cards/?{urlencode(parameters)}&ordering=-power,-level,-id"


def datasette_path(search: Search) -> str:
    parameters = {"_search": " ".join(search.words), "color__exact": search.color, "level__lte": search.level}
    return f"/peer/cards.json?{urlencode(parameters)}&_sort_desc=power&_size=50&_shape=objects&_nofacet=1"


def main() -> None:
    # Every request is counted by the throttle, as on a real site; the limit is just out of reach.
    with temporary_site(DECKWRIGHT_RATE_LIMIT=str(10**9)) as site:
        large_catalogue.load(site)
        with site.serve() as ours:
            cards, database = ours.client().json(f"{GAME}/bulk/"), site.folder / "peer.sqlite3"
            peers.write_database(database, cards)
            richer = ours.client().json(f"{GAME}/bulk/?{_RICHER}")
            with (
                peers.serve_drf(database) as drf,
                peers.serve_datasette(database) as datasette,
                meilisearch.serve(site.folder, {"cards": cards, "richer": richer}) as meili,
            ):
                measured = _measure(cards, ours, drf, datasette, meili)

    def ratio(what: str, slower: str, faster: str, **target: float) -> Result:
        one, other = measured[slower], measured[faster]
        detail = (
            f"CPU {one.cpu:.2f} and {other.cpu:.2f} ms; by the client's clock {one.wall / other.wall:.1f}"
        )
        return Result(what, one.cpu / other.cpu, detail=detail, **target)

    results = [
        ratio("Search: cost over Meilisearch's", "search", "meilisearch", at_most=0.8),
        ratio("The same, with `legalities`, `url` and `images`", "richer", "richer meilisearch", at_most=0.8),
        ratio("Search: rate over stock DRF's", "drf search", "search", at_least=15),
        ratio("Search: rate over Datasette's", "datasette search", "search", at_least=8),
        ratio("Search: cost over `health/`", "search", "health", at_most=2),
        ratio("The same, with `legalities`, `url` and `images`", "richer", "health"),
        ratio("One card: rate over stock DRF's", "drf card", "card", at_least=4),
        ratio("Autocomplete: rate over stock DRF's", "drf autocomplete", "autocomplete", at_least=5),
    ]
    report(f"Search, on {len(cards):,} cards", results)


def _measure(
    cards: list[dict[str, Any]], ours: Server, drf: Server, datasette: Server, meili: Server
) -> dict[str, Cost]:
    chance = random.Random(1)
    searches = large_catalogue.searches(cards)
    slugs = [card["slug"] for card in chance.sample(cards, len(cards))]
    typed = sorted({card["name"].split()[0][: chance.randint(2, 7)] for card in cards})
    typed = [text for text in chance.sample(typed, len(typed)) if text.isascii() and text.isalnum()]
    typed = _completed_alike(typed[:_TYPED], ours.client(), drf.client())
    for search in searches[:_CHECKED]:
        _check_search(search, ours.client(), drf.client(), datasette.client(), meili.client())
    for slug in slugs[:_CHECKED]:
        if (
            ours.client().json(f"{GAME}/cards/{slug}/")["text"]
            != drf.client().json(f"/cards/{slug}/")["text"]
        ):
            raise SystemExit(f"The servers disagree on the card {slug}.")

    def work(server: Server, items: list[Any], path: Callable[[Any], str]) -> Work:
        client, paths = server.client(), list(map(path, items))
        return server, lambda number: client.ok(paths[number % len(paths)])

    return costs(
        {
            "health": health(ours),
            "search": work(ours, searches, Search.path),
            "richer": work(ours, searches, lambda search: f"{search.path()}&{_RICHER}"),
            "meilisearch": work(meili, searches, meilisearch.path),
            "richer meilisearch": work(meili, searches, lambda search: meilisearch.path(search, "richer")),
            "drf search": work(drf, searches, drf_path),
            "datasette search": work(datasette, searches, datasette_path),
            "card": work(ours, slugs, f"{GAME}/cards/{{}}/".format),
            "drf card": work(drf, slugs, "/cards/{}/".format),
            "autocomplete": work(ours, typed, f"{GAME}/autocomplete/?q={{}}".format),
            "drf autocomplete": work(drf, typed, "/cards/autocomplete/?q={}".format),
        }
    )


def _check_search(search: Search, ours: Client, drf: Client, datasette: Client, meili: Client) -> None:
    """All four give the same cards, in the same order of power."""
    found = [
        _every_page(ours, search.path(), "results", "next"),
        _every_page(drf, drf_path(search), "results", "next"),
        _every_page(datasette, datasette_path(search), "rows", "next_url"),
        meili.json(meilisearch.path(search, size=20_000))["hits"],
    ]
    slugs = [sorted(card["slug"] for card in cards) for cards in found]
    powers = [[card.get("attributes", card).get("power") for card in cards] for cards in found]
    numbers = [[power for power in each if isinstance(power, int)] for each in powers]
    if any(each != slugs[0] for each in slugs) or any(each != numbers[0] for each in numbers):
        raise SystemExit(f"The servers disagree on {search}: {[len(set(each)) for each in slugs]} cards.")


def _completed_alike(typed: list[str], ours: Client, drf: Client) -> list[str]:
    """Only Deckwright folds accents and curly quotes, so a few texts get other names, and are left out."""
    alike = [
        text
        for text in typed
        if {card["name"] for card in ours.json(f"{GAME}/autocomplete/?q={text}")["results"]}
        == {card["name"] for card in drf.json(f"/cards/autocomplete/?q={text}")}
    ]
    if len(alike) < len(typed) * 0.7:
        raise SystemExit(f"The servers complete only {len(alike)} of {len(typed)} texts alike.")
    print(f"Autocomplete is measured on the {len(alike):,} of {len(typed):,} texts that both complete alike.")
    return alike


def _every_page(client: Client, path: str, rows: str, link: str) -> list[dict[str, Any]]:
    cards = []
    while path:
        page = client.json(path)
        cards += page[rows]
        path = page[link] and urlsplit(page[link])._replace(scheme="", netloc="").geturl()
    return cards
