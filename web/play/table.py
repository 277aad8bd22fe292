"""The table: one seat's view of a match, with its moves and its log."""

from itertools import groupby
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from cards.catalogue_cache import catalogue_of
from cards.models import Game
from config.api.pagination import whole_number
from deckwright.engines.state import PLAYERS
from deckwright.matches.bots import BOTS
from deckwright.matches.session import Session
from playtest.models import Match
from playtest.seats import open_invitations
from playtest.services import get_match, play_move, session_of
from playtest.sessions import give_back
from web.pages import page, wants_fragment
from web.play.held_seats import held_seats, hold_seat
from web.play.lobby import PLAYER_LABELS
from web.play.moves import shown_moves
from web.play.teaching import teaching

_LOG_LINES = 80


@never_cache
@page("GET", "POST")
def match(request: HttpRequest, key: str) -> HttpResponse:
    """`?seat=` says who is at the screen, and `?at=` replays a finished match."""
    seat_key = request.GET.get("seat_key", "")
    stored = get_match(request.user, key, seat_key=seat_key, seat=held_seats(request).get(key))
    if seat_key:  # a program's link: the browser holds the seat from here on, and the address loses the key
        return hold_seat(request, redirect(request.path), stored)
    if request.method == "POST":
        watching = whole_number(request.POST, "seat", 0, least=0)
        session, at = play_move(actor=request.user, match=stored, move=request.POST.get("action", "")), None
        if not wants_fragment(request):
            give_back(stored, session)
            return redirect(f"{request.path}?seat={watching}")
    else:
        watching = whole_number(request.GET, "seat", -1, least=0)
        at = whole_number(request.GET, "at", 0, least=0) if request.GET.get("at") else None
        session = session_of(stored, at)
    context = {
        "match": stored,
        "definition": stored.game.definition,
        **_screen(request, stored, session, watching),
    }
    give_back(stored, session)
    if wants_fragment(request):
        return render(request, "play/board.html", context)
    if Game.objects.visible_to(request.user).filter(pk=stored.game_id).exists():
        context["catalogue"] = catalogue_of(stored.game, request.user)
    context |= teaching(stored.game.definition, type(session.engine))
    return render(request, "play/match.html", context)


def _screen(request: HttpRequest, stored: Match, session: Session, watching: int) -> dict[str, Any]:
    awaited = [seat for seat in stored.seat_list if seat.invitation]
    links = [
        (seat, request.build_absolute_uri(reverse("match-join", args=[stored.key, seat.invitation])))
        for seat in open_invitations(stored)
    ]
    shown = {
        "awaited": awaited,
        "invitations": links,
        "is_watched": stored.has_friends and not session.outcome,
    }
    if awaited and not stored.moves and "begin" not in request.GET:
        return shown | {"is_waiting": True}
    if session.has_secrets and not stored.finished and watching != session.seat:
        coming = {"seat": session.seat, "name": PLAYERS[session.seat], "after": watching}
        if watching in session.own and (passing := session.blind_pass()):
            public = (event.text for event in reversed(session.state.log) if event.audience is None)
            coming |= {"passing": passing, "cause": next(public, "")}
        return shown | {"next": coming}
    return shown | _table(stored, session, whole_log="log" in request.GET)


def _table(stored: Match, session: Session, *, whole_log: bool) -> dict[str, Any]:
    view = session.view()
    seats = [
        {
            "area": area,
            "number": seat,
            "deck": "" if session.engine.shared_deck else session.setup.lists[seat]["name"],
            "player": _player(session, seat),
            "acting": seat == view.active and not session.outcome,
        }
        for seat, area in enumerate(view.seats)
    ]
    lines = view.log if whole_log else view.log[-_LOG_LINES:]
    shown, last = len(session.actions), len(stored.actions)
    steps = {"Start": 0, "Back": max(0, shown - 1), "Next": min(last, shown + 1), "End": last}
    return {
        "view": view,
        "own": seats[view.seat],
        "others": seats[view.seat + 1 :] + seats[: view.seat],
        "score": session.engine.score(session.state, view),
        **shown_moves([] if stored.finished else session.hinted_moves(), view, has_twins=not stored.is_table),
        "turns": [
            (turn, [line.text for line in own]) for turn, own in groupby(lines, lambda line: line.turn)
        ],
        "earlier_lines": len(view.log) - len(lines),
        "outcome": session.outcome,
        "headline": _headline(session),
        "notes": session.notes,
        "replay": {"at": shown, "of": last, "steps": steps, "seed": stored.seed} if stored.finished else None,
    }


def _player(session: Session, seat: int) -> str:
    if session.players[seat] in BOTS:
        return PLAYER_LABELS[session.players[seat]]
    return "You" if list(session.own) == [seat] else ""


def _headline(session: Session) -> str:
    if session.outcome is None:
        return f"Turn {session.state.turn}"
    winners = session.outcome.winners
    if len(winners) != 1:
        if session.outcome is not session.state.outcome:
            return "Unfinished"
        return "A draw" if len(session.players) > 1 else "Finished"
    if len(session.own) > 1:
        return f"{PLAYERS[winners[0]]} wins"
    return "You win" if session.seat in winners else "You lose"
