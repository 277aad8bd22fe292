"""Rows that wait in temporary tables. Filling those takes no lock, and keeps no row in memory."""

import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import Any

import orjson
from django.db import DatabaseError, connection, transaction
from django.db.models import DateTimeField, JSONField, Model
from django.db.models.expressions import RawSQL

_BATCH = 500


def run_sql(sql: str, parameters: Sequence[Any] = ()) -> None:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)


def json_text(value: Any) -> str | None:
    """Equal values give equal texts, whichever database they were read from."""
    return None if value is None else orjson.dumps(value, option=orjson.OPT_SORT_KEYS).decode()


def _time(value: datetime | str | None) -> Any:
    time = datetime.fromisoformat(value) if isinstance(value, str) else value
    return connection.ops.adapt_datetimefield_value(time) if time else None


class StagedRows:
    """Some columns of rows for one model's table. Each method but `add` is for inside the lock."""

    def __init__(self, model: type[Model], columns: Sequence[str]) -> None:
        self._target, self._table = model._meta.db_table, f"staged_{secrets.token_hex(8)}"
        fields = {field.attname: field for field in model._meta.concrete_fields}
        self._fields = {name: fields[name] for name in columns}
        self._adapters = [
            (place, json_text if isinstance(field, JSONField) else _time)
            for place, field in enumerate(self._fields.values(), 1)
            if isinstance(field, JSONField | DateTimeField)
        ]
        self._waiting: list[list[Any]] = []
        self._count = 0
        self._has_table = False

    def __len__(self) -> int:
        return self._count

    def add(self, *values: Any) -> None:
        row: list[Any] = [self._count, *values]
        for place, adapt in self._adapters:
            row[place] = adapt(row[place])
        self._waiting.append(row)
        self._count += 1
        if len(self._waiting) >= _BATCH:
            self.flush()

    def add_instance(self, row: Model) -> None:
        self.add(*(getattr(row, name) for name in self._fields))

    def flush(self) -> None:
        rows, self._waiting = self._waiting, []
        if not rows:
            return
        if not self._has_table:
            columns = (f'"{name}" {field.db_type(connection)}' for name, field in self._fields.items())
            run_sql(f"CREATE TEMPORARY TABLE {self._table} (place integer PRIMARY KEY, {', '.join(columns)})")
            self._has_table = True
        with connection.cursor() as cursor, connection.wrap_database_errors:
            if connection.vendor == "postgresql":
                with cursor.copy(f"COPY {self._table} FROM STDIN") as copy:
                    for row in rows:
                        copy.write_row(row)
                return
            cursor.execute("SAVEPOINT staging")  # `atomic` would take the write lock
            try:
                cursor.executemany(f"INSERT INTO {self._table} VALUES ({_slots(rows[0])})", rows)
            finally:
                if connection.connection.in_transaction:  # a full disk ends it
                    cursor.execute("RELEASE staging")

    def drop(self) -> None:
        if self._has_table:
            with suppress(DatabaseError):  # a failed transaction or a lost connection takes it along
                run_sql(f"DROP TABLE {self._table}")

    def column(self, name: str) -> RawSQL:
        """A subquery, for rows of which there are some."""
        return RawSQL(f'SELECT "{name}" FROM {self._table}', ())

    def insert(self, shared: Mapping[str, Any] = {}, *, unique: Sequence[str] = ()) -> None:
        """In the order that they were added. A row replaces the stored one with the same `unique` columns."""
        if not self:
            return
        sql = (
            f"INSERT INTO {self._target} ({_names([*self._fields, *shared])}) "
            f"SELECT {', '.join([_names(self._fields), *['%s'] * len(shared)])} "
            f"FROM {self._table} ORDER BY place"
        )
        if unique:
            others = (f'"{name}" = excluded."{name}"' for name in self._fields if name not in unique)
            sql += f" ON CONFLICT ({_names(unique)}) DO UPDATE SET {', '.join(others)}"
        run_sql(sql, list(shared.values()))

    def update(self, by: Sequence[str], columns: Iterable[str] = (), shared: Mapping[str, Any] = {}) -> None:
        """Set these columns of the stored rows that agree in the `by` columns."""
        if not self:
            return
        settings = [
            *(f'"{name}" = staged."{name}"' for name in columns),
            *(f'"{name}" = %s' for name in shared),
        ]
        same = " AND ".join(f'{self._target}."{name}" = staged."{name}"' for name in by)
        run_sql(
            f"UPDATE {self._target} SET {', '.join(settings)} FROM {self._table} AS staged WHERE {same}",
            list(shared.values()),
        )

    def delete(self) -> None:
        """The stored rows that agree in every column. Nothing may point at them."""
        if self:
            names = _names(self._fields)
            run_sql(f"DELETE FROM {self._target} WHERE ({names}) IN (SELECT {names} FROM {self._table})")


class Staging:
    def __init__(self) -> None:
        self._all: list[StagedRows] = []

    def rows(self, model: type[Model], *columns: str) -> StagedRows:
        self._all.append(StagedRows(model, columns))
        return self._all[-1]

    def flush(self) -> None:
        """Call once all rows are added, before the lock."""
        for each in self._all:
            each.flush()

    def drop(self) -> None:
        for each in self._all:
            each.drop()


@contextmanager
def staging() -> Iterator[Staging]:
    tables = Staging()
    try:
        yield tables
    finally:
        tables.drop()


def reserve_ids(model: type[Model], count: int) -> Sequence[int]:
    """Rising ids that no other row will take, so that rows and history can name what is not stored yet."""
    table = model._meta.db_table
    if not count:
        return ()
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT nextval((SELECT pg_get_serial_sequence(%s, 'id')::regclass)) "
                "FROM generate_series(1, %s)",
                [table, count],
            )
            return sorted(pk for (pk,) in cursor)
    with transaction.atomic():
        last = last_reserved_id(model)
        run_sql("DELETE FROM sqlite_sequence WHERE name = %s", [table])
        run_sql("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last + count])
    return range(last + 1, last + count + 1)


def last_reserved_id(model: type[Model]) -> int:
    """No new row will be given this id, or a lower one."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id'))", [table])
        else:
            cursor.execute("SELECT MAX(seq) FROM sqlite_sequence WHERE name = %s", [table])
        return cursor.fetchone()[0] or 0


def _names(columns: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in columns)


def _slots(row: Sequence[Any]) -> str:
    return ", ".join(["%s"] * len(row))
