"""The stored values of attributes that a definition drops."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from django.db.models import QuerySet

from cards.models import Card, Game, Printing, Translation
from deckwright.core.problems import Problem
from deckwright.core.text import listed
from deckwright.sheets.table_kinds import count_of

_BATCH = 500


def cards_with_values(game: Game, keys: Collection[str]) -> dict[str, list[str]]:
    """For each attribute, the names of the cards that have it, on a face, a printing or a translation too."""
    holders: dict[str, set[int]] = defaultdict(set)
    for rows, owner, fields in _places(game) if keys else ():
        for card, attributes, *faces in rows.values_list(owner, *fields).iterator(_BATCH):
            for held in _mappings(attributes, *faces):
                for key in held.keys() & keys:
                    holders[key].add(card)
    names = list(game.cards.order_by("name", "pk").values_list("pk", "name")) if holders else []
    return {key: [name for pk, name in names if pk in holders[key]] for key in keys}


def loss_in_words(key: str, names: list[str]) -> str:
    cards = f"{count_of(len(names), 'card')}: {listed(names, most=4)}" if names else "no card"
    return f"Removing the attribute “{key}” takes its value from {cards}."


def unconfirmed_losses(game: Game, keys: Collection[str]) -> Iterator[Problem]:
    for key, names in cards_with_values(game, keys).items():
        if names:
            message = (
                f"{loss_in_words(key, names)} No rule reads it now. Put it back, or confirm that it is to go."
            )
            yield Problem("values_would_be_lost", message, f"attributes.{key}")


def _places(game: Game) -> list[tuple[QuerySet[Any], str, list[str]]]:
    """Each kind of row that holds values, with the field that names its card and those that hold them."""
    return [
        (Card.objects.filter(game=game), "id", ["attributes", "faces"]),
        (Printing.objects.filter(card__game=game), "card_id", ["attributes"]),
        (Translation.objects.filter(card__game=game), "card_id", ["attributes", "faces"]),
    ]


def _mappings(attributes: dict[str, Any], faces: Collection[Mapping[str, Any]] = ()) -> list[dict[str, Any]]:
    return [attributes, *(face.get("attributes", {}) for face in faces)]
