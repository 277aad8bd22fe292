"""Keeps a game's cards, sets and lists in a SQLite file. Run it again, and it fetches only what changed.

    python examples/offline_copy.py http://127.0.0.1:8000 monsuno monsuno.sqlite3
    sqlite3 monsuno.sqlite3 "SELECT body ->> 'name' FROM cards"

For a private game, set DECKWRIGHT_TOKEN to a token with the scope `read`. It needs only Python.
"""

import gzip
import json
import os
import sqlite3
import sys
import time
from contextlib import closing
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote, urlencode
from urllib.request import Request, urlopen

# Each table's route, and what its things go by.
TABLES = {
    "cards": ("changes/", "{slug}"),
    "sets": ("changes/sets/", "{code}"),
    "lists": ("changes/lists/", "{format}/{slug}"),
}


def fetch(address: str) -> dict[str, Any]:
    headers = {"Accept-Encoding": "gzip"}
    if token := os.environ.get("DECKWRIGHT_TOKEN"):
        headers["Authorization"] = f"Token {token}"
    while True:
        try:
            with urlopen(Request(address, headers=headers), timeout=120) as response:
                content = response.read()
                return json.loads(
                    gzip.decompress(content) if response.headers["Content-Encoding"] else content
                )
        except HTTPError as error:
            if error.code != 429:
                raise
            time.sleep(int(error.headers["Retry-After"]))


def sync(database: sqlite3.Connection, game_address: str, table: str) -> tuple[int, int]:
    """Bring a table up to date, and say how many things were changed and deleted."""
    route, key = TABLES[table]
    database.execute(f"CREATE TABLE IF NOT EXISTS {table} (key TEXT PRIMARY KEY, body TEXT NOT NULL)")
    database.execute("CREATE TABLE IF NOT EXISTS cursors (name TEXT PRIMARY KEY, cursor TEXT NOT NULL)")
    (cursor,) = database.execute("SELECT cursor FROM cursors WHERE name = ?", [table]).fetchone() or [""]
    changed = deleted = 0
    while True:
        try:
            page = fetch(f"{game_address}{route}?{urlencode({'since': cursor})}")
        except HTTPError as error:
            if not cursor or error.code not in (400, 410):
                raise
            cursor = ""  # the site was restored, say, so start again
            continue
        with database:  # a page and its cursor together, so that a run can be cut off anywhere
            if not cursor:
                database.execute(f"DELETE FROM {table}")
            database.executemany(f"DELETE FROM {table} WHERE key = ?", zip(page["deleted"]))
            rows = [(key.format_map(each), json.dumps(each, ensure_ascii=False)) for each in page[table]]
            database.executemany(f"REPLACE INTO {table} VALUES (?, ?)", rows)
            database.execute("REPLACE INTO cursors VALUES (?, ?)", [table, cursor := page["cursor"]])
        changed, deleted = changed + len(rows), deleted + len(page["deleted"])
        if not page["more"]:
            return changed, deleted


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    site, game, file = sys.argv[1:]
    address = f"{site.rstrip('/')}/api/v1/games/{quote(game)}/"
    with closing(sqlite3.connect(file)) as database:
        for table in TABLES:
            try:
                changed, deleted = sync(database, address, table)
            except (OSError, ValueError) as error:
                sys.exit(f"{address} could not be read: {error}")
            print(f"{table}: {changed} changed, {deleted} deleted")


if __name__ == "__main__":
    main()
