"""Every route answers an outsider just as it would if the game's hidden cards and sets did not exist.

The routes come from the URL patterns, so a new one is walked with no change here. A new kind of thing that
can name a card belongs in `hide_things`.
"""

import copy
import io
import itertools
import json
import re
import zipfile

import pypdf
import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from cards.editing import editing
from cards.images import store_image
from cards.services import save_card, save_printing, save_set
from tests.cards import spoilers
from tests.cards.spoilers import MARKER, RELEASE, REVEAL
from tests.pictures import png

GAME = "/api/v1/games/dawn/"
NAME, SLUG, FORMER_SLUG, TYPO = "Zorblax Prime", "zorblax-prime", "zorblax-draft", "Zorblaks Prime"
# Each route is asked for everything, for the hidden card by name, and with a slip that invites a suggestion.
QUERIES = (
    {},
    {"q": MARKER, "name": NAME, "card": SLUG, "add": SLUG, "game": "dawn", "lang": "fr", "as": "json"},
    {"q": "clan:zorblaxion", "name": TYPO, "card": TYPO, "game": "dawn", "from": 1, "to": 2},
    {"q": "set:zorblaks or is:hidden", "view": "table", "card": NAME, "since": 0},
)
BODIES = (
    {"list": "1 Gull", "game": "dawn", "cards": "gull:main:1", "dialog": "fix", "additions": "cost=7"},
    {"list": f"1 {NAME}", "game": "dawn", "pasted": f"1 {TYPO}", "cards": f"{SLUG}:main:1"},
    {"list": f"1 {TYPO}", "game": "dawn", "edits": f"first {MARKER}", "dialog": "card tern"},
)
# That a list was saved shows, whatever was saved in it.
_LIST_SAVED = re.compile(r'(?:"overrides":\{\}|"query":""),"revision":\d+|<(updated|published)>[^<]*')
_CHANGING = re.compile(r'v=[\w.-]+|(?<=csrfmiddlewaretoken" value=")\w+|(?<=X-CSRFToken": ")\w+')


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        part = re.sub(r"\(\?P(<\w+>)(?:[^()]|\([^()]*\))*\)", r"\1", str(pattern.pattern))
        route = prefix + re.sub(r"<\w+:", "<", re.sub(r"\^|\$|\\Z", "", part))
        yield from routes(pattern.url_patterns, route) if isinstance(pattern, URLResolver) else [route]


def readable(response):
    content = b"".join(response.streaming_content) if response.streaming else response.content
    if content.startswith(b"%PDF"):
        return " ".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(content)).pages)
    if content.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        content = b"".join(name.encode() + archive.read(name) for name in archive.namelist())
    text = f"{response.status_code} {response.get('Location', '')} {content.decode(errors='replace')}"
    return _CHANGING.sub("", _LIST_SAVED.sub("", text))


class Site:
    """A public game with a list, a pool and decks, which has nothing hidden yet."""

    def __init__(self, game, maintainer, api_as):
        self.game, self.maintainer, self.api_as = game, maintainer, api_as
        self.keeper = api_as(maintainer)
        self.send("post", "sets/", code="one", name="First", released_on="2020-01-01")
        for name in ("Gull", "Tern"):
            self.send("post", "cards/", name=name, attributes={"clan": "sky"}, printings=[{"set": "one"}])
        self.send("put", "cards/gull/translations/fr/", name="Mouette")
        self.send("post", "formats/open/lists/", name="Spring", starts_on="2020-01-01", limited={"tern": 3})
        self.send("post", "formats/open/pools/", name="Spring", starts_on="2020-01-01", sets=["one"])
        shared, secret = (
            self.send("post", "/api/v1/decks/", game="dawn", list="2 Tern", visibility=visibility)["id"]
            for visibility in ("public", "private")
        )
        self.shared, self.secret, self.image = shared, secret, store_image(png())
        day = {"game": "dawn", "name": "Open", "date": "2020-01-01", "deadline": "2100-01-01T00:00Z"}
        event = self.send("post", "/api/v1/events/", **day)["id"]
        self.send("post", f"/api/v1/events/{event}/registrations/", deck=shared)
        self.send("patch", f"/api/v1/events/{event}/", published=True)
        self.values = {
            "events": [event],
            "games": ["dawn"],
            "cards": ["tern", SLUG, FORMER_SLUG, "zorblaks-prime"],
            "sets": ["one", MARKER],
            "decks": [shared, secret],
            "media": [self.image],
            "<format>": ["open"],
            "formats": ["open"],
            **dict.fromkeys(("lists", "pools", "open"), ("spring",)),
            **dict.fromkeys(("translations", "labels"), ("fr",)),
            **dict.fromkeys(("releases", "revisions", "history"), (1, 2)),
        }

    def send(self, method, route, **body):
        response = getattr(self.keeper, method)(
            route if route[0] == "/" else GAME + route, body, format="json"
        )
        assert response.status_code < 300, response.content
        return response.json()

    def hide_things(self):
        actor, game = self.maintainer, self.game
        game.refresh_from_db()
        save_set(
            actor=actor, game=game, code=MARKER, name="Zorblax Rising", released_on=RELEASE, reveal_at=REVEAL
        )
        draft = {
            "name": "Zorblax Draft",
            "attributes": {"clan": "zorblaxian", "cost": 7},
            "related": ["tern"],
        }
        card = save_card(actor=actor, game=game, given=draft | {"printings": [{"set": MARKER}]})
        save_printing(
            actor=actor, card=card, given={"set": MARKER}, printing=card.printings.get(), image=self.image
        )
        self.send("patch", f"cards/{FORMER_SLUG}/", name=NAME, slug=SLUG, faces=[{"name": "Zorblax Back"}])
        self.send("post", "cards/", name="Zorblax Promo", reveal_at=REVEAL, printings=[{"set": "one"}])
        self.send("post", f"cards/{SLUG}/rulings/", text="Zorblax wins.")
        self.send("put", f"cards/{SLUG}/translations/fr/", name="Zorblax Premier")
        self.send(
            "put", "labels/fr/", labels={"set": {MARKER: "Zorblax fr"}, "clan": {"zorblaxian": "Zorblax"}}
        )
        printings = [{"set": "one"}, {"set": MARKER, "artist": "Zorblax Artist"}]
        self.send("patch", "cards/tern/", related=[SLUG], printings=printings)
        self.send("patch", "formats/open/lists/spring/", banned=["zorblax-promo"])
        self.send("patch", "formats/open/pools/spring/", sets=["one", MARKER], cards=[SLUG])
        self.send("patch", f"/api/v1/decks/{self.secret}/", list=f"2 {NAME}", visibility="public")
        self.send("post", "cards/", name="Zorblax Cut", reveal_at=REVEAL)
        assert self.keeper.delete(f"{GAME}cards/zorblax-cut/").status_code == 204

    def addresses(self, route):
        """Each parameter is filled, in every way, by the part of the path before it."""
        found = [""]
        for part in route.split("/"):
            found = [
                f"{start}/{value}"
                for start in found
                for value in (
                    self.values.get(part) or self.values.get(start.rpartition("/")[2], [1])
                    if part.startswith("<")
                    else [part]
                )
            ]
        return found

    def requests(self):
        for route in routes():
            if not route.startswith(("admin/", "api/schema", "bring/bundled", "accounts/delete")):
                for address in self.addresses(route):
                    # One query will do for an address that itself names a card, a set or an image.
                    count = 2 if re.search("/(cards|sets|media)/.", address) else len(QUERIES)
                    yield from itertools.product(["GET"], [address], range(count))
                    yield from itertools.product(["POST"], [address], range(min(count, len(BODIES))))

    def answers(self, user, requests):
        pages, api, found, closed = Client(), self.api_as(user) if user else Client(), {}, set()
        if user:
            pages.force_login(user)
        cookies = pages.cookies
        for method, address, variant in requests:
            pages.cookies = copy.deepcopy(cookies)
            if (method, address) in closed:
                continue
            with transaction.atomic():
                is_api = address.startswith("/api/v1/")
                client = api if is_api else pages
                if method == "GET":
                    response = client.get(address, QUERIES[variant])
                elif is_api:
                    body = (
                        {"cards": [NAME, TYPO]} if "lookup" in address else BODIES[variant] | {"cards": None}
                    )
                    given = {key: value for key, value in body.items() if value is not None}
                    response = client.post(address, json.dumps(given), content_type="application/json")
                else:
                    response = client.post(address, BODIES[variant])
                assert response.status_code < 500, (method, address)
                found[method, address, variant] = readable(response)
                transaction.set_rollback(True)
            if response.status_code in (401, 403, 405):
                closed.add((method, address))
        return found


@pytest.fixture
def site(make_game, user, api_as):
    return Site(make_game(spoilers.DEFINITION, maintainer=user), user, api_as)


def first_difference(one, other):
    at = next((at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]), len(one))
    return f"{one[max(at - 60, 0) : at + 60]!r} became {other[max(at - 60, 0) : at + 60]!r}"


@pytest.mark.slow
@pytest.mark.parametrize("signed_in", [False, True])
def test_no_route_tells_an_outsider_of_a_hidden_card(site, other_user, signed_in):
    outsider = other_user if signed_in else None
    before = site.answers(outsider, site.requests())
    with transaction.atomic():
        site.hide_things()
        after = site.answers(outsider, before)
        transaction.set_rollback(True)
    named = [each for each in after if after[each].lower().count(MARKER) > before[each].lower().count(MARKER)]
    # An answer that holds chance, a clock or the game's revision differs with nothing hidden, too.
    differing = [each for each in after if after[each] != before[each] and "/random/" not in each[1]]
    with editing(site.maintainer, site.game):
        pass
    again = site.answers(outsider, differing)
    told = [each for each in differing if again.get(each) == before[each]]
    leaks = {each[:2]: first_difference(before[each], after[each]) for each in named + told}
    assert not leaks, "\n".join(f"{' '.join(request)}: {how}" for request, how in leaks.items())


@pytest.mark.slow
def test_the_same_walk_shows_a_tester_the_hidden_card(site, other_user):
    site.game.testers.add(other_user)
    site.hide_things()
    plain = [each for each in site.requests() if (each[0], each[2]) == ("GET", 0) and "zorbla" not in each[1]]
    shown = {each[1] for each, text in site.answers(other_user, plain).items() if MARKER in text.lower()}
    api = {f"{GAME}{route}/" for route in ("cards", "bulk", "sets", "print", "export", "formats/open/lists")}
    assert shown >= api | {"/games/dawn/", "/games/dawn/build/", "/decks/", f"/decks/{site.secret}/history/"}
