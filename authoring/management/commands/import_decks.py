from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from accounts.actors import OPERATOR
from authoring.imports.terminal import progress_bar
from cards.catalogue_cache import catalogue_of
from cards.editing import get_game
from config.commands import SiteCommand
from decks.imports.reading import ARCHIVE, Defaults, owner_name, read_decks
from decks.imports.storing import DeckImport, apply_decks, plan_decks
from decks.models import Visibility
from deckwright.core.problems import InputError, Problem, refuse
from deckwright.core.text import listed
from deckwright.rules.schedule import require_format
from deckwright.sheets.tables import printable
from metagame.usage_cache import relearn

_MOST_SHOWN = 30


class Command(SiteCommand):
    help = "Add decks from deck files, folders of them, or JSON lists of decks with their owners and dates."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("game", metavar="GAME")
        parser.add_argument("paths", metavar="PATH", nargs="+", type=Path)
        parser.add_argument("--owner", default=ARCHIVE, help="For decks that name none.")
        parser.add_argument(
            "--visibility",
            default=Visibility.PUBLIC,
            choices=Visibility.values,
            help="For decks that give none.",
        )
        parser.add_argument("--format", help="For decks that name none; by default, the game's first.")
        parser.add_argument("--skip-unreadable", action="store_true", help="Import the rest, and list those.")
        parser.add_argument("--dry-run", action="store_true", help="Say what would be done.")

    def run(self, **options: Any) -> None:
        catalogue = catalogue_of(game := get_game(OPERATOR, options["game"]))
        format = options["format"] and require_format(catalogue, options["format"])
        defaults = Defaults(owner_name(options["owner"]), options["visibility"], format)
        with progress_bar(self.stderr) as progress:
            reading = read_decks(catalogue, options["paths"], defaults, progress)
            if reading.problems and not (options["skip_unreadable"] and reading.decks):
                advice = " --skip-unreadable imports the rest." if reading.decks else ""
                summary = f"Decks that cannot be read: {reading.unreadable:,}. Nothing was imported.{advice}"
                raise InputError(*reading.problems[:_MOST_SHOWN], Problem("unreadable_decks", summary))
            if not reading.decks:
                raise refuse("no_decks", "There are no decks in that.")
            plan = plan_decks(game, reading.decks)
            if not options["dry_run"]:
                apply_decks(plan, progress)
                progress("Learning from the decks", 0, 1)
                relearn(game)
                progress("Learning from the decks", 1, 1)
        said = [*map(str, reading.problems), *reading.remarks]
        shown = said if options["verbosity"] > 1 else said[:_MOST_SHOWN]
        shown += [f"… and {len(said) - len(shown):,} more; -v 2 shows all."] * (len(said) > len(shown))
        shown += [f"Left out as unreadable: {reading.unreadable:,}."] * bool(reading.unreadable)
        shown += _summary(plan)
        shown += ["This was a dry run; nothing was changed."] * options["dry_run"]
        self.stdout.write("\n".join(map(printable, shown)))


def _summary(plan: DeckImport) -> list[str]:
    lines = [f"Decks: {len(plan.new):,} added, {len(plan.changed):,} changed, {plan.unchanged:,} unchanged."]
    if plan.left_alone:
        lines.append(f"Left alone, as their owners have changed or deleted them here: {plan.left_alone:,}.")
    if plan.illegal:
        lines.append(f"Not legal today, so not learnt from: {plan.illegal:,}.")
    if plan.new_accounts:
        lines.append(
            f"New accounts: {len(plan.new_accounts):,}. claim_links gives each owner a link to claim theirs."
        )
    if in_use := [each.username for each in plan.accounts.values() if each.has_usable_password()]:
        lines.append(f"Accounts already in use that get decks: {listed(in_use, most=_MOST_SHOWN)}.")
    return lines
