"""The builder's card search."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest

from cards.figures import vocabulary_for
from decks.art import sole_printing_id
from deckwright.catalogue import Catalogue
from deckwright.catalogue.facets import Facet, facets
from deckwright.catalogue.search import Results
from deckwright.collection.holdings import Copies
from deckwright.core.card import Card
from deckwright.core.problems import InputError, refuse
from deckwright.decklist.deck import DeckList
from deckwright.decklist.zones import accepted, default_zone
from deckwright.query.english import describe
from deckwright.query.tree import And
from deckwright.rules.room import RoomFinder
from deckwright.rules.rulebook import Rulebook
from deckwright.usage.suggestions import Suggestions
from metagame.advice import suggestions_for
from ownership.stored import owned_copies
from web.decks.draft_words import write_word
from web.decks.fragments import Fragments, joined
from web.decks.sections import zone_note
from web.suggestions import near_cards

_PAGE_SIZE = 24
_MOST_FILTERS = 12
_MOST_OPTIONS = 150
_FILTER = "filter-"  # starts the name of each field that holds a query term


def filters_of(catalogue: Catalogue) -> list[Facet]:
    """The fields with few enough values to choose from a menu."""

    def build() -> list[Facet]:
        every = facets(Results(catalogue, And(())))
        return [facet for facet in every if 1 < len(facet.values) <= _MOST_OPTIONS][:_MOST_FILTERS]

    return catalogue.memo.get("builder filters", build)


def _searched_art(results: Results, card: Card) -> str:
    return printing.id if (printing := results.printing_for(card)) else ""


def _refusals(rulebook: Rulebook, deck: DeckList, cards: list[Card], zones: list[str]) -> list[str]:
    room = RoomFinder(rulebook, deck)
    return [room.refusal(card, zone) for card, zone in zip(cards, zones, strict=True)]


@dataclass(frozen=True)
class Finder:
    rulebook: Rulebook
    fields: Mapping[str, str]
    language: str = ""
    request: HttpRequest | None = None  # for the player's collection, and for suggestions

    @property
    def catalogue(self) -> Catalogue:
        original = self.rulebook.catalogue
        return original.in_language(self.language) if self.language else original

    def search(self, text: str, deck: DeckList) -> Results:
        catalogue, fields = self.catalogue, self.fields
        terms = [fields[name] for name in fields if name.startswith(_FILTER) and fields[name]]
        vocabulary = vocabulary_for(self.request, catalogue) if self.request else None
        queries = [
            catalogue.query(each, vocabulary) for each in (text, *terms[:_MOST_FILTERS]) if each.strip()
        ]
        zone = self._chosen_zone()
        fitting = accepted(catalogue.original, zone) if zone else None
        among = self.rulebook.addable(deck, zone) if fields.get("hide") else fitting
        query = queries[0] if len(queries) == 1 else And(tuple(queries))
        if fields.get("owned") and self.request:
            owned = owned_copies(self.request.user, catalogue) > 0
            among = owned if among is None else among & owned
        return Results(catalogue, query, fields.get("ordering", ""), among, vocabulary=vocabulary)

    def _suggestions(self, results: Results, deck: DeckList) -> Suggestions | None:
        """The best of a search's cards, if that is what is asked for.

        They are for the deck without the cards `taken` from them, so that no row moves between two clicks.
        """
        if not (self.fields.get("suggest") and self.request):
            return None
        taken = self.fields.get("taken", "").split()
        before = replace(deck, entries=tuple(each for each in deck.entries if each.card.slug not in taken))
        return suggestions_for(self.request, self.rulebook, before, _PAGE_SIZE, among=results.mask)

    def _listed(self, results: Results, suggested: Suggestions | None) -> Sequence[Card]:
        rows = self.catalogue.rows
        return (
            [self.catalogue.cards[rows[each.card.slug]] for each in suggested.results]
            if suggested
            else results
        )

    def zone_for(self, card: Card) -> str:
        return self._chosen_zone() or default_zone(self.rulebook.catalogue, card)

    def adding_first(self, text: str, deck: DeckList) -> str:
        """The edit that adds a search's first card."""
        results = self.search(text, deck)
        if not (listed := self._listed(results, self._suggestions(results, deck))):
            raise refuse("no_match", f"No card here matches “{text}”, so none was added.")
        card, zone = listed[0], self.zone_for(listed[0])
        held = next((entry for entry in deck.in_zone(zone) if entry.card.slug == card.slug), None)
        art = _searched_art(results, card) or sole_printing_id(held)
        return f"change {write_word(card.slug, zone, 1, [(art, 1)] if art else [])}"

    def searched_art(self, card: Card, deck: DeckList) -> str:
        """The id of the printing that the search in view asks for, if it finds this card."""
        try:
            results = self.search(self.fields.get("q", ""), deck)
        except InputError:
            return ""
        return _searched_art(results, card) if results.mask[self.catalogue.rows[card.slug]] else ""

    def shown(self, deck: DeckList, owned: Copies | None = None) -> dict[str, Any]:
        """One page of results, for `decks/builder/results.html`."""
        text = self.fields.get("q", "")
        try:
            results = self.search(text, deck)
            suggested = self._suggestions(results, deck)
        except InputError as error:
            return {"query": text, "error": error}
        advice = {each.card.slug: each for each in suggested.results} if suggested else {}
        page = Paginator(self._listed(results, suggested), _PAGE_SIZE).get_page(self.fields.get("page"))
        cards, rulebook = list(page.object_list), self.rulebook
        chosen = self._chosen_zone()
        zones = [
            advice[card.slug].zone if suggested and not chosen else self.zone_for(card) for card in cards
        ]
        refusals = _refusals(rulebook, deck, cards, zones)
        held = {(entry.card.slug, entry.zone): entry for entry in deck.entries}
        view = "faces" if self.fields.get("view") == "faces" else "list"
        render = Fragments(self.catalogue).render
        rows = []
        for card, zone, refusal in zip(cards, zones, refusals, strict=True):
            line = held.get((card.slug, zone))
            art = _searched_art(results, card) or sole_printing_id(line)
            about = render(f"builder/result_{view}", card=card, shown=art)
            rows.append(
                render(
                    "builder/result",
                    card=card,
                    about=about,
                    zone=zone,
                    copies=line.quantity if line else 0,
                    art=art,
                    why=refusal,
                    reason=advice[card.slug].reason if suggested else "",
                    owned=None if owned is None else int(owned[self.catalogue.rows[card.slug]]),
                )
            )
        return {
            "rows": joined(rows),
            "page": page,
            "near": near_cards(results),
            "view": view,
            "count": f"{page.paginator.count:,}",
            "suggested": suggested,
            "has_taken": bool(suggested and self.fields.get("taken")),
            "owned": bool(self.fields.get("owned")),
            "described": "" if results.query == And(()) else describe(results.query),
            "zone": zone_note(rulebook.catalogue, chosen) if chosen else "",
            "hiding": bool(self.fields.get("hide")),
        }

    def _chosen_zone(self) -> str | None:
        zone = self.fields.get("zone")
        return zone if zone in self.rulebook.catalogue.definition.zones else None
