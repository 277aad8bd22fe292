"""Turning an import's plan into rows and history, ahead of the lock."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import orjson

from authoring.redefinition import Redefinition
from cards.bulk.edits import BulkEdit
from cards.bulk.staging import Staging, reserve_ids
from cards.editing import touch
from cards.game_images import write_game_images
from cards.history.snapshots import (
    CARD,
    PRINTING,
    RULING,
    SET,
    TRANSLATION,
    Snapshot,
    Values,
    as_json,
    blank_snapshot,
    own_values,
    snapshots_of,
    values_of,
)
from cards.models import Card, CardSet, Game, Ruling, TranslatedLabel
from deckwright.core.dates import read_time
from deckwright.core.states import RETIRED, REVEAL_AT
from deckwright.definition.columns import FACES, OUTSIDE_ID, PRINTING_FIELDS, QUANTITY, RELATED
from deckwright.drafts.printing_matching import ID, StoredPrinting
from deckwright.sheets.bundle import Progress
from deckwright.sheets.layout import ATTRIBUTE, FORMER_SLUGS
from deckwright.sheets.packed_text import unpacked
from deckwright.sheets.plan import Writes
from deckwright.sheets.stored import StoredCard

_CARD_TEXTS = ("slug", "name", "type", "text")
_PRINTING_TEXTS = tuple(name for name in PRINTING_FIELDS if name != "set")
_SET = ("code", "name", "released_on", REVEAL_AT)
_LABEL = ("language", "field", "value")


class StagedImport:
    """Everything in a plan but its definition and its images. The game need not be stored yet."""

    def __init__(self, tables: Staging, game: Game, writes: Writes) -> None:
        self._game, self._writes, self._edit = game, writes, BulkEdit(tables, game)
        self._sets = tables.rows(CardSet, "id", *_SET)
        self._labels = tables.rows(TranslatedLabel, *_LABEL, "label")
        cards = [card for card, _ in writes.cards]
        new = [card for card in cards if not card.id]
        self.new_ids = dict(zip(new, reserve_ids(Card, len(new)), strict=True))
        self._changed = {card.id: card for card in cards if card.id}
        self._set_ids: dict[str | None, int] = dict(game.sets.values_list("code", "pk")) if game.pk else {}
        self._related: dict[int, list[int]] = {}
        self._printings: dict[int, list[StoredPrinting]] = defaultdict(list)
        self._attached: dict[int, list[tuple[str, str, Any]]] = defaultdict(list)  # a part, a key, a record

    def stage(self, redefinition: Redefinition | None, progress: Progress) -> None:
        self._stage_sets()
        self._gather_parts()
        for place, label in self._writes.labels.items():
            self._labels.add(*place, label)
        named = {*self._changed, *self._writes.retired, *self._related, *self._printings, *self._attached}
        stored = named.difference(self.new_ids.values())
        total = len(self.new_ids) + len(stored)
        for done, (card, pk) in enumerate(self.new_ids.items(), 1):
            self._edit.add(pk, card.key, self._laid_over(pk, card, blank_snapshot()))
            progress("Preparing to save", done, total)
        done = len(self.new_ids)
        for pk, key, now, target in self._stored_cards(stored, redefinition, progress):
            if pk in stored:
                changed = self._changed.get(pk)
                key, target = changed.key if changed else key, as_json(self._laid_over(pk, changed, target))
                progress("Preparing to save", done := done + 1, total)
            self._edit.change(pk, key, now, target)

    def write(self) -> None:
        """Call inside `editing`."""
        game = self._game
        self._sets.insert({"game_id": game.pk}, unique=["id"])
        if any(each.id for each in self._writes.sets):
            touch(game, game.cards.filter(printings__set__in=self._sets.column("id")))
        self._edit.write()
        self._labels.insert({"game_id": game.pk}, unique=["game_id", *_LABEL])
        write_game_images(game, self._writes.icons)

    def _stored_cards(
        self, ids: set[int], redefinition: Redefinition | None, progress: Progress
    ) -> Iterator[tuple[int, str, Snapshot, Snapshot]]:
        """These cards, and any that the new definition may convert."""
        left = set(ids)
        for card in redefinition.converted_cards(self._game, progress) if redefinition else ():
            left.discard(card[0])
            yield card
        yield from ((pk, "", now, now) for pk, now in snapshots_of(left))

    def _id_of(self, card: StoredCard) -> int:
        return card.id or self.new_ids[card]

    def _stage_sets(self) -> None:
        sets = self._writes.sets
        fresh = iter(reserve_ids(CardSet, sum(not each.id for each in sets)))
        for each in sets:
            pk = self._set_ids[each.values["code"]] = each.id or next(fresh)
            self._sets.add(pk, *map(each.values.get, _SET))

    def _gather_parts(self) -> None:
        writes = self._writes
        for card, printing in writes.printings:
            self._printings[self._id_of(card)].append(printing)
        fresh = iter(reserve_ids(Ruling, sum(not pk for _, pk, _ in writes.rulings)))
        for card, pk, ruling in writes.rulings:
            self._attached[self._id_of(card)].append((RULING, str(pk or next(fresh)), ruling))
        for card, language, words in writes.translations:
            self._attached[self._id_of(card)].append((TRANSLATION, language, words))
        if writes.related:
            ids = dict(self._game.cards.values_list("slug", "pk")) if self._game.pk else {}
            ids |= {
                card.values["slug"]: self._id_of(card) for card in (*self._changed.values(), *self.new_ids)
            }
            for card in writes.related:
                self._related[self._id_of(card)] = sorted(ids[slug] for slug in card.values.get(RELATED, ()))

    def _laid_over(self, pk: int, card: StoredCard | None, old: Snapshot) -> Snapshot:
        """A card with all that the plan says of it. `card` is given where the plan has its own values."""
        target = {part: dict(each) for part, each in old.items()}
        values = target[CARD][""] = _card_values(card.values) if card else dict(own_values(old))
        values[RELATED] = self._related.get(pk, own_values(old)[RELATED])
        values[RETIRED] = self._writes.retired.get(pk, values[RETIRED])
        if card and FORMER_SLUGS in card.values:
            self._edit.keep_former_slugs(pk, card.values[FORMER_SLUGS])
        for printing in self._printings.pop(pk, ()):
            target[PRINTING][printing.values[ID]] = self._printing_values(printing)
        for part, key, record in self._attached.pop(pk, ()):
            target[part][key] = values_of(as_json(record))
        return target

    def _printing_values(self, printing: StoredPrinting) -> Values:
        given = printing.values
        return {
            SET: self._set_ids.get(given.get("set")),
            "variant": printing.variant,
            QUANTITY: given.get(QUANTITY),
            **{name: given.get(name, "") for name in _PRINTING_TEXTS},
            **{name: value for name, value in given.items() if name.startswith((ATTRIBUTE, OUTSIDE_ID))},
        }


def _card_values(given: Mapping[str, Any]) -> Values:
    return {
        **{name: unpacked(given.get(name, "")) for name in _CARD_TEXTS},
        **{name: value for name, value in given.items() if name.startswith(ATTRIBUTE)},
        FACES: orjson.loads(given[FACES]) if FACES in given else [],
        "demo": "demo" in given,
        RETIRED: RETIRED in given,
        REVEAL_AT: read_time(given[REVEAL_AT]) if given.get(REVEAL_AT) else None,
    }
