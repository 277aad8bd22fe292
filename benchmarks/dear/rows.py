"""Each dear input: how to set it up at a scale, and how to send it."""

import json
import math
import random
import resource
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import count
from urllib.parse import urlencode

from benchmarks import large_catalogue
from benchmarks.dear import files
from benchmarks.dear.stage import Account, Stage

_POLL_SECONDS = 0.1
_FREE_BYTES = 1_000_000  # that a file may grow to, on the full disk


@dataclass(frozen=True)
class Run:
    send: Callable[[], object]
    updates: tuple[str, str, str] | tuple[()] = ()  # the table and column that it sets, and in which game


@dataclass(frozen=True)
class Row:
    what: str
    prepare: Callable[[Stage, float], Run]
    repeats: bool = False  # it is quick, and can be sent again and again
    writes: bool = False  # it stores rows, so that others' saves may have to wait


def _sized(size: int, scale: float) -> int:
    return max(1, round(size * scale))


def _importing(stage: Stage, scale: float) -> Run:
    account, slug, size = stage.account(), stage.slug(), _sized(15_000, scale)
    account.define(files.definition(slug, cost="text"))
    start = account.importing(slug, "cards.csv", files.cards(size), Prefer="respond-async")
    savers = [stage.saver() for _ in range(3)]

    def send() -> None:
        job = f"/api/v1/jobs/{json.loads(start())['id']}/"
        while account.json(job)["can_cancel"]:  # until it takes the lock
            time.sleep(_POLL_SECONDS)
        with ThreadPoolExecutor(len(savers)) as threads:
            list(threads.map(lambda save: save(), savers))
        while account.json(job)["status"] == "running":
            time.sleep(_POLL_SECONDS)
        account.ask("GET", f"{job}result/")
        stage.imported.setdefault(size, []).append((account, slug))

    return Run(send)


def _retyping(stage: Stage, scale: float) -> Run:
    if spare := stage.imported.get(size := _sized(15_000, scale)):
        account, slug = spare.pop()
    else:
        slug = stage.game(account := stage.account(), files.cards(size), cost="text")
    body = {"yaml": files.definition(slug, cost="number"), "convert": True}
    return Run(
        partial(account.ask, "PATCH", f"/api/v1/games/{slug}/", body), ("cards_card", "attributes", slug)
    )


def _defining(stage: Stage, scale: float) -> Run:
    account, text = stage.account(), files.definition(stage.slug(), formats=_sized(100, scale), rules=198)

    def send() -> None:
        account.define(text)
        account.ask("GET", "/api/v1/games/")

    return Run(send)


def _rejudging(stage: Stage, scale: float) -> Run:
    account, size = stage.account(), _sized(10_000, scale)
    slug = stage.game(account, files.cards(100))
    lines = [{"card": f"Card {n}", "quantity": 2} for n in range(20)]
    deck = account.json("/api/v1/decks/", {"game": slug, "name": "A", "cards": lines, "visibility": "public"})
    stage.site.python(f"from benchmarks.dear.in_site import copy_deck; copy_deck({deck['id']!r}, {size})")

    def send() -> None:
        ban = {"name": "Ban", "starts_on": "2020-01-01", "banned": ["Card 0"]}
        account.ask("POST", f"/api/v1/games/{slug}/formats/f0/lists/", ban)
        found = json.loads(account.ask("GET", f"/api/v1/decks/?game={slug}&legal=false"))["count"]
        if not deck["legal"] or found != size:
            raise RuntimeError(f"The ban made {found:,} of {size:,} decks illegal.")

    return Run(send, ("decks_deck", "was_legal", slug))


def _pictured(account: Account, slug: str, image: bytes, cards: int) -> Callable[[], object]:
    sheet = "\n".join(["name,image", *(f"Card {n},{n}.png" for n in range(cards))]).encode()
    archive = files.zipped({sheet: ["cards.csv"], image: [f"{n}.png" for n in range(cards)]})
    return account.importing(slug, "cards.zip", archive)


def _scan(stage: Stage, scale: float) -> Run:
    account, slug, side = stage.account(), stage.slug(), math.sqrt(scale)
    account.define(files.definition(slug))
    _pictured(account, slug, files.png(_sized(5_300, side), _sized(7_500, side)), 1)()
    return Run(partial(account.ask, "GET", f"/games/{slug}/cards/card-0/face.png"))


def _cells(stage: Stage, scale: float) -> Run:
    rows = (f"Card {n}{',1' * 499}" for n in range(_sized(10_000, scale)))
    sheet = "\n".join([",".join(["name", *(f"c{n}" for n in range(499))]), *rows]).encode()
    return Run(stage.account().importing(stage.slug(), "cards.zip", files.zipped({sheet: ["cards.csv"]})))


def _sheets(stage: Stage, scale: float) -> Run:
    rows = (f"Card {n},{'a' * 4_790}" for n in range(_sized(10_000, min(scale, 1))))
    names = [f"cards{n}.csv" for n in range(_sized(10, max(scale, 1)))]
    archive = files.zipped({"\n".join(["name,text", *rows]).encode(): names})
    return Run(stage.account().importing(stage.slug(), "cards.zip", archive))


def _notes(stage: Stage, scale: float) -> Run:
    account, numbers = stage.account(), count()
    notes = f"[a]: https://example.com/{'a' * _sized(24_000, scale)}\n\n{'[a] ' * _sized(6_240, scale)}"
    deck = {"game": "monsuno", "name": "Notes", "list": "1 Lock", "visibility": "public"}
    key = account.json("/api/v1/decks/", deck)["id"]

    def send() -> None:
        account.ask("PATCH", f"/api/v1/decks/{key}/", {"notes": f"{notes}{next(numbers)}"})
        account.ask("GET", f"/decks/{key}/")

    return Run(send)


def _namesakes(stage: Stage, scale: float) -> Run:
    account = stage.account()
    slug = stage.game(account, files.cards(_sized(600, scale) + 1, "Token"), more="card_key: [name, cost]\n")
    body = {"list": "1 Token\n" * _sized(10, scale)}
    return Run(partial(account.ask, "POST", f"/api/v1/games/{slug}/validate/", body, error="ambiguous_card"))


def _real_cards(account: Account, size: int) -> list[dict]:
    pages = (urlencode({"page": n + 1, "page_size": 200}) for n in range(math.ceil(size / 200)))
    return [
        card for each in pages for card in account.json(f"{large_catalogue.GAME}/cards/?{each}")["results"]
    ]


def _room(stage: Stage, scale: float) -> Run:
    account = stage.account()
    cards = _real_cards(account, _sized(2_000, min(scale, 1)))
    lines = [{"card": cards[n % len(cards)]["slug"]} for n in range(_sized(2_000, scale))]
    return Run(partial(account.ask, "POST", f"{large_catalogue.GAME}/room/", {"cards": lines}))


def _unknown_names(stage: Stage, scale: float) -> Run:
    """Half are about as long as real names, which costs the most; half are as long as a name can be."""
    account, chance = stage.account(), random.Random(1)
    words = [word for card in _real_cards(account, 200) for word in card["name"].split()]
    names = [" ".join(chance.choices(words, k=100))[: 390 if n % 2 else 45] for n in range(_sized(50, scale))]
    body = {"cards": [{"card": name} for name in names]}
    return Run(partial(account.ask, "POST", f"{large_catalogue.GAME}/validate/", body, error="unknown_card"))


def _formats(stage: Stage, scale: float) -> Run:
    account = stage.account()
    slug = stage.game(account, files.cards(2_000), formats=_sized(25, scale))
    return Run(partial(account.ask, "GET", f"/games/{slug}/cards/card-0/"))


def _full_disk(stage: Stage, scale: float) -> Run:
    account, slug = stage.account(), stage.slug()
    account.define(files.definition(slug))
    upload = _pictured(account, slug, files.png(600, 840, level=0), _sized(20, scale))
    stage.site.python("from benchmarks.dear.in_site import empty_journal; empty_journal()")

    def send() -> None:
        with stage.capped(resource.RLIMIT_FSIZE, _FREE_BYTES):
            upload()
        raise RuntimeError("The images were stored, so the disk was not full.")

    return Run(send)


ROWS = {
    "import": Row("Importing 15,000 cards, with three saves behind it", _importing, writes=True),
    "retype": Row("Retyping an attribute on 15,000 cards", _retyping, writes=True),
    "yaml": Row("Creating a game from 1 MB of YAML, then listing the games", _defining, writes=True),
    "rejudge": Row("Rejudging 10,000 decks", _rejudging, writes=True),
    "scan": Row("`face.png` of a 5,300 × 7,500 scan", _scan, repeats=True),
    "cells": Row("A zip of 10,000 × 500 cells", _cells),
    "sheets": Row("A zip of ten 48 MB sheets", _sheets),
    "notes": Row("Saving and showing 49,000 characters that repeat a long link", _notes, repeats=True),
    "namesakes": Row("Ten lines of a name that 600 cards share", _namesakes, repeats=True),
    "room": Row("`room/` on 2,000 lines", _room, repeats=True),
    "names": Row("50 long unknown names", _unknown_names, repeats=True),
    "formats": Row("A card page with 25 formats", _formats, repeats=True),
    "disk": Row("An import of 20 images on a full disk", _full_disk),
}
