"""JSON in and out."""

from collections.abc import Iterable, Mapping
from typing import IO, Any

import orjson
from django.http import HttpResponse
from rest_framework import parsers, renderers
from rest_framework.exceptions import ParseError
from rest_framework.negotiation import DefaultContentNegotiation

from deckwright.core.limits import LIMITS
from deckwright.core.problems import refuse

SENT_JSON = "deckwright.json"  # in `META`: the body, once it has been read
_DEEPEST = 40


class JSONParser(parsers.BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        body = stream.read(LIMITS.body_bytes + 1)
        if len(body) > LIMITS.body_bytes:
            raise LIMITS.exceeded("body_bytes", "The JSON body has too many bytes")
        try:
            data = orjson.loads(body.removeprefix(b"\xef\xbb\xbf"))
        except orjson.JSONDecodeError as error:
            raise ParseError(f"The body is not valid JSON: {error}.") from None
        if not isinstance(data, dict):
            raise ParseError("The body must be a JSON object.")
        if b"\\u0000" in body or body.count(b"[") + body.count(b"{") > _DEEPEST:
            _check(data, ())
        if parser_context:
            parser_context["request"].META[SENT_JSON] = data
        return data


class JSONRenderer(renderers.BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self, data: Any, accepted_media_type: str | None = None, renderer_context: Any = None
    ) -> bytes:
        return b"" if data is None else orjson.dumps(data, default=str)


def rendered(data: Any) -> HttpResponse:
    """An answer that skips DRF's deferred rendering, for routes where its cost would show."""
    return HttpResponse(orjson.dumps(data), content_type=JSONRenderer.media_type)


class Negotiation(DefaultContentNegotiation):
    """Every route has one kind of answer, so the Accept header is not read."""

    def select_renderer(
        self, request: Any, renderers: Iterable[Any], format_suffix: str | None = None
    ) -> Any:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type

    def select_parser(self, request: Any, parsers: Iterable[Any]) -> Any:
        sent = request.content_type.partition(";")[0].strip().lower()
        return next((parser for parser in parsers if parser.media_type == sent), None)


def _check(node: Any, path: tuple[Any, ...]) -> None:
    """Refuse NUL, which PostgreSQL cannot store, and nesting that would overflow a recursive reader."""
    if isinstance(node, str):
        if "\x00" in node:
            field = ".".join(map(str, path)).replace("\x00", "")
            raise refuse("null_byte", "This holds a NUL byte; remove it.", field=field)
    elif isinstance(node, Mapping | list):
        if len(path) > _DEEPEST:
            raise ParseError(f"The body is nested more than {_DEEPEST} levels deep.")
        for key, value in node.items() if isinstance(node, Mapping) else enumerate(node):
            _check(key, path)
            _check(value, (*path, key))
