"""A stored deck's page, and what can be done from it."""

from collections.abc import Mapping
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.cache import patch_vary_headers

from accounts.models import User
from cards.catalogue_cache import catalogue_of, is_public_game
from cards.languages import chosen_language, in_language_of
from cards.models import Game
from config.api.views import download
from decks import services
from decks.exports import PRINTED, closed_game_exports, export_deck, require_exportable
from decks.filing import favourites_among, set_favourite, tags_of
from decks.models import Deck, Visibility
from decks.offered import choices_in_words
from decks.stored import list_of
from decks.translated import with_cards_of
from deckwright.catalogue import Catalogue
from deckwright.collection.holdings import shortages
from deckwright.deck_files import parsed
from deckwright.decklist.deck import DeckList
from deckwright.decklist.line_notes import values_note
from jobs.pages import long_work
from ownership.stored import owned_if_any
from validation.rulebook_cache import rulebook_for
from web.decks.deck_parts import deck_parts, draws_answer
from web.decks.notes import render_notes
from web.decks.sections import size_of
from web.elsewhere.embedding import frame_of
from web.pages import attempt_of, page, reporting, throttle, wants_fragment

_WANTED_COPY = "wanted copy"


def _audiences(game: Game) -> dict[Visibility, str]:
    anyone = "Anyone" if game.is_public else "Any maintainer or tester"
    return {
        Visibility.PRIVATE: "Only you can see this deck.",
        Visibility.UNLISTED: f"{anyone} with the link can see this deck.",
        Visibility.PUBLIC: f"{anyone} can find this deck.",
    }


@page()
def show(request: HttpRequest, key: str) -> HttpResponse:
    deck = services.get_deck_to_read(request.user, key)
    if deck.game_is_closed:
        return _bare_list(request, deck, list_of(deck))
    if wants_fragment(request):
        response = HttpResponse(draws_answer(deck, request.GET, chosen_language(request)))
    else:
        is_open = deck.visibility != Visibility.PRIVATE and deck.game.is_public and not deck.is_hidden
        context = {
            **deck_parts(deck, request.GET, chosen_language(request)),
            "catalogue": (catalogue := in_language_of(request, catalogue_of(deck.game))),
            "deck": deck,
            **_own_parts(request, deck, catalogue),
            "audiences": _audiences(deck.game),
            "origin": (origin := request.build_absolute_uri("/").rstrip("/")),
            "address": origin + request.path,
            "frame": is_open and frame_of(request, deck),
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


@page("GET", "POST")
def copy(request: HttpRequest, key: str) -> HttpResponse:
    """A visitor who asks for a copy comes back here signed in, and the session vouches for it."""
    deck, attempt = services.get_deck(request.user, key), attempt_of(request)
    if not request.user.is_authenticated:
        if request.method == "POST":
            request.session[_WANTED_COPY] = (key, attempt)
        return redirect_to_login(request.path)
    if request.method != "POST":
        wanted, attempt = request.session.pop(_WANTED_COPY, ("", ""))
        if wanted != key:
            return redirect("deck", key)
    own = services.copy_deck(actor=request.user, deck=deck, attempt=attempt)
    messages.success(request, "Copied to your decks. Only you can see the copy.")
    return redirect("deck", own.key)


@page("POST")
def share(request: HttpRequest, key: str) -> HttpResponse:
    deck = services.get_deck(request.user, key)
    services.require_owner(request.user, deck)
    visibility, history = request.POST.get("visibility", ""), request.POST.get("history")
    with reporting(request):
        if visibility != deck.visibility or history:
            services.update_deck(
                actor=request.user,
                deck=deck,
                revision=None,
                visibility=visibility,
                note=f"Made {visibility}",
                share_history=history == "shared" if history and visibility != Visibility.PRIVATE else None,
            )
        kept = " Its earlier versions are yours alone." * (
            history == "kept" and visibility != Visibility.PRIVATE
        )
        messages.success(request, _audiences(deck.game)[Visibility(visibility)] + kept)
    return redirect("deck", key)


@page("POST")
def favourite(request: HttpRequest, key: str) -> HttpResponse:
    with reporting(request):
        deck = services.get_deck(request.user, key)
        set_favourite(actor=request.user, deck=deck, favourite=bool(request.POST.get("favourite")))
    return redirect("deck", key)


@page("POST")
def tag(request: HttpRequest, key: str) -> HttpResponse:
    deck = services.get_deck(request.user, key)
    with reporting(request):
        services.update_deck(
            actor=request.user, deck=deck, revision=None, tags=[request.POST.get("tags", "")]
        )
        messages.success(request, "The tags are saved.")
    return redirect("deck", key)


def _own_parts(request: HttpRequest, deck: Deck, catalogue: Catalogue) -> dict[str, Any]:
    """What depends on who is looking."""
    user, owned = request.user, owned_if_any(request.user, catalogue)
    lacking = [] if owned is None else shortages(catalogue, with_cards_of(catalogue, list_of(deck)), owned)
    parts = {
        "can_change": (can_change := services.can_change(user, deck)),
        "is_favourite": bool(favourites_among(user, [deck])),
        "has_collection": owned is not None,
        "lacking": lacking,
        "missing": sum(each.missing for each in lacking),
    }
    if can_change and deck.revision > 1:
        earlier = deck.revisions.filter(number__lt=deck.revision)
        is_private = deck.visibility == Visibility.PRIVATE
        parts["kept_versions"] = kept = (
            0 if is_private else earlier.filter(number__lt=deck.first_shared_revision).count()
        )
        parts["earlier_versions"] = earlier.count() - kept
    if isinstance(user, User) and deck.owner_id == user.pk:
        parts["tags"] = tags_of(user, [deck]).get(deck.pk, [])
    return parts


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
