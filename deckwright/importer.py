"""From uploaded files to the plan of an import, with no database: the site and `load` both start here."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

from deckwright.core.file_kinds import unread_kind
from deckwright.core.problems import InputError, Problem, raise_any, refuse
from deckwright.definition import Definition, Source, read_definition
from deckwright.definition_checks import check_definition
from deckwright.drafts.images import image_name
from deckwright.lists.files import is_list_file
from deckwright.sheets.bundle import Bundle, Progress, Upload, no_progress, read_bundle
from deckwright.sheets.card_matching import clashes, group_rows, key_to_separate
from deckwright.sheets.column_answers import repeated_roles, with_answers
from deckwright.sheets.compact import Repeats
from deckwright.sheets.comparison import make_plan
from deckwright.sheets.definition_writer import new_definition, with_card_key, with_sheets
from deckwright.sheets.icons import icons_among, plan_icons
from deckwright.sheets.images import UploadedImages
from deckwright.sheets.inference import Additions, Choice, infer
from deckwright.sheets.layout import known_headings
from deckwright.sheets.misfits import not_cards
from deckwright.sheets.overview import FoundSheet, overview
from deckwright.sheets.plan import Change, Plan
from deckwright.sheets.pointers import follow_pointers
from deckwright.sheets.readings import Readings
from deckwright.sheets.respellings import respellings
from deckwright.sheets.rows import read_layouts, read_rows
from deckwright.sheets.same_cards import NO_ANSWERS, CardAnswers
from deckwright.sheets.stored import Stored
from deckwright.sheets.table_kinds import only_namesakes, sort_tables


@dataclass(frozen=True)
class Options:
    name_column: str = ""
    decimal_mark: str = ""  # `.` or `,`, for numbers such as 1,500 that a file leaves in doubt
    roles: Mapping[str, str] = field(default_factory=dict)  # corrections to what is inferred, by heading
    extend: bool = False  # add columns that the game lacks to its definition
    progress: Progress = no_progress
    answers: CardAnswers = NO_ANSWERS
    sheets: Mapping[str, str] = field(default_factory=dict)  # how to read each, by its name or `*`
    is_new: bool = False  # the definition was made from these sheets


@dataclass(frozen=True)
class Inferred:
    text: str
    columns: list[Choice]


USUAL = Options()


@contextmanager
def without_collecting() -> Iterator[None]:
    """An import keeps nearly all that it allocates, so looking for garbage meanwhile only costs time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@without_collecting()
def infer_game(uploads: Sequence[Upload], *, slug: str, name: str, options: Options = USUAL) -> Inferred:
    """A definition that keeps every column of these sheets."""
    bare = read_definition(new_definition(slug, name, Additions())).definition
    bundle = read_uploads(uploads, None, options)
    tables = bundle.tables
    if options.roles:
        usual = infer(bare, tables, options.name_column, {}, is_new=True).choices
        shown = {each.heading: each.role for each in usual if each.heading in options.roles}
        raise_any(repeated_roles(tables, shown, options.roles))
    additions = infer(bare, tables, options.name_column, options.roles, is_new=True)
    additions.sheets = bundle.readings.to_keep()
    definition = read_definition(new_definition(slug, name, additions)).definition
    rows = read_rows(definition, only_namesakes(definition, tables), "", options.decimal_mark)
    card_key = key_to_separate(definition, group_rows(definition, rows.cards))
    # A row that lacks a key's column may have joined another card, and would now clash with a third.
    keyed = definition.model_copy(update={"card_key": card_key})
    if key_to_separate(keyed, group_rows(keyed, rows.cards)) != card_key:
        card_key = ("name", "slug")
    return Inferred(new_definition(slug, name, additions, card_key), additions.choices)


def read_uploads(uploads: Sequence[Upload], definition: Definition | None, options: Options) -> Bundle:
    if options.decimal_mark not in ("", ".", ","):
        raise refuse("bad_value", "The decimal mark is “.” or “,”.", field="decimal_mark")
    known = known_headings(definition, options.name_column)
    readings = Readings(options.sheets, definition.sheets if definition else None)
    bundle = read_bundle(uploads, known, is_list_file, options.progress, definition, readings)
    if not (bundle.tables or bundle.lists or (definition and icons_among(definition, bundle.images))):
        hint = ""
        for image in bundle.images[:1]:
            hint = (
                f" {image.name} is {unread_kind(image.content) or 'an image'}, and no text is read from one."
                " Send images together with the sheet that names their cards."
            )
        raise InputError(Problem("no_cards", f"There is no sheet of cards here.{hint}"), *bundle.notes)
    return bundle


def sheets_in(uploads: Sequence[Upload], definition: Definition | None, options: Options) -> list[FoundSheet]:
    """Each sheet and what becomes of it, even where the files cannot be imported as they are."""
    readings, tables = Readings(options.sheets, definition.sheets if definition else None), []
    with suppress(InputError):
        known = known_headings(definition, options.name_column)
        tables = read_bundle(uploads, known, is_list_file, no_progress, definition, readings).tables
    definition = definition or read_definition(new_definition("game", "Game", Additions())).definition
    return overview(definition, tables, readings, options.name_column)


def as_defined(options: Options) -> Options:
    """The options for a new game's cards. Its definition holds the corrections, even of the name column."""
    return replace(options, roles={}, name_column="" if options.roles else options.name_column, is_new=True)


def usual_columns(source: Source, bundle: Bundle, options: Options) -> list[Choice]:
    """The columns as they read with no corrections, to show when those stop a plan."""
    with suppress(InputError):
        return with_answers(source, bundle.tables, options.name_column, {}, extend=True).columns
    return []


def plan_bundle(source: Source, bundle: Bundle, stored: Stored, options: Options) -> Plan:
    """This uses up the bundle's tables. To plan again, read the uploads again: they are parsed only once."""
    original, name_column, changes, columns = source, options.name_column, [], []
    if options.extend or options.roles:
        answered = with_answers(source, bundle.tables, name_column, options.roles, extend=options.extend)
        source, changes, columns = check_definition(answered.source.text), answered.changes, answered.columns
        name_column = ""  # it is in the definition by now
    if options.sheets and (sheets := bundle.readings.to_keep()) != source.definition.sheets:
        before, after = (
            [f"{name}={reading}" for name, reading in each.items()]
            for each in (source.definition.sheets, sheets)
        )
        changes.append(Change("definition", "changed", "how sheets are read", {"sheets": (before, after)}))
        source = check_definition(with_sheets(source, sheets))
    definition = source.definition
    first_sheet = bundle.tables[0].label if bundle.tables else None
    found, bundle.tables = sort_tables(definition, bundle.tables, name_column), []
    notes_spelling = options.is_new or options.extend
    repeats = Repeats(stored.every_value())
    rows = read_layouts(
        definition, found, options.decimal_mark, options.progress, repeats, keeps_cells=notes_spelling
    )
    del repeats
    raise_any(not_cards(definition, rows.layouts))
    follow_pointers(rows, stored)
    groups = group_rows(definition, rows.cards)
    if (card_key := key_to_separate(definition, groups)) != definition.card_key:
        if rows.problems:
            groups = [group[:1] for group in groups]  # a faulty cell would pass for a difference
        elif options.extend or "card_key" not in definition.model_fields_set:
            fields = {"card_key": (list(definition.card_key), list(card_key))}
            changes.append(Change("definition", "changed", "what tells cards apart", fields))
            source = check_definition(with_card_key(source, card_key))
        else:
            rows.problems += clashes(definition, groups, card_key)
            groups = [group[:1] for group in groups]
    cards = [card for group in groups for card in group]
    del groups
    icons = icons_among(definition, bundle.images)
    pictures = UploadedImages([each for each in bundle.images if each not in icons.values()], image_name)
    plan = make_plan(source.definition, rows, cards, stored, pictures, options.progress, options.answers)
    plan.columns = columns
    if notes_spelling and not plan.problems:
        plan.notes += respellings(cards)
    plan_icons(plan, definition, icons, stored.attachments)
    plan.changes.put_first(changes)
    plan.notes[:0] = bundle.notes
    plan.writes.definition = source.text if source.text != original.text else None
    if not (plan.rows.read - plan.rows.skipped or bundle.lists or icons or plan.problems or stored.cards):
        cause = ": no row has a card's name" if plan.rows.skipped else ""
        message = f"There are no cards under the header{cause}."
        plan.problems.append(Problem("no_cards", message, file=first_sheet))
    plan.settle_problems()
    return plan
