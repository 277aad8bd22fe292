"""One revision of one game's cards. Immutable: an edit gives a new catalogue that shares most of the old."""

import copy
import math
import time
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property, partial, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deckwright.catalogue.columns import COMPARE, Mask, Segment, mask_of
from deckwright.catalogue.labels import Labels
from deckwright.catalogue.sets import CardSet, first_releases
from deckwright.catalogue.states import Period
from deckwright.catalogue.supplements import Supplements
from deckwright.core.card import Card, Value
from deckwright.core.limits import LIMITS
from deckwright.core.memo import Memo
from deckwright.core.problems import InputError
from deckwright.core.states import RETIRED
from deckwright.core.text import fold, language_code
from deckwright.definition.display import ValueStyle
from deckwright.definition.schema import Definition
from deckwright.markup import markup_of
from deckwright.query.binding import Vocabulary, bind
from deckwright.query.dates import as_number
from deckwright.query.fields import CHANGED, RELEASED, SET, SLUG, STATE, Field, Fields, Figure
from deckwright.query.parser import parse
from deckwright.query.tree import And, Not, Or, Query, Test, leaves

# Answers `legal:` and `banned:`, which belong to the layer above: (catalogue, "legal" or "banned", format).
StatusSource = Callable[["Catalogue", str, str], Mask]

_MOST_PATCHED = 500  # cards in the small segment before everything is indexed afresh
_MEMO_SIZE = 256  # besides what is kept for each format, zone and attribute
_MOST_LANGUAGES = 8  # held at once


class Catalogue:
    """Cards in name order, so that a card's row is also its place in the default sort.

    Indexes belong to segments. A loaded catalogue has one. A patched one keeps it, adds a small
    segment for the edited cards, and maps its own rows onto the two laid end to end.
    """

    language = ""  # set in a translation
    name_order: NDArray[np.intp] | None = None  # in a translation, the rows in the order of their new names
    period = Period()  # in which its cards' states stand
    has_hidden = False  # set by a site, on a catalogue that is not for visitors
    is_veiled = False  # the game has hidden cards or sets that this one leaves out

    def __init__(
        self,
        definition: Definition,
        cards: Iterable[Card],
        sets: Iterable[CardSet] = (),
        *,
        game_id: int = 0,
        revision: int = 0,
        status: StatusSource | None = None,
        supplements: Supplements | None = None,
    ) -> None:
        self.definition = definition
        self.fields = Fields(definition)
        self.game_id = game_id
        self._status = status
        self.supplements = supplements or Supplements()
        named = sorted(((fold(card.name), card) for card in cards), key=lambda pair: (pair[0], pair[1].slug))
        self.cards: list[Card] = [card for _, card in named]
        self.folded_names: list[str] = [name for name, _ in named]
        self._segments: tuple[Segment, ...] = (self._segment(self.cards),)
        self._sources: NDArray[np.intp] | None = None
        self._start_revision(revision, sets)

    def _segment(self, cards: Sequence[Card]) -> Segment:
        markup = markup_of(self.definition)
        return Segment(cards, None if markup.is_plain else markup.searchable)

    def _start_revision(self, revision: int, sets: Iterable[CardSet]) -> None:
        self.revision = revision
        self.sets: Mapping[str, CardSet] = {each.code: each for each in sets}
        self.memo = self._new_memo()  # for whatever is derived from this revision
        self._rule_regexes: dict[Test, Mask | None] = {}  # None for one that ran out of time

    def _new_memo(self) -> Memo:
        definition = self.definition
        parts = len(definition.formats) + len(definition.zones) + len(definition.attributes)
        return Memo(size=_MEMO_SIZE + 4 * parts)

    def patched(
        self, changed: Sequence[Card], removed: Collection[int], sets: Iterable[CardSet], revision: int
    ) -> "Catalogue":
        """The catalogue after some cards were saved and others, given by id, deleted."""
        gone = {*removed, *(card.id for card in changed)}
        base = self._segments[0]
        edited = [*(card for segment in self._segments[1:] for card in segment.cards), *changed]
        if len(edited) + len(removed) > _MOST_PATCHED:
            cards = [*(card for card in self.cards if card.id not in gone), *changed]
            return Catalogue(
                self.definition,
                cards,
                sets,
                game_id=self.game_id,
                revision=revision,
                status=self._status,
                supplements=self.supplements,
            )
        cards, names = self.cards.copy(), self.folded_names.copy()
        sources = list(range(len(cards))) if self._sources is None else self._sources.tolist()
        for row in reversed([row for row, card in enumerate(cards) if card.id in gone]):
            del cards[row], names[row], sources[row]
        for source, card in enumerate(changed, start=len(base.cards) + len(edited) - len(changed)):
            name = fold(card.name)
            row = bisect_left(
                range(len(cards)), (name, card.slug), key=lambda at: (names[at], cards[at].slug)
            )
            cards.insert(row, card)
            names.insert(row, name)
            sources.insert(row, source)
        patch = copy.copy(self)
        for derived in ("rows", "rows_by_id", "_former_rows", "vocabulary", "unretired"):
            vars(patch).pop(derived, None)
        patch.cards, patch.folded_names = cards, names
        if gone:
            patch._segments, patch._sources = (base, self._segment(edited)), np.array(sources, dtype=np.intp)
        patch._start_revision(revision, sets)
        return patch

    def retire(self) -> None:
        """Drop what points back here, so that memory is freed at once. Readers can carry on."""
        self.memo = self._new_memo()
        vars(self).pop("vocabulary", None)

    def __len__(self) -> int:
        return len(self.cards)

    @property
    def edition(self) -> str:
        """For caches: it changes with each write, reveal and release, and if hidden cards show."""
        return f"{self.revision:x}.{int(self.period.start):x}{'.hidden' * self.has_hidden}"

    @cached_property
    def unretired(self) -> Mask | None:
        """None where no card is retired."""
        retired = self.matching_rule(Test(STATE, "is", RETIRED))
        return ~retired if retired.any() else None

    @cached_property
    def rows(self) -> dict[str, int]:
        """Each card's row, by slug."""
        return {card.slug: row for row, card in enumerate(self.cards)}

    @cached_property
    def rows_by_id(self) -> dict[int, int]:
        return {card.id: row for row, card in enumerate(self.cards)}

    def get(self, slug: str) -> Card | None:
        """The card that has this slug, or once had it."""
        if (row := self.rows.get(slug)) is None:
            row = self._former_rows.get(slug)
        return None if row is None else self.cards[row]

    @cached_property
    def _former_rows(self) -> dict[str, int]:
        return {slug: row for row, card in enumerate(self.cards) for slug in card.former_slugs}

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """What a search of this catalogue may name."""
        return Vocabulary(self.fields, tuple(self.definition.formats), known_values=self._known_values)

    def label_of(self, field: Field, value: Value) -> str:
        return self._labels.label_of(field, value)

    def style_of(self, field: Field, value: Value) -> ValueStyle:
        return self._labels.style_of(field, value)

    @property
    def _labels(self) -> Labels:
        def read() -> Labels:
            translated = self.supplements.labels(self.language) if self.language else ()
            return Labels(self.definition, self.fields, self.sets, translated)

        return self.memo.get("labels", read)

    @property
    def original(self) -> "Catalogue":
        """These cards in the game's own language, which is the one that rules read."""
        return self

    @property
    def languages(self) -> list[str]:
        """Those that the cards are translated into."""
        return self.original.memo.get("languages", self.supplements.languages)

    def in_language(self, code: str) -> "Catalogue":
        """The same rows, translated where they can be. `de-at` falls back on `de`, then the original."""
        original, code = self.original, language_code(code)
        for language in (code, code.partition("-")[0]):
            if language == self.definition.language:
                break
            if language in self.languages:
                views = original.memo.get("translations", lambda: Memo(size=_MOST_LANGUAGES))
                return views.get(language, partial(_Translated, original, language))
        return original

    @property
    def cards_by_name(self) -> list[Card]:
        """In the order of `folded_names`."""
        return self.cards

    def query(self, text: str, vocabulary: Vocabulary | None = None) -> Query:
        """`vocabulary` is this catalogue's own, with a site's figures."""
        return bind(parse(text), vocabulary or self.vocabulary)

    def matching(self, query: Query) -> Mask:
        """Which rows a bound query selects, by any face. The mask may be shared: never change it."""
        return self._evaluate(query, time.thread_time() + LIMITS.regex_seconds, is_search=True)

    def matching_rule(self, query: Query) -> Mask:
        """For a query of the game's own, which reads first faces. It never fails, but see `is_too_slow`."""
        return self._evaluate(query, math.inf, is_search=False)

    def is_too_slow(self, query: Query) -> bool:
        tests = (leaf for leaf in leaves(query) if isinstance(leaf, Test) and leaf.kind == "matches")
        return any(self._rule_regex(test) is None for test in tests)

    def _rule_regex(self, test: Test) -> Mask | None:
        """Run once for a revision, so that every deck gets one answer and a failure costs its time once."""
        if test not in self._rule_regexes:
            try:
                self._rule_regexes[test] = self._passing(
                    test, time.thread_time() + LIMITS.regex_seconds, False
                )
            except InputError:
                self._rule_regexes[test] = None
        return self._rule_regexes[test]

    def select(self, text: str) -> list[Card]:
        """The cards that a query's text selects, by name."""
        return [self.cards[row] for row in np.flatnonzero(self.matching(self.query(text))).tolist()]

    def numbers(self, field: Field) -> NDArray[np.float64]:
        """A number field by row; NaN for a symbol or an absent value."""
        if isinstance(field, Figure):
            return field.numbers
        if field is RELEASED:
            return self.memo.get("releases", lambda: first_releases(self.sets, self.cards))
        return self._by_row([segment.column(field).numbers for segment in self._segments])

    def value_counts(self, field: Field, among: Mask | None = None) -> dict[Any, tuple[Any, int]]:
        """By value key: the value, and how many of these cards hold it. Values with none are left out."""
        marked = np.ones(len(self), dtype=bool) if among is None else among
        if self._sources is not None:
            chosen = self._sources[marked]
            marked = np.zeros(sum(len(segment.cards) for segment in self._segments), dtype=bool)
            marked[chosen] = True
        counts: dict[Any, tuple[Any, int]] = {}
        for segment in self._segments:
            own, marked = marked[: len(segment.cards)], marked[len(segment.cards) :]
            for key, value, count in segment.column(field, any_face=True).counts(own):
                if count:
                    first, before = counts.get(key, (value, 0))
                    counts[key] = (first, before + count)
        return counts

    def _evaluate(self, query: Query, deadline: float, is_search: bool) -> Mask:
        if isinstance(query, Test):
            if query.kind == "matches" and not is_search:
                return mask_of([], len(self)) if (found := self._rule_regex(query)) is None else found
            if query.kind != "status":
                return self._passing(query, deadline, is_search)
            if self._status:
                return self._status(self.original, query.field.key, query.operand)
        elif isinstance(query, Not):
            return ~self._evaluate(query.part, deadline, is_search)
        elif isinstance(query, And | Or):
            if not query.parts:
                return np.full(len(self), isinstance(query, And))
            masks = (self._evaluate(part, deadline, is_search) for part in query.parts)
            return reduce(np.logical_and if isinstance(query, And) else np.logical_or, masks)
        raise TypeError(f"This catalogue cannot evaluate {query}.")

    def _passing(self, test: Test, deadline: float, is_search: bool) -> Mask:
        field = test.field
        if field is SLUG and test.kind == "is":  # so that a rule follows a card to its new slug
            card = self.get(test.operand)
            return mask_of([self.rows[card.slug]] if card else [], len(self))
        if field is CHANGED:
            return COMPARE[test.operand[0]](self.memo.get("change days", self._change_days), test.operand[1])
        if isinstance(field, Figure):
            sign, other = test.operand
            return COMPARE[sign](field.numbers, self.numbers(other) if isinstance(other, Field) else other)
        if field is RELEASED or (test.kind == "compare" and test.operand[1] is RELEASED):
            if test.kind != "compare":
                return ~np.isnan(self.numbers(RELEASED))
            sign, other = test.operand
            return COMPARE[sign](self.numbers(field), self.numbers(other) if other is RELEASED else other)
        return self._by_row([segment.passing(test, deadline, is_search) for segment in self._segments])

    def _change_days(self) -> NDArray[np.float64]:
        days = self.supplements.change_days(with_hidden=not self.is_veiled)
        return np.array([as_number(days[card.id]) if card.id in days else np.nan for card in self.cards])

    def _by_row(self, parts: list[NDArray]) -> NDArray:
        return parts[0] if self._sources is None else np.concatenate(parts).take(self._sources)

    def _known_values(self, field: Field) -> Mapping[str, str] | None:
        if field is SET:
            return self.memo.get("set codes", lambda: {SET.key_of(code): code for code in self.sets})
        if field.kind != "choice" or field.hidden:
            return None
        return self.memo.get(
            ("values", field.key),
            lambda: {key: value for key, (value, _) in self.value_counts(field).items()},
        )


class _Translated(Catalogue):
    """A catalogue's cards in another language. It has the same rows, so every mask fits both.

    A search finds the words of either language. Only the translated cards are indexed again.
    """

    def __init__(self, original: Catalogue, language: str) -> None:
        vars(self).update(vars(original), memo=original._new_memo(), rows=original.rows)
        vars(self).pop("vocabulary", None)
        self._original, self.language = original, language
        words = original.supplements.translations(language)
        self.cards = [
            card.translated(words[card.id], language) if card.id in words else card for card in original.cards
        ]
        self._rows = np.flatnonzero([card.id in words for card in self.cards])
        self._words = self._segment([self.cards[row] for row in self._rows])
        named = sorted((fold(card.name), card.slug, row) for row, card in enumerate(self.cards))
        self.folded_names = [name for name, _, _ in named]
        self.name_order = np.array([row for _, _, row in named], dtype=np.intp)
        self._by_name = [self.cards[row] for _, _, row in named]

    @property
    def original(self) -> Catalogue:
        return self._original

    @property
    def cards_by_name(self) -> list[Card]:
        return self._by_name

    def _passing(self, test: Test, deadline: float, is_search: bool) -> Mask:
        found = self._original._passing(test, deadline, is_search)
        if not is_search or test.field.kind != "text":
            return found
        return found | mask_of(self._rows[self._words.passing(test, deadline, any_face=True)], len(self))
