"""Where jobs are kept.

SQLite has one writer at a time, so there they have a file of their own: a job can be queued, followed and
cancelled while another is saving. On PostgreSQL they are in the site's database, for every server to see.
"""

from typing import Any

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

APPS = ("jobs", "django_tasks_database")
_OWN_FILE = "jobs"


def alias() -> str:
    return _OWN_FILE if _OWN_FILE in settings.DATABASES else DEFAULT_DB_ALIAS


class Router:
    def db_for_read(self, model: type[Model], **hints: Any) -> str | None:
        return alias() if model._meta.app_label in APPS else None

    db_for_write = db_for_read

    def allow_migrate(self, db: str, app_label: str, **hints: Any) -> bool | None:
        if app_label in APPS:
            return db == alias()
        return False if db == _OWN_FILE else None


def migrate_own_file(**signal: Any) -> None:
    if alias() == _OWN_FILE:
        executor = MigrationExecutor(connection := connections[_OWN_FILE])
        latest = [leaf for leaf in executor.loader.graph.leaf_nodes() if leaf[0] in APPS]
        if executor.migration_plan(latest):
            with connection.cursor() as cursor:  # so that the file shrinks again after a large upload
                cursor.execute("PRAGMA auto_vacuum=FULL")
                cursor.execute("VACUUM")
            executor.migrate(latest)
