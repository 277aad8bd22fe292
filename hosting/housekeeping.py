"""What a worker does each hour, so that nobody has to."""

from contextlib import suppress
from pathlib import Path

from django.conf import settings

from accounts.idempotency import forget_old_answers
from authoring.imports.uploads import sweep_uploads
from cards.image_files import delete_unused_images, stray_images
from cards.models import Game
from config.kept_files import sweep_kept_files
from decks.legality_cache import catch_up
from jobs.models import Job


def keep_house(job: Job) -> None:
    forget_old_answers()
    sweep_uploads()
    sweep_kept_files()
    delete_unused_images(_stray_since(job.arguments["since"]))
    catch_up(Game.objects.all())


def _stray_since(start: float) -> list[str]:
    """Those of jobs that were cut off. Older files may be another database's, so `sweep_images` has them."""
    found = []
    for name in stray_images():
        with suppress(FileNotFoundError):
            found += [name] if Path(settings.MEDIA_ROOT, name).stat().st_mtime > start else []
    return found
