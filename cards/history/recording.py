"""Writing history. `editing` keeps a recorder, and a write tells it which cards it is about to change."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import orjson
from django.db import connection
from django.db.models import Max, OuterRef, Subquery
from django.utils import timezone

from accounts.actors import Actor
from accounts.models import User
from cards.history.links import PRINTING_ORDER, links_of
from cards.history.snapshots import (
    ADDED,
    CARD,
    DELETED,
    PRINTING,
    Difference,
    Link,
    Snapshot,
    batches,
    differences,
    own_values,
    take_snapshots,
)
from cards.models import Card, Change, DeletedCard, Game, Release

CHANGE_COLUMNS = (
    *("card_id", "deleted_card_id", "part", "part_key", "action"),
    *("before", "after", "label", "card_set_id", "needs_printing"),
)
_COLUMNS = ("release_id", "author_id", "made_at", *CHANGE_COLUMNS)
_INSERT = f"""
    INSERT INTO {Change._meta.db_table} ({", ".join(f'"{name}"' for name in _COLUMNS)})
    VALUES ({", ".join(["%s"] * len(_COLUMNS))})
"""
_INSERT_ADDED = f"""
    INSERT INTO {Change._meta.db_table}
        (release_id, author_id, made_at, card_id, part, part_key, action, label, needs_printing)
    SELECT %s, %s, %s, id, '{CARD}', '', '{ADDED}', '', TRUE FROM {Card._meta.db_table}
    WHERE game_id = %s AND id > %s ORDER BY id
"""


class _Recorder:
    def __init__(self, actor: Actor, game: Game) -> None:
        self.author = actor if isinstance(actor, User) else None
        self.game = game
        self.last_id = _highest_id()  # any card above it is new
        self.before: dict[int, Snapshot | None] = {}  # None for a card that is coming back
        self.deleted: dict[int, int] = {}  # the id of each card's `DeletedCard`
        self.release: Release | None = None  # None for the open one

    def write(self) -> None:
        """In plain SQL, as an import is: model instances would cost more than the rest of it."""
        rows = [[_as_text(value) for value in row] for row in self._rows()]
        has_added = self.game.cards.filter(pk__gt=self.last_id).exists()
        if not (rows or has_added):
            return
        shared = self.shared_columns().values()
        with connection.cursor() as cursor:
            if has_added:
                cursor.execute(_INSERT_ADDED, [*shared, self.game.pk, self.last_id])
            for batch in batches(rows):
                cursor.executemany(_INSERT, [(*shared, *row) for row in batch])

    def shared_columns(self) -> dict[str, Any]:
        """What every change of this step has in common. Its release is stored now, if it is new."""
        release = self.release or _open_release(self.game)
        if not release.pk:
            publish_open_release(self.game)
            release.number, release.published_at = _next_number(self.game), timezone.now()
            release.save()
        return {
            "release_id": release.pk,
            "author_id": self.author.pk if self.author else None,
            "made_at": connection.ops.adapt_datetimefield_value(timezone.now()),
        }

    def _rows(self) -> Iterator[tuple[Any, ...]]:
        for batch in batches(self.before):
            after = take_snapshots(batch)
            for card in batch:
                old, new = self.before[card], after.get(card)
                if old and new:
                    yield from (change_row(card, None, each) for each in differences(old, new))
                elif new:
                    yield change_row(card, None, Difference(CARD, "", ADDED))
                elif old:
                    yield change_row(None, self.deleted[card], Difference(CARD, "", DELETED))


_RECORDERS: ContextVar[tuple[_Recorder, ...]] = ContextVar("recorders", default=())


@contextmanager
def recording(actor: Actor, game: Game) -> Iterator[None]:
    """For `editing`. Only the outermost block of a game writes, so one action is one step of history."""
    if any(each.game.pk == game.pk for each in _RECORDERS.get()):
        yield
        return
    recorder = _Recorder(actor, game)
    token = _RECORDERS.set((*_RECORDERS.get(), recorder))
    try:
        yield
    finally:
        _RECORDERS.reset(token)
    if game.pk and not connection.needs_rollback:
        recorder.write()


def remember(game: Game, ids: Iterable[int | None]) -> None:
    """Inside `editing`: call before changing these cards, or their printings, rulings or translations."""
    recorder = _recorder(game)
    wanted = sorted({pk for pk in ids if pk and pk <= recorder.last_id} - recorder.before.keys())
    found = take_snapshots(wanted)
    recorder.before.update({pk: found.get(pk) for pk in wanted})


def remember_deletion(game: Game, ids: Collection[int], merged_into: Card | None = None) -> None:
    """Inside `editing`: call before deleting these cards, and before moving anything off them."""
    recorder = _recorder(game)
    remember(game, ids)
    for batch in batches([pk for pk in ids if pk not in recorder.deleted]):
        remember(game, Link.objects.filter(to_card__in=batch).values_list("from_card", flat=True))
        snapshots = {pk: snapshot for pk in batch if (snapshot := recorder.before.get(pk))}
        made = DeletedCard.objects.bulk_create(deleted_cards(game, snapshots, merged_into))
        recorder.deleted.update({each.former_id: each.pk for each in made})
        own = DeletedCard.objects.filter(former_id=OuterRef("card")).order_by("-pk").values("pk")[:1]
        Change.objects.filter(card__in=batch).update(deleted_card=Subquery(own))


def deleted_cards(
    game: Game, snapshots: Mapping[int, Snapshot], merged_into: Card | None = None
) -> Iterator[DeletedCard]:
    """What would stand for one batch of cards, by id, once they are deleted."""
    links = links_of(list(snapshots))
    hidden = set(game.cards.hidden().filter(pk__in=list(snapshots)).values_list("pk", flat=True))
    for pk, snapshot in snapshots.items():
        yield DeletedCard(
            game=game,
            former_id=pk,
            slug=own_values(snapshot)["slug"],
            name=own_values(snapshot)["name"],
            was_hidden=pk in hidden,
            merged_into=merged_into,
            revision=game.revision,
            snapshot=snapshot,
            links=links[pk] | {PRINTING_ORDER: [{"key": key} for key in snapshot[PRINTING]]},
        )


def record_ahead(game: Game, highest_id: int) -> dict[str, Any]:
    """Inside `editing`: call before a write that brings its own history, and adds cards up to this id.

    What was changed so far is recorded first. Gives the columns that the write's changes share.
    """
    recorder = _recorder(game)
    recorder.write()
    recorder.before.clear()
    recorder.last_id = max(_highest_id(), highest_id)
    return recorder.shared_columns()


def as_own_release(game: Game, kind: Release.Kind, undoes: Release | None = None) -> Release:
    """Inside `editing`: publish its changes as a release of their own. It is stored only if there are any."""
    recorder = _recorder(game)
    recorder.release = Release(game=game, kind=kind, author=recorder.author, undoes=undoes)
    return recorder.release


def publish_open_release(game: Game) -> None:
    """Releases never overlap, so edits that nobody has published go out, unnamed, before the next one."""
    if (release := game.releases.filter(published_at=None).first()) and (last := release.changes.first()):
        release.published_at, release.author_id = last.made_at, last.author_id
        release.save()


def _recorder(game: Game) -> _Recorder:
    for recorder in _RECORDERS.get():
        if recorder.game.pk == game.pk:
            return recorder
    raise RuntimeError("History is recorded only inside `editing`.")


def _highest_id() -> int:
    return Card.objects.aggregate(last=Max("pk"))["last"] or 0


def _open_release(game: Game) -> Release:
    found = game.releases.filter(published_at=None).first()
    return found or game.releases.create(number=_next_number(game))


def _next_number(game: Game) -> int:
    return (game.releases.aggregate(last=Max("number"))["last"] or 0) + 1


def change_row(card: int | None, deleted_card: int | None, each: Difference) -> tuple[Any, ...]:
    """The values of `CHANGE_COLUMNS`."""
    place = (card, deleted_card, each.part, each.part_key, each.action)
    return (*place, each.before, each.after, each.label, each.card_set_id, each.needs_printing)


def _as_text(value: Any) -> Any:
    return orjson.dumps(value).decode() if isinstance(value, dict) else value
