"""One card's page."""

from collections.abc import Iterable
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.text import Truncator

from cards import models
from cards.catalogue_cache import open_catalogue
from cards.face_images import png_url
from cards.languages import in_language_of
from cards.redirects import to_current_slug
from decks.models import Deck, Entry
from deckwright.catalogue import Catalogue, names
from deckwright.catalogue.facets import term_for
from deckwright.catalogue.states import released_on, revealed_at
from deckwright.core.card import Card, Face
from deckwright.core.problems import Problem
from deckwright.markup import markup_of
from deckwright.query import Field
from deckwright.query.fields import SET, SLUG
from deckwright.rules.choices import choice_rule
from deckwright.rules.operations import shown
from validation.published import lists_of
from validation.rulebook_cache import rulebook_for
from web.browse.games import SHOWN_DECKS
from web.browse.panels import label_of
from web.collection.counting import card_holding
from web.metagame.shares import card_usage
from web.pages import page
from web.suggestions import explained

_PREVIEW_LENGTH = 300


# A field, and each of a face's values there with the query that finds more like it.
Fact = tuple[Field, list[tuple[Any, str | None]]]


@page()
def card(request: HttpRequest, game: str, slug: str) -> HttpResponse:
    catalogue = in_language_of(request, open_catalogue(request.user, game))
    if (found := catalogue.get(slug)) is None:
        near = names.nearest_names(catalogue, slug.replace("-", " "), 1)
        message = f"{catalogue.definition.name} has no card “{slug}”."
        raise Http404(explained(catalogue, Problem("not_found", message, suggestions=near)))
    if found.slug != slug:
        return to_current_slug(request, found)
    definition, printings, picked = (
        catalogue.definition,
        found.printings,
        found.printing(request.GET.get("printing")),
    )
    faces = [(face, _facts(catalogue, face)) for face in found.every_face]
    holders = Entry.objects.filter(card=found.id).values("deck")
    public = Deck.objects.listed_for(AnonymousUser()).filter(game=catalogue.game_id)
    context = {
        "catalogue": catalogue,
        "card": found,
        "original": catalogue.original.get(slug),
        "faces": faces,
        "picked": picked,
        "revealed_at": revealed_at(found, catalogue.sets),
        "released_on": released_on(found, catalogue.sets),
        "flavour": picked.flavour
        if picked
        else next((each.flavour for each in printings if each.flavour), ""),
        "related": _cards(catalogue, found.related),
        "related_from": _cards(
            catalogue, models.Card.objects.filter(related=found.id).values_list("slug", flat=True)
        ),
        "rulings": models.Ruling.objects.filter(card=found.id),
        "set_field": SET,
        "rarity_field": catalogue.fields.require("rarity"),
        "printings": [
            (each, catalogue.sets.get(each.set or ""), term_for(SET, each.set))
            for each in printings
            if each.set or each.number or each.rarity or each.artist or each.attributes or len(printings) > 1
        ],
        "statuses": [
            (format, definition.format_name(format), rulebook_for(catalogue, format).status(found))
            for format in definition.formats
        ],
        "own_rules": _own_rules(catalogue, found),
        "rewritten": [
            (format, each, text)
            for format, lists in lists_of(catalogue.original).items()
            for each in lists
            if each.format == format and (each.in_force or each.offered)
            for card, text in each.rewritten
            if card.slug == slug
        ],
        "decks": public.filter(pk__in=holders)[:SHOWN_DECKS],
        **card_usage(catalogue, found),
        **card_holding(request, catalogue, found),
        "itself": term_for(SLUG, found.slug),
        "preview": _preview(catalogue, found, faces[0][1]),
        "address": request.build_absolute_uri(request.path),
        "picture": request.build_absolute_uri(png_url(catalogue, found, picked)),
    }
    return render(request, "browse/card.html", context)


def _own_rules(catalogue: Catalogue, card: Card) -> list[str]:
    """What a deck in the default format may and must hold because it has this card."""
    rulebook = rulebook_for(catalogue)
    brought = [] if rulebook.faults else rulebook.bearers.brought(catalogue.rows[card.slug])
    texts = []
    for each in brought:
        for allowance in each.allowances:
            label, most = rulebook.wording(each.all_rules[-1]).allowance_label(allowance), allowance.max
            limit = shown(most) if isinstance(most, float) else None
            texts.append(f"Allowed: {label}{'' if limit is None else f', up to {limit}'}.")
        texts += [f"Offers a choice: {offer.label}." for offer in each.offers]
        asking = {choice_rule(offer).id for offer in each.offers}
        texts += [rulebook.text_of(rule).text for rule in each.rules if rule.id not in asking]
    return list(dict.fromkeys(texts))


def _cards(catalogue: Catalogue, slugs: Iterable[str]) -> list[Card]:
    rows = sorted(catalogue.rows[slug] for slug in slugs if slug in catalogue.rows)
    return [catalogue.cards[row] for row in rows]


def _facts(catalogue: Catalogue, face: Face) -> list[Fact]:
    fields = catalogue.fields
    facts: list[Fact] = []
    for field in (fields.type, *fields.attributes):
        if field.hidden or field.on_printing:
            continue
        if values := [value for value in field.on_face(face) if value is not False]:
            facts.append(
                (field, [(each, None if field.kind == "text" else term_for(field, each)) for each in values])
            )
    return facts


def _preview(catalogue: Catalogue, card: Card, facts: list[Fact]) -> str:
    """What a chat app shows under a link to the card."""
    parts = [
        (f"{field.label} " if field.home != "card" else "")
        + ", ".join(label_of(catalogue, field, value) for value, _ in values)
        for field, values in facts
        if field.kind != "text"
    ]
    text = " ".join(markup_of(catalogue.definition).plain(card.text).split())
    return Truncator(" · ".join(filter(None, (*parts, text)))).chars(_PREVIEW_LENGTH)
