"""Reading a game's cards for comparison, and keeping an import's images."""

from functools import partial

from django.db import transaction

from authoring.imports.attachments import AttachmentRows, related_slugs
from authoring.redefinition import Redefinition
from cards.images import keep_images
from cards.models import Game, Printing
from cards.thumbnail_jobs import make_thumbnails
from deckwright.core.dates import time_text
from deckwright.core.states import RETIRED, REVEAL_AT
from deckwright.definition.columns import FACES, PRINTING_FIELDS, QUANTITY, RELATED
from deckwright.drafts.printing_matching import ID
from deckwright.sheets.bundle import Progress
from deckwright.sheets.compact import Compactor
from deckwright.sheets.layout import FORMER_SLUGS
from deckwright.sheets.plan import Writes
from deckwright.sheets.stored import Stored, StoredCard, StoredPrinting, StoredSet, flat
from validation.rulebook_cache import stored_queries

_CARD = ("id", "key", "slug", "name", "type", "text", "demo", "attributes", FACES, RETIRED, REVEAL_AT)
_TEXTS = tuple(name for name in PRINTING_FIELDS if name != "set")
_PRINTING = ("id", "card_id", "set_id", "variant", *_TEXTS, "outside_ids", "attributes", "key", QUANTITY)
_BATCH = 500


def read_stored(game: Game, redefinition: Redefinition | None = None) -> Stored:
    """As the game would hold them after a `redefinition`, which must have been checked."""
    if not game.pk:
        return Stored()
    conversion = redefinition.conversion(game) if redefinition else None
    sets = {
        each.pk: {
            "code": each.code,
            "name": each.name,
            "released_on": each.released_on,
            REVEAL_AT: each.reveal_at and time_text(each.reveal_at),
        }
        for each in game.sets.all()
    }
    cards, compact_card, compact_printing = {}, Compactor(), Compactor()
    for row in game.cards.order_by("pk").values(*_CARD).iterator(_BATCH):
        if conversion:
            row |= conversion.card(row)
        pk, key = row.pop("id"), row.pop("key")
        row[REVEAL_AT] = row[REVEAL_AT] and time_text(row[REVEAL_AT])
        cards[pk] = StoredCard(compact_card(flat(row)), key, pk, is_retired=row[RETIRED])
    for card, slug in sorted(game.former_slugs.values_list("card", "slug")):
        if card in cards:
            cards[card].values.setdefault(FORMER_SLUGS, []).append(slug)
    for card, slug in related_slugs(game):
        if card in cards:
            cards[card].values.setdefault(RELATED, []).append(slug)
    for row in Printing.objects.filter(card__game=game).values(*_PRINTING).iterator(_BATCH):
        pk, card, card_set, variant = map(row.pop, _PRINTING[:4])
        row[ID] = row.pop("key")
        row["set"] = sets[card_set]["code"] if card_set in sets else None
        if card in cards:  # a plan holds no lock, so a card may have come since
            if conversion and row["attributes"]:
                row["attributes"] = conversion.printing(cards[card].values["name"], row["attributes"])
            cards[card].printings.append(StoredPrinting(compact_printing(flat(row)), variant, pk))
    stored_sets = [StoredSet(flat(values), pk) for pk, values in sets.items()]
    return Stored(list(cards.values()), stored_sets, stored_queries(game), AttachmentRows(game, conversion))


def write_images(writes: Writes, progress: Progress) -> None:
    """Call inside `editing`. Files that were stored before it cost next to nothing."""
    if writes.images:
        keep_images(writes.images)
        transaction.on_commit(partial(make_thumbnails, list(writes.images), progress))
