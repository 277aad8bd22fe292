"""Everything that a match needs but its seed, frozen so that later edits to the game cannot reach it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from deckwright.cards.card import Card
from deckwright.cards.catalogue.catalogue import Catalogue
from deckwright.core.problems import placed, refuse
from deckwright.core.text import listed
from deckwright.playtest.engines.base import Engine
from deckwright.playtest.engines.pieces import PlayCard, PlayDeck
from deckwright.playtest.engines.registry import engine_named

Line = tuple[Card, str, int]  # a card, its zone, and how many copies


@dataclass(frozen=True)
class Setup:
    """Its fields are plain JSON, to be stored with a match or sent to a worker."""

    engine_name: str
    options: Mapping[str, Any]
    format: str
    cards: Mapping[str, Mapping[str, Any]]  # by slug
    supply: Sequence[str]
    lists: Sequence[Mapping[str, Any]]  # by seat: `name`, and `lines` of [slug, zone, copies]

    @cached_property
    def engine(self) -> Engine:
        kind = engine_named(self.engine_name)
        supply = [self.play_cards[slug] for slug in self.supply]
        return kind(kind.Options.model_validate(self.options), self.format, supply)

    @cached_property
    def play_cards(self) -> dict[str, PlayCard]:
        vocabulary = engine_named(self.engine_name).vocabulary
        return {slug: PlayCard(Card(slug, **card), vocabulary) for slug, card in self.cards.items()}

    @cached_property
    def decks(self) -> list[PlayDeck]:
        decks = []
        for each in self.lists:
            zones: dict[str, tuple[PlayCard, ...]] = {}
            for slug, zone, copies in each["lines"]:
                zones[zone] = zones.get(zone, ()) + (self.play_cards[slug],) * copies
            decks.append(PlayDeck(each["name"], zones))
        return decks

    @property
    def notes(self) -> list[str]:
        """Where play departs from what the cards say."""
        cards = sorted(self.play_cards.values(), key=lambda card: card.name)
        numeric = [key for key, kind in self.engine.attributes.items() if kind == "number"]
        groups = {
            "These cards have text but no effect data, and play on their numbers alone: {}.": [
                card.name for card in cards if card.text_is_ignored
            ],
            "These cards have a symbol or a fraction for a number; a symbol plays as 0, "
            "and a fraction is dropped: {}.": [
                card.name
                for card in cards
                if any(not isinstance(card.attributes.get(key, 0), int) for key in numeric)
            ],
        }
        return [note.format(", ".join(names)) for note, names in groups.items() if names]


def engine_name_of(catalogue: Catalogue) -> str:
    definition = catalogue.definition
    if definition.playtest is None:
        message = f"{definition.name} has no engine, so it cannot be played. Sample hands still work."
        raise refuse("no_engine", message, field="game")
    return definition.playtest.engine


def freeze(catalogue: Catalogue, format: str, decks: Sequence[tuple[str, Iterable[Line]]]) -> Setup:
    """The setup for named decks, one a seat; refused if they cannot meet."""
    name, definition = engine_name_of(catalogue), catalogue.definition
    kind = engine_named(name)
    supply = [card for card in catalogue.cards if card.type in kind.supply_types]
    zones = (*definition.counted_zones, *kind.zones)
    kept = [(title, [line for line in lines if line[1] in zones]) for title, lines in decks]
    used = [*supply, *(card for _, lines in kept for card, _, _ in lines)]
    options = kind.Options.model_validate(definition.playtest and definition.playtest.options)
    setup = Setup(
        name,
        options.model_dump(mode="json"),
        format,
        {card.slug: _printed(card) for card in used},
        [card.slug for card in supply],
        [
            {"name": title, "lines": [[card.slug, zone, copies] for card, zone, copies in lines]}
            for title, lines in kept
        ],
    )
    with placed(field="decks"):
        if len(decks) not in setup.engine.seats:
            allowed = listed([str(count) for count in setup.engine.seats], "or")
            raise refuse("bad_seats", f"This format is for {allowed} players, not {len(decks)}.")
        setup.engine.check_decks(setup.decks)
    return setup


def _printed(card: Card) -> dict[str, Any]:
    document = card.as_dict()
    return {key: document[key] for key in ("name", "type", "text", "attributes", "demo")}
