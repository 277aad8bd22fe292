"""The decks that figures may come from: public legal ones, and the legal lists of published events."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import chain, islice
from typing import Any, NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.db import connections
from django.db.models import QuerySet

from cards.card_reader import query_rows
from cards.catalogue_cache import whole_catalogue
from cards.models import Card, Game
from decks.models import Deck, Visibility
from decks.offered import as_offered
from decks.stored import as_list, stored_entries
from deckwright.catalogue import Catalogue
from deckwright.core.dates import today
from deckwright.usage.played import PlayedDeck
from deckwright.usage.usage import leader_zone
from jobs.running import report_progress
from validation.rulebook_cache import rulebook_for

_BATCH = 500
# Plain SQL, as a small game's every suggestion runs it. No write has to remember to say that it happened.
_STATE = """
    SELECT COUNT(*), SUM(id), MAX(updated_at) FROM decks_deck
    WHERE game_id = {0} AND visibility = 'public' AND NOT is_hidden
    UNION ALL
    SELECT COUNT(*), SUM(r.id), MAX(e.updated_at) FROM events_event e
    JOIN events_registration r ON r.event_id = e.id WHERE e.game_id = {0} AND e.published_at IS NOT NULL
"""


class State(NamedTuple):
    stamp: str  # changes with any of the decks, and with the rules that they are judged by
    decks: int  # legal or not


def state_of(catalogue: Catalogue) -> State:
    database: Any = connections["default"]
    database.ensure_connection()
    with database.wrap_database_errors:
        rows = database.connection.execute(_STATE.format(int(catalogue.game_id))).fetchall()
    return State(
        f"{catalogue.revision} {int(catalogue.period.start)} {today()} {rows}", rows[0][0] + rows[1][0]
    )


def shared_decks(game_id: int) -> tuple[QuerySet[Deck], QuerySet[Deck]]:
    """The public decks, and the published lists. None holds a hidden card."""
    decks = Deck.objects.filter(game=game_id).without_spoilers(AnonymousUser())
    published = decks.filter(
        registration__event__published_at__isnull=False, registration__event__date__lte=today()
    )
    return decks.filter(visibility=Visibility.PUBLIC, is_hidden=False), published


def played_decks(game: Game) -> Iterator[PlayedDeck]:
    """Newest first. A public deck is of the day of its last save, and a list of its event's."""
    catalogue, (public, published) = whole_catalogue(game), shared_decks(game.pk)
    formats = dict(game.formats.filter(slug__in=catalogue.definition.formats).values_list("pk", "slug"))
    stored = public.filter(was_legal=True).values_list("pk", "owner", "format", "updated_at")
    heads = [PlayedDeck(pk, owner, formats[f], at.date(), ()) for pk, owner, f, at in stored if f in formats]
    lists = _legal_lists(catalogue, published.filter(format__in=list(formats)))
    newest, total = (
        heapq.merge(lists, heads, key=lambda deck: deck.day, reverse=True),
        len(heads) + len(lists),
    )
    zones = {
        slug: leader_zone(rulebook_for(catalogue, slug))
        for slug in {each.format for each in chain(heads, lists)}
    }
    for done in range(0, total, _BATCH):
        report_progress("Reading decks", done, total)
        batch = list(islice(newest, _BATCH))
        lines = _lines(batch, catalogue.definition.counted_zones)
        for deck in batch:
            leaders = [card for card, zone, _ in lines[deck.id] if zone == zones[deck.format]]
            yield deck._replace(lines=lines[deck.id], leaders=leaders)


def _lines(decks: Sequence[PlayedDeck], zones: Sequence[str]) -> dict[int, list[tuple[int, str, int]]]:
    ids, found = ",".join(str(deck.id) for deck in decks), defaultdict(list)
    for row in query_rows(
        f"SELECT deck_id, card_id, zone, quantity FROM decks_entry WHERE deck_id IN ({ids})", []
    ):
        if row[2] in zones:
            found[row[0]].append(row[1:])
    return found


def _legal_lists(catalogue: Catalogue, published: QuerySet[Deck]) -> list[PlayedDeck]:
    fields = ("pk", "owner", "format__slug", "registration__event__date", "registration__placing", "choices")
    rows: list[tuple[int, int, str, date, int | None, Any]] = list(
        published.order_by("-registration__event__date", "pk").values_list(*fields)
    )
    legal = []
    for start in range(0, len(rows), _BATCH):
        entries = stored_entries([row[0] for row in rows[start : start + _BATCH]])
        for pk, owner, format, day, placing, choices in rows[start : start + _BATCH]:
            rulebook = rulebook_for(catalogue, format, day)
            with suppress(Card.DoesNotExist):  # the game has changed, so this will be done again
                if rulebook.judge_stored(
                    as_offered(rulebook, as_list(catalogue, entries[pk], choices))
                ).legal:
                    legal.append(PlayedDeck(pk, owner, format, day, (), is_registered=True, placing=placing))
    return legal
