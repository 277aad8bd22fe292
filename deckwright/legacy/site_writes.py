"""Release 1.0's writes of many cards, which do all their work inside the caller's `editing`."""

from authoring.card_conversion import Conversion, concerns_cards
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
