from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.http import Http404

from accounts.actors import OPERATOR
from authoring.imports.dispatch import run_import
from authoring.imports.service import Options
from authoring.imports.terminal import choice_lines, naming_options, plan_lines, progress_bar, with_option
from authoring.imports.typed_answers import card_answers, column_roles
from cards.image_files import discarding_stray_images
from config.commands import SiteCommand
from deckwright.sheets.folders import read_paths
from deckwright.sheets.readings import asked_readings

_ANSWERS = (
    ("--column", "HEADING=ROLE", "Read a column as an attribute (its key), a new one (a type), or ignore."),
    ("--same-card", "SLUG=NAME", "This card is the new row of that name."),
    ("--renumber", "ID", "Move a printing to its new number; '*' moves all the likely ones."),
    ("--retire", "SLUG", "Retire a card that has no row; '*' retires all of them."),
)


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
        parser.add_argument(
            "--sheet",
            action="append",
            default=[],
            metavar="NAME=HOW",
            help="Leave a sheet out (skip), put it back (cards), or read it with no_header or transposed.",
        )
        parser.add_argument("--no-header", action="store_true", help="The first row is a card too.")
        parser.add_argument("--transposed", action="store_true", help="Each column is a card.")
        for flag, metavar, words in _ANSWERS:
            parser.add_argument(flag, action="append", default=[], metavar=metavar, help=words)
        parser.add_argument("--release", default="", metavar="NAME", help="A name for the release.")
        parser.add_argument("--private", action="store_true", help="Hide a new game from visitors.")

    @discarding_stray_images()
    def run(self, **options: Any) -> None:
        with naming_options():
            self._import(**options)

    def _import(self, **options: Any) -> None:
        is_dry = options["dry_run"]
        sheets = asked_readings(
            options["sheet"], no_header=options["no_header"], transposed=options["transposed"]
        )
        try:
            with progress_bar(self.stderr) as progress:
                outcome = run_import(
                    actor=OPERATOR,
                    game=options["game"],
                    uploads=read_paths(options["paths"]),
                    options=Options(
                        options["name_column"],
                        options["decimal_mark"],
                        column_roles(options["column"]),
                        answers=card_answers(options["same_card"], options["renumber"], options["retire"]),
                        progress=progress,
                        sheets=sheets,
                    ),
                    create=options["create"],
                    dry_run=is_dry,
                    public=not options["private"],
                    release=options["release"],
                )
        except Http404 as error:
            raise Http404(f"{error} Add --create to make it from the sheet.") from None
        plan, inferred = outcome.plan, outcome.inferred
        plan.notes = list(map(with_option, plan.notes))
        lines = ["Columns:", *choice_lines(inferred.columns)] if inferred else []
        lines += plan_lines(plan, changes=is_dry and not inferred, everything=options["verbosity"] > 1)
        if inferred and is_dry:
            lines += ["", "The definition would be:", "", inferred.text]
        if is_dry or not plan.changes_anything:
            lines.append("This was a dry run; nothing was changed." if is_dry else "Nothing was changed.")
        elif inferred and (game := outcome.game):
            lines.append(f"Created {game.name} at /games/{game.slug}/.")
            lines.append(f"To edit its game.yaml: export_game {game.slug} FOLDER, then load_game FOLDER.")
        self.stdout.write("\n".join(lines))
        plan.raise_problems()
