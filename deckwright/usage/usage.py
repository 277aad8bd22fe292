"""All that has been learnt from a game's decks, read against one catalogue."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from deckwright.catalogue import Catalogue, Mask
from deckwright.collection.holdings import Copies
from deckwright.core.card import Card
from deckwright.core.memo import Memo
from deckwright.repair.likeness import likeness
from deckwright.rules.evaluator import IndexedEntry
from deckwright.rules.leaders import single_zones
from deckwright.rules.rulebook import Rulebook
from deckwright.usage.learning import Pairings
from deckwright.usage.played import MOST_LEADERS, NO_LEADER, PlayedDecks

FEWEST_DECKS = 5  # under this, a share would mislead
_KEPT_ANSWERS = 64
_SEARCHED_DECKS, _NEIGHBOURS = 5_000, 30  # the newest; the most alike of them
_SHARPNESS = 6  # how much more a deck counts for being more alike
_MOST_USUAL, _MOST_COPIES = 120, 30


def leader_zone(rulebook: Rulebook) -> str | None:
    """The zone that a format's decks are known by, if there is one."""
    led = rulebook.leading_zones | single_zones(rulebook.rules)
    return next((zone for zone in rulebook.catalogue.definition.counted_zones if zone in led), None)


class Usage:
    """A card that the catalogue lacks, because it is hidden or gone, is left out of every answer."""

    def __init__(self, catalogue: Catalogue, decks: PlayedDecks, pairings: Pairings) -> None:
        self.catalogue, self.decks, self.pairings = catalogue, decks, pairings
        self.memo = Memo(size=_KEPT_ANSWERS)
        by_id = catalogue.rows_by_id
        self.rows = np.array(
            [by_id.get(id, -1) for id in decks.card_ids.tolist()], dtype=np.intp
        )  # by column
        self.columns = np.full(len(catalogue), -1, dtype=np.intp)  # by row
        self.columns[self.rows[self.rows >= 0]] = np.flatnonzero(self.rows >= 0)
        self.learnt_from = int(np.count_nonzero(decks.is_distinct))
        self.counted = int(np.count_nonzero(decks.is_counted))

    def by_row(self, by_column: NDArray) -> NDArray[np.float64]:
        """0 for a card that is not among them."""
        found, rows = np.zeros(len(self.catalogue) + 1), self.rows[: len(by_column)]
        found[rows] = by_column
        return found[:-1]

    def by_column(self, by_row: NDArray) -> NDArray:
        return np.append(by_row, by_row.dtype.type(0))[self.rows]

    @cached_property
    def shares(self) -> NDArray[np.float64]:
        """By row, the part of all decks that holds the card."""
        return self.by_row(self.decks.holders(self.decks.is_counted) / max(self.counted, 1))

    @cached_property
    def _leaders(self) -> dict[tuple[int, ...], int]:
        return {tuple(filter(None, ids)): index for index, ids in enumerate(self.decks.leader_ids.tolist())}

    def leader_of(self, cards: Iterable[Card]) -> int:
        return self._leaders.get(tuple(sorted({card.id for card in cards})), NO_LEADER)

    def leader_cards(self, leader: int) -> list[Card]:
        """None of them if any is missing."""
        rows = sorted(
            self.catalogue.rows_by_id.get(id, -1) for id in self.decks.leader_ids[leader].tolist() if id
        )
        return [self.catalogue.cards[row] for row in rows] if rows[0] >= 0 else []

    def led_by(self, leader: int) -> tuple[int, NDArray[np.float64]]:
        """How many distinct decks a leader has, and by column the part of them that holds each card.

        `NO_LEADER` stands for all decks.
        """

        def count() -> tuple[int, NDArray[np.float64]]:
            chosen = self.decks.is_distinct & ((self.decks.leaders == leader) | (leader == NO_LEADER))
            decks = int(np.count_nonzero(chosen))
            return decks, self.decks.holders(chosen) / max(decks, 1)

        return self.memo.get(("led by", leader), count)

    def usual_copies(self, lines: Sequence[IndexedEntry], allowed: Mask) -> Mapping[int, Sequence[float]]:
        """See `repair.Habits`."""
        decks, weights = self.decks, self._neighbours(lines)
        index = decks.lines_of(weights > 0)
        by_line = np.repeat(weights[weights > 0], decks.sizes[weights > 0])
        columns, places = np.unique(decks.columns[index], return_inverse=True)
        shares = np.zeros((len(columns), _MOST_COPIES + 1))
        np.add.at(shares, (places, np.minimum(decks.copies[index], _MOST_COPIES)), by_line)
        shares = np.cumsum(shares[:, :0:-1], axis=1)[:, ::-1].round(2)  # at least 1, at least 2, …
        wanted = allowed.copy()
        wanted[[row for row, _, _ in lines]] = True
        shares[~self.by_column(wanted)[columns]] = 0
        return {
            self.rows.item(columns[place]): shares[place][shares[place] > 0].tolist()
            for place in np.argsort(-shares[:, 0], kind="stable")[:_MOST_USUAL]
            if shares[place, 0]
        }

    def _neighbours(self, lines: Sequence[IndexedEntry]) -> NDArray[np.float64]:
        """By deck, weights that add up to 1. Likeness finds decks of a kind where none shares a card."""
        decks, weights = self.decks, np.zeros(len(self.decks))
        count = min(len(decks), _SEARCHED_DECKS)
        columns, rows = decks.columns[: decks.starts[count]], list({row for row, _, _ in lines})
        held = np.zeros(len(self.catalogue))
        held[rows] = 1 / max(len(rows), 1)
        alike = decks.summed(self.by_column(likeness(self.catalogue, lines))[columns], np.float64)
        alike /= decks.sizes[:count]
        scores = decks.summed(self.by_column(held)[columns], np.float64)
        scores += (alike - alike.min(initial=1)) / max(np.ptp(alike) if count else 0, 1e-9)
        ids = [self.catalogue.cards[row].id for row in rows]
        is_held = np.isin(decks.leader_ids.reshape(-1, MOST_LEADERS), ids).any(axis=1)
        scores += 0.5 * np.append(is_held, False)[decks.leaders[:count]]
        candidates = np.flatnonzero(decks.is_distinct[:count])
        if not len(nearest := candidates[np.argsort(-scores[candidates], kind="stable")[:_NEIGHBOURS]]):
            return weights
        if not rows:  # with nothing to go by, a blend of unrelated decks would be no deck at all
            return self._neighbours(self._lines_of(int(nearest[0])) or [IndexedEntry(0, "", 1)])
        weights[nearest] = np.exp(_SHARPNESS * (scores[nearest] - scores[nearest[0]]))
        return weights / weights.sum()

    def _lines_of(self, deck: int) -> list[IndexedEntry]:
        rows = self.rows[self.decks.columns[self.decks.starts[deck] : self.decks.starts[deck + 1]]]
        return [IndexedEntry(row, "", 1) for row in rows[rows >= 0].tolist()]

    def copies_missing(self, owned: Copies) -> NDArray[np.int32]:
        """By deck, the copies that a collection lacks."""
        have = np.minimum(self.by_column(owned), 2**15 - 1).astype(np.int16)
        lacking = self.decks.copies - have.take(self.decks.columns)
        return self.decks.summed(np.maximum(lacking, 0, out=lacking))
