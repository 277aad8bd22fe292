"""Files that have names in them, but that would spoil the game if they were imported as its cards."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from deckwright.core.problems import Problem
from deckwright.core.text import fold, listed, nearest
from deckwright.definition.columns import OUTSIDE_ID
from deckwright.definition.schema import Definition
from deckwright.sheets.card_matching import Incoming
from deckwright.sheets.headings import squash
from deckwright.sheets.layout import Layout

_FEWEST_ATTRIBUTES = 3  # a game with fewer has too little to tell by
_UNREAD_FOR_ONE_FIELD = 4
_FEWEST_REWORDED = {"name": 8, "text": 3}
_WORD = re.compile(r"[^\W\d]{2,}")
_MARKUP = re.compile(r"<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\}")


def not_cards(definition: Definition, layouts: Sequence[Layout]) -> Iterator[Problem]:
    """Ban lists, price lists and the like: they name cards, and fill almost none of the game's fields."""
    if len(definition.attributes) < _FEWEST_ATTRIBUTES:
        return
    for layout in layouts:
        if layout.kind != "cards":
            continue
        table = layout.table
        filled = [name for name in layout.sources if name not in ("name", "slug") and OUTSIDE_ID not in name]
        unread = [table.headings[index] for index in layout.unclaimed if any(table.columns[index])]
        unread = [each for each in unread if not (layout.states_language and squash(each) == "language")]
        if table.file_map:
            is_misfit = not filled
        else:
            slips = [each for each in unread if nearest(each, definition.attributes, 1) and len(unread) == 1]
            is_misfit = len(filled) <= 1 and len(unread) - len(slips) >= (
                _UNREAD_FOR_ONE_FIELD if filled else 1
            )
        if is_misfit:
            others = f" It has {listed([f'“{each[:40]}”' for each in unread])} instead." if unread else ""
            message = (
                f"This is probably not a file of cards: it fills almost none of the game's fields.{others} "
                "If it is one, map its columns under `columns` in the definition."
            )
            yield Problem("not_cards", message, file=table.label)


def other_language(definition: Definition, cards: Sequence[Incoming]) -> Iterator[Problem]:
    """A file that gives most of its cards wholly other words is a translation, and must not replace them."""
    layouts: dict[int, Layout] = {}
    verdicts: dict[tuple[int, str, str], list[bool]] = defaultdict(list)
    for card in cards:
        if card.stored:
            row = card.rows[0]
            layouts[id(row.layout)] = row.layout
            file = row.layout.table.file_map and row.layout.table.files[row.index]
            for name in _FEWEST_REWORDED:
                if (old := card.stored.values.get(name)) and (new := card.values.get(name)):
                    is_other = old != new and _shares_few_words(
                        str(old), str(new), 1 if name == "name" else 3
                    )
                    verdicts[id(row.layout), file or row.layout.table.label, name].append(is_other)
    for (layout, file, name), found in verdicts.items():
        if sum(found) >= max(_FEWEST_REWORDED[name], len(found) / 2) and not layouts[layout].states_language:
            message = (
                "This looks like a translation: it gives most of its cards wholly other words. Put it in "
                "translations/, named after its language, such as translations/de.csv. To replace the cards' "
                f"own words, add a “language” column that says {definition.language}."
            )
            yield Problem("other_language", message, file=file)


def _shares_few_words(old: str, new: str, fewest: int) -> bool:
    before, after = (set(_WORD.findall(fold(_MARKUP.sub(" ", each)))) for each in (old, new))
    return len(before) >= fewest and bool(after) and len(before & after) < len(before) / 3
