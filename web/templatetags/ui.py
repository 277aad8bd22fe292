"""The pieces that pages share: `{% load ui %}`."""

import secrets
from typing import Any
from urllib.parse import urlencode

from django import template
from django.conf import settings
from django.core.paginator import Page
from django.forms import BoundField
from django.template.context import Context
from django.template.loader import render_to_string
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from accounts.models import User
from cards.models import Game
from deckwright.catalogue import Catalogue
from deckwright.core.problems import InputError
from deckwright.core.text import titled
from deckwright.definition.values import show_value
from validation.services import uncheckable_rules
from web.faces import card_face, demo_mark, grid_of
from web.kept import PARTS, kept

register = template.Library()
register.filter("show_value", show_value)
register.filter("titled", titled)
register.simple_tag(card_face)
register.simple_tag(demo_mark)
register.simple_tag(grid_of)

_AROUND_ERROR = 40  # characters of a query shown on each side of its mistake


@register.simple_tag(takes_context=True)
def pagination(context: Context, page: Page) -> SafeString:
    """Links to a list's other pages, keeping the rest of the address."""

    def render() -> str:
        numbers = page.paginator.get_elided_page_range(page.number, on_each_side=1, on_ends=1)
        return render_to_string("includes/pagination.html", {"page": page, "numbers": numbers, "link": "\0"})

    others = [each for each in context["request"].GET.lists() if each[0] != "page"]
    link = f"?{urlencode([*others, ('page', [''])], doseq=True)}"
    return mark_safe(
        PARTS.get(("pages", page.number, page.paginator.num_pages), render).replace("\0", escape(link))
    )


@register.inclusion_tag("includes/field.html")
def field(field: BoundField) -> dict[str, Any]:
    """A form field with its label, help and errors."""
    return {"field": field}


@register.inclusion_tag("includes/query_error.html")
def query_error(query: str, error: InputError) -> dict[str, Any]:
    """A query's problems, each under the query with the faulty word marked."""
    shown = []
    for problem in error.problems:
        at = problem.position if problem.field in (None, "q") else None
        shown.append({"problem": problem, **({} if at is None else _split_at(query, at))})
    return {"problems": shown}


@register.simple_tag(takes_context=True)
def game_nav(context: Context, catalogue: Catalogue) -> SafeString:
    request = context["request"]
    maintains = (
        isinstance(request.user, User)
        and Game.objects.editable_by(request.user).filter(pk=catalogue.game_id).exists()
    )
    shown = {"game": catalogue.definition, "maintains": maintains, "here": request.resolver_match.url_name}
    key = ("game nav", maintains, shown["here"])
    return kept(catalogue, key, lambda: render_to_string("includes/game_nav.html", shown))


@register.inclusion_tag("includes/rule_faults.html", takes_context=True)
def rule_faults(context: Context, catalogue: Catalogue) -> dict[str, Any]:
    """For a game's maintainers, on each of its pages: the rules that keep its decks from being judged."""
    user = context["request"].user
    if not isinstance(user, User):
        return {}
    games = Game.objects.filter(pk=catalogue.game_id)
    faults = catalogue.memo.get("uncheckable rules", lambda: uncheckable_rules(games.get()))
    is_told = faults and games.editable_by(user).exists()
    return {"faults": faults, "game": catalogue.definition} if is_told else {}


@register.simple_tag
def attempt() -> SafeString:
    """For a form that makes something: by this, a second press is known for the first."""
    return format_html('<input type="hidden" name="attempt" value="{}">', secrets.token_hex(12))


@register.simple_tag
def sign_up_open() -> bool:
    return settings.SIGN_UP_OPEN


def _split_at(query: str, position: int) -> dict[str, str]:
    word, space, rest = query[position:].partition(" ")
    return {
        "before": query[:position][-_AROUND_ERROR:],
        "marked": word[:_AROUND_ERROR] or "\N{NO-BREAK SPACE}",
        "after": (space + rest)[:_AROUND_ERROR],
    }
