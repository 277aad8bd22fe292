"""A small sheet as text, whatever file it came in, so that a form can keep it and show its rows."""

import csv
import io
from collections.abc import Iterable

from deckwright.core.encoding import decode
from deckwright.core.limits import LIMITS
from deckwright.core.problems import Problem, refuse
from deckwright.core.text import listed
from deckwright.sheets import archives, workbooks
from deckwright.sheets.headings import USUAL, squash
from deckwright.sheets.tables import HEADER_WITHIN

NAME_HEADINGS = (*USUAL["name"], "cards", *USUAL["card"], "slug")


def sheet_text(content: bytes, notes: list[Problem], limit: str = "body_bytes") -> str:
    """A file as the text that pasting it would give, with each row on the line of its number."""
    LIMITS.enforce("upload_bytes", len(content), "The file has {} bytes")
    if archives.is_zip(content):
        with archives.opened(content, 0) as archive:
            if not workbooks.is_workbook(archive):
                raise refuse("not_a_sheet", "This is a zip. Send the sheet itself.")
            workbooks.check_parts(archive, notes, "")
    elif not content.startswith(workbooks.OLD_WORKBOOK):
        return within_limit(decode(content), limit)
    grids = workbooks.read_grids(content, notes, "")
    headed = [each for each in grids if any(is_header(cells) for _, cells in each[1][:HEADER_WITHIN])]
    if len(headed or grids) > 1:
        sheets = listed([f"“{name}”" for name, _ in headed or grids])
        raise refuse("several_sheets", f"This workbook has the sheets {sheets}. Paste the one to use.")
    rows, text = dict((headed or grids)[0][1]), io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
        [" ".join(cell.split()) for cell in rows.get(number, ())] for number in range(1, max(rows) + 1)
    )
    return within_limit(text.getvalue(), limit)


def within_limit(text: str, limit: str = "body_bytes") -> str:
    LIMITS.enforce(limit, len(text), "The sheet has {} characters")
    return text


def is_header(cells: Iterable[str]) -> bool:
    return any(squash(cell[:50]) in NAME_HEADINGS for cell in cells)
