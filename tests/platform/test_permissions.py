"""Every route and page, against each kind of person. A new one fails here until it has a row."""

import re

import pytest
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver
from django.utils.http import urlsafe_base64_encode

from accounts.actors import OPERATOR
from accounts.models import User
from authoring.games import update_game
from authoring.imports.service import Upload
from authoring.imports.uploads import hold_uploads
from cards.images import store_image
from community.invitations import invite
from community.site import update_site
from jobs.models import Job
from tests.pictures import png

# "owner" has the deck, the match and the token; "game-owner" has the game.
ROLES = ("visitor", "other", "owner", "tester", "maintainer", "game-owner", "staff")
WORLDS = ("all public", "private deck", "private game")

# A letter for each role, in each world. Y: let in. S: asked to sign in. N: 403. -: 404.
POLICIES = {
    "anyone": ("YYYYYYY", "YYYYYYY", "YYYYYYY"),
    "account": ("SYYYYYY", "SYYYYYY", "SYYYYYY"),
    "nowhere": ("-------", "-------", "-------"),
    "read game": ("YYYYYYY", "YYYYYYY", "---YYYY"),
    "public game": ("YYYYYYY", "YYYYYYY", "-------"),
    "edit game": ("SNNNYYY", "SNNNYYY", "S--NYYY"),
    "own game": ("SNNNNYY", "SNNNNYY", "S--NNYY"),
    "game's people": ("SNNYYYY", "SNNYYYY", "S--YYYY"),
    "hide game": ("SNNNNNY", "SNNNNNY", "S--NNNY"),
    "staff": ("SNNNNNY", "SNNNNNY", "SNNNNNY"),
    # Once its game is private, a deck's owner still reads, exports and deletes it, and does nothing else.
    "keep deck": ("YYYYYYY", "--Y----", "--YYYYY"),
    "shared deck": ("YYYYYYY", "-------", "-------"),
    "delete deck": ("SNYNNNN", "--Y----", "--YNNNN"),
    "read deck": ("YYYYYYY", "--Y----", "--NYYYY"),
    "copy deck": ("SYYYYYY", "--Y----", "--NYYYY"),
    "forget deck": ("SYYYYYY", "--Y----", "--YYYYY"),
    "edit deck": ("SNYNNNN", "--Y----", "--NNNNN"),
    # The deck has been reported, so its moderators can answer that even once it is private.
    "hide deck": ("SNNNYYY", "S-N-YYY", "S-NNYYY"),
    "answer report": ("S---YYY", "S---YYY", "S---YYY"),
    "use game": ("SYYYYYY", "SYYYYYY", "S--YYYY"),
    "use deck": ("SYYYYYY", "S-Y----", "S-NYYYY"),
    # "owner" organises the event, and has the one list in it.
    "organise": ("SNYNNNN", "SNYNNNN", "---NNNN"),
    "delete event": ("SNYNNNY", "SNYNNNY", "---NNNY"),
    "join event": ("SYYYYYY", "SYYYYYY", "---YYYY"),
    "read list": ("--Y----", "--Y----", "-------"),
    "withdraw list": ("S-Y----", "S-Y----", "-------"),
    "own match": ("--Y----", "--Y----", "-------"),
    "not invited": ("NNYNNNN", "NNYNNNN", "---NNNN"),
    "own job": ("--Y----", "--Y----", "--Y----"),
    "own thing": ("S-Y----", "S-Y----", "S-Y----"),
}
GAME, DECK, EVENT = "api/v1/games/<game>/", "api/v1/decks/<id>/", "api/v1/events/<id>/"
DATED_FORMS = "new/ <format>/<slug>/edit/ <format>/<slug>/withdraw/"
COLLECTION = {"GET": "read game", "POST": "edit game"}
ITEM = {"GET": "read game", "PUT PATCH DELETE": "edit game"}


def rows(prefix, names, methods):
    return {f"{prefix}{name}": methods for name in names.split(" ")}


TABLE = {
    **rows("api/", "v1/health/ v1/game-schema/ schema/ docs/", {"GET": "anyone"}),
    "api/v1/": {"GET POST PUT PATCH DELETE": "nowhere"},
    "api/v1/auth/token/": {"POST": "anyone"},
    "api/v1/auth/revoke/": {"POST": "account"},
    **rows("api/v1/", "auth/me/ changes/decks/", {"GET": "account"}),
    **rows("api/v1/", "cards/ oembed/", {"GET": "anyone"}),
    **rows(GAME, "openapi/ changes/ changes/sets/ changes/lists/ changes/pools/", {"GET": "read game"}),
    **rows("api/v1/", "games/ decks/", {"GET": "anyone", "POST": "account"}),
    **rows(GAME, "cards/ sets/ formats/ images/", COLLECTION),
    **rows(GAME, " cards/<slug>/ sets/<code>/ formats/<slug>/", ITEM),
    f"{GAME}cards/<slug>/rulings/": COLLECTION,
    **rows(f"{GAME}cards/<slug>/", "rulings/<id>/ translations/<language>/", ITEM),
    f"{GAME}cards/<slug>/translations/": {"GET": "read game"},
    f"{GAME}labels/<language>/": {"GET": "read game", "PUT": "edit game"},
    **rows(f"{GAME}formats/<format_slug>/", "lists/ pools/", COLLECTION),
    **rows(f"{GAME}formats/<format_slug>/", "lists/<slug>/ pools/<slug>/", ITEM),
    **rows(
        f"{GAME}formats/<format_slug>/", "lists/<slug>/changes/ pools/<slug>/changes/", {"GET": "read game"}
    ),
    **rows(f"{GAME}formats/<format_slug>/", "list-sheet/ pool-sheet/", {"POST": "edit game"}),
    **rows(GAME, "autocomplete/ named/ random/ bulk/ facets/ syntax/ export/ print/", {"GET": "read game"}),
    **rows(GAME, "validate/ repair/ room/ statistics/ odds/ hand/", {"POST": "read game"}),
    **rows(GAME, "read-deck/ export-deck/", {"POST": "read game"}),
    f"{GAME}lookup/": {"GET POST": "read game"},
    f"{GAME}images/<name>/": {"GET": "read game", "PUT DELETE": "edit game"},
    **rows(GAME, "cards/<slug>/history/ releases/<number>/changes/", {"GET": "read game"}),
    f"{GAME}releases/": COLLECTION,
    f"{GAME}releases/<number>/": {"GET": "read game", "PATCH": "edit game"},
    f"{GAME}releases/<number>/undo/": {"GET POST": "edit game"},
    f"{GAME}cards/<slug>/merge/": {"POST": "edit game"},
    f"{GAME}import/": {"POST": "edit game"},
    f"{GAME}attributes/<key>/": {"GET DELETE": "edit game"},
    f"{GAME}members/": {"GET": "game's people"},
    f"{GAME}members/<username>/": {"PUT PATCH DELETE": "own game"},
    f"{GAME}invitations/": {"GET POST": "own game"},
    f"{GAME}invitations/<id>/": {"DELETE": "own game"},
    **rows(GAME, "hide/ unhide/", {"POST": "hide game"}),
    **rows(DECK, "hide/ unhide/", {"POST": "hide deck"}),
    **rows("api/v1/", "invitations/accept/ notices/read/", {"POST": "account"}),
    **rows("api/v1/", "hidden/ notices/", {"GET": "account"}),
    "api/v1/reports/": {"GET POST": "account"},
    "api/v1/reports/<id>/dismiss/": {"POST": "answer report"},
    "api/v1/site/": {"GET": "anyone", "PATCH": "staff"},
    "api/v1/site/logo/": {"PUT DELETE": "staff"},
    DECK: {"GET": "keep deck", "PUT PATCH": "edit deck", "DELETE": "delete deck"},
    **rows(DECK, "export/ revisions/<number>/", {"GET": "keep deck"}),
    f"{DECK}revisions/": {"GET": "keep deck", "DELETE": "delete deck"},
    f"{DECK}copy/": {"POST": "copy deck"},
    f"{DECK}revisions/<number>/restore/": {"POST": "edit deck"},
    f"{DECK}favourite/": {"PUT": "copy deck", "DELETE": "forget deck"},
    f"{GAME}collection/": {"GET PUT PATCH": "use game"},
    **rows(GAME, "collection/import/ missing/ buy/", {"POST": "use game"}),
    **rows(GAME, "collection/export/ buildable/", {"GET": "use game"}),
    f"{GAME}suggest/": {"POST": "read game"},
    **rows(GAME, "metagame/ cards/<slug>/usage/", {"GET": "read game"}),
    "api/v1/events/": {"GET": "anyone", "POST": "account"},
    EVENT: {"GET": "read game", "PATCH": "organise", "DELETE": "delete event"},
    f"{EVENT}registrations/": {"GET": "read game", "POST": "join event"},
    f"{EVENT}registrations/<registration>/": {"GET": "read list", "DELETE": "withdraw list"},
    **rows(EVENT, "placings/ placings/import/", {"POST": "organise"}),
    f"{EVENT}export/": {"GET": "read game"},
    "api/v1/matches/": {"GET POST": "anyone"},
    "api/v1/matches/<id>/": {"GET DELETE": "own match"},
    "api/v1/matches/<id>/actions/": {"POST": "own match"},
    "api/v1/matches/<id>/join/": {"POST": "anyone"},  # with no invitation, which is a 400
    "api/v1/matches/<id>/revision/": {"GET": "anyone"},
    "api/v1/jobs/": {"GET": "account"},
    **rows("api/v1/jobs/<id>/", " result/", {"GET": "own job"}),
    "api/v1/jobs/<id>/cancel/": {"POST": "own job"},
    # Pages
    "jobs/": {"GET": "account"},
    "jobs/<id>/": {"GET POST": "own job"},
    **rows("", " games/ decks/ site/logo.png site/colour.css", {"GET": "anyone"}),
    **rows("", "search/ previews.js robots.txt sitemap.xml sitemap-<section>.xml", {"GET": "anyone"}),
    "decks/<key>/embed/": {"GET": "shared deck"},
    "media/<name>": {"GET": "read game"},
    "site/": {"GET POST": "staff"},
    **rows("", "reports/ accounts/notices/", {"GET": "account"}),
    "reports/<report_id>/dismiss/": {"POST": "answer report"},
    "invitations/<secret>/": {"GET": "anyone", "POST": "account"},
    "games/<game>/people/": {"GET": "game's people", "POST": "own game"},
    "games/<game>/people/change/": {"POST": "own game"},
    "games/<game>/people/leave/": {"POST": "account"},
    "games/<game>/report/": {"GET POST": "use game"},
    "games/<game>/hide/": {"GET POST": "hide game"},
    "games/<game>/unhide/": {"POST": "hide game"},
    "decks/<key>/report/": {"GET POST": "use deck"},
    "decks/<key>/hide/": {"GET POST": "hide deck"},
    "decks/<key>/unhide/": {"POST": "hide deck"},
    **rows("accounts/", "sign-in/ sign-up/ reset/ reset/<uidb64>/<token>/", {"GET POST": "anyone"}),
    "accounts/sign-out/": {"POST": "anyone"},
    **rows("accounts/", " email/ password/ delete/", {"GET POST": "account"}),
    **rows("accounts/", "versions/delete/ matches/delete/", {"POST": "account"}),
    "accounts/data/": {"GET": "account"},
    "accounts/tokens/<token_id>/revoke/": {"POST": "own thing"},
    "bring/": {"GET POST": "anyone"},  # a visitor is shown how to sign in, and the upload is not kept
    "bring/bundled/<name>/": {"GET POST": "anyone"},
    "bring/bundled/<name>/<key>/": {"GET POST": "account"},
    **rows("bring/<key>/", " definition/", {"GET POST": "account"}),
    **rows("games/<game>/", " cards/ cards/<slug>/ syntax/ random/ print/ export/", {"GET": "read game"}),
    **rows("games/<game>/", "cards/<slug>/face.svg cards/<slug>/face.png back.png", {"GET": "read game"}),
    **rows("games/<game>/", "lists/ lists/<format>/<slug>/ pools/<format>/<slug>/", {"GET": "read game"}),
    "games/<game>/lists/feed/": {"GET": "public game"},
    **rows("games/<game>/", "lists/names/ cards/<slug>/ban/", {"GET": "edit game"}),
    **rows("games/<game>/lists/", DATED_FORMS, {"GET POST": "edit game"}),
    **rows("games/<game>/pools/", DATED_FORMS, {"GET POST": "edit game"}),
    "games/<game>/images/<name>": {"GET": "read game"},
    **rows("games/<game>/", "releases/ releases/<number>/print/ cards/<slug>/history/", {"GET": "read game"}),
    "games/<game>/releases/<number>/": {"GET": "read game", "POST": "edit game"},
    "games/<game>/releases/<number>/undo/": {"GET POST": "edit game"},
    "games/<game>/build/": {"GET": "read game"},
    "games/<game>/play/": {"GET POST": "read game"},
    **rows("games/<game>/build/", "step/ paste/ export/ save/", {"POST": "read game"}),
    **rows("games/<game>/manage/", " definition/ upload/<key>/ remove-attribute/", {"GET POST": "edit game"}),
    **rows("games/<game>/manage/", "publish/ delete/ images/", {"POST": "edit game"}),
    **rows("decks/<key>/", " export/", {"GET": "keep deck"}),
    **rows("decks/<key>/", "history/ compare/", {"GET": "read deck"}),
    **rows("games/<game>/manage/", "new-card/ sets/ set/<id>/", {"GET POST": "edit game"}),
    **rows("games/<game>/cards/<slug>/", "edit/ merge/ remove/", {"GET POST": "edit game"}),
    **rows("games/<game>/cards/<slug>/", "printings/ printings/<key>/", {"GET POST": "edit game"}),
    **rows("games/<game>/cards/<slug>/", "rulings/ rulings/<id>/", {"GET POST": "edit game"}),
    "decks/<key>/simulate/": {"GET": "read deck"},
    "decks/<key>/delete/": {"GET POST": "delete deck"},
    "decks/<key>/copy/": {"GET POST": "copy deck"},
    **rows("decks/<key>/", "favourite/ from-my-cards/", {"POST": "copy deck"}),
    "decks/<key>/buy/": {"GET": "use deck"},
    **rows("games/<game>/collection/", " cards/ export/ decks/", {"GET": "use game"}),
    "games/<game>/collection/count/": {"POST": "use game"},
    **rows("games/<game>/", "collection/import/ events/new/", {"GET POST": "use game"}),
    **rows("games/<game>/", "metagame/ events/", {"GET": "read game"}),
    "events/": {"GET": "account"},
    "events/<key>/": {"GET": "read game", "POST": "join event"},
    **rows("events/<key>/", "edit/ placings/", {"GET POST": "organise"}),
    "events/<key>/publish/": {"POST": "organise"},
    "events/<key>/delete/": {"POST": "delete event"},
    "events/<key>/export/": {"GET": "read game"},
    "events/<key>/lists/<registration>/": {"GET": "read list"},
    "events/<key>/lists/<registration>/copy/": {"POST": "read list"},
    "events/<key>/lists/<registration>/withdraw/": {
        "POST": "use game"
    },  # another's list is not found, and stays
    "decks/<key>/edit/": {"GET": "edit deck"},
    **rows("decks/<key>/", "share/ tags/ history/<number>/restore/ history/delete/", {"POST": "edit deck"}),
    "matches/<key>/": {"GET POST": "own match"},
    "matches/<key>/join/<invitation>/": {"GET POST": "not invited"},
}
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        part = re.sub(r"\(\?P(<\w+>)(?:[^()]|\([^()]*\))*\)", r"\1", str(pattern.pattern))
        route = prefix + re.sub(r"<\w+:", "<", re.sub(r"\^|\$|\\Z", "", part))
        yield from routes(pattern.url_patterns, route) if isinstance(pattern, URLResolver) else [route]


def test_every_route_has_a_row():
    assert {route for route in routes() if not route.startswith("admin/")} == set(TABLE)


class World:
    def __init__(self, name, game, people, api_as):
        self.people, owner = people, people["owner"]
        game.maintainers.add(people["maintainer"], people["game-owner"])
        game.testers.add(people["tester"])
        game.owner = people["game-owner"]
        game.save(update_fields=["owner"])
        self.tokens = {role: api_as(user).defaults["HTTP_AUTHORIZATION"] for role, user in people.items()}
        for kind, given in (("lists", {}), ("pools", {"query": "has:name"})):
            address = f"/api/v1/games/monsuno/formats/casual/{kind}/"
            assert (
                api_as(people["staff"])
                .post(address, {"name": "Spring", "starts_on": "2020-01-01", **given})
                .status_code
                == 201
            )
        visibility = "private" if name == "private deck" else "public"
        deck = (
            api_as(owner).post("/api/v1/decks/", {"game": "monsuno", "visibility": visibility}).json()["id"]
        )
        match = api_as(owner).post("/api/v1/matches/", {"game": "monsuno"}).json()["id"]
        self.ids = {"decks": deck, "matches": match, "cards": "lock", "formats": "casual", "sets": "core"}
        self.ids |= {"games": "monsuno", "lists": "spring", "pools": "spring", "casual": "spring"}
        self.ids |= {
            "revisions": 1,
            "releases": 1,
            "history": 1,
            "tokens": owner.tokens.first().pk,
            "media": store_image(png()),
            "attributes": "launch",
            "images": game.images.create(name="coin.png", content=png()).name,
        }
        card = game.cards.get(slug="lock")
        self.ids |= {"printings": card.printings.first().key, "set": game.sets.first().pk}
        self.ids["rulings"] = card.rulings.create(text="It may attack.").pk
        self.ids["translations"] = self.ids["labels"] = card.translations.create(language="de").language
        self.ids["reset"] = uid = urlsafe_base64_encode(str(owner.pk).encode())
        self.ids[uid] = default_token_generator.make_token(owner)
        card.printings.update(image=self.ids["media"])
        game.testers.add(User.objects.create(username="member"))
        invitation, self.secret = invite(actor=people["game-owner"], game=game, role="tester")
        reported = game.reports.create(deck=game.decks.get(key=deck), reason="Spam.")
        self.ids |= {"members": "member", "invitations": invitation.pk, "reports": reported.pk}
        self.ids["jobs"] = Job.objects.create(owner_id=owner.pk, status="cancelled").pk
        event = {"game": "monsuno", "name": "Open", "date": "2100-01-01", "deadline": "2100-01-01T00:00Z"}
        self.ids["events"] = event = api_as(owner).post("/api/v1/events/", event).json()["id"]
        registered = api_as(owner).post(f"/api/v1/events/{event}/registrations/", {"list": "1 Lock"})
        self.ids["registrations"] = registered.json()["id"]
        update_site(actor=OPERATOR, given={"logo": png()})
        update_game(actor=OPERATOR, game=game, public=name != "private game")

    def address(self, route, role):
        """Each parameter is filled by the part of the path before it."""
        parts = [""]
        for part in route.split("/"):
            if part == "<key>" and (parts[-1] in ("bring", "upload") or "bundled" in parts):
                holder = self.people.get(role, self.people["owner"])
                part = hold_uploads(actor=holder, uploads=[Upload("cards.csv", b"name\nGull\n")])
            elif part == "<name>" and parts[-1] == "bundled":
                part = "netrunner"
            elif part == "<registration>":
                part = self.ids["registrations"]
            elif "<section>" in part:
                part = "sitemap-cards.xml"
            elif part in ("<secret>", "<invitation>"):
                part = self.secret
            elif part.startswith("<"):
                part = "casual" if part == "<format>" else str(self.ids[parts[-1]])
            parts.append(part)
        return "/".join(parts) + ("?q=lock" if route.endswith("print/") else "")

    def ask(self, role, method, route):
        client = Client()
        with transaction.atomic():
            address = self.address(route, role)
            if role != "visitor" and route.startswith("api/v1/"):
                client.defaults["HTTP_AUTHORIZATION"] = self.tokens[role]
            elif role != "visitor":
                client.force_login(self.people[role])
            response = client.generic(method, address)
            transaction.set_rollback(True)
        if response.status_code == 401 or "/sign-in/" in response.get("Location", ""):
            return "S"
        return {403: "N", 404: "-", 405: "405"}.get(response.status_code, "Y")


@pytest.fixture
def people(make_user, staff):
    return {"staff": staff, **{role: make_user(role) for role in ROLES[1:-1]}}


@pytest.mark.parametrize("name", WORLDS)
def test_each_person_gets_what_the_table_says(name, monsuno, people, api_as):
    world, wrong = World(name, monsuno, people, api_as), []
    for route, policies in TABLE.items():
        for methods, policy in policies.items():
            for method in methods.split():
                found = "".join(world.ask(role, method, route) for role in ROLES)
                if found != (expected := POLICIES[policy][WORLDS.index(name)]):
                    wrong.append(f"{method} {route}: {found}, not {expected}")
    assert not wrong, "\n".join(wrong)


def test_a_method_that_is_not_in_the_table_does_nothing(monsuno, people, api_as):
    world = World("all public", monsuno, people, api_as)
    unlisted = [
        (method, route) for route, row in TABLE.items() for method in METHODS if method not in " ".join(row)
    ]
    answered = [each for each in unlisted if world.ask("staff", *each) != "405"]
    assert not answered, str(answered)


def test_the_admin_is_for_staff_alone(client, people, monsuno):
    monsuno.maintainers.add(people["maintainer"])
    addresses = ["/" + re.sub(r"<\w+>", "1", route) for route in routes() if route.startswith("admin/")]
    addresses = [address for address in addresses if address != "/admin/login/"]
    for role in ROLES[:-1]:
        for address in addresses:
            if role != "visitor":
                client.force_login(people[role])
            for response in (client.get(address), client.post(address)):
                assert response.get("Location", "").partition("?")[0] in ("/admin/login/", "/admin/"), address
    client.force_login(people["staff"])
    lists = [address for address in addresses if re.fullmatch(r"/admin/[a-z]+/[a-z]+/", address)]
    assert len(lists) >= 8
    assert {client.get(address).status_code for address in lists} == {200}
