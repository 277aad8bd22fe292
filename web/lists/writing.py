"""Writing, scheduling and correcting a list or a pool."""

import hashlib
from datetime import timedelta
from typing import Any

import orjson
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.dateformat import format as format_date

from cards.catalogue_cache import whole_catalogue
from cards.editing import get_game, require_maintainer
from cards.models import Game
from config.forms import reporting_to
from decks.list_previews import preview_dated
from deckwright.catalogue import names
from deckwright.core.problems import InputError
from deckwright.lists.shapes import Document
from deckwright.lists.versions import with_ban
from jobs.pages import long_work
from validation import services
from validation.documents import document_of
from validation.line_fields import spelling
from validation.models import Format
from validation.origins import Origin, revisions_in
from validation.rulebook_cache import rulebook_for, today
from web.lists.forms import FORMS, SiteForm
from web.lists.kinds import LISTS, Kind, format_of
from web.pages import page, throttle

_COMPLETIONS = 8
_MOST_OFFERED = 5_000  # names that a page without script carries for its browser to complete


def maintained_game(request: HttpRequest, slug: str) -> Game:
    if not request.user.is_authenticated:  # whether or not the game exists
        raise PermissionDenied
    game = get_game(request.user, slug)
    require_maintainer(request.user, game)
    return game


@page("GET", "POST")
@long_work("Reading a list for {game}", when=lambda request: request.FILES)
def write(request: HttpRequest, game: str, kind: Kind, format: str = "", slug: str = "") -> HttpResponse:
    stored = maintained_game(request, game)
    own = format_of(stored, format or request.GET.get("format"))
    origin = Origin.read(request.POST.get("origin", ""))
    if origin:  # its slug may have changed since, or it may be gone
        row = kind.find(request.user, stored, format=own, pk=origin.row_id)
    else:
        row = kind.require(request.user, stored, format, slug) if slug else None
    if request.method != "POST":
        return _opened(request, kind, own, row)
    if request.FILES:
        throttle(request, "heavy")
    form = _bound(request, kind, own, row)
    if not form.is_valid():
        return _page(request, kind, form, status=409 if form.rival else 400)
    if origin and origin.row_id and not form.instance.pk:
        messages.warning(request, f"Someone has deleted this {kind.word}. Saving yours brings it back.")
    elif _is_confirmed(request, form):
        return _saved(request, kind, form, row)
    return _previewed(request, kind, own, form.instance, form.given, form.next_origin(), form.remarks)


def _bound(request: HttpRequest, kind: Kind, format: Format, row: Any) -> SiteForm:
    for file in request.FILES.values():
        file.seek(0)  # type: ignore[union-attr]
    return FORMS[kind.model](format, row or kind.model(), request.POST, request.FILES)


def _opened(request: HttpRequest, kind: Kind, format: Format, row: Any) -> HttpResponse:
    if row:
        document, origin = document_of(row), Origin.of(row)
    else:
        row, revisions = kind.model(), revisions_in(format, kind.model)
        source = request.GET.get("from") and kind.require(
            request.user, format.game, format.slug, request.GET["from"]
        )
        document = _named(kind, format, services.next_document(format, kind.model, source or None))
        origin = Origin(document, revisions)
    if kind is LISTS and (card := whole_catalogue(format.game).get(request.GET.get("ban", ""))):
        return _previewed(request, kind, format, row, with_ban(document, card.slug), origin)
    return _page(request, kind, FORMS[kind.model].showing(format, row, document, origin))


def _named(kind: Kind, format: Format, document: Document) -> Document:
    """From today, or the first day after it on which no other starts."""
    day, taken = today(), {*kind.model.objects.filter(format=format).values_list("starts_on", flat=True)}
    while day in taken:
        day += timedelta(1)
    return document | {"name": f"{kind.title}, {format_date(day, 'F Y')}", "starts_on": day}


def _digest(document: Document) -> str:
    return hashlib.sha256(orjson.dumps(document | {"slug": ""}, option=orjson.OPT_SORT_KEYS)).hexdigest()


def _is_confirmed(request: HttpRequest, form: SiteForm) -> bool:
    """Players see nothing change unless this very document has been previewed."""
    action = request.POST.get("action")
    if action == "draft":
        return not form.instance.starts_on
    return action == "save" and form.cleaned_data["previewed"] == _digest(form.given)


def _saved(request: HttpRequest, kind: Kind, form: SiteForm, row: Any) -> HttpResponse:
    game = form.of_format.game
    try:
        saved = services.save_dated(
            actor=request.user, game=game, row=form.instance, given=form.given, revision=form.revision
        )
    except InputError as error:  # another save came in between, which may be this one's first press
        form = _bound(request, kind, form.of_format, row and kind.find(request.user, game, pk=row.pk))
        saved = form.instance
        if not (form.is_valid() and saved.pk and document_of(saved) == form.given):
            with reporting_to(form):
                if not form.errors:
                    raise error
            return _page(request, kind, form, status=409)
    if not saved.starts_on:
        messages.success(request, "Saved as a draft, with no date. Only the game’s maintainers can see it.")
    elif saved.starts_on > today():
        messages.success(
            request, f"Scheduled for {format_date(saved.starts_on, 'j F Y')}. Players can see it now."
        )
    else:
        messages.success(request, f"Published “{saved.name}”.")
    return redirect(kind.url(game.slug, saved.format.slug, saved.slug))


def _previewed(
    request: HttpRequest,
    kind: Kind,
    format: Format,
    row: Any,
    document: Document,
    origin: Origin,
    remarks: Any = (),
) -> HttpResponse:
    form = FORMS[kind.model].showing(format, row, document, origin, previewed=_digest(document))
    preview = preview_dated(actor=request.user, format=format, row=row, document=document)
    return _page(request, kind, form, preview=preview, document=document, remarks=remarks)


def _page(request: HttpRequest, kind: Kind, form: SiteForm, status: int = 200, **more: Any) -> HttpResponse:
    catalogue, format = form.catalogue, form.of_format
    definition = catalogue.definition
    offered = catalogue.cards if len(catalogue) <= _MOST_OFFERED else ()
    context = {
        "catalogue": catalogue,
        "game": format.game,
        "kind": kind,
        "format": format,
        "parents": [definition.format_name(slug) for slug in definition.lineage(format.slug)[1:]],
        "form": form,
        "row": form.instance,
        "today": today(),
        "card_names": catalogue.memo.get(
            "list spellings", lambda: [spelling(catalogue, card.slug) for card in offered]
        ),
    }
    return render(request, f"lists/write_{kind.word}.html", context | more, status=status)


@page()
def completions(request: HttpRequest, game: str) -> HttpResponse:
    catalogue = whole_catalogue(maintained_game(request, game))
    cards = names.complete(catalogue, request.GET.get("q", "")[:200], _COMPLETIONS)
    return JsonResponse(
        {"results": [{"name": spelling(catalogue, each.slug), "demo": each.demo} for each in cards]}
    )


@page()
def ban(request: HttpRequest, game: str, slug: str) -> HttpResponse:
    """Asks which list is to ban a card. That list's form then opens with the ban in it."""
    stored = maintained_game(request, game)
    catalogue = whole_catalogue(stored)
    if (card := catalogue.get(slug)) is None:
        raise Http404(f"{stored.name} has no card “{slug}”.")
    formats = []
    for format in stored.formats.all():
        rows = list(format.restriction_lists.all())
        current = next((row for row in rows if row.starts_on and row.starts_on <= today()), None)
        formats.append(
            {
                "format": format,
                "status": rulebook_for(catalogue, format.slug).status(card),
                "current": current,
                "starts_today": current and current.starts_on == today(),
                "later": [row for row in rows if not row.starts_on or row.starts_on > today()],
            }
        )
    return render(
        request, "lists/ban.html", {"catalogue": catalogue, "game": stored, "card": card, "formats": formats}
    )
