"""Sending text gzipped. Django's own middleware takes no notice of `q=0`, nor of which pages hold secrets."""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, TypeVar

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from config.conditional import unless_held
from deckwright.core.memo import ByteMemo

Handler = Callable[[HttpRequest], HttpResponseBase]
Response = TypeVar("Response", bound=HttpResponseBase)

_SHORTEST = 600  # bytes; fewer fit one packet anyway
_LEVEL = 4
_TEXT = re.compile(r"text/|image/svg|application/(?:[\w.-]+\+)?(?:json|xml|javascript|vnd\.oai\.openapi)")
_CODING = re.compile(r"([\w*-]+)\s*(?:;\s*q\s*=\s*([01](?:\.\d*)?))?")
_STATIC: ByteMemo[bytes] = ByteMemo(4_000_000)


def accepts_gzip(request: HttpRequest) -> bool:
    return _allows_gzip(request.META.get("HTTP_ACCEPT_ENCODING", "")[:200])


@lru_cache(maxsize=64)
def _allows_gzip(header: str) -> bool:
    weights = {name: float(weight or 1) for name, weight in _CODING.findall(header.lower())}
    return weights.get("gzip", weights.get("x-gzip", weights.get("*", 0))) > 0


def gzipped(chunks: Iterable[bytes]) -> Iterator[bytes]:
    compressor = zlib.compressobj(_LEVEL, wbits=31)
    yield from filter(None, map(compressor.compress, chunks))
    yield compressor.flush()


def without_secrets(response: Response) -> Response:
    """For a page that shows what was typed, and nothing that is worth guessing."""
    vars(response)["has_no_secret"] = True
    return response


def transfer(get_response: Handler) -> Handler:
    """Middleware: send nothing to a client that has the answer, and gzip it for one that can take that."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response: Any = get_response(request)
        if response.status_code == 304 or _is_worth_packing(response):
            varies = response.headers.get("Vary")
            if not varies or "accept-encoding" not in varies.lower():
                response.headers["Vary"] = f"{varies}, Accept-Encoding" if varies else "Accept-Encoding"
            is_packable = "Content-Encoding" not in response.headers
        else:
            is_packable = False
        if "HTTP_IF_NONE_MATCH" in request.META:
            response = unless_held(request, response)
        if is_packable and response.status_code != 304 and accepts_gzip(request):
            return response if _could_leak(request, response) else _packed(request, response)
        return response

    return middleware


def _is_worth_packing(response: Any) -> bool:
    return (
        (response.streaming or len(response.content) >= _SHORTEST)
        and response.status_code in (200, 201)
        and bool(_TEXT.match(response.headers.get("Content-Type", "")))
    )


def _could_leak(request: HttpRequest, response: HttpResponseBase) -> bool:
    """Another site can have a browser ask for a page with words of its own choosing, and from the packed
    length guess at a secret beside them (BREACH). It cannot add a header, so the API and htmx are safe.
    """
    if request.path_info.startswith("/api/") or "HTTP_HX_REQUEST" in request.META:
        return False
    if "no-store" in response.headers.get("Cache-Control", ""):
        return True
    has_input = request.META.get("QUERY_STRING") and "Cookie" in response.headers["Vary"]
    is_personal = has_input and settings.SESSION_COOKIE_NAME in request.COOKIES
    return bool(is_personal) and "has_no_secret" not in vars(response)


def _packed(request: HttpRequest, response: Any) -> HttpResponseBase:
    tag = response.headers.get("ETag")
    if not response.streaming:
        response.content = zlib.compress(response.content, _LEVEL, wbits=31)
    elif tag and request.method == "GET" and request.path_info.startswith(settings.STATIC_URL):
        file = response
        content = _STATIC.get((request.path_info, tag), lambda: b"".join(gzipped(file.streaming_content)))
        response = HttpResponse(content, headers=file.headers)
        vars(response)["_resource_closers"] = vars(file)["_resource_closers"]
    else:
        response.streaming_content = gzipped(response.streaming_content)
    response.headers["Content-Encoding"] = "gzip"
    del response.headers["Content-Length"]
    if tag and not tag.startswith("W/"):
        response.headers["ETag"] = f"W/{tag}"
    return response
