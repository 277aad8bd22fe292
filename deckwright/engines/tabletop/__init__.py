"""A table for any game. It moves cards as it is told, and keeps secret what is face down."""

from deckwright.engines.tabletop.engine import Tabletop

ENGINE = Tabletop
