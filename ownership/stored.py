"""Reading a collection. It has only the cards and sets of the catalogue that it is read against."""

from accounts.actors import Actor
from accounts.models import User
from deckwright.catalogue import Catalogue
from deckwright.collection.holdings import Copies, Holdings
from deckwright.core.card import Card
from deckwright.core.memo import Memo
from deckwright.core.problems import refuse
from ownership.models import Collection, OwnedCard, OwnedSet

_KEPT = 32  # collections for each catalogue


def revision_of(actor: Actor, catalogue: Catalogue) -> int:
    """0 for someone who has never had a collection of this game."""
    if not isinstance(actor, User):
        return 0
    own = Collection.objects.filter(owner=actor, game=catalogue.game_id)
    return next(iter(own.values_list("revision", flat=True)), 0)


def holdings_of(user: User, catalogue: Catalogue, only: Card | None = None) -> Holdings:
    """With `only`, no other single card is read."""
    own = {"collection__owner": user, "collection__game": catalogue.game_id}
    boxes = dict(OwnedSet.objects.filter(**own).values_list("set__code", "boxes"))
    holdings = Holdings({code: boxes[code] for code in catalogue.sets if code in boxes})
    rows = catalogue.rows_by_id
    stored = OwnedCard.objects.filter(**own, **({"card": only.id} if only else {})).values_list(
        "card", "copies", "printings"
    )
    for row, copies, picked in sorted((rows[id], n, picked) for id, n, picked in stored if id in rows):
        card = catalogue.cards[row]
        holdings.cards[card.slug] = copies
        if picked and (known := {id: picked[id] for id in card.printing_ids if id in picked}):
            holdings.printings[card.slug] = known
    return holdings


def owned_copies(actor: Actor, catalogue: Catalogue) -> Copies:
    """By row, with the boxes opened. The array is shared: never change it."""
    if not isinstance(actor, User):
        raise refuse("not_signed_in", "Sign in to use your collection.")
    original = catalogue.original
    kept = original.memo.get("collections", lambda: Memo(size=_KEPT))
    return kept.get(
        (actor.pk, revision_of(actor, original)), lambda: holdings_of(actor, original).copies(original)
    )


def owned_if_any(actor: Actor, catalogue: Catalogue) -> Copies | None:
    """None for a visitor, or an account that owns nothing of this game."""
    if not isinstance(actor, User):
        return None
    return owned if (owned := owned_copies(actor, catalogue)).any() else None
