"""The shapes of stored decks and their versions."""

from typing import Any

from drf_spectacular.utils import OpenApiExample, extend_schema_serializer
from rest_framework import serializers

from decks.models import NAME_LENGTH, Revision, Visibility
from validation.api.serializers import (
    EXAMPLE_CARDS,
    ChoicesField,
    DeckCardsSerializer,
    EntrySerializer,
    VerdictSerializer,
    remarks_field,
)


class DeckSerializer(VerdictSerializer):
    id = serializers.CharField(help_text="Cannot be guessed, so an unlisted deck stays so.")
    game = serializers.CharField()
    name = serializers.CharField()
    owner = serializers.CharField(allow_null=True, help_text="Null for a game's starter deck.")
    visibility = serializers.ChoiceField(Visibility.values)
    hidden = serializers.BooleanField(help_text="By a moderator. It is then not shared with anyone.")
    revision = serializers.IntegerField()
    notes = serializers.CharField(allow_blank=True)
    tags = serializers.ListField(child=serializers.CharField(), help_text="Empty to all but its owner.")
    favourite = serializers.BooleanField(help_text="Whether it is among yours.")
    created_at = serializers.DateTimeField()
    updated_at = serializers.DateTimeField()
    judged = serializers.BooleanField(
        help_text="False while one of the game's rules cannot be checked, or you may no longer see the game. "
        "`violations` then says which."
    )


class SavedDeckSerializer(DeckSerializer):
    remarks = remarks_field()


class DeckFieldsSerializer(serializers.Serializer):
    """A stored deck's own fields. Its cards are read by `submitted_deck`."""

    name = serializers.CharField(max_length=NAME_LENGTH, required=False)
    visibility = serializers.ChoiceField(Visibility.values, required=False, help_text="Private at first.")
    notes = serializers.CharField(
        required=False, allow_blank=True, trim_whitespace=False, help_text="Markdown."
    )
    tags = serializers.ListField(
        child=serializers.CharField(allow_blank=True), required=False, help_text="Only you see them."
    )
    share_history = serializers.BooleanField(
        required=False,
        help_text="False keeps the versions before this save from everyone else; true shows them all again.",
    )
    game = serializers.CharField(required=False, help_text="The game's slug; it cannot change.")
    revision = serializers.IntegerField(
        required=False,
        allow_null=True,
        help_text="The one last read. If the deck has moved on, the answer is 409.",
    )


class DeckChangeSerializer(DeckFieldsSerializer, DeckCardsSerializer):
    pass


@extend_schema_serializer(
    examples=[
        OpenApiExample(
            "A new deck", {"game": "my-game", "name": "Foxes", "cards": EXAMPLE_CARDS}, request_only=True
        )
    ]
)
class NewDeckSerializer(DeckChangeSerializer):
    game = serializers.CharField(help_text="The game's slug.")
    revision: Any = None
    share_history: Any = None


class LastReadSerializer(serializers.Serializer):
    revision = serializers.IntegerField(
        required=False, allow_null=True, help_text="The deck's, as last read."
    )


class RevisionSerializer(serializers.ModelSerializer):
    revision = serializers.IntegerField(source="number")
    cards = EntrySerializer(many=True)
    choices = ChoicesField()

    class Meta:
        model = Revision
        fields = ["revision", "name", "format", "notes", "cards", "choices", "note", "created_at"]
