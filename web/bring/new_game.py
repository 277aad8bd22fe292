"""From an uploaded sheet to a private game. Until it is created, the choices live only in the form."""

import json
from contextlib import suppress
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from authoring.imports.service import ROLES, Options, Upload, create_from_sheets, infer_game, plan_new_game
from authoring.imports.uploads import finish_upload, held_uploads, hold_uploads
from config.forms import reporting_to
from deckwright.core.problems import InputError, Problem, collecting
from deckwright.definition import read_definition
from deckwright.definition_checks import check_definition
from deckwright.sheets.inference import Choice
from jobs.pages import is_post, long_work
from web.bring.bundled import awaiting_cards
from web.bring.column_menus import chosen_roles
from web.bring.forms import DefinitionForm, NewGameForm, ReadingForm, StartForm, free_slug
from web.bring.limits import with_limits
from web.bring.previews import first_cards, questions, with_lines
from web.bring.sheet_menus import chosen_readings, sheet_menus
from web.bring.used_uploads import of_held_upload
from web.pages import page, posted

_STAND_IN = "game"  # the slug and name to read a sheet under, while the form's own are at fault


@page("GET", "POST", posts="heavy")
@long_work("Reading your files", when=lambda request: is_post(request) and request.user.is_authenticated)
def start(request: HttpRequest) -> HttpResponse:
    form = StartForm(posted(request), request.FILES or None)
    if request.user.is_authenticated and form.is_valid():
        uploads = form.cleaned_data["sheets"]
        with reporting_to(form, lambda _: "sheets"):
            _require_readable(uploads)
            address = reverse("bring-review", args=[hold_uploads(actor=request.user, uploads=uploads)])
            return redirect(f"{address}?{urlencode({'name': form.cleaned_data['name']})}")
    return render(request, "bring/start.html", {"form": form, "bundled_games": awaiting_cards()})


@page("GET", "POST", scope="heavy")
@login_required
@of_held_upload
@long_work("Reading your cards")
def review(request: HttpRequest, key: str) -> HttpResponse:
    uploads = held_uploads(request.user, key)
    name = request.GET.get("name") or uploads[0].name.rpartition(".")[0]
    form = NewGameForm(posted(request) or {"name": name, "slug": free_slug(name)})
    action = request.POST.get("action") if form.is_valid() else None
    given, options = form.cleaned_data, _options(request)
    naming = {"slug": given.get("slug", _STAND_IN), "name": given.get("name", _STAND_IN)}
    problems: list[Problem] = []
    context: dict[str, Any] = {"form": form, "uploads": uploads}
    with collecting(problems):
        inferred = infer_game(uploads, options=options, **naming)
        context["columns"] = _with_roles(inferred.columns, options)
        text = with_limits(read_definition(inferred.text), form.limits)
        if action == "edit":
            context = {"editor": DefinitionForm(initial={"definition": text}), "key": key}
            return render(request, "bring/definition.html", {**context, "questions": questions(form, [])})
        if action == "create":
            return _create(request, key, text, uploads, options)
    if "columns" in context:
        context |= _previewed(request, text, uploads, options, problems)
    elif options.roles:  # the corrections are at fault, so they must stay in view
        with suppress(InputError):
            plain = infer_game(uploads, options=replace(options, roles={}), **naming)
            context["columns"] = _with_roles(plain.columns, options)
    context |= {"problems": problems, "questions": questions(form, problems)}
    context["sheet_menus"] = sheet_menus(uploads, None, options)
    return render(request, "bring/review.html", context)


@page("GET", "POST", scope="heavy")
@login_required
@of_held_upload
@long_work("Reading your cards", when=is_post)
def definition(request: HttpRequest, key: str) -> HttpResponse:
    if request.method != "POST":
        return redirect("bring-review", key)
    uploads, options = held_uploads(request.user, key), _options(request)
    editor = DefinitionForm(request.POST)
    faults: list[Problem] = []  # in the definition
    problems: list[Problem] = []  # in the sheet, as the definition reads it
    context: dict[str, Any] = {"editor": editor, "key": key, "problems": problems}
    if editor.is_valid():
        with collecting(faults):
            text = check_definition(editor.cleaned_data["definition"]).text
            if request.POST.get("action") == "create":
                with collecting(problems):
                    return _create(request, key, text, uploads, options)
            context |= _previewed(request, text, uploads, options, problems)
    context["questions"] = questions(ReadingForm(request.POST), problems)
    return render(request, "bring/definition.html", {**context, "faults": with_lines(faults, editor)})


def _require_readable(uploads: list[Upload]) -> None:
    """Refuse files that no answer on the next page could put right."""
    try:
        infer_game(uploads, slug=_STAND_IN, name=_STAND_IN, options=Options())
    except InputError as error:
        if not questions(ReadingForm(), error.problems) and not _may_be_read(uploads, error):
            raise


def _may_be_read(uploads: list[Upload], error: InputError) -> bool:
    """Whether it could help to read a sheet another way, or to leave one of several out."""
    is_of_shape = error.problems[0].code in ("no_header", "transposed")
    return is_of_shape or len(sheet_menus(uploads, None, Options())) > 1


def _options(request: HttpRequest) -> Options:
    form = ReadingForm(request.POST)
    roles = {heading: role for heading, role in chosen_roles(request.POST).items() if role in ROLES}
    return Options(
        roles=roles, sheets=chosen_readings(request.POST), **(form.cleaned_data if form.is_valid() else {})
    )


def _with_roles(columns: list[Choice], options: Options) -> list[tuple[Choice, list[tuple[str, str, bool]]]]:
    """Each column with its menu. A value holds the heading as JSON, which a browser sends back unchanged."""

    def menu(column: Choice) -> list[tuple[str, str, bool]]:
        chosen, heading = options.roles.get(column.heading, column.role), json.dumps(column.heading)
        return [(f"{role} {heading}", label, role == chosen) for role, label in ROLES.items()]

    return [(column, menu(column)) for column in columns]


def _previewed(
    request: HttpRequest, text: str, uploads: list[Upload], options: Options, problems: list[Problem]
) -> dict[str, Any]:
    plan = plan_new_game(text, uploads, options, actor=request.user)
    problems.extend(problem for problem in plan.problems if problem not in problems)
    return {"plan": plan, "preview": first_cards(plan)}


def _create(
    request: HttpRequest, key: str, text: str, uploads: list[Upload], options: Options
) -> HttpResponse:
    game, _ = create_from_sheets(actor=request.user, text=text, uploads=uploads, options=options)
    finish_upload(request.user, key, game.slug)
    messages.success(request, f"{game.name} is created.")
    return redirect("manage", game.slug)
