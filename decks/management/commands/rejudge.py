from typing import Any

from cards.models import Game
from config.commands import SiteCommand
from decks.legality_cache import catch_up


class Command(SiteCommand):
    help = "Judges the stored decks that a change may affect now, so that no search by legality has to wait."
    needs_site = True

    def run(self, **options: Any) -> None:
        self.stdout.write(f"Judged {catch_up(Game.objects.all()):,} decks.")
