"""Serving OpenAPI documents. Each is made once, as that takes most of a second."""

import threading
import zlib
from dataclasses import dataclass
from functools import cache
from typing import Any

import orjson
from django.http import HttpRequest, HttpResponse
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView
from rest_framework.negotiation import DefaultContentNegotiation

from config.compression import accepts_gzip
from config.conditional import tag_for

_MAKING = threading.Lock()


@dataclass(frozen=True)
class Document:
    content: bytes
    packed: bytes
    tag: str

    @classmethod
    def of(cls, content: bytes) -> "Document":
        return cls(content, zlib.compress(content, wbits=31), tag_for(content))

    def response(self, request: HttpRequest, content_type: str) -> HttpResponse:
        headers = {"ETag": self.tag, "Vary": "Accept-Encoding"}
        if accepts_gzip(request):
            return HttpResponse(self.packed, content_type, headers={**headers, "Content-Encoding": "gzip"})
        return HttpResponse(self.content, content_type, headers=headers)


def site_document() -> dict[str, Any]:
    """A copy of its own for the caller."""
    return orjson.loads(_rendered(OpenApiJsonRenderer).content)


def _rendered(renderer: type) -> Document:
    with _MAKING:
        return _render(renderer)


@cache
def _render(renderer: type) -> Document:
    document = SchemaGenerator().get_schema(public=True)
    return Document.of(renderer().render(document, renderer_context={}))


class SchemaView(SpectacularAPIView):
    content_negotiation_class = DefaultContentNegotiation
    needs_no_scope = True

    @extend_schema(exclude=True)
    def get(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        renderer = request.accepted_renderer
        charset = f"; charset={renderer.charset}" if renderer.charset else ""
        response = _rendered(type(renderer)).response(request, renderer.media_type + charset)
        response.headers["Cache-Control"] = "public, no-cache"
        response.headers["Content-Disposition"] = f'inline; filename="{self._get_filename(request, None)}"'
        return response
