"""What was learnt from a game's decks, and its file, which all workers share. It can always be made again."""

import io
import time
import zipfile
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings

from cards.catalogue_cache import whole_catalogue
from cards.models import Game
from config.whole_files import write_whole
from decks.legality_cache import catch_up
from deckwright.usage.learning import Pairings, learn
from deckwright.usage.played import PlayedDecks, tabulate
from jobs.running import report_progress
from metagame.sources import played_decks, state_of

_LAYOUT = 1  # raise it with any change to the arrays, and old files go unread


@dataclass(frozen=True, eq=False)
class Lesson:
    decks: PlayedDecks
    pairings: Pairings
    stamp: str = ""  # of the decks' state when learning began
    began: float = 0.0
    seconds: float = 0.0  # of work


def no_lesson() -> Lesson:
    decks = tabulate([])
    return Lesson(decks, learn(decks))


def learn_game(game: Game) -> Lesson:
    began, work, stamp = time.time(), time.thread_time(), state_of(whole_catalogue(game)).stamp
    catch_up([game])
    decks = tabulate(played_decks(game))
    report_progress("Learning which cards go together", 0, 0)
    return Lesson(decks, learn(decks), stamp, began, time.thread_time() - work)


def lessons_folder() -> Path:
    return Path(settings.MEDIA_ROOT, "usage")


def lesson_file(game_id: int) -> Path:
    return lessons_folder() / f"{game_id}.{_LAYOUT}.npz"


def save_lesson(game_id: int, lesson: Lesson) -> None:
    arrays: dict[str, Any] = {
        field.name: getattr(part, field.name)
        for part in (lesson.decks, lesson.pairings)
        for field in fields(part)
    }
    content = io.BytesIO()
    np.savez(content, stamp=lesson.stamp, times=[lesson.began, lesson.seconds], **arrays)
    write_whole(lesson_file(game_id), content.getvalue())


def load_lesson(game_id: int) -> Lesson | None:
    try:
        with np.load(lesson_file(game_id)) as stored:
            decks, pairings = (
                {each.name: stored[each.name] for each in fields(kind)} for kind in (PlayedDecks, Pairings)
            )
            return Lesson(
                PlayedDecks(**decks), Pairings(**pairings), str(stored["stamp"]), *stored["times"].tolist()
            )
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return None
