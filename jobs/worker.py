"""A worker: it shows itself alive, starts processes as jobs come, and mends the queue when one ends."""

import logging
import multiprocessing
import secrets
import time
from collections.abc import Callable
from multiprocessing.process import BaseProcess

from django.db import DatabaseError, InterfaceError, connections
from django_tasks_db.models import DBTaskResult

from jobs.entry_points import take_jobs
from jobs.models import Job, Worker
from jobs.upkeep import keep_up, process_name, recover_from, show_alive, submit_hourly_jobs

USUAL_JOBS = 2  # so that one account, whose jobs run one at a time, never keeps the others waiting
_TICK_SECONDS = 0.2
_UPKEEP_SECONDS = 4
_SAVING_SECONDS = 8  # how long a stop waits for jobs that are saving

logger = logging.getLogger(f"deckwright.{__name__}")


def new_worker() -> str:
    name = secrets.token_hex(12)
    show_alive(name)
    return name


class Supervisor:
    def __init__(self, name: str, most_processes: int) -> None:
        self._name, self._most_processes = name, most_processes
        self._processes: dict[str, BaseProcess] = {}
        self._started = 0

    def run(self, until: Callable[[], bool]) -> None:
        started, next_upkeep, hours = time.time(), 0.0, 0.0
        while not until():
            try:
                if time.monotonic() > next_upkeep:
                    next_upkeep = time.monotonic() + _UPKEEP_SECONDS
                    show_alive(self._name)
                    keep_up()
                if (now := (time.time() - started) // 3600) > hours:
                    submit_hourly_jobs(since=started)
                    hours = now
                self._bury(crashed=True)
                self._start_if_needed()
            except (DatabaseError, InterfaceError, OSError) as error:
                logger.warning("Jobs are waiting: %s", error)
                connections.close_all()
                time.sleep(1)
            time.sleep(_TICK_SECONDS)
        try:
            self._stop()
        except (DatabaseError, InterfaceError) as error:
            logger.warning("This worker's jobs will be run again later: %s", error)
        finally:
            self._kill()

    def _start_if_needed(self) -> None:
        if len(self._processes) == self._most_processes or not (
            ready := DBTaskResult.objects.ready().count()
        ):
            return
        if ready > len(self._processes) - len(self._tasks_in_hand()):
            self._started += 1
            name = process_name(self._name, self._started)
            # Not forked, since this process has connections open.
            process = multiprocessing.get_context("spawn").Process(target=take_jobs, args=[name])
            process.start()
            self._processes[name] = process

    def _tasks_in_hand(self) -> list[DBTaskResult]:
        return [task for task in DBTaskResult.objects.running() if task.worker_ids[-1] in self._processes]

    def _bury(self, *, crashed: bool) -> None:
        for name, process in list(self._processes.items()):
            if not process.is_alive():
                if crashed and process.exitcode:
                    logger.warning("A job's process ended with code %s.", process.exitcode)
                recover_from(name, crashed=crashed)
                del self._processes[name]

    def _stop(self) -> None:
        """Jobs that have saved nothing go back in the queue."""
        deadline = time.monotonic() + _SAVING_SECONDS
        saving = Job.objects.unfinished().filter(is_saving=True)
        while time.monotonic() < deadline and saving.filter(
            task_id__in=[t.pk for t in self._tasks_in_hand()]
        ):
            time.sleep(_TICK_SECONDS)
        self._kill()
        self._bury(crashed=False)
        Worker.objects.filter(name=self._name).delete()

    def _kill(self) -> None:
        for process in self._processes.values():
            process.kill()
            process.join()
