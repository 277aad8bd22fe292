"""The places that a table has."""

from collections.abc import Sequence

from deckwright.definition.base import Section
from deckwright.definition.table import AreaKind
from deckwright.engines.pieces import PlayDeck

_MOST_FACE_UP = 3  # a zone with so few cards, such as a leader's, starts in play
_NEEDED: dict[AreaKind, str] = {"pile": "Deck", "row": "In play", "hand": "Hand", "discards": "Discards"}


class Place(Section):
    kind: AreaKind
    label: str
    zones: tuple[str, ...] = ()


class Layout(Section):
    """A game's `table` section for one format. It has no mappings, whose order a database may lose."""

    places: tuple[Place, ...] = ()
    zones: tuple[tuple[str, str], ...] = ()  # each one's key and label
    hand_size: int = 5
    counters: tuple[str, ...] = ()
    scores: tuple[tuple[str, int], ...] = ()
    tokens: tuple[str, ...] = ()
    dice: tuple[int, ...] = ()

    def places_for(self, decks: Sequence[PlayDeck]) -> list[Place]:
        """Those that are named, one for each other zone, and any kind that is missing. None starts unused."""
        sizes = {key: max(len(deck.zone(key)) for deck in decks) for key, _ in self.zones}
        places = [each for each in self.places if not each.zones or any(map(sizes.get, each.zones))]
        named = {zone for each in places for zone in each.zones}
        for key, label in sorted(self.zones, key=lambda zone: -sizes[zone[0]]):
            if sizes[key] and key not in named:
                if not any(each.kind == "pile" for each in places):
                    places.append(Place(kind="pile", label=_NEEDED["pile"], zones=(key,)))
                else:
                    kind: AreaKind = "pile" if sizes[key] > _MOST_FACE_UP else "row"
                    places.append(Place(kind=kind, label=label, zones=(key,)))
        for kind, label in _NEEDED.items():
            if not any(each.kind == kind and not (kind == "row" and each.zones) for each in places):
                places.insert(0 if kind == "row" else len(places), Place(kind=kind, label=label))
        return places
