"""Storing card images: each as it was uploaded, and in the sizes that the site shows."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from threading import Lock

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from filelock import FileLock

from config.admission import step_aside
from config.full_disk import is_full_disk
from config.whole_files import write_whole
from deckwright.core.problems import InputError, refuse
from deckwright.drafts.images import SIZES, image_sizes, stored_name
from deckwright.drafts.images import image_name as image_name

Sizes = dict[str, bytes]

logger = logging.getLogger(f"deckwright.{__name__}")

# For `discarding_stray_images`: the names of the files that have been added.
NEW_IMAGES: ContextVar[set[str] | None] = ContextVar("new_images", default=None)

_IMAGE_LOCK = 0x696D6773
_MAKING = Lock()
_DAMAGED: set[tuple[Path, int]] = set()  # by time of writing, so that a mended file is tried again
_UNSTORED: dict[Path, Sizes] = {}  # those that the disk would not take, oldest first
_MOST_UNSTORED_BYTES = 64 * 1024 * 1024


def checked_sizes(content: bytes) -> Sizes:
    """Check an upload by making its sizes, so that it is decoded only once."""
    with _turn_to_decode():
        return image_sizes(content)


def store_image(content: bytes, *, with_sizes: bool | Sizes = True) -> str:
    """Keep an image, and give the name for `Printing.image`.

    `with_sizes` may be those from `checked_sizes`. With False, the caller must have checked the image.
    """
    name = stored_name(content)
    if with_sizes is True:
        with_sizes = {} if all(_stored_size(name, size) for size in SIZES) else checked_sizes(content)
    _lock_images("pg_advisory_xact_lock_shared")
    try:
        if _read(_path(name)) != content:
            _write_original(name, content)
        _write_sizes(name, with_sizes or {})
    except OSError as error:
        if is_full_disk(error):
            raise
        logger.error("An image cannot be stored: %s", error)
        message = f"The server cannot store images just now ({error.strerror}). Tell the site’s operator."
        raise refuse("storage_failed", message) from None
    return name


def keep_images(contents: Mapping[str, bytes]) -> None:
    """Inside a transaction: hold stored images until it ends. One that has been deleted is stored again."""
    _lock_images("pg_advisory_xact_lock_shared")
    for name, content in contents.items():
        if not _path(name).exists():
            _write_original(name, content)


def sized_image(name: str, size: str) -> bytes | None:
    """One size, as WebP; sizes that are lost or were never made are made now. None if that cannot be done."""
    if content := _made_size(name, size):
        return content
    if not _can_be_decoded(_path(name)):
        return None
    with _turn_to_decode():
        return _made_size(name, size) or _made_again(name).get(size)


def stored_bytes(names: Iterable[str]) -> int:
    """The size of these images as they were uploaded. One whose file has gone takes no room."""
    total, root = 0, default_storage.path("")
    for name in names:
        with suppress(OSError):
            total += os.stat(f"{root}/{name}").st_size  # noqa: PTH116  (a Path costs more than the call)
    return total


def discard_size(name: str, size: str) -> None:
    with suppress(OSError):
        _size_path(name, size).unlink()


def delete_image(name: str) -> None:
    """With its sizes. Call `shut_out_image_writes` before looking whether it is used."""
    try:
        for path in (_path(name), *(_size_path(name, size) for size in SIZES)):
            path.unlink(missing_ok=True)
    except OSError as error:
        logger.error("The unused image %s cannot be deleted: %s", name, error)


def shut_out_image_writes() -> None:
    """Wait for each transaction that has stored an image, and hold back others until this one ends."""
    _lock_images("pg_advisory_xact_lock")


def _lock_images(function: str) -> None:
    """SQLite has one writer at a time anyway."""
    if connection.vendor == "postgresql" and connection.in_atomic_block:
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {function}(%s)", [_IMAGE_LOCK])


@contextmanager
def _turn_to_decode() -> Iterator[None]:
    """A scan can take 600 MB, so a machine's workers make sizes one at a time.

    Whoever waits holds the first file's lock, which keeps a job with many images from going again at once.
    """
    step_aside()
    with _MAKING, ExitStack() as held:
        with suppress(OSError), FileLock(settings.DATA_DIR / "decoding-next.lock"):
            held.enter_context(FileLock(settings.DATA_DIR / "decoding.lock"))
        yield


def _can_be_decoded(path: Path) -> bool:
    try:
        return (path, path.stat().st_mtime_ns) not in _DAMAGED
    except OSError:
        return False


def _made_again(name: str) -> Sizes:
    path, sizes = _path(name), {}
    try:
        if (version := (path, path.stat().st_mtime_ns)) not in _DAMAGED:
            sizes = image_sizes(path.read_bytes())
            _write_sizes(name, sizes)
            if not path.exists():  # it was deleted meanwhile
                delete_image(name)
    except FileNotFoundError:
        pass
    except InputError as error:
        _DAMAGED.add(version)
        logger.error("The stored image %s cannot be used: %s", name, error)
    except OSError as error:
        logger.error("The sizes of %s cannot be stored: %s", name, error)
        _UNSTORED[path] = sizes
        while sum(len(each) for held in _UNSTORED.values() for each in held.values()) > _MOST_UNSTORED_BYTES:
            del _UNSTORED[next(iter(_UNSTORED))]
    return sizes


def _made_size(name: str, size: str) -> bytes | None:
    return _stored_size(name, size) or _UNSTORED.get(_path(name), {}).get(size)


def _stored_size(name: str, size: str) -> bytes | None:
    """A WebP states its own length, which shows up a file that was cut short."""
    content = _read(_size_path(name, size))
    is_whole = content.startswith(b"RIFF") and int.from_bytes(content[4:8], "little") + 8 == len(content)
    return content if is_whole else None


def _write_original(name: str, content: bytes) -> None:
    if (new := NEW_IMAGES.get()) is not None:
        new.add(name)
    write_whole(_path(name), content)


def _write_sizes(name: str, sizes: Sizes) -> None:
    for size, content in sizes.items():
        write_whole(_size_path(name, size), content)


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""


def _path(name: str) -> Path:
    return Path(default_storage.path(name))


def _size_path(name: str, size: str) -> Path:
    return _path(f"sizes/{name}.{size}.webp")
