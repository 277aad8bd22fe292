"""The stored images that only history names. An undo needs their files."""

from django.db.models import QuerySet

from cards.history.snapshots import PRINTING
from cards.models import Change, DeletedCard, Game


def images_in_history(game: Game | None = None, but: QuerySet[Game] | None = None) -> set[str]:
    """Of one game, or of all but some."""
    changes, deleted = (
        Change.objects.filter(part=PRINTING, before__has_key="image"),
        DeletedCard.objects.all(),
    )
    if game:
        changes, deleted = changes.filter(release__game=game), deleted.filter(game=game)
    if but is not None:
        changes, deleted = changes.exclude(release__game__in=but), deleted.exclude(game__in=but)
    names = {before["image"] for before in changes.values_list("before", flat=True).iterator() if before}
    for snapshot in deleted.values_list("snapshot", flat=True).iterator():
        names.update(printing["image"] for printing in snapshot[PRINTING].values())
    return names - {""}
