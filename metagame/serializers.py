"""The shapes of suggestions and shares."""

from rest_framework import serializers

from decks.api.serializers import DeckSerializer
from validation.api.serializers import DeckInputSerializer, remarks_field


class SuggestInputSerializer(DeckInputSerializer):
    limit = serializers.IntegerField(required=False, min_value=1, help_text="10 unless given.")
    owned = serializers.BooleanField(required=False, help_text="Only cards of your collection.")
    q = serializers.CharField(required=False, allow_blank=True, help_text="Only cards that match this query.")


class SuggestedCardSerializer(serializers.Serializer):
    card = serializers.CharField(help_text="The slug.")
    name = serializers.CharField()
    zone = serializers.CharField(help_text="Where it has room.")
    reason = serializers.CharField()
    share = serializers.FloatField(allow_null=True, help_text="The one in `reason`, from 0 to 1, if any.")


class SuggestionsSerializer(serializers.Serializer):
    results = SuggestedCardSerializer(many=True)
    basis = serializers.ChoiceField(["decks", "likeness"], help_text="`likeness` where decks are too few.")
    decks = serializers.IntegerField(help_text="How many were learnt from.")
    message = serializers.CharField()
    remarks = remarks_field()


class NamedCardSerializer(serializers.Serializer):
    card = serializers.CharField(help_text="The slug.")
    name = serializers.CharField()


class CardShareSerializer(NamedCardSerializer):
    decks = serializers.IntegerField()
    share = serializers.FloatField(help_text="From 0 to 1.")
    copies = serializers.FloatField(help_text="The mean, in the decks that hold it.")


class LeaderShareSerializer(serializers.Serializer):
    cards = NamedCardSerializer(many=True, help_text="Several where they lead together.")
    decks = serializers.IntegerField()
    share = serializers.FloatField()
    wins = serializers.IntegerField(help_text="First places at events.")


class SeriesSerializer(serializers.Serializer):
    cards = NamedCardSerializer(many=True)
    shares = serializers.ListField(child=serializers.FloatField(), help_text="One for each period.")


class TrendSerializer(serializers.Serializer):
    months = serializers.IntegerField(help_text="In each period.")
    starts = serializers.ListField(child=serializers.DateField(), help_text="Of the periods that have decks.")
    decks = serializers.ListField(child=serializers.IntegerField())
    series = SeriesSerializer(many=True, help_text="The first leaders; in a game with none, the first cards.")


class MetagameSerializer(serializers.Serializer):
    decks = serializers.IntegerField(help_text="How many are counted.")
    event_decks = serializers.IntegerField()
    current = serializers.BooleanField(help_text="False while the newest decks are still being counted.")
    leaders = LeaderShareSerializer(many=True)
    cards = CardShareSerializer(many=True)
    trend = TrendSerializer()


class CardUsageSerializer(CardShareSerializer):
    of = serializers.IntegerField(help_text="How many decks are counted.")
    played_with = CardShareSerializer(many=True, help_text="Each share is of this card's decks.")


class BuildableDeckSerializer(DeckSerializer):
    missing = serializers.IntegerField(help_text="The copies that you do not own.")
