"""Everything that a match needs but its seed, frozen so that later edits to the game cannot reach it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from deckwright.catalogue.catalogue import Catalogue
from deckwright.core.card import Card, Face
from deckwright.core.limits import LIMITS
from deckwright.core.problems import placed, refuse
from deckwright.core.text import listed
from deckwright.decklist.deck import DeckList
from deckwright.definition.playtest import Playtest
from deckwright.engines.base import Engine
from deckwright.engines.pieces import EFFECTS, PlayCard, PlayDeck
from deckwright.engines.registry import engine_named


@dataclass(frozen=True)
class Setup:
    """Its fields are plain JSON, to be stored with a match or sent to a worker."""

    engine_name: str
    options: Mapping[str, Any]
    format: str
    cards: Mapping[str, Mapping[str, Any]]  # by slug
    supply: Sequence[str]
    lists: Sequence[Mapping[str, Any]]  # by seat: `name`, and `lines` of [slug, zone, copies]
    watched: Sequence[int] = ()  # the seats of people who play each other
    is_seed_chosen: bool = False  # by a player, who could so know every shuffle

    @cached_property
    def engine(self) -> Engine:
        kind = engine_named(self.engine_name)
        supply = [self.play_cards[slug] for slug in self.supply]
        return kind(
            kind.Options.model_validate({**kind.former_options, **self.options}),
            self.format,
            supply,
            self.watched,
        )

    @cached_property
    def play_cards(self) -> dict[str, PlayCard]:
        vocabulary = engine_named(self.engine_name).vocabulary
        return {
            slug: PlayCard(
                Card(slug, **{**card, "faces": [Face(**face) for face in card.get("faces", ())]}), vocabulary
            )
            for slug, card in self.cards.items()
        }

    @cached_property
    def decks(self) -> list[PlayDeck]:
        decks = []
        for each in self.lists:
            zones: dict[str, tuple[PlayCard, ...]] = {}
            for slug, zone, copies in each["lines"]:
                zones[zone] = zones.get(zone, ()) + (self.play_cards[slug],) * copies
            decks.append(PlayDeck(each["name"], zones))
        return decks

    def on_numbers_alone(self) -> "Setup":
        """Without its options and effects, for an engine that no longer reads them."""
        cards = deepcopy(self.cards)
        for card in cards.values():
            card["attributes"].pop(EFFECTS, None)
        return replace(self, options={}, cards=cards)

    @property
    def notes(self) -> list[str]:
        """Where play departs from what the cards say."""
        return self.notes_for(range(len(self.lists)))

    def notes_for(self, seats: Iterable[int]) -> list[str]:
        """Those that give away no card of another seat's deck."""
        slugs = {*self.supply, *(line[0] for seat in seats for line in self.lists[seat]["lines"])}
        read = slugs if self.engine.has_rules else ()
        cards = sorted((self.play_cards[slug] for slug in read), key=lambda card: card.name)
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
        notes = [note.format(", ".join(names)) for note, names in groups.items() if names]
        return (
            notes
            + ["Whoever started this match chose its seed, and so could know the shuffles."]
            * self.is_seed_chosen
        )


def engine_of(catalogue: Catalogue) -> type[Engine]:
    return engine_named(_section(catalogue).engine)


def seats_in(catalogue: Catalogue, format: str) -> range:
    kind = engine_of(catalogue)
    return kind(kind.Options.model_validate(_section(catalogue).options), format).seats


def check_seats(catalogue: Catalogue, format: str, seats: int) -> None:
    if seats not in (allowed := seats_in(catalogue, format)):
        name, counts = catalogue.definition.format_name(format), listed([*map(str, allowed)], "or")
        raise refuse("bad_seats", f"{name} is for {counts} players, not {seats}.", field="players")


def freeze(catalogue: Catalogue, format: str, decks: Sequence[DeckList]) -> Setup:
    """The setup for decks, one a seat; refused if they cannot meet."""
    section, kind = _section(catalogue), engine_of(catalogue)
    check_seats(catalogue, format, len(decks))
    supply = [card for card in catalogue.cards if card.type in kind.supply_types]
    LIMITS.enforce("match_cards", len(supply), "The game itself brings {} cards to the table", field="game")
    zones = (*catalogue.definition.counted_zones, *kind.zones)
    used, lists = list(supply), []
    for deck in decks:
        own, cards = frozen_list(deck, zones)
        used += cards
        lists.append(own)
    options = kind.Options.model_validate(section.options).model_dump(mode="json")
    printed = {card.slug: _printed(card) for card in used}
    setup = Setup(section.engine, options, format, printed, [card.slug for card in supply], lists)
    with placed(field="decks"):
        setup.engine.check_decks(setup.decks)
    return setup


def with_deck(setup: Setup, seat: int, catalogue: Catalogue, deck: DeckList) -> Setup:
    """The same setup with another deck in one seat. The cards that it had stay as they were."""
    own, cards = frozen_list(deck, (*catalogue.definition.counted_zones, *setup.engine.zones))
    lists = [own if each == seat else other for each, other in enumerate(setup.lists)]
    return replace(
        setup, cards={card.slug: _printed(card) for card in cards} | dict(setup.cards), lists=lists
    )


def frozen_list(deck: DeckList, zones: Collection[str]) -> tuple[dict[str, Any], list[Card]]:
    """A deck as one of a setup's `lists`, and its cards."""
    entries = [entry for entry in deck.entries if entry.zone in zones]
    LIMITS.enforce(
        "match_cards", sum(each.quantity for each in entries), "A deck has {} cards", field="decks"
    )
    lines = [[each.card.slug, each.zone, each.quantity] for each in entries]
    return {"name": deck.name, "lines": lines}, [each.card for each in entries]


def _section(catalogue: Catalogue) -> Playtest:
    definition = catalogue.definition
    if definition.playtest is None:
        message = (
            f"{definition.name} has no engine, so it has no bots, and is played at a table with no rules."
        )
        raise refuse("no_engine", message, field="game")
    return definition.playtest


def _printed(card: Card) -> dict[str, Any]:
    document = card.as_dict()
    return {key: document[key] for key in ("name", "type", "text", "attributes", "demo")}
