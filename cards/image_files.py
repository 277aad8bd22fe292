"""Deleting the stored images that nothing uses. Games share a file when they upload the same image."""

import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from django.conf import settings
from django.db import Error, transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from cards.history.images import images_in_history
from cards.images import NEW_IMAGES, delete_image, shut_out_image_writes
from cards.models import Game, Printing

Handler = Callable[[HttpRequest], HttpResponse]

_SETTLING_SECONDS = 3600  # a newer file may be about to get its printing
_AT_ONCE = 200


def images_of(game: Game) -> set[str]:
    """Those on its printings, and those that an undo could bring back."""
    printings = Printing.objects.filter(card__game=game).exclude(image="")
    return set(printings.values_list("image", flat=True)) | images_in_history(game)


def discard_unused_images(names: Collection[str]) -> None:
    """Once the transaction commits, as a rollback could not bring a file back."""
    if names:
        transaction.on_commit(partial(delete_unused_images, names), robust=True)


def delete_unused_images(names: Collection[str], forgetting: QuerySet[Game] | None = None) -> set[str]:
    """What an undo could bring back counts as used, except in the games of `forgetting`."""
    deleted: set[str] = set()
    for batch in _batches(_unused(names, forgetting)):
        with transaction.atomic():
            shut_out_image_writes()
            unused = _on_no_printing(batch)  # again, now that none can be added
            for name in unused:
                delete_image(name)
        deleted |= unused
    return deleted


def delete_replaced_images(games: QuerySet[Game]) -> None:
    """Free the room of those that only these games' history names. An undo then does without them."""
    delete_unused_images(set().union(*map(images_in_history, games)), forgetting=games)


@contextmanager
def discarding_stray_images() -> Iterator[None]:
    """Round a whole request or command: delete the files that it stored for a write that then failed."""
    new: set[str] = set()
    token = NEW_IMAGES.set(new)
    try:
        yield
    finally:
        NEW_IMAGES.reset(token)
        if new:
            with suppress(Error):  # `sweep_images` finds them later
                delete_unused_images(new)


def stray_image_guard(get_response: Handler) -> Handler:
    """Middleware. A read stores no image."""
    guarded = discarding_stray_images()(get_response)
    return lambda request: get_response(request) if request.method == "GET" else guarded(request)


def stray_images() -> set[str]:
    """The unused files on the disk, such as those of an import that was killed."""
    root, settled = Path(settings.MEDIA_ROOT), time.time() - _SETTLING_SECONDS
    files = (path for path in root.glob("cards/*/[!.]*") if path.stat().st_mtime < settled)
    return _unused([path.relative_to(root).as_posix() for path in files])


def _unused(names: Collection[str], forgetting: QuerySet[Game] | None = None) -> set[str]:
    unused: set[str] = set().union(*map(_on_no_printing, _batches(names)))
    return unused and unused - images_in_history(but=forgetting)


def _on_no_printing(names: list[str]) -> set[str]:
    pictured = Printing.objects.exclude(image="").filter(image__in=names)
    return set(names) - set(pictured.values_list("image", flat=True))


def _batches(names: Collection[str]) -> Iterator[list[str]]:
    listed = list(names)
    return (listed[start : start + _AT_ONCE] for start in range(0, len(listed), _AT_ONCE))
