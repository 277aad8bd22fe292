"""Games are data: outside the playtest engines, the platform names no game and no card."""

import csv
import json
import re

from deckwright.core.text import fold
from tests.support import ROOT

GAMES = ["netrunner", "monsuno", "vanguard", "cardfight", "batman", "agimat", "foldabot", "bloon"]


def platform():
    paths = [
        path
        for path in (ROOT / "deckwright").rglob("*")
        if path.suffix in (".py", ".html", ".js", ".css", ".txt")
    ]
    files = {path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8") for path in paths}
    return {
        name: fold(text)
        for name, text in files.items()
        if not name.startswith("deckwright/playtest/engines/")
    }


def mentions(names):
    """Where names occur, in any spelling. One-word names are skipped, as most are ordinary words."""
    wanted = {" ".join(words) for name in names if len(words := re.findall(r"[^\W_]+", fold(name))) > 1}
    longest, found = max(name.count(" ") for name in wanted) + 1, set()
    for file, text in platform().items():
        for clause in re.split(r"[^\w '-]", text):
            words = re.findall(r"[^\W_]+", clause)
            runs = {
                " ".join(words[at : at + size]) for size in range(2, longest + 1) for at in range(len(words))
            }
            found |= {(file, name) for name in runs & wanted}
    return sorted(found)


def test_no_game_is_named():
    assert [(file, game) for file, text in platform().items() for game in GAMES if game in text] == []


def test_no_bundled_card_is_named():
    sheets = [path.read_text(encoding="utf-8-sig").splitlines() for path in ROOT.glob("fixtures/*/cards.csv")]
    assert mentions(row["name"] for sheet in sheets for row in csv.DictReader(sheet)) == []


def test_no_netrunner_card_is_named(shared_data):
    cards = [json.loads(path.read_bytes()) for path in (shared_data / "netrunner" / "cards").iterdir()]
    assert mentions(name for card in cards for name in (card["title"], card["title"].partition(":")[0])) == []
