"""The things that a client can keep in step. Each is sent as its own route sends it."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

import orjson

from accounts.actors import Actor
from accounts.models import User
from cards.api.extras import EXTRAS, with_extras
from cards.api.serializers import CardSetSerializer
from cards.api.sets import counted_sets
from cards.editing import can_edit
from cards.models import Game
from cards.states import sees_hidden
from decks.api.decks import decks_as_json
from decks.models import Deck, DeckQuerySet, Tag
from deckwright import __version__
from deckwright.catalogue import Catalogue
from deckwright.core.dates import today
from deckwright.core.limits import LIMITS
from sync.ledgers import Source, digest_of
from validation.api.lists import dated_as_json
from validation.models import CardPool, RestrictionList
from validation.services import stored_in

_CHUNK = 500


class GameSource(Source):
    def __init__(self, catalogue: Catalogue, *name: object) -> None:
        self.catalogue, self.game_id = catalogue, catalogue.game_id
        self.name = " ".join(map(str, (catalogue.game_id, *filter(None, name))))
        self.edition = f"{catalogue.edition} {today()} {__version__}"


class Cards(GameSource):
    def __init__(self, actor: Actor, game: Game, catalogue: Catalogue, *, has_extras: bool) -> None:
        audience = "with hidden" * sees_hidden(actor, game)
        super().__init__(catalogue, "cards", audience, catalogue.language, "with extras" * has_extras)
        self._extras = EXTRAS if has_extras else ()

    def stamps(self) -> Mapping[str, str]:
        cards, stamps = self.catalogue.cards, {}
        for start in range(0, len(cards), _CHUNK):
            chunk = cards[start : start + _CHUNK]
            for card, content in zip(chunk, with_extras(self.catalogue, chunk, self._extras), strict=True):
                stamps[card.slug] = digest_of(content)
        return stamps

    def contents(self, items: Collection[str]) -> Mapping[str, bytes]:
        cards, rows = self.catalogue.cards, self.catalogue.rows
        found = {slug: cards[rows[slug]] for slug in items if slug in rows}
        return dict(zip(found, with_extras(self.catalogue, found.values(), self._extras), strict=True))


class FewThings(GameSource):
    """So few that all are read at once."""

    def documents(self) -> Mapping[str, Any]:
        raise NotImplementedError

    @cached_property
    def _all(self) -> dict[str, bytes]:
        return {item: orjson.dumps(document) for item, document in self.documents().items()}

    def stamps(self) -> Mapping[str, str]:
        return {item: digest_of(content) for item, content in self._all.items()}

    def contents(self, items: Collection[str]) -> Mapping[str, bytes]:
        return {item: self._all[item] for item in items if item in self._all}


class Sets(FewThings):
    def __init__(self, actor: Actor, game: Game, catalogue: Catalogue) -> None:
        super().__init__(catalogue, "sets", "with hidden" * sees_hidden(actor, game))
        self._sets = counted_sets(actor, game)

    def documents(self) -> Mapping[str, Any]:
        return {each["code"]: each for each in CardSetSerializer(self._sets, many=True).data}


class Lists(FewThings):
    """Restriction lists or card pools, of every format. Each goes by `format/slug`."""

    def __init__(
        self, actor: Actor, game: Game, catalogue: Catalogue, model: type[CardPool | RestrictionList]
    ) -> None:
        audience = ("with hidden" * sees_hidden(actor, game), "with drafts" * can_edit(actor, game))
        super().__init__(catalogue, model._meta.model_name, *audience)
        stored: Any = stored_in(game, model)
        self._rows = stored.visible_to(actor)

    def documents(self) -> Mapping[str, Any]:
        return {f"{row.format.slug}/{row.slug}": dated_as_json(self.catalogue, row) for row in self._rows}


class OwnDecks(Source):
    """A change to a game has its decks judged again, and only those that then read differently are sent."""

    def __init__(self, owner: User) -> None:
        self._owner, self.account_id, self.name = owner, owner.pk, f"decks of {owner.pk}"
        self.most_compared = LIMITS.page_size

    @property
    def _decks(self) -> DeckQuerySet:
        return Deck.objects.listed_for(self._owner).filter(owner=self._owner)

    def stamps(self) -> Mapping[str, str]:
        tags = defaultdict(list)
        for deck, name in Tag.objects.filter(deck__owner=self._owner).values_list("deck", "name"):
            tags[deck].append(name)
        favourites = set(self._owner.favourites.values_list("deck", flat=True))
        games = {
            game.pk: (game.revision, _reveals_passed(game), sees_hidden(self._owner, game))
            for game in Game.objects.filter(pk__in=self._owner.decks.values("game")).defer("source")
        }
        common = (self._owner.username, today(), __version__)
        fields = ("revision", "updated_at", "visibility", "is_hidden", "game_is_closed")
        return {
            key: digest_of(repr((facts, tags[pk], pk in favourites, games.get(game), common)).encode())
            for pk, key, game, *facts in self._decks.order_by("pk").values_list("pk", "key", "game", *fields)
        }

    def contents(self, items: Collection[str]) -> Mapping[str, bytes]:
        decks = self._decks.filter(key__in=list(items)).prefetch_related("game", "format", "owner")
        return {each["id"]: orjson.dumps(each) for each in decks_as_json(decks, self._owner)}

    def digests(self, stamps: Mapping[str, str]) -> Mapping[str, str]:
        return {item: digest_of(content) for item, content in self.contents(stamps).items()}


def _reveals_passed(game: Game) -> tuple[int, int]:
    """A reveal changes a verdict with no write."""
    return game.cards.hidden().count(), game.sets.revealed().count()
