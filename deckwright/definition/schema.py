"""The shape of `game.yaml`."""

from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from deckwright.core.text import titled
from deckwright.definition.base import Key, Label, Labels, Language, Section, Slug
from deckwright.definition.card_rules import CardRules
from deckwright.definition.choices import Choice, LineValue
from deckwright.definition.columns import Columns, Files, Sheets
from deckwright.definition.deck_files import DeckFiles
from deckwright.definition.display import FaceLayout, Marks, MarkupStyles, Symbols, ValueStyles
from deckwright.definition.formats import Format, Formula, Values
from deckwright.definition.list_files import ListFileMap
from deckwright.definition.playtest import Playtest
from deckwright.definition.programs import Programs
from deckwright.definition.table import TableLayout

Kind = Literal["number", "text", "choice", "list", "flag"]
Millimetres = Annotated[float, Field(ge=20, le=190)]


class Attribute(Section):
    type: Kind
    label: Label | None = None
    description: str = ""
    aliases: Labels = ()
    """Short names for queries."""
    choices: Values = ()
    """The only values that a choice or list may hold; any, when left out."""
    per_printing: bool = False
    """The value belongs to a printing, not to the card. For text and choice attributes."""
    hidden: bool = False
    """Searchable, but left off card faces, tables and filter panels."""


class Zone(Section):
    label: Label | None = None
    accepts: str | None = None
    """A query for the cards that belong here; any, when left out."""
    counts: bool = True
    """False for a maybe-pile, which rules ignore unless they name it."""
    aliases: Labels = ()
    """Other headings for this zone in deck lists."""
    several: bool = False
    """It may hold several leaders, which rules read together."""


class Definition(Section):
    """A Deckwright game."""

    format_version: Literal[1]
    slug: Slug
    name: Label
    description: str = ""
    source: str = ""
    """Where the cards come from, and under what licence."""
    language: Language = "en"
    """The language of the cards' own words, as a code. Others come as translations."""
    card_types: Values = ()
    """The only types that a card may have; any, when left out."""
    card_key: Labels = ("name",)
    """The fields that tell one card from another."""
    card_size: tuple[Millimetres, Millimetres] = (63, 88)
    """Width and height in millimetres, for printing."""
    hand_size: int = Field(default=5, ge=1, le=100)
    """Cards in a sample hand."""
    attributes: dict[Key, Attribute] = Field(default_factory=dict, max_length=500)
    columns: Columns = Field(default_factory=dict)
    """Other headings for a field's column in sheets."""
    sheets: Sheets = Field(default_factory=dict, max_length=500)
    """How to read sheets that are not a header with cards below it, and which to leave out."""
    copies: Key | None = None
    """The attribute that says how many of each card to print, and to put in the ready deck."""
    files: Files = Field(default=(), max_length=100)
    """How to read a publisher's files, by pattern."""
    list_files: tuple[ListFileMap, ...] = Field(default=(), max_length=100)
    """How to read a publisher's pools and restriction lists, by pattern."""
    deck_files: DeckFiles = DeckFiles()
    """The game's own kinds of deck file."""
    markup: MarkupStyles = Marks()
    """The styles in which card text marks bold, italics and line breaks."""
    symbols: Symbols = Field(default_factory=dict, max_length=300)
    """What tokens in card text stand for."""
    values: ValueStyles = Field(default_factory=dict)
    """Labels and colours for a field's values."""
    face: FaceLayout = FaceLayout()
    zones: dict[Slug, Zone] = Field(default={}, validate_default=True, max_length=50)
    """A card goes to the first zone that accepts it."""
    measures: dict[Key, Formula] = Field(default_factory=dict, max_length=100)
    """Named formulas that rules can use."""
    list_values: tuple[Key, ...] = ()
    """Further numbers that restriction lists may give, for rules to read."""
    same_card: Labels = ()
    """Cards count as one, for lists and `per: same_card`, by the first of these fields that each has."""
    choices: dict[Key, Choice] = Field(default_factory=dict, max_length=30)
    """What a player decides for a deck, beside its cards."""
    line_values: dict[Key, LineValue] = Field(default_factory=dict, max_length=30)
    """The attributes that a deck's line may set for its card."""
    card_rules: tuple[CardRules, ...] = Field(default=(), max_length=500)
    """Rules that are in force while a card is in the deck."""
    formats: dict[Slug, Format] = Field(default={}, validate_default=True, max_length=100)
    """The first is the default."""
    nicknames: dict[Label, Label] = Field(default_factory=dict, max_length=5000)
    """What players call a card, with its name or slug. A look-up by name knows initials without these."""
    programs: Programs = Programs()
    playtest: Playtest | None = None
    table: TableLayout | None = None
    """How a table with no rules is laid out. Every game has one, even without this."""

    @field_validator("zones")
    @classmethod
    def _one_zone_at_least(cls, zones: dict[str, Zone]) -> dict[str, Zone]:
        return zones or {"main": Zone()}

    @field_validator("formats")
    @classmethod
    def _one_format_at_least(cls, formats: dict[str, Format]) -> dict[str, Format]:
        return formats or {"default": Format()}

    @property
    def default_format(self) -> str:
        return next(iter(self.formats))

    @property
    def counted_zones(self) -> tuple[str, ...]:
        return tuple(key for key, zone in self.zones.items() if zone.counts)

    def attribute_label(self, key: str) -> str:
        return self.attributes[key].label or titled(key)

    def zone_label(self, key: str) -> str:
        return self.zones[key].label or titled(key)

    def choice_label(self, key: str) -> str:
        return self.choices[key].label or titled(key)

    def format_name(self, slug: str) -> str:
        return self.formats[slug].name or titled(slug)

    def lineage(self, slug: str) -> list[str]:
        """A format, then the one it extends, and so on; a cycle is followed once."""
        chain: list[str] = []
        current: str | None = slug
        while current in self.formats and current not in chain:
            chain.append(current)
            current = self.formats[current].extends
        return chain

    def as_dict(self) -> dict[str, Any]:
        """What the author wrote, as JSON-ready data."""
        return self.model_dump(mode="json", exclude_unset=True)
