from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from accounts.actors import OPERATOR
from authoring.bundled import bundled_games
from authoring.imports.game_folder import load_folder
from authoring.imports.service import Options
from authoring.imports.terminal import naming_options, plan_lines, progress_bar
from cards.image_files import discarding_stray_images
from config.commands import SiteCommand
from deckwright.core.problems import InputError, refuse
from deckwright.game_folder import find_folder


class Command(SiteCommand):
    help = "Load game.yaml with the sheets, images, lists and decks beside it, or a bundled game."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "game", metavar="FOLDER_OR_NAME", nargs="?", help="Leave it out to list the bundled games."
        )
        parser.add_argument("--private", action="store_true", help="Hide a new game from visitors.")
        parser.add_argument(
            "--convert",
            action="store_true",
            help="Let an attribute's new type change values, such as 007 to 7.",
        )
        parser.add_argument(
            "--remove-attribute",
            action="append",
            default=[],
            metavar="KEY",
            help="Confirm that an attribute which game.yaml no longer has takes its values along.",
        )

    @discarding_stray_images()
    def run(self, **options: Any) -> None:
        if not options["game"]:
            self.stdout.write(_listing())
            raise refuse("required", "Name a game's folder, or one of these bundled games.")
        try:
            folder = find_folder(options["game"], settings.FIXTURES_DIR)
        except InputError:
            self.stdout.write(_listing())
            raise
        with (
            progress_bar(self.stderr) as progress,
            naming_options("values_would_change", "values_would_be_lost"),
        ):
            game, plan = load_folder(
                actor=OPERATOR,
                folder=folder,
                public=not options["private"],
                options=Options(progress=progress),
                convert=options["convert"],
                remove_attributes=options["remove_attribute"],
            )
        for line in plan_lines(plan, changes=False, everything=options["verbosity"] > 1):
            self.stdout.write(line)
        self.stdout.write(f"Loaded {game.name} ({game.slug}).")
        if not game.cards.exists():
            advice = f"It has no cards yet. Add them with `import_cards {game.slug} FOLDER`."
            self.stdout.write(f"{advice} {game.definition.source}".strip())


def _listing() -> str:
    games = sorted(bundled_games(), key=lambda game: (not game.has_cards, game.slug))
    width = max((len(game.slug) for game in games), default=0)
    return "\n".join(
        f"{game.slug:{width}}  {game.name}{'' if game.has_cards else ' (rules only)'}" for game in games
    )
