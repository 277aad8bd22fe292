"""The `columns` section: which of a sheet's columns fill which fields."""

from deckwright.cards.definition.base import Labels

# A field (`name`, `set`, an attribute's key…) and the other headings that its column goes by.
Columns = dict[str, Labels]
