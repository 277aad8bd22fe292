"""Bundled games for fixtures: imported once in a process, then copied row for row."""

from django.db import connection, transaction

from cards.catalogue_cache import CATALOGUES
from cards.models import Game
from tests.support import load_bundled

_copies = {}  # by the game's name: its id, and its rows by table


def store_bundled(name):
    """The same as `load_bundled`. Rows keep their ids, so a copy goes only into empty tables."""
    if Game.objects.exists():
        return load_bundled(name)
    if name not in _copies:
        return _load_and_remember(name)
    game_id, tables = _copies[name]
    if any(map(_rows, tables)):
        return load_bundled(name)
    with transaction.atomic():  # foreign keys are checked at the end
        for table, rows in tables.items():
            _insert(table, rows)
    CATALOGUES.clear()  # an earlier test's catalogue has the same id and revision
    return Game.objects.get(pk=game_id)


def _load_and_remember(name):
    before = {table: _rows(table) for table in connection.introspection.table_names()}
    game = load_bundled(name)
    changed = {table: rows for table in before if (rows := _rows(table)) != before[table]}
    if not any(before[table] for table in changed):
        _copies[name] = game.pk, changed
    return game


def _rows(table):
    """Values as the database keeps them. On SQLite, the `+` stops the driver from converting dates."""
    database = connection.connection
    if connection.vendor == "postgresql":
        with database.cursor() as cursor, cursor.copy(f'COPY "{table}" TO STDOUT') as copy:
            return list(map(bytes, copy))
    columns = ", ".join(f'+"{row[1]}"' for row in database.execute(f'PRAGMA table_info("{table}")'))
    return database.execute(f'SELECT {columns} FROM "{table}"').fetchall()


def _insert(table, rows):
    database = connection.connection
    if connection.vendor == "postgresql":  # a rollback leaves sequences as they are, so past these ids
        with database.cursor() as cursor, cursor.copy(f'COPY "{table}" FROM STDIN') as copy:
            copy.write(b"".join(rows))
    else:
        database.executemany(f'INSERT INTO "{table}" VALUES ({", ".join("?" * len(rows[0]))})', rows)
