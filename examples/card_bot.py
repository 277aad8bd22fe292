"""A card bot for the terminal. Each card takes one request, as it would in a chat.

    python examples/card_bot.py http://127.0.0.1:8000 monsuno

Type a name, or a sentence with [[names]] in it. It needs only Python.
"""

import json
import re
import sys
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote, urlencode
from urllib.request import urlopen


def answer(site: str, game: str, name: str) -> str:
    address = f"{site.rstrip('/')}/api/v1/games/{quote(game)}/named/?{urlencode({'name': name})}"
    try:
        with urlopen(address, timeout=30) as response:
            return describe(json.load(response))
    except HTTPError as error:
        if error.headers.get_content_type() != "application/json":
            raise
        return json.load(error)["errors"][0]["detail"]  # a sentence, with the nearest names


def describe(card: dict[str, Any]) -> str:
    values = [
        f"{key}: {', '.join(value) if isinstance(value, list) else value}"
        for key, value in card["attributes"].items()
    ]
    notes = card.get("legality_notes", {})
    lines = [
        card["name"] + " (demonstration card)" * card["demo"],
        " · ".join(filter(None, [card["type"], *values])),
        card["text"],
        "; ".join(f"{format}: {notes.get(format, status)}" for format, status in card["legalities"].items()),
        card["images"]["normal"],
        card["url"],
    ]
    return "\n".join(filter(None, lines))


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    for line in filter(None, map(str.strip, sys.stdin)):
        for name in re.findall(r"\[\[(.+?)\]\]", line) or [line]:
            try:
                print(answer(sys.argv[1], sys.argv[2], name), end="\n\n", flush=True)
            except (OSError, ValueError) as error:
                sys.exit(f"{sys.argv[1]} did not answer: {error}")


if __name__ == "__main__":
    main()
