"""A maintainer's pages: limits, the definition, images, publishing and deleting."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from authoring.games import delete_game, update_game
from authoring.imports.uploads import hold_uploads
from cards.catalogue_cache import catalogue_of
from cards.editing import get_game, require_maintainer
from cards.game_images import delete_game_image, listed_images, save_game_images
from cards.models import Game
from config.forms import reporting_to
from deckwright.core.problems import Problem, collecting, refuse
from deckwright.core.text import listed
from deckwright.sheets.bundle import Upload
from deckwright.sheets.layout import bare
from jobs.pages import is_post, long_work
from web.bring.forms import DefinitionForm, LimitsForm, UploadForm, stamp
from web.bring.limits import limits_of, with_limits
from web.bring.previews import with_lines
from web.pages import page, posted, reporting


@page("GET", "POST", posts="heavy")
@login_required
@long_work("Changing {game}", when=lambda request: request.POST.get("action") == "limits")
def overview(request: HttpRequest, game: str) -> HttpResponse:
    stored = maintained(request, game)
    limits, action = limits_of(stored.definition), request.POST.get("action")
    limits_form = limits and LimitsForm(request.POST if action == "limits" else None, initial=vars(limits))
    upload_form = UploadForm(request.POST, request.FILES) if action == "upload" else UploadForm()
    if upload_form.is_valid():
        key = hold_uploads(actor=request.user, uploads=upload_form.cleaned_data["sheets"])
        return redirect("manage-upload", game, key)
    if limits_form and limits_form.is_valid():
        with reporting_to(limits_form):
            chosen = limits_form.limits
            update_game(
                actor=request.user, game=stored, text=lambda: with_limits(stored.read_source(), chosen)
            )
            messages.success(request, "The deck rules are saved.")
            return redirect("manage", game)
    catalogue = catalogue_of(stored)
    context = {
        "catalogue": catalogue,
        "images": listed_images(catalogue),
        "image_types": "image/png,image/jpeg,image/webp,image/gif",
        "game": stored,
        "attributes": [(key, stored.definition.attribute_label(key)) for key in stored.definition.attributes],
        "limits": limits_form,
        "upload": upload_form,
    }
    return render(request, "bring/manage.html", context)


@page("POST", scope="heavy")
@login_required
@long_work("Saving images for {game}")
def images(request: HttpRequest, game: str) -> HttpResponse:
    stored, name = maintained(request, game), request.POST.get("name", "")
    with reporting(request):
        if request.POST.get("action") == "delete":
            delete_game_image(actor=request.user, game=stored, name=name)
            messages.success(request, f"Deleted {name}.")
        elif uploads := [Upload(file.name or "", file.read()) for file in request.FILES.getlist("file")]:
            names = save_game_images(actor=request.user, game=stored, uploads=uploads, name=name)
            messages.success(request, f"Saved {listed(names)}.")
        else:
            raise refuse("no_file", "Choose an image to upload.")
    return redirect("manage", game)


@page("POST")
@login_required
def publish(request: HttpRequest, game: str) -> HttpResponse:
    public = request.POST.get("public") == "yes"
    stored = update_game(actor=request.user, game=maintained(request, game), public=public)
    messages.success(request, f"{stored.name} is {'published' if public else 'private again'}.")
    return redirect("game" if public else "manage", game)


@page("GET", "POST", posts="heavy")
@login_required
@long_work("Changing {game}", when=is_post)
def definition(request: HttpRequest, game: str) -> HttpResponse:
    stored = maintained(request, game)
    form = DefinitionForm(posted(request), initial={"definition": stored.source})
    problems: list[Problem] = []
    confirmed = " ".join(request.POST.getlist("remove")).split()
    if form.is_valid():
        with collecting(problems):
            update_game(
                actor=request.user,
                game=stored,
                text=partial(_unless_saved_elsewhere, stored, form),
                convert=form.cleaned_data["convert"],
                remove_attributes=confirmed,
            )
            messages.success(request, "The definition is saved.")
            return redirect("manage-definition", game)
    context: dict[str, Any] = {
        "catalogue": catalogue_of(stored),
        "editor": form,
        "stamp": stamp(stored),
        "faults": with_lines(problems, form),
    }
    lossy = any(each.code == "values_would_change" for each in problems)
    losing = [bare(each.field or "") for each in problems if each.code == "values_would_be_lost"]
    context |= {"offers_conversion": lossy, "losing": losing, "confirmed": confirmed}
    return render(request, "bring/definition.html", context)


def _unless_saved_elsewhere(game: Game, form: DefinitionForm) -> str:
    if form.cleaned_data["based_on"] != stamp(game):
        message = "The definition was saved elsewhere since you opened it. Save again to replace that."
        raise refuse("stale_definition", message)
    return form.cleaned_data["definition"]


@page("POST")
@login_required
@long_work("Deleting {game}")
def delete(request: HttpRequest, game: str) -> HttpResponse:
    stored = maintained(request, game)
    with reporting(request):
        if request.POST.get("slug", "").strip() != game:
            raise refuse("not_confirmed", f"Nothing was deleted. To delete the game, type “{game}”.")
        delete_game(actor=request.user, game=stored)
        messages.success(request, f"{stored.name} is deleted.")
        return redirect("home")
    return redirect("manage", game)


def maintained(request: HttpRequest, slug: str) -> Game:
    game = get_game(request.user, slug)
    require_maintainer(request.user, game)
    return game
