from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from config.commands import SiteCommand
from deckwright.core.problems import refuse
from hosting.backups.write import write_backup


class Command(SiteCommand):
    help = "Writes the whole site, images included, to one file. The site can stay in use."
    needs_site = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def run(self, **options: Any) -> None:
        path: Path = options["file"]
        if path.is_dir() or not path.parent.is_dir():
            raise refuse("bad_path", "Name a file in a folder that exists.", file=str(path))
        written = write_backup(path)
        for name in written.missing_images:
            self.stderr.write(f"The image {name} is missing from storage, so the backup lacks it too.")
        self.stdout.write(f"Backed up {written.rows:,} rows and {written.images:,} images to {path}.")
