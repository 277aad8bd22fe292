import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from accounts.actors import OPERATOR
from authoring.exports import CONTENT_TYPES, cards_to_export, export_cards
from cards.catalogue_cache import open_catalogue
from config.commands import SiteCommand
from config.whole_files import write_whole
from deckwright.catalogue.search import search
from deckwright.core.problems import refuse


class Command(SiteCommand):
    help = "Write a game's cards as CSV, XLSX or JSON, or for Cockatrice or OCTGN."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("game", metavar="GAME")
        parser.add_argument(
            "file", metavar="FILE", nargs="?", type=Path, help="Standard output, if left out."
        )
        parser.add_argument(
            "--as", choices=list(CONTENT_TYPES), help="By default, the file's ending, or csv."
        )
        parser.add_argument("--query", "-q", default="", help="Only the cards that this finds.")
        parser.add_argument(
            "--site", default="", help="This site's address, for Cockatrice to load faces from."
        )

    def run(self, **options: Any) -> None:
        catalogue, file = open_catalogue(OPERATOR, options["game"]), options["file"]
        cards = cards_to_export(search(catalogue, [("q", [options["query"]])]))
        kind = options["as"] or (file and file.suffix[1:].lower()) or "csv"
        kind = "cockatrice" if kind == "xml" else kind
        if kind in ("xlsx", "octgn") and not file and sys.stdout.isatty():
            raise refuse("needs_file", "A workbook or zip cannot be shown in a terminal. Name a file for it.")
        content = export_cards(catalogue, kind, cards, base_url=options["site"]).content
        if file:
            _write(file, content)
            self.stdout.write(f"Wrote {len(cards):,} of {len(catalogue):,} cards to {file}.")
        elif hasattr(self.stdout, "buffer"):
            self.stdout.buffer.write(content)
        else:
            self.stdout.write(content.decode(), ending="")


def _write(file: Path, content: bytes) -> None:
    """A full disk must not spoil an earlier export. A pipe or a device cannot be replaced."""
    if file.is_file():
        write_whole(file.resolve(), content)
        return
    try:
        file.write_bytes(content)
    except OSError:
        if file.is_file():
            file.unlink()
        raise
