"""Mending the queue after a worker dies, and clearing away what has ended."""

from datetime import timedelta

from django.apps import apps
from django.db import transaction
from django.db.models import Count, F
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.module_loading import import_string
from django_tasks import TaskResultStatus
from django_tasks_db.models import DBTaskResult

from deckwright.core.limits import LIMITS
from jobs.database import alias
from jobs.models import Job, JobQuerySet, Status, Worker
from jobs.queue import SITE, end, forget, give_turn, submit

_MOST_CRASHES = 2
_WHILE_SAVING = (
    "The job was cut off while it saved. A save is whole or not made at all, so look before you ask again."
)
_CRASHED = "The job was cut off twice, perhaps for lack of memory. It changed nothing."


def show_alive(worker: str) -> None:
    if not Worker.objects.filter(name=worker).update(seen_at=Now()):
        Worker.objects.create(name=worker, seen_at=Now())


def process_name(worker: str, number: int) -> str:
    return f"{worker} {number}"


def recover_from(process: str, *, crashed: bool) -> None:
    """Call when one of a worker's processes has ended."""
    for task in _running_tasks():
        if task.worker_ids[-1] == process:
            _recover(task, crashed=crashed)


def keep_up() -> None:
    """Any number of workers may do this at once."""
    tasks = _running_tasks()  # first, as a worker shows itself alive before it takes a task
    alive = set(Worker.objects.alive().values_list("name", flat=True))
    for task in tasks:
        if task.worker_ids[-1].partition(" ")[0] not in alive:
            _recover(task, crashed=True)
    Worker.objects.exclude(pk__in=Worker.objects.alive()).delete()
    for task in DBTaskResult.objects.failed():  # the database went away under it
        _recover(task, crashed=True)
    DBTaskResult.objects.successful().delete()
    DBTaskResult.objects.ready().exclude(pk__in=Job.objects.exclude(task_id=None).values("task_id")).delete()
    # A job that was run in a request, whose process then died.
    long_ago = timezone.now() - timedelta(seconds=LIMITS.job_seconds)
    end(
        Job.objects.filter(status=Status.RUNNING, task_id=None, created_at__lt=long_ago),
        Status.FAILED,
        _WHILE_SAVING,
    )
    _forget_old_jobs()
    for lane in set(Job.objects.filter(status=Status.QUEUED, task_id=None).values_list("lane", flat=True)):
        give_turn(lane)


def submit_hourly_jobs(since: float) -> None:
    """Each app's `hourly_jobs`, unless the last is still to run. They are told when the worker started."""
    for app in apps.get_app_configs():
        for label, work in getattr(app, "hourly_jobs", {}).items():
            if not Job.objects.unfinished().filter(lane=SITE.lane, work=work).exists():
                submit(import_string(work), asker=SITE, label=label, arguments={"since": since})


def _running_tasks() -> list[DBTaskResult]:
    return list(DBTaskResult.objects.filter(status=TaskResultStatus.RUNNING))


def _recover(task: DBTaskResult, *, crashed: bool) -> None:
    with transaction.atomic(alias()):
        held = Job.objects.filter(task_id=task.pk)
        if job := held.select_for_update().first():
            if job.is_saving:
                end(held, Status.FAILED, _WHILE_SAVING)
            elif job.crashes + crashed >= _MOST_CRASHES:
                end(held, Status.FAILED, _CRASHED)
            held.unfinished().update(
                status=Status.QUEUED, crashes=F("crashes") + int(crashed), stage="", done=0, total=0
            )
            held.update(task_id=None)
        DBTaskResult.objects.filter(pk=task.pk).delete()
    if job:
        give_turn(job.lane)


def _forget_old_jobs() -> None:
    ended: JobQuerySet = Job.objects.finished().filter(task_id=None)
    forget(ended.filter(finished_at__lt=timezone.now() - timedelta(minutes=LIMITS.job_kept_minutes)))
    kept = 2 * LIMITS.account_jobs
    for lane in ended.order_by().values("lane").annotate(count=Count("pk")).filter(count__gt=kept):
        oldest = ended.filter(lane=lane["lane"]).order_by("-finished_at").values_list("pk", flat=True)[kept:]
        forget(Job.objects.filter(pk__in=list(oldest)))
