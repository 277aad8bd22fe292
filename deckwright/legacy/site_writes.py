"""Release 1.0's writes. Those of many cards do all their work inside the caller's `editing`."""

from typing import Any

from accounts.actors import Actor
from authoring.card_conversion import Conversion, concerns_cards
from authoring.games import create_game, update_game
from authoring.imports.staging import StagedImport
from cards.bulk.edits import BulkEdit
from cards.bulk.staging import staging
from cards.history.snapshots import snapshots_of
from cards.models import Game
from deckwright.core.problems import Problem
from deckwright.definition import Definition
from deckwright.sheets.bundle import Progress
from deckwright.sheets.plan import Writes


def write(game: Game, writes: Writes, progress: Progress) -> None:
    with staging() as tables:
        staged = StagedImport(tables, game, writes)
        staged.stage(None, progress)
        tables.flush()
        staged.write()


def refit_cards(game: Game, old: Definition) -> list[Problem]:
    """Convert stored values to the game's new types. Any that cannot be kept are the problems returned."""
    if not concerns_cards(old, game.definition):
        return []
    conversion = Conversion(old, game.definition)
    conversion.dropped = []  # so that a value of a dropped attribute is a problem
    with staging() as tables:
        edit = BulkEdit(tables, game)
        for pk, now in snapshots_of(game.cards.values_list("pk", flat=True)):
            key, target = conversion.snapshot(now)
            edit.change(pk, key, now, target)
        if not conversion.problems:
            tables.flush()
            edit.write()
    return conversion.problems


def apply_game_form(self: Any, actor: Actor) -> Game:
    text, public = self.cleaned_data["source"], self.cleaned_data["is_public"]
    if not self.instance.pk:
        return create_game(actor=actor, text=text, public=public)
    return update_game(actor=actor, game=Game.objects.get(pk=self.instance.pk), text=text, public=public)
