"""The `table` section: how a table with no rules is laid out for this game."""

from typing import Annotated, Literal

from pydantic import Field

from deckwright.definition.base import Label, Labels, Section, Slug

AreaKind = Literal["pile", "hand", "row", "discards"]
Scores = Annotated[dict[Label, Annotated[int, Field(ge=-999_999, le=999_999)]], Field(max_length=8)]


class TableArea(Section):
    """A place for cards. Each player has one."""

    kind: AreaKind
    """A shuffled `pile`, face down; the `hand`; a `row` of cards in play; or `discards`, face up."""
    label: Label | None = None
    zones: Labels = ()
    """The zones of the deck whose cards start here."""


class TableLayout(Section):
    areas: dict[Slug, TableArea] = Field(default_factory=dict, max_length=12)
    """Players draw from the first pile. A hand, a row, discards and other zones' places are added."""
    counters: Labels = Field(default=("Counter",), max_length=8)
    """The kinds that can be put on a card."""
    scores: Scores = Field(default_factory=lambda: {"Score": 0})
    """What each player keeps count of, with its number at the start."""
    format_scores: dict[Slug, Scores] = Field(default_factory=dict)
    """By format, the scores that differ or are added."""
    tokens: Labels = Field(default=("Token",), max_length=20)
    """Names of blank tokens. A deck's related cards can be made too."""
    dice: tuple[Annotated[int, Field(ge=2, le=1000)], ...] = Field(default=(6, 2), max_length=6)
    """Each one's sides; 2 is a coin."""
