"""What every page's view shares: the throttle, and turning a refusal into words."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, TypeVar, cast

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import render

from cards.languages import remember_language
from config.api.throttling import COUNTED
from config.rate_limits import client_of, seconds_to_wait
from decks.models import ATTEMPT_LENGTH
from deckwright.core.problems import Conflict, InputError, Problem

View = TypeVar("View", bound=Callable[..., HttpResponseBase])

_MOST_MESSAGES = 10


def page(*methods: str, scope: str = "api", posts: str = "") -> Callable[[View], View]:
    """Make a view a page that takes these methods (GET by default) and counts against a rate limit.

    `posts` is another scope for its POST requests. An `InputError` that the view lets out becomes
    our 400 page, or 409 for a `Conflict`. A visitor who is refused permission is asked to sign in.
    """
    allowed = list(methods or ["GET"])
    allowed += ["HEAD"] if "GET" in allowed else []

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if request.method not in allowed:
                return _wrong_method(request, allowed)
            try:
                if COUNTED not in request.META:
                    throttle(request, posts if posts and request.method == "POST" else scope)
                response = view(request, *args, **kwargs)
                remember_language(request, response)
                return response
            except Throttled as error:
                return _too_many(request, error.seconds)
            except PermissionDenied:
                if request.user.is_authenticated or wants_fragment(request):
                    raise
                sender = request.headers.get("Referer", "/")  # the sign-in page checks where this leads
                return redirect_to_login(sender if request.method == "POST" else request.get_full_path())
            except InputError as error:
                status = 409 if isinstance(error, Conflict) else 400
                return render(
                    request, "400.html", {"problems": error.problems, "code": status}, status=status
                )

        return cast(View, guarded)

    return decorate


class Throttled(Exception):
    def __init__(self, seconds: int) -> None:
        self.seconds = seconds


def throttle(request: HttpRequest, scope: str) -> None:
    """Count a request in a scope; for a page that is slow only some of the time."""
    if seconds := seconds_to_wait(scope, client_of(request)):
        raise Throttled(seconds)


@contextmanager
def reporting(request: HttpRequest) -> Iterator[None]:
    """Show a refusal raised inside as messages on the next page, and carry on."""
    try:
        yield
    except InputError as error:
        for problem in error.problems[:_MOST_MESSAGES]:
            messages.error(request, problem.detail)


def posted(request: HttpRequest) -> QueryDict | None:
    """A form's data: None unless it was sent, so that even an empty one is checked."""
    return request.POST if request.method == "POST" else None


def attempt_of(request: HttpRequest) -> str:
    """What `{% attempt %}` put in a form. A form that is sent twice sends the same."""
    return re.sub(r"[^0-9a-z-]", "", request.POST.get("attempt", ""))[:ATTEMPT_LENGTH]


def wants_fragment(request: HttpRequest) -> bool:
    """True for htmx's requests, but for the one that rebuilds a whole page after Back."""
    return "HX-Request" in request.headers and "HX-History-Restore-Request" not in request.headers


def _wrong_method(request: HttpRequest, allowed: list[str]) -> HttpResponse:
    problem = Problem("method_not_allowed", "Nothing was done. Go back to the page and use its button again.")
    response = render(request, "400.html", {"problems": [problem], "code": 405}, status=405)
    response.headers["Allow"] = ", ".join(allowed)
    return response


def _too_many(request: HttpRequest, seconds: int) -> HttpResponse:
    context: dict[str, Any] = {"seconds": seconds}
    if request.method == "POST" and not wants_fragment(request):
        # A password is never written into a page, and a page cannot hold a file.
        has_password = any("password" in name for name in request.POST)
        kept = [name for name in request.POST if "password" not in name and name != "csrfmiddlewaretoken"]
        context["typed"] = [(name, value) for name in kept for value in request.POST.getlist(name)]
        context["withheld"] = "password" if has_password else "file" if request.FILES else ""
    response = render(request, "429.html", context, status=429)
    response.headers["Retry-After"] = str(seconds)
    return response
