"""A game's text, read for each use."""

from collections.abc import Iterable, Mapping
from html import escape
from weakref import finalize

from deckwright.definition.display import Marks, Symbol
from deckwright.definition.schema import Definition
from deckwright.markup.html import IconUrl, as_html
from deckwright.markup.parser import Parser
from deckwright.markup.pieces import Piece, Token, Words


class Markup:
    def __init__(self, marks: Marks, symbols: Mapping[str, Symbol]) -> None:
        self.is_plain = not symbols and not any(given for _, given in marks)
        self._parser = Parser(marks, symbols)

    def parse(self, text: str) -> tuple[Piece, ...]:
        return self._parser.parse(text)

    def has_symbols(self, text: str) -> bool:
        return not self.is_plain and any(isinstance(piece, Token) for piece in self.parse(text))

    def plain(self, text: str) -> str:
        """With no markup, and with symbols as their names."""
        return text if self.is_plain else _joined(self.parse(text), _name_room(text))

    def searchable(self, text: str) -> list[str]:
        """With no markup: once with symbols as written and, if there are any, once with their names."""
        if self.is_plain:
            return [text]
        pieces = self.parse(text)
        has_symbols = any(isinstance(piece, Token) for piece in pieces)
        return list(dict.fromkeys(_joined(pieces, room) for room in (0, _name_room(text))[: 1 + has_symbols]))

    def html(self, text: str, icon_url: IconUrl | None = None) -> str:
        """Safe to put in a page. `icon_url` gives an uploaded image's address, or None for the badge."""
        if self.is_plain:
            return escape(text).replace("\r\n", "\n").replace("\r", "\n").replace("\n", "<br>")
        return as_html(self.parse(text), icon_url)


_BY_DEFINITION: dict[int, Markup] = {}  # a definition cannot be hashed


def markup_of(definition: Definition) -> Markup:
    if (markup := _BY_DEFINITION.get(id(definition))) is None:
        markup = _BY_DEFINITION[id(definition)] = Markup(definition.markup, definition.symbols)
        finalize(definition, _BY_DEFINITION.pop, id(definition), None)
    return markup


def _name_room(text: str) -> int:
    """Characters for the names of a text's symbols, so that long names cannot multiply its length."""
    return 500 + 8 * len(text)


def _joined(pieces: Iterable[Piece], room: int) -> str:
    """Symbols are named while there is room, and then left as written.

    A name is parted from the words and symbols beside it: `2[coin]` reads `2 coin`.
    """
    parts: list[str] = []
    after_name = False
    for piece in pieces:
        is_name = room > 0 and isinstance(piece, Token)
        if isinstance(piece, Token):
            text = piece.symbol.name if is_name else piece.written
            room -= len(text)
        else:
            text = piece.text if isinstance(piece, Words) else "\n"
        follows_word = parts and parts[-1][-1].isalnum()
        if (is_name and (after_name or follows_word)) or (after_name and text[0].isalnum()):
            parts.append(" ")
        parts.append(text)
        after_name = is_name
    return "".join(parts)
