import signal
import threading
from typing import Any

from django.core.management.base import CommandParser

from config.commands import SiteCommand, positive
from jobs.worker import USUAL_JOBS, Supervisor, new_worker


class Command(SiteCommand):
    help = "Runs jobs, as `serve` does, with no web server: on another machine, or beside another server."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--jobs", type=positive, default=USUAL_JOBS, help="Jobs at once.")

    def run(self, **options: Any) -> None:
        stop = threading.Event()
        for each in (signal.SIGTERM, signal.SIGINT):
            signal.signal(each, lambda *_: stop.set())
        supervisor = Supervisor(new_worker(), options["jobs"])
        self.stdout.write(f"Running up to {options['jobs']} jobs at once.")
        self.stdout.flush()
        supervisor.run(until=stop.is_set)
