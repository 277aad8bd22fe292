"""The shapes of a match, going in and coming out."""

from dataclasses import replace
from typing import Any

import orjson
from django.urls import reverse
from drf_spectacular.extensions import OpenApiSerializerFieldExtension
from rest_framework import serializers

from config.api.errors import SOMETIMES
from decks.models import NAME_LENGTH
from deckwright.core.problems import refuse
from deckwright.engines.state import PLAYERS
from deckwright.matches.session import PLAYER_KINDS, Session
from playtest.models import Match
from playtest.seats import open_invitations
from validation.api.serializers import DeckCardsSerializer


def _texts(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


class Labelled(serializers.Serializer):
    label = serializers.CharField()  # type: ignore[assignment]


class MatchDeckSerializer(DeckCardsSerializer):
    name = serializers.CharField(max_length=NAME_LENGTH, required=False, allow_blank=True)


class DeckChoiceField(serializers.Field):
    """A stored deck's id, or a deck as `validate/` takes it, whose cards are read once the game is known."""

    def to_internal_value(self, data: Any) -> str | dict[str, Any]:
        if not isinstance(data, dict):
            return serializers.CharField(max_length=64).run_validation(data)
        name = MatchDeckSerializer().fields["name"].run_validation(data.get("name", ""))
        return {**data, "name": name}


class DeckChoiceSchema(OpenApiSerializerFieldExtension):
    target_class = DeckChoiceField

    def map_serializer_field(self, auto_schema: Any, direction: Any) -> dict[str, Any]:
        unsaved = auto_schema.resolve_serializer(MatchDeckSerializer, direction)
        return {"oneOf": [{"type": "string", "maxLength": 64}, unsaved.ref]}


class NewMatchSerializer(serializers.Serializer):
    game = serializers.CharField(max_length=64, help_text="The game's slug.")
    seed = serializers.IntegerField(
        min_value=-(2**63),
        max_value=2**63 - 1,
        required=False,
        allow_null=True,
        help_text="Left out, the server chooses one and keeps it secret until the end.",
    )
    decks = serializers.ListField(
        child=DeckChoiceField(allow_null=True),
        max_length=len(PLAYERS),
        required=False,
        help_text="By seat: a deck's id, or its `cards` or `list`. Starter decks take the other seats.",
    )
    players = serializers.ListField(
        child=serializers.ChoiceField(PLAYER_KINDS),
        max_length=len(PLAYERS),
        required=False,
        help_text="By seat: a `person` at this screen, a `friend` elsewhere, or a bot. "
        "By default, a person and then sensible bots.",
    )
    format = serializers.CharField(
        max_length=64, required=False, allow_null=True, help_text="By default, the first deck's."
    )
    table = serializers.BooleanField(
        required=False, help_text="A table with no rules, for any game and any decks. It seats one to four."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """A deck sent beside `game`, as other routes take it, must not give way to a starter deck unseen."""
        for key in "cards", "list":
            if key in self.initial_data:
                message = f'Send a deck inside `decks`: "decks": [{{"{key}": …}}].'
                raise refuse("misplaced_deck", message, field=key)
        return attrs


class JoiningSerializer(serializers.Serializer):
    invitation = serializers.CharField(max_length=100)
    deck = DeckChoiceField(
        required=False, allow_null=True, help_text="An id, or `cards` or `list`; until someone has moved."
    )


class PlaySerializer(serializers.Serializer):
    action = serializers.CharField(max_length=1000, help_text="The `id` of one of the match's `actions`.")


class Placed(Labelled):
    place = serializers.CharField(allow_blank=True, help_text="At a table, what actions call it.")


class TableMeterSerializer(Placed):
    value = serializers.IntegerField()
    max = serializers.IntegerField(allow_null=True)


class TableStatSerializer(Labelled):
    value = serializers.CharField()


class TableCardSerializer(serializers.Serializer):
    id = serializers.IntegerField(help_text="This copy, for the length of the match; -1 if it is face down.")
    slug = serializers.CharField()
    name = serializers.CharField()
    type = serializers.CharField()
    text = serializers.CharField()
    demo = serializers.BooleanField()
    stats = TableStatSerializer(many=True)
    badges = _texts()
    meters = TableMeterSerializer(many=True)
    attached = _texts()
    spent = serializers.BooleanField(help_text="Tired, rested or defeated.")


class TableRowSerializer(Placed):
    cards = serializers.ListField(
        child=TableCardSerializer(allow_null=True), help_text="Null is an empty place."
    )
    hidden = serializers.IntegerField(help_text="How many cards lie face down.")
    lined_up = serializers.BooleanField(help_text="Its places form columns with the next row's.")


class TablePileSerializer(Placed):
    count = serializers.IntegerField()
    names = _texts(help_text="The cards that anyone may look through.")


class TableAreaSerializer(Labelled):
    rows = TableRowSerializer(many=True)
    meters = TableMeterSerializer(many=True)
    piles = TablePileSerializer(many=True)


class LogLineSerializer(serializers.Serializer):
    turn = serializers.IntegerField()
    text = serializers.CharField()


class MatchViewSerializer(serializers.Serializer):
    seat = serializers.IntegerField(help_text="Whose view this is, from 0.")
    active = serializers.IntegerField(help_text="The seat that must act.")
    turn = serializers.IntegerField()
    prompt = serializers.CharField()
    seats = TableAreaSerializer(many=True)
    shared = TableAreaSerializer(many=True)
    log = LogLineSerializer(many=True)


class MatchActionSerializer(Labelled):
    id = serializers.CharField(help_text="Good for this move only.")
    cards = serializers.ListField(child=serializers.IntegerField(), help_text="The cards that it concerns.")
    place = serializers.CharField(allow_blank=True, help_text="The pile, row or score that it concerns.")
    to = serializers.CharField(allow_blank=True, help_text="The place to which it moves a card.")
    pinned = serializers.BooleanField(help_text="Worth keeping in sight, as the end of the turn is.")


class MatchOutcomeSerializer(serializers.Serializer):
    winners = serializers.ListField(child=serializers.IntegerField(), help_text="Seats; one, but in a draw.")
    reason = serializers.CharField()


class MatchSummarySerializer(serializers.Serializer):
    id = serializers.CharField()
    game = serializers.CharField()
    format = serializers.CharField()
    decks = _texts(help_text="The decks' names, by seat.")
    players = serializers.ListField(child=serializers.ChoiceField(PLAYER_KINDS))
    table = serializers.BooleanField()
    finished = serializers.BooleanField()
    updated_at = serializers.DateTimeField()


class MatchSerializer(MatchSummarySerializer):
    view = MatchViewSerializer()
    actions = MatchActionSerializer(many=True)
    outcome = MatchOutcomeSerializer(allow_null=True)
    notes = _texts(help_text="Where play departs from what the cards say.")
    seed = serializers.IntegerField(allow_null=True, help_text="Null until the end.")
    history = _texts(allow_null=True, help_text="Every action, the bots' included. Null until the end.")
    revision = serializers.IntegerField(help_text="Rises with each move and join.")
    open_seats = serializers.ListField(child=serializers.IntegerField(), help_text="Those no friend has yet.")
    seat_key = serializers.CharField(
        required=False, style=SOMETIMES, help_text="On starting or joining a match with friends; shown once."
    )
    invitations = _texts(required=False, style=SOMETIMES, help_text="For its starter: one an open seat.")
    invitation_urls = _texts(required=False, style=SOMETIMES, help_text="The same, as pages.")


class MatchRevisionSerializer(serializers.Serializer):
    revision = serializers.IntegerField()


def summary_of(match: Match) -> dict[str, Any]:
    return {
        "id": match.key,
        "game": match.game.slug,
        "format": match.setup["format"],
        "decks": [deck["name"] for deck in match.setup["lists"]],
        "players": match.players,
        "table": match.is_table,
        "finished": match.finished,
        "updated_at": match.updated_at,
    }


def match_as_json(match: Match, session: Session, origin: str = "") -> dict[str, Any]:
    """In `MatchSerializer`'s shape. It is made by hand, as a long log would cost a serializer far more."""
    view, outcome = session.view(), session.outcome
    shown = {
        **MatchSummarySerializer(summary_of(match)).data,
        "view": orjson.loads(orjson.dumps(replace(view, log=()))) | {"log": list(map(vars, view.log))},
        "actions": [
            move._asdict() | hint._asdict()
            for move, hint in ([] if match.finished else session.hinted_moves())
        ],
        "outcome": outcome and {"winners": list(outcome.winners), "reason": outcome.reason},
        "notes": session.notes,
        "seed": match.seed if match.finished else None,
        "history": match.actions if match.finished else None,
        "revision": match.revision,
        "open_seats": [seat.number for seat in match.seat_list if seat.invitation],
    }
    if match.seat_key:
        shown["seat_key"] = match.seat_key
    if match.has_friends and match.is_hosted:
        shown["invitations"] = secrets = [seat.invitation for seat in open_invitations(match)]
        shown["invitation_urls"] = [
            origin + reverse("match-join", args=[match.key, each]) for each in secrets
        ]
    return shown
