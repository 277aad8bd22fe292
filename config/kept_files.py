"""A file field that keeps its file while the rest of its form is corrected. A page cannot hold one itself."""

import re
import secrets
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from django import forms
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile, UploadedFile
from django.utils.html import format_html
from django.utils.safestring import SafeString

from config.whole_files import write_whole
from deckwright.core.limits import LIMITS

FOLDER = "pending/chosen"
KEPT_SECONDS = 24 * 60 * 60
# A widget knows no account, so all share these bounds, and the oldest files go.
_MOST_FILES = 1_000
_MOST_UPLOADS = 10  # of the largest size
_KEY = re.compile(r"(?P<seconds>[0-9]{1,12})-[0-9a-f]{32}")
_GONE = SimpleUploadedFile("gone", b"")


class _KeptFile(SimpleUploadedFile):
    key = ""


class KeepingFileInput(forms.FileInput):
    """Shown again with a file, it stores that, and adds a ticked box that sends the file's secret key."""

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        if chosen := super().value_from_datadict(data, files, name):
            return chosen
        if not (kept := data.get(f"{name}-kept")):
            return None
        key, _, file_name = kept.partition(" ")
        if not (_KEY.fullmatch(key) and file_name.strip(". /") and default_storage.exists(f"{FOLDER}/{key}")):
            return _GONE
        with default_storage.open(f"{FOLDER}/{key}") as stored:
            file = _KeptFile(re.sub(r"[/\\]", "_", file_name), stored.read())
        file.key = key
        return file

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        if not isinstance(value, UploadedFile) or value is _GONE or "aria-invalid" in (attrs or {}):
            return super().render(name, None, attrs, renderer)
        return format_html(
            '{}<label class="check kept-file"><input type="checkbox" name="{}-kept" value="{} {}" checked> '
            "Use {}, which you chose</label>",
            super().render(name, None, {**(attrs or {}), "required": False}, renderer),
            name,
            getattr(value, "key", "") or _keep(value),
            value.name,
            value.name,
        )


class KeptFileField(forms.FileField):
    widget = KeepingFileInput

    def bound_data(self, data: Any, initial: Any) -> Any:
        return data

    def to_python(self, data: Any) -> Any:
        if data is _GONE:
            raise forms.ValidationError("The file that you chose is no longer held. Choose it again.")
        return super().to_python(data)


def sweep_kept_files() -> None:
    names = default_storage.listdir(FOLDER)[1] if default_storage.exists(FOLDER) else []
    keys = sorted(filter(None, map(_KEY.fullmatch, names)), key=lambda key: -int(key["seconds"]))
    room = _MOST_UPLOADS * LIMITS.upload_bytes
    for count, key in enumerate(keys, 1):
        with suppress(FileNotFoundError):
            room -= default_storage.size(path := f"{FOLDER}/{key[0]}")
            if room < 0 or count > _MOST_FILES or time.time() - int(key["seconds"]) > KEPT_SECONDS:
                default_storage.delete(path)


def _keep(file: UploadedFile) -> str:
    sweep_kept_files()
    key = f"{int(time.time())}-{secrets.token_hex(16)}"
    write_whole(Path(default_storage.path(f"{FOLDER}/{key}")), b"".join(file.chunks()))
    return key
