"""The shapes of events and their lists."""

from typing import Any

from rest_framework import serializers

from decks.api.files import UploadField
from decks.models import NAME_LENGTH
from events.models import PLAYER_LENGTH, Event
from validation.api.serializers import DeckCardsSerializer, VerdictSerializer


class EventChangeSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=NAME_LENGTH)
    format = serializers.CharField(required=False, help_text="By default, the game's first.")
    date = serializers.DateField(help_text="Decks are judged by the rules of this day.")
    deadline = serializers.DateTimeField(help_text="For registering, changing decks and withdrawing.")
    notes = serializers.CharField(
        required=False, allow_blank=True, trim_whitespace=False, help_text="Markdown."
    )
    published = serializers.BooleanField(
        required=False, help_text="Shows the lists to all, closes registration, and feeds the metagame."
    )


class NewEventSerializer(EventChangeSerializer):
    game = serializers.CharField(help_text="The game's slug.")
    published: Any = None


class EventSerializer(serializers.Serializer):
    id = serializers.CharField(source="key", help_text="Cannot be guessed.")
    url = serializers.SerializerMethodField(help_text="The link to give to players.")
    game = serializers.CharField(source="game.slug")
    format = serializers.CharField(source="format.slug")
    name = serializers.CharField()
    notes = serializers.CharField(allow_blank=True)
    organiser = serializers.CharField(source="organiser.username", allow_null=True)
    date = serializers.DateField()
    deadline = serializers.DateTimeField()
    open = serializers.BooleanField(source="is_open", help_text="Whether players can register.")
    published = serializers.BooleanField(source="is_published")
    players = serializers.IntegerField()

    def get_url(self, event: Event) -> str:
        return self.context["request"].build_absolute_uri(f"/events/{event.key}/")


class RegistrationSerializer(VerdictSerializer):
    id = serializers.CharField()
    player = serializers.CharField(help_text="A username.")
    player_name = serializers.CharField()
    placing = serializers.IntegerField(allow_null=True)
    registered_at = serializers.DateTimeField()
    name = serializers.CharField(help_text="The deck's.")


class RegistrationNamesSerializer(serializers.Serializer):
    deck = serializers.CharField(required=False, help_text="A stored deck's id, in place of `cards`.")
    name = serializers.CharField(required=False, max_length=NAME_LENGTH, help_text="For a deck that is sent.")
    player_name = serializers.CharField(
        required=False, allow_blank=True, max_length=PLAYER_LENGTH, help_text="By default, your username."
    )


class NewRegistrationSerializer(RegistrationNamesSerializer, DeckCardsSerializer):
    format: Any = None


class PlacingsSerializer(serializers.Serializer):
    placings = serializers.DictField(
        child=serializers.IntegerField(min_value=1, allow_null=True),
        help_text="By a registration's id, its player's name, or their username. Others stay as they are.",
    )


class PlacingsFileSerializer(serializers.Serializer):
    file = UploadField(allow_empty_file=True, help_text="A sheet with the columns Placing and Player.")
    skip_unknown = serializers.BooleanField(default=False, help_text="Leave out players with no list here.")


class PlacedSerializer(serializers.Serializer):
    placed = serializers.IntegerField(help_text="The players who now have a placing.")
    remarks = serializers.ListField(child=serializers.CharField())
