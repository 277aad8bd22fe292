"""The decks that a home page shows."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db.models import Exists, OuterRef

from cards.card_reader import query_rows
from cards.models import Game
from decks.models import Deck, Entry
from decks.stored import with_lists

_MOST_BATCHES = 4
_FROM_ONE_ACCOUNT = 2
_NEWEST = """
    SELECT d.id, d.key, d.revision, d.was_legal, g.revision, g.is_public, u.username,
           CAST(d.updated_at AS TEXT)
    FROM (SELECT id FROM decks_deck WHERE visibility = 'public' AND NOT is_hidden {}
          ORDER BY updated_at DESC, id DESC LIMIT %s) newest
    JOIN decks_deck d ON d.id = newest.id JOIN cards_game g ON g.id = d.game_id
    LEFT JOIN accounts_user u ON u.id = d.owner_id
"""


def public_decks(count: int, ids: Sequence[int] = ()) -> frozenset[tuple[Any, ...]]:
    """For caches: all that a showcase depends on, of the newest public decks, or of those with these ids."""
    among = f"AND id IN ({', '.join(['%s'] * len(ids))})" if ids else ""
    return frozenset(query_rows(_NEWEST.format(among), [*ids, count]))


def showcased_decks(count: int, game: Game | None = None) -> list[Deck]:
    """The latest public decks that are legal today, with no account filling the page.

    Where there are too few, decks that are not legal follow them. An empty deck never shows.
    """
    public = Deck.objects.listed_for(AnonymousUser()).prefetch_related("game", "format", "owner")
    public = public.filter(
        Exists(Entry.objects.filter(deck=OuterRef("pk"))), **({"game": game} if game else {})
    )
    decks = public.exclude(was_legal=False)
    chosen: list[Deck] = []
    taken = Counter[int]()

    def take(deck: Deck) -> None:
        if taken[deck.owner_id or 0] < _FROM_ONE_ACCOUNT:
            chosen.append(deck)
            taken.update([deck.owner_id] if deck.owner_id else [])

    for _ in range(_MOST_BATCHES):  # the stored verdict may be out of date, so each deck is judged
        full = [owner for owner, times in taken.items() if times >= _FROM_ONE_ACCOUNT]
        batch = list(decks.exclude(owner__in=full)[:count])
        for deck, _cards, verdict in with_lists(batch):
            if verdict.legal:
                take(deck)
        if len(batch) < count or len(chosen) >= count:
            break
        decks = decks.exclude(pk__in=[deck.pk for deck in batch])
    if len(chosen) < count:
        for deck in public.exclude(pk__in=[deck.pk for deck in chosen])[:count]:
            take(deck)
    return chosen[:count]
