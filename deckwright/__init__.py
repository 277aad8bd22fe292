"""The card database, deck builder and deck validator for any card game. `docs/library.md` lists its names."""

from importlib import import_module
from typing import TYPE_CHECKING

from deckwright.legacy import importer as _old_paths

__version__ = "1.1.0"
__all__ = [
    "Card",
    "DeckList",
    "Entry",
    "Game",
    "InputError",
    "Meter",
    "Printing",
    "Problem",
    "Repair",
    "Verdict",
    "Violation",
    "load",
]

_old_paths.install()

if TYPE_CHECKING:
    from deckwright.core.card import Card, Printing
    from deckwright.core.problems import InputError, Problem
    from deckwright.decklist.deck import DeckList, Entry
    from deckwright.game import Game, load
    from deckwright.repair import Repair
    from deckwright.rules.verdict import Meter, Verdict, Violation
else:
    # Loaded on first use, since the command must set NumPy's threads before NumPy is imported.
    _HOMES = {
        "core.card": ("Card", "Printing"),
        "core.problems": ("InputError", "Problem"),
        "decklist.deck": ("DeckList", "Entry"),
        "game": ("Game", "load"),
        "repair": ("Repair",),
        "rules.verdict": ("Meter", "Verdict", "Violation"),
    }

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"deckwright.{module}"), name)
        return _old_paths.submodule(__name__, name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
