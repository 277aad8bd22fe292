"""A game's releases, one release with its form, and a card's history."""

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from cards.editing import can_edit, get_game, require_maintainer
from cards.history.notes import History, Note, summary_of
from cards.history.releases import save_release, version_of
from cards.languages import in_language_of
from cards.models import Release
from cards.redirects import to_current_slug
from config.api.views import download
from config.forms import reporting_to
from decks.exports import print_cards
from deckwright.core.card import Card
from deckwright.core.limits import LIMITS
from deckwright.core.problems import refuse
from deckwright.query.fields import CHANGED
from jobs.pages import long_work
from web.pages import page, posted
from web.releases.forms import ReleaseForm

_RELEASES_A_PAGE = 20
_CARDS_A_PAGE = 200
_STEPS_A_PAGE = 50
_NAMED_CARDS = 6


def history_for(request: HttpRequest, game: str) -> History:
    return History(request.user, get_game(request.user, game))


@page()
def releases(request: HttpRequest, game: str) -> HttpResponse:
    history = history_for(request, game)
    shown = Paginator(history.releases(), _RELEASES_A_PAGE).get_page(request.GET.get("page"))
    rows = []
    for each in shown:
        notes = history.notes(each)
        rows.append((each, summary_of(notes), [note.name for note in notes[:_NAMED_CARDS]], len(notes)))
    context = {"catalogue": history.catalogue, "page": shown, "rows": rows}
    return render(
        request, "releases/list.html", context | {"maintains": can_edit(request.user, history.game)}
    )


@page("GET", "POST")
def release(request: HttpRequest, game: str, number: int) -> HttpResponse:
    if request.method == "POST" and not request.user.is_authenticated:
        return redirect_to_login(request.path)
    history = history_for(request, game)
    if request.method == "POST":
        require_maintainer(request.user, history.game)
    found = history.release(number)
    form = ReleaseForm(posted(request), initial={"name": found.name, "notes": found.notes})
    if form.is_valid():
        with reporting_to(form):
            publish, based_on = "publish" in request.POST, request.POST.get("based_on", "")
            save_release(
                actor=request.user, release=found, given=form.cleaned_data, publish=publish, based_on=based_on
            )
            messages.success(request, f"“{found}” is {'published' if publish else 'saved'}.")
            return redirect("release", game, number)
    notes = history.notes(found)
    shown = Paginator(notes, _CARDS_A_PAGE).get_page(request.GET.get("page"))
    printed = len(_to_print(history, notes))
    context = {
        "catalogue": history.catalogue,
        "release": found,
        "summary": summary_of(notes),
        "authors": history.authors(found),
        "page": shown,
        "rows": [{"note": note, "card": history.card(note.card_id)} for note in shown],
        "printed": printed,
        "since": _since(history, found),
        "fits_one_print": printed <= LIMITS.printed_cards,
        "form": form if can_edit(request.user, history.game) else None,
        "version": version_of(found),
    }
    return render(request, "releases/release.html", context)


@page(scope="heavy")
@long_work("Printing a release of {game}")
def printed(request: HttpRequest, game: str, number: int) -> HttpResponse:
    history = history_for(request, game)
    if not (cards := _to_print(history, history.notes(history.release(number)))):
        raise refuse("nothing_to_print", "This release left no card that needs printing.")
    catalogue = in_language_of(request, history.catalogue)
    cards = [catalogue.cards[row] for row in sorted(catalogue.rows[card.slug] for card in cards)]
    file = print_cards(catalogue, cards, request.GET.get("paper", "a4"))
    return download(file.content, file.content_type, f"{game}-release-{number}.pdf")


@page()
def card_history(request: HttpRequest, game: str, slug: str) -> HttpResponse:
    history = history_for(request, game)
    if (card := history.catalogue.get(slug)) is None:
        raise Http404(f"{history.game.name} has no card “{slug}”.")
    if card.slug != slug:
        return to_current_slug(request, card)
    shown = Paginator(history.of_card(card.id), _STEPS_A_PAGE).get_page(request.GET.get("page"))
    return render(
        request, "releases/card.html", {"catalogue": history.catalogue, "card": card, "page": shown}
    )


def _since(history: History, release: Release) -> str:
    """The search for what this release and later ones changed, unless an attribute has taken its word."""
    day = history.first_day(release)
    return f"{CHANGED.key}>={day}" if day and not history.catalogue.fields.find(CHANGED.key) else ""


def _to_print(history: History, notes: list[Note]) -> list[Card]:
    cards = (history.card(note.card_id) for note in notes if note.needs_printing)
    return [card for card in cards if card and not card.retired]
