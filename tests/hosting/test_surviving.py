"""Many clients, crashes and restarts. `benchmarks/soak.py` runs the same traffic for longer."""

import pytest

from tests.hosting.sample_site import add_monsuno_and_player
from tests.sites.processes import wait_until
from tests.sites.traffic import GAME, Traffic


@pytest.mark.slow
def test_under_load_no_save_is_lost_and_each_revision_has_one_winner(site, player_token):
    with site.serve(workers=4) as server:
        traffic = Traffic(server, player_token)
        traffic.run(50, lambda: traffic.wait_for_saves(100))
        assert (set(traffic.statuses), traffic.faults()) == ({200, 409}, []), server.log()


def test_killing_workers_in_mid_save_leaves_whole_decks_and_service_returns(site, player_token):
    with site.serve(workers=2) as server:

        def kill_workers():
            traffic.wait_for_saves()
            for worker in server.web_workers():
                worker.kill()
            wait_until(lambda: 0 in traffic.statuses)
            traffic.wait_for_saves()

        traffic = Traffic(server, player_token)
        traffic.run(12, kill_workers)
        assert (set(traffic.statuses), traffic.faults()) == ({0, 200, 409}, [])


# Dies as it is about to write the printings, when the cards are already in the transaction.
DYING_IMPORT = """
import os, signal
from django.core.management import call_command
from django.db import connection

def die_at_printings(execute, sql, *rest):
    if sql.lstrip().startswith("INSERT") and "cards_printing" in sql:
        os.kill(os.getpid(), signal.SIGKILL)
    return execute(sql, *rest)

with connection.execute_wrapper(die_at_printings):
    call_command("import_cards", "monsuno", {sheet!r})
"""


@pytest.mark.slow
def test_a_killed_import_leaves_nothing_behind(monsuno_site):
    sheet = monsuno_site.folder / "more.csv"
    sheet.write_text(
        "name,type,set,number\n" + "".join(f"Extra {n},strike,extra,{n}\n" for n in range(20_000))
    )
    with monsuno_site.serve() as server:
        client = server.client()
        before = client.json(f"{GAME}/"), client.json(f"{GAME}/sets/")
        assert monsuno_site.run("shell", "--command", DYING_IMPORT.format(sheet=str(sheet))).returncode == -9
        assert (client.json(f"{GAME}/"), client.json(f"{GAME}/sets/")) == before
        monsuno_site.manage("import_cards", "monsuno", sheet)
        assert server.client().json(f"{GAME}/cards/?q=set:extra")["count"] == 20_000


@pytest.mark.slow
def test_service_returns_by_itself_after_postgresql_crashes(new_site, durable_postgres):
    postgres = durable_postgres
    site = new_site(DATABASE_URL=postgres.new_database())
    token = add_monsuno_and_player(site)
    with site.serve(workers=2) as server:

        def crash():
            traffic.wait_for_saves()
            postgres.stop()
            try:
                wait_until(lambda: 503 in traffic.statuses)
                assert server.client().send("GET", "/")[0] == 503
            finally:
                postgres.start()
            traffic.wait_for_saves(100)

        traffic = Traffic(server, token)
        traffic.run(6, crash)
        assert (set(traffic.statuses), traffic.faults()) == ({200, 409, 503}, []), server.log()


@pytest.mark.slow
def test_two_servers_see_each_others_writes_and_share_a_throttle(new_site, postgres, redis_server):
    shared = {"DATABASE_URL": postgres.new_database(), "DECKWRIGHT_REDIS_URL": redis_server.url}
    limits = {"DECKWRIGHT_RATE_LIMIT": "600", "DECKWRIGHT_RATE_LIMIT_HEAVY": "1"}
    one, other = new_site(**shared, **limits), new_site(**shared, **limits)
    other.environment["DECKWRIGHT_REDIS_URL"] = redis_server.url.replace("redis://", "valkey://")
    player_token = add_monsuno_and_player(one)
    token = one.token("editor", staff=True)
    with one.serve() as first, other.serve() as second:
        clients = first.client(token), second.client(token)
        for number, (writer, reader) in enumerate([clients, clients[::-1], clients]):
            writer.ok(f"{GAME}/cards/lock/", {"attributes": {"launch": 20 + number}}, "PATCH")
            assert reader.json(f"{GAME}/cards/?q=launch%3D{20 + number}")["count"] == 1
        deck = clients[0].json("/api/v1/decks/", {"game": "monsuno"})["id"]
        renamed = {"revision": 1, "name": "Renamed"}
        statuses = [client.send("PATCH", f"/api/v1/decks/{deck}/", renamed)[0] for client in clients]
        assert statuses == [200, 409]
        # Each account asks each server once. Only a pair across the turn of a minute gets two answers.
        pairs = [
            [server.client(each).send("GET", f"{GAME}/bulk/")[0] for server in (first, second)]
            for each in (token, player_token)
        ]
        assert [200, 429] in pairs
