"""Making new images' sizes ahead of their first showing, without keeping anyone waiting."""

from collections.abc import Sequence

from cards.images import sized_image
from deckwright.sheets.bundle import Progress
from jobs import running
from jobs.models import Job
from jobs.queue import SITE, submit

_IN_A_JOB = 20  # so that people's own jobs get their turn in between


def make_thumbnails(names: Sequence[str], progress: Progress) -> None:
    """A job leaves this to later jobs. A command does it at once."""
    if running.current.get() is None:
        _make(names, progress)
        return
    for start in range(0, len(names), _IN_A_JOB):
        batch = {"names": names[start : start + _IN_A_JOB]}
        submit(make_batch, asker=SITE, label="Making thumbnails", arguments=batch)


def make_batch(job: Job) -> None:
    _make(job.arguments["names"], running.report_progress)


def _make(names: Sequence[str], progress: Progress) -> None:
    for done, name in enumerate(names, 1):
        sized_image(name, "small")  # which makes them all
        progress("Making thumbnails", done, len(names))
