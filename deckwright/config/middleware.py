"""What happens around every request."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, HttpResponsePermanentRedirect
from django.template.loader import render_to_string
from django.urls import resolve

from deckwright.config.api.errors import error_response
from deckwright.core.limits import LIMITS
from deckwright.core.problems import InputError, refuse

Handler = Callable[[HttpRequest], HttpResponse]

API_PREFIX = "/api/v1/"
CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def api_shortcut(get_response: Handler) -> Handler:
    """Send an API request straight to its view. It uses no session, cookie, form or static file."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.path_info.startswith(API_PREFIX):
            return get_response(request)
        request.get_host()  # refuses a host that is not ours
        try:
            _check(request)
        except InputError as error:
            return error_response(error)
        if request.method == "GET" and not request.path_info.endswith("/"):
            return HttpResponsePermanentRedirect(request.get_full_path(force_append_slash=True))
        match = request.resolver_match = resolve(request.path_info)
        response = match.func(request, *match.args, **match.kwargs)
        if hasattr(response, "render"):
            response.render()
        if "HTTP_AUTHORIZATION" in request.META and "Cache-Control" not in response.headers:
            response.headers["Cache-Control"] = "private, no-cache"
        return response

    return middleware


def page_guard(get_response: Handler) -> Handler:
    """Refuse what no page could take, and give every page the content security policy."""

    def middleware(request: HttpRequest) -> HttpResponse:
        try:
            _check(request)
        except InputError as error:
            response: HttpResponse = HttpResponseBadRequest(
                render_to_string("400.html", {"problems": error.problems})
            )
        else:
            response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        return response

    return middleware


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
