"""What the benchmarks do inside a site's own process: filling it, and writing rows with bare SQL."""

import json
import sqlite3
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Any

from django.apps import apps
from django.db import connection, transaction

from accounts.models import User
from accounts.tokens import create_token
from decks.models import Deck

_DECKS_EACH = 1_000


@transaction.atomic
def tokens(count: int) -> None:
    for user in User.objects.bulk_create(User(username=f"account{number}") for number in range(count)):
        print(create_token(actor=user))


@transaction.atomic
def copy_deck(key: str, count: int) -> None:
    """Until its game has so many decks, of many accounts."""
    deck = Deck.objects.get(key=key)
    owners = User.objects.bulk_create(User(username=f"{key}-{n}") for n in range(count // _DECKS_EACH + 1))
    same = {field: getattr(deck, field) for field in ("game_id", "format_id", "visibility", "was_legal")}
    Deck.objects.bulk_create(
        (Deck(owner=owners[n // _DECKS_EACH], name=f"Deck {n}", **same) for n in range(count - 1)), 2_000
    )
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO decks_entry (deck_id, zone, card_id, quantity)"
            " SELECT copy.id, zone, card_id, quantity FROM decks_deck copy CROSS JOIN decks_entry line"
            " WHERE line.deck_id = %s AND copy.game_id = %s AND copy.id > %s",
            [deck.pk, deck.game_id, deck.pk],
        )
        if connection.vendor == "postgresql":  # as its autovacuum would
            cursor.execute("ANALYZE decks_deck, decks_entry")


def empty_journal() -> None:
    if connection.vendor == "sqlite":
        connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")


def last_ids() -> None:
    """Of each table that holds a game's cards, formats, lists or history."""
    models = [model for app in ("cards", "validation") for model in apps.get_app_config(app).get_models()]
    last = {
        model._meta.db_table: model._default_manager.order_by("-pk").values_list("pk", flat=True).first() or 0
        for model in models
        if model._meta.pk.column == "id"
    }
    print(json.dumps(last))


def write_bare(last: Mapping[str, int], table: str = "", column: str = "", game: str = "") -> None:
    """Print the seconds of one transaction that does a job's writes again, in copies of the tables.

    It inserts the rows that came after `last`, and sets one column in all of a game's rows of `table`.
    """
    added = {name: rows for name, id in last.items() if (rows := _rows(name, f"id > {id}"))}
    changed = _rows(table, f"game_id = (SELECT id FROM cards_game WHERE slug = '{game}')") if table else []
    with _copies({*added, *filter(None, [table])}) as (database, slot):
        cursor = database.cursor()

        def insert(name: str, rows: list[dict[str, Any]]) -> tuple[str, list[tuple[Any, ...]]]:
            columns, slots = ", ".join(f'"{each}"' for each in rows[0]), ", ".join([slot] * len(rows[0]))
            return f"INSERT INTO {name} ({columns}) VALUES ({slots})", [tuple(row.values()) for row in rows]

        writes = [insert(*each) for each in added.items()]
        if changed:
            cursor.executemany(*insert(table, changed))
            database.commit()
            update = f"UPDATE {table} SET {column} = {slot} WHERE id = {slot}"
            writes.append((update, [(row[column], row["id"]) for row in changed]))
        started = time.perf_counter()
        for write in writes:
            cursor.executemany(*write)
        database.commit()
        print(time.perf_counter() - started)


def _rows(table: str, condition: str) -> list[dict[str, Any]]:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT * FROM {table} WHERE {condition}")
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]


@contextmanager
def _copies(tables: set[str]) -> Iterator[tuple[Any, str]]:
    """A driver's connection to empty copies of some tables with their indexes, and its mark for a value."""
    if connection.vendor == "postgresql":
        with closing(connection.Database.connect(**connection.get_connection_params())) as database:
            database.execute("DROP SCHEMA IF EXISTS bare CASCADE; CREATE SCHEMA bare; SET search_path = bare")
            for table in tables:
                database.execute(f"CREATE TABLE {table} (LIKE public.{table} INCLUDING ALL)")
            database.commit()
            yield database, "%s"
        return
    schema = [row for row in _rows("sqlite_master", "sql IS NOT NULL") if row["tbl_name"] in tables]
    with tempfile.TemporaryDirectory() as folder, closing(sqlite3.connect(f"{folder}/bare")) as database:
        database.execute("PRAGMA journal_mode=WAL")
        for kind in ("table", "index"):
            database.executescript(";".join(row["sql"] for row in schema if row["type"] == kind))
        yield database, "?"
