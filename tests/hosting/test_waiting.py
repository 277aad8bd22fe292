"""Requests that wait for a lock leave the threads and the connections to those that do not."""

import contextlib
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor

import psycopg
import requests

from config import admission
from tests.sites.processes import wait_until
from tests.sites.traffic import GAME


@contextlib.contextmanager
def decks_locked(site):
    """As a long write in another process would."""
    if url := site.environment.get("DATABASE_URL"):
        with psycopg.connect(url) as connection:
            connection.execute("LOCK decks_deck IN EXCLUSIVE MODE")
            yield
    else:
        with contextlib.closing(sqlite3.connect(site.folder / "deckwright.sqlite3")) as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield


def test_reads_are_served_however_many_saves_wait_and_the_excess_is_refused(site, player_token):
    site.environment.update(DECKWRIGHT_THREADS="1", DECKWRIGHT_WAITING_REQUESTS="12")
    with site.serve() as server, ThreadPoolExecutor(30) as pool:

        def save():
            with requests.Session() as session:
                session.trust_env = False
                headers = {"Authorization": f"Token {player_token}"}
                return session.post(f"{server.url}/api/v1/decks/", json={"game": "monsuno"}, headers=headers)

        reader = server.client(player_token)
        decks_before = reader.json("/api/v1/decks/")["count"]
        with decks_locked(site):
            saves = [pool.submit(save) for _ in range(30)]
            wait_until(lambda: sum(each.done() for each in saves) == 30 - 9)  # one account's share is 9
            refused = [each.result() for each in saves if each.done()]
            assert reader.json("/api/v1/health/") == {"status": "ok"}
            assert reader.json(f"{GAME}/cards/?q=lock")["count"]
            assert reader.json(f"{GAME}/validate/", {"cards": [{"card": "lock"}]})["legal"] is False
            assert b"Lock" in reader.ok("/games/monsuno/cards/lock/")
            assert sum(each.done() for each in saves) == len(refused)
        assert {(each.status_code, each.headers["Retry-After"]) for each in refused} == {(503, "2")}
        assert [each.result().status_code for each in saves].count(201) == 9
        assert reader.json("/api/v1/decks/")["count"] == decks_before + 9


def enter(room, client):
    """From a new thread, which then stays. True if it got a place."""
    outcome, answered = [], threading.Event()

    def stay():
        with contextlib.suppress(admission.Busy):
            room.enter(client)
            outcome.append(True)
        answered.set()
        threading.Event().wait(5)  # or its id could pass to the next thread

    threading.Thread(target=stay, daemon=True).start()
    answered.wait()
    return bool(outcome)


def test_one_client_leaves_places_for_others_until_all_are_taken(monkeypatch):
    monkeypatch.setattr(admission, "_BURST_SECONDS", 0)
    room = admission.WaitingRoom(4)
    assert [enter(room, client) for client in "aaaabc"] == [True, True, True, False, True, False]


def test_a_burst_of_quick_writes_takes_turns_and_none_is_refused(monkeypatch):
    monkeypatch.setattr(admission, "_BURST_SECONDS", 60)
    room, inside, crowds = admission.WaitingRoom(2), [], []

    def write(number):
        room.enter(str(number))
        inside.append(number)
        threading.Event().wait(0.002)
        crowds.append(len(inside))
        inside.remove(number)
        room.leave()

    with ThreadPoolExecutor(10) as pool:
        list(pool.map(write, range(40)))
    assert len(crowds) == 40 and max(crowds) <= 2


def test_writes_behind_slow_ones_are_refused_only_to_free_the_last_thread(monkeypatch):
    monkeypatch.setattr(admission, "_BURST_SECONDS", 0)
    monkeypatch.setattr(admission, "_STUCK_SECONDS", 60)
    room = admission.WaitingRoom(2, slots=3)  # one client's share is 1, of 5 threads

    def write():
        room.enter("a")
        room.leave()

    def refused():
        return [type(each.exception()) for each in writes if each.done()]

    with ThreadPoolExecutor(4) as pool:
        room.enter("a")
        try:
            writes = [pool.submit(write) for _ in range(4)]
            wait_until(refused)
            assert refused() == [admission.Busy]
            assert enter(room, "b")  # with the thread that was freed
            wait_until(lambda: len(refused()) == 2)
        finally:
            room.leave()
    assert [each.exception() is None for each in writes].count(True) == 2
