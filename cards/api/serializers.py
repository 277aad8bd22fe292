"""The shapes of cards, sets and searches. Card reads send each card's stored JSON, which has this shape."""

from typing import Any, get_args

from django.utils import timezone
from drf_spectacular.utils import OpenApiExample, extend_schema_field, extend_schema_serializer
from rest_framework import serializers

from cards.models import CardSet
from config.api.errors import SOMETIMES, ErrorSerializer
from deckwright.catalogue import Catalogue
from deckwright.catalogue.names import distinct_name
from deckwright.catalogue.states import set_state
from deckwright.core.card import Card
from deckwright.core.states import CURRENT, STATES
from deckwright.drafts.cards import WIDTHS
from deckwright.drafts.printing_matching import is_printing_id
from deckwright.rules.list_status import StatusKind

EXAMPLE_CARD = {
    "slug": "ember-fox",
    "name": "Ember Fox",
    "type": "creature",
    "text": "When this attacks, draw a card.",
    "attributes": {"cost": 3, "power": "X", "keywords": ["swift"]},
    "demo": True,
    "printings": [
        {
            "set": "core",
            "number": "12",
            "rarity": "rare",
            "artist": "",
            "flavour": "",
            "image": None,
            "image_url": "",
            "outside_ids": {},
            "attributes": {},
            "id": "pr-5f0c2a9d41be",
            "quantity": 3,
        }
    ],
    "faces": [],
}


@extend_schema_field({"type": "object", "additionalProperties": {}})
class AttributesField(serializers.DictField):
    def __init__(self, **options: Any) -> None:
        text = "Values by attribute key. An absent value has no key; a number may be a symbol such as `X`."
        super().__init__(help_text=text, required=False, **options)


class AnyIdField(serializers.CharField):
    """Release 1.0 passed over an `id` of any kind, so one that is not ours still counts as none."""

    def to_internal_value(self, data: Any) -> str:
        return data if is_printing_id(data) else ""


def _text(name: str, **options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=WIDTHS.get(name), required=False, allow_blank=True, **options)


class PrintingSerializer(serializers.Serializer):
    id = AnyIdField(
        required=False,
        allow_null=True,
        allow_blank=True,
        help_text="Lasts through corrections. Send it back to say which printing this is.",
    )
    set = _text("set", allow_null=True, help_text="The set's code.")
    number = _text("number")
    rarity = _text("rarity")
    artist = _text("artist")
    flavour = _text("flavour")
    image = serializers.CharField(read_only=True, allow_null=True, help_text="A path on this site.")
    image_url = _text("image_url", help_text="An image on another site.")
    outside_ids = serializers.DictField(child=serializers.CharField(), required=False)
    attributes = AttributesField()
    quantity = serializers.IntegerField(
        min_value=0,
        required=False,
        allow_null=True,
        help_text="The copies that one box of its set holds. Kept, if left out.",
    )


class FaceSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=WIDTHS["name"])
    type = _text("type")
    text = _text("text")
    attributes = AttributesField()


class ImagesSerializer(serializers.Serializer):
    """Whole addresses of a card's scan, or else of a PNG that is drawn from its data."""

    small = serializers.CharField()
    normal = serializers.CharField()
    large = serializers.CharField()


def _sometimes(help_text: str) -> serializers.CharField:
    return serializers.CharField(read_only=True, style=SOMETIMES, help_text=help_text)


@extend_schema_serializer(examples=[OpenApiExample("A card", EXAMPLE_CARD, response_only=True)])
class CardSerializer(serializers.Serializer):
    slug = _text("slug", help_text="Made from the name, when left out.")
    name = serializers.CharField(max_length=WIDTHS["name"])
    type = _text("type")
    text = _text("text")
    attributes = AttributesField()
    demo = serializers.BooleanField(required=False, help_text="An invented demonstration card.")
    printings = PrintingSerializer(many=True, required=False, max_length=1000)  # type: ignore[call-arg]
    faces = FaceSerializer(many=True, required=False, help_text="Those after the first. Kept, if left out.")
    related = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        style=SOMETIMES,
        help_text="If any, the slugs of its tokens, signature cards and the like. Writes take names too.",
    )
    state = serializers.ChoiceField(
        [each for each in STATES if each != CURRENT],
        read_only=True,
        style=SOMETIMES,
        help_text="A current card has none. Only maintainers, testers and staff are sent hidden cards.",
    )
    retired = serializers.BooleanField(
        required=False,
        style=SOMETIMES,
        help_text="If so. It stays in its decks and is legal nowhere. Kept, if left out.",
    )
    reveal_at = serializers.DateTimeField(
        required=False,
        allow_null=True,
        style=SOMETIMES,
        help_text="If any. It is hidden until then. Kept, if left out.",
    )
    legalities = serializers.DictField(
        child=serializers.ChoiceField(get_args(StatusKind)),
        read_only=True,
        style=SOMETIMES,
        help_text="Its status today, by format. On a list, this, `url` and `images` come with `include=`.",
    )
    legality_notes = serializers.DictField(
        child=serializers.CharField(),
        read_only=True,
        style=SOMETIMES,
        help_text="Beside `legalities`: the status in words, such as `Limited to 1`, unless it is `Legal`.",
    )
    url = _sometimes("Its page.")
    images = ImagesSerializer(read_only=True, style=SOMETIMES)
    face_images = ImagesSerializer(
        many=True, read_only=True, style=SOMETIMES, help_text="Beside `images`: those of each of `faces`."
    )
    lang = _sometimes("With `?lang=`, on a card that has a translation.")
    original_name = _sometimes("Beside `lang`.")
    matched_printing = _sometimes(
        "In a search by set, artist or the like, on a card with several printings: an id."
    )
    former_slugs = serializers.ListField(
        child=serializers.CharField(),
        read_only=True,
        style=SOMETIMES,
        help_text="If any. Each still leads here.",
    )
    warnings = ErrorSerializer(
        many=True,
        read_only=True,
        style=SOMETIMES,
        help_text="After a write: the rules that a renaming changed for, and symbols new to a number.",
    )


class CardPageSerializer(serializers.Serializer):
    count = serializers.IntegerField()
    next = serializers.CharField(allow_null=True)
    previous = serializers.CharField(allow_null=True)
    results = CardSerializer(many=True)
    description = serializers.CharField(help_text="The query, said back in English.")
    suggestions = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        style=SOMETIMES,
        help_text="The nearest names, if a name found nothing.",
    )


class CardSetSerializer(serializers.ModelSerializer):
    name = serializers.CharField(max_length=200, required=False, allow_blank=True)
    card_count = serializers.IntegerField(read_only=True, help_text="Without retired cards.")
    state = serializers.SerializerMethodField(help_text="`hidden`, `preview` or `current`.")

    class Meta:
        model = CardSet
        fields = ["code", "name", "released_on", "reveal_at", "state", "card_count"]

    def get_state(self, card_set: CardSet) -> str:
        return set_state(card_set.released_on, card_set.reveal_at, timezone.now())


class SuggestionSerializer(serializers.Serializer):
    label = serializers.CharField(  # type: ignore[assignment]
        help_text="The name, with what sets the card apart if others share it."
    )
    slug = serializers.CharField()
    name = serializers.CharField()
    demo = serializers.BooleanField()
    state = serializers.CharField(help_text="`current`, `preview` or `hidden`.")


def suggestion_json(catalogue: Catalogue, card: Card) -> dict[str, Any]:
    label = distinct_name(catalogue, card)
    return {"slug": card.slug, "name": card.name, "label": label, "demo": card.demo, "state": card.state}


class CompletionsSerializer(serializers.Serializer):
    count = serializers.IntegerField()
    next = serializers.CharField(allow_null=True, help_text="Always null.")
    previous = serializers.CharField(allow_null=True, help_text="Always null.")
    results = SuggestionSerializer(many=True)


_IDENTIFIER = {
    "oneOf": [
        {"type": "string", "description": "A name, slug or outside id."},
        {
            "type": "object",
            "properties": {
                key: {"type": "string"} for key in ("name", "slug", "set", "number", "outside_id")
            },
        },
    ]
}


@extend_schema_field({"type": "array", "items": _IDENTIFIER})
class IdentifiersField(serializers.ListField):
    pass


@extend_schema_serializer(
    examples=[
        OpenApiExample(
            "Three ways", {"cards": ["Ember Fox", {"slug": "ember-fox"}, {"set": "core", "number": "12"}]}
        )
    ]
)
class LookupSerializer(serializers.Serializer):
    cards = IdentifiersField(help_text="Names, slugs, or `{set, number}` pairs.")


class MissSerializer(serializers.Serializer):
    index = serializers.IntegerField(help_text="Its place in the request, from 0.")
    identifier = serializers.JSONField()
    candidates = serializers.ListField(
        child=serializers.CharField(), help_text="Slugs, if it fits several cards."
    )


class LookupResultSerializer(serializers.Serializer):
    results = CardSerializer(many=True, help_text="In the order asked for.")
    missing = MissSerializer(many=True)


class FacetValueSerializer(serializers.Serializer):
    value = serializers.JSONField()
    count = serializers.IntegerField()
    term = serializers.CharField(help_text="The query term that selects it.")
    label = serializers.CharField()  # type: ignore[assignment]


class FacetSerializer(serializers.Serializer):
    field = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    kind = serializers.CharField()
    values = FacetValueSerializer(many=True)


class FacetsSerializer(serializers.Serializer):
    count = serializers.IntegerField()
    facets = FacetSerializer(many=True)


class ExampleSerializer(serializers.Serializer):
    query = serializers.CharField()
    description = serializers.CharField()


class FieldHelpSerializer(serializers.Serializer):
    key = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    kind = serializers.CharField()
    aliases = serializers.ListField(child=serializers.CharField())
    operators = serializers.ListField(child=serializers.CharField())
    choices = serializers.ListField(child=serializers.CharField())
    example = ExampleSerializer(allow_null=True)


class SyntaxSerializer(serializers.Serializer):
    fields = FieldHelpSerializer(many=True)  # type: ignore[assignment]
    examples = ExampleSerializer(many=True)
