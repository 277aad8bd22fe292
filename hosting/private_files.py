"""Keeping a site's files from the machine's other users, even in a data folder that is open to them."""

import stat
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings


def make_database_private(connection: Any, **signal: Any) -> None:
    if connection.vendor == "sqlite":
        for suffix in ("", "-wal", "-shm"):
            _make_private(Path(f"{connection.settings_dict['NAME']}{suffix}"))


def make_media_private() -> None:
    folder = Path(settings.MEDIA_ROOT)
    with suppress(OSError):
        folder.mkdir(mode=0o700)
    _make_private(folder)


def _make_private(path: Path) -> None:
    """What is open only to a group was shared on purpose, and stays so."""
    with suppress(OSError):  # it is absent, or someone else's
        if (mode := path.stat().st_mode) & stat.S_IRWXO:
            path.chmod(mode & stat.S_IRWXU)
