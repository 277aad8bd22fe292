"""One process that takes jobs from the queue. It stays between jobs, so that its catalogues stay loaded."""

import gc
import sys
import time

from django.db import close_old_connections
from django_tasks import DEFAULT_TASK_BACKEND_ALIAS
from django_tasks_db.management.commands.db_worker import Worker as TaskRunner
from django_tasks_db.models import DBTaskResult

from deckwright.core.limits import MB

_PAUSE_SECONDS = 0.05
_LONGEST_PAUSE = 0.25
_IDLE_SECONDS = 900
_MOST_BYTES = 400 * MB


def consume(name: str) -> None:
    """Until there is long nothing to do, or a job has taken memory that only an exit would give back."""
    last_job = time.monotonic()
    while (idle := time.monotonic() - last_job) < _IDLE_SECONDS:
        close_old_connections()
        if DBTaskResult.objects.ready().exists():  # the runner's own way to look takes a write lock
            _runner(name).run()
            if _peak_bytes() > _MOST_BYTES:
                return
            gc.collect()
            last_job = time.monotonic()
        else:
            time.sleep(min(_PAUSE_SECONDS + idle / 100, _LONGEST_PAUSE))


def _runner(name: str) -> TaskRunner:
    return TaskRunner(
        queue_names=["*"],
        excluded_queue_names=[],
        backend_name=DEFAULT_TASK_BACKEND_ALIAS,
        worker_id=name,
        interval=0,
        startup_delay=False,
        batch=True,
        max_tasks=1,
    )


def _peak_bytes() -> int:
    if sys.platform == "win32":
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
