from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.http import Http404

from deckwright.accounts.actors import OPERATOR
from deckwright.authoring import importing
from deckwright.authoring.folders import read_paths
from deckwright.authoring.reporting import choice_lines, plan_lines, progress_bar
from deckwright.cards.editing import get_game
from deckwright.cards.models import Game
from deckwright.config.commands import SiteCommand
from deckwright.core.text import slugify, titled


class Command(SiteCommand):
    help = "Add or update cards, printings, sets and lists from files or folders."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("game", metavar="GAME")
        parser.add_argument("paths", metavar="PATH", nargs="+", type=Path)
        parser.add_argument(
            "--create", action="store_true", help="Infer a new game, or add new columns to one that exists."
        )
        parser.add_argument("--dry-run", action="store_true", help="Show the plan and change nothing.")
        parser.add_argument("--name-column", default="", metavar="HEADING", help="The column of card names.")
        parser.add_argument(
            "--decimal-mark", default="", choices=[".", ","], metavar="MARK", help="`.` or `,`."
        )
        parser.add_argument("--private", action="store_true", help="Hide a new game from visitors.")

    def run(self, **options: Any) -> None:
        given, is_dry = options["game"], options["dry_run"]
        game = self._game(given, options["create"])
        uploads = read_paths(options["paths"])
        inferred = None
        with progress_bar(self.stderr) as progress:
            reading = importing.Options(
                options["name_column"],
                options["decimal_mark"],
                extend=bool(game and options["create"]),
                progress=progress,
            )
            if game and is_dry:
                plan = importing.plan_import(game, uploads, reading)
            elif game:
                plan = importing.apply_import(actor=OPERATOR, game=game, uploads=uploads, options=reading)
            else:
                inferred = importing.infer_game(
                    uploads, slug=_slug(given), name=titled(given), options=reading
                )
                if is_dry:
                    plan = importing.plan_new_game(inferred.text, uploads, reading)
                else:
                    game, plan = importing.create_from_sheets(
                        actor=OPERATOR,
                        text=inferred.text,
                        uploads=uploads,
                        options=reading,
                        public=not options["private"],
                    )
        lines = ["Columns:", *choice_lines(inferred.columns)] if inferred else []
        lines += plan_lines(plan, changes=is_dry and not inferred, everything=options["verbosity"] > 1)
        if inferred and is_dry:
            lines += ["", "The definition would be:", "", inferred.text]
        self.stdout.write("\n".join(lines))
        plan.raise_problems()
        if is_dry or not plan.changes_anything:
            self.stdout.write(
                "This was a dry run; nothing was changed." if is_dry else "Nothing was changed."
            )
        elif inferred and game:
            self.stdout.write(
                f"Created {game.name} at /games/{game.slug}/. To edit its game.yaml: "
                f"export_game {game.slug} FOLDER, then load_game FOLDER."
            )

    def _game(self, given: str, create: bool) -> Game | None:
        if create:
            return Game.objects.filter(slug=_slug(given)).first()
        try:
            return get_game(OPERATOR, _slug(given))
        except Http404 as error:
            raise Http404(f"{error} Add --create to make it from the sheet.") from None


def _slug(given: str) -> str:
    """`My Game` names the game `my-game`."""
    return "_".join(map(slugify, given.split("_")))
