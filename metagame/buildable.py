"""Decks I can build: a game's public legal decks, by the copies that a collection lacks."""

from collections.abc import Sequence
from typing import Any, overload

import numpy as np

from accounts.actors import Actor
from decks.models import Deck, Visibility
from deckwright.catalogue import Catalogue
from metagame.usage_cache import usage_of
from ownership.stored import owned_copies


class Buildable(Sequence[tuple[Deck, int]]):
    """Each deck with its copies missing: the fewest first, and then the newest. Only a slice is read."""

    def __init__(self, actor: Actor, catalogue: Catalogue, format: str = "", most: int | None = None) -> None:
        self._actor, usage = actor, usage_of(catalogue)
        decks = usage.decks
        self._missing = usage.copies_missing(owned_copies(actor, catalogue))
        chosen = decks.is_listed & (self._missing <= min(2**31 - 1, 2**31 if most is None else most))
        self._places = np.flatnonzero(
            chosen & (decks.format_slugs == format)[decks.formats] if format else chosen
        )
        self._ids = decks.ids
        self.complete = int(np.count_nonzero(self._missing[self._places] == 0))

    def __len__(self) -> int:
        return len(self._places)

    @overload
    def __getitem__(self, index: int) -> tuple[Deck, int]: ...
    @overload
    def __getitem__(self, index: slice) -> list[tuple[Deck, int]]: ...
    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return self[index : index + 1][0]
        start, stop, _ = index.indices(len(self))
        keys = self._missing[self._places].astype(np.int64) << 32 | self._places
        places = np.sort(np.partition(keys, stop)[:stop] if stop < len(keys) else keys)[start:stop] & (
            2**32 - 1
        )
        ids = self._ids[places].tolist()
        shown = (
            Deck.objects.listed_for(self._actor).filter(visibility=Visibility.PUBLIC, pk__in=ids).order_by()
        )
        found = {deck.pk: deck for deck in shown.prefetch_related("game", "format", "owner")}
        return [
            (found[id], missing)
            for id, missing in zip(ids, self._missing[places].tolist(), strict=True)
            if id in found
        ]
