"""Checks that the names in a definition refer to things, and to one thing each."""

import re
from collections.abc import Iterable, Iterator

from deckwright.core.problems import Problem
from deckwright.core.text import fold, fold_label, nearest
from deckwright.definition.base import as_list
from deckwright.definition.schema import Definition

RESERVED = ("name", "type", "text", "slug", "set", "number", "card", "has", "legal", "banned")
_SHOWN_BUILT_INS = ("type", "set", "rarity", "artist")


def check_names(definition: Definition) -> Iterator[Problem]:
    yield from _check_attributes(definition)
    yield from _repeats(definition.card_types, "card_types")
    yield from _check_display(definition)
    yield from _check_table(definition)
    on_cards = ["name", "type", "text", "slug"]
    on_cards += [key for key, attribute in definition.attributes.items() if not attribute.per_printing]
    for key in definition.card_key:
        yield from unknown(key, on_cards, "a field of a card", "card_key")
    if definition.copies:
        yield from unknown(definition.copies, definition.attributes, "an attribute", "copies")
    if not definition.card_key:
        yield Problem("bad_value", "Name at least one field.", "card_key")
    if not definition.counted_zones:
        yield Problem("bad_value", "At least one zone must count.", "zones")
    for program, settings in definition.programs:
        for zone in getattr(settings, "zones", ()):
            yield from unknown(zone, definition.zones, "a zone", f"programs.{program}.zones.{zone}")
    for zone in definition.programs.octgn.shared:
        yield from unknown(zone, definition.zones, "a zone", "programs.octgn.shared")
    for slug, format in definition.formats.items():
        if format.extends:
            path = f"formats.{slug}.extends"
            yield from unknown(format.extends, definition.formats, "a format", path)
            chain = definition.lineage(slug)
            if definition.formats[chain[-1]].extends == slug:
                yield Problem("cycle", f"Formats extend each other: {' → '.join([*chain, slug])}.", path)


def unknown(name: str, known: Iterable[str], what: str, path: str) -> Iterator[Problem]:
    """A problem, if `name` is not among the known ones."""
    if name not in known:
        yield Problem("unknown_name", f"“{name}” is not {what}.", path, suggestions=nearest(name, known))


def _check_attributes(definition: Definition) -> Iterator[Problem]:
    taken = {*RESERVED, *definition.attributes}
    for key, attribute in definition.attributes.items():
        path = f"attributes.{key}"
        if key in RESERVED:
            yield Problem("reserved_name", f"“{key}” is built in; give the attribute another key.", path)
        for alias in attribute.aliases:
            if not re.fullmatch(r"[^\W\d]\w*", alias):
                yield Problem("bad_name", f"The alias “{alias}” must be one word.", f"{path}.aliases")
            elif fold(alias) in taken:
                yield Problem("repeated", f"“{alias}” already names a field.", f"{path}.aliases")
            taken.add(fold(alias))
        if attribute.choices and attribute.type not in ("choice", "list"):
            yield Problem("bad_value", "Only a choice or a list has choices.", f"{path}.choices")
        if attribute.per_printing and attribute.type not in ("choice", "text"):
            yield Problem("bad_value", "Only text or a choice can be per printing.", f"{path}.per_printing")
        yield from _repeats(attribute.choices, f"{path}.choices")


def _check_display(definition: Definition) -> Iterator[Problem]:
    fields, face = [*definition.attributes, *_SHOWN_BUILT_INS], definition.face
    for key, styles in definition.values.items():
        yield from unknown(key, fields, "a field", f"values.{key}")
        attribute = definition.attributes.get(key)
        choices = attribute.choices if attribute else definition.card_types if key == "type" else ()
        known = set(map(fold_label, choices))
        yield from _repeats(styles, f"values.{key}")
        for value, style in styles.items():
            path = f"values.{key}.{value}"
            if choices and fold_label(value) not in known:
                yield from unknown(value, choices, f"a choice of {key}", path)
            if style.symbol:
                yield from unknown(style.symbol, definition.symbols, "a symbol", f"{path}.symbol")
    for part in ("cost", "subtitle", "tiles", "type_line", "details", "colour"):
        named = as_list(getattr(face, part) or ())
        yield from _repeats(named, f"face.{part}")
        for key in named:
            yield from unknown(key, fields, "a field", f"face.{part}")
    if face.unique:
        flags = [key for key, attribute in definition.attributes.items() if attribute.type == "flag"]
        yield from unknown(face.unique, flags, "a flag", "face.unique")


def _check_table(definition: Definition) -> Iterator[Problem]:
    if (table := definition.table) is None:
        return
    for key, area in table.areas.items():
        for zone in area.zones:
            yield from unknown(
                zone, definition.counted_zones, "a zone that counts", f"table.areas.{key}.zones"
            )
    yield from _repeats((zone for area in table.areas.values() for zone in area.zones), "table.areas")
    yield from _repeats(table.counters, "table.counters")
    yield from _repeats(table.tokens, "table.tokens")
    if sum(area.kind == "hand" for area in table.areas.values()) > 1:
        yield Problem("bad_value", "A player has one hand.", "table.areas")
    for format in table.format_scores:
        yield from unknown(format, definition.formats, "a format", f"table.format_scores.{format}")


def _repeats(values: Iterable[str], path: str) -> Iterator[Problem]:
    seen = set()
    for value in values:
        if fold_label(value) in seen:
            yield Problem("repeated", f"“{value}” is listed twice.", path)
        seen.add(fold_label(value))
