"""The one table of a game's fields, read by search, filters, rules, the admin and the syntax help."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from deckwright.core.card import Card, Face, Printing, Value
from deckwright.core.problems import refuse
from deckwright.core.states import RETIRED, STATES
from deckwright.core.text import fold, fold_label, nearest
from deckwright.definition.schema import Definition, Kind

Home = Literal["card", "attribute", "printing", "printing attribute"]


@dataclass(frozen=True, eq=False)
class Field:
    key: str
    label: str
    kind: Kind
    home: Home
    aliases: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    hidden: bool = False

    @property
    def on_printing(self) -> bool:
        return self.home in ("printing", "printing attribute")

    @property
    def is_on_faces(self) -> bool:
        return self.home == "attribute" or (self.home == "card" and self.key in ("name", "type", "text"))

    def on_any_face(self, card: Card) -> list[Any]:
        """`values`, and then those of the card's further faces."""
        values = [*self.values(card), *(value for face in card.faces for value in self.on_face(face))]
        return [any(values)] if self.kind == "flag" else values

    def on_face(self, face: Face) -> list[Any]:
        found = face.attributes.get(self.key) if self.home == "attribute" else getattr(face, self.key)
        return found if isinstance(found, list) else [] if found is None or found == "" else [found]

    def on_one_printing(self, printing: Printing) -> list[str]:
        if self.key == "outside_id" and self.home == "printing":
            return list(printing.outside_ids.values())
        found = getattr(printing, self.key) if self.home == "printing" else printing.attributes.get(self.key)
        return [str(found)] if found else []

    def values(self, card: Card) -> list[Any]:
        """What a card's first face holds here: nothing, one value, a list's items, or one a printing."""
        found: Any
        if self is RELEASED:
            return []
        if self is STATE:
            return list(dict.fromkeys([card.state, RETIRED])) if card.retired else [card.state]
        if self.home == "attribute":
            found = card.attributes.get(self.key)
        elif self.home == "card":
            found = getattr(card, self.key)
        else:
            printings = card.as_dict()["printings"]
            if self.key == "outside_id" and self.home == "printing":
                return [each for printing in printings for each in printing["outside_ids"].values()]
            holders = printings if self.home == "printing" else [each["attributes"] for each in printings]
            return list(dict.fromkeys(filter(None, (holder.get(self.key) for holder in holders))))
        if self.kind == "flag":
            return [bool(found)]
        return found if isinstance(found, list) else [] if found is None or found == "" else [found]

    def key_of(self, value: Value) -> Any:
        """What equal values share, however they are spelled."""
        if not isinstance(value, str) or self is SLUG:
            return value
        return fold(value) if self.kind == "text" else _label_key(value)


@dataclass(frozen=True, eq=False)
class Figure(Field):
    """A number that a site keeps beside each card, such as the copies owned. Only a search can name one."""

    numbers: Any = None  # an array, by the catalogue's rows


_label_key = lru_cache(maxsize=4096)(fold_label)

NAME = Field("name", "name", "text", "card", ("n",))
TEXT = Field("text", "text", "text", "card", ("o",))
SLUG = Field("slug", "slug", "choice", "card", hidden=True)
SET = Field("set", "set", "choice", "printing", ("s",))
NUMBER = Field("number", "card number", "choice", "printing", hidden=True)
_OPTIONAL = (
    Field("rarity", "rarity", "choice", "printing"),
    Field("artist", "artist", "text", "printing"),
    Field("flavour", "flavour text", "text", "printing", ("flavor",)),
    Field("outside_id", "outside id", "choice", "printing", hidden=True),
    Field("demo", "demonstration card", "flag", "card", hidden=True),
)
# Its values are days as numbers, 20241231. They come from the sets, so only a catalogue has them.
RELEASED = Field("released", "release date", "number", "printing", hidden=True)
# Days too, from a site's history. It is in no game's `Fields`, since only a search's term may name it.
CHANGED = Field("changed", "day of the last change", "number", "card", hidden=True)
STATE = Field("is", "state", "choice", "card", choices=STATES, hidden=True)
LEGAL = Field("legal", "legal", "choice", "card")
BANNED = Field("banned", "banned", "choice", "card")


class Fields:
    """A game's fields by key and alias. An attribute takes over an optional built-in of its name."""

    def __init__(self, definition: Definition) -> None:
        self.type = Field("type", "type", "choice", "card", ("t",), definition.card_types)
        self.attributes = tuple(
            Field(
                key,
                definition.attribute_label(key),
                attribute.type,
                "printing attribute" if attribute.per_printing else "attribute",
                attribute.aliases,
                attribute.choices,
                attribute.hidden,
            )
            for key, attribute in definition.attributes.items()
        )
        optional = [field for field in _OPTIONAL if field.key not in definition.attributes]
        self._all = (NAME, self.type, TEXT, *self.attributes, SET, NUMBER, SLUG, *optional)
        self._by_name: dict[str, Field] = {}
        for field in (*self.attributes, *self._all):
            for name in (field.key, *field.aliases):
                self._by_name.setdefault(fold(name), field)
        for field in self.attributes:
            self._by_name.setdefault(fold(field.label).replace(" ", "_"), field)
        self._by_name.setdefault(RELEASED.key, RELEASED)
        self._by_name.setdefault(STATE.key, STATE)

    def __iter__(self) -> Iterator[Field]:
        return iter(self._all)

    def find(self, name: str) -> Field | None:
        return self._by_name.get(name) or self._by_name.get(fold(name))

    def require(self, name: str, *, also: tuple[str, ...] = (), **place: Any) -> Field:
        """The field of that name, or a refusal that suggests the nearest, `also` included."""
        if found := self.find(name):
            return found
        names = [*(field.key for field in self), *also, *(name for name in self._by_name if len(name) > 2)]
        raise refuse(
            "unknown_field", f"“{name}” is not a field.", suggestions=nearest(name, names, 1), **place
        )

    def aliases_of(self, field: Field) -> list[str]:
        """The aliases that really lead to a field in this game."""
        return [alias for alias in field.aliases if self.find(alias) is field]
