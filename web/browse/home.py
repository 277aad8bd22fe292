"""The home page, and the list of games."""

from django.contrib.auth.models import AnonymousUser
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from cards.languages import chosen_language
from cards.models import Game
from cards.states import next_reveal
from community.showcase import public_decks, showcased_decks
from community.site import site_of
from decks.models import Deck
from deckwright.core.dates import today
from web.browse.game_tiles import TILE_FACTS, game_tiles
from web.browse.games import SHOWN_DECKS, game_page
from web.kept import PARTS
from web.pages import page
from web.templatetags.decks import deck_list

_GAMES_A_PAGE = 24
_WATCHED_DECKS = 50
_NO_DECKS = "Nobody has shared a deck yet."


@page()
def home(request: HttpRequest) -> HttpResponse:
    if (game_id := site_of(request).home_game_id) and (
        game := Game.objects.visible_to(request.user).filter(pk=game_id).first()
    ):
        game.viewer = request.user
        return game_page(request, game)
    return _list(request)


@page()
def games(request: HttpRequest) -> HttpResponse:
    return _list(request)


def _list(request: HttpRequest) -> HttpResponse:
    games = Game.objects.visible_to(request.user).order_by("-is_featured", "name", "slug")
    shown = Paginator(list(games.values_list(*TILE_FACTS)), _GAMES_A_PAGE).get_page(request.GET.get("page"))
    context = {"page": shown, "tiles": game_tiles(request.user, shown), "decks": _latest_decks(request)}
    return render(request, "browse/home.html", context)


def _latest_decks(request: HttpRequest) -> SafeString:
    """The same for everyone. They are chosen again when one of them, or of the newest decks, changes."""
    language = chosen_language(request)[:40]
    key = ("latest decks", hash(public_decks(_WATCHED_DECKS)), next_reveal(), today(), language)
    held = PARTS.held(key)
    if held and held["facts"] == public_decks(SHOWN_DECKS, held["ids"]):
        return held["shown"]
    ids = [deck.pk for deck in showcased_decks(SHOWN_DECKS)]
    facts = public_decks(SHOWN_DECKS, ids)  # first, so that a change meanwhile is seen next time
    decks = Deck.objects.listed_for(AnonymousUser()).in_bulk(ids)
    chosen = [decks[pk] for pk in ids if pk in decks]
    shown = render_to_string("decks/list.html", deck_list(chosen, empty=_NO_DECKS, language=language))
    return PARTS.put(key, {"ids": ids, "facts": facts, "shown": shown})["shown"]
