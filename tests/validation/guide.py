"""Reading the examples in docs/games.md."""

import re

from tests.support import ROOT

GUIDE = (ROOT / "docs" / "games.md").read_text(encoding="utf-8")


def example(language, text=GUIDE):
    """The first block of code in a language."""
    return re.search(rf"```{language}\n(.*?)```", text, re.DOTALL)[1]


def lines_of(deck):
    """`3 Skiff, 1 Cutter @maybe` as the API's cards."""
    found = [re.fullmatch(r"(\d+) (.+?)(?: @(\w+))?", line) for line in deck.split(", ") if line]
    return [{"card": match[2], "quantity": int(match[1]), "zone": match[3]} for match in found]
