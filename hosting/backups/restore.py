"""Putting a backup in place of the database's contents, in one transaction."""

import json
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.exceptions import FieldDoesNotExist, ValidationError
from django.core.management.color import no_style
from django.core.management.sql import emit_post_migrate_signal
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.state import ProjectState
from pydantic import BaseModel

from accounts.models import User
from cards.image_files import discarding_stray_images
from cards.images import image_name, store_image
from cards.models import Game
from deckwright.core.problems import refuse
from hosting.backups import FORMAT_VERSION, MANIFEST, MEDIA, table_file
from jobs.models import Job
from jobs.queue import forget
from metagame.lessons import lessons_folder

_BATCH = 2000
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, LookupError, ValueError, TypeError)
_MISFIT = (DataError, IntegrityError, FieldDoesNotExist, ValidationError)


class Table(BaseModel):
    columns: list[str]
    rows: int


class Manifest(BaseModel):
    deckwright: str
    created_at: str
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]
    images: list[str]


@discarding_stray_images()
def restore_backup(path: Path, *, replace: bool) -> Manifest:
    with _refusing_damage(path), zipfile.ZipFile(path) as archive:
        manifest = _checked_manifest(archive)
        # SQLite can rebuild tables inside a transaction only if its key checks were turned off before.
        with connection.constraint_checks_disabled(), transaction.atomic():
            if not replace and _holds_data():
                message = "This site already has games or accounts. Add --replace to delete them and restore."
                raise refuse("not_empty", message)
            _drop_tables()
            state = _shape_tables(set(manifest.migrations))
            models = {
                model._meta.label_lower: model for model in state.apps.get_models(include_auto_created=True)
            }
            # PostgreSQL checks a key that a migration has just added at once, until this defers it again.
            connection.check_constraints()
            for label, table in manifest.tables.items():
                _load_table(archive, models[label], table)
            connection.check_constraints()
            _execute(connection.ops.sequence_reset_sql(no_style(), list(models.values())))
            executor = MigrationExecutor(connection)
            executor.migrate(executor.loader.graph.leaf_nodes())
            emit_post_migrate_signal(0, False, connection.alias)
            for name in manifest.images:
                store_image(archive.read(MEDIA + name))
            forget(Job.objects.all())  # an account's number may now be someone else's
    shutil.rmtree(lessons_folder(), ignore_errors=True)  # and likewise a game's
    return manifest


@contextmanager
def _refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, *_MISFIT) as error:
        cause = " ".join(str(error).split())[:200].rstrip(".")
        message = f"This is not a whole Deckwright backup ({cause}). Nothing was changed."
        raise refuse("damaged_backup", message, file=str(path)) from None


def _checked_manifest(archive: zipfile.ZipFile) -> Manifest:
    document = json.loads(archive.read(MANIFEST))
    if document["format_version"] == FORMAT_VERSION:
        manifest = Manifest.model_validate(document)
        if set(manifest.migrations) <= set(MigrationLoader(None).graph.nodes):
            if damaged := archive.testzip():
                raise ValueError(f"{damaged} fails its checksum")
            for name in manifest.images:
                if image_name(archive.read(MEDIA + name)) != name:
                    raise ValueError(f"{name} is not the image that was stored")
            return manifest
    raise refuse("newer_backup", "A newer Deckwright made this backup. Upgrade, then restore it.")


def _holds_data() -> bool:
    tables = connection.introspection.table_names()
    return any(model._meta.db_table in tables and model._base_manager.exists() for model in (Game, User))


def _drop_tables() -> None:
    """Only Deckwright's own, as a PostgreSQL database may hold others."""
    tables = [*connection.introspection.django_table_names(only_existing=True), "django_migrations"]
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    _execute([f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)}{cascade}" for table in tables])


def _shape_tables(migrations: set[tuple[str, str]]) -> ProjectState:
    """Make the tables as these migrations left them."""
    executor = MigrationExecutor(connection)
    nodes = executor.loader.graph.node_map
    latest = [key for key in migrations if not any(child.key in migrations for child in nodes[key].children)]
    return executor.migrate(sorted(latest))


def _load_table(archive: zipfile.ZipFile, model: Any, table: Table) -> None:
    """With plain SQL, since saving models would stamp them with today's date."""
    quote, label = connection.ops.quote_name, model._meta.label_lower
    fields = [model._meta.get_field(name) for name in table.columns]
    columns, slots = ", ".join(quote(each.column) for each in fields), ", ".join(["%s"] * len(fields))
    count = 0
    with archive.open(table_file(label)) as file, connection.cursor() as cursor:
        while lines := list(islice(file, _BATCH)):
            rows = [
                [
                    field.get_db_prep_save(field.to_python(value), cursor.db)
                    for field, value in zip(fields, json.loads(line), strict=True)
                ]
                for line in lines
            ]
            cursor.executemany(
                f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({slots})", rows
            )
            count += len(rows)
    if count != table.rows:
        raise ValueError(f"{label} has {count} of its {table.rows} rows")


def _execute(statements: list[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
