"""A card with its parts as plain JSON values, and the differences between two such snapshots."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

import orjson
from django.db.models import Model

from cards.models import Card, Change, Printing, Ruling, Translation
from deckwright.definition.columns import RELATED

T = TypeVar("T")
Values = dict[str, Any]  # by column, with `attributes.cost` for an entry of a nested one
Snapshot = dict[str, dict[str, Values]]  # by part, then by that part's key

CARD, PRINTING, RULING, TRANSLATION = Change.Part.values
ADDED, CHANGED, DELETED = Change.Action.values
SET = "set_id"
NESTED = ("attributes", "outside_ids")
# Each part's model, and the column that tells it from the card's others.
PARTS: dict[str, tuple[Any, str]] = {
    PRINTING: (Printing, "key"),
    RULING: (Ruling, "id"),
    TRANSLATION: (Translation, "language"),
}
Link = Card.related.through

_BOOKKEEPING = ("id", "game_id", "card_id", "key", "revision", "language")
_NOT_PRINTED = {"slug", RELATED, "retired", "reveal_at", "variant", "quantity"}
_BATCH = 500


@dataclass(slots=True)
class Difference:
    """What happened to one part. A changed one holds the fields that differ, and a deleted one them all."""

    part: str
    part_key: str
    action: str
    before: Values | None = None
    after: Values | None = None
    label: str = ""
    card_set_id: int | None = None

    @property
    def needs_printing(self) -> bool:
        if self.part not in (CARD, PRINTING) or self.action != CHANGED:
            return self.part in (CARD, PRINTING) and self.action == ADDED
        before = self.before or {}
        return any(
            name not in _NOT_PRINTED
            and not name.startswith("outside_ids.")
            and not (_is_unprinted(value) and _is_unprinted(before.get(name)))
            for name, value in (self.after or {}).items()
        )


def _is_unprinted(value: Any) -> bool:
    """A flag that says no shows as a blank one does."""
    return value is None or value is False


def batches(items: Collection[T]) -> Iterator[list[T]]:
    every = list(items)
    return (every[start : start + _BATCH] for start in range(0, len(every), _BATCH))


def as_json(value: Any) -> Any:
    """With dates as text, so that what is read from a table equals what history has stored."""
    return orjson.loads(orjson.dumps(value))


def own_values(snapshot: Snapshot) -> Values:
    return snapshot[CARD][""]


def blank_snapshot() -> Snapshot:
    return {CARD: {"": {RELATED: []}}, **{part: {} for part in PARTS}}


def snapshots_of(ids: Collection[int]) -> Iterator[tuple[int, Snapshot]]:
    """In order of id, and a few at a time, so that a large game is never in memory whole."""
    for batch in batches(sorted(ids)):
        yield from sorted(take_snapshots(batch).items())


def take_snapshots(ids: Collection[int]) -> dict[int, Snapshot]:
    """Of those cards that exist."""
    found: dict[int, Snapshot] = {}
    for batch in batches(ids):
        for row in as_json(list(Card.objects.filter(pk__in=batch).values())):
            found[row["id"]] = {CARD: {"": values_of(row) | {RELATED: []}}, **{part: {} for part in PARTS}}
        links = Link.objects.filter(from_card__in=batch).values_list("from_card", "to_card")
        for card, other in sorted(links):
            if card in found:
                own_values(found[card])[RELATED].append(other)
        for part, (model, key) in PARTS.items():
            for row in as_json(list(model.objects.filter(card__in=batch).order_by("pk").values())):
                if row["card_id"] in found:  # a plan holds no lock, so a card may have come since
                    found[row["card_id"]][part][str(row[key])] = values_of(row)
    return found


def differences(old: Snapshot, new: Snapshot) -> Iterator[Difference]:
    for part in (CARD, *PARTS):
        for key in old[part] | new[part]:
            was, now = old[part].get(key), new[part].get(key)
            values = now or was or {}
            named: Values = {"label": _label(part, key, values), "card_set_id": values.get(SET)}
            if was is None or now is None:
                yield Difference(part, key, ADDED if was is None else DELETED, was, **named)
            elif names := [name for name in was | now if was.get(name) != now.get(name)]:
                before, after = ({name: each.get(name) for name in names} for each in (was, now))
                yield Difference(part, key, CHANGED, before, after, **named)


def overlaid(values: Values, fields: Mapping[str, Any]) -> Values:
    """An entry of a nested column has no key while it is blank."""
    return {
        name: value for name, value in {**values, **fields}.items() if value is not None or "." not in name
    }


def with_attributes(values: Values, attributes: Mapping[str, Any]) -> Values:
    rest = {name: value for name, value in values.items() if not name.startswith("attributes.")}
    return rest | {f"attributes.{key}": value for key, value in attributes.items()}


def columns_of(model: type[Model], values: Values) -> Values:
    """The reverse of a snapshot's flattening, without any column that the model no longer has."""
    names = _column_names(model)
    columns: Values = {name: {} for name in NESTED if name in names}
    for name, value in values.items():
        column, _, key = name.partition(".")
        if key:
            columns[column][key] = value
        elif name in names:
            columns[name] = value
    return columns


@cache
def _column_names(model: Any) -> frozenset[str]:
    return frozenset(field.attname for field in model._meta.concrete_fields)


def values_of(row: Mapping[str, Any]) -> Values:
    """A table's row as a snapshot holds it."""
    values = {}
    for name, value in row.items():
        if name in NESTED:
            values.update({f"{name}.{key}": each for key, each in value.items()})
        elif name not in _BOOKKEEPING:
            values[name] = value
    return values


def _label(part: str, key: str, values: Values) -> str:
    if part == RULING:
        text = " ".join(values["text"].split())
        return text if len(text) <= 80 else f"{text[:79]}…"
    return values["number"] if part == PRINTING else key
