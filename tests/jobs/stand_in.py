"""A worker that runs jobs inside the test's transaction, when the test says so."""

from datetime import timedelta

from django.utils import timezone

from jobs.execution import run_here
from jobs.models import Job, Status, Worker
from jobs.queue import give_turn


class StandIn:
    def __init__(self):
        Worker.objects.create(name="stand-in", seen_at=timezone.now() + timedelta(days=1))
        self.done = []

    def work(self, *pause):
        """Run the jobs that are in the queue. It can take the place of `time.sleep`."""
        for job in Job.objects.finished().exclude(task_id=None):  # cancelled while it had its lane's turn
            Job.objects.filter(pk=job.pk).update(task_id=None)
            give_turn(job.lane)
        for job in Job.objects.filter(status=Status.QUEUED).exclude(task_id=None).order_by("created_at"):
            run_here(job)
            give_turn(job.lane)
            self.done.append(job.label)
