"""Cards' rules text is most of what an import holds, and is seldom looked at, so it is held compressed."""

import marshal
import zlib
from functools import lru_cache
from typing import Any

_SHORTEST = 60  # characters, from which packing pays
_BLOCK = 16_000  # characters that are compressed together


class _Block:
    __slots__ = ("texts",)

    def __init__(self) -> None:
        self.texts: list[str] | bytes = []  # compressed, once it is full


class PackedText:
    """It equals its text. For anything else, take `unpacked` of a card's `text`."""

    __slots__ = ("_block", "_index")

    def __init__(self, block: _Block, index: int) -> None:
        self._block, self._index = block, index

    def __str__(self) -> str:
        texts = self._block.texts
        return (_opened(texts) if isinstance(texts, bytes) else texts)[self._index]

    def __repr__(self) -> str:
        return repr(str(self))

    def __eq__(self, other: object) -> bool:
        return self is other or str(self) == unpacked(other)

    def __hash__(self) -> int:
        return hash(str(self))


class TextPacker:
    def __init__(self) -> None:
        self._block, self._size = _Block(), 0

    def pack(self, text: Any) -> Any:
        if type(text) is not str or len(text) < _SHORTEST:
            return text
        block = self._block
        texts = block.texts
        assert isinstance(texts, list)
        texts.append(text)
        self._size += len(text)
        if self._size >= _BLOCK:
            block.texts = zlib.compress(marshal.dumps(texts), 1)
            self._block, self._size = _Block(), 0
        return PackedText(block, len(texts) - 1)


def unpacked(value: Any) -> Any:
    return str(value) if type(value) is PackedText else value


@lru_cache(maxsize=8)
def _opened(block: bytes) -> list[str]:
    return marshal.loads(zlib.decompress(block))
