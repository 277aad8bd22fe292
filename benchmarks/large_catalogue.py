"""The Weiss Schwarz catalogue, and thousands of different searches of it."""

import itertools
import json
import random
import re
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

from tests.sites.processes import SHARED_DATA, Site

GAME = "/api/v1/games/weiss-schwarz"
FILES = SHARED_DATA / "weiss-schwarz"
_LEAST_MATCHES = 600  # before the other filters, so that most searches fill their page


class Search(NamedTuple):
    words: tuple[str, ...]
    color: str
    level: int

    def path(self, game: str = GAME) -> str:
        query = " ".join(f"text:{word}" for word in self.words)
        parameters = {"q": f"{query} color:{self.color} level<={self.level}", "ordering": "-power"}
        return f"{game}/cards/?{urlencode(parameters)}"


def load(site: Site, times: int = 1) -> None:
    """With `times`, each card comes again under further codes and names."""
    site.manage("load_game", Path(__file__).parent / "weiss-schwarz")
    site.manage("import_cards", "weiss-schwarz", FILES)
    rows = [row for path in sorted(FILES.glob("*.json")) for row in json.loads(path.read_bytes())]
    for copy in range(1, times):
        path = site.folder / "copies.json"
        path.write_text(
            json.dumps(
                [{**row, "code": f"{row['code']}-{copy}", "name": f"{row['name']} {copy}"} for row in rows]
            )
        )
        site.manage("import_cards", "weiss-schwarz", path)


def searches(cards: list[dict[str, Any]]) -> list[Search]:
    """One or two common words of card text, a colour and a level.

    Datasette finds whole words, and the others any part of one, so only words on which they agree are used.
    """
    holders: defaultdict[str, set[int]] = defaultdict(set)
    for row, card in enumerate(cards):
        for word in re.findall(r"[^\W_]+", card["text"].lower()):
            holders[word].add(row)
    words = [
        word
        for word, rows in sorted(holders.items())
        if word.isascii() and word.isalpha() and len(word) > 3 and len(rows) >= _LEAST_MATCHES
        if all(holders[other] <= rows for other in holders if word in other)
    ]
    pairs = [
        pair
        for pair in itertools.combinations(words, 2)
        if len(holders[pair[0]] & holders[pair[1]]) >= _LEAST_MATCHES
    ]
    choices = itertools.product([*zip(words), *pairs], ("RED", "BLUE", "YELLOW", "GREEN"), range(4))
    found = list(itertools.starmap(Search, choices))
    random.Random(1).shuffle(found)
    return found
