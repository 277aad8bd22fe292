"""Reading what an import attaches to cards: related cards, rulings, translations and labels."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace

from authoring.card_conversion import Conversion
from cards import models
from cards.supplements import StoredSupplements
from deckwright.core.card import Ruling, Translation
from deckwright.sheets.stored import LabelKey, StoredAttachments

Link = models.Card.related.through


class AttachmentRows(StoredAttachments):
    def __init__(self, game: models.Game, conversion: Conversion | None = None) -> None:
        self._game, self._conversion = game, conversion

    def rulings(self) -> Mapping[int, Mapping[int, Ruling]]:
        found: dict[int, dict[int, Ruling]] = defaultdict(dict)
        rows = models.Ruling.objects.filter(card__game=self._game)
        for card, pk, text, date, source in rows.values_list("card", "pk", "text", "date", "source"):
            found[card][pk] = Ruling(text, date, source)
        return found

    def translations(self, languages: Collection[str]) -> Mapping[tuple[int, str], Translation]:
        stored = StoredSupplements(self._game.pk)
        return {
            (card, language): self._converted(words)
            for language in set(stored.languages()).intersection(languages)
            for card, words in stored.translations(language).items()
        }

    def labels(self) -> Mapping[LabelKey, str]:
        rows = self._game.translated_labels.values_list("language", "field", "value", "label")
        return {(language, field, value): label for language, field, value, label in rows}

    def icon(self, name: str) -> bytes | None:
        return StoredSupplements(self._game.pk).image(name)

    def _converted(self, words: Translation) -> Translation:
        if not (conversion := self._conversion):
            return words
        faces = [replace(face, attributes=conversion.kept(face.attributes)) for face in words.faces]
        return replace(words, attributes=conversion.kept(words.attributes), faces=faces)


def related_slugs(game: models.Game) -> list[tuple[int, str]]:
    """Each card's id with the slug of each card related to it, in order."""
    return sorted(Link.objects.filter(from_card__game=game).values_list("from_card", "to_card__slug"))
