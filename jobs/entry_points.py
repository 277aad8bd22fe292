"""Where a worker's processes begin. A new process has to set Django up before it can import a model."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.apps import apps
from django.db import connections

from deckwright.core.allocator import release_large_blocks

_NICENESS = 5  # pages come first; but much more would starve a job that holds the write lock


@contextmanager
def worker_beside(most_processes: int) -> Iterator[None]:
    """Take jobs for as long as the block lasts."""
    from jobs.worker import new_worker

    if not most_processes:
        yield
        return
    name = new_worker()  # now, so that even the first request finds it
    for connection in connections.all():  # a fork must not inherit these, nor a pool's threads
        connection.close()
        getattr(connection, "close_pool", lambda: None)()
    process = multiprocessing.Process(target=_supervise, args=[name, most_processes])
    process.start()
    try:
        yield
    finally:
        process.terminate()
        process.join()


def _supervise(name: str, most_processes: int) -> None:
    stop, parent = threading.Event(), os.getppid()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # requests that are finishing may still need their jobs
    if not apps.ready:
        django.setup()
    from jobs.worker import Supervisor

    Supervisor(name, most_processes).run(until=lambda: stop.is_set() or os.getppid() != parent)


def take_jobs(name: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    release_large_blocks()
    django.setup()
    from jobs.consumer import consume

    consume(name)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
