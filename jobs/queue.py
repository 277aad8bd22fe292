"""A job's life: asking for it, its turn, its end.

The queue is django-tasks'. It holds one job of each lane at a time, and an account's jobs share a lane, so no
account can take every worker.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.db import IntegrityError, connections, transaction
from django.http import Http404, HttpRequest
from django.utils import timezone
from django.utils.module_loading import import_string

from accounts.actors import Actor
from config.rate_limits import client_of
from deckwright.core.limits import LIMITS, variable_for
from deckwright.core.problems import Conflict, InputError, Problem
from jobs.database import alias
from jobs.models import LABEL_LENGTH, Job, JobContent, JobQuerySet, Status, Worker

_TASK = "jobs.execution.run_job"
_LANE_LOCKS = 0x6A6F  # the first half of an advisory lock's key


@dataclass(frozen=True)
class Asker:
    lane: str
    owner_id: int | None = None
    has_quota: bool = False

    @classmethod
    def of(cls, request: HttpRequest) -> "Asker":
        user = request.user
        return cls(hashlib.sha256(client_of(request).encode()).hexdigest(), user.pk, not user.is_staff)


SITE = Asker("site")  # work that nobody waits for, which gives way to all other


@dataclass(frozen=True)
class Outcome:
    """What a job's function gives back, if it answers a request."""

    answer: dict[str, Any]
    content: bytes
    is_refusal: bool


Work = Callable[[Job], Outcome | None]


class TooManyJobs(InputError):
    pass


def has_worker() -> bool:
    return Worker.objects.alive().exists()


def submit(
    work: Work,
    *,
    asker: Asker,
    label: str,
    arguments: dict[str, Any] | None = None,
    content: bytes = b"",
    subject: str = "",
) -> Job:
    """`work` is a module's function. Until it calls `begin_saving`, it may be stopped and run again."""
    with transaction.atomic(alias()):
        if asker.has_quota:
            _require_room(asker.lane)
        job = Job.objects.create(
            label=label[:LABEL_LENGTH],
            owner_id=asker.owner_id,
            lane=asker.lane,
            work=f"{work.__module__}.{work.__name__}",
            arguments=arguments or {},
            subject=subject,
        )
        job.contents.create(role=JobContent.Role.INPUT, content=content)
    give_turn(asker.lane)
    return job


def _require_room(lane: str) -> None:
    """Not an `accounts.quotas.Quota`, which would write to the site's database, and knows no visitors."""
    if (connection := connections[alias()]).vendor == "postgresql":  # one submission of a lane at a time
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s, hashtext(%s))", [_LANE_LOCKS, lane])
    if (count := Job.objects.unfinished().filter(lane=lane).count()) >= LIMITS.account_jobs:
        message = (
            f"You have {count:,} jobs that wait or run; the limit is {LIMITS.account_jobs:,} "
            f"({variable_for('account_jobs')}). Wait for one to end, or cancel it."
        )
        raise TooManyJobs(Problem("quota_exceeded", message))


def give_turn(lane: str) -> None:
    """Put a lane's oldest job in the queue, unless one of its jobs is there."""
    jobs = Job.objects.filter(lane=lane)
    if jobs.exclude(task_id=None).exists():
        return
    with suppress(IntegrityError), transaction.atomic(alias()):  # another process has just done it
        waiting = jobs.filter(status=Status.QUEUED, task_id=None).order_by("created_at")
        if first := waiting.values_list("pk", flat=True).first():
            task = import_string(_TASK).using(priority=-1 if lane == SITE.lane else 0).enqueue(first)
            transaction.set_rollback(not waiting.filter(pk=first).update(task_id=task.id), alias())


def end(jobs: JobQuerySet, status: Status, error: str = "", outcome: Outcome | None = None) -> bool:
    """End the one job that `jobs` selects, if it has not ended. Its input, which may be secret, goes."""
    with transaction.atomic(alias()):
        if not (job := jobs.unfinished().select_for_update().first()):
            return False
        job.status, job.error, job.finished_at = status, error, timezone.now()
        job.answer = outcome.answer if outcome else None
        job.save(update_fields=["status", "error", "finished_at", "answer"])
        job.contents.all().delete()
        if outcome:
            job.contents.create(role=JobContent.Role.OUTPUT, content=outcome.content)
    return True


def get_job(actor: Actor, id: str) -> Job:
    if job := Job.objects.visible_to(actor).filter(pk=id).first():
        return job
    raise Http404(f"There is no such job. One that has ended is kept for {LIMITS.job_kept_minutes} minutes.")


def cancel(job: Job) -> None:
    """A second time does no harm."""
    end(Job.objects.filter(pk=job.pk, is_saving=False), Status.CANCELLED)
    job.refresh_from_db()
    if job.status != Status.CANCELLED:
        reason = "has ended" if job.is_finished else "has begun to save its changes"
        raise Conflict(Problem("too_late", f"It is too late to cancel: the job {reason}."))


def forget(jobs: JobQuerySet) -> None:
    """Delete jobs. One that is running is stopped, unless it is saving."""
    jobs.only("pk").delete()
