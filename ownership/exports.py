"""Taking a collection away."""

from accounts.actors import Actor, require_user
from decks.exports import Export
from deckwright.catalogue import Catalogue
from deckwright.collection.files import write_collection
from deckwright.core.problems import refuse
from deckwright.core.text import listed
from ownership.stored import holdings_of

EXPORTS = {"csv": "Boxes and single cards", "cards": "Every card, for other programs"}


def export_collection(actor: Actor, catalogue: Catalogue, kind: str) -> Export:
    if kind not in EXPORTS:
        raise refuse(
            "unknown_export", f"A collection can be exported as {listed(list(EXPORTS), 'or')}.", field="as"
        )
    original = catalogue.original
    content = write_collection(
        original, holdings_of(require_user(actor), original), open_boxes=kind == "cards"
    )
    return Export(content, "text/csv; charset=utf-8", f"{original.definition.slug}-collection.csv")
