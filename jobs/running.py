"""What long work tells the job that runs it. Outside a job, these calls do nothing."""

from contextvars import ContextVar
from typing import Protocol


class Running(Protocol):
    def report_progress(self, stage: str, done: int, total: int) -> None: ...

    def begin_saving(self) -> None: ...


current: ContextVar[Running | None] = ContextVar("running_job", default=None)


def report_progress(stage: str, done: int, total: int) -> None:
    """Cheap enough to call for every row. With a `total` of 0, only the stage is shown."""
    if running := current.get():
        running.report_progress(stage, done, total)


def begin_saving() -> None:
    """Call inside the transaction that writes. From here the job cannot be cancelled, nor run twice."""
    if running := current.get():
        running.begin_saving()
