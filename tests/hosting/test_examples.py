"""The programs in `examples/`, against a real server."""

import json
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from tests.hosting.programs import run
from tests.hosting.sample_site import GAME
from tests.sites.processes import Client
from tests.support import ROOT


def test_the_bot_answers_and_the_offline_copy_follows_edits_and_a_restore(monsuno_site, tmp_path):
    site, token = monsuno_site, monsuno_site.token("editor", staff=True)
    site.manage("backup", backup := tmp_path / "backup.zip")

    def example(name, server, *arguments, **options):
        return run(
            [sys.executable, ROOT / f"examples/{name}.py", server.url, "monsuno", *arguments],
            tmp_path,
            **options,
        )

    def synced(server):
        said = example("offline_copy", server, "copy.sqlite3").splitlines()[0]
        with closing(sqlite3.connect(tmp_path / "copy.sqlite3")) as copy:
            held = {key: json.loads(body) for key, body in copy.execute("SELECT * FROM cards")}
        assert held == {card["slug"]: card for card in server.client().json(f"{GAME}/bulk/")}
        return said

    with site.serve() as server:
        said = example("card_bot", server, input="Is [[lokc]] better than [[fire fang]]?\nzzzz\n")
        assert [block.split()[0] for block in said.strip().split("\n\n")] == ["Lock", "Fire", "No"]
        assert f"{server.url}/games/monsuno/cards/lock/" in said
        whole = synced(server)
        server.client(token).ok(f"{GAME}/cards/lock/", {"slug": "padlock"}, "PATCH")
        assert synced(server) == "cards: 1 changed, 1 deleted"
    site.manage("restore", backup, "--replace")
    with site.serve() as server:
        assert synced(server) == whole


def test_one_key_sent_at_once_to_two_workers_makes_one_deck(monsuno_site, player_token):
    headers = {"Authorization": f"Token {player_token}", "Idempotency-Key": "once"}
    with monsuno_site.serve(2) as server, ThreadPoolExecutor(8) as threads:
        made = threads.map(
            lambda _: Client(server.port, headers).json("/api/v1/decks/", {"game": "monsuno"}), range(8)
        )
        assert len({deck["id"] for deck in made}) == 1
        assert server.client(player_token).json("/api/v1/decks/?owner=player")["count"] == 1
        cursors = threads.map(lambda _: server.client().json(f"{GAME}/changes/")["cursor"], range(8))
        assert len(set(cursors)) == 1
        for _ in range(2):
            job = Client(server.port, {**headers, "Idempotency-Key": "game", "Prefer": "respond-async"})
            job.json("/api/v1/games/", {"slug": "later", "name": "Later"})
        assert server.client(player_token).json("/api/v1/jobs/")["count"] == 1
