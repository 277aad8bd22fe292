"""Searching the cards of every game at once. It asks the database, since no worker holds every catalogue."""

from functools import reduce
from operator import and_, or_

from django.db.models import Case, Q, QuerySet, When

from accounts.actors import Actor
from cards.models import Card, Game
from deckwright.core.problems import placed, refuse
from deckwright.core.text import listed, nearest, slugify
from deckwright.query import parse
from deckwright.query.tree import And, Not, Or, Query, Term, leaves

_COLUMNS = {"name": "name", "type": "type", "text": "text", "game": "game__slug"}
_MOST_TERMS = 12


def search_every_game(actor: Actor, text: str) -> QuerySet[Card]:
    """The cards that this actor may see, but for retired ones. Those named by the search come first."""
    with placed(field="q"):
        query = parse(text)
        if not 0 < (terms := len(list(leaves(query)))) <= _MOST_TERMS:
            message = f"Use at most {_MOST_TERMS} words." if terms else "Give a card’s name, or part of one."
            raise refuse("query_too_long" if terms else "required", message)
        wanted = _condition(query)
    words = text.strip().strip('"!')
    fit = Case(When(name__iexact=words, then=0), When(name__istartswith=words, then=1), default=2)
    cards = Card.objects.visible_to(actor).filter(game__in=Game.objects.visible_to(actor).values("pk"))
    shown = cards.filter(wanted, retired=False).select_related("game")
    fields = ("slug", "name", "type", "text", "demo", "game__slug", "game__name")
    return shown.only(*fields).order_by(fit, "slug", "game_id")


def _condition(query: Query) -> Q:
    if isinstance(query, Not):
        return ~_condition(query.part)
    if isinstance(query, And | Or):
        return reduce(and_ if isinstance(query, And) else or_, map(_condition, query.parts), Q())
    assert isinstance(query, Term)
    field = (query.field or "name").lower()
    if field not in _COLUMNS or query.operator not in ("", ":", "=") or query.style == "regex":
        known = listed([f"{each}:" for each in _COLUMNS], "and")
        message = f"A search of every game takes words, and {known} Each game’s own search has the rest."
        near = () if field in _COLUMNS else nearest(field, _COLUMNS, 1)
        raise refuse("unknown_field", message, position=query.position, suggestions=near)
    is_whole = query.operator == "=" or field in ("type", "game")
    found = Q(**{f"{_COLUMNS[field]}__{'iexact' if is_whole else 'icontains'}": query.value})
    # A slug is mostly the name without its accents.
    is_plain = field == "name" and not is_whole and query.value.isascii() and query.value.isalpha()
    return found | Q(slug__contains=slugify(query.value)) if is_plain else found
