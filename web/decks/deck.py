"""A stored deck's page, and what can be done from it."""

from collections.abc import Mapping
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.cache import patch_vary_headers

from cards.catalogue_cache import catalogue_of, is_public_game
from cards.face_images import png_url
from cards.languages import in_language_of
from cards.models import Game
from config.api.views import download
from decks import services
from decks.art import shown_printing
from decks.exports import PRINTED, closed_game_exports, export_deck, export_menu, require_exportable
from decks.models import Deck, Visibility
from decks.offered import choices_in_words
from decks.stored import list_of, with_lists
from decks.translated import with_cards_of
from deckwright.catalogue import Catalogue
from deckwright.deck_files import parsed
from deckwright.decklist.deck import DeckList
from deckwright.decklist.line_notes import values_note
from jobs.pages import long_work
from validation.rulebook_cache import rulebook_for
from web.decks.charts import charts_of
from web.decks.draws import DrawsForm
from web.decks.notes import render_notes
from web.decks.sections import size_of, zones_of
from web.decks.verdicts import faults_of, meters_of
from web.lists.deck_dates import DayForm, coming_faults
from web.pages import page, reporting, throttle, wants_fragment


def _audiences(game: Game) -> dict[Visibility, str]:
    anyone = "Anyone" if game.is_public else "Any maintainer or tester"
    return {
        Visibility.PRIVATE: "Only you can see this deck.",
        Visibility.UNLISTED: f"{anyone} with the link can see this deck.",
        Visibility.PUBLIC: f"{anyone} can find this deck.",
    }


@page()
def show(request: HttpRequest, key: str) -> HttpResponse:
    day_form = DayForm(request.GET)
    [(deck, cards, verdict)] = with_lists([services.get_deck_to_read(request.user, key)], day_form.day)
    if deck.game_is_closed:
        return _bare_list(request, deck, cards)
    catalogue = in_language_of(request, catalogue_of(deck.game))
    cards = with_cards_of(catalogue, cards)
    form = DrawsForm(catalogue, request.GET.dict())
    context: dict[str, Any] = {
        "catalogue": catalogue,
        "deck": deck,
        "draws_form": form,
        "draws": form.answer(cards),
    }
    if wants_fragment(request):
        response = render(request, "decks/draws_answer.html", context)
    else:
        faults = faults_of(catalogue, verdict)
        context |= {
            "size": size_of(catalogue, cards),
            "zones": [zone for zone in zones_of(catalogue, cards) if zone.copies],
            "as_faces": request.GET.get("view") == "faces",
            "has_demo": any(entry.card.demo for entry in cards.entries),
            "verdict": verdict,
            "day_form": day_form,
            "coming": None if day_form.day else coming_faults(catalogue, cards, verdict),
            "choices": choices_in_words(rulebook_for(catalogue, cards.format), cards),
            "faults": faults,
            "flagged": {card for fault in faults if fault.tone == "bad" for card in fault.cards},
            "meters": meters_of(verdict, catalogue.definition.choices),
            "charts": charts_of(catalogue, cards),
            "notes": render_notes(deck.notes),
            "exports": export_menu(catalogue),
            "printed": PRINTED,
            "picture": cards.entries
            and request.build_absolute_uri(
                png_url(catalogue, cards.entries[0].card, shown_printing(cards.entries[0]))
            ),
            "can_change": services.can_change(request.user, deck),
            "audiences": _audiences(deck.game),
            "address": request.build_absolute_uri(request.path),
        }
        response = render(request, "decks/deck.html", context)
    patch_vary_headers(response, ["HX-Request"])
    return response


def _bare_list(request: HttpRequest, deck: Deck, cards: DeckList) -> HttpResponse:
    """The deck's own lines, with no face, link or verdict that would open its game."""
    catalogue = catalogue_of(deck.game)
    context = {
        "deck": deck,
        "size": size_of(catalogue, cards),
        "zones": [
            (
                catalogue.definition.zone_label(zone),
                [(each, values_note(catalogue, each.values)) for each in lines],
            )
            for zone, lines in parsed.zones_of(cards)
        ],
        "choices": choices_in_words(rulebook_for(catalogue, cards.format), cards),
        "notes": render_notes(deck.notes),
        "exports": closed_game_exports(catalogue.definition),
    }
    return render(request, "decks/closed.html", context)


def is_printed(request: HttpRequest) -> bool:
    return (request.POST or request.GET).get("as") in PRINTED


@page()
@long_work("Printing a deck", when=is_printed)
def export(request: HttpRequest, key: str) -> HttpResponse:
    deck = services.get_deck_to_read(request.user, key)
    require_exportable(deck, request.GET.get("as", ""))
    return exported(request, catalogue_of(deck.game), list_of(deck), request.GET)


def exported(
    request: HttpRequest, catalogue: Catalogue, deck: DeckList, asked: Mapping[str, Any]
) -> HttpResponse:
    kind = asked.get("as", "text")
    if kind in PRINTED:
        throttle(request, "heavy")
    base_url = request.build_absolute_uri("/")
    made = export_deck(
        in_language_of(request, catalogue),
        deck,
        kind,
        base_url=base_url,
        paper=asked.get("paper", "a4"),
        is_public=is_public_game(catalogue),
    )
    return download(made.content, made.content_type, made.filename)


@page("POST")
def copy(request: HttpRequest, key: str) -> HttpResponse:
    deck = services.get_deck(request.user, key)
    if not request.user.is_authenticated:
        return redirect_to_login(reverse("deck", args=[key]))
    own = services.copy_deck(actor=request.user, deck=deck)
    messages.success(request, "Copied to your decks. Only you can see the copy.")
    return redirect("deck", own.key)


@page("POST")
def share(request: HttpRequest, key: str) -> HttpResponse:
    deck = services.get_deck(request.user, key)
    services.require_owner(request.user, deck)
    visibility = request.POST.get("visibility", "")
    with reporting(request):
        if visibility != deck.visibility:
            note = f"Made {visibility}"
            services.update_deck(
                actor=request.user, deck=deck, revision=None, visibility=visibility, note=note
            )
        messages.success(request, _audiences(deck.game)[Visibility(visibility)])
    return redirect("deck", key)


@page("GET", "POST")
def delete(request: HttpRequest, key: str) -> HttpResponse:
    deck = services.get_deck_to_read(request.user, key)
    services.require_owner(request.user, deck)
    if request.method != "POST":
        catalogue = None if deck.game_is_closed else catalogue_of(deck.game)
        return render(request, "decks/delete.html", {"deck": deck, "catalogue": catalogue})
    services.delete_deck(actor=request.user, deck=deck)
    messages.success(request, f"Deleted “{deck.name}”.")
    return redirect(f"{reverse('decks')}?mine=1")
