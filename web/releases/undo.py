"""Previewing an undo, and applying it."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from cards.editing import require_maintainer
from cards.history.lines import Wording
from cards.history.undo import undo_release
from cards.history.undo_plan import Reversal, plan_undo
from config.api.pagination import whole_number
from config.forms import reporting_to
from jobs.pages import long_work
from web.pages import page, posted
from web.releases.forms import ReleaseForm
from web.releases.notes import history_for

_SHOWN = 300  # cards in each group; a form takes 1,000 fields at most
_GROUPS = {
    "revert": ("Changed back", ""),
    "restore": ("Brought back", "Decks that a merge moved stay with the card that they were moved to."),
    "retire": ("Retired", "The release added these, and decks hold them. They stay in those decks."),
    "delete": ("Deleted", "The release added these, and no deck holds them."),
}


@page("GET", "POST", scope="heavy")
@login_required
@long_work("Undoing a release of {game}")
def undo(request: HttpRequest, game: str, number: int) -> HttpResponse:
    history = history_for(request, game)
    require_maintainer(request.user, history.game)
    release = history.release(number)
    if done := getattr(release, "undone_by", None):
        messages.info(request, f"“{release}” has been undone, by this release.")
        return redirect("release", game, done.number)
    form, ticked = ReleaseForm(posted(request)), request.POST.getlist("overwrite")
    if form.is_valid():
        with reporting_to(form):
            done, _ = undo_release(
                actor=request.user,
                release=release,
                clashes="overwrite" if "overwrite_all" in request.POST else "keep",
                overwrite=ticked,
                last_change=whole_number(request.POST, "last_change", 0, least=0),
                given=form.cleaned_data,
            )
            messages.success(request, f"“{release}” is undone.")
            return redirect("release", game, done.number)
    plan, wording = plan_undo(release), history.wording
    groups = [
        {"heading": heading, "help": words, **_group(own, wording)}
        for action, (heading, words) in _GROUPS.items()
        if (own := [each for each in plan.steps if each.action == action])
    ]
    context = {
        "catalogue": history.catalogue,
        "release": release,
        "last_change": plan.last_change,
        "groups": groups,
        "clashes": _group(plan.clashes, wording),
        "blocked": _group(plan.blocked, wording),
        "ticked": ticked,
        "form": form,
    }
    return render(request, "releases/undo.html", context)


def _group(reversals: list[Reversal], wording: Wording) -> dict[str, Any]:
    cards = [each.worded(wording) for each in reversals[:_SHOWN]]
    return {"cards": cards, "count": len(reversals), "more": len(reversals) - len(cards)}
