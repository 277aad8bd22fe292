"""Questions about a deck that is sent, not stored."""

from collections.abc import Mapping
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from cards.api.base import GameView
from config.api.throttling import HeavyThrottle
from deckwright.catalogue import Catalogue
from deckwright.core.card import Card
from deckwright.core.limits import LIMITS
from deckwright.core.problems import placed, refuse
from deckwright.decklist.deck import DeckList
from deckwright.decklist.json_lines import read_card
from deckwright.decklist.zones import require_zone
from deckwright.rules.rulebook import Rulebook
from metagame.advice import repair_for
from validation.api import serializers
from validation.api.deck_input import body_of, flag_in, submitted_date, submitted_deck, text_in
from validation.api.translated import LANGUAGE, in_asked_language
from validation.rulebook_cache import rulebook_for


@extend_schema(tags=["validation"])
class DeckQuestionView(GameView):
    write_scope = "read"
    permission_classes = [AllowAny]

    def submitted(self) -> tuple[DeckList, Rulebook]:
        """The deck that was sent, and the rules of its format and date."""
        body = body_of(self.request)
        deck = submitted_deck(self.catalogue, body)
        return deck, rulebook_for(self.catalogue, deck.format, submitted_date(body))


class ValidateView(DeckQuestionView):
    @extend_schema(
        operation_id="validate",
        summary="Judge a deck",
        description="An illegal deck is a 200 with its violations. Nothing is stored.",
        parameters=[LANGUAGE],
        request=serializers.DeckInputSerializer,
        responses=serializers.ValidationSerializer,
    )
    def post(self, request: Request, game: str) -> Response:
        deck, rulebook = self.submitted()
        verdict = rulebook.judge(deck)
        return Response(
            in_asked_language(request, self.catalogue, verdict.as_json() | {"remarks": deck.remarks})
        )


class RepairView(DeckQuestionView):
    throttle_classes = [HeavyThrottle]

    @extend_schema(
        operation_id="repair",
        summary="The fewest changes that make a deck legal",
        parameters=[LANGUAGE],
        request=serializers.RepairInputSerializer,
        responses=serializers.RepairSerializer,
    )
    def post(self, request: Request, game: str) -> Response:
        deck, rulebook = self.submitted()
        locked = _cards_in(self.catalogue, body_of(request), "locked")
        additions = text_in(body_of(request), "additions") or ""
        owned = flag_in(body_of(request), "owned")
        found = repair_for(request, rulebook, deck, locked=locked, additions=additions, owned=owned)
        return Response(
            in_asked_language(request, self.catalogue, found.as_json() | {"remarks": deck.remarks})
        )


class RoomView(DeckQuestionView):
    @extend_schema(
        operation_id="room",
        summary="How many more copies of each card fit",
        request=serializers.RoomInputSerializer,
        responses=serializers.RoomsSerializer,
    )
    def post(self, request: Request, game: str) -> Response:
        deck, rulebook = self.submitted()
        own = dict.fromkeys(entry.card for entry in deck.entries)
        cards = _cards_in(self.catalogue, body_of(request), "candidates") or list(own)[: LIMITS.lookup_size]
        if zone := text_in(body_of(request), "zone") or None:
            with placed(field="zone"):
                zone = require_zone(self.catalogue.definition, zone)
        rooms = rulebook.rooms(deck, cards, zone)
        results = [
            {"card": card.slug, "copies": room.copies, "rule": room.rule, "message": room.message}
            for card, room in zip(cards, rooms, strict=True)
        ]
        return Response({"results": results, "remarks": deck.remarks})


def _cards_in(catalogue: Catalogue, data: Mapping[str, Any], field: str) -> list[Card]:
    references = [] if data.get(field) is None else data[field]
    if not isinstance(references, list):
        raise refuse("not_a_list", "This must be a list of slugs or names.", field=field)
    LIMITS.enforce("lookup_size", len(references), "{} cards were named", field=field)
    cards = []
    for index, reference in enumerate(references):
        with placed(field=f"{field}.{index}"):
            cards.append(read_card(catalogue, reference))
    return cards
