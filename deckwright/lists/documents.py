"""A pool or a list as one JSON document: what the API, files and the admin all give and get."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date

from deckwright.catalogue import Catalogue, names
from deckwright.core.card import Card
from deckwright.core.problems import InputError, Problem, collecting, raise_any
from deckwright.core.text import fold_label, nearest, slugify
from deckwright.definition.checks import unknown
from deckwright.definition.schema import Definition
from deckwright.definition.values import as_text, read_attributes
from deckwright.lists.shapes import POOL, Document, shaped
from deckwright.rules.card_rules import own_rules_problems
from deckwright.rules.card_view import overridden
from deckwright.rules.schedule import require_format
from deckwright.rules.written_queries import card_query

_MOST_PROBLEMS = 50


def check_document(catalogue: Catalogue, kind: str, given: object) -> Document:
    """A document with its cards as slugs and its sets as codes, or everything that is wrong with it."""
    if not isinstance(given, Mapping):
        raise InputError(Problem("not_an_object", "This must be an object with a `name`."))
    problems: list[Problem] = []
    document = {"format": "", **shaped(kind, given, problems)}
    with collecting(problems, field="format"):
        document["format"] = require_format(catalogue, str(given.get("format") or ""))
    document["slug"] = (
        document["slug"] or slugify(document["name"])[:100] or str(document["starts_on"] or "draft")
    )
    checker = _Checker(catalogue, document, problems)
    document |= checker.pool() if kind == POOL else checker.restrictions()
    raise_any(problems)
    return document


def repeats(
    kind: str, documents: Sequence[Document], others: Iterable[tuple[str, str, date | None]] = ()
) -> Iterator[tuple[int, Problem]]:
    """By index, the documents that share a slug or a day in their format. `others` are those three."""
    taken = [*others, *((each["format"], each["slug"], each["starts_on"]) for each in documents)]
    for column, key in enumerate(("slug", "starts_on"), start=1):
        counts = Counter((each[0], each[column]) for each in taken)
        for index, document in enumerate(documents):
            format, value = document["format"], document[key]
            if value and counts[format, value] > 1:
                shared = f"has the slug “{value}”" if key == "slug" else f"starts on {value}"
                yield (
                    index,
                    Problem("repeated", f"Another {kind.replace('_', ' ')} of {format} {shared}.", key),
                )


def read_overrides(definition: Definition, card: Card, given: Mapping[str, object]) -> Document:
    """A card's attributes and text as a list rewrites them. None stands for a value that is taken away."""
    attributes = {key: value for key, value in given.items() if key != "text"}
    values: Document = dict.fromkeys(attributes) | read_attributes(definition, attributes)
    if "text" in given:
        values["text"] = as_text(given["text"] or "")
    raise_any(own_rules_problems(definition, overridden(card, values)))
    return dict(sorted(values.items()))


class _Checker:
    """Turns the names in a well-shaped document into slugs and codes."""

    def __init__(self, catalogue: Catalogue, document: Document, problems: list[Problem]) -> None:
        self._catalogue, self._document, self._problems = catalogue, document, problems
        self._names = names.NameResolver(catalogue)

    def pool(self) -> Document:
        document, sets = self._document, self._catalogue.sets
        codes = {fold_label(name): code for code, each in sets.items() for name in (each.name, code)}
        found = set()
        for name in document["sets"]:
            if code := name if name in sets else codes.get(fold_label(name)):
                found.add(code)
            elif len(self._problems) < _MOST_PROBLEMS:
                self._problems.append(
                    Problem("unknown_set", f"“{name}” is not a set.", "sets", suggestions=nearest(name, sets))
                )
        if not (document["sets"] or document["cards"] or document["query"]):
            self._problems.append(Problem("empty_pool", "A pool needs sets, cards or a query.", "sets"))
        self._query("query")
        return {
            "sets": sorted(found),
            "cards": list(self._cards("cards", dict.fromkeys(document["cards"], 1))),
        }

    def restrictions(self) -> Document:
        document = self._document
        self._query("banned_query")
        limits = self._cards("limited", document["limited"])
        for slug in self._cards("banned", dict.fromkeys(document["banned"], 0)):
            if limits.setdefault(slug, 0):
                self._problems.append(Problem("repeated", f"“{slug}” is both banned and limited.", "limited"))
        if document["points"] and document["point_limit"] is None:
            self._problems.append(
                Problem("required", "A list with points needs a limit on them.", "point_limit")
            )
        known = self._catalogue.definition.list_values
        for field in ("values", "card_values"):
            for key in document[field]:
                self._problems.extend(unknown(key, known, "among the definition's `list_values`", field))
        richer: Document = {}
        if "groups" in document:
            richer["groups"] = [self._group(index, group) for index, group in enumerate(document["groups"])]
        if "overrides" in document:
            richer["overrides"] = self._overrides()
        return richer | {
            "banned": sorted(slug for slug, limit in limits.items() if not limit),
            "limited": {slug: limit for slug, limit in limits.items() if limit},
            "restricted": list(self._cards("restricted", dict.fromkeys(document["restricted"], 1))),
            "points": self._cards("points", document["points"]),
            "card_values": {
                key: self._cards("card_values", cards)
                for key, cards in document["card_values"].items()
                if cards
            },
        }

    def _group(self, index: int, group: Document) -> Document:
        return group | {
            key: list(self._cards(f"groups.{index}.{key}", dict.fromkeys(group[key], 1)))
            for key in ("cards", "if_any")
        }

    def _overrides(self) -> dict[str, Document]:
        found: dict[str, Document] = {}
        for name, given in self._document["overrides"].items():
            if len(self._problems) >= _MOST_PROBLEMS:
                break
            with collecting(self._problems, field=f"overrides.{name[:100]}"):
                card = self._names.resolve(name)
                if values := read_overrides(self._catalogue.definition, card, given):
                    found[card.slug] = found.get(card.slug, {}) | values
        return dict(sorted(found.items()))

    def _cards(self, field: str, given: Mapping[str, float]) -> dict[str, float]:
        found: dict[str, float] = {}
        for name, number in given.items():
            if len(self._problems) >= _MOST_PROBLEMS:
                break
            with collecting(self._problems, field=field):
                if found.setdefault(self._names.resolve(name).slug, number) != number:
                    raise InputError(
                        Problem("repeated", f"“{name}” is listed twice, with different numbers.")
                    )
        return dict(sorted(found.items()))

    def _query(self, field: str) -> None:
        with collecting(self._problems, field=field):
            self._catalogue.matching(card_query(self._catalogue.fields, self._document[field]))
