"""Saving a draft, or taking it away as a file. Whatever goes wrong, the draft stays in the builder."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from cards.catalogue_cache import catalogue_of
from cards.editing import get_game
from cards.languages import in_language_of
from cards.models import Game
from decks.history import changed_values, difference
from decks.models import Deck, Revision
from decks.services import create_deck, get_deck, get_revision, require_owner, update_deck
from deckwright.catalogue import Catalogue
from deckwright.core.problems import Conflict, InputError, refuse
from deckwright.decklist.deck import DeckList
from jobs.pages import long_work
from validation.rulebook_cache import rulebook_for
from web.decks.deck import exported, is_printed
from web.decks.draft import Draft
from web.decks.draft_words import write_choices, write_word
from web.decks.opening import builder_catalogue
from web.decks.sections import changes_between, choice_changes
from web.pages import page

_DETAILS = ("name", "format", "notes")
_KEPT_ATTEMPTS = 10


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
        built = _submitted(builder_catalogue(request, game), request)
        return _update(request, stored, key, built) if key else _create(request, stored, built)
    except InputError as error:
        return _answer(request, problems=error.problems)
    except (Http404, PermissionDenied):
        return _answer(request, gone=True)


@page("POST")
@long_work("Printing a deck", when=is_printed)
def export(request: HttpRequest, game: str) -> HttpResponse:
    catalogue = builder_catalogue(request, game)
    return exported(request, catalogue, _submitted(catalogue, request), request.POST)


def _submitted(catalogue: Catalogue, request: HttpRequest) -> DeckList:
    fields = request.POST.dict()
    draft = Draft.read(catalogue, fields)
    if draft.loss:
        raise refuse("game_changed", f"{draft.loss} Change any card to bring it up to date, then try again.")
    return DeckList(
        draft.cards.entries,
        name=" ".join(fields.get("name", "").split()) or "Untitled deck",
        format=fields.get("format") or catalogue.definition.default_format,
        notes=fields.get("notes", "").replace("\r\n", "\n"),
        choices=draft.cards.choices,
    )


def _create(request: HttpRequest, game: Game, built: DeckList) -> HttpResponse:
    """A save whose answer was lost comes again as the same `attempt`, and goes to the deck that it made.

    If that deck has since been changed elsewhere, it is left alone and the draft becomes another.
    """
    attempt, attempts = request.POST.get("attempt", "")[:40], request.session.get("first saves", {})
    key, revision = attempts.pop(attempt, ("", 0))
    if deck := game.decks.filter(key=key, revision=revision).first():
        if _contents(get_revision(deck, revision)) != _contents_of(built):
            update_deck(actor=request.user, deck=deck, revision=revision, **_replacing(built))
    else:
        deck = create_deck(actor=request.user, game=game, **_fields(built))
        messages.success(request, "Saved to your decks. Only you can see it until you share it.")
    if attempt:
        attempts[attempt] = (deck.key, deck.revision)
        request.session["first saves"] = dict(list(attempts.items())[-_KEPT_ATTEMPTS:])
    return _answer(request, deck)


def _update(request: HttpRequest, game: Game, key: str, built: DeckList) -> HttpResponse:
    deck = get_deck(request.user, key)
    require_owner(request.user, deck)
    if deck.game_id != game.pk:
        raise Http404
    seen = request.POST.get("revision", "")
    base = _base(deck, int(seen) if seen.isdecimal() and len(seen) < 10 else 0, built)
    latest = get_revision(deck, deck.revision)
    if _contents(latest) == _contents_of(built):
        return _answer(request, deck)
    # Sharing a deck adds a version that changes nothing here, so it is no conflict.
    expected = latest if _contents(latest) == _contents(base) else base
    try:
        update_deck(actor=request.user, deck=deck, revision=expected.number, **_replacing(built))
    except Conflict:
        deck = get_deck(request.user, key)
        if (latest := get_revision(deck, deck.revision)) == expected:
            raise
        return _answer(
            request, conflict=_conflict(in_language_of(request, catalogue_of(deck.game)), base, latest, built)
        )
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


def _conflict(catalogue: Catalogue, base: Revision, latest: Revision, mine: DeckList) -> dict[str, Any]:
    """What the other save changed, and the edit that would bring those changes into this draft."""
    theirs = [name for name in _DETAILS if getattr(latest, name) != getattr(base, name)]
    taken = {name: getattr(latest, name) for name in theirs if getattr(mine, name) == getattr(base, name)}
    # A line that both changed stays as it is here; adding the two changes would double one made twice.
    contested = {(line["card"], line["zone"]) for line in difference(base.cards, mine.as_json())}
    words = [
        write_word(
            line["card"],
            line["zone"],
            line["after"] - line["before"],
            line.get("art", {}).items(),
            line.get("values"),
        )
        for line in difference(base.cards, latest.cards)
        if (line["card"], line["zone"]) not in contested and not line.get("deleted")
    ]
    own = changed_values(base.choices, mine.choices)
    if chosen := {k: v for k, v in changed_values(base.choices, latest.choices).items() if k not in own}:
        words.append(write_choices(chosen))
    rulebook = rulebook_for(catalogue, mine.format)
    return {
        "latest": latest,
        "changes": changes_between(catalogue, base.cards, latest.cards),
        "choice_changes": choice_changes(rulebook, base.choices, latest.choices),
        "details": [*theirs, "choices"] if latest.choices != base.choices else theirs,
        "merge": " ".join(words),
        "merged_fields": {**taken, "revision": latest.number},
    }


def _answer(request: HttpRequest, saved: Deck | None = None, **context: Any) -> HttpResponse:
    response = render(request, "decks/builder/saved.html", {"saved": saved, **context})
    if saved:
        response.headers["Deck-Saved"] = reverse("deck", args=[saved.key])
    return response
