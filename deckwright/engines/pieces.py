"""Cards and decks as engines read them."""

from collections.abc import Mapping
from dataclasses import dataclass

from deckwright.core.card import Card
from deckwright.core.text import fold
from deckwright.engines.effects import Ability, read_effects
from deckwright.engines.vocabulary import Vocabulary

EFFECTS = "effects"  # the attribute that holds a card's effect data


class Numbers(dict[str, int]):
    """A card's whole numbers. In play, an absent value or a symbol adds nothing."""

    def __missing__(self, key: str) -> int:
        return 0


class PlayCard:
    """What is printed on a card, with its effects read. All its copies share it; never change it."""

    def __init__(self, card: Card, vocabulary: Vocabulary) -> None:
        self.slug, self.name, self.type, self.text = card.slug, card.name, card.type, card.text
        self.key = fold(card.name)
        self.demo, self.faces, self.related = card.demo, card.faces, card.related
        self.attributes = card.attributes
        self.numbers = Numbers(
            (key, int(value)) for key, value in card.attributes.items() if isinstance(value, int | float)
        )
        self.keywords = frozenset(map(fold, card.attributes.get("keywords", ())))
        self.abilities = read_effects(str(card.attributes.get(EFFECTS, "")), vocabulary, card.type)
        self.when: Mapping[str, tuple[Ability, ...]] = {
            ability.trigger: tuple(each for each in self.abilities if each.trigger == ability.trigger)
            for ability in self.abilities
        }

    @property
    def text_is_ignored(self) -> bool:
        """The card has text but no effect data, so it plays on its numbers alone."""
        return bool(self.text) and EFFECTS not in self.attributes

    def __repr__(self) -> str:
        return f"<PlayCard {self.slug}>"


@dataclass(frozen=True)
class PlayDeck:
    name: str
    zones: Mapping[str, tuple[PlayCard, ...]]  # one item for each copy

    def zone(self, key: str) -> tuple[PlayCard, ...]:
        return self.zones.get(key, ())


class Piece:
    """One physical card in a match. Subclass it to keep damage, attachments and the like on it."""

    __slots__ = ("card", "id", "owner")

    def __init__(self, id: int, card: PlayCard, owner: int) -> None:
        self.id = id
        self.card = card
        self.owner = owner

    def __repr__(self) -> str:
        return f"<{self.card.slug} {self.id}>"
