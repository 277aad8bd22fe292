"""Telling waiting browsers whether their match has changed, at almost no cost to anyone else.

A worker reads the revisions of all the matches that it is asked about in one query. For a tenth of a second
it then answers from those, before Django is reached. It keeps nothing that another worker would need.
"""

import json
import re
from collections.abc import Callable, Iterable
from time import monotonic
from typing import Any

from django.http import Http404

from cards.card_reader import query_rows

_Application = Callable[[dict[str, Any], Any], Iterable[bytes]]

_PATH = re.compile(r"/api/v1/matches/([\w-]+)/revision/")
_REVISIONS = 'SELECT "key", revision FROM playtest_match WHERE "key" IN ({})'
_FRESH_SECONDS, _WATCHED_SECONDS, _MOST_WATCHED = 0.1, 5, 900
_HEADERS = (
    ("Content-Type", "application/json"),
    ("Cache-Control", "no-store"),
    ("X-Content-Type-Options", "nosniff"),
)


class Watch:
    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        self._asked: dict[str, float] = {}  # when, by match
        self._read: tuple[float, dict[str, int]] = 0, {}  # until when these revisions will do

    def read(self, key: str) -> int:
        """From the database, for anyone who has the match's id."""
        now = self._clock()
        until, known = self._read
        asked = {key: now}
        if now >= until:
            recent = [each for each in self._asked.copy().items() if each[1] > now - _WATCHED_SECONDS]
            asked = dict(recent[:_MOST_WATCHED]) | asked
        found = dict(query_rows(_REVISIONS.format(", ".join(["%s"] * len(asked))), list(asked)))
        if now >= until:
            self._asked = {each: asked[each] for each in found}
            self._read = now + _FRESH_SECONDS, found
        elif key in found:
            self._asked[key], known[key] = now, found[key]
        if key not in found:
            raise Http404("There is no such match.")
        return found[key]

    def recall(self, key: str) -> int | None:
        until, known = self._read
        if (now := self._clock()) >= until or key not in known:
            return None
        self._asked[key] = now
        return known[key]


WATCH = Watch()


def answering_watchers(application: _Application) -> _Application:
    """A request from another origin goes the long way, as it needs its CORS headers."""

    def answer(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        asked = _PATH.fullmatch(environ["PATH_INFO"])
        if not asked or environ["REQUEST_METHOD"] != "GET" or "HTTP_ORIGIN" in environ:
            return application(environ, start_response)
        if (revision := WATCH.recall(asked[1])) is None:
            return application(environ, start_response)
        body = json.dumps({"revision": revision}).encode()
        start_response("200 OK", [*_HEADERS, ("Content-Length", str(len(body)))])
        return [body]

    return answer
