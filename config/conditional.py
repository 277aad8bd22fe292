"""ETags, and answering 304 to a client whose copy still stands."""

import hashlib

from django.http import HttpRequest, HttpResponseBase, HttpResponseNotModified

_REPEATED = ("ETag", "Cache-Control", "Vary")  # a 304 says of these what the 200 would have


def tag_for(content: bytes) -> str:
    """Weak, as the same content may be sent compressed."""
    return f'W/"{hashlib.blake2b(content, digest_size=12).hexdigest()}"'


def holds(request: HttpRequest, tag: str) -> bool:
    """Whether the client has this version. `*` is left to `unless_held`, as it needs the thing to exist."""
    return tag.removeprefix("W/") in request.META.get("HTTP_IF_NONE_MATCH", "")


def unless_held(request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
    """A 304 in place of the answer to a read that has `If-None-Match`, where that matches."""
    if response.status_code != 200 or request.method not in ("GET", "HEAD"):
        return response
    tag = response.headers.get("ETag")
    if request.META["HTTP_IF_NONE_MATCH"].strip() != "*" and not (tag and holds(request, tag)):
        return response
    unchanged = HttpResponseNotModified(
        headers={name: response.headers[name] for name in _REPEATED if name in response.headers}
    )
    unchanged.cookies = response.cookies
    vars(unchanged)["_resource_closers"] = vars(response)["_resource_closers"]
    return unchanged
