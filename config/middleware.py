"""What happens around every request."""

import logging
from collections.abc import Callable
from functools import lru_cache

from django.core.exceptions import ObjectDoesNotExist
from django.db import IntegrityError, InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.template.loader import render_to_string
from django.urls import resolve

from config.admission import Busy
from config.api.errors import CLASH, error_response, note_vanished
from config.api.ignored_fields import say_what_was_ignored
from config.conditional import tag_for
from config.full_disk import full_disk_page, is_full_disk
from config.image_hosts import image_sources
from deckwright.core.limits import LIMITS
from deckwright.core.problems import VANISHED, Conflict, InputError, refuse

Handler = Callable[[HttpRequest], HttpResponse]

logger = logging.getLogger(f"deckwright.{__name__}")
_resolve = lru_cache(maxsize=512)(resolve)

_MOST_REREADS = 2
_OWN_IMAGES = "img-src 'self' data:"
API_PREFIX = "/api/v1/"
CONTENT_SECURITY_POLICY = (
    f"default-src 'self'; {_OWN_IMAGES}; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def api_shortcut(get_response: Handler) -> Handler:
    """Send an API request straight to its view. It uses no session, cookie, form or static file."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.path_info.startswith(API_PREFIX):
            return get_response(request)
        # For links to other pages. `get_host` also refuses a host that is not ours.
        vars(request)["origin"] = f"{request.scheme}://{request.get_host()}"
        try:
            _check(request)
        except InputError as error:
            return error_response(error)
        is_read = request.method in ("GET", "HEAD")
        if is_read and not request.path_info.endswith("/"):
            return HttpResponsePermanentRedirect(request.get_full_path(force_append_slash=True))
        match = request.resolver_match = _resolve(request.path_info)
        response = _answer(request, lambda request: match.func(request, *match.args, **match.kwargs))
        if hasattr(response, "render"):
            response.render()
        if not is_read:
            say_what_was_ignored(request, response)
        if "Cache-Control" not in response.headers:
            response.headers["Cache-Control"] = "private, no-cache"
            if is_read and response.status_code == 200 and not response.streaming:
                response.headers["ETag"] = tag_for(response.content)
        return response

    return middleware


class PageGuard:
    """Refuse what no page could take, and give every page the content security policy."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        try:
            _check(request)
        except InputError as error:
            response = _refusal(error)
        else:
            response = _answer(request, self.get_response)
        response.headers.setdefault("Content-Security-Policy", page_policy())
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        """What a view let out: mostly in the admin, when data changed between a form's check and its save."""
        if is_full_disk(error):
            return full_disk_page(error)
        if isinstance(error, Busy):
            return _unavailable(str(error))
        if isinstance(error, OperationalError | InterfaceError):
            logger.error("The database cannot be reached: %s", error)
            return _unavailable("The database cannot be reached just now. Try again in a moment.")
        if isinstance(error, ObjectDoesNotExist):
            note_vanished(request)
            return HttpResponse(render_to_string("404.html", {"exception": VANISHED}, request), status=404)
        if isinstance(error, IntegrityError):
            return _refusal(CLASH)
        return _refusal(error) if isinstance(error, InputError) else None


def page_policy() -> str:
    return CONTENT_SECURITY_POLICY.replace(_OWN_IMAGES, _OWN_IMAGES + image_sources())


def _answer(request: HttpRequest, view: Handler) -> HttpResponse:
    """A read that a deletion overtook is run again, so that a list goes without the row and does not fail."""
    response = view(request)
    for _ in range(_MOST_REREADS):
        if not (vars(request).pop("lost_a_row", False) and request.method in ("GET", "HEAD")):
            break
        response = view(request)
    return response


def _refusal(error: InputError) -> HttpResponse:
    page = render_to_string("400.html", {"problems": error.problems})
    return HttpResponse(page, status=409 if isinstance(error, Conflict) else 400)


def _unavailable(reason: str) -> HttpResponse:
    page = render_to_string("503.html", {"reason": reason})
    return HttpResponse(page, status=503, headers={"Retry-After": "2"})


def _check(request: HttpRequest) -> None:
    if "\x00" in request.path_info:
        raise refuse("null_byte", "The address holds a NUL byte; remove it.")
    if "%00" in (query := request.META.get("QUERY_STRING", "")) or "\x00" in query:
        for name, values in request.GET.lists():
            for value in (*values, name):
                if "\x00" in value:
                    message = "This holds a NUL byte; remove it."
                    raise refuse(
                        "null_byte", message, field=name.replace("\x00", ""), position=value.index("\x00")
                    )
    if (length := request.META.get("CONTENT_LENGTH") or "").isdecimal():
        LIMITS.enforce("upload_bytes", int(length), "The request has {} bytes")
