"""Bringing cards from their snapshots of today to those that an undo has planned."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from django.core.files.storage import default_storage

from cards.bulk.edits import BulkEdit
from cards.bulk.staging import last_reserved_id, reserve_ids
from cards.history.links import PRINTING_ORDER, Links, inherited_slugs, restore_links
from cards.history.snapshots import (
    CARD,
    PRINTING,
    RULING,
    Link,
    Snapshot,
    Values,
    batches,
    own_values,
    take_snapshots,
)
from cards.history.undo_plan import Reversal
from cards.models import Card, FormerSlug, Game, Printing, Ruling
from deckwright.definition.columns import RELATED
from deckwright.drafts.identity import former_slugs

_FORMER_SLUGS = str(FormerSlug._meta.get_field("card"))


class StagedUndo:
    """Made with no lock held."""

    def __init__(self, game: Game, edit: BulkEdit, steps: Sequence[Reversal]) -> None:
        self._game, self._edit = game, edit
        self.going = {each.card_id: each.now for each in steps if each.action == "delete" and each.card_id}
        self._staying = {each.card_id: each for each in steps if each.action != "delete" and each.card_id}
        returning = [each for each in steps if each.action == "restore"]
        former_ids = [each.deleted_card.former_id for each in returning if each.deleted_card]
        ids = _ids_for(Card, former_ids)
        self._restored = dict(zip(ids, returning, strict=True))
        self._new_ids = dict(zip(former_ids, ids, strict=True))
        self._slugs = {pk: slug for pk, slug in game.cards.values_list("pk", "slug") if pk not in self.going}
        self._slugs |= {pk: own_values(each.target)["slug"] for pk, each in self._kept().items()}
        self._stage_former_slugs()
        self._stage_cards()

    def write(self) -> None:
        """Call inside `editing`."""
        self._edit.write()
        restore_links({pk: _links_of(each) for pk, each in self._restored.items()})

    def _kept(self) -> dict[int, Reversal]:
        return self._staying | self._restored

    def _stage_cards(self) -> None:
        edit, targets = self._edit, {pk: self._related(pk, each.target) for pk, each in self._kept().items()}
        self._fit_printings(targets)
        self._fit_rulings(targets)
        for pk, each in sorted(self._staying.items()):
            edit.change(pk, each.key, each.now, targets[pk])
        for batch in batches(sorted(self._related_to_going() - self._staying.keys() - self.going.keys())):
            for pk, now in take_snapshots(batch).items():
                edit.change(pk, "", now, self._related(pk, now))
        edit.delete(self.going)
        for pk, each in self._restored.items():
            edit.add(pk, each.key, targets[pk], was=each.deleted_card)

    def _related_to_going(self) -> set[int]:
        links = Link.objects.filter(from_card__game=self._game).values_list("from_card", "to_card")
        return {card for card, other in links if other in self.going}

    def _related(self, pk: int, target: Snapshot) -> Snapshot:
        """A copy that relates only to cards that will be there, by the ids that they will have."""
        values = own_values(target)
        others = {self._new_ids.get(other, other) for other in values[RELATED]}
        related = sorted(other for other in others if other in self._slugs and other != pk)
        return target | {CARD: {"": values | {RELATED: related}}}

    def _fit_printings(self, targets: Mapping[int, Snapshot]) -> None:
        """A printing stays with the card that it was merged into, if that card is not undone too."""
        stored = Printing.objects.filter(card__game=self._game).values_list("card", "key")
        taken = {key for card, key in stored if card in self._slugs and card not in self._staying}
        taken.update(key for pk in self._staying for key in targets[pk][PRINTING])
        for pk, each in self._restored.items():
            places = {row["key"]: place for place, row in enumerate(_links_of(each).get(PRINTING_ORDER, ()))}
            printings = sorted(
                each.target[PRINTING].items(), key=lambda pair: places.get(pair[0], len(places))
            )
            targets[pk][PRINTING] = {key: values for key, values in printings if key not in taken}
        for pk, target in targets.items():
            now = self._now(pk, PRINTING)
            target[PRINTING] = {
                key: each | {"image": ""} if each != now.get(key) and _is_lost(each["image"]) else each
                for key, each in target[PRINTING].items()
            }

    def _fit_rulings(self, targets: Mapping[int, Snapshot]) -> None:
        """One that comes back keeps its id if it can, as earlier changes know it by that."""
        coming = [
            (pk, key) for pk in targets for key in targets[pk][RULING] if key not in self._now(pk, RULING)
        ]
        leaving = {key for pk in targets for key in self._now(pk, RULING) if key not in targets[pk][RULING]}
        leaving.update(key for now in self.going.values() for key in now[RULING])
        found = _ids_for(Ruling, [int(key) for _, key in coming], freed=set(map(int, leaving)))
        ids = dict(zip(coming, map(str, found), strict=True))
        for pk, target in targets.items():
            target[RULING] = {ids.get((pk, key), key): each for key, each in target[RULING].items()}

    def _now(self, pk: int, part: str) -> dict[str, Values]:
        return self._staying[pk].now[part] if pk in self._staying else {}

    def _stage_former_slugs(self) -> None:
        stored: dict[int, set[str]] = defaultdict(set)
        for card, slug in self._game.former_slugs.values_list("card", "slug"):
            if card not in self.going:
                stored[card].add(slug)
        former = defaultdict(set, {card: set(slugs) for card, slugs in stored.items()})
        for pk, each in self._staying.items():
            if each.slug != self._slugs[pk]:
                former[pk] = set(former_slugs([each.slug, *former[pk]], self._slugs[pk]))
        wanted = {
            pk: {self._slugs[pk], each.slug, *(row["slug"] for row in _links_of(each).pop(_FORMER_SLUGS, ()))}
            for pk, each in self._restored.items()
        }
        for batch in batches(set().union(*wanted.values())):
            for slug, holder in inherited_slugs(self._game, batch).items():
                former[holder].discard(slug)
        taken = set(self._slugs.values()).union(*former.values())
        # A card that another was merged into holds that one's slugs too, so it chooses after it.
        for pk, slugs in sorted(wanted.items(), key=lambda pair: len(pair[1])):
            former[pk] = slugs - taken
            taken |= slugs
        for pk, slugs in former.items():
            if slugs != stored[pk]:
                self._edit.keep_former_slugs(pk, sorted(slugs))


def _links_of(step: Reversal) -> Links:
    return step.deleted_card.links if step.deleted_card else {}


def _is_lost(image: str) -> bool:
    return bool(image) and not default_storage.exists(image)


def _ids_for(model: Any, former_ids: Collection[int], freed: Collection[int] = ()) -> list[int]:
    """Each id again where a row can have it back, or else a new one.

    After a restore, a database counts on from the backup's highest.
    """
    last = last_reserved_id(model) if former_ids else 0
    free = {pk for pk in former_ids if pk <= last}
    for batch in batches(free.difference(freed)):
        free.difference_update(model.objects.filter(pk__in=batch).values_list("pk", flat=True))
    fresh, ids = iter(reserve_ids(model, len(former_ids) - len(free))), []
    for pk in former_ids:
        ids.append(pk if pk in free else next(fresh))
        free.discard(pk)
    return ids
