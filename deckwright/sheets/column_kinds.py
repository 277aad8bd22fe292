"""Telling from a column's cells what kind of attribute it is."""

import re
from collections import Counter
from dataclasses import dataclass

from deckwright.core.limits import LIMITS
from deckwright.core.text import fold, listed
from deckwright.definition.schema import Kind
from deckwright.definition.values import DASHES, LONGEST_SYMBOL, NO, YES
from deckwright.sheets.cells import as_lines, items_of
from deckwright.sheets.contents import is_code, is_location, is_sentence, sample_of, share
from deckwright.sheets.headings import words_of
from deckwright.sheets.tables import Cell

_NUMERIC = re.compile(r"[+\-−]?(\d{1,15}([.,' \xa0\u202f]\d{3})*([.,]\d+)?|\.\d+)([eE][+-]\d\d?)?")
_PADDED = re.compile(r"0\d+")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[-./ ]+[A-Za-z]{3}|[A-Za-z]{3}[-./ ]+\d\d")
_SEVERAL = re.compile(r"\d+(, ?\d+){2,}|\d+, \d+")
_PAIR = re.compile(r"\d+,\d+")
_VERSION = re.compile(r"\d+\.\d*[1-9]0+")
_MEASURE = re.compile(
    r"[+\-−]?(?:(?P<before>[$€£¥₽₩₹¢]|R\$) ?)?\d[\d.,]{0,20}"
    r"(?(before)|[ \xa0]?(?P<after>[$€£¥₽₩₹¢%°]|[^\W\d_]{1,10}))"
)
_LISTED = {"keywords", "traits", "tags", "tribes", "types", "subtypes", "abilities", "effects"}
_LONGEST_CHOICE = 60
_MOST_CHOICES = 300


@dataclass(frozen=True)
class Guess:
    kind: Kind
    remark: str = ""
    separator: str | None = None
    unit: str = ""  # what stands beside each number


def guess_kind(heading: str, cells: Counter[Cell]) -> Guess:
    filled = Counter({cell: count for cell, count in cells.items() if cell and cell not in DASHES})
    if not filled:
        return Guess("choice" if any(cells) else "text", "empty so far")
    sample = sample_of(filled)
    if share(sample, is_code) > 0.2 or share(sample, is_location) > 0.2:
        return Guess("text")
    if any(isinstance(cell, tuple) for cell in filled):
        return _as_list(heading, filled, None, certain=True) or Guess("text")
    texts = Counter({as_lines(cell): count for cell, count in filled.items()})
    if max(map(len, texts)) > 500:
        return Guess("text")
    found = _as_flag(heading, texts, cells[""]) or _as_measure(texts) or _as_number(texts)
    for separator in (None, "|", "/"):
        found = found or _as_list(heading, filled, separator)
    if not found and _LISTED.intersection(words_of(heading)[-1:]):
        found = _as_list(heading, filled, None, certain=True)
    return found or as_choice(cells)


def as_choice(cells: Counter[Cell]) -> Guess:
    """A choice if the values are short and recur; otherwise text."""
    texts = Counter({as_lines(cell): count for cell, count in cells.items() if cell and cell not in DASHES})
    if any(len(text) > _LONGEST_CHOICE or "\n" in text for text in texts):
        return Guess("text")
    if share(sample_of(texts), is_sentence) > 0.5:
        return Guess("text")
    is_few = len(texts) <= 12 and (len(texts) < texts.total() or all(" " not in text for text in texts))
    if is_few or len(texts) <= min((cells.total() - cells[""]) / 2, _MOST_CHOICES):
        return Guess("choice", commonest(texts))
    return Guess("text")


def commonest(values: Counter[str], most: int = 5) -> str:
    return listed([" ".join(value.split())[:30] for value, _ in values.most_common()], most=most)


def _as_flag(heading: str, texts: Counter[str], blanks: int) -> Guess | None:
    if len(texts) > 8 or not (words := set(map(fold, texts))) <= YES | NO:
        return None
    if words in ({"x", "y"}, {"n"}, {"x", "y", "n"}):  # letters that stand for something else
        return None
    if words & {"0", "1"}:
        asks = heading.endswith("?") or words_of(heading)[:1] in (["is"], ["has"], ["can"])
        return Guess("flag") if asks and "x" not in words else None
    # Where “no” is written out and most cells are blank, a blank does not mean no.
    if words & NO and words != words & {"true", "false"} and blanks > texts.total():
        return None
    return Guess("flag")


def _as_number(texts: Counter[str]) -> Guess | None:
    if padded := next(filter(_PADDED.fullmatch, texts), None):
        return Guess("text", f"not a number, so that {padded} keeps its zeros")
    symbols = Counter({text: count for text, count in texts.items() if not _NUMERIC.fullmatch(text)})
    longest = max(map(len, symbols), default=0)
    is_mostly = symbols.total() <= texts.total() / 2 and longest <= LONGEST_SYMBOL
    if not is_mostly and not (longest <= 3 and len(symbols) <= 3 and len(symbols) < len(texts)):
        return None
    if any(map(_SEVERAL.fullmatch, symbols)) and any(map(_PAIR.fullmatch, texts)):  # so `1,2` is no fraction
        return None
    if pair := _lookalikes(texts):
        return Guess("text", f"not a number, so that {pair[0]} and {pair[1]} stay different")
    remarks = [f"also {commonest(symbols)}"] if symbols else []
    if dated := next(filter(_DATE.fullmatch, symbols), None):
        remarks.append(f"{dated} may be a number that a spreadsheet turned into a date")
    return Guess("number", "; ".join(remarks))


def _lookalikes(texts: Counter[str]) -> tuple[str, str] | None:
    """Two cells that are one number, and may well mean two things: a bonus and a value, or two versions."""
    has_bonuses = sum(count for text, count in texts.items() if text[0] == "+") >= texts.total() / 5
    for text in texts:
        plain = (
            text[1:]
            if text[0] == "+" and has_bonuses
            else text.rstrip("0")
            if _VERSION.fullmatch(text)
            else ""
        )
        if plain != "0" and plain in texts and _NUMERIC.fullmatch(plain):
            return plain, text
    return None


def _as_measure(texts: Counter[str]) -> Guess | None:
    """Numbers that all have one unit, such as `$2` or `5 kg`."""
    found = {text: match for text in texts if (match := _MEASURE.fullmatch(text))}
    units = {match["before"] or match["after"] for match in found.values()}
    if len(units) != 1 or sum(map(texts.__getitem__, found)) <= texts.total() / 2:
        return None
    unit, others = units.pop(), texts.keys() - found.keys()
    if unit.isalpha() and (
        len(found) < 2 or any(unit in text or _NUMERIC.fullmatch(text) for text in others - {"0"})
    ):
        return None
    guess = _as_number(
        Counter({text.replace(unit, "").strip() or text: count for text, count in texts.items()})
    )
    if not guess or guess.kind != "number":
        return None
    return Guess("number", "; ".join(filter(None, [f"in {unit}", guess.remark])), unit=unit)


def _as_list(
    heading: str, cells: Counter[Cell], separator: str | None, *, certain: bool = False
) -> Guess | None:
    split: dict[Cell, tuple[str, ...]] = {}
    items: Counter[str] = Counter()
    room = LIMITS.sheet_cells // 2  # an item is held about twice here
    for cell in cells:
        parts = split[cell] = items_of(cell, separator)
        if (room := room - len(parts)) < 0 or max(map(len, parts), default=0) > _LONGEST_CHOICE:
            return None
        for part in parts:
            items[part] += cells[cell]
    if not items or any(item.endswith(".") and item.count(" ") > 2 for item in items):
        return None
    spoilt = sum(isinstance(cell, str) and _is_cut_wrongly(cell, parts) for cell, parts in split.items())
    if spoilt > len(split) / 4 or any(map(is_code, items)):
        return None
    if not certain:
        several = [parts for parts in split.values() if len(parts) > 1]
        spread = Counter(part for parts in split.values() for part in set(parts))
        recurring = sum(any(spread[part] > 1 for part in parts) for parts in several)
        is_plural = heading.lower().endswith("s") and not heading.lower().endswith(("notes", "comments"))
        is_terse = all(item.count(" ") <= 2 for item in items) and any(item[0].isalpha() for item in items)
        is_common = sum(cells[cell] for cell, parts in split.items() if len(parts) > 1) > cells.total() / 20
        if not several or not ((is_common and recurring >= len(several) / 2) or (is_plural and is_terse)):
            return None
        if separator == "/" and (len(several) < 3 or not all(item[0].isalpha() for item in items)):
            return None
        # A path ends in a name of its own, and prose has pieces that turn up nowhere else.
        is_novel = sum(spread[parts[-1]] == 1 for parts in several) > 0.7 * len(several)
        is_prose = not is_terse and share(sample_of(cells), is_sentence) > 0.5
        if (is_novel and not (is_plural and is_terse)) or is_prose:
            return None
    return Guess(
        "list", commonest(Counter({item: n for item, n in items.items() if item not in DASHES})), separator
    )


def _is_cut_wrongly(cell: str, items: tuple[str, ...]) -> bool:
    """Whether cutting a cell up would lose its lines, or part a pair of brackets."""
    if len(items) < 2 or cell.startswith('["'):
        return False
    has_lines = "\n" in cell and len(items) > len([line for line in cell.split("\n") if line.strip()])
    return has_lines or any(item.count(a) != item.count(b) for item in items for a, b in ("()", "[]", "{}"))
