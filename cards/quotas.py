"""The quotas on games and what they hold. A game's owner is charged, whichever maintainer adds to it."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from django.db import transaction
from django.db.models import QuerySet, Sum
from django.db.models.functions import Length

from accounts.actors import OPERATOR, Actor
from accounts.models import User
from accounts.quotas import Quota
from cards.history.images import images_in_history
from cards.image_files import delete_replaced_images
from cards.images import stored_bytes
from cards.models import Card, Game, GameImage, Printing
from deckwright.core.limits import LIMITS
from deckwright.core.problems import InputError

Games = QuerySet[Game]


def cards_in(games: Games) -> int:
    return Card.objects.filter(game__in=games).count()


def printings_in(games: Games) -> int:
    return Printing.objects.filter(card__game__in=games).count()


def image_bytes_in(games: Games) -> int:
    """As they were uploaded. An image on several printings counts once."""
    return stored_bytes(set(_pictured(games).values_list("image", flat=True))) + _icon_bytes(games)


def _pictured(games: Games) -> QuerySet[Printing]:
    return Printing.objects.filter(card__game__in=games).exclude(image="").order_by()


def _icon_bytes(games: Games, names: Iterable[str] | None = None) -> int:
    icons = GameImage.objects.filter(game__in=games)
    icons = icons if names is None else icons.filter(name__in=names)
    return icons.aggregate(total=Sum(Length("content")))["total"] or 0


def _image_bytes_with_history(games: Games) -> int:
    names = set(_pictured(games).values_list("image", flat=True)).union(*map(images_in_history, games))
    return stored_bytes(names) + _icon_bytes(games)


GAMES = Quota(
    "account_games",
    "games",
    "Delete a game, or hand one over to another of its maintainers.",
    lambda owner: owner.owned_games.count(),
)
CARDS = Quota(
    "account_cards",
    "cards",
    "Delete some cards, or a game.",
    lambda owner: cards_in(owner.owned_games.all()),
)
PRINTINGS = Quota(
    "account_printings",
    "printings",
    "Delete some printings, or a game.",
    lambda owner: printings_in(owner.owned_games.all()),
)
IMAGE_BYTES = Quota(
    "account_image_bytes",
    "bytes of images",
    "Remove some images, or replace them with smaller ones.",
    lambda owner: image_bytes_in(owner.owned_games.all()),
)
# What the tally counts: the replaced images that an undo could bring back are on the disk too.
_IMAGE_FILES = replace(IMAGE_BYTES, count=lambda owner: _image_bytes_with_history(owner.owned_games.all()))


@dataclass(frozen=True)
class Growth:
    """What one write is about to add to a game."""

    cards: int = 0
    printings: int = 0
    images: Mapping[str, int] = field(default_factory=dict)  # the bytes of each, by its stored name
    repictured: Collection[int] = ()  # the ids of the printings that give up their image
    icons: Mapping[str, bytes] = field(default_factory=dict)  # the card back too

    def check(self, actor: Actor, game: Game) -> None:
        """Refuse as `charge` would, and write nothing. The game need not be stored yet."""
        CARDS.check(actor, game.owner, self.cards)
        PRINTINGS.check(actor, game.owner, self.printings)
        try:
            IMAGE_BYTES.check(actor, game.owner, self._uploaded_bytes())
        except InputError:
            IMAGE_BYTES.check(actor, game.owner, self._net_bytes(game))

    def charge(self, actor: Actor, game: Game) -> None:
        """Call inside `editing`, before the write."""
        CARDS.charge(actor, game.owner, self.cards)
        PRINTINGS.charge(actor, game.owner, self.printings)
        _charge_images(actor, game.owner, self._uploaded_bytes(), partial(self._net_bytes, game))

    def _uploaded_bytes(self) -> int:
        return sum(self.images.values()) + sum(map(len, self.icons.values()))

    def _net_bytes(self, game: Game) -> int:
        """Less what is replaced, and what the owner has already."""
        games, repictured = Game.objects.filter(owner=game.owner), set(self.repictured)
        pictured = dict(_pictured(games).values_list("pk", "image"))
        before = set(pictured.values())
        kept = {name for pk, name in pictured.items() if pk not in repictured}
        held = sum(size for name, size in self.images.items() if name in before)
        freed = stored_bytes(before - kept - self.images.keys())
        return self._uploaded_bytes() - held - freed - _icon_bytes(games.filter(pk=game.pk), self.icons)


def check_printing_count(card_name: str, before: int, after: int, **place: object) -> None:
    """A card that is past the limit already may keep its printings."""
    if after > max(before, LIMITS.card_printings):
        raise LIMITS.exceeded("card_printings", f"“{card_name}” would have {after:,} printings", **place)


def charge_images_of(actor: Actor, game: Game, new_owner: User) -> None:
    games = Game.objects.filter(pk=game.pk)
    _charge_images(actor, new_owner, _image_bytes_with_history(games), partial(image_bytes_in, games))


def _charge_images(actor: Actor, owner: User | None, stored: int, in_use: Callable[[], int]) -> None:
    """`stored` bytes come onto the owner's part of the disk, and the images in use grow by `in_use()`.

    Only those in use can be refused. The ones that are kept for an undo go when their room is needed.
    """
    try:
        _IMAGE_FILES.charge(actor, owner, stored)
    except InputError:
        IMAGE_BYTES.check(actor, owner, in_use())
        _IMAGE_FILES.charge(OPERATOR, owner, stored)
        transaction.on_commit(partial(delete_replaced_images, Game.objects.filter(owner=owner)), robust=True)
