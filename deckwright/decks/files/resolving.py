"""Turning a listing into a deck. No line is guessed at, and no card is dropped in silence."""

from dataclasses import replace

from rapidfuzz import fuzz, process

from deckwright.cards.card import Card
from deckwright.cards.catalogue import Catalogue
from deckwright.cards.catalogue.names import resolve
from deckwright.core.limits import LIMITS
from deckwright.core.problems import Problem, collecting, placed, raise_any, refuse
from deckwright.core.text import fold, fold_label
from deckwright.decks.files.finding import first_fit
from deckwright.decks.files.listing import DeckFile, Line, Listing, Reading
from deckwright.decks.files.sections import Placer
from deckwright.decks.files.text import without_markup
from deckwright.validation.rules.decklist import build_deck, check_size

_MOST_SUGGESTED = 50  # past this many bad lines, the rest are reported without a search for near names
_NEARLY_A_NAME = 88  # of 100
_YEARS = range(1900, 2100)

Fit = tuple[Reading, list[Card]] | None


def resolve_listing(catalogue: Catalogue, listing: Listing) -> DeckFile:
    LIMITS.enforce("deck_notes_length", len(listing.notes), "The notes have {} characters")
    placer = Placer(catalogue, listing.kind)
    lines = [line for line in listing.lines if not placer.passes_over(line)]
    fits = [first_fit(catalogue, line) for line in lines]
    LIMITS.enforce("deck_lines", sum(line.counted for line in lines), "The list has {} lines")
    mostly_counted = sum(line.counted for line in lines) >= max(
        1, sum(fit is not None and fit[0].quantity is None for fit in fits)
    )
    name = listing.name
    found: list[tuple[Card, str | None, int]] = []
    problems: list[Problem] = []
    for index, (line, fit) in enumerate(zip(lines, fits, strict=True)):
        with collecting(problems, line=line.number, field=line.field):
            if placer.is_zone(line.heading) and (fit is None or line.marked or mostly_counted):
                placer.enter(line)
            elif fit is not None:
                card, quantity = _one_card(catalogue, *fit)
                if quantity:
                    found.append((card, placer.zone_for(line, card), quantity))
            elif _meant_as_card(catalogue, lines, fits, index, mostly_counted):
                _refuse_name(catalogue, line.plainest.name, suggest=len(problems) < _MOST_SUGGESTED)
            elif index == 0 and not name and line.readings and _is_title(lines):
                name = _words_of(line)
            elif line.readings and line.heading:
                placer.enter(line)
    raise_any(problems)
    LIMITS.enforce("deck_lines", len(found), "The list has {} lines")
    if not found and listing.kind == "text" and not (listing.name or listing.format):
        raise refuse("no_cards", "No cards were found. Write one a line, as in “3 Card Name”.")
    format = _format_called(catalogue, listing.format)
    if listing.format and format is None:
        placer.remarks.append(f"This game has no format called “{listing.format[:80]}”.")
    with placed(field=None):
        cards = check_size(build_deck(catalogue, found))
    return DeckFile(cards, name, format, listing.notes, tuple(placer.remarks))


def _one_card(catalogue: Catalogue, reading: Reading, cards: list[Card]) -> tuple[Card, int]:
    quantity = 1 if reading.quantity is None else reading.quantity
    if quantity < 0:
        raise refuse("bad_quantity", f"{quantity} is not a number of copies.")
    LIMITS.enforce("line_copies", quantity, "The line has {} copies")
    return (cards[0] if len(cards) == 1 else resolve(catalogue, reading.name)), quantity


def _refuse_name(catalogue: Catalogue, name: str, suggest: bool) -> None:
    if suggest and name:
        resolve(catalogue, name)
    raise refuse("unknown_card", f"No card is called “{name[:200]}”." if name else "The card has no name.")


def _meant_as_card(
    catalogue: Catalogue, lines: list[Line], fits: list[Fit], index: int, mostly_counted: bool
) -> bool:
    """Whether a line that names no card is a mistake, rather than a title, a heading or a footer."""
    line = lines[index]
    if line.counted or line.section:
        # A title may start or end with a year.
        return not (index == 0 and len(lines) > 1 and line.plainest.quantity in _YEARS)
    if not line.readings or not line.heading:
        return False
    following = lines[index + 1] if index + 1 < len(lines) else None
    if line.marked:
        # `Name (3)` with no cards under it is more likely a card with its count in brackets.
        heads_cards = following is not None and (following.counted or fits[index + 1] is not None)
        is_comment = line.plainest.name.startswith("#")
        return not (heads_cards or is_comment) and fold(line.heading) in catalogue.folded_names
    if _is_type(catalogue, line.heading):
        return False
    if process.extractOne(
        fold(line.plainest.name), catalogue.folded_names, scorer=fuzz.ratio, score_cutoff=_NEARLY_A_NAME
    ):
        return True
    if index == 0:
        return following is None
    if not mostly_counted:
        return True
    return (
        not line.after_gap and (lines[index - 1].counted or fits[index - 1] is not None) and any(fits[index:])
    )


def _is_title(lines: list[Line]) -> bool:
    """Whether the first line names the deck: `Spells (12)` right above cards only heads them."""
    first = lines[0]
    heads_cards = len(lines) > 1 and lines[1].counted and not lines[1].after_gap
    return not (first.marked and heads_cards and not first.readings[0].name.startswith("# "))


def _words_of(line: Line) -> str:
    """A title, without its markup but with its brackets."""
    return without_markup(line.readings[0].name).lstrip("# ")


def _is_type(catalogue: Catalogue, heading: str) -> bool:
    types = catalogue.memo.get("type keys", lambda: set(catalogue.value_counts(catalogue.fields.type)))
    word = fold_label(heading)
    return not types.isdisjoint((word, word.removesuffix("s"), word.removesuffix("ies") + "y"))


def _format_called(catalogue: Catalogue, written: str) -> str | None:
    definition = catalogue.definition
    if written in definition.formats:
        return written
    for slug in definition.formats:
        if fold_label(written) in (fold_label(slug), fold_label(definition.format_name(slug))):
            return slug
    return None


def named_after(file: DeckFile, filename: str) -> DeckFile:
    """The deck, called after its file if it has no name of its own."""
    stem = filename.replace("\\", "/").rpartition("/")[2].rsplit(".", 1)[0]
    return file if file.name else replace(file, name=stem)
