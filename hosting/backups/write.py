"""Writing a backup while the site is in use."""

import json
import os
import shutil
import tempfile
import zipfile
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from django.apps import apps
from django.contrib.sessions.models import Session
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model
from django.utils import timezone

from cards.models import Printing
from deckwright import __version__
from hosting.backups import FORMAT_VERSION, MANIFEST, MEDIA, table_file
from jobs.database import APPS as JOB_APPS


@dataclass
class Written:
    rows: int = 0
    images: int = 0
    missing_images: list[str] = field(default_factory=list)


def write_backup(path: Path) -> Written:
    """Write beside `path` and then take its place, so that a failure never spoils an earlier backup."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
                written = _fill(archive)
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    return written


def _fill(archive: zipfile.ZipFile) -> Written:
    models = [
        model
        for model in apps.get_models(include_auto_created=True)
        if model is not Session
        and getattr(model, "is_backed_up", True)
        and not model._meta.proxy
        and model._meta.app_label not in JOB_APPS
    ]
    with _snapshot():
        migrations = sorted(MigrationRecorder(connection).applied_migrations())
        tables = {model._meta.label_lower: _write_table(archive, model) for model in models}
        images = sorted(set(Printing.objects.exclude(image="").values_list("image", flat=True)))
    # An image's file never changes, so it can be read after the snapshot has ended.
    missing = [name for name in images if not default_storage.exists(name)]
    images = [name for name in images if name not in missing]
    for name in images:
        with default_storage.open(name) as source, archive.open(zipfile.ZipInfo(MEDIA + name), "w") as target:
            shutil.copyfileobj(source, target)
    manifest = {
        "format_version": FORMAT_VERSION,
        "deckwright": __version__,
        "created_at": timezone.now().isoformat(),
        "migrations": migrations,
        "tables": tables,
        "images": images,
    }
    archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return Written(sum(table["rows"] for table in tables.values()), len(images), missing)


@contextmanager
def _snapshot() -> Iterator[None]:
    """Read every table as of one moment, without holding up writers."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")  # `atomic` would take the write lock
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _write_table(archive: zipfile.ZipFile, model: type[Model]) -> dict[str, Any]:
    columns = [each.attname for each in model._meta.concrete_fields]
    encode, count = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode, 0
    with archive.open(table_file(model._meta.label_lower), "w", force_zip64=True) as file:
        for row in model._base_manager.order_by("pk").values_list(*columns).iterator(2000):
            file.write(encode(row).encode() + b"\n")
            count += 1
    return {"columns": columns, "rows": count}


def _as_text(value: object) -> str:
    """The text that a model field's `to_python` reads back."""
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)
