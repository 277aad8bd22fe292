"""Running one job: in a worker's process, or where there is no worker, in the request that asks after it."""

import logging
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.db import DatabaseError, InterfaceError, connections
from django.utils.module_loading import import_string
from django_tasks import TaskContext, task

from deckwright.core.limits import LIMITS, variable_for
from jobs import running
from jobs.models import Job, JobQuerySet, Status
from jobs.queue import Outcome, end, give_turn

_REPORT_SECONDS = 0.25

logger = logging.getLogger(f"deckwright.{__name__}")


@task(takes_context=True)
def run_job(context: TaskContext, id: str) -> None:
    # If this worker is taken for dead and the job is given to another, these queries find nothing.
    ours = Job.objects.filter(pk=id, task_id=context.task_result.id)
    if (job := ours.first()) is None:
        return
    if ours.filter(status=Status.QUEUED).update(status=Status.RUNNING):
        with _Watch(ours):
            ending = _work(job)
        end(ours, *ending)
    ours.update(task_id=None)
    give_turn(job.lane)


def run_here(job: Job) -> None:
    """With no worker, nothing watches the job, so it counts as saving from the start."""
    ours = Job.objects.filter(pk=job.pk)
    if ours.filter(status=Status.QUEUED).update(status=Status.RUNNING, is_saving=True, task_id=None):
        end(ours, *_work(job))


def _work(job: Job) -> tuple[Status, str, Outcome | None]:
    try:
        outcome = import_string(job.work)(job)
    except Exception:
        logger.exception("A job failed: %s", job.label)
        return Status.FAILED, "The job met an error, which is in the server's log.", None
    return Status.FAILED if outcome and outcome.is_refusal else Status.SUCCEEDED, "", outcome


class _Watch:
    """Stores a job's progress, and ends the process when the job is cancelled or out of time.

    Nothing gentler can stop a parser or a solver, and the database undoes what an ended process had begun.
    The queries are made from threads of their own, so that they are outside the job's transaction.
    """

    def __init__(self, job: JobQuerySet) -> None:
        self._job = job.filter(status=Status.RUNNING)
        self._progress: dict[str, Any] = {"stage": "", "done": 0, "total": 0}
        self._is_saving = False
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> None:
        self._token = running.current.set(self)
        self._thread.start()

    def __exit__(self, *error: object) -> None:
        running.current.reset(self._token)
        self._ended.set()
        self._thread.join()

    def report_progress(self, stage: str, done: int, total: int) -> None:
        self._progress = {"stage": stage[:100], "done": done, "total": total}

    def begin_saving(self) -> None:
        if not self._is_saving:
            with ThreadPoolExecutor(1) as apart:
                apart.submit(self._claim_saving).result()

    def _claim_saving(self) -> None:
        try:
            if not self._job.update(is_saving=True):
                os._exit(0)
            self._is_saving = True
        finally:
            connections.close_all()

    def _watch(self) -> None:
        deadline = time.monotonic() + LIMITS.job_seconds
        while not self._ended.wait(_REPORT_SECONDS):
            try:
                self._report(is_late=time.monotonic() > deadline)
            except (DatabaseError, InterfaceError):
                connections.close_all()  # and connect again next time
        connections.close_all()

    def _report(self, *, is_late: bool) -> None:
        if is_late:
            error = (
                f"The job was stopped, and changed nothing; the limit is {LIMITS.job_seconds:,g} seconds "
                f"({variable_for('job_seconds')})."
            )
            end(self._job.filter(is_saving=False), Status.FAILED, error)
        if not self._job.update(**self._progress) and not self._is_saving:
            os._exit(0)
