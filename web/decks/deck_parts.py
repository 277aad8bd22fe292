"""The parts of a deck's page that are the same for all who may see it. They are rendered with no request."""

from typing import Any

from django.http import QueryDict
from django.template.loader import render_to_string

from cards.catalogue_cache import catalogue_of
from cards.face_images import png_url
from decks.art import shown_printing
from decks.exports import PRINTED, export_menu
from decks.models import Deck
from decks.offered import choices_in_words
from decks.stored import with_lists
from decks.translated import with_cards_of
from deckwright.catalogue import Catalogue
from deckwright.core.dates import today
from validation.rulebook_cache import rulebook_for
from web.decks.charts import charts_of
from web.decks.draws import DrawsForm
from web.decks.notes import render_notes
from web.decks.sections import size_of, zones_of
from web.decks.verdicts import faults_of, meters_of
from web.kept import kept
from web.lists.deck_dates import DayForm, coming_faults

_PARTS = ("export_menu", "notices", "contents", "judgement", "odds")


def deck_parts(deck: Deck, asked: QueryDict, language: str) -> dict[str, Any]:
    if asked.keys() - {"view", "lang"}:  # another day or hand, of which there is no end
        return _parts(deck, asked, language)
    facts = (deck.key, deck.revision, deck.updated_at, deck.game.is_public)
    key = ("deck", facts, today(), asked.get("view") == "faces")
    return kept(_catalogue(deck, language), key, lambda: _parts(deck, asked, language))


def draws_answer(deck: Deck, asked: QueryDict, language: str) -> str:
    return render_to_string("decks/draws_answer.html", _read(deck, asked, language))


def _catalogue(deck: Deck, language: str) -> Catalogue:
    return catalogue_of(deck.game).in_language(language) if language else catalogue_of(deck.game)


def _read(deck: Deck, asked: QueryDict, language: str) -> dict[str, Any]:
    day_form = DayForm(asked)
    [(deck, cards, verdict)] = with_lists([deck], day_form.day)
    catalogue = _catalogue(deck, language)
    cards, form = with_cards_of(catalogue, cards), DrawsForm(catalogue, asked.dict())
    return {
        "catalogue": catalogue,
        "deck": deck,
        "cards": cards,
        "verdict": verdict,
        "day_form": day_form,
        "draws_form": form,
        "draws": form.answer(cards),
    }


def _parts(deck: Deck, asked: QueryDict, language: str) -> dict[str, Any]:
    context = _read(deck, asked, language)
    catalogue, cards, verdict = context["catalogue"], context["cards"], context["verdict"]
    faults, first = faults_of(catalogue, verdict), next(iter(cards.entries), None)
    context |= {
        "zones": [zone for zone in zones_of(catalogue, cards) if zone.copies],
        "as_faces": asked.get("view") == "faces",
        "coming": None if context["day_form"].day else coming_faults(catalogue, cards, verdict),
        "choices": choices_in_words(rulebook_for(catalogue, cards.format), cards),
        "faults": faults,
        "flagged": {card for fault in faults if fault.tone == "bad" for card in fault.cards},
        "meters": meters_of(verdict, catalogue.definition.choices),
        "charts": charts_of(catalogue, cards),
        "notes": render_notes(deck.notes, catalogue),
        "exports": export_menu(catalogue),
        "printed": PRINTED,
    }
    return {
        **{name: render_to_string(f"decks/page/{name}.html", context) for name in _PARTS},
        "legality": render_to_string("decks/legality.html", context),
        "heading": verdict.heading,
        "size": size_of(catalogue, cards),
        "has_cards": first is not None,
        "has_demo": any(entry.card.demo for entry in cards.entries),
        "picture": first and png_url(catalogue, first.card, shown_printing(first)),
    }
