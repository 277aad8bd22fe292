"""This process's lessons, kept in step with the decks.

A game with few decks is learnt again in the request that finds it changed. Any other is left to a job, and
meanwhile its last lesson serves, less the decks that are no longer public.
"""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from accounts.actors import Actor
from cards.catalogue_cache import whole_catalogue
from cards.models import Game
from config.admission import step_aside
from decks.legality_cache import decks_due
from decks.models import Entry
from deckwright.catalogue import Catalogue
from deckwright.core.memo import Memo
from deckwright.usage.usage import Usage
from jobs.models import Job
from jobs.queue import SITE, has_worker, submit
from metagame.lessons import (
    Lesson,
    learn_game,
    lesson_file,
    lessons_folder,
    load_lesson,
    no_lesson,
    save_lesson,
)
from metagame.sources import State, shared_decks, state_of

_KEPT_GAMES = 16
_FEW_DECKS, _FEW_LINES = 100, 3_000  # learnt in a request
_ALWAYS_CHECKED = 300  # decks; with more, looking for changes would cost as much as a suggestion
_CHECKED_A_SECOND = 2_000  # decks, so that 100,000 are looked over once in 50 seconds
_REST = 10  # times what learning took, before a job does it again


@dataclass
class _Held:
    lesson: Lesson = field(default_factory=no_lesson)
    stamp: str = ""  # of the latest state that it has been held against
    file_time: int = 0
    revision: int = 0  # the game's
    next_check: float = 0.0
    lock: threading.Lock = field(default_factory=threading.Lock)


_HELD = Memo(size=_KEPT_GAMES)


def usage_of(catalogue: Catalogue) -> Usage:
    """In the game's own language."""
    catalogue = catalogue.original
    lesson, slot = _lesson(catalogue), catalogue.memo.get("usage", list[Usage])
    if not (found := slot[:1]) or found[0].decks is not lesson.decks:
        slot[:] = found = [Usage(catalogue, lesson.decks, lesson.pairings)]
    return found[0]


def is_behind(catalogue: Catalogue) -> bool:
    """After `usage_of`: whether the newest decks have yet to be counted."""
    held = _HELD.get(catalogue.game_id, _Held)
    return held.stamp != held.lesson.stamp


def popularity(actor: Actor, catalogue: Catalogue) -> NDArray[np.float64]:
    return usage_of(catalogue).shares * 100


def relearn(game: Game) -> None:
    """Now, and for every worker."""
    save_lesson(game.pk, learn_game(game))


def learn_one_game(job: Job) -> None:
    if game := Game.objects.filter(pk=job.arguments["game"]).first():
        relearn(game)


def learn_every_game(job: Job) -> None:
    """Those that have a file. That of a deleted game goes."""
    games = {lesson_file(game.pk): game for game in Game.objects.defer("source")}
    for path in lessons_folder().glob("*.npz"):
        if not (game := games.get(path)):
            path.unlink(missing_ok=True)
        elif not (lesson := load_lesson(game.pk)) or lesson.stamp != state_of(whole_catalogue(game)).stamp:
            _submit(game.pk)


def _lesson(catalogue: Catalogue) -> Lesson:
    held, file_time = _HELD.get(catalogue.game_id, _Held), 0
    with suppress(OSError):
        file_time = lesson_file(catalogue.game_id).stat().st_mtime_ns if held.next_check else 0
    if (file_time, catalogue.revision) == (
        held.file_time,
        held.revision,
    ) and time.monotonic() < held.next_check:
        return held.lesson
    state = state_of(catalogue)
    if state.stamp != held.lesson.stamp:
        if not held.lock.acquire(blocking=False):
            step_aside()
            held.lock.acquire()
        try:
            _bring_up_to_date(held, catalogue.game_id, state)
        finally:
            held.lock.release()
    held.stamp, held.revision = state.stamp, catalogue.revision
    held.next_check = (
        time.monotonic() + state.decks / _CHECKED_A_SECOND if state.decks > _ALWAYS_CHECKED else 0
    )
    return held.lesson


def _bring_up_to_date(held: _Held, game_id: int, state: State) -> None:
    if state.stamp == held.lesson.stamp:  # another thread has just done it
        return
    if not state.decks:
        held.lesson = replace(no_lesson(), stamp=state.stamp)
        return
    with suppress(OSError):
        if (file_time := lesson_file(game_id).stat().st_mtime_ns) != held.file_time:
            held.file_time = file_time
            if (stored := load_lesson(game_id)) and (
                stored.stamp == state.stamp or stored.began > held.lesson.began
            ):
                held.lesson, held.stamp = stored, stored.stamp
    if state.stamp == held.lesson.stamp:
        return
    games, shared = Game.objects.filter(pk=game_id), shared_decks(game_id)
    is_small = state.decks <= _FEW_DECKS and decks_due(games) <= _FEW_DECKS
    if (
        is_small
        and sum(Entry.objects.filter(deck__in=each.values("pk")).count() for each in shared) <= _FEW_LINES
    ):
        held.lesson = learn_game(games.get())
    elif not has_worker():
        held.lesson = learn_game(games.get())
        with suppress(OSError):
            save_lesson(game_id, held.lesson)
    else:
        if state.stamp != held.stamp:
            ids = np.array(
                [pk for each in shared for pk in each.order_by().values_list("pk", flat=True)], np.int64
            )
            if not np.isin(
                held.lesson.decks.ids[held.lesson.decks.is_listed | held.lesson.decks.is_counted], ids
            ).all():
                held.lesson = replace(held.lesson, decks=held.lesson.decks.keeping(ids))
        if time.time() > held.lesson.began + _REST * held.lesson.seconds:
            _submit(game_id)


def _submit(game_id: int) -> None:
    subject = f"usage {game_id}"
    if not Job.objects.unfinished().filter(lane=SITE.lane, subject=subject).exists():
        submit(
            learn_one_game,
            asker=SITE,
            label="Learning from decks",
            arguments={"game": game_id},
            subject=subject,
        )
