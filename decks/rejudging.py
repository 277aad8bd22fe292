"""When a search by legality has so many decks to judge that it is long work."""

from typing import Any

from cards.models import Game
from decks.legality_cache import decks_due

_MOST_IN_A_REQUEST = 100


def must_rejudge(request: Any) -> bool:
    """For a request with `DeckFilter`'s parameters."""
    if not request.GET.get("legal"):
        return False
    games, slug = Game.objects.visible_to(request.user), request.GET.get("game", "").strip()
    return decks_due(games.filter(slug=slug) if slug else games) > _MOST_IN_A_REQUEST


def must_rejudge_any(request: Any) -> bool:
    return decks_due(Game.objects.all()) > _MOST_IN_A_REQUEST
