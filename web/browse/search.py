"""The card browser, and what else can be done with a search."""

import random
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from typing import Any
from urllib.parse import quote_plus

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from cards.catalogue_cache import open_catalogue
from cards.figures import figure_labels, vocabulary_for
from cards.languages import in_language_of
from config.compression import without_secrets
from deckwright.catalogue import Catalogue
from deckwright.catalogue.facets import facet_fields
from deckwright.catalogue.search import Results
from deckwright.catalogue.syntax import syntax_of
from deckwright.core.card import Card
from deckwright.core.problems import InputError
from deckwright.query import Field, describe
from deckwright.query.fields import NAME, RELEASED
from web.browse.panel_html import panels_html
from web.browse.panels import panels_for
from web.kept import kept
from web.pages import page, wants_fragment
from web.suggestions import near_cards

PAGE_SIZE = 60
_MOST_COLUMNS = 10
_MOST_IN_CELL = 4
_OWNED = "owned>0"
_encoded = lru_cache(maxsize=2048)(quote_plus)


@dataclass(frozen=True)
class Search:
    """What the browser's address holds, but for the page number."""

    q: str = ""
    ordering: str = ""
    view: str = ""

    @classmethod
    def of(cls, given: QueryDict) -> "Search":
        view = "table" if given.get("view") == "table" else ""
        return cls(given.get("q", ""), given.get("ordering", ""), view)

    def results(self, catalogue: Catalogue, request: HttpRequest | None = None) -> Results:
        """With the request, the search may name the site's figures."""
        vocabulary = vocabulary_for(request, catalogue) if request else None
        return Results(catalogue, catalogue.query(self.q, vocabulary), self.ordering, vocabulary=vocabulary)

    def link(self, **changes: str) -> str:
        return "?" + "&".join(_pair(name, value) for name, value in (vars(self) | changes).items() if value)


def _pair(name: str, value: str) -> str:
    """Most of a page's links share most of their words, so each word is encoded once."""
    return value and f"{name}={'+'.join(map(_encoded, value.split(' ')))}"


@page()
def cards(request: HttpRequest, game: str) -> HttpResponse:
    """Always the whole page: htmx picks out the parts that it wants, so a cache cannot mix them up."""
    catalogue = in_language_of(request, open_catalogue(request.user, game))
    search = Search.of(request.GET)
    context: dict[str, Any] = {"catalogue": catalogue, "search": search}
    try:
        context |= _found(request, search, search.results(catalogue, request))
    except InputError as error:
        context["error"] = error
    typing = wants_fragment(request) and request.headers.get("HX-Trigger") == "browser"
    status = 400 if "error" in context and not wants_fragment(request) else 200
    response = render(request, "browse/cards.html", context, status=status)
    if typing:
        history = "HX-Replace-Url" if _continues(request, search) else "HX-Push-Url"
        response.headers[history] = request.path + search.link().rstrip("?")
        if "error" in context:
            response.headers["HX-Reswap"] = "none"  # a query is often wrong until it is finished
    return without_secrets(response)


@page()
def syntax(request: HttpRequest, game: str) -> HttpResponse:
    catalogue = in_language_of(request, open_catalogue(request.user, game))
    return render(
        request,
        "browse/syntax.html",
        {"catalogue": catalogue, "syntax": syntax_of(catalogue), "figures": figure_labels(catalogue)},
    )


@page()
def random_card(request: HttpRequest, game: str) -> HttpResponse:
    catalogue = in_language_of(request, open_catalogue(request.user, game))
    if not (results := Search.of(request.GET).results(catalogue, request)):
        raise Http404("No card matches.")
    return redirect("card", game, random.choice(results).slug)


def _found(request: HttpRequest, search: Search, results: Results) -> dict[str, Any]:
    catalogue = results.catalogue
    shown = Paginator(results, PAGE_SIZE).get_page(request.GET.get("page"))
    fields, expanded = facet_fields(catalogue.fields), request.GET.get("all", "")[:64]
    rest = search.link(q="", all=expanded)[1:]
    panels = panels_for(
        results, search.q, lambda q: "?" + "&".join(filter(None, (_pair("q", q), rest))), expanded
    )
    return {
        "page": shown,
        "shown": [(card, results.printing_for(card)) for card in shown],
        "near": near_cards(results),
        "said": describe(results.query),
        "panels": panels,
        "panels_html": panels_html(panels, search.link(), expanded),
        "toolbar": _toolbar(request, catalogue, search),
        "links": {
            "all": search.link(q=""),
            "retired": search.link(q=_narrowed(search.q, "is:retired")),
        },
        "retired_left_out": results.retired_left_out,
        "table": _table(results, search, fields, list(shown)) if search.view else None,
    }


def _toolbar(request: HttpRequest, catalogue: Catalogue, search: Search) -> SafeString:
    """Only its links differ from one query to the next, so it is kept with gaps for them."""
    may_own = request.user.is_authenticated and not catalogue.fields.find("owned") and _OWNED not in search.q
    links = {"own": search.link(), "grid": search.link(view=""), "table": search.link(view="table")}
    links |= {"owned": search.link(q=_narrowed(search.q, _OWNED))} if may_own else {}

    def render_with_gaps() -> str:
        context = {
            "catalogue": catalogue,
            "game": catalogue.definition,
            "search": {"ordering": search.ordering, "view": search.view, "link": "\0own\0"},
            "links": {name: f"\0{name}\0" for name in links},
            "sortable": [NAME, *facet_fields(catalogue.fields)],
            "is_dated": catalogue.fields.find("released") is RELEASED
            and any(each.released_on for each in catalogue.sets.values()),
            "has_popularity": not catalogue.fields.find("popularity"),
        }
        return render_to_string("browse/toolbar.html", context)

    pieces = kept(catalogue, ("toolbar", search.ordering, search.view, may_own), render_with_gaps).split("\0")
    pieces[1::2] = (escape(links[name]) for name in pieces[1::2])
    return mark_safe("".join(pieces))


def _narrowed(query: str, term: str) -> str:
    return f"({query}) {term}" if " or " in query.lower() else f"{query} {term}".strip()


def _table(results: Results, search: Search, fields: list[Field], cards: list[Card]) -> dict[str, Any]:
    """The columns in which these cards hold anything; the one sorted by is always among them."""

    catalogue, printings = results.catalogue, {card: results.printing_for(card) for card in cards}

    def cell(field: Field, card: Card) -> str:
        printing = printings[card]
        values: list[Any] = (
            field.on_one_printing(printing) if printing and field.on_printing else field.values(card)
        )
        labels = [catalogue.label_of(field, value) for value in values if value is not False]
        return ", ".join(labels[:_MOST_IN_CELL]) + ("…" if len(labels) > _MOST_IN_CELL else "")

    def heading(field: Field) -> dict[str, Any]:
        direction = {field.key: "ascending", f"-{field.key}": "descending"}.get(search.ordering)
        link = search.link(ordering=f"-{field.key}" if direction == "ascending" else field.key)
        return {"field": field, "direction": direction, "link": link}

    cells = {field: [cell(field, card) for card in cards] for field in fields}
    filled = [field for field in fields if any(cells[field])][:_MOST_COLUMNS]
    columns = [field for field in fields if field in filled or field.key == search.ordering.removeprefix("-")]
    return {
        "headings": [heading(field) for field in (NAME, *columns)],
        "rows": [
            (card, printings[card], [(each, cells[each][row]) for each in columns])
            for row, card in enumerate(cards)
        ],
    }


def _continues(request: HttpRequest, search: Search) -> bool:
    """True while a query is being typed out, so that Back does not stop at every letter."""
    before = Search.of(QueryDict(request.headers.get("HX-Current-URL", "").partition("?")[2]))
    shorter, longer = sorted((before.q, search.q), key=len)
    return before.ordering == search.ordering and (longer.startswith(shorter) if shorter else not longer)
