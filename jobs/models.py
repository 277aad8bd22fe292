import secrets
from datetime import timedelta

from django.db import models
from django.db.models import Q
from django.db.models.functions import Now

from accounts.actors import Actor
from accounts.models import User

LABEL_LENGTH = 100
SILENT_SECONDS = 20  # after which a worker is taken for dead


class Status(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CANCELLED = "cancelled"


UNFINISHED = (Status.QUEUED, Status.RUNNING)


def new_job_id() -> str:
    return secrets.token_hex(12)


class JobQuerySet(models.QuerySet["Job"]):
    def unfinished(self) -> "JobQuerySet":
        return self.filter(status__in=UNFINISHED)

    def finished(self) -> "JobQuerySet":
        return self.exclude(status__in=UNFINISHED)

    def listed_for(self, actor: Actor) -> "JobQuerySet":
        return self.filter(owner_id=actor.pk) if isinstance(actor, User) else self.none()

    def visible_to(self, actor: Actor) -> "JobQuerySet":
        """One's own jobs, and any other that has no owner and whose id one has."""
        return self.listed_for(actor) | self.filter(owner_id=None)


class Job(models.Model):
    """Work that a worker does. It points at no other table, since it may be in another database."""

    id = models.CharField(max_length=24, primary_key=True, default=new_job_id, editable=False)
    label = models.CharField(max_length=LABEL_LENGTH)
    owner_id = models.BigIntegerField("account", null=True, db_index=True)
    lane = models.CharField(max_length=64, db_index=True, help_text="One lane's jobs run one at a time.")
    work = models.CharField(max_length=200, help_text="The dotted path of a function that takes the job.")
    subject = models.CharField(max_length=64, blank=True, help_text="What its asker knows it by.")
    arguments = models.JSONField(default=dict)
    answer = models.JSONField(null=True, help_text="The status and headers that a request was answered with.")
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    error = models.CharField(max_length=300, blank=True, help_text="Why it ended with no answer.")
    stage = models.CharField(max_length=100, blank=True)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)
    is_saving = models.BooleanField(default=False, help_text="It can no longer be cancelled or run again.")
    crashes = models.PositiveSmallIntegerField(default=0)
    task_id = models.UUIDField(null=True, help_text="Its entry in the queue, while it is its lane's turn.")
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True, db_index=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at", "id"]
        constraints = [
            models.UniqueConstraint(
                fields=["lane"], condition=Q(task_id__isnull=False), name="one_job_a_lane"
            )
        ]

    def __str__(self) -> str:
        return self.label

    @property
    def is_finished(self) -> bool:
        return self.status not in UNFINISHED

    @property
    def can_cancel(self) -> bool:
        return not (self.is_finished or self.is_saving)

    def content(self, role: "JobContent.Role") -> bytes:
        return bytes(self.contents.values_list("content", flat=True).get(role=role))


class JobContent(models.Model):
    """Apart from its job, whose row is rewritten at each step of progress."""

    class Role(models.TextChoices):
        INPUT = "input"
        OUTPUT = "output"

    job = models.ForeignKey(Job, models.CASCADE, related_name="contents")
    role = models.CharField(max_length=6, choices=Role)
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "role"], name="one_content_a_role")]

    def __str__(self) -> str:
        return self.role


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> "WorkerQuerySet":
        """By the database's clock, which all servers share."""
        return self.filter(seen_at__gt=Now() - timedelta(seconds=SILENT_SECONDS))


class Worker(models.Model):
    """One `serve` or `worker` command that takes jobs."""

    name = models.CharField(max_length=24, primary_key=True)
    seen_at = models.DateTimeField()

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name
