"""The shapes of decks that are sent, and of verdicts, repairs and room left."""

from drf_spectacular.utils import OpenApiExample, extend_schema_field, extend_schema_serializer
from rest_framework import serializers

from config.api.errors import SOMETIMES

EXAMPLE_CARDS = [
    {"card": "ember-fox", "quantity": 3},
    {"card": "Stone Warden", "quantity": 1, "zone": "main"},
]
_ENTRY = {"card": "ember-fox", "name": "Ember Fox", "quantity": 4, "zone": "main"}


def _figure() -> serializers.FloatField:
    return serializers.FloatField(allow_null=True)


_SINGLE = [{"type": "string"}, {"type": "number"}, {"type": "boolean"}]


@extend_schema_field({"oneOf": _SINGLE})
class OptionValueField(serializers.JSONField):
    pass


@extend_schema_field({"oneOf": [*_SINGLE, {"type": "array", "items": {"type": "string"}}]})
class ValueField(serializers.JSONField):
    pass


class ChoicesField(serializers.DictField):
    """Values by key: a deck's choices, or a line's values."""

    child = ValueField(allow_null=True)


class PrintingCopiesSerializer(serializers.Serializer):
    id = serializers.CharField(help_text="The id of one of the card's printings.")
    quantity = serializers.IntegerField(min_value=1, default=1)


class LineSerializer(serializers.Serializer):
    card = serializers.CharField(help_text="A slug or a name.")
    quantity = serializers.IntegerField(min_value=1, default=1)
    zone = serializers.CharField(
        required=False, allow_null=True, help_text="By default, the first that accepts the card."
    )
    printings = PrintingCopiesSerializer(
        many=True,
        required=False,
        allow_null=True,
        help_text="The art for some or all of the copies. A stored line keeps its own unless this is sent.",
    )
    values = ChoicesField(
        required=False,
        allow_null=True,
        help_text="Attributes that this line sets. A stored line keeps its own unless this is sent.",
    )


class EntrySerializer(serializers.Serializer):
    card = serializers.CharField(help_text="The slug.")
    name = serializers.CharField()
    quantity = serializers.IntegerField()
    zone = serializers.CharField()
    printings = PrintingCopiesSerializer(
        many=True, required=False, style=SOMETIMES, help_text="Only where art was picked."
    )
    values = ChoicesField(
        required=False, style=SOMETIMES, help_text="Only where the line sets attributes of its card."
    )
    deleted = serializers.BooleanField(
        required=False,
        style=SOMETIMES,
        help_text="Only in a deck's history: the game no longer has this card.",
    )


class DeckCardsSerializer(serializers.Serializer):
    format = serializers.CharField(required=False, allow_null=True, help_text="By default, the game's first.")
    cards = LineSerializer(many=True, required=False)
    list = serializers.CharField(required=False, help_text="Pasted text or a deck file, in place of `cards`.")
    choices = ChoicesField(
        required=False,
        allow_null=True,
        help_text="By key, as `formats/` describes them. A stored deck keeps its own unless this is sent.",
    )


@extend_schema_serializer(
    examples=[
        OpenApiExample("By slug or name", {"cards": EXAMPLE_CARDS}, request_only=True),
        OpenApiExample(
            "Pasted", {"list": "3 Ember Fox\n1x Stone Warden", "date": "2024-06-01"}, request_only=True
        ),
    ]
)
class DeckInputSerializer(DeckCardsSerializer):
    date = serializers.DateField(required=False, allow_null=True, help_text="Judge as of this day.")


class ViolationSerializer(serializers.Serializer):
    rule = serializers.CharField()
    actual = _figure()
    min = _figure()
    max = _figure()
    cards = serializers.ListField(child=serializers.CharField(), help_text="Slugs.")
    message = serializers.CharField()
    group = serializers.CharField(allow_null=True, help_text="The card or value, for a rule with `per`.")


class MeterSerializer(serializers.Serializer):
    rule = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    actual = _figure()
    min = _figure()
    max = _figure()
    ok = serializers.BooleanField()
    severity = serializers.ChoiceField(["error", "warning"])
    group = serializers.CharField(allow_null=True, help_text="With `per`, the group nearest to a bound.")


_VIOLATION = {"rule": "copies", "actual": 4, "min": None, "max": 3, "group": "Ember Fox"}
_VERDICT = {
    "legal": False,
    "format": "standard",
    "violations": [
        {
            **_VIOLATION,
            "cards": ["ember-fox"],
            "message": "You have 4 copies of Ember Fox; the most allowed is 3.",
        }
    ],
    "warnings": [],
    "meters": [{**_VIOLATION, "label": "Copies", "ok": False, "severity": "error"}],
    "cards": [_ENTRY],
    "choices": {},
    "remarks": [],
}


class VerdictSerializer(serializers.Serializer):
    legal = serializers.BooleanField()
    format = serializers.CharField()
    violations = ViolationSerializer(many=True)
    warnings = ViolationSerializer(many=True, help_text="Reported, but the deck stays legal.")
    meters = MeterSerializer(many=True)
    cards = EntrySerializer(many=True)
    choices = ChoicesField()


@extend_schema_serializer(examples=[OpenApiExample("One copy too many", _VERDICT, response_only=True)])
def remarks_field() -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), help_text="What reading `list` passed over.")


class ValidationSerializer(VerdictSerializer):
    remarks = remarks_field()


class RepairInputSerializer(DeckInputSerializer):
    locked = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="Cards that keep their counts, by slug or name.",
    )
    additions = serializers.CharField(required=False, help_text="A query for the cards that may be added.")
    owned = serializers.BooleanField(
        required=False, help_text="End with no more copies than your collection has, but for locked cards."
    )


class ConflictingRuleSerializer(serializers.Serializer):
    rule = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    text = serializers.CharField()


class RepairSerializer(serializers.Serializer):
    found = serializers.BooleanField(help_text="False when no repair exists, or none was found in time.")
    message = serializers.CharField()
    conflicts = ConflictingRuleSerializer(many=True, help_text="Rules that no deck can meet together.")
    changes = EntrySerializer(many=True, help_text="Removals are negative.")
    cards = EntrySerializer(many=True, help_text="The repaired deck.")
    choices = ChoicesField(
        help_text="The repaired deck's: those that were sent, and any that it had to make."
    )
    optimal = serializers.BooleanField(help_text="True only when no shorter repair can exist.")
    remarks = remarks_field()


class RoomInputSerializer(DeckInputSerializer):
    candidates = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="Slugs or names; by default the deck's own cards.",
    )
    zone = serializers.CharField(required=False, allow_null=True)


class RoomSerializer(serializers.Serializer):
    card = serializers.CharField()
    copies = serializers.IntegerField(allow_null=True, help_text="How many more fit; null for any number.")
    rule = serializers.CharField(allow_null=True, help_text="The rule that stops the next one.")
    message = serializers.CharField(allow_blank=True)


class RoomsSerializer(serializers.Serializer):
    results = RoomSerializer(many=True)
    remarks = remarks_field()
