"""The shapes of a collection, and of what a deck lacks."""

from typing import Any

from rest_framework import serializers

from config.api.errors import ErrorSerializer
from decks.api.files import UploadField
from validation.api.serializers import DeckCardsSerializer


def _counts(help_text: str, **options: Any) -> serializers.DictField:
    return serializers.DictField(child=serializers.IntegerField(min_value=0), help_text=help_text, **options)


def _parts(**options: Any) -> tuple[serializers.DictField, ...]:
    return (
        _counts("Boxes, by the set's code.", **options),
        _counts("Copies besides those in the boxes, by slug.", **options),
        serializers.DictField(
            child=_counts("By the printing's id."), help_text="Some of those copies, by slug.", **options
        ),
    )


class CollectionSerializer(serializers.Serializer):
    sets, cards, printings = _parts()
    copies = serializers.IntegerField(help_text="Of all cards, with the boxes opened.")
    revision = serializers.IntegerField(help_text="Changes with the collection.")


class CollectionRevisionSerializer(serializers.Serializer):
    revision = serializers.IntegerField(
        required=False, allow_null=True, help_text="The one last read. If it has changed, the answer is 409."
    )


class CollectionChangeSerializer(CollectionRevisionSerializer):
    sets, cards, printings = _parts(required=False)


class CollectionImportSerializer(CollectionRevisionSerializer):
    file = UploadField(
        allow_empty_file=True, help_text="A collection app's CSV, a workbook, or a list of cards."
    )
    add = serializers.BooleanField(default=False, help_text="Add to the collection, and do not replace it.")
    skip_unknown = serializers.BooleanField(default=False, help_text="Leave out rows that name no one card.")
    dry_run = serializers.BooleanField(default=False, help_text="Answer as it would be, and change nothing.")


class ImportedCollectionSerializer(CollectionSerializer):
    remarks = serializers.ListField(child=serializers.CharField())
    skipped_rows = serializers.IntegerField()
    skipped = ErrorSerializer(many=True, help_text="The first of them.")


class WantedDeckSerializer(DeckCardsSerializer):
    deck = serializers.CharField(required=False, help_text="A stored deck's id, in place of `cards`.")


class ShortageSerializer(serializers.Serializer):
    card = serializers.CharField(help_text="The slug.")
    name = serializers.CharField()
    needed = serializers.IntegerField()
    owned = serializers.IntegerField()
    missing = serializers.IntegerField()


class MissingSerializer(serializers.Serializer):
    missing = serializers.IntegerField(help_text="Copies, in all.")
    cards = ShortageSerializer(many=True)


class BuyInputSerializer(WantedDeckSerializer):
    without = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="The codes of sets that are not to be had."
    )


class BoughtCardSerializer(serializers.Serializer):
    card = serializers.CharField()
    name = serializers.CharField()
    quantity = serializers.IntegerField()


class PurchaseSerializer(serializers.Serializer):
    set = serializers.CharField(help_text="Its code.")
    name = serializers.CharField()
    boxes = serializers.IntegerField()
    cards = BoughtCardSerializer(many=True, help_text="The missing copies that they give.")


class ShoppingListSerializer(serializers.Serializer):
    message = serializers.CharField()
    boxes = serializers.IntegerField()
    optimal = serializers.BooleanField(help_text="True only when no fewer boxes can do.")
    purchases = PurchaseSerializer(many=True)
    singles = ShortageSerializer(many=True, help_text="Cards that no box on offer holds.")
