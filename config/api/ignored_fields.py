"""Telling a client of the fields that its write held and no route reads. The schema says which are known."""

import threading
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any
from urllib.parse import quote

import orjson
from django.http import HttpRequest, HttpResponse
from django.urls import path

from config.api.errors import problem_as_json
from config.api.json import SENT_JSON, JSONRenderer
from deckwright.core.problems import Problem
from deckwright.core.text import nearest

IGNORED = "ignored"
_HEADER = "Ignored-Fields"
_MOST_NAMED, _LONGEST_NAME = 20, 60
_DESCRIBING = threading.Lock()


class _Shape:
    """What may stand at one place in a body."""

    def __init__(self, schemas: Sequence[Any], components: dict[str, Any]) -> None:
        plain = [each for schema in schemas for each in _alternatives(schema, components)]
        listing = [each["properties"] for each in plain if "properties" in each]
        is_open = any(each.get("additionalProperties", False) is not False for each in plain)
        self.fields = (
            {
                name: _Shape([each[name] for each in listing if name in each], components)
                for name in {name for each in listing for name in each}
            }
            if listing and not is_open
            else None
        )
        items = [each["items"] for each in plain if "items" in each]
        self.item = _Shape(items, components) if items else None

    def unknown_in(self, sent: Any, place: str = "") -> Iterator[Problem]:
        if isinstance(sent, dict) and self.fields is not None:
            for name, value in sent.items():
                if name not in self.fields:
                    name = name[:_LONGEST_NAME]
                    near = nearest(name, self.fields, 1)
                    message = "There is no such field, so it was ignored."
                    yield Problem("unknown_field", message, place + name, suggestions=near)
                elif isinstance(value, dict | list):
                    yield from self.fields[name].unknown_in(value, f"{place}{name}.")
        elif isinstance(sent, list) and self.item and (known := self.item.fields) is not None:
            for index, value in enumerate(sent):
                # A deck's lines are many and flat, and this spares a call for each.
                if isinstance(value, dict) and not (value.keys() <= known.keys() and _is_flat(value)):
                    yield from self.item.unknown_in(value, f"{place}{index}.")


def say_what_was_ignored(request: HttpRequest, response: HttpResponse) -> None:
    """In a header, and in the answer itself where that is a JSON object."""
    sent, match = request.META.get(SENT_JSON), request.resolver_match
    if not (sent and match) or response.status_code >= 300 or _HEADER in response.headers:
        return
    shape = _shapes(match.func).get((request.method or "").lower())
    if not (shape and (problems := list(islice(shape.unknown_in(sent), _MOST_NAMED)))):
        return
    response.headers[_HEADER] = ", ".join(quote(problem.field or "") for problem in problems)
    is_json = response.headers.get("Content-Type") == JSONRenderer.media_type
    if is_json and "Content-Disposition" not in response.headers and response.content.startswith(b'{"'):
        listed = orjson.dumps({IGNORED: list(map(problem_as_json, problems))})
        response.content = b"%b,%b" % (response.content[:-1], listed[1:])


@cache
def _shapes(view: Callable[..., Any]) -> dict[str, _Shape]:
    """By method. A field of the answer is known too, so that a client can send back what it was given."""
    from drf_spectacular.drainage import GENERATOR_STATS  # these read the settings, and so the URLs
    from drf_spectacular.generators import SchemaGenerator

    with _DESCRIBING, GENERATOR_STATS.silence():
        document = SchemaGenerator(patterns=[path("route/", view)]).get_schema(public=True)
    shapes = {}
    for operations in document["paths"].values():
        for method, operation in operations.items():
            if "requestBody" in operation:
                answers = [
                    each for status, each in operation["responses"].items() if status in ("200", "201")
                ]
                bodies = [each.get("content", {}) for each in (operation["requestBody"], *answers)]
                schemas = [each["schema"] for body in bodies if (each := body.get(JSONRenderer.media_type))]
                shapes[method] = _Shape(schemas, document["components"].get("schemas", {}))
    return shapes


def _alternatives(schema: dict[str, Any], components: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if reference := schema.get("$ref"):
        schema = components[reference.rpartition("/")[2]]
    yield schema
    for key in ("allOf", "oneOf", "anyOf"):
        for each in schema.get(key, ()):
            yield from _alternatives(each, components)


def _is_flat(sent: dict[str, Any]) -> bool:
    return {dict, list}.isdisjoint(map(type, sent.values()))
