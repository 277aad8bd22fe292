"""Saving a draft, or taking it away as a file. Whatever goes wrong, the draft stays in the builder."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from accounts.actors import require_user
from cards.catalogue_cache import catalogue_of
from cards.editing import get_game
from cards.languages import in_language_of
from cards.models import Game
from decks.models import Deck, Revision
from decks.services import create_deck, deck_made_by, get_deck, get_revision, require_owner, update_deck
from deckwright.catalogue import Catalogue
from deckwright.core.problems import Conflict, InputError, refuse
from deckwright.decklist.deck import DeckList
from jobs.pages import long_work
from validation.rulebook_cache import rulebook_for
from web.decks.deck import exported, is_printed
from web.decks.draft import Draft
from web.decks.opening import builder_catalogue
from web.decks.sections import changes_between, choice_changes
from web.pages import attempt_of, page

_DETAILS = ("name", "format", "notes")


@page("POST")
def save(request: HttpRequest, game: str) -> HttpResponse:
    """The header `Deck-Saved` gives the deck's address. Without it, the answer says why nothing was saved."""
    stored = get_game(request.user, game)
    key = "" if request.POST.get("how") == "new" else request.POST.get("deck", "")
    if not request.user.is_authenticated:
        back = (
            reverse("deck-edit", args=[key])
            if key.isalnum() and key.isascii()
            else reverse("build", args=[game])
        )
        return _answer(request, back=f"{back}?keep=1", can_sign_up=settings.SIGN_UP_OPEN and not key)
    try:
        draft = Draft.read(builder_catalogue(request, game), request.POST.dict())
        built, extras = _submitted(draft, request), {"locked": draft.locked, "attempt": attempt_of(request)}
        return (
            _update(request, stored, key, built, extras) if key else _create(request, stored, built, extras)
        )
    except InputError as error:
        return _answer(request, problems=error.problems)
    except (Http404, PermissionDenied):
        return _answer(request, gone=True)


@page("POST")
@long_work("Printing a deck", when=is_printed)
def export(request: HttpRequest, game: str) -> HttpResponse:
    catalogue = builder_catalogue(request, game)
    return exported(
        request, catalogue, _submitted(Draft.read(catalogue, request.POST.dict()), request), request.POST
    )


def _submitted(draft: Draft, request: HttpRequest) -> DeckList:
    fields, catalogue = request.POST.dict(), draft.catalogue
    if draft.loss:
        raise refuse("game_changed", f"{draft.loss} Change any card to bring it up to date, then try again.")
    return DeckList(
        draft.cards.entries,
        name=" ".join(fields.get("name", "").split()) or "Untitled deck",
        format=fields.get("format") or catalogue.definition.default_format,
        notes=fields.get("notes", "").replace("\r\n", "\n"),
        choices=draft.cards.choices,
    )


def _create(request: HttpRequest, game: Game, built: DeckList, extras: dict[str, Any]) -> HttpResponse:
    """A save whose answer was lost comes again as the same `attempt`, and goes to the deck that it made.

    If that deck has since been changed elsewhere, it is left alone and the draft becomes another.
    """
    user, attempt = require_user(request.user), extras["attempt"]
    while attempt and (deck := deck_made_by(user, game, attempt)):
        if get_revision(deck, deck.revision).attempt == attempt:
            given = {**_replacing(built), **extras, "attempt": attempt}
            return _answer(request, update_deck(actor=user, deck=deck, revision=deck.revision, **given))
        attempt = deck.key
    deck = create_deck(actor=user, game=game, **_fields(built), **extras | {"attempt": attempt})
    messages.success(request, "Saved to your decks. Only you can see it until you share it.")
    return _answer(request, deck)


def _update(
    request: HttpRequest, game: Game, key: str, built: DeckList, extras: dict[str, Any]
) -> HttpResponse:
    deck = get_deck(request.user, key)
    require_owner(request.user, deck)
    if deck.game_id != game.pk:
        raise Http404
    seen = request.POST.get("revision", "")
    number = int(seen) if seen.isdecimal() and len(seen) < 10 else 0
    if extras["attempt"]:  # this page's own save may have arrived, and only its answer been lost
        own = deck.revisions.filter(number__gt=number, attempt=extras["attempt"]).values_list(
            "number", flat=True
        )
        number = own.first() or number
    base, latest = _base(deck, number, built), get_revision(deck, deck.revision)
    # Sharing a deck adds a version that changes nothing here, so it is no conflict.
    expected = latest if _contents(latest) in (_contents(base), _contents_of(built)) else base
    try:
        update_deck(actor=request.user, deck=deck, revision=expected.number, **_replacing(built), **extras)
    except Conflict:
        deck = get_deck(request.user, key)
        if (latest := get_revision(deck, deck.revision)) == expected:
            raise
        catalogue = in_language_of(request, catalogue_of(deck.game))
        return _answer(request, conflict=_conflict(catalogue, base, latest, built.format))
    return _answer(request, deck)


def _base(deck: Deck, number: int, built: DeckList) -> Revision:
    """The version that the draft began from. If that has been deleted, the draft stands in for it."""
    if 0 < number < deck.revision and not deck.revisions.filter(number=number).exists():
        details = {name: getattr(built, name) for name in _DETAILS}
        return Revision(number=number, cards=built.as_json(), choices=built.choices, **details)
    return get_revision(deck, number)


def _fields(built: DeckList) -> dict[str, Any]:
    return {"cards": built, **{name: getattr(built, name) for name in _DETAILS}}


def _replacing(built: DeckList) -> dict[str, Any]:
    """A draft is the whole deck, so what it lacks is not kept."""
    return {
        **_fields(built),
        "choices": built.choices,
        "clear_art": built.entries,
        "clear_values": built.entries,
    }


def _contents_of(built: DeckList) -> tuple[Any, ...]:
    return built.name, built.format, built.notes, built.as_json(), built.choices


def _contents(revision: Revision) -> tuple[Any, ...]:
    return revision.name, revision.format, revision.notes, revision.cards, revision.choices


def _conflict(catalogue: Catalogue, base: Revision, latest: Revision, format: str | None) -> dict[str, Any]:
    """What the other save changed."""
    theirs = [name for name in _DETAILS if getattr(latest, name) != getattr(base, name)]
    return {
        "base": base,
        "latest": latest,
        "changes": changes_between(catalogue, base.cards, latest.cards),
        "choice_changes": choice_changes(rulebook_for(catalogue, format), base.choices, latest.choices),
        "details": [*theirs, "choices"] if latest.choices != base.choices else theirs,
    }


def _answer(request: HttpRequest, saved: Deck | None = None, **context: Any) -> HttpResponse:
    response = render(request, "decks/builder/saved.html", {"saved": saved, **context})
    if saved:
        response.headers["Deck-Saved"] = reverse("deck", args=[saved.key])
    return response
