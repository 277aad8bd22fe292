"""The decks that the play pages offer."""

from collections.abc import Iterable

from django.db.models import Q

from accounts.actors import Actor
from cards.models import Game
from decks.models import Deck

STARTERS = "Starter decks"
_MOST = 100  # in each group


def offered_decks(actor: Actor, game: Game, also: Iterable[str] = ()) -> dict[str, list[Deck]]:
    """By heading: starter decks, one's own, and others' newest with any that an address names."""
    visible = Deck.objects.visible_to(actor).filter(game=game).select_related("game", "format")
    listed = visible & Deck.objects.listed_for(actor)
    owned = Q(owner=getattr(actor, "pk", None) or 0)
    others = [*visible.filter(key__in=also).exclude(owned).exclude(owner=None)]
    others += [deck for deck in listed.exclude(owned).exclude(owner=None)[:_MOST] if deck not in others]
    groups = {
        STARTERS: list(listed.filter(owner=None).order_by("pk")[:_MOST]),
        "Your decks": list(listed.filter(owned)[:_MOST]),
        "Other players' decks": others,
    }
    return {heading: decks for heading, decks in groups.items() if decks}


def as_choices(groups: dict[str, list[Deck]]) -> list[tuple[str, list[tuple[str, str]]]]:
    """Options for a select; a deck's format is named where there is more than one."""
    several = len({deck.format_id for decks in groups.values() for deck in decks}) > 1
    return [
        (
            heading,
            [(deck.key, f"{deck.name} ({deck.format.name})" if several else deck.name) for deck in decks],
        )
        for heading, decks in groups.items()
    ]
