"""Filling a site with many decks. It runs inside that site's process."""

import json
from datetime import timedelta
from itertools import cycle, islice

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from cards.catalogue_cache import catalogue_of
from cards.models import Game
from decks.models import Deck, Entry
from deckwright.decklist.json_lines import read_cards
from metagame.usage_cache import relearn
from tests.sites.processes import SHARED_DATA

_BATCH = 2000


@transaction.atomic
def store(count: int) -> None:
    """Copies of the championship decks, of which four in five are public and one in eleven lacks a card."""
    game = Game.objects.get(slug="netrunner")
    format, catalogue = game.formats.first(), catalogue_of(game)
    champions = json.loads((SHARED_DATA / "netrunner/decks/world-championships.json").read_bytes())
    lists = cycle([read_cards(catalogue, _lines(deck)).entries for deck in champions])
    owners = User.objects.bulk_create(User(username=f"player{number}") for number in range(count // 20))
    for start in range(0, count, _BATCH):
        decks = Deck.objects.bulk_create(
            Deck(
                owner=owners[number // 20],
                game=game,
                format=format,
                name=f"Deck {number}",
                visibility="public" if number % 5 else "private",
            )
            for number in range(start, start + _BATCH)
        )
        Entry.objects.bulk_create(
            Entry(deck=deck, card_id=entry.card.id, zone=entry.zone, quantity=entry.quantity)
            for deck, entries in zip(decks, islice(lists, _BATCH), strict=True)
            for entry in (entries if deck.pk % 11 else entries[1:])
        )


def _lines(deck: dict) -> list[dict]:
    return [{"card": name, "quantity": copies} for copies, name in [(1, deck["identity"]), *deck["cards"]]]


def learn_them() -> None:
    """With their saves spread over ten years."""
    game, now = Game.objects.get(slug="netrunner"), timezone.now()
    with transaction.atomic():
        size = game.decks.count() // 120 + 1
        for month in range(120):
            saved = game.decks.filter(pk__range=(month * size, (month + 1) * size))
            saved.update(updated_at=now - timedelta(days=30 * (120 - month)))
    relearn(game)
