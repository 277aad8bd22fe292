from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from config.commands import SiteCommand
from hosting.backups.restore import restore_backup
from hosting.private_files import make_media_private
from hosting.startup import preparation_lock


class Command(SiteCommand):
    help = "Restores a backup, into SQLite or PostgreSQL, all or nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--replace", "--force", action="store_true", help="Delete what this site holds now."
        )

    def prepare(self) -> None:
        """The backup brings its own tables and games."""
        self.name_site()

    def run(self, **options: Any) -> None:
        make_media_private()
        with preparation_lock():
            manifest = restore_backup(options["file"], replace=options["replace"])
        rows = sum(table.rows for table in manifest.tables.values())
        self.stdout.write(
            f"Restored {rows:,} rows and {len(manifest.images):,} images, from {manifest.created_at}."
        )
