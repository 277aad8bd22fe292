"""Asking how a job is doing."""

import time

from django.db import connections

from jobs.execution import run_here
from jobs.models import Job
from jobs.queue import has_worker
from jobs.upkeep import keep_up

_FIRST_PAUSE = 0.02
_LONGEST_PAUSE = 0.5


def refresh(job: Job) -> Job:
    """On a site with no worker, whoever asks does the work."""
    if not job.is_finished and not has_worker():
        keep_up()
        run_here(job)
    job.refresh_from_db()
    return job


def wait_for(job: Job, seconds: float = float("inf")) -> Job:
    """Until the job ends or the time is up. No pooled connection is held meanwhile."""
    started = time.monotonic()
    while not refresh(job).is_finished and (waited := time.monotonic() - started) < seconds:
        for connection in connections.all(initialized_only=True):
            if not connection.in_atomic_block:
                connection.close_if_unusable_or_obsolete()
        time.sleep(min(_FIRST_PAUSE + waited / 10, _LONGEST_PAUSE))
    return job
