"""How an account files decks: tags on its own, and favourites among any. Both are private."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from django.db import transaction

from accounts.actors import Actor, require_user
from accounts.models import User
from decks.models import TAG_LENGTH, Deck, Favourite, Tag
from decks.quotas import FAVOURITES
from deckwright.core.limits import LIMITS
from deckwright.core.problems import refuse
from deckwright.core.text import is_storable


def tidy_tags(given: Iterable[str]) -> list[str]:
    """Each once, whatever its case. A comma always parts two tags."""
    tags: dict[str, str] = {}
    for tag in filter(None, (" ".join(part.split()) for each in given for part in each.split(","))):
        if len(tag) > TAG_LENGTH or not is_storable(tag):
            raise refuse("bad_tag", f"A tag is text of up to {TAG_LENGTH} characters.", field="tags")
        tags.setdefault(tag.casefold(), tag)
    LIMITS.enforce("deck_tags", len(tags), "The deck has {} tags", field="tags")
    return list(tags.values())


def store_tags(deck: Deck, given: Iterable[str]) -> None:
    """For the services, which hold the deck's lock."""
    if (tags := tidy_tags(given)) != list(deck.tags.values_list("name", flat=True)):
        deck.tags.all().delete()
        Tag.objects.bulk_create(Tag(deck=deck, name=tag) for tag in tags)


def tags_of(reader: Actor | None, decks: Iterable[Deck]) -> Mapping[int, list[str]]:
    """By deck, for those that the reader owns."""
    found = defaultdict(list)
    if isinstance(reader, User) and (own := [deck.pk for deck in decks if deck.owner_id == reader.pk]):
        for deck, name in Tag.objects.filter(deck__in=own).values_list("deck", "name"):
            found[deck].append(name)
    return found


def tag_counts(user: User, game: str = "") -> list[tuple[str, int]]:
    """An account's tags, each with its number of decks."""
    tags = Tag.objects.filter(deck__owner=user, **({"deck__game__slug": game} if game else {}))
    spelled: dict[str, str] = {}
    counts = Counter(
        spelled.setdefault(name.casefold(), name) for name in tags.values_list("name", flat=True)
    )
    return sorted(counts.items(), key=lambda pair: pair[0].casefold())


@transaction.atomic
def set_favourite(*, actor: Actor, deck: Deck, favourite: bool) -> None:
    user = require_user(actor)
    if not favourite:
        user.favourites.filter(deck=deck).delete()
    elif not user.favourites.filter(deck=deck).exists():
        FAVOURITES.charge(actor, user)
        Favourite.objects.get_or_create(user=user, deck=deck)


def favourites_among(reader: Actor | None, decks: Sequence[Deck]) -> set[int]:
    if not isinstance(reader, User):
        return set()
    return set(reader.favourites.filter(deck__in=[deck.pk for deck in decks]).values_list("deck", flat=True))
