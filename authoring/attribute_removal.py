"""Removing one attribute from a game: what that would take with it, and doing so."""

import hashlib
import re
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass

from django.http import Http404

from accounts.actors import Actor
from authoring.attribute_values import cards_with_values, loss_in_words
from authoring.games import update_game
from cards.editing import require_maintainer
from cards.models import Game
from deckwright.core.problems import Conflict, InputError, Problem
from deckwright.core.text import listed
from deckwright.definition import Definition, read_definition
from deckwright.definition.base import as_list
from deckwright.definition.checks import RESERVED
from deckwright.definition.deleting import Path, without
from deckwright.definition.source import load_document
from deckwright.definition_checks import check_definition
from deckwright.sheets.column_writer import IGNORE, with_heading
from deckwright.sheets.headings import squash
from deckwright.sheets.layout import ATTRIBUTE, SHEET_NAME, mapped_field
from validation.models import RestrictionList
from validation.services import check_stored

_RULE = re.compile(r"formats\.([^.]+)\.rules\.([0-9]+)(?:\.(\w+))?")
_FACE_PARTS = ("cost", "unique", "subtitle", "tiles", "type_line", "details", "colour")


@dataclass(frozen=True)
class Removal:
    key: str
    label: str
    cards: list[str]  # the names of those that lose a value
    rules: list[str]  # the formats' rules that read it, and go with it
    obstacles: list[str]  # whatever else reads it, which a maintainer must change first
    text: str  # the definition without it

    @property
    def card_count(self) -> int:
        return len(self.cards)

    @property
    def warning(self) -> str:
        rules = f"These rules read it, and go with it: {listed(self.rules, most=len(self.rules))}."
        return f"{loss_in_words(self.key, self.cards)} {rules if self.rules else 'No rule reads it.'}"

    @property
    def confirmation(self) -> str:
        """Stands for the warning, so that what is confirmed is what was read."""
        return hashlib.sha256(self.warning.encode()).hexdigest()[:12]


def plan_removal(*, actor: Actor, game: Game, key: str) -> Removal:
    """Nothing is changed."""
    require_maintainer(actor, game)
    definition = check_definition(game.read_source().text).definition
    if key not in definition.attributes:
        raise Http404(f"{game.name} has no attribute “{key}”.")
    text = game.source
    for path in _mentions(definition, text, key):
        text = without(text, path, keep=2 if path[0] == "files" else 0)
    text, rules, obstacles = _without_rules(text)
    if not obstacles:
        text = _with_column_left_out(definition, text, key)
        obstacles = list(_in_lists(game, text, key))
    cards = cards_with_values(game, [key])[key]
    return Removal(key, definition.attribute_label(key), cards, rules, obstacles, text)


def remove_attribute(*, actor: Actor, game: Game, key: str, warned: str) -> Removal:
    """`warned` is the `confirmation` of the removal that the actor saw. With any other, nothing is done."""
    removals = []

    def confirmed_text() -> str:
        removals.append(removal := plan_removal(actor=actor, game=game, key=key))
        if removal.obstacles:
            raise Conflict(*(Problem("attribute_in_use", each) for each in removal.obstacles))
        if warned != removal.confirmation:
            message = f"{removal.warning} To go ahead, send “{removal.confirmation}” as `confirmation`."
            raise Conflict(Problem("not_confirmed", message, "confirmation"))
        return removal.text

    update_game(actor=actor, game=game, text=confirmed_text, remove_attributes=[key])
    return removals[-1]


def _mentions(definition: Definition, text: str, key: str) -> Iterator[Path]:
    """The parts that only say how to read or show the attribute, and the attribute itself."""
    name = ATTRIBUTE + key
    yield from (("columns", each) for each in definition.columns if mapped_field(definition, each) == name)
    for place, file_map in enumerate(definition.files):
        yield from (("files", place, "columns", each) for each in file_map.columns if each in (key, name))
    if key in definition.values:
        yield "values", key
    face = load_document(text).get("face") or {}
    for part in _FACE_PARTS:
        if key in (named := list(as_list(face.get(part) or ()))):
            yield ("face", part, named.index(key)) if len(named) > 1 else ("face", part)
    yield "attributes", key


def _without_rules(text: str) -> tuple[str, list[str], list[str]]:
    """Drop the rules that no longer compile. Gives the text, those rules, and whatever else is at fault."""
    rules: list[str] = []
    while True:
        try:
            return check_definition(text).text, rules, []
        except InputError as error:
            problems = error.problems
        faults = [at for each in problems if (at := _RULE.match(each.field or ""))]
        if not faults:
            places = dict.fromkeys(each.field for each in problems)
            return text, rules, [f"In the definition, “{place}” reads it." for place in places]
        definition = read_definition(text).definition
        found = dict.fromkeys(
            each for at in faults for each in _with_heirs(definition, at[1], int(at[2]), at[3])
        )
        for slug, place in sorted(found, key=lambda each: (list(definition.formats).index(each[0]), each[1])):
            rule = definition.formats[slug].rules[place]
            rules.append(f"“{rule.label or rule.id}” in {definition.format_name(slug)}")
        for slug, place in sorted(found, reverse=True):
            text = without(text, ("formats", slug, "rules", place), keep=2)


def _with_heirs(definition: Definition, slug: str, place: int, key: str | None) -> Iterator[tuple[str, int]]:
    """A rule, and those that amend it and keep this key of it. Alone, they would mean something else."""
    yield slug, place
    rule_id, parents = definition.formats[slug].rules[place].id, [slug]
    for parent in parents:
        for name, format in definition.formats.items():
            if format.extends != parent:
                continue
            at = next((at for at, each in enumerate(format.rules) if each.id == rule_id), None)
            if at is None:
                parents.append(name)
            elif key not in format.rules[at].model_fields_set:
                yield from _with_heirs(definition, name, at, key)


def _with_column_left_out(old: Definition, text: str, key: str) -> str:
    """Or else the next upload would add the attribute again."""
    columns = [each for name, each in old.columns.items() if mapped_field(old, name) == ATTRIBUTE + key]
    headings = [heading for column in columns for heading in column.headings if heading != SHEET_NAME]
    source = read_definition(text)
    for heading in [*headings, *([] if squash(label := old.attribute_label(key)) in RESERVED else [label])]:
        if not any(
            squash(heading) in map(squash, each.headings) for each in source.definition.columns.values()
        ):
            source = with_heading(source, IGNORE, heading)
    return source.text


def _in_lists(game: Game, text: str, key: str) -> Iterator[str]:
    changed = copy(game)
    changed.source = text
    yield from (problem.message for problem in check_stored(changed))
    for each in RestrictionList.objects.filter(game=game, entries__overrides__has_key=key).distinct():
        yield f"The restriction list “{each}” gives cards another value for it."
