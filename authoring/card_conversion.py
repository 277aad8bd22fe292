"""Reading a game's stored cards again under a new definition."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cards.history.snapshots import (
    CARD,
    PRINTING,
    TRANSLATION,
    Snapshot,
    Values,
    as_json,
    columns_of,
    own_values,
    with_attributes,
)
from cards.models import Card, Printing, Translation
from cards.services import CARD_FIELDS
from deckwright.core.card import Value
from deckwright.core.problems import InputError, Problem
from deckwright.core.text import fold, listed
from deckwright.definition import Attribute, Definition
from deckwright.definition.values import read_attributes, read_value, show_value
from deckwright.drafts.cards import card_key, draft_card, draft_translation

_SPACED_COMMA = re.compile(" ?, ?")
_ON_A_FACE = re.compile(r"^faces\.[0-9]+\.")
_SHAPE = {
    "attributes": {"__all__": {"type", "choices", "per_printing"}},
    "card_types": True,
    "card_key": True,
}
_READ_BY_CARD_RULES = dict.fromkeys(
    ("attributes", "card_rules", "choices", "list_values", "measures", "same_card", "zones"), True
)


def concerns_cards(old: Definition, new: Definition) -> bool:
    """Whether stored cards might read otherwise. An added attribute has no values yet."""
    shape: Any = (_SHAPE | _READ_BY_CARD_RULES) if new.card_rules else _SHAPE
    before, after = old.model_dump(include=shape), new.model_dump(include=shape)
    before["attributes"] = after["attributes"] | before["attributes"]
    return before != after or old.playtest != new.playtest


class Conversion:
    """Give it each of a game's cards once. The values of attributes that the definition drops are left out.

    A value that cannot be kept is one of the `problems`. Unless `convert`, so is any that would not come
    back as it was if the type were changed back.
    """

    def __init__(self, old: Definition, new: Definition, *, convert: bool = False) -> None:
        self._old, self._new, self._convert = old, new, convert
        self.dropped = [key for key in old.attributes if key not in new.attributes]
        self._same_type = {
            key for key, each in new.attributes.items() if old.attributes.get(key, each).type == each.type
        }
        self._problems: dict[str, Problem] = {}  # the first card that each part of the definition would lose
        self._altered: dict[str, list[str]] = defaultdict(list)
        self._slugs: dict[str, str] = {}  # by the card's new key

    @property
    def problems(self) -> list[Problem]:
        problems = dict(self._problems)
        for key, changes in self._altered.items():
            path, examples = f"attributes.{key}", listed(changes, most=4)
            message = (
                f"The new type changes values for good: {examples}. Keep the type, or choose to convert."
            )
            problems.setdefault(path, Problem("values_would_change", message, path))
        return list(problems.values())

    def snapshot(self, now: Snapshot) -> tuple[str, Snapshot]:
        """A card's new key and snapshot. One that does not fit has no key."""
        values = own_values(now)
        name, columns = values["name"], self.card(columns_of(Card, values))
        if columns:
            values = values | {"type": columns["type"], "faces": columns["faces"]}
            values = with_attributes(values, columns["attributes"])
        printings = dict(now[PRINTING])
        for key, each in printings.items():
            if stored := columns_of(Printing, each)["attributes"]:
                printings[key] = with_attributes(each, self.printing(name, stored))
        translations = {key: self._translation(name, key, each) for key, each in now[TRANSLATION].items()}
        return columns.get("key", ""), now | {
            CARD: {"": values},
            PRINTING: printings,
            TRANSLATION: translations,
        }

    def card(self, stored: Mapping[str, Any]) -> Values:
        """The new `key`, `type`, `attributes` and `faces` of a card's row; nothing, if it does not fit."""
        attributes = self.kept(stored["attributes"])
        faces = [face | {"attributes": self.kept(face["attributes"])} for face in stored["faces"]]
        typed = {
            "attributes": self._as_typed(attributes),
            "faces": [face | {"attributes": self._as_typed(face["attributes"])} for face in faces],
        }
        try:
            draft = draft_card(self._new, {name: stored[name] for name in CARD_FIELDS} | typed)
        except InputError as error:
            self._report(stored["name"], error)
            return {}
        self._compare(stored["name"], attributes, draft.attributes)
        for before, after in zip(faces, draft.faces, strict=True):
            self._compare(stored["name"], before["attributes"], after.attributes)
        key = card_key(self._new, draft)
        if key in self._slugs:
            message = f"This would make “{self._slugs[key]}” and “{stored['slug']}” one card."
            self._problems.setdefault("card_key", Problem("duplicate_card", message, "card_key"))
        self._slugs[key] = stored["slug"]
        return as_json({"key": key, "type": draft.type, "attributes": draft.attributes, "faces": draft.faces})

    def printing(self, card_name: str, attributes: Values) -> Values:
        kept = self.kept(attributes)
        try:
            converted = read_attributes(self._new, kept, per_printing=True)
        except InputError as error:
            self._report(card_name, error)
            return kept
        self._compare(card_name, kept, converted)
        return converted

    def kept(self, attributes: Mapping[str, Any]) -> Values:
        return {key: value for key, value in attributes.items() if key not in self.dropped}

    def _translation(self, card_name: str, language: str, values: Values) -> Values:
        attributes = self.kept(columns_of(Translation, values)["attributes"])
        faces = [face | {"attributes": self.kept(face.get("attributes", {}))} for face in values["faces"]]
        try:
            if attributes or faces:
                draft_translation(self._new, {"attributes": attributes, "faces": faces})
        except InputError as error:
            self._report(card_name, error, f", in its “{language}” translation,")
        return with_attributes(values | {"faces": faces}, attributes)

    def _as_typed(self, attributes: Values) -> Values:
        """A value whose attribute changes type is read again as a person would type it."""
        return {
            key: value if key in self._same_type else show_value(value) for key, value in attributes.items()
        }

    def _report(self, card_name: str, found: InputError, part: str = "") -> None:
        for problem in found.problems:
            field = _ON_A_FACE.sub("", problem.field or "")
            path = "card_types" if field == "type" else field
            message = f"The stored card “{card_name}”{part} does not fit: {problem.message}"
            self._problems.setdefault(path, replace(problem, field=path, message=message, position=None))

    def _compare(self, card_name: str, before: Values, after: Mapping[str, Any]) -> None:
        for key in () if self._convert else [key for key in before if key not in self._same_type]:
            value = before[key]
            if not _comes_back(self._old.attributes[key], value, after.get(key)):
                becomes = f"“{show_value(after[key])}”" if key in after else "blank"
                self._altered[key].append(f"“{show_value(value)}” on {card_name} would become {becomes}")


def _comes_back(old: Attribute, before: Value, after: Value | None) -> bool:
    """Whether the old type would give the old value again, but for its case and the spacing of its commas."""
    try:
        back = read_value(old, show_value(after))
    except InputError:
        return False
    if isinstance(before, str) and isinstance(back, str):
        return _SPACED_COMMA.sub(",", fold(before)) == _SPACED_COMMA.sub(",", fold(back))
    return back == before
