"""From a bundled definition and its publisher's files to a private game."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from authoring.bundled import BundledGame, bundled_games
from authoring.imports.service import create_from_sheets, plan_new_game
from authoring.imports.uploads import finish_upload, held_uploads, hold_uploads
from cards.models import Game
from config.forms import reporting_to
from deckwright.core.problems import Problem, collecting
from jobs.pages import long_work
from web.bring.forms import NamingForm, PublishedFilesForm, free_slug
from web.bring.previews import first_cards
from web.bring.used_uploads import of_held_upload
from web.pages import page, posted


def awaiting_cards() -> list[BundledGame]:
    return [game for game in bundled_games() if not game.has_cards]


@page("GET", "POST", posts="heavy")
def start(request: HttpRequest, name: str) -> HttpResponse:
    bundled, form = _bundled(name), PublishedFilesForm(posted(request), request.FILES or None)
    if request.user.is_authenticated and form.is_valid():
        with reporting_to(form, lambda _: "sheets"):
            key = hold_uploads(actor=request.user, uploads=form.cleaned_data["sheets"])
            return redirect("bring-bundled-review", name, key)
    here = Game.objects.visible_to(request.user).filter(slug=bundled.slug).first()
    return render(request, "bring/bundled.html", {"bundled": bundled, "form": form, "here": here})


@page("GET", "POST", scope="heavy")
@login_required
@of_held_upload
@long_work("Reading your cards")
def review(request: HttpRequest, name: str, key: str) -> HttpResponse:
    bundled, uploads = _bundled(name), held_uploads(request.user, key)
    free = free_slug(bundled.slug)
    form = NamingForm(posted(request), initial={"name": bundled.name, "slug": free})
    problems: list[Problem] = []
    context: dict[str, Any] = {"bundled": bundled, "form": form, "uploads": uploads, "problems": problems}
    files = bundled.with_own_files(uploads)
    with collecting(problems):
        if form.is_valid():
            text = bundled.definition_as(**form.cleaned_data)
            game, _ = create_from_sheets(actor=request.user, text=text, uploads=files)
            finish_upload(request.user, key, game.slug)
            messages.success(request, f"{game.name} is created.")
            return redirect("manage", game.slug)
        plan = plan_new_game(bundled.definition_as(free, bundled.name), files, actor=request.user)
        problems += plan.problems
        context |= {"plan": plan, "preview": first_cards(plan)}
    return render(request, "bring/bundled_review.html", context)


def _bundled(name: str) -> BundledGame:
    if found := next((game for game in awaiting_cards() if game.slug == name), None):
        return found
    raise Http404("No game of that name comes with its rules.")
