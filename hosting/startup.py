"""Making an empty or older database ready to use."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Q
from filelock import FileLock

from accounts.models import User
from authoring.imports.game_folder import load_missing_bundled_games
from jobs.database import migrate_own_file

_LOCK_ID = 0x6465636B


@contextmanager
def preparation_lock() -> Iterator[None]:
    """Keep two commands that start together, on one machine or two, from both migrating."""
    if connection.vendor != "postgresql":
        with FileLock(settings.DATA_DIR / "prepare.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_LOCK_ID])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_LOCK_ID])


def migrate() -> None:
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    migrate_own_file()


def add_bundled_games() -> None:
    if settings.LOAD_BUNDLED_GAMES:
        load_missing_bundled_games()


def add_first_admin() -> str | None:
    """On a site with no administrator yet, make `admin` and give its password."""
    if User.objects.filter(Q(is_superuser=True) | Q(username__iexact="admin")).exists():
        return None
    password = secrets.token_urlsafe(12)
    User.objects.create_superuser("admin", password=password)
    return password
