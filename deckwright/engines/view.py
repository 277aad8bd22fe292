"""What one seat sees, in the same shape for every game."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Hint(NamedTuple):
    """Where a screen puts an action, besides with its cards. A place is a row's, a pile's or a meter's."""

    place: str = ""
    to: str = ""  # where a card is dragged to do it
    pinned: bool = False  # always in sight, as the end of the turn is


@dataclass(frozen=True)
class Meter:
    """A figure such as lives or cash; with a `max`, it is drawn as a bar."""

    label: str
    value: int
    max: int | None = None
    place: str = ""  # see `Hint`


@dataclass(frozen=True)
class Stat:
    label: str
    value: str


@dataclass(frozen=True)
class CardView:
    id: int
    slug: str
    name: str
    type: str
    text: str
    demo: bool
    stats: Sequence[Stat] = ()
    badges: Sequence[str] = ()  # its state, in a word or two each
    meters: Sequence[Meter] = ()
    attached: Sequence[str] = ()  # the names of the cards on or under it
    spent: bool = False  # tired, rested or defeated: drawn dimmed


@dataclass(frozen=True)
class CardRow:
    """Cards laid out side by side. None is an empty place; `hidden` counts cards lying face down."""

    label: str
    cards: Sequence[CardView | None] = ()
    hidden: int = 0
    lined_up: bool = False  # it takes a line of its own, so that its places form columns with the next row's
    place: str = ""


@dataclass(frozen=True)
class Pile:
    """A stack, shown as a count; `names` lists the cards that anyone may look through."""

    label: str
    count: int
    names: Sequence[str] = ()
    place: str = ""


@dataclass(frozen=True)
class Area:
    """A seat's side of the table, or a shared part. Rows run from the table's middle outwards."""

    label: str
    rows: Sequence[CardRow] = ()
    meters: Sequence[Meter] = ()
    piles: Sequence[Pile] = ()


@dataclass(frozen=True)
class Table:
    seats: Sequence[Area]
    shared: Sequence[Area] = ()


@dataclass(frozen=True)
class LogLine:
    turn: int
    text: str


@dataclass(frozen=True)
class View:
    seat: int
    active: int
    turn: int
    prompt: str
    seats: Sequence[Area]
    shared: Sequence[Area]
    log: Sequence[LogLine]
