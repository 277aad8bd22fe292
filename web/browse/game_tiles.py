"""The list of games: for each its size and a few of its cards, with no catalogue."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import JSONObject
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString

from accounts.actors import Actor
from cards.counts import card_count
from cards.media import size_url
from cards.models import Card, Game, Printing
from cards.models.cards import games_unveiled_to
from cards.states import next_reveal
from config.image_hosts import may_load
from web.kept import PARTS

TILE_FACTS = ("pk", "revision", "is_public", "is_featured", "is_hidden")
_FANNED_CARDS = 3


@dataclass(frozen=True)
class _Picture:
    source: str
    drawn: str = ""  # shown if the source fails to load


def game_tiles(actor: Actor, games: Sequence[tuple[Any, ...]]) -> list[SafeString]:
    """For games given by their `TILE_FACTS`. Those that have changed are read in one query."""
    reveal = next_reveal()
    unveiled = set(games_unveiled_to(actor).values_list("pk", flat=True)) if reveal else set()
    keys = {facts[0]: ("game tile", facts, reveal, facts[0] in unveiled) for facts in games}
    tiles = {pk: PARTS.held(key) for pk, key in keys.items()}
    if missing := [pk for pk, tile in tiles.items() if tile is None]:
        for game in _with_faces(Game.objects.filter(pk__in=missing).outlined(), actor):
            tiles[game.pk] = PARTS.put(keys[game.pk], _tile(game))
    return [tile for tile in tiles.values() if tile]


def _with_faces(games: QuerySet[Game], actor: Actor) -> QuerySet[Game]:
    cards = Card.objects.revealed().filter(game=OuterRef("pk"), retired=False)
    printings = Printing.objects.revealed().filter(card=OuterRef("pk"))
    image = Subquery(printings.exclude(image="").values("image")[:1])
    outside = Subquery(printings.exclude(image_url="").values("image_url")[:1])
    # Keys are digests, so their order is a shuffle that an index holds.
    faces = cards.order_by("key").values(
        face=JSONObject(slug="slug", demo="demo", image=image, outside=outside)
    )
    fan = {f"face_{place}": Subquery(faces[place : place + 1]) for place in range(_FANNED_CARDS)}
    return games.annotate(card_count=card_count(actor), **fan)


def _tile(game: Game) -> SafeString:
    faces = [face for place in range(_FANNED_CARDS) if (face := getattr(game, f"face_{place}"))]
    pictures = [_picture(game, face) for face in faces]
    shown = {"game": game, "pictures": pictures, "demo": any(face["demo"] for face in faces)}
    return render_to_string("browse/game_tile.html", shown)


def _picture(game: Game, face: dict[str, Any]) -> _Picture:
    drawn = reverse("card-face", args=[game.slug, face["slug"]])
    source = size_url(face["image"], "small") if face["image"] else face["outside"] or ""
    if not (face["image"] or may_load(source)):
        return _Picture(drawn)
    return _Picture(f"{drawn}?size=small") if game.outline.has_art else _Picture(source, drawn)
