"""Removing an attribute, after a warning."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from authoring.attribute_removal import plan_removal, remove_attribute
from cards.catalogue_cache import catalogue_of
from deckwright.core.problems import Conflict
from jobs.pages import long_work
from web.bring.manage import maintained
from web.pages import page


@page("GET", "POST", scope="heavy")
@login_required
@long_work("Removing an attribute of {game}")
def remove(request: HttpRequest, game: str) -> HttpResponse:
    stored, key = maintained(request, game), request.GET.get("attribute", "")
    if request.method == "POST" and key in stored.definition.attributes:
        try:
            warned = request.POST.get("confirmation", "")
            removal = remove_attribute(actor=request.user, game=stored, key=key, warned=warned)
        except Conflict:
            messages.warning(request, f"{stored.name} has changed, so nothing was removed. Read this again.")
            return redirect(request.get_full_path())
        messages.success(request, f"The attribute {removal.label} is removed.")
        return redirect("manage", game)
    is_held = key in stored.definition.attributes
    context = {
        "catalogue": catalogue_of(stored),
        "game": stored,
        "key": key,
        "removal": plan_removal(actor=request.user, game=stored, key=key) if is_held else None,
    }
    return render(request, "bring/remove_attribute.html", context)
