"""What merging two cards means for collections."""

from collections import Counter

from cards.models import Card
from deckwright.core.limits import LIMITS
from ownership.models import OwnedCard


def follow_merge(merged: Card, kept: Card) -> None:
    """Call inside `editing`. Where a collection has both, their copies are added up."""
    both = kept.owned.filter(collection__in=merged.owned.values("collection"))
    lines = {line.collection_id: line for line in both}
    going = merged.owned.filter(collection__in=both.values("collection"))
    for other in going:
        line = lines[other.collection_id]
        line.copies = min(line.copies + other.copies, LIMITS.line_copies)
        line.printings = dict(Counter(line.printings) + Counter(other.printings)) or None
    OwnedCard.objects.bulk_update(lines.values(), ["copies", "printings"], 500)
    going.delete()
    merged.owned.update(card=kept)
