"""Which language a request wants its cards in."""

from contextlib import suppress

from django.http import HttpRequest, HttpResponseBase
from django.utils.cache import patch_vary_headers
from django.utils.text import capfirst
from django.utils.translation import get_language_info

from deckwright.catalogue import Catalogue
from deckwright.core.problems import InputError
from deckwright.drafts.cards import read_language

PARAMETER = "lang"
COOKIE = "card_language"
_YEAR = 365 * 24 * 60 * 60


def asked_language(request: HttpRequest, catalogue: Catalogue) -> Catalogue:
    """For the API: the cards as `?lang=` asks. In a game with a field of that name, it stays a filter."""
    code = request.GET.get(PARAMETER) if request.META.get("QUERY_STRING") else None  # parsing costs
    return catalogue.in_language(code) if code and not catalogue.fields.find(PARAMETER) else catalogue


def in_language_of(request: HttpRequest, catalogue: Catalogue) -> Catalogue:
    """For pages: the cards in the language that the address names, or else the visitor last chose."""
    return catalogue.in_language(code) if (code := chosen_language(request)) else catalogue


def chosen_language(request: HttpRequest) -> str:
    return request.GET.get(PARAMETER) or request.COOKIES.get(COOKIE, "")


def remember_language(request: HttpRequest, response: HttpResponseBase) -> None:
    """Also tells caches that a page depends on the choice."""
    patch_vary_headers(response, ["Cookie"])
    with suppress(InputError):
        code = read_language(request.GET.get(PARAMETER, ""))
        response.set_cookie(COOKIE, code, _YEAR, samesite="Lax", secure=request.is_secure(), httponly=True)


def language_name(code: str) -> str:
    """In the language itself."""
    try:
        info = get_language_info(code)
    except KeyError:
        return code
    return capfirst(info["name_local"]) + ("" if info["code"] == code else f" ({code})")
