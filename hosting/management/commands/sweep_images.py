from typing import Any

from django.core.management.base import CommandParser

from cards.image_files import delete_unused_images, stray_images
from config.commands import SiteCommand


class Command(SiteCommand):
    help = "Deletes the stored card images that no printing uses and no undo could bring back."
    needs_site = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="Count them, and delete nothing.")

    def run(self, **options: Any) -> None:
        names = stray_images()
        if options["dry_run"]:
            self.stdout.write(f"Unused images: {len(names):,}.")
        else:
            self.stdout.write(f"Unused images deleted: {len(delete_unused_images(names)):,}.")
