"""The matches that this process has lately played, so that a move need not replay all those before it.

A request takes a session out and gives it back, so no two threads ever share one.
"""

import threading
from collections import OrderedDict
from typing import Any

from deckwright.core.limits import LIMITS
from deckwright.engines.setup import Setup
from deckwright.matches.session import Session
from playtest.models import Match

_HELD: OrderedDict[str, tuple[Any, Session]] = OrderedDict()
_KEEPING = threading.Lock()


def played_to(match: Match, at: int | None = None) -> Session:
    """A session of the caller's own, after so many of the match's actions, or all."""
    with _KEEPING:
        start, session = _HELD.pop(match.key, (None, None))
    actions = match.actions[:at]
    if session and start == _start_of(match) and session.actions == actions[: len(session.actions)]:
        session.replay(actions[len(session.actions) :])
    else:
        session = Session(Setup(**match.setup), match.players, match.seed, actions)
    session.own = match.own_seats
    return session


def give_back(match: Match, session: Session) -> None:
    """Once nothing more is read from it."""
    if not session.outdated:
        with _KEEPING:
            _HELD[match.key] = _start_of(match), session
            while len(_HELD) > LIMITS.cached_matches:
                _HELD.popitem(last=False)


def _start_of(match: Match) -> tuple[Any, ...]:
    return match.setup, match.players, match.seed
