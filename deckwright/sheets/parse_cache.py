"""What parsing an upload gave, kept compressed, so that reading it again costs little time or memory."""

import hashlib
import marshal
import secrets
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
_LAYOUT = 1  # rises when any reader changes what it keeps


class ParseCache:
    """Values of built-in types, by key. One that cannot be kept or found is just parsed again."""

    def __init__(self) -> None:
        self._packed: dict[str, bytes] = {}
        self._folder: Path | None = None

    def keep_in(self, folder: Path) -> None:
        """Share what is parsed, now and later, with other processes. The caller deletes the folder."""
        self._folder = folder
        with suppress(OSError):
            folder.mkdir(exist_ok=True)
        for name, packed in self._packed.items():
            self._write(name, packed)

    def load(self, key: object) -> Any:
        name = _name_for(key)
        with suppress(OSError, zlib.error):
            if packed := self._packed.get(name) or (self._folder and (self._folder / name).read_bytes()):
                return marshal.loads(zlib.decompress(packed))
        return None

    def save(self, key: object, value: Any) -> None:
        packed = self._packed[name := _name_for(key)] = zlib.compress(marshal.dumps(value), 1)
        self._write(name, packed)

    def _write(self, name: str, packed: bytes) -> None:
        if self._folder:
            partial = self._folder / f".{secrets.token_hex(8)}.partial"
            with suppress(OSError):
                try:
                    partial.write_bytes(packed)
                    partial.replace(self._folder / name)
                finally:
                    partial.unlink(missing_ok=True)


@dataclass(frozen=True)
class ParsedFile:
    """One file's part of a cache. A step's name holds all that its result depends on, but the content."""

    cache: ParseCache
    digest: bytes  # of the content

    def load(self, *step: object) -> Any:
        return self.cache.load((self.digest, step))

    def save(self, value: Any, *step: object) -> None:
        self.cache.save((self.digest, step), value)


def parsed_once(parsed: ParsedFile | None, parse: Callable[[], T], *step: object) -> T:
    if parsed is None:
        return parse()
    if (value := parsed.load(*step)) is None:
        parsed.save(value := parse(), *step)
    return value


def _name_for(key: object) -> str:
    return hashlib.sha256(repr((_LAYOUT, sys.version_info[:2], key)).encode()).hexdigest()[:32]
