"""A throwaway PostgreSQL on loopback. `python -m tests.sites.postgres make test` runs a command on one."""

import os
import shutil
import subprocess
import sys
import tempfile
from itertools import count
from pathlib import Path

import psycopg

from tests.sites.processes import free_port


def programs() -> Path | None:
    """The folder of PostgreSQL's server programs, which Debian keeps off the PATH."""
    found = [*Path("/usr/lib/postgresql").glob("*/bin/initdb"), *filter(None, [shutil.which("initdb")])]
    return Path(found[0]).resolve().parent if found else None


class Postgres:
    def __init__(self, *, durable: bool = True) -> None:
        self._durable = durable
        self.port = free_port()
        self._folder = Path(tempfile.mkdtemp(prefix="deckwright-postgres-"))
        self._numbers = count()
        self._user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self._user:
            shutil.chown(self._folder, self._user)

    def __enter__(self) -> "Postgres":
        self._run(
            "initdb",
            "--auth=trust",
            "--username=deckwright",
            "--encoding=UTF8",
            "--locale=C.UTF-8",
            "--no-sync",
        )
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()
        shutil.rmtree(self._folder)

    def start(self) -> None:
        # A vacuum beside a test cannot see that test's rows, and would tell the planner that there are none.
        options = f"-h 127.0.0.1 -p {self.port} -k {self._folder} -c autovacuum=off"
        if not self._durable:
            options += " -c fsync=off -c full_page_writes=off"
        self._run(
            "pg_ctl", "start", "--wait", "--timeout=300", "--log", str(self._folder / "log"), "-o", options
        )

    def stop(self) -> None:
        """As a crash would: with no checkpoint, so that the next start has to recover."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def new_database(self) -> str:
        name, server = f"deckwright_{next(self._numbers)}", f"postgresql://deckwright@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    def _run(self, program: str, *arguments: str) -> None:
        if (folder := programs()) is None:
            raise SystemExit("PostgreSQL's server is not installed.")
        command = [str(folder / program), "-D", str(self._folder / "data"), *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, stdout=subprocess.DEVNULL, check=True)


if __name__ == "__main__":
    with Postgres(durable=False) as postgres:
        status = subprocess.call(sys.argv[1:], env={**os.environ, "DATABASE_URL": postgres.new_database()})
    sys.exit(status)
