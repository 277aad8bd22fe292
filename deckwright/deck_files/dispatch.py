"""Reading a deck file, whose kind is found from its content."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import PureWindowsPath

from deckwright.catalogue import Catalogue
from deckwright.catalogue.names import candidates
from deckwright.core.encoding import decode
from deckwright.core.limits import LIMITS
from deckwright.core.problems import placed, refuse
from deckwright.core.text import is_storable
from deckwright.deck_files.csv_reader import read_table
from deckwright.deck_files.forge import read_forge
from deckwright.deck_files.json_reader import read_json
from deckwright.deck_files.own_kinds import read_own_text
from deckwright.deck_files.parsed import DEMO_NOTICE, ParsedDeck
from deckwright.deck_files.resolver import resolve_listing
from deckwright.deck_files.text_reader import read_text
from deckwright.deck_files.unread_kinds import refuse_unread_file, refuse_unread_text
from deckwright.deck_files.xml_reader import read_xml
from deckwright.decklist.deck import DeckList

_HEAD = 1_000
_FENCE = re.compile(r"\A```\w*$|^```\n?\Z", re.MULTILINE)  # around a list copied from a chat
_XML = re.compile(r"\s*<[?!a-zA-Z]")
_JSON = re.compile(r'\s*(\{\s*("|\}|$)|\[\s*([{\["\]]|$))')  # a list may open with `[b]` or a link


def read_deck_file(
    catalogue: Catalogue, content: bytes | str, filename: str = "", *, gap_starts_sideboard: bool = False
) -> DeckList:
    """The deck in a file or a pasted list. The refusal lists every line that names no card."""
    with placed(file=filename or None):
        listing = read_listing(content, letters_in_names(catalogue), catalogue)
        deck = resolve_listing(catalogue, listing, gap_starts_sideboard=gap_starts_sideboard)
    return deck if deck.name else replace(deck, name=PureWindowsPath(filename).stem)


def read_listing(
    content: bytes | str, letters: Collection[str] = (), catalogue: Catalogue | None = None
) -> ParsedDeck:
    """What a file says. `letters` help to tell an older encoding, and a catalogue adds its own kinds."""
    LIMITS.enforce("deck_file_bytes", len(content), "The deck file has {} bytes")
    refuse_unread_file(content if isinstance(content, bytes) else content[:_HEAD].encode(errors="replace"))
    text = (
        decode(content, letters)
        if isinstance(content, bytes)
        else content.replace("\r\n", "\n").replace("\r", "\n")
    )
    text = text.removeprefix("\ufeff")
    if text.startswith("```"):
        text = _FENCE.sub("", text)
    if not is_storable(text):
        raise refuse("not_text", "The deck list holds a NUL or another character that is not text.")
    if not text.strip():
        raise refuse("empty_file", "The deck list is empty.")
    if _XML.match(text):
        refuse_unread_text(text)
        listing = read_xml(text)
        listing.notes = listing.notes.partition(DEMO_NOTICE)[0].strip()
        return listing
    if _JSON.match(text):
        return read_json(text, catalogue)
    # A list costs more to read, byte for byte, and an uploaded one need be no longer than a pasted one.
    LIMITS.enforce("body_bytes", len(text), "The list has {} characters")
    own = read_own_text(catalogue, text) if catalogue is not None else read_forge(text)
    if own is None and not (catalogue is not None and candidates(catalogue, text.strip()[:_HEAD])):
        refuse_unread_text(text)
    return own or read_table(text, catalogue) or read_text(text)


def letters_in_names(catalogue: Catalogue) -> set[str]:
    return catalogue.memo.get("letters", lambda: set("".join(card.name for card in catalogue.cards)))
