"""Schemathesis cannot guess a card's name, so half of its bodies are given real ones and get past the 400."""

import zlib

import schemathesis

DECK = {"cards": [{"card": "Lock"}, {"card": "Fire Fang", "quantity": 9}]}
LIST = {"name": "Spring", "slug": "spring"}
GAME = {"yaml": "format_version: 1\nslug: fuzzed\nname: Fuzzed"}
# By part of a path: the keys to set, and the generated keys that may stay.
REAL = {
    "/lists/": ({**LIST, "banned": ["Lock"]}, {"notes", "starts_on", "point_limit", "restricted_limit"}),
    "/pools/": ({**LIST, "sets": ["core"]}, {"notes", "starts_on"}),
    "/sets/{code}": ({"code": "promo"}, {"name", "released_on"}),
    "/merge/": ({"into": "lock", "dry_run": True}, set()),
    "/rulings/": ({"text": "It bites."}, {"date", "source"}),
    "/translations/": ({"name": "Feuerzahn"}, {"text", "flavour"}),
    "/labels/": ({"labels": {"type": {"strike": "Schlag"}}}, set()),
    "/{game}/invitations/": ({"role": "tester"}, {"label"}),
    "/reports/": ({"game": "harbour"}, {"reason"}),
    "/registrations/": (DECK, {"name"}),
    "/events/": ({"game": "monsuno", "date": "2100-01-01", "deadline": "2100-01-01T00:00Z"}, {"name"}),
    "/collection/": ({"cards": {"lock": 2}}, set()),
    "/odds/": ({**DECK, "wanted": [{"query": "fire"}], "drawn": 5}, {"date"}),
    "/read-deck/": ({"list": "1 Lock"}, set()),
    "/join/": ({}, {"invitation"}),
    "/matches/": ({"game": "monsuno"}, {"seed", "action", "table", "players"}),
    "/decks/": ({**DECK, "game": "monsuno", "visibility": "public"}, {"name", "notes"}),
    "/games/{game}/cards/": ({"type": "strike"}, {"name", "text", "demo"}),
    "/games/{game}/formats/": ({}, {"slug", "name", "description"}),
    "/games/{game}/": (DECK, {"date", "seed", "size", "as", "paper", "name", "code"}),
    "/games/": (GAME, {"public"}),
}


@schemathesis.hook
def before_call(context, case, kwargs):
    if isinstance(case.body, dict) and zlib.crc32(ascii(case.body).encode()) % 2:
        for part, (real, kept) in REAL.items():
            if part in case.path:
                case.body = {key: value for key, value in case.body.items() if key in kept} | real
                break
