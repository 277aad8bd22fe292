from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from deckwright.accounts.actors import OPERATOR
from deckwright.authoring.exporting import export_game
from deckwright.authoring.sheets.sorting import count_of
from deckwright.cards.editing import get_game
from deckwright.config.commands import SiteCommand


class Command(SiteCommand):
    help = "Write a game's definition, cards, images, lists and starter decks as a folder for load_game."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("game", metavar="GAME")
        parser.add_argument("folder", metavar="FOLDER", type=Path, help="A new or empty folder.")

    def run(self, **options: Any) -> None:
        game = get_game(OPERATOR, options["game"])
        written = export_game(game, options["folder"])
        self.stdout.write(f"Wrote {game.name} to {options['folder']} ({count_of(written, 'file')}).")
