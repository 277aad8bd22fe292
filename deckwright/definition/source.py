"""Reading and rewriting the text of a definition, keeping its lines and comments."""

import io
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from functools import lru_cache
from typing import Any

from pydantic import ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.constructor import ConstructorError, RoundTripConstructor
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from deckwright.core.limits import LIMITS
from deckwright.core.problems import InputError, Problem, refuse
from deckwright.core.text import is_storable, nearest
from deckwright.definition.base import KEY_PATTERN, LANGUAGE_PATTERN, SLUG_PATTERN
from deckwright.definition.checks import check_names
from deckwright.definition.recent import RecentByText
from deckwright.definition.schema import Definition
from deckwright.definition.spelling import lower_keywords, with_plain_spaces

_PATTERNS = {
    LANGUAGE_PATTERN: "the form of a language code, such as en or pt-br",
    SLUG_PATTERN: "lower-case letters, digits, hyphens and underscores",
    KEY_PATTERN: "lower-case letters, digits and single underscores, starting with a letter",
}
# The YAML library lets these out for odd scalars and keys, such as the date 2024-13-45.
_PLAIN_ERRORS = (ValueError, TypeError, LookupError, AttributeError, AssertionError)
_SHAPES = {
    "model_type": "This must be a set of `key: value` pairs.",
    "dict_type": "This must be a set of `key: value` pairs.",
    "tuple_type": "This must be a list, such as [a, b].",
    "string_type": "This must be text; put it in quotes.",
}


@dataclass(frozen=True)
class Source:
    """A definition together with the text that it was read from."""

    text: str
    definition: Definition
    document: str = field(default="", compare=False, repr=False)  # the text's data, as JSON

    def raise_located(self, problems: Iterable[Problem]) -> None:
        """Raise any problems, each with the line of the dotted path in its `field`."""
        if found := list(dict.fromkeys(problems)):
            raise _located(load_document(self.text), found)

    def edited(self, edit: Callable[[Any], None]) -> str:
        """The text after `edit` has changed its data in place; comments and order survive."""
        document = load_document(self.text)
        edit(document)
        return to_yaml(document)


RECENT_SOURCES = RecentByText[Source](most=256, most_characters=8_000_000)


def read_definition(text: str) -> Source:
    """Check a definition's shape and names. Its queries and rules are checked where they are compiled."""
    LIMITS.enforce("definition_bytes", len(text.encode(errors="replace")), "The definition has {} bytes")
    return read_stored(text)


def read_stored(text: str, kept_document: Callable[[], str | None] = lambda: None) -> Source:
    """Read a definition whose size was accepted when it was saved.

    `kept_document` may give this text's `Source.document`, which is far quicker to read than YAML.
    """

    def read() -> Source:
        if document := kept_document():
            return Source(text, Definition.model_validate(json.loads(document)), document)
        return _parsed(text)

    return RECENT_SOURCES.get(text, read)


def _parsed(text: str) -> Source:
    document = load_document(text)
    data = _plain(document, budget=iter(range(len(text) + 50_000)))
    try:
        definition = Definition.model_validate(data)
    except ValidationError as error:
        raise _located(document, [_explain(detail) for detail in error.errors()]) from None
    if problems := list(dict.fromkeys(check_names(definition))):
        raise _located(document, problems)
    return Source(text, definition, json.dumps(data, default=_as_json, separators=(",", ":")))


def _as_json(node: Any) -> Any:
    """What YAML's tags can give and JSON lacks, as the schema reads it."""
    if isinstance(node, bytes):
        return node.decode(errors="replace")
    return list(node) if isinstance(node, Iterable) else str(node)


def to_yaml(data: Any) -> str:
    output = io.StringIO()
    _yaml().dump(data, output)
    return output.getvalue()


class _Constructor(RoundTripConstructor):
    """Gives a line to the faults that the library reports without one."""

    def construct_object(self, node: Any, deep: bool = False) -> Any:
        try:
            if isinstance(node.value, str) and not is_storable(node.value):
                raise ValueError("it holds a NUL or another character that is not text")
            return super().construct_object(node, deep)
        except _PLAIN_ERRORS as error:
            raise ConstructorError(problem=str(error), problem_mark=node.start_mark) from None


def _yaml() -> YAML:
    yaml = YAML()
    yaml.Constructor = _Constructor
    yaml.preserve_quotes = True
    yaml.width = 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml


def load_document(text: str) -> Any:
    """A definition's YAML, unchecked, with its lines and comments."""
    try:
        document = _yaml().load(with_plain_spaces(text))
        if isinstance(document, dict):
            lower_keywords(document)
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        cause = ", ".join(str(part)[:200] for part in (error.context, error.problem) if part)
        raise refuse("bad_yaml", f"This is not valid YAML: {cause}.", line=mark and mark.line + 1) from None
    except RecursionError:
        raise refuse("bad_yaml", "The definition is nested too deeply.") from None
    except (YAMLError, *_PLAIN_ERRORS) as error:
        raise refuse("bad_yaml", f"This is not valid YAML: {str(error)[:200]}.") from None
    if not isinstance(document, dict):
        raise refuse("bad_yaml", "A definition needs at least `format_version`, `slug` and `name`.", line=1)
    return document


def _plain(node: Any, budget: Iterator[int], depth: int = 0) -> Any:
    """Plain data from YAML nodes. The budget stops aliases that multiply without end."""
    if next(budget, None) is None or depth > 20:
        raise refuse("bad_yaml", "The definition repeats or nests its parts too much.")
    if isinstance(node, dict):
        return {_plain(str(key), budget): _plain(value, budget, depth + 1) for key, value in node.items()}
    if isinstance(node, list):
        return [_plain(item, budget, depth + 1) for item in node]
    if isinstance(node, date):
        return node.isoformat()
    return next((kind(node) for kind in (bool, int, float, str) if isinstance(node, kind)), node)


def _explain(detail: Any) -> Problem:
    path = [str(part) for part in detail["loc"] if part != "[key]"]
    place = ".".join(path)
    match detail["type"]:
        case "extra_forbidden":
            suggestions = nearest(path[-1], _known_keys(), limit=1)
            return Problem("unknown_key", f"“{path[-1]}” is not a key here.", place, suggestions=suggestions)
        case "missing":
            return Problem("missing_key", f"“{path[-1]}” is required.", place)
        case "string_pattern_mismatch":
            allowed = _PATTERNS.get(detail["ctx"]["pattern"], f"the pattern {detail['ctx']['pattern']}")
            return Problem("bad_name", f"“{detail['input']}” must be written in {allowed}.", place)
    message = detail["msg"].removeprefix("Value error, ").replace("Input should", "This must", 1).rstrip(".")
    return Problem("bad_value", _SHAPES.get(detail["type"], f"{message}."), place)


@lru_cache(maxsize=1)
def _known_keys() -> list[str]:
    schema = Definition.model_json_schema()
    return [key for section in (schema, *schema["$defs"].values()) for key in section.get("properties", ())]


def _located(document: Any, problems: list[Problem]) -> InputError:
    located = [replace(problem, line=_line_of(document, problem.field or "")) for problem in problems]
    return InputError(*sorted(located, key=lambda problem: problem.line or 0))


def _line_of(node: Any, path: str) -> int:
    """The line of the deepest part of a dotted path that the text holds."""
    line = 0
    for part in path.split("."):
        children = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
        key = next((key for key in children if str(key) == part), None)
        lines = getattr(getattr(node, "lc", None), "data", None) or {}
        if key not in lines:
            break
        line, node = lines[key][0], node[key]
    return line + 1
