"""The rows and the history that bring many cards from one snapshot to another."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from django.db import connection
from django.db.models import CharField
from django.db.models.functions import Cast

from cards.bulk.deleting import delete_rows
from cards.bulk.staging import Staging, json_text, reserve_ids, run_sql
from cards.editing import touch
from cards.history.recording import CHANGE_COLUMNS, change_row, deleted_cards, record_ahead
from cards.history.snapshots import (
    ADDED,
    CARD,
    DELETED,
    PARTS,
    PRINTING,
    SET,
    Difference,
    Link,
    Snapshot,
    Values,
    batches,
    columns_of,
    differences,
    own_values,
)
from cards.models import Card, Change, DeletedCard, FormerSlug, Game, Printing
from deckwright.definition.columns import RELATED

_DELETED_CARD = ("id", "former_id", "slug", "name", "was_hidden", "snapshot", "links")
_PLACE = (SET, "number", "variant")  # no two printings of a card share these
_MANY_ROWS = 1_000
_LEAST_CACHE_KB, _CACHE_ROWS_A_KB = 2_000, 6


class _Table:
    """What happens to the rows of one model, which the `identity` columns tell apart."""

    def __init__(self, tables: Staging, model: Any, *identity: str) -> None:
        self._model, self._identity = model, identity
        self._defaults = {
            field.attname: field.get_default()
            for field in model._meta.concrete_fields
            if field.attname not in ("id", "game_id", "revision", "key", *identity)
        }
        self.added = tables.rows(model, *identity, *(["key"] if model is Card else []), *self._defaults)
        self.changed = tables.rows(model, *identity, *self._defaults)
        self.deleted = tables.rows(model, *identity)
        self._changed_columns: set[str] = set()

    def add(self, identity: tuple[Any, ...], values: Values) -> None:
        self.added.add(*identity, *self._row(values))

    def change(self, identity: tuple[Any, ...], now: Values, target: Values) -> bool:
        """Say whether the row changes. As JSON, since Python takes 1, 1.0 and True for equal."""
        if now is target or json_text(now) == json_text(target):
            return False
        row = self._row(target)
        pairs = zip(self._defaults, self._row(now), row, strict=True)
        if names := [name for name, old, new in pairs if old is not new and json_text(old) != json_text(new)]:
            self._changed_columns.update(names)
            self.changed.add(*identity, *row)
        return bool(names)

    def update(self, shared: Mapping[str, Any] = {}) -> None:
        self.changed.update(self._identity, sorted(self._changed_columns), shared)

    def _row(self, values: Values) -> list[Any]:
        columns = columns_of(self._model, values)
        return [columns.get(name, default) for name, default in self._defaults.items()]


class BulkEdit:
    """Fill it with no lock held, and `write` it inside `editing` if the game has not changed meanwhile."""

    def __init__(self, tables: Staging, game: Game) -> None:
        self.tables, self._game = tables, game
        self._cards = _Table(tables, Card, "id")
        self._parts = {part: _Table(tables, model, "card_id", key) for part, (model, key) in PARTS.items()}
        self._history = tables.rows(Change, *CHANGE_COLUMNS)
        self._rekeyed = tables.rows(Card, "id", "key")
        self._touched = tables.rows(Card, "id")
        self._renamed = tables.rows(Card, "id")
        self._moving_printings = tables.rows(Printing, "card_id", "key", "number")
        self._unlinked = tables.rows(Link, "from_card_id")
        self._links = tables.rows(Link, "from_card_id", "to_card_id")
        self._old_former_slugs = tables.rows(FormerSlug, "card_id")
        self._former_slugs = tables.rows(FormerSlug, "card_id", "slug")
        self._deleted = tables.rows(DeletedCard, *_DELETED_CARD)
        self._leaving = tables.rows(Change, "card_id", "deleted_card_id")
        self._returning = tables.rows(Change, "card_id", "deleted_card_id")
        self._highest_id = 0

    @cached_property
    def _keys(self) -> dict[int, str]:
        return dict(self._game.cards.values_list("pk", "key"))

    def add(self, pk: int, key: str, target: Snapshot, was: DeletedCard | None = None) -> None:
        """`pk` is reserved, or else it is the one that the card had before it `was` deleted."""
        values = own_values(target)
        self._cards.add((pk, key), values)
        for part, table in self._parts.items():
            for part_key, each in target[part].items():
                table.add((pk, part_key), each)
        self._link(pk, values[RELATED])
        self._history.add(*change_row(pk, None, Difference(CARD, "", ADDED)))
        self._highest_id = max(self._highest_id, pk)
        if was:
            self._returning.add(pk, was.pk)

    def change(self, pk: int, key: str, now: Snapshot, target: Snapshot) -> None:
        """With no `key`, the card keeps its own."""
        old, new = own_values(now), own_values(target)
        is_written, is_touched = self._cards.change((pk,), old, new), self._change_parts(pk, now, target)
        if key and key != self._keys.get(pk):
            self._rekeyed.add(pk, key)
            is_touched = True
        if old[RELATED] != new[RELATED]:
            self._unlinked.add(pk)
            self._link(pk, new[RELATED])
            is_touched = True
        if old["slug"] != new["slug"]:
            self._renamed.add(pk)
        if is_touched and not is_written:
            self._touched.add(pk)
        for each in differences(now, target) if is_written or is_touched else ():
            self._history.add(*change_row(pk, None, each))

    def delete(self, cards: Mapping[int, Snapshot]) -> None:
        """The caller takes them out of other cards' related ones, and sees that no deck holds them."""
        ids = iter(reserve_ids(DeletedCard, len(cards)))
        for batch in batches(cards):
            for each in deleted_cards(self._game, {pk: cards[pk] for pk in batch}):
                each.pk = next(ids)
                self._deleted.add_instance(each)
                self._leaving.add(each.former_id, each.pk)
                self._history.add(*change_row(None, each.pk, Difference(CARD, "", DELETED)))

    def keep_former_slugs(self, pk: int, slugs: Iterable[str]) -> None:
        """Make these the card's former slugs."""
        self._old_former_slugs.add(pk)
        self._touched.add(pk)
        for slug in slugs:
            self._former_slugs.add(pk, slug)

    def write(self) -> None:
        game, printings = self._game, self._parts[PRINTING]
        marked = {"revision": game.revision}
        rows = sum(len(table.added) + len(table.changed) for table in (self._cards, printings))
        with _sqlite_cache_for(rows + len(self._deleted)):
            if self._history:
                self._history.insert(record_ahead(game, self._highest_id))
            self._delete_cards()
            self._old_former_slugs.delete()
            self._unlinked.delete()
            if self._rekeyed:  # two cards may swap names, so each first gives up its key
                Card.objects.filter(pk__in=self._rekeyed.column("id")).update(key=Cast("pk", CharField()))
            self._rekeyed.update(["id"], ["key"])
            self._cards.update(marked)
            self._cards.added.insert({"game_id": game.pk, **marked})
            self._moving_printings.update(["card_id", "key"], ["number"])
            for table in self._parts.values():
                table.deleted.delete()
            for table in self._parts.values():
                table.update()
                table.added.insert()
            if rows >= _MANY_ROWS:
                _update_statistics()
            self._former_slugs.insert({"game_id": game.pk})
            self._links.insert()
            self._restore_history()
            self._touched.update(["id"], shared=marked)
            if self._renamed:  # a card shows the slugs of its related cards
                touch(game, Card.objects.filter(related__in=self._renamed.column("id")))

    def _change_parts(self, pk: int, now: Snapshot, target: Snapshot) -> bool:
        has_changed = False
        for part, table in self._parts.items():
            for key in now[part] | target[part]:
                old, new = now[part].get(key), target[part].get(key)
                if new is None:
                    table.deleted.add(pk, key)
                elif old is None:
                    table.add((pk, key), new)
                elif part == PRINTING and any(old[name] != new[name] for name in _PLACE):
                    # Two may swap places, so each first gives up its number.
                    aside = f"\t{key}"
                    self._moving_printings.add(pk, key, aside)
                    table.change((pk, key), old | {"number": aside}, new)
                elif not table.change((pk, key), old, new):
                    continue
                has_changed = True
        return has_changed

    def _link(self, pk: int, others: Collection[int]) -> None:
        for other in others:
            self._links.add(pk, other)

    def _delete_cards(self) -> None:
        if self._deleted:
            self._deleted.insert({"game_id": self._game.pk, "revision": self._game.revision})
            self._leaving.update(["card_id"], ["deleted_card_id"], {"card_id": None})
            delete_rows(Card.objects.filter(pk__in=self._deleted.column("former_id")))

    def _restore_history(self) -> None:
        if self._returning:
            self._returning.update(["deleted_card_id"], ["card_id"], {"deleted_card_id": None})
            delete_rows(DeletedCard.objects.filter(pk__in=self._returning.column("deleted_card_id")))


@contextmanager
def _sqlite_cache_for(rows: int) -> Iterator[None]:
    """SQLite's usual 2 MB would spill index pages again and again in a large write."""
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA cache_size").fetchone()
        cursor.execute(f"PRAGMA cache_size = -{max(_LEAST_CACHE_KB, rows // _CACHE_ROWS_A_KB)}")
    try:
        yield
    finally:
        connection.connection.execute(f"PRAGMA cache_size = {usual}")


def _update_statistics() -> None:
    """Until PostgreSQL hears that tables it took for empty have grown, one join of them can take minutes."""
    if connection.vendor == "postgresql":
        run_sql(
            f"ANALYZE (SKIP_LOCKED) {Card._meta.db_table} (id, game_id, reveal_at), "
            f"{Printing._meta.db_table} (id, card_id, set_id)"
        )
