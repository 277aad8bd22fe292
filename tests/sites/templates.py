"""Migrating and filling a site costs seconds, and copying one next to nothing."""

import atexit
import functools
import secrets
import shutil
import tempfile
from collections.abc import Callable
from typing import Any

import psycopg

from tests.sites.processes import Site


def copied_after_first_use(fill: Callable[[Site], Any]) -> Callable[[Site], Any]:
    """For a function that fills an empty site. It runs once on SQLite, and once on each PostgreSQL server."""
    templates: dict[str, tuple[str, str, Any]] = {}

    @functools.wraps(fill)
    def fill_or_copy(site: Site) -> Any:
        server, _, database = site.environment.get("DATABASE_URL", "").rpartition("/")
        if server in templates:
            folder, template, result = templates[server]
            if not server or _copy_database(server, template, database):
                shutil.copytree(folder, site.folder, dirs_exist_ok=True)
                return result
        result = fill(site)
        folder, template = tempfile.mkdtemp(prefix="deckwright-template-"), f"template_{secrets.token_hex(8)}"
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        shutil.copytree(site.folder, folder, dirs_exist_ok=True)
        if server:
            _copy_database(server, database, template)
        templates[server] = folder, template, result
        return result

    return fill_or_copy


def _copy_database(server: str, source: str, target: str) -> bool:
    """False if there is no such source, as when a new server has an earlier one's port."""
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        if not connection.execute("SELECT FROM pg_database WHERE datname = %s", [source]).rowcount:
            return False
        connection.execute(f"DROP DATABASE IF EXISTS {target}")
        connection.execute(f"CREATE DATABASE {target} TEMPLATE {source}")
    return True
