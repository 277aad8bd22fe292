"""The `programs` section: what other programs call this game and its zones."""

from pydantic import Field

from deckwright.cards.definition.base import Label, Section


class Program(Section):
    game: Label | None = None
    """The game's name or GUID in that program."""
    zones: dict[str, Label] = Field(default_factory=dict)
    """That program's name for each zone."""


class Programs(Section):
    octgn: Program = Program()
    lackey: Program = Program()
    cockatrice: Program = Program()
