"""The first request after PostgreSQL comes back is served, with no sleep for any dead connection."""

import psycopg
import pytest
from django.db import OperationalError
from django.db.utils import ConnectionHandler

from config import environment
from config.postgresql import base
from tests.sites.processes import wait_until


@pytest.fixture
def pooled(postgres, monkeypatch, django_db_blocker):
    """A pool of eight, and a connection from which to end them."""
    url = postgres.new_database()
    monkeypatch.setenv("POOLED_URL", url)
    monkeypatch.setattr("psycopg_pool.pool.sleep", lambda seconds: pytest.fail("The pool slept."))
    database = ConnectionHandler({"default": {}, "pooled": environment.database("POOLED_URL", None)})[
        "pooled"
    ]
    server, _, name = url.rpartition("/")
    with django_db_blocker.unblock(), psycopg.connect(f"{server}/postgres", autocommit=True) as operator:
        database.pool.open()
        for connection in [database.pool.getconn(timeout=120) for _ in range(8)]:
            database.pool.putconn(connection)
        operator.execute(
            "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = %s", [name]
        )
        yield database, lambda allowed: operator.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS {allowed}")
        database.close()
        database.close_pool()


def answer(database):
    with database.cursor() as cursor:
        return cursor.execute("SELECT 42").fetchone()[0]


def test_dead_connections_are_passed_over_at_once(pooled):
    database, _ = pooled
    assert answer(database) == 42


def test_an_outage_names_its_cause_and_leaves_no_attempt_to_wait_for(pooled, monkeypatch):
    database, allow_connections = pooled
    allow_connections(False)
    with monkeypatch.context() as patch, pytest.raises(OperationalError, match="not currently accepting"):
        patch.setattr(base, "_PATIENCE_SECONDS", 1)
        answer(database)
    wait_until(lambda: database.pool.get_stats()["pool_size"] == 0)  # this counts attempts that are put off
    allow_connections(True)
    assert answer(database) == 42
