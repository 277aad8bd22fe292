"""Giving a parsed query its meaning in one game, or saying why it has none."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from deckwright.core.card import Card
from deckwright.core.problems import InputError, refuse
from deckwright.core.text import fold, listed, nearest
from deckwright.definition.values import parse_number, read_choice, read_flag, show_value
from deckwright.query.dates import bind_date
from deckwright.query.fields import BANNED, CHANGED, LEGAL, NAME, RELEASED, STATE, Field, Fields, Figure
from deckwright.query.regex import compile_regex
from deckwright.query.tree import EVERYTHING, NOTHING, And, Not, Or, Query, Term, Test, leaves

CHOICE = "choice"  # stands for the zone in a test that reads one of the deck's choices
_SPECIAL = ("has", "legal", "banned")
_ORDERED = ("<", "<=", ">", ">=")


@dataclass(frozen=True)
class Vocabulary:
    """What a query may name."""

    fields: Fields
    formats: Collection[str] = ()
    zones: Collection[str] = ()  # whose leader a rule's query may read, as `zone.field`
    # A choice field's values by key, so that a search can call out a typo. None where any value may be asked.
    known_values: Callable[[Field], Mapping[str, str] | None] = lambda field: None
    choices: Collection[Field] = ()  # which a rule's query may read, as `choice.key`
    figures: Mapping[str, Callable[[], Figure]] | None = None  # each is read only if it is named

    def figure(self, name: str) -> Figure | None:
        """A field of the game's own takes the name over."""
        read = self.figures and self.figures.get(name.lower())
        return read() if read and not self.fields.find(name) else None


def bind(query: Query, vocabulary: Vocabulary) -> Query:
    if isinstance(query, Term):
        try:
            return _bind_term(query, vocabulary)
        except InputError as error:
            problem = error.problems[0]
            if problem.position is None:
                problem = replace(problem, position=query.value_position)
            raise InputError(problem) from None
    if isinstance(query, Not):
        return Not(bind(query.part, vocabulary))
    if isinstance(query, And | Or):
        return type(query)(tuple([bind(part, vocabulary) for part in query.parts]))
    return query


def leader_zones(query: Query) -> set[str]:
    return {leaf.operand[1] for leaf in leaves(query) if isinstance(leaf, Test) and leaf.kind == "leader"}


def with_leaders(query: Query, leaders: Mapping[str, Card]) -> Query:
    """A rule's query with each `zone.field` replaced by what that zone's card holds."""
    return with_values(query, lambda zone, field: field.values(leaders[zone]), lambda field: ())


def with_values(
    query: Query,
    read: Callable[[str, Field], Sequence[Any] | None],
    every_key: Callable[[Field], Iterable[Any]],
    undecided: Query = EVERYTHING,
) -> Query:
    """A rule's query with each `zone.field` replaced by its values. An unknown one stops no card."""
    if isinstance(query, Not):
        return Not(
            with_values(query.part, read, every_key, NOTHING if undecided == EVERYTHING else EVERYTHING)
        )
    if isinstance(query, And | Or):
        return type(query)(tuple(with_values(part, read, every_key, undecided) for part in query.parts))
    if not isinstance(query, Test) or query.kind != "leader":
        return query
    field, (operator, zone, other) = query.field, query.operand
    if (values := read(zone, other)) is None:
        return undecided
    if operator in _ORDERED and field.kind == "number":
        numbers = [value for value in values if not isinstance(value, str)]
        return Test(field, "compare", (operator, max(numbers))) if numbers else NOTHING
    keys = dict.fromkeys(map(field.key_of, values))
    if operator == "<=":
        return Not(Or(tuple(Test(field, "is", key) for key in every_key(field) if key not in keys)))
    return (And if operator == ">=" else Or)(tuple(Test(field, "is", key) for key in keys))


def _bind_term(term: Term, vocabulary: Vocabulary) -> Query:
    name = (term.field or "name").lower()
    if not term.value and term.style == "bare":
        if term.operator == ":" and name not in _SPECIAL and vocabulary.fields.find(name) in (None, STATE):
            return Test(NAME, "contains", fold(f"{name}:"), f"“{term.field}:”")  # a name with a colon in it
        raise refuse("bad_query", f"“{term.field}{term.operator}” needs a value right after it.")
    if name in _SPECIAL:
        test: Query = _bind_special(name, term, vocabulary)
    elif name == CHANGED.key and not vocabulary.fields.find(name):
        _require_search(name, term, vocabulary)
        test = bind_date(CHANGED, term.operator, term.value)
    elif figure := vocabulary.figure(name):
        test = _bind_figure(figure, term, vocabulary.fields)
    else:
        also = (*_SPECIAL, CHANGED.key, *(vocabulary.figures or ()))
        field = vocabulary.fields.require(name, also=also, position=term.position)
        is_date = field is RELEASED
        test = (
            bind_date(field, term.operator, term.value) if is_date else _bind_field(field, term, vocabulary)
        )
    return Not(test) if term.operator == "!=" else test


def _bind_special(name: str, term: Term, vocabulary: Vocabulary) -> Test:
    if term.operator in _ORDERED:
        raise refuse("bad_operator", f"Write {name}:{term.value}.", position=term.position)
    if name == "has":
        if figure := vocabulary.figure(term.value):
            return Test(figure, "compare", (">", 0), "0")
        return Test(vocabulary.fields.require(term.value), "has")
    _require_search(name, term, vocabulary)
    slug = read_choice(term.value, tuple(vocabulary.formats))
    return Test(LEGAL if name == "legal" else BANNED, "status", slug, slug)


def _bind_figure(figure: Figure, term: Term, fields: Fields) -> Test:
    if term.style == "regex" or (test := _bind_number(figure, term, fields)).kind != "compare":
        raise refuse("not_a_number", f"“{term.value}” is not a number; write it like {figure.key}>0.")
    return test


def _require_search(name: str, term: Term, vocabulary: Vocabulary) -> None:
    if not vocabulary.formats:
        raise refuse(
            "bad_query", f"“{name}:” works in searches, not in a definition.", position=term.position
        )


def _bind_field(field: Field, term: Term, vocabulary: Vocabulary) -> Test:
    operator, value = term.operator, term.value
    if read := _bind_read(field, term, vocabulary):
        return read
    if operator in _ORDERED and field.kind != "number":
        message = f"“{field.key}” is not a number, so it takes :, = or != but not {operator}."
        raise refuse("bad_operator", message, position=term.position)
    if term.style == "regex":
        if operator in _ORDERED:
            raise refuse("bad_operator", f"A regular expression takes : but not {operator}.")
        compile_regex(value)
        return Test(field, "matches", value, f"/{value}/")
    match field.kind:
        case "number":
            return _bind_number(field, term, vocabulary.fields)
        case "flag":
            return Test(field, "is", read_flag(value), show_value(read_flag(value)))
        case "text":
            return Test(field, "contains" if operator == ":" else "is", fold(value), f"“{value}”")
    value = read_choice(value, field.choices)
    known = None if field.choices else vocabulary.known_values(field)
    if known and field.key_of(value) not in known:
        suggestions = nearest(value, known.values())
        hint = "" if suggestions else f" It can be {listed(sorted(known.values()), 'or')}."
        raise refuse("not_a_choice", f"No card's {field.label} is “{value}”.{hint}", suggestions=suggestions)
    return Test(field, "is", field.key_of(value), value)


def _bind_read(field: Field, term: Term, vocabulary: Vocabulary) -> Test | None:
    """A test against a leader's field or one of the deck's choices, if the term is one."""
    operator, (zone, dot, key) = term.operator, term.value.partition(".")
    if not (dot and term.field and term.style == "bare"):
        return None
    if zone in vocabulary.zones:
        other = vocabulary.fields.require(key)
        shown = f"the {zone}'s {other.label}"
    elif zone == CHOICE and vocabulary.choices:
        choices = {each.key: each for each in vocabulary.choices}
        if key not in choices:
            raise refuse("unknown_choice", f"“{key}” is not a choice.", suggestions=nearest(key, choices, 1))
        other = choices[key]
        shown = f"the chosen {other.label}"
    else:
        return None
    if operator in _ORDERED and field.kind != "number":
        if operator not in ("<=", ">=") or field.kind not in ("list", "choice"):
            return None
    elif operator in _ORDERED and other.kind != "number":
        raise refuse("not_a_number", f"“{other.key}” is not a number.")
    return Test(field, "leader", (operator, zone, other), shown)


def _bind_number(field: Field, term: Term, fields: Fields) -> Test:
    operator = term.operator if term.operator in _ORDERED else "="
    if (number := parse_number(term.value)) is not None:
        return Test(field, "compare", (operator, number), str(number))
    other = fields.find(term.value) if term.style == "bare" else None
    # After = a single letter is a symbol (cost=X), even where it is also some field's alias.
    if other and other.kind == "number" and (operator != "=" or len(term.value) > 1):
        return Test(field, "compare", (operator, other), other.label)
    if operator != "=" or term.value[:1] in ("<", ">", "="):
        numeric = [each.key for each in fields if each.kind == "number"]
        message = f"“{term.value}” is neither a number nor a number field; write it like {field.key}<=3."
        raise refuse("not_a_number", message, suggestions=nearest(term.value, numeric, 1))
    return Test(field, "is", field.key_of(term.value), term.value)
