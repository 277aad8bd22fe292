"""Telling a list's cards from its title, headings and footers."""

import re
import string
from collections.abc import Callable

from deckwright.catalogue import Catalogue
from deckwright.catalogue.names import resembles_a_name
from deckwright.core.card import Card
from deckwright.core.limits import LIMITS
from deckwright.core.text import fold, fold_label
from deckwright.deck_files.card_lookup import first_fit
from deckwright.deck_files.namesakes import value_keys
from deckwright.deck_files.parsed import FileLine, Interpretation
from deckwright.deck_files.text_reader import without_markup
from deckwright.query.fields import Field

_NEARLY_A_NAME = 88  # of 100
_AROUND_A_NAME = string.digits + string.punctuation + " "
_LONGEST_TITLE = 100
_YEARS = range(1900, 2100)
_WORD = re.compile(r"[\w'-]+")
_PROSE = re.compile(r"[.!?:)]$|: |https?://|www\.|\w\.[a-z]{2,}\b|(\S+ +){4}")


class Outline:
    def __init__(self, catalogue: Catalogue, lines: list[FileLine], is_zone: Callable[[str], bool]) -> None:
        self._catalogue = catalogue
        self._lines = lines
        self._is_zone = is_zone
        self.fits = _fits(catalogue, lines, is_zone)
        self._cards = {index for index, line in enumerate(lines) if line.counted or self.fits[index]}
        self._last_card = max(self._cards, default=0)
        uncounted = sum(fit is not None and fit[0].quantity is None for fit in self.fits)
        self._mostly_counted = sum(line.counted for line in lines) >= max(1, uncounted)

    def heads_zone(self, index: int) -> bool:
        """A bare word that names both a zone and a card is the card only in a list without counts."""
        line = self._lines[index]
        return self._is_zone(line.heading) and (not self.fits[index] or line.marked or self._mostly_counted)

    def meant_as_card(self, index: int) -> bool:
        """Whether a line that names no card is a mistake."""
        line, alone = self._lines[index], len(self._lines) == 1
        if line.counted or line.section or line.must_be_card:
            return index > 0 or alone or line.plainest.quantity not in _YEARS  # a title may hold a year
        if not line.readings or not line.heading or self.heads_category(index):
            return False
        if line.marked:
            # `Name (3)` with no cards under it is more likely a card with its count in brackets.
            is_heading = index + 1 in self._cards or line.plainest.name.startswith("#")
            return (
                not is_heading
                and self._is_nearly_a_name(line.heading)
                and not names_type(self._catalogue, line.heading)
            )
        if names_type(self._catalogue, line.heading):
            return False
        return alone or self._stands_among_cards(index) or self._is_nearly_a_name(line.plainest.name)

    def _stands_among_cards(self, index: int) -> bool:
        line = self._lines[index]
        if index == 0 or not self._mostly_counted:
            return index > 0
        if line.after_gap:
            return False
        if self.heads_zone(index - 1):
            return not self._heads_cards(index)
        # Right under the last card, a footer reads as a sentence and a card does not.
        return index - 1 in self._cards and (index < self._last_card or not _PROSE.search(line.heading))

    def is_doubtful_title(self) -> bool:
        """Whether the first line could be a card: it has no gap under it, or a card's name in it."""
        return self._heads_cards(0) or self._mentions_card(self._lines[0].heading)

    def is_strange_heading(self, index: int) -> bool:
        """Whether cards follow a heading that no card's type or other value accounts for, like `Cuts:`."""
        fields = self._catalogue.fields
        groupings = [fields.type, *(each for each in fields.attributes if each.kind in ("choice", "list"))]
        return self._heads_cards(index) and not any(
            _names_value(self._catalogue, each, self._lines[index].heading) for each in groupings
        )

    def heads_category(self, index: int) -> bool:
        """Whether the next line has this one as a tag, as in a list that is grouped by its tags."""
        if index + 1 not in self._cards or not self._lines[index + 1].readings:
            return False
        tags = (hint.text for hint in self._lines[index + 1].plainest.hints if hint.style == "tag")
        return any(re.split("[,{]", tag)[0] == self._lines[index].heading for tag in tags)

    def title(self) -> str:
        """The first line's words, unless it only heads the cards under it, as `Spells (12)` does."""
        first = self._lines[0]
        if not first.readings:
            return ""
        written = without_markup(first.readings[0].name)
        is_heading = first.marked and self._heads_cards(0) and not written.startswith("# ")
        return "" if is_heading else written.lstrip("# ")[:_LONGEST_TITLE]

    def _heads_cards(self, index: int) -> bool:
        return index + 1 in self._cards and not self._lines[index + 1].after_gap

    def _is_nearly_a_name(self, written: str) -> bool:
        folded = fold(written)
        return any(
            resembles_a_name(self._catalogue, each, _NEARLY_A_NAME)
            for each in {folded, folded.strip(_AROUND_A_NAME)}
        )

    def _mentions_card(self, written: str) -> bool:
        words = f" {' '.join(_WORD.findall(fold(written)))} "
        return any(f" {name} " in words for name in self._catalogue.folded_names)


def _fits(
    catalogue: Catalogue, lines: list[FileLine], is_zone: Callable[[str], bool]
) -> list[tuple[Interpretation, list[Card]] | None]:
    """Each line's `first_fit`. A line that fits no one card costs the most, here and later."""
    fits: list[tuple[Interpretation, list[Card]] | None] = [None] * len(lines)
    unmatched = 0
    # By name, so that the lines of some namesakes come while their index is held.
    for index in sorted(range(len(lines)), key=lambda at: _name_on(lines[at])):
        line = lines[index]
        fits[index] = fit = first_fit(catalogue, line)
        if line.readings and not (fit and len(fit[1]) == 1) and not is_zone(line.heading):
            unmatched += 1
            if unmatched > LIMITS.deck_unmatched_lines:
                what = f"“{line.plainest.name[:80]}” is one of too many lines that name no card, or several"
                raise LIMITS.exceeded("deck_unmatched_lines", what, line=line.number, field=line.field)
    return fits


def _name_on(line: FileLine) -> str:
    return line.plainest.name if line.readings else ""


def names_type(catalogue: Catalogue, heading: str) -> bool:
    return _names_value(catalogue, catalogue.fields.type, heading)


def _names_value(catalogue: Catalogue, field: Field, heading: str) -> bool:
    word = fold_label(heading)
    return not value_keys(catalogue, field).isdisjoint(
        (word, word.removesuffix("s"), word.removesuffix("ies") + "y")
    )
