"""A sheet's next version: preview it, answer what it raises, and apply it.

Each button keeps its answer beside the upload and redirects, so Back and reload only ever read.
"""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from authoring.imports.service import LONGEST_RELEASE_NAME, Plan, apply_import, plan_import
from authoring.imports.uploads import finish_upload, held_uploads, keep_answers, kept_answers
from cards.catalogue_cache import catalogue_of
from cards.models import Game
from deckwright.core.problems import InputError, Problem
from deckwright.sheets.stored import StoredCard
from jobs.pages import is_post, long_work
from web.bring.change_groups import change_groups
from web.bring.column_menus import column_menus, unfilled_attributes
from web.bring.forms import ReadingForm
from web.bring.manage import maintained
from web.bring.previews import questions
from web.bring.sheet_menus import SheetMenu, sheet_menus
from web.bring.upload_answers import NEED_THE_PLAN, UploadAnswers
from web.bring.used_uploads import of_held_upload
from web.pages import page, reporting, throttle

# The page has controls in place of these notes.
_ANSWERED_HERE = ("maybe_renamed", "maybe_renumbered", "cards_kept", "cards_brought_back", "not_retired")
_LOOK_AGAIN = "Nothing was applied. This is the new preview: check it, and apply again."


def _needs_plan(request: HttpRequest) -> bool:
    return not is_post(request) or request.POST.get("action") in ("apply", *NEED_THE_PLAN)


@page("GET", "POST")
@login_required
@of_held_upload
@long_work("Importing cards into {game}", when=_needs_plan)
def next_version(request: HttpRequest, game: str, key: str) -> HttpResponse:
    stored = maintained(request, game)
    answers = UploadAnswers(**kept_answers(request.user, key))
    _forget_deleted_cards(stored, answers)
    if request.method == "POST":
        return _answer(request, stored, key, answers)
    throttle(request, "heavy")
    uploads = held_uploads(request.user, key)
    plan = plan_import(stored, uploads, answers.options)
    if any(problem.code == "unknown_column" for problem in plan.problems):  # its sheet is now left out
        headings = {column.heading for column in plan.columns}
        answers.roles = {heading: role for heading, role in answers.roles.items() if heading in headings}
        keep_answers(request.user, key, asdict(answers))
        plan = plan_import(stored, uploads, answers.options)
    context = {
        "sheet_menus": list(map(_sending_changes, sheet_menus(uploads, stored.definition, answers.options))),
        "catalogue": catalogue_of(stored),
        "uploads": uploads,
        **_preview(request, stored, plan, answers),
    }
    response = render(request, "bring/next_version.html", context)
    response.headers["Cache-Control"] = "private, no-cache"
    return response


def _answer(request: HttpRequest, game: Game, key: str, answers: UploadAnswers) -> HttpResponse:
    data, action = request.POST, request.POST.get("action", "")
    revision, _, seen = data.get("previewed", "").partition(" ")
    answers.take_reading(data)
    is_as_seen = seen == answers.digest and revision.isascii() and revision.isdecimal() and len(revision) < 20
    answers.take_ticks(data)
    answers.take_button(data)
    if action == "forget":
        answers = UploadAnswers(release=answers.release)
    elif action == "pair" and not (data.get("old") and data.get("new")):
        messages.error(request, "Choose both a card that is gone and a new row.")
    elif action in NEED_THE_PLAN:
        throttle(request, "heavy")
        answers.take_all(action, plan_import(game, held_uploads(request.user, key), answers.options))
    keep_answers(request.user, key, asdict(answers))
    if action == "apply" and not is_as_seen:
        messages.warning(request, f"Your choices have changed since the preview. {_LOOK_AGAIN}")
    elif action == "apply" and _apply(request, game, key, answers, int(revision)):
        return redirect("manage", game.slug)
    return redirect(_address(request, game, key))


def _apply(request: HttpRequest, game: Game, key: str, answers: UploadAnswers, revision: int) -> bool:
    throttle(request, "heavy")
    uploads = held_uploads(request.user, key)
    try:
        plan = apply_import(
            actor=request.user,
            game=game,
            uploads=uploads,
            options=answers.options,
            based_on=revision,
            release=answers.release,
        )
    except InputError as error:
        kept_answers(request.user, key)  # what changed the game may be this upload, at a first click
        if error.problems[0].code == "stale_preview":
            messages.warning(request, f"{game.name} has changed since the preview. {_LOOK_AGAIN}")
        else:
            with reporting(request):
                raise
        return False
    finish_upload(request.user, key, game.slug)
    messages.success(request, " ".join(plan.summary()) if plan.changes_anything else "Nothing changed.")
    return True


def _address(request: HttpRequest, game: Game, key: str) -> str:
    """The preview again, at the group and page of the button that was pressed."""
    data = request.POST
    pressed = {"pair": "likely", "unpair": "renamed", "renumber": "renumbered", "keep-number": "renumbered"}
    actions = {"pair": "renamed", "pair-all": "renamed", "renumber-all": "renumbered"}
    actions |= {"retire-all": "gone", "retire-none": "gone"}
    group, _, number = data.get("go", "").partition(" ")
    group = group or next(
        (pressed[name] for name in pressed if name in data), actions.get(data.get("action", ""), "")
    )
    if not number and group == request.GET.get("show"):
        number = request.GET.get("page", "")
    query = {name: value for name, value in (("show", group), ("page", number)) if value}
    return reverse("manage-upload", args=[game.slug, key], query=query, fragment=group or None)


def _forget_deleted_cards(game: Game, answers: UploadAnswers) -> None:
    if answers.same_cards or answers.retire:
        slugs = {
            *game.cards.values_list("slug", flat=True),
            *game.former_slugs.values_list("slug", flat=True),
        }
        answers.same_cards = {slug: label for slug, label in answers.same_cards.items() if slug in slugs}
        answers.retire = [slug for slug in answers.retire if slug in slugs]


def _sending_changes(menu: SheetMenu) -> SheetMenu:
    """The option that is shown sends nothing, so that only a change counts as an answer."""
    return replace(
        menu, options=[("" if shown else value, label, shown) for value, label, shown in menu.options]
    )


def _named(cards: list[StoredCard]) -> list[tuple[str, str]]:
    """Each card's slug, with a name that tells it from the others."""
    counts = Counter(card.values["name"] for card in cards)
    pairs = sorted((card.values["name"], card.values["slug"]) for card in cards)
    return [(slug, f"{name} ({slug})" if counts[name] > 1 else name) for name, slug in pairs]


def _preview(request: HttpRequest, game: Game, plan: Plan, answers: UploadAnswers) -> dict[str, Any]:
    problems: Sequence[Problem] = plan.problems
    plan.notes = [note for note in plan.notes if note.code not in _ANSWERED_HERE]
    menus = column_menus(game.definition, plan.columns, answers.roles)
    context = {
        "plan": plan,
        "problems": problems,
        "questions": questions(ReadingForm(answers.reading), problems),
        "answers": answers,
        "has_answers": answers.digest != UploadAnswers().digest,
        "previewed": f"{plan.revision} {answers.digest}",
        "menus": menus,
        "new_columns": sum(menu.is_new for menu in menus),
        "unfilled": unfilled_attributes(game.definition, plan.columns),
        "longest_release_name": LONGEST_RELEASE_NAME,
    }
    if problems:
        return context
    shown, number = request.GET.get("show", ""), request.GET.get("page", "")
    return context | {
        "groups": change_groups(plan, answers.same_cards, shown, number),
        "retiring": set(answers.retire),
        "retired_count": sum(plan.writes.retired.values()),
        "open_renumberings": sum(each.is_likely and not each.is_accepted for each in plan.renumberings),
        "old_cards": _named(plan.gone) if plan.new else [],
        "new_rows": [(json.dumps(plan.labels[card]), plan.labels[card]) for card in plan.new if plan.gone],
    }
