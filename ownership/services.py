"""Every change to a collection."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from accounts.actors import Actor, require_user
from accounts.models import User
from accounts.quotas import Quota
from cards.catalogue_cache import catalogue_of
from cards.models import Game
from deckwright.catalogue import Catalogue
from deckwright.collection.files import CollectionFile, read_collection
from deckwright.collection.holdings import Holdings
from deckwright.core.limits import LIMITS
from deckwright.core.problems import Conflict, Problem
from deckwright.sheets import archives, workbooks
from jobs.running import begin_saving
from ownership.models import Collection, OwnedCard, OwnedSet
from ownership.stored import holdings_of, revision_of
from validation.sheet_text import sheet_text

_BATCH = 500
_ATTEMPTS = 20

OWNED_CARDS = Quota(
    "account_owned_cards",
    "different cards in its collections",
    "Tick a set in place of its cards.",
    lambda account: OwnedCard.objects.filter(collection__owner=account).count(),
)


@dataclass(frozen=True)
class Imported:
    file: CollectionFile
    holdings: Holdings  # the whole collection, as it is or would be afterwards


class _Overtaken(Exception):
    pass


def change_collection(
    *, actor: Actor, game: Game, change: Callable[[Holdings], Holdings], revision: int | None = None
) -> Holdings:
    """`change` makes the new collection from the stored one. It runs with no lock, and again if need be.

    What the actor cannot see, such as a card that has been hidden again, stays as it is.
    """
    user, catalogue = require_user(actor), catalogue_of(game, actor)
    for _ in range(_ATTEMPTS):
        seen = revision_of(user, catalogue)
        if revision not in (None, seen):
            raise Conflict(
                Problem("stale_revision", "Your collection has changed since you read it.", "revision")
            )
        new = _checked(catalogue, change(old := holdings_of(user, catalogue)))
        try:
            if new != old:
                _store(user, game, catalogue, old, new, seen)
            return new
        except _Overtaken:
            continue
    raise Conflict(Problem("conflict", "Your collection kept being changed meanwhile. Try again."))


def with_counts(
    holdings: Holdings,
    sets: Mapping[str, int] = {},
    cards: Mapping[str, int] = {},
    printings: Mapping[str, Mapping[str, int]] = {},
) -> Holdings:
    """With these numbers in place of its own. A printing's count moves its card's, unless that is given."""
    new = Holdings({**holdings.sets, **sets}, dict(holdings.cards), dict(holdings.printings))
    for slug, counts in printings.items():
        before = holdings.printings.get(slug, {})
        new.printings[slug] = {**before, **counts}
        new.cards[slug] = new.cards.get(slug, 0) + sum(new.printings[slug].values()) - sum(before.values())
    new.cards |= cards
    return new


def import_collection(
    *,
    actor: Actor,
    game: Game,
    content: bytes | str,
    add: bool = False,
    skip_unknown: bool = False,
    dry_run: bool = False,
    revision: int | None = None,
) -> Imported:
    """The file takes the collection's place, unless it is to `add` to it."""
    user, catalogue, notes = require_user(actor), catalogue_of(game, actor), list[Problem]()
    if isinstance(content, bytes) and (
        archives.is_zip(content) or content.startswith(workbooks.OLD_WORKBOOK)
    ):
        content = sheet_text(content, notes, limit="deck_file_bytes")
    file = read_collection(catalogue, content, skip_unknown=skip_unknown)
    file.remarks += [note.detail for note in notes]

    def change(old: Holdings) -> Holdings:
        return old.plus(file.holdings) if add else file.holdings

    if dry_run:
        return Imported(file, _checked(catalogue, change(holdings_of(user, catalogue))))
    return Imported(file, change_collection(actor=user, game=game, change=change, revision=revision))


def collections_data(user: User) -> list[dict[str, Any]]:
    """For an account's own download."""
    return [
        {"game": each.game.slug, **vars(holdings_of(user, catalogue_of(each.game, user)))}
        for each in user.collections.select_related("game").order_by("game__slug")
    ]


def _checked(catalogue: Catalogue, given: Holdings) -> Holdings:
    """In the catalogue's order, with no zeros, and no more copies of printings than of their card."""
    new = Holdings({code: given.sets[code] for code in catalogue.sets if given.sets.get(code)})
    for code, boxes in new.sets.items():
        if boxes > LIMITS.line_copies:
            raise LIMITS.exceeded("line_copies", f"That makes {boxes:,} boxes of {catalogue.sets[code].name}")
    for slug in sorted(filter(given.cards.get, given.cards), key=catalogue.rows.__getitem__):
        new.cards[slug] = left = given.cards[slug]
        card = catalogue.cards[catalogue.rows[slug]]
        if left > LIMITS.line_copies:
            raise LIMITS.exceeded("line_copies", f"That makes {left:,} copies of {card.name}")
        for id, copies in given.printings.get(slug, {}).items():
            if copies := min(copies, left):
                new.printings.setdefault(slug, {})[id] = copies
                left -= copies
    return new


def _store(user: User, game: Game, catalogue: Catalogue, old: Holdings, new: Holdings, seen: int) -> None:
    def line(holdings: Holdings, slug: str) -> tuple[int, dict[str, int] | None]:
        return holdings.cards.get(slug, 0), holdings.printings.get(slug)

    lines = {
        catalogue.cards[catalogue.rows[slug]].id: line(new, slug)
        for slug in old.cards | new.cards
        if line(old, slug) != line(new, slug)
    }
    cards = [OwnedCard(card_id=id, copies=n, printings=picked) for id, (n, picked) in lines.items() if n]
    codes, ids = (
        {code for code in old.sets | new.sets if old.sets.get(code) != new.sets.get(code)},
        list(lines),
    )
    with transaction.atomic():
        collection, _ = Collection.objects.select_for_update().get_or_create(owner=user, game=game)
        if collection.revision != seen:
            raise _Overtaken
        OWNED_CARDS.charge(user, user, len(new.cards) - len(old.cards))
        begin_saving()
        for start in range(0, len(ids), _BATCH):
            collection.cards.filter(card__in=ids[start : start + _BATCH]).delete()
        for card in cards:
            card.collection = collection
        OwnedCard.objects.bulk_create(cards, _BATCH)
        if codes:
            sets = {code: pk for code, pk in game.sets.values_list("code", "pk") if code in codes}
            collection.sets.filter(set__in=sets.values()).delete()
            OwnedSet.objects.bulk_create(
                OwnedSet(collection=collection, set_id=pk, boxes=new.sets[code])
                for code, pk in sets.items()
                if code in new.sets
            )
        # From the clock, so that no number comes twice, even after a restore.
        collection.revision = max(seen + 1, time.time_ns() // 1000)
        collection.save()
