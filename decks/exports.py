"""Every way to take a deck or some cards away."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from django.core.exceptions import PermissionDenied

from cards.catalogue_cache import is_public_game
from cards.face_images import back_url, png_url, stored_image
from decks.models import Deck
from decks.offered import choices_in_words
from decks.translated import with_cards_of
from deckwright.catalogue import Catalogue
from deckwright.catalogue.search import Results
from deckwright.core.card import Card, Printing
from deckwright.core.limits import LIMITS
from deckwright.core.problems import refuse
from deckwright.core.states import HIDDEN
from deckwright.core.text import listed, nearest
from deckwright.deck_files import program_writers, text_writers
from deckwright.deck_files.own_kinds import write_own_kind
from deckwright.deck_files.parsed import PRIVATE_NOTICE
from deckwright.decklist.copies import copies_of
from deckwright.decklist.deck import DeckList
from deckwright.definition import Definition
from deckwright.definition.deck_files import OWN_KINDS
from deckwright.rendering.print_and_play import print_sheets
from deckwright.rendering.tournament_list import print_decklist
from jobs.running import report_progress
from validation.rulebook_cache import rulebook_for

_LONGEST_STEM = 80
_KINDS = {  # the label, the content type and the end of the file's name
    "text": ("Text", "text/plain; charset=utf-8", ".txt"),
    "markdown": ("Markdown", "text/markdown; charset=utf-8", ".md"),
    "csv": ("CSV", "text/csv; charset=utf-8", ".csv"),
    "json": ("JSON", "application/json", ".json"),
    "o8d": ("OCTGN", "application/xml", ".o8d"),
    "cod": ("Cockatrice", "application/xml", ".cod"),
    "dek": ("Lackey", "application/xml", ".dek"),
    "tts": ("Tabletop Simulator", "application/json", ".tts.json"),
    "pdf": ("Print and play (PDF)", "application/pdf", ".pdf"),
    "decklist": ("Tournament deck list (PDF)", "application/pdf", " (deck list).pdf"),
    "arkhamdb": ("ArkhamDB", "application/json", ".json"),
    "ydk": ("YGOPro (.ydk)", "text/plain; charset=utf-8", ".ydk"),
    "ydke": ("YDKe link", "text/plain; charset=utf-8", ".ydke.txt"),
    "deckstring": ("Deck code", "text/plain; charset=utf-8", ".code.txt"),
    "arena": ("Arena", "text/plain; charset=utf-8", ".arena.txt"),
    "tcg_live": ("TCG Live", "text/plain; charset=utf-8", ".live.txt"),
}
EXPORT_LABELS = {kind: label for kind, (label, _, _) in _KINDS.items()}
EXPORTS = {kind: label for kind, label in EXPORT_LABELS.items() if kind not in OWN_KINDS}  # every game's
CONTENT_TYPES = sorted({content_type.partition(";")[0] for _, content_type, _ in _KINDS.values()})
_PICTURED = ("pdf", "tts")
PRINTED = ("pdf", "decklist")  # the kinds that take a paper size, and are slow


@dataclass(frozen=True)
class Export:
    content: bytes
    content_type: str
    filename: str


def exports_of(definition: Definition) -> dict[str, str]:
    """The kinds that a game's decks can be exported as, with their labels. Its own come first."""
    return {kind: EXPORT_LABELS[kind] for kind in definition.deck_files.kinds} | EXPORTS


def export_menu(catalogue: Catalogue) -> dict[str, str]:
    """`exports_of`, with a warning on the kind that loads its images from this site, if it cannot."""
    kinds = exports_of(catalogue.definition)
    return kinds if is_public_game(catalogue) else kinds | {"tts": f"{kinds['tts']} (images will not load)"}


def closed_game_exports(definition: Definition) -> dict[str, str]:
    """For the owner of a deck whose game is closed to them: the kinds that show no card's face."""
    return {kind: label for kind, label in exports_of(definition).items() if kind not in _PICTURED}


def require_exportable(deck: Deck, kind: str) -> None:
    if deck.game_is_closed and kind in _PICTURED:
        raise PermissionDenied("This deck’s game is private now, so only its list can be exported.")


def export_deck(
    catalogue: Catalogue,
    deck: DeckList,
    kind: str,
    *,
    base_url: str,
    paper: str = "a4",
    is_public: bool = True,
) -> Export:
    """`base_url` is this site's address, for links and for the images that a virtual table loads.

    It cannot load them unless the game `is_public`. A PDF is in the catalogue's language.
    Other programs know only the original names.
    """
    if kind not in (kinds := exports_of(catalogue.definition)):
        message = f"A deck can be exported as {listed(list(kinds), 'or', most=len(kinds))}."
        raise refuse("unknown_export", message, field="as", suggestions=nearest(kind, kinds, 1))
    catalogue = catalogue if kind in PRINTED else catalogue.original
    deck = replace(with_cards_of(catalogue, deck), notes=deck.notes.replace("\r\n", "\n").replace("\r", "\n"))
    site = base_url.rstrip("/")
    content = (
        _tabletop(catalogue, deck, site, is_public)
        if kind == "tts"
        else _write(catalogue, deck, kind, site, paper)
    )
    return _export(kind, deck.name or "Deck", content)


def print_cards(
    catalogue: Catalogue, cards: Sequence[Card], paper: str = "a4", copies: int | None = None
) -> Export:
    """Print-and-play sheets for some cards, such as a search's, which print as the printings it asked for.

    With no `copies`, each is printed as often as the game counts it, or else once.
    """
    title = f"{catalogue.definition.name} cards"
    LIMITS.enforce("printed_cards", len(cards) * (copies or 1), "That would print {} cards")
    counts = [copies or copies_of(catalogue.definition, card) for card in cards]
    if not any(counts):  # a search for the cards that are counted as 0 is still meant to print them
        counts = [None] * len(counts)
    wanted = [
        (
            card,
            cards.printing_for(card) if isinstance(cards, Results) else None,
            1 if count is None else count,
        )
        for card, count in zip(cards, counts, strict=True)
    ]
    return _export("pdf", title, _sheets(catalogue, wanted, title, paper))


def _write(catalogue: Catalogue, deck: DeckList, kind: str, site: str, paper: str) -> bytes:
    if kind in OWN_KINDS:
        return write_own_kind(catalogue, deck, kind)
    match kind:
        case "markdown":
            return text_writers.write_markdown(catalogue, deck, site)
        case "pdf":
            counted = catalogue.definition.counted_zones
            wanted = [
                (entry.card, *each)
                for entry in deck.entries
                if entry.zone in counted
                for each in entry.by_printing()
            ]
            return _sheets(catalogue, wanted, deck.name or "Deck", paper)
        case "decklist":
            chosen = choices_in_words(rulebook_for(catalogue, deck.format), deck) if deck.choices else []
            return print_decklist(catalogue, deck, paper, chosen)
    writers = {
        "text": text_writers.write_text,
        "csv": text_writers.write_table,
        "json": text_writers.write_json,
        "o8d": program_writers.write_octgn,
        "cod": program_writers.write_cockatrice,
        "dek": program_writers.write_lackey,
    }
    return writers[kind](catalogue, deck)


def _tabletop(catalogue: Catalogue, deck: DeckList, site: str, is_public: bool) -> bytes:
    def face_of(card: Card, printing: Printing | None = None) -> str:
        return site + png_url(catalogue, card, printing)

    is_seen = is_public and all(entry.card.state != HIDDEN for entry in deck.entries)
    back, warning = site + back_url(catalogue), "" if is_seen else PRIVATE_NOTICE
    return program_writers.write_tabletop(catalogue, deck, face_of, back, face_of, warning)


def _sheets(
    catalogue: Catalogue, wanted: list[tuple[Card, Printing | None, int]], title: str, paper: str
) -> bytes:
    if not wanted:
        raise refuse("nothing_to_print", "There are no cards to print.")
    LIMITS.enforce("printed_cards", sum(copies for *_, copies in wanted), "That would print {} cards")
    cards = [(card, printing) for card, printing, copies in wanted for _ in range(copies)]
    progress = partial(report_progress, "Drawing cards", total=len(cards))
    return print_sheets(catalogue, cards, title, paper, stored_image, progress)


def _export(kind: str, name: str, content: bytes) -> Export:
    _, content_type, ending = _KINDS[kind]
    return Export(content, content_type, name[:_LONGEST_STEM].strip() + ending)
