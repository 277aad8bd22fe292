"""Every reader counts cells and text as it goes, and an upload is parsed once."""

import json
import sqlite3
from collections import Counter
from contextlib import closing
from functools import partial

import pytest

from authoring.imports import uploads as held
from authoring.imports.service import infer_game, plan_import, plan_new_game
from deckwright.core.limits import LIMITS, variable_for
from deckwright.sheets import delimited, json_tables, workbooks
from deckwright.sheets.packed_text import TextPacker, unpacked
from tests.authoring.sheet_tools import bring, cards_of, details, upload, workbook, zipped

HEADER = ["name", "type", "text"]


def rows(count, text="Draw a card.", first=0):
    return [[f"Frog {number}", "beast", f"{text}{number}"] for number in range(first, first + count)]


def as_csv(rows, separator=","):
    return "\n".join(separator.join(row) for row in [HEADER, *rows])


def as_records(rows):
    return [dict(zip(HEADER, row, strict=True)) for row in rows]


def as_database(rows):
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE cards (name, type, text)")
        database.executemany("INSERT INTO cards VALUES (?, ?, ?)", rows)
        database.commit()
        return database.serialize()


def as_cockatrice(rows):
    cards = (
        f"<card><name>{a}</name><text>{c}</text><prop><type>{b}</type></prop></card>" for a, b, c in rows
    )
    return f'<cockatrice_carddatabase version="4"><cards>{"".join(cards)}</cards></cockatrice_carddatabase>'


WRITERS = {
    "cards.csv": as_csv,
    "cards.tsv": lambda rows: as_csv(rows, "\t"),
    "cards.json": lambda rows: json.dumps(as_records(rows)),
    "grid.json": lambda rows: json.dumps([HEADER, *rows]),
    "cards.jsonl": lambda rows: "\n".join(map(json.dumps, as_records(rows))),
    "cards.xlsx": lambda rows: workbook(Cards=[HEADER, *rows]),
    "cards.sqlite": as_database,
    "cards.xml": as_cockatrice,
    "cards.zip": lambda rows: zipped({"cards.csv": as_csv(rows)}),
}


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize(
    ("limit", "value", "too_much"),
    [("sheet_cells", 200, rows(70)), ("sheet_text_bytes", 2_000, rows(10, "a" * 300))],
    ids=["cells", "text"],
)
def test_each_kind_of_file_is_held_to_the_limits(grove, monkeypatch, name, limit, value, too_much):
    monkeypatch.setattr(LIMITS, limit, value)
    assert plan_import(grove, [upload(WRITERS[name](rows(10)), name)]).counts["cards"].added == 10
    [problem] = plan_import(grove, [upload(WRITERS[name](too_much), name)]).problems
    assert (variable_for(limit) in problem.message, problem.file.startswith(name)) == (True, True)


def test_a_cell_that_goes_unread_is_bounded_too(grove, monkeypatch):
    monkeypatch.setattr(LIMITS, "cell_length", 100)
    plan = plan_import(grove, [upload(f"name,remark\nFrog,{'a' * 101}\n")])
    assert variable_for("cell_length") in details(plan.problems)


def test_the_sheets_of_a_zip_share_the_limit_and_the_rest_go_unread(grove, monkeypatch):
    parsed, read_grid = [], delimited._grid
    monkeypatch.setattr(delimited, "_grid", lambda *a, **k: parsed.append(a[2]) or read_grid(*a, **k))
    monkeypatch.setattr(LIMITS, "sheet_cells", 100)
    archive = zipped({f"{number}.csv": as_csv(rows(20, first=20 * number)) for number in range(9)})
    [problem] = plan_import(grove, [upload(archive, "all.zip")]).problems
    assert (problem.file, parsed) == ("all.zip/1.csv", ["all.zip/0.csv", "all.zip/1.csv"])


@pytest.fixture
def parses(monkeypatch):
    counts = Counter()

    def counted(real, *arguments, **options):
        counts[real] += 1
        return real(*arguments, **options)

    for module, name in ((delimited, "_grid"), (json_tables, "parse_json"), (workbooks, "_sheets_in")):
        monkeypatch.setattr(module, name, partial(counted, getattr(module, name)))
    return counts


@pytest.mark.parametrize("name", ["cards.csv", "cards.json", "cards.xlsx", "cards.zip"])
def test_an_upload_is_parsed_once_from_its_first_look_to_its_import(grove, user, parses, name):
    uploads = [upload(WRITERS[name](rows(3)), name)]
    text = infer_game(uploads, slug="wild", name="Wild").text
    key = held.hold_uploads(actor=user, uploads=uploads)
    assert plan_new_game(text, held.held_uploads(user, key)).counts["cards"].added == 3
    assert plan_import(grove, held.held_uploads(user, key)).counts["cards"].added == 3
    bring(grove, *held.held_uploads(user, key))
    assert (parses.total(), cards_of("grove")["frog-2"]["text"]) == (1, "Draw a card.2")


def test_an_uploads_parse_goes_with_it(grove, user, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    used, dropped = (held.hold_uploads(actor=user, uploads=[upload(as_csv(rows(3)))]) for _ in range(2))
    for key in (used, dropped):
        plan_import(grove, held.held_uploads(user, key))
    assert len(list(tmp_path.glob("pending/*.parsed/*"))) == 2
    held.finish_upload(user, used, "grove")
    held.release_uploads(user, dropped)
    assert [path.suffix for path in tmp_path.glob("pending/*")] == [".json"]


def test_packed_texts_read_back_whole_and_equal_their_strings():
    texts = [f"{number} ドラゴン " * (number % 40) for number in range(2_000)]
    packed = list(map(TextPacker().pack, texts))
    assert [unpacked(each) for each in packed] == texts == packed
    assert {type(unpacked(each)) for each in packed} == {str}


def test_long_texts_are_stored_compared_and_reported_as_text(grove):
    long = "Draw a card, and then another one if you have no more than three. " * 3
    quoted = [[name, kind, f'"{text}"'] for name, kind, text in rows(300, long)]
    bring(grove, as_csv(quoted))
    assert not plan_import(grove, [upload(as_csv(quoted))]).changes_anything
    quoted[7][2] = f'"{long}again"'
    [change] = bring(grove, as_csv(quoted)).changes
    assert json.dumps(change.fields) == json.dumps({"text": [f"{long}7", f"{long}again"]})
    assert cards_of("grove")["frog-7"]["text"] == f"{long}again"
