"""Filter panels: each value is a link to the query with that value switched on or off.

Values of one field join with `or`, and fields with `and`. So a panel counts among the cards that
the rest of the query selects, and choosing one type does not hide the others.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from deckwright.catalogue import Catalogue, Mask
from deckwright.catalogue.facets import facet_fields, term_for
from deckwright.catalogue.search import Results, value_order
from deckwright.core.memo import Memo
from deckwright.markup import markup_of
from deckwright.query import Field, Vocabulary, bind, parse, quote
from deckwright.query.fields import LEGAL
from deckwright.query.tree import And, Not, Or, Query, Term, Test
from validation.rulebook_cache import rulebook_for

_SHORT_LIST = 8
_SHORT_NUMBERS = 15
_LONG_LIST = 1_000
_OPEN_PANELS = 5

Counts = dict[Any, tuple[Any, int]]  # by key: the value, and how many cards hold it


@dataclass(slots=True)
class Option:
    label: str
    count: int
    chosen: bool
    link: str  # with its values encoded


@dataclass(frozen=True)
class Panel:
    field: Field
    options: list[Option]
    left_out: int
    open: bool


@dataclass(frozen=True)
class _Clause:
    """One of a query's top-level conditions. `terms` is filled if it only lists values of one field."""

    text: str
    bound: Query
    field: Field | None
    terms: dict[Any, str]


def panels_for(
    results: Results, query: str, link_to: Callable[[str], str], expanded: str = ""
) -> list[Panel]:
    """A panel for each field that could change these results; `expanded` names one to list in full."""
    catalogue = results.catalogue
    tree = parse(query)
    clauses = [
        _clause(results.vocabulary, part) for part in (tree.parts if isinstance(tree, And) else (tree,))
    ]
    panels: list[Panel] = []
    words = catalogue.memo.get("panel words", lambda: Memo(size=4 * _LONG_LIST))
    for field in (*facet_fields(catalogue.fields), LEGAL):
        own = next((clause for clause in clauses if clause.field is field), None)
        others = [clause for clause in clauses if clause is not own]
        among = catalogue.matching(And(tuple(each.bound for each in others))) if own else results.mask
        chosen = own.terms if own else {}
        counts = _counts(catalogue, field, among, chosen)
        if not counts or (not chosen and all(count == len(results) for _, count in counts.values())):
            continue
        options, kept = [], [clause.text for clause in others]
        for key in _listed(field, counts, chosen, in_full=field.key == expanded):
            value, count = counts[key]
            terms = [term for each, term in chosen.items() if each != key]
            label, own_term = words.get((field.key, key), partial(_words, catalogue, field, value))
            terms += [] if key in chosen else [own_term]
            written = _joined(kept, terms)
            options.append(Option(label, count, key in chosen, link_to(written)))
        is_open = bool(chosen) or field.key == expanded or len(panels) < _OPEN_PANELS
        panels.append(Panel(field, options, len(counts) - len(options), is_open))
    return panels


def _words(catalogue: Catalogue, field: Field, value: Any) -> tuple[str, str]:
    return label_of(catalogue, field, value), term_for(field, value)


def label_of(catalogue: Catalogue, field: Field, value: Any) -> str:
    """A value as pages show it in plain text."""
    if field is LEGAL:
        return catalogue.definition.format_name(value)
    return markup_of(catalogue.definition).plain(catalogue.label_of(field, value))


def _counts(catalogue: Catalogue, field: Field, among: Mask, chosen: Collection[Any]) -> Counts:
    """Chosen values stay in the panel with a count of 0, so that they can be switched off."""
    if field is LEGAL:
        rulebooks = [rulebook_for(catalogue, slug) for slug in catalogue.definition.formats]
        masks = {each.format: each.playable for each in rulebooks if not each.faults}
        legal = {slug: int(np.count_nonzero(mask & among)) for slug, mask in masks.items()}
        return {slug: (slug, count) for slug, count in legal.items() if count or slug in chosen}
    counts = catalogue.value_counts(field, among)
    if missing := [key for key in chosen if key not in counts]:
        every = catalogue.value_counts(field)
        counts |= {key: (every[key][0] if key in every else key, 0) for key in missing}
    return counts


def _listed(field: Field, counts: Counts, chosen: Collection[Any], *, in_full: bool) -> list[Any]:
    """The keys to show, in their own order: all, or else the chosen and the commonest."""
    most = _LONG_LIST if in_full else _SHORT_NUMBERS if field.kind == "number" else _SHORT_LIST
    keys = list(counts)
    if len(keys) > most + 2:
        least = sorted(count for _, count in counts.values())[-most]
        keys = [key for key, (_, count) in counts.items() if count >= least or key in chosen]
        keys.sort(key=lambda key: (key not in chosen, -counts[key][1], str(key)))
        del keys[max(most, len(chosen)) :]
    return keys if field is LEGAL else sorted(keys, key=lambda key: value_order(field, counts[key][0]))


def _clause(vocabulary: Vocabulary, part: Query) -> _Clause:
    bound = bind(part, vocabulary)
    pairs = zip(_alternatives(part), _alternatives(bound), strict=True)
    picks = [(test.field, _picked(test), _written(term)) for term, test in pairs if isinstance(test, Test)]
    fields = {field for field, _, _ in picks}
    if len(fields) == 1 and len(picks) == len(_alternatives(part)) and all(p[1] is not None for p in picks):
        return _Clause(_written(part), bound, fields.pop(), {key: text for _, key, text in picks})
    return _Clause(_written(part), bound, None, {})


def _alternatives(query: Query) -> tuple[Query, ...]:
    return query.parts if isinstance(query, Or) else (query,)


def _picked(test: Test) -> Any:
    """The key of the one value that a test asks for, or None."""
    if test.kind == "compare" and test.operand[0] == "=" and not isinstance(test.operand[1], Field):
        return test.operand[1]
    return test.operand if test.kind == "is" or test.field is LEGAL else None


def _joined(others: list[str], terms: list[str]) -> str:
    either = " or ".join(terms)
    return " ".join([*others, f"({either})" if others and len(terms) > 1 else either]).strip()


def _written(query: Query) -> str:
    """A parsed query as text that is safe to set beside another."""
    if isinstance(query, Not):
        return f"-{_written(query.part)}"
    if isinstance(query, And | Or):
        return f"({(' or ' if isinstance(query, Or) else ' ').join(map(_written, query.parts))})"
    assert isinstance(query, Term)
    value = f"/{query.value}/" if query.style == "regex" else query.value
    if query.style == "quoted" and not (value := quote(value)).startswith('"'):
        value = f'"{value}"'
    if query.field is None:
        return f"!{value}" if query.operator == "=" else value
    return f"{query.field}{query.operator}{value}"
