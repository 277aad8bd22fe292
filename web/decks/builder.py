"""The builder's page, and the one request that every edit and search in it makes."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.views.decorators.cache import never_cache

from cards.catalogue_cache import catalogue_of, open_catalogue
from cards.languages import in_language_of
from decks.art import art_note, shown_printing, sole_printing_id
from decks.exports import export_menu
from decks.models import NAME_LENGTH, Deck
from decks.offered import warning_of_remarks
from decks.services import get_deck, require_owner
from decks.stored import list_of
from decks.translated import with_cards_of
from deckwright.collection.holdings import shortages
from deckwright.core.card import Card
from deckwright.core.limits import LIMITS
from deckwright.core.problems import Problem, collecting, refuse
from deckwright.core.text import listed
from deckwright.decklist.deck import DeckList
from deckwright.decklist.line_notes import values_note
from deckwright.decklist.zones import default_zone
from deckwright.rules.rulebook import Rulebook
from ownership.stored import owned_if_any
from web.decks.charts import charts_of
from web.decks.choices import VERBS, as_change, choice_controls
from web.decks.dialogs import card_dialog, fix_dialog
from web.decks.draft import Draft
from web.decks.draft_words import write_word
from web.decks.draws import DrawsForm
from web.decks.finder import Finder, filters_of
from web.decks.fragments import Fragments, joined
from web.decks.merge import Merged, merge_latest
from web.decks.opening import builder_catalogue
from web.decks.sections import ZoneListing, size_of, zones_of
from web.decks.verdicts import faults_of, meters_of
from web.pages import page

_MOST_EDITS = 25  # `builder.js` sends no more at once, and no more than one search among them
_MOST_NAMED = 6


@page()
@never_cache
def build(request: HttpRequest, game: str) -> HttpResponse:
    return _page(
        request,
        Draft(in_language_of(request, open_catalogue(request.user, game))),
        request.GET.get("format", ""),
    )


@page()
@never_cache
def edit(request: HttpRequest, key: str) -> HttpResponse:
    deck = get_deck(request.user, key)
    require_owner(request.user, deck)
    cards, catalogue = list_of(deck), in_language_of(request, catalogue_of(deck.game))
    locks = {entry.card.slug for entry in cards.entries if entry.card.id in (deck.locked_cards or ())}
    return _page(request, Draft(catalogue, with_cards_of(catalogue, cards), locks), deck.format.slug, deck)


@page("POST")
def step(request: HttpRequest, game: str) -> HttpResponse:
    """Apply the edits to the draft, and answer with the new draft and every part of the page in view."""
    fields = request.POST.dict()
    draft = Draft.read(in_language_of(request, builder_catalogue(request, game)), fields)
    edits = [each for each in fields.get("edits", "").split("\n") if each]
    problems, merged = _apply(edits, draft, request, fields)
    rulebook = draft.rulebook
    context = {**_parts(request, rulebook, draft, fields), "problems": problems, "merged": merged}
    dialog, _, slug = fields.get("dialog", "").partition(" ")
    if dialog == "card":
        finder = Finder(rulebook, fields, draft.catalogue.language, request)
        context["about"] = card_dialog(rulebook, draft, slug, finder)
    elif dialog == "fix":
        context["fix"] = fix_dialog(request, rulebook, draft, fields)
    response = HttpResponse(render_to_string("decks/builder/step.html", context))
    if draft.new_details:
        response.headers["Draft-Details"] = " ".join(draft.new_details)
    return response


def _apply(
    edits: list[str], draft: Draft, request: HttpRequest, fields: Mapping[str, str]
) -> tuple[list[Problem], Merged | None]:
    if len(edits) > _MOST_EDITS or any(each.startswith("first ") for each in edits[:-1]):
        raise refuse("too_many_edits", f"Send at most {_MOST_EDITS} edits at once, and a search only last.")
    problems: list[Problem] = []
    merged = None
    for each in edits:
        with collecting(problems):
            verb, _, text = each.partition(" ")
            if verb in VERBS:
                draft.edit(as_change(draft.rulebook, draft.cards, each))
            elif verb == "merge":
                merged = merged or merge_latest(request, draft, fields.get("deck", ""))
            elif verb == "first":
                finder = Finder(draft.rulebook, fields, draft.catalogue.language, request)
                draft.edit(finder.adding_first(text, draft.cards))
            else:
                draft.edit(each)
    return problems, merged


def _page(request: HttpRequest, draft: Draft, format: str, deck: Deck | None = None) -> HttpResponse:
    catalogue, draft.format = draft.catalogue, format
    definition, rulebook = catalogue.definition, draft.rulebook
    first = catalogue.get(request.GET.get("add", ""))
    art = [(picked.id, 1)] if first and (picked := first.printing(request.GET.get("printing"))) else []
    context = {
        **_parts(request, rulebook, draft, {}),
        "deck": deck,
        "game": definition,
        "formats": [(slug, definition.format_name(slug)) for slug in definition.formats],
        "filters": filters_of(catalogue),
        "orderings": [
            each for each in catalogue.fields.attributes if each.kind == "number" and not each.hidden
        ],
        "draws_form": DrawsForm(catalogue, {}),
        "exports": export_menu(catalogue),
        "start": f"change {write_word(first.slug, default_zone(catalogue, first), 1, art)}" if first else "",
        "name_length": NAME_LENGTH,
        "limits": LIMITS,
    }
    return render(request, "decks/builder/page.html", context)


def _parts(
    request: HttpRequest, rulebook: Rulebook, draft: Draft, fields: Mapping[str, str]
) -> dict[str, Any]:
    catalogue, deck = draft.catalogue, draft.cards
    verdict = warning_of_remarks(rulebook.judge(deck))
    faults = faults_of(catalogue, verdict)
    flags = {card: fault.tone for fault in reversed(faults) for card in fault.cards}
    fragment = Fragments(catalogue).render
    controls, owned = choice_controls(rulebook, deck), owned_if_any(request.user, catalogue)
    lacking = {} if owned is None else {each.card: each.missing for each in shortages(catalogue, deck, owned)}
    parts = {
        "catalogue": catalogue,
        "draft": draft,
        "state": draft.written(),
        "format": rulebook.format,
        "format_name": catalogue.definition.format_name(rulebook.format),
        "verdict": verdict,
        "has_collection": owned is not None,
        "missing": sum(lacking.values()),
        "choices": controls,
        "unmade": next((each.offer for each in controls if each.unmade), None),
        "required": "" if verdict.legal else _required(rulebook, draft),
        "size": size_of(catalogue, deck),
        "faults": joined(fragment("builder/fault", fault=fault) for fault in faults),
        "meters": joined(
            fragment("meter", meter=meter) for meter in meters_of(verdict, catalogue.definition.choices)
        ),
        "zones": [(zone, joined(_lines(zone, draft, flags, lacking))) for zone in zones_of(catalogue, deck)],
    }
    if fields.get("pane") == "stats":
        return {
            **parts,
            "charts": charts_of(catalogue, deck),
            "draws": DrawsForm(catalogue, fields).answer(deck),
        }
    return {**parts, "found": Finder(rulebook, fields, catalogue.language, request).shown(deck, owned)}


def _required(rulebook: Rulebook, draft: Draft) -> str:
    """The cards that the rules demand by name and the deck lacks, in words."""
    lacking = with_cards_of(draft.catalogue, DeckList(tuple(rulebook.required_cards(draft.cards))))
    names = [f"{each.quantity} × " * (each.quantity > 1) + each.card.name for each in lacking.entries]
    return listed(names, most=_MOST_NAMED) if names else ""


def _lines(
    zone: ZoneListing, draft: Draft, flags: Mapping[Card, str], lacking: Mapping[Card, int]
) -> Iterator[SafeString]:
    fragment = Fragments(draft.catalogue).render
    for index, group in enumerate(zone.groups):
        if len(zone.groups) > 1:
            yield fragment(
                "builder/group", zone=zone.key, index=index, label=group.label, copies=group.copies
            )
        for entry in group.entries:
            card = entry.card
            flag, locked = flags.get(card, ""), card.slug in draft.locks
            shown = shown_printing(entry)
            yield fragment(
                "builder/line",
                card=card,
                zone=zone.key,
                copies=entry.quantity,
                flag=flag,
                locked=locked,
                missing=lacking.get(card, 0) * (zone.key in draft.catalogue.definition.counted_zones),
                art=sole_printing_id(entry),
                shown=shown.id if shown else "",
                note=art_note(draft.catalogue, entry),
                values=values_note(draft.catalogue, entry.values),
            )
