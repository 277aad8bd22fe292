"""Forgiving how a definition was typed: the case of its keywords, and spaces pasted from a web page."""

import re
from typing import Any

from deckwright.core.problems import refuse

_PASTED_SPACES = re.compile(r"^[ \u00a0]+|(?<=[:,-])\u00a0+", re.MULTILINE)
_KEYWORD_VALUES = (
    "slug",
    "type",
    "severity",
    "extends",
    "id",
    "engine",
    "zones",
    "card_key",
    "styles",
    "shape",
)


def with_plain_spaces(text: str) -> str:
    """YAML takes a no-break space for a letter."""
    return _PASTED_SPACES.sub(lambda match: " " * len(match[0]), text)


def lower_keywords(document: Any) -> None:
    """Lower the case of keys and keyword values in place, keeping each one's line and comment."""
    seen: set[int] = set()  # aliases share nodes

    def visit(node: Any, in_files: bool = False) -> None:
        if not isinstance(node, dict | list) or id(node) in seen:
            return
        seen.add(id(node))
        if isinstance(node, dict):
            _lower_keys(node)
        for key, value in list(node.items() if isinstance(node, dict) else enumerate(node)):
            if key in _KEYWORD_VALUES and not isinstance(value, dict) and _lowered(value) != value:
                node[key] = _lowered(value)
            elif node is document and key == "face" and isinstance(value, dict):
                _lower_keys(value)
                _lower_values(value, [part for part in value if part not in ("art", "back")])
            elif node is document and key == "markup" and not isinstance(value, dict):
                _lower_values(node, [key])
            elif node is document and key == "symbols":
                visit_values(value)
            elif node is document and key == "table" and isinstance(value, dict):
                _lower_keys(value)
                visit(value.get("areas"))  # a score goes by its label, which keeps its case
            elif node is document and key == "values" and isinstance(value, dict):
                _lower_keys(value)
                for styles in value.values():
                    visit_values(styles)
            elif not (key == "replace" if in_files else key in ("columns", "nicknames") and node is document):
                # Those hold a sheet's own headings and cells, and players' own words.
                visit(value, in_files or (node is document and key == "files"))

    def visit_values(node: Any) -> None:
        """For a mapping whose keys are the game's own words: `[run]` and `[RUN]` are two symbols."""
        for value in node.values() if isinstance(node, dict) else ():
            visit(value)

    visit(document)
    if str(document.get("format_version")) == "1":
        document["format_version"] = 1


def _lower_values(node: Any, keys: list[Any]) -> None:
    for key in keys:
        if _lowered(node[key]) != node[key]:
            node[key] = _lowered(node[key])


def _lowered(value: Any) -> Any:
    if isinstance(value, list):
        return [item.lower() if isinstance(item, str) else item for item in value]
    return value.lower() if isinstance(value, str) else value


def _lower_keys(node: Any) -> None:
    lines = getattr(getattr(node, "lc", None), "data", None) or {}
    for position, key in enumerate(list(node)):
        if isinstance(key, str) and key != (lower := key.lower()) and key in lines:
            if lower in node:
                raise refuse("repeated", f"“{key}” and “{lower}” are one key.", line=lines[key][0] + 1)
            node.insert(position, lower, node.pop(key))
            lines[lower] = lines.pop(key)
            if key in node.ca.items:
                node.ca.items[lower] = node.ca.items.pop(key)
