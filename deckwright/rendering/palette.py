"""A face's colours, from the field that best sorts a game's cards into families."""

import colorsys
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from deckwright.catalogue import Catalogue
from deckwright.core.card import Card
from deckwright.query.fields import Field
from deckwright.rendering.looks import look_of

PAPER, INK, WHITE = "#fbf8f1", "#1f2328", "#ffffff"

# Hue in degrees, and saturation. Neighbours in this order differ most.
_HUES = (
    (212, 0.58), (8, 0.62), (158, 0.46), (36, 0.74), (272, 0.38), (188, 0.58), (336, 0.50), (96, 0.38),
    (236, 0.40), (22, 0.42), (304, 0.30), (204, 0.20),
)  # fmt: skip
_NEUTRAL = (216, 0.12)
_COLOUR_WORDS = {
    "red": (4, 0.64), "orange": (24, 0.78), "yellow": (44, 0.80), "gold": (42, 0.66), "green": (146, 0.46),
    "teal": (180, 0.52), "blue": (214, 0.62), "purple": (274, 0.42), "violet": (274, 0.42),
    "pink": (332, 0.56), "brown": (26, 0.36), "crimson": (348, 0.60), "black": (250, 0.08),
    "white": (46, 0.18), "grey": _NEUTRAL, "gray": _NEUTRAL, "silver": _NEUTRAL,
}  # fmt: skip
_MOST_FAMILIES = 16
_MOST_SATURATED = 0.7  # so that white can be read on any dark tone


@dataclass(frozen=True)
class Palette:
    hue: float
    saturation: float
    declared: str | None = None  # the game's own colour, which the name's band shows exactly
    gamma: float = 1  # below 1 every tone is paler, and above it darker

    @classmethod
    def around(cls, colour: str) -> "Palette":
        hue, _, saturation = _hls(colour)
        return cls(360 * hue, min(saturation, _MOST_SATURATED), colour)

    def for_picture(self, turn: float) -> "Palette":
        """As pale or as dark as the declared colour, so that white, grey and black cards differ."""
        lightness = min(0.74, max(0.3, _hls(self.declared)[1])) if self.declared else 0.5
        return Palette(self.hue + turn, self.saturation, gamma=math.log(lightness, 0.5))

    def tone(self, lightness: float, turn: float = 0) -> str:
        """The colour at a lightness from 0 to 1, its hue turned by some degrees."""
        channels = colorsys.hls_to_rgb((self.hue + turn) % 360 / 360, lightness**self.gamma, self.saturation)
        return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


def palette_of(catalogue: Catalogue, card: Card, values: Sequence[Any] = ()) -> Palette:
    """`values` are those of one face or printing, which come before the card's own."""
    field, families = _families(catalogue)
    values = values or field.values(card)
    if len(values) > 1 and catalogue.definition.face.mixed_colour:
        return Palette.around(catalogue.definition.face.mixed_colour)
    if values and (colour := look_of(catalogue, field, values[0]).colour):
        return Palette.around(colour)
    if not values or (key := field.key_of(values[0])) not in families:
        return Palette(*(_NEUTRAL if families else _HUES[0]))
    return Palette(*_COLOUR_WORDS.get(key) or _HUES[families[key] % len(_HUES)])


def game_palette(slug: str) -> Palette:
    return Palette(200 + 20 * (sum(slug.encode()) % 8), 0.45)


def family_field(catalogue: Catalogue) -> Field:
    return _families(catalogue)[0]


def type_rank(catalogue: Catalogue, card: Card) -> tuple[int, int]:
    """The place of a card's type among the game's types, and how many there are."""
    ranks = _type_ranks(catalogue)
    return ranks.get(catalogue.fields.type.key_of(card.type), 0), max(1, len(ranks))


def ranks_in_use(catalogue: Catalogue) -> list[Any]:
    """All that one card's colours and ornament take from the other cards."""
    field, families = _families(catalogue)
    return [field.key, list(families), list(_type_ranks(catalogue))]


def _type_ranks(catalogue: Catalogue) -> dict[Any, int]:
    return catalogue.memo.get("face types", lambda: _ranks(catalogue, catalogue.fields.type))


def _hls(colour: str) -> tuple[float, float, float]:
    return colorsys.rgb_to_hls(*(channel / 255 for channel in bytes.fromhex(colour[1:])))


def _families(catalogue: Catalogue) -> tuple[Field, dict[Any, int]]:
    return catalogue.memo.get("face families", lambda: _find_families(catalogue))


def _find_families(catalogue: Catalogue) -> tuple[Field, dict[Any, int]]:
    """The field that the definition names or colours. Failing that, a choice that names colours, or the
    first that most cards have and that varies, or the type.
    """
    definition = catalogue.definition
    declared = [
        key for key, styles in definition.values.items() if any(each.colour for each in styles.values())
    ]
    if key := definition.face.colour or next(iter(declared), None):
        field = catalogue.fields.require(key)
        return field, _ranks(catalogue, field)
    fitting = []
    for field in catalogue.fields.attributes:
        if field.kind == "choice" and not field.hidden and not field.on_printing:
            counts = catalogue.value_counts(field)
            coloured = sum(count for key, (_, count) in counts.items() if key in _COLOUR_WORDS)
            if coloured > len(catalogue) / 2:
                return field, _ranks(catalogue, field)
            held = [count for _, count in counts.values()]
            if 3 <= len(held) <= _MOST_FAMILIES and sum(held) > 0.6 * len(catalogue):
                fitting.append(field)
    field = fitting[0] if fitting else catalogue.fields.type
    return field, _ranks(catalogue, field)


def _ranks(catalogue: Catalogue, field: Field) -> dict[Any, int]:
    """Each value's place: as the definition declares them, or else in alphabetical order."""
    keys = [*map(field.key_of, field.choices), *sorted(catalogue.value_counts(field), key=str)]
    return {key: rank for rank, key in enumerate(dict.fromkeys(keys))}
