from typing import Any

from config.commands import SiteCommand
from hosting.private_files import make_media_private
from hosting.startup import add_bundled_games, migrate, preparation_lock


class Command(SiteCommand):
    help = "Migrates the database and loads the bundled games that are absent. Every command does this first."

    def prepare(self) -> None:
        pass

    def run(self, **options: Any) -> None:
        make_media_private()
        with preparation_lock():
            migrate()
            add_bundled_games()
