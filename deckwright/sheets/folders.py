"""Files and folders on this machine, as uploads."""

import posixpath
from collections.abc import Iterable, Iterator
from pathlib import Path

from deckwright.core.files import read_file
from deckwright.core.limits import LIMITS
from deckwright.sheets.bundle import IMAGE_SUFFIXES, Upload, is_clutter, is_wanted
from deckwright.sheets.parse_cache import ParseCache

_IMAGE_PLACES = ("images", "img", "art", "pictures", "setimages")


class _FileUpload(Upload):
    """It is read each time that it is needed, so a folder is never in memory all at once."""

    def __init__(self, file: Path, optional: bool, path: str) -> None:
        vars(self).update(name=file.as_posix(), optional=optional, path=path, parsed=ParseCache(), _file=file)

    @property
    def content(self) -> bytes:
        return read_file(vars(self)["_file"])


def read_paths(paths: Iterable[Path]) -> list[Upload]:
    """Each file, all that each folder holds, and the images that lie beside a sheet."""
    found: dict[Path, tuple[Path, bool]] = {}
    for path in paths:
        if path.is_dir():
            for each in files_under(path):
                found.setdefault(each.absolute(), (each, True))
        else:
            found[path.absolute()] = (path, False)
            for each in _images_beside(path):
                found.setdefault(each.absolute(), (each, True))
    return read_files(found.values())


def read_files(files: Iterable[tuple[Path, bool]]) -> list[Upload]:
    """Each path comes with whether it was only found in a folder."""
    uploads, size = [], 0
    for path, optional in files:
        name, whole = path.as_posix(), posixpath.normpath(path.absolute().as_posix())
        if optional and not is_wanted(path.name):
            uploads.append(Upload(name, b"", optional, whole))
            continue
        content = read_file(path)
        LIMITS.enforce("unpacked_bytes", size := size + len(content), "The files hold {} bytes or more")
        is_pipe = not path.is_file()
        uploads.append(
            Upload(name, content, optional, whole) if is_pipe else _FileUpload(path, optional, whole)
        )
    return uploads


def files_under(folder: Path) -> list[Path]:
    found = (each for each in folder.rglob("*") if not is_clutter(each.relative_to(folder).as_posix()))
    return sorted(each for each in found if each.is_file())


def _images_beside(sheet: Path) -> Iterator[Path]:
    if not sheet.is_file() or sheet.suffix.lower() in (*IMAGE_SUFFIXES, ".zip"):
        return
    for each in sorted(sheet.parent.iterdir()):
        if each.is_dir() and each.name.lower() in (*_IMAGE_PLACES, sheet.stem.lower()):
            yield from (image for image in files_under(each) if image.suffix.lower() in IMAGE_SUFFIXES)
        elif each.suffix.lower() == ".zip" and each.stem.lower() in _IMAGE_PLACES:
            yield each
