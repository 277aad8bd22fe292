"""Definitions, sheets, images and zips of any size, made in little time and memory."""

import struct
import zlib
from collections.abc import Iterable, Mapping
from functools import cache

_COPIES = "{id: copies, per: card, max: 4}"


def definition(slug: str, *, cost: str = "number", formats: int = 1, rules: int = 0, more: str = "") -> str:
    """Each format has two rules, and so many more."""
    lines = [f"format_version: 1\nslug: {slug}\nname: {slug}\n{more}attributes:\n  cost: {{type: {cost}}}"]
    lines.append("formats:")
    for format in range(formats):
        lines.append(f"  f{format}:\n    rules:\n    - {{id: size, min: 40}}\n    - {_COPIES}")
        lines += [f"    - {{id: rule{n}, where: cost>{n}, max: {format + 900}}}" for n in range(rules)]
    return "\n".join(lines)


def cards(count: int, name: str = "Card {}") -> bytes:
    rows = (f"{name.format(n)},Spell,Draw a card. Gain {n} life.,{n}" for n in range(count))
    return "\n".join(["name,type,text,cost", *rows]).encode()


@cache
def png(width: int, height: int, level: int = 1) -> bytes:
    """In one colour, written row by row."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    compressor, row = zlib.compressobj(level), b"\0" + b"\x80" * 3 * width
    pixels = b"".join([*(compressor.compress(row) for _ in range(height)), compressor.flush()])
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def zipped(files: Mapping[bytes, Iterable[str]]) -> bytes:
    """Each content under all its names. `zipfile` would compress it again for each."""
    body, directory, count = bytearray(), bytearray(), 0
    for content, names in files.items():
        packed, checksum = zlib.compress(content, wbits=-15), zlib.crc32(content)
        for name in map(str.encode, names):
            facts = struct.pack("<5H3I2H", 20, 0, 8, 0, 33, checksum, len(packed), len(content), len(name), 0)
            directory += b"PK\1\2\x14\0" + facts + struct.pack("<3H2I", 0, 0, 0, 0, len(body)) + name
            body += b"PK\3\4" + facts + name + packed
            count += 1
    end = b"PK\5\6" + struct.pack("<4H2IH", 0, 0, count, count, len(directory), len(body), 0)
    return bytes(body + directory + end)
