"""Finding a card without knowing its game."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cards.every_game import search_every_game
from deckwright.core.problems import InputError
from web.pages import page

_PAGE_SIZE = 30


@page(scope="heavy")
def search(request: HttpRequest) -> HttpResponse:
    context: dict[str, Any] = {"q": (text := request.GET.get("q", "").strip())}
    try:
        if text:
            found = search_every_game(request.user, text)
            context["page"] = Paginator(found, _PAGE_SIZE).get_page(request.GET.get("page"))
    except InputError as error:
        context["error"] = error
    return render(request, "browse/every_game.html", context, status=400 if "error" in context else 200)
