"""What merging two cards means for a game's decks."""

from django.db.models import TextField
from django.db.models.functions import Cast

from cards.models import Card, Game
from decks.game_versions import add_versions
from decks.models import Deck, Entry, Revision

_BATCH = 500


def follow_merge(game: Game, merged: Card, kept: Card) -> int:
    """Give each deck `kept` in place of `merged`, and say how many there were.

    Call inside `editing`, with deck saves shut out.
    """
    ids = sorted(set(merged.entries.values_list("deck", flat=True)))
    note = f"The game merged “{merged.name}” into “{kept.name}”"
    for start in range(0, len(ids), _BATCH):
        batch = ids[start : start + _BATCH]
        _move_entries(batch, merged, kept)
        Deck.objects.filter(pk__in=batch).update(was_legal=None)
        _move_locks(batch, merged, kept)
        add_versions(batch, game.definition, lambda deck: note)
    _point_history(game, merged, kept)
    return len(ids)


def _move_entries(decks: list[int], merged: Card, kept: Card) -> None:
    """Where a zone has both, copies and art are added up, and the values on `kept`'s line win."""
    held = {(entry.deck_id, entry.zone): entry for entry in kept.entries.filter(deck__in=decks)}
    for entry in list(merged.entries.filter(deck__in=decks)):
        if other := held.get((entry.deck_id, entry.zone)):
            other.quantity += entry.quantity
            other.printings = [*(other.printings or ()), *(entry.printings or ())] or None
            other.values = {**(entry.values or {}), **(other.values or {})} or None
            other.save()
            entry.delete()
    Entry.objects.filter(card=merged, deck__in=decks).update(card=kept)


def _move_locks(decks: list[int], merged: Card, kept: Card) -> None:
    for pk, ids in Deck.objects.filter(pk__in=decks, locked_cards__isnull=False).values_list(
        "pk", "locked_cards"
    ):
        if ids and merged.pk in ids:
            Deck.objects.filter(pk=pk).update(locked_cards=sorted({*ids, kept.pk} - {merged.pk}))


def _point_history(game: Game, merged: Card, kept: Card) -> None:
    """Earlier versions keep their words, and point at the row that is left."""
    likely = (
        Revision.objects.filter(deck__game=game)
        .annotate(ids=Cast("card_ids", TextField()))
        .filter(ids__regex=rf"[^0-9]{merged.pk}[^0-9]")
    )
    ids = list(likely.order_by().values_list("pk", flat=True))
    for start in range(0, len(ids), _BATCH):
        versions = list(Revision.objects.filter(pk__in=ids[start : start + _BATCH]).only("card_ids"))
        for version in versions:
            version.card_ids = [kept.pk if each == merged.pk else each for each in version.card_ids]
        Revision.objects.bulk_update(versions, ["card_ids"])
