import os
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.db import connections

from config.commands import SiteCommand, positive
from hosting.server import free_address, pass_to_workers, run_server, setting_warnings
from hosting.startup import add_first_admin, preparation_lock
from jobs.entry_points import worker_beside
from jobs.worker import USUAL_JOBS


class Command(SiteCommand):
    help = "Runs the production server."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=positive, default=8000)
        parser.add_argument(
            "--workers", type=positive, default=min(4, os.cpu_count() or 1), help="Processes."
        )
        parser.add_argument(
            "--threads", type=positive, default=settings.THREADS, help="Requests at once in each worker."
        )
        parser.add_argument(
            "--jobs",
            type=lambda text: 0 if text == "0" else positive(text),
            default=USUAL_JOBS,
            help="Jobs at once; 0 leaves them to a `worker` command.",
        )

    def run(self, **options: Any) -> None:
        host, port = options["host"], options["port"]
        address = free_address(host, port)
        with preparation_lock():
            if password := add_first_admin():
                self.stdout.write(f"Admin account: admin, password {password} (shown this once)")
        # A worker must not inherit this process's connections, nor the pool whose threads stay behind.
        for connection in connections.all():
            connection.close()
            getattr(connection, "close_pool", lambda: None)()
        shown = f"[{host}]" if ":" in host else host
        self.stdout.write(f"Deckwright is at http://{shown}:{port}/ (admin at /admin/, API at /api/docs/)")
        for warning in setting_warnings(address):
            self.stdout.write(warning)
        self.stdout.flush()
        pass_to_workers(host=shown, threads=options["threads"])
        with worker_beside(options["jobs"]):
            run_server(address, port, options["workers"])
