"""Leaders and cards by their share of decks."""

import math
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cards.catalogue_cache import open_catalogue
from cards.figures import vocabulary_for
from cards.languages import in_language_of
from deckwright.catalogue import Catalogue
from deckwright.core.card import Card
from deckwright.core.dates import today
from deckwright.core.problems import InputError
from deckwright.usage.shares import CardShare, Scope, Trend, metagame
from deckwright.usage.suggestions import percent
from metagame.scopes import read_scope
from metagame.usage_cache import is_behind, usage_of
from web.pages import page

_CARDS_A_PAGE, _SHOWN_LEADERS, _TREND_LINES, _PLAYED_WITH = 30, 30, 5, 8
_PERIODS = {"": "All time", "30": "Last 30 days", "90": "Last 90 days", "365": "Last year"}
_SOURCES = {"": "All decks", "events": "Event lists", "8": "Top 8 at events", "1": "Event winners"}


@page()
def overview(request: HttpRequest, game: str) -> HttpResponse:
    catalogue, asked = in_language_of(request, open_catalogue(request.user, game)), request.GET
    definition = catalogue.definition
    context: dict[str, Any] = {
        "catalogue": catalogue,
        "asked": asked,
        "periods": _PERIODS,
        "sources": _SOURCES,
        "formats": [(slug, definition.format_name(slug)) for slug in definition.formats],
    }
    try:
        found = metagame(usage_of(catalogue), _scope(catalogue, asked))
        among = catalogue.matching(catalogue.query(asked.get("q", ""), vocabulary_for(request, catalogue)))
    except InputError as error:
        return render(request, "metagame/overview.html", {**context, "problems": error.problems}, status=400)
    shown = Paginator(found.ranked_rows(among).tolist(), _CARDS_A_PAGE).get_page(asked.get("page"))
    leaders = found.leaders if asked.get("leaders") == "all" else found.leaders[:_SHOWN_LEADERS]
    context |= {
        "found": found,
        "is_behind": is_behind(catalogue),
        "page": shown,
        "cards": _card_rows(catalogue, map(found.card, shown)),
        "leaders": [
            {**each._asdict(), "cards": _named(catalogue, each.cards), **_bar(each.share, leaders[0].share)}
            for each in leaders
        ],
        "more_leaders": len(found.leaders) - len(leaders),
        "chart": _chart(catalogue, found.trend(_TREND_LINES)),
    }
    return render(request, "metagame/overview.html", context)


def card_usage(catalogue: Catalogue, card: Card) -> dict[str, Any]:
    """For a card's page."""
    found, row = metagame(usage_of(catalogue), Scope()), catalogue.rows[card.slug]
    if not (own := found.card(row)).decks:
        return {}
    usage = {**own._asdict(), "percent": percent(own.share), "of": found.decks}
    return {"usage": usage, "played_with": _card_rows(catalogue, found.played_with(row, _PLAYED_WITH))}


def _scope(catalogue: Catalogue, asked: Mapping[str, Any]) -> Scope:
    """Dates win over a period."""
    given, source = {name: asked.get(name) for name in ("format", "since", "until")}, asked.get("source", "")
    if (days := asked.get("period")) and days in _PERIODS and not (given["since"] or given["until"]):
        given["since"] = str(today() - timedelta(days=int(days)))
    return read_scope(catalogue, {**given, "events": source and "true", "top": source.removeprefix("events")})


def _named(catalogue: Catalogue, cards: Iterable[Card]) -> list[Card]:
    return [catalogue.cards[catalogue.rows[card.slug]] for card in cards]


def _bar(share: float, longest: float) -> dict[str, Any]:
    return {"percent": percent(share), "width": max(1, round(55 * share / longest))}


def _card_rows(catalogue: Catalogue, found: Iterable[CardShare]) -> list[dict[str, Any]]:
    shares = list(found)
    longest = max((each.share for each in shares), default=1)
    return [
        {**each._asdict(), "cards": _named(catalogue, [each.card]), **_bar(each.share, longest)}
        for each in shares
    ]


def _chart(catalogue: Catalogue, trend: Trend) -> dict[str, Any] | None:
    """Lines in a square of 100, with time to scale. None with fewer than two periods."""
    if len(trend.starts) < 2 or not trend.series:
        return None
    top = math.ceil(10 * max(max(shares) for _, shares in trend.series)) / 10
    first, last = trend.starts[0], trend.starts[-1]
    across = [100 * (each - first) / (last - first) for each in trend.starts]
    labels = [_period(each, trend.months) for each in trend.starts]
    series = [
        {
            "cards": _named(catalogue, cards),
            "points": " ".join(
                f"{x:.1f},{100 - 100 * share / top:.1f}" for x, share in zip(across, shares, strict=True)
            ),
        }
        for cards, shares in trend.series
    ]
    return {
        "series": series,
        "levels": [(5 + 80 * step // 2, f"{top * (2 - step) / 2:.0%}") for step in range(3)],
        "first": labels[0],
        "last": labels[-1],
        "rows": [
            (label, decks, [percent(shares[index]) for _, shares in trend.series])
            for index, (label, decks) in enumerate(zip(labels, trend.decks, strict=True))
        ],
    }


def _period(start: date, months: int) -> str:
    if months < 12:
        return f"{start:%b %Y}" if months == 1 else f"Q{start.month // 3 + 1} {start.year}"
    return str(start.year) if months == 12 else f"{start.year}–{start.year + months // 12 - 1}"
