"""Learning which cards go together, by EASE: each card's presence as a ridge regression on the others'.

See Harald Steck, “Embarrassingly Shallow Autoencoders for Sparse Data”, 2019.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from deckwright.usage.played import PlayedDecks

_MOST_CARDS = 3_000  # the most played; memory goes with the square of this
_MOST_LINES = 300  # a longer list is a cube or a collection, and says little about pairs
_PARTNERS = 300  # weights kept for each card
_RIDGE = 20.0
_HALF_LIFE = 0.15  # a deck's weight halves each time that this part of all decks is newer
_LEAST_WEIGHT = 0.1
_ROWS_AT_ONCE = 256


@dataclass(frozen=True, eq=False)
class Pairings:
    """A row for each of the first columns of some `PlayedDecks`."""

    partners: NDArray[np.int16]  # the columns that this card says most about
    weights: NDArray[np.float32]  # what it adds to each one's score
    together: NDArray[np.int32]  # the decks that hold both
    holders: NDArray[np.int32]  # the decks that hold it

    def __len__(self) -> int:
        return len(self.holders)

    def scores(self, columns: NDArray[np.intp]) -> NDArray:
        """For a deck that holds these modelled cards: roughly, the chance that it also holds each."""
        return np.bincount(self.partners[columns].ravel(), self.weights[columns].ravel(), len(self))


def learn(decks: PlayedDecks) -> Pairings:
    size = min(len(decks.card_ids), _MOST_CARDS)
    chosen = np.flatnonzero(decks.is_distinct & (decks.sizes <= _MOST_LINES))
    recency = 0.5 ** (np.arange(len(chosen)) / max(_HALF_LIFE * len(chosen), 1)) + _LEAST_WEIGHT
    gram: NDArray = np.zeros(size * size)
    counts: NDArray = np.zeros(size * size, dtype=np.int32)
    for deck, weight in zip(chosen.tolist(), recency * len(chosen) / max(recency.sum(), 1e-9), strict=True):
        held = decks.columns[decks.starts[deck] : decks.starts[deck + 1]].astype(np.intp)
        held = held[held < size]
        pairs = (held[:, None] * size + held).ravel()
        gram[pairs] += weight
        counts[pairs] += 1
    gram[:: size + 1] += _RIDGE
    gram = np.linalg.inv(gram.reshape(size, size))
    gram /= -gram.diagonal().copy()
    np.fill_diagonal(gram, 0)
    kept = min(size, _PARTNERS)
    partners = np.zeros((size, kept), dtype=np.int16)
    for start in range(0, size, _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        partners[rows] = np.argpartition(-np.abs(gram[rows]), kept - 1)[:, :kept]
    weights, together = (np.take_along_axis(each, partners, 1) for each in (gram, counts.reshape(size, size)))
    return Pairings(partners, weights.astype(np.float32), together, counts[:: size + 1].copy())
