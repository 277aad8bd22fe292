"""What the builder's dialogs show: one card in every zone, or a repair."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.http import HttpRequest

from cards.figures import vocabulary_for
from decks.art import printing_label, shown_printing, sole_printing_id
from deckwright.catalogue import Catalogue
from deckwright.core.problems import InputError
from deckwright.decklist.deck import Entry
from deckwright.decklist.zones import accepted, default_zone
from deckwright.query.parser import quote
from deckwright.rules.rulebook import Rulebook
from metagame.advice import repair_for
from validation.published import overrides_text
from web.decks.choices import value_controls
from web.decks.draft import Draft
from web.decks.draft_words import write_deck
from web.decks.finder import Finder
from web.decks.fragments import Fragments
from web.decks.sections import changes_between, choice_changes, zone_note
from web.pages import Throttled, throttle


def card_dialog(rulebook: Rulebook, draft: Draft, slug: str, finder: Finder | None = None) -> dict[str, Any]:
    catalogue, deck = draft.catalogue, draft.cards
    if (card := catalogue.get(slug)) is None:
        return {}
    held = {entry.zone: entry for entry in deck.entries if entry.card.slug == card.slug}
    searched = finder.searched_art(card, deck) if finder else ""
    zones = [
        {
            "key": zone,
            "label": catalogue.definition.zone_label(zone),
            "copies": deck.copies(card, zone),
            "room": rulebook.room(deck, card, zone),
            "art": searched or sole_printing_id(held.get(zone)),
        }
        for zone in catalogue.definition.zones
        if accepted(catalogue, zone)[catalogue.rows[card.slug]]
        or deck.copies(card, zone)
        or zone == default_zone(catalogue, card)
    ]
    lines = list(held.values()) or [
        Entry(card, (finder.zone_for(card) if finder else default_zone(catalogue, card)), 0)
    ]
    listed = rulebook.for_deck(replace(deck, entries=()))  # under the list that the deck picks
    return {
        "card": card,
        "printing": shown_printing(lines[0]) or card.printing(searched),
        "zones": zones,
        "status": listed.status(card),
        "rewritten": overrides_text(
            catalogue, listed.list_status.overrides.get(catalogue.rows[card.slug], {})
        ),
        "valued": [
            (line, catalogue.definition.zone_label(zone), controls)
            for zone, line in held.items()
            if (controls := value_controls(listed, line))
        ],
        "pickers": [_art_picker(catalogue, line) for line in lines] if len(card.printings) > 1 else [],
    }


def _art_picker(catalogue: Catalogue, line: Entry) -> dict[str, Any]:
    """Every printing of a line's card, newest first, with the copies that have it."""
    picked, render = dict(line.printings), Fragments(catalogue).render
    options = [
        {
            "printing": each,
            "label": printing_label(catalogue, each),
            "copies": picked.get(each.id, 0),
            "face": render("builder/art_face", card=line.card, shown=each.id),
        }
        for each in reversed(line.card.printings)
    ]
    return {"line": line, "where": zone_note(catalogue, line.zone), "options": options}


def fix_dialog(
    request: HttpRequest, rulebook: Rulebook, draft: Draft, fields: Mapping[str, str]
) -> dict[str, Any]:
    """A repair that keeps the locked cards, and adds none that was refused."""
    catalogue = draft.catalogue
    locked, owned = draft.locked, bool(fields.get("fix-owned"))
    refused = [
        card for slug in dict.fromkeys(fields.get("refused", "").split()) if (card := catalogue.get(slug))
    ]
    additions = fields.get("additions", "").strip()
    shown: dict[str, Any] = {
        "locked": locked,
        "refused": refused,
        "additions": additions,
    }
    try:
        # Alone first, so that a mistake's position is in what was typed.
        catalogue.query(additions, vocabulary_for(request, catalogue))
        throttle(request, "heavy")
        terms = [f"({additions})" if additions else "", *(f"-slug:{quote(card.slug)}" for card in refused)]
        found = repair_for(
            request, rulebook, draft.cards, locked=locked, additions=" ".join(terms).strip(), owned=owned
        )
    except InputError as error:
        return {**shown, "error": error}
    except Throttled as error:
        return {**shown, "wait": error.seconds}
    if not found.found:
        return {**shown, "repair": found}
    return {
        **shown,
        "repair": found,
        "changes": changes_between(catalogue, draft.cards.as_json(), found.deck.as_json()),
        "repaired": write_deck(found.deck),
        "choice_changes": choice_changes(rulebook, draft.cards.choices, found.deck.choices),
    }
