"""How a deck differs: from its earlier versions, and from another deck."""

import re
from itertools import zip_longest
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Min
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from cards.catalogue_cache import catalogue_of
from cards.languages import in_language_of
from decks.history import as_of_today
from decks.models import Deck, Revision
from decks.offered import choices_in_words
from decks.services import can_change, delete_earlier_versions, get_deck, restore_deck, shown_revisions
from decks.stored import with_lists
from decks.translated import with_cards_of
from deckwright.catalogue import Catalogue
from deckwright.core.problems import InputError, refuse
from deckwright.decklist.line_notes import values_note
from validation.rulebook_cache import rulebook_for
from web.decks.sections import changes_between, choice_changes, size_of, zone_note
from web.decks.verdicts import meters_of
from web.pages import page, reporting

_VERSIONS_A_PAGE = 15
_SUGGESTED_DECKS = 12
_KEY = re.compile(r"(?:.*/decks/)?([0-9a-z]+)(?:[/?#].*)?")


@page()
def history(request: HttpRequest, key: str) -> HttpResponse:
    deck = get_deck(request.user, key)
    catalogue = in_language_of(request, catalogue_of(deck.game))
    oldest = shown_revisions(deck).filter(number__lte=deck.revision).aggregate(oldest=Min("number"))["oldest"]
    numbers = range(deck.revision, (oldest or deck.revision) - 1, -1)
    shown = Paginator(numbers, _VERSIONS_A_PAGE).get_page(request.GET.get("page"))
    revisions = as_of_today(deck, shown_revisions(deck).filter(number__range=(shown[-1] - 1, shown[0])))
    versions = [_version(catalogue, *pair) for pair in zip_longest(revisions, revisions[1:])]
    context = {
        "catalogue": catalogue,
        "deck": deck,
        "page": shown,
        "versions": versions[: len(shown)],
        "can_change": can_change(request.user, deck),
    }
    return render(request, "decks/history.html", context)


def _version(catalogue: Catalogue, revision: Revision, earlier: Revision | None) -> dict[str, Any]:
    changes = changes_between(catalogue, earlier.cards if earlier else [], revision.cards)
    format = revision.format if revision.format in catalogue.definition.formats else None
    chosen = choice_changes(
        rulebook_for(catalogue, format), earlier.choices if earlier else {}, revision.choices
    )
    return {"revision": revision, "earlier": earlier, "changes": changes, "choice_changes": chosen}


@page("POST")
def restore(request: HttpRequest, key: str, number: int) -> HttpResponse:
    deck = get_deck(request.user, key)
    with reporting(request):
        current = deck.revision
        restore_deck(actor=request.user, deck=deck, number=number)
        if deck.revision == current:
            messages.success(request, f"The deck is already as it was in version {number}.")
        else:
            messages.success(request, f"Restored version {number}, as version {deck.revision}.")
        return redirect("deck", key)
    return redirect("deck-history", key)


@page("POST")
def delete_earlier(request: HttpRequest, key: str) -> HttpResponse:
    count = delete_earlier_versions(actor=request.user, deck=get_deck(request.user, key))
    messages.success(request, f"Deleted {count:,} earlier version{pluralize(count)}.")
    return redirect("deck-history", key)


@page()
def compare(request: HttpRequest, key: str) -> HttpResponse:
    deck = get_deck(request.user, key)
    catalogue = in_language_of(request, catalogue_of(deck.game))
    asked = request.GET.get("with", "").strip()
    context: dict[str, Any] = {"catalogue": catalogue, "deck": deck, "asked": asked}
    try:
        if asked:
            context |= _comparison(catalogue, deck, _other(request, deck, asked))
    except InputError as error:
        context["error"] = str(error)
    if "sides" not in context:
        others = Deck.objects.listed_for(request.user).filter(game=deck.game).exclude(pk=deck.pk)
        context["others"] = others.select_related("owner")[:_SUGGESTED_DECKS]
    return render(request, "decks/compare.html", context, status=404 if "error" in context else 200)


def _other(request: HttpRequest, deck: Deck, address: str) -> Deck:
    found = _KEY.fullmatch(address[:500])
    try:
        other = get_deck(request.user, found[1] if found else "")
    except Http404:
        raise refuse("not_found", "No deck that you can see has that address.") from None
    if other.game_id != deck.game_id:
        raise refuse("other_game", f"That deck is for {other.game.name}, not {deck.game.name}.")
    return other


def _comparison(catalogue: Catalogue, one: Deck, other: Deck) -> dict[str, Any]:
    """The copies that each deck has beyond the other, and those that they share. Values set copies apart."""
    judged = with_lists([one, other])
    held = [
        {
            (entry.card, entry.zone, entry.values): entry.quantity
            for entry in with_cards_of(catalogue, cards).entries
        }
        for _, cards, _ in judged
    ]
    shared = {place: min(copies, held[1].get(place, 0)) for place, copies in held[0].items()}

    def column(copies: dict[Any, int]) -> dict[str, Any]:
        lines = [
            {
                "card": card,
                "zone": zone_note(catalogue, zone),
                "copies": count,
                "values_note": values_note(catalogue, values),
            }
            for (card, zone, values), count in copies.items()
            if count
        ]
        return {"lines": lines, "copies": sum(copies.values())}

    sides = [
        {
            "deck": deck,
            "verdict": verdict,
            "size": size_of(catalogue, cards),
            "choices": choices_in_words(rulebook_for(catalogue, cards.format), cards),
            "meters": meters_of(verdict, catalogue.definition.choices),
            **column({place: copies - shared.get(place, 0) for place, copies in own.items()}),
        }
        for (deck, cards, verdict), own in zip(judged, held, strict=True)
    ]
    is_same = judged[0][1] == judged[1][1]
    return {"sides": sides, "shared": column(shared), "is_same": is_same}
