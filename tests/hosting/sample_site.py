"""A small site with a row of every kind."""

import hashlib
import json

from PIL import Image

from tests.sites.processes import Site
from tests.sites.templates import copied_after_first_use

GAME = "/api/v1/games/monsuno"
PASSWORD = "a long test password"
_MONSUNO_AND_PLAYER = f"""
import io
from django.core.management import call_command
from accounts.models import User
from accounts.tokens import create_token
call_command("load_game", "monsuno", stdout=io.StringIO())
print(create_token(actor=User.objects.create_user("player", password={PASSWORD!r})))
"""


_HARBOUR = """
format_version: 1
slug: harbour
name: Harbour
card_types: [bird]
attributes: {cost: {type: number}}
symbols: {"[coin]": {name: coin, icon: coin.png}}
zones: {%s}
choices: {wind: {options: [north, south]}}
"""
_PICTURES = """
from accounts.actors import OPERATOR
from accounts.models import User
from community.site import update_site
from tests.pictures import png
update_site(actor=OPERATOR, given={"logo": png(), "publishers": User.objects.filter(username="player")})
"""


@copied_after_first_use
def add_monsuno_and_player(site: Site):
    """Give the player's API token. It is all one process, as starting one costs more than the work."""
    return site.python(_MONSUNO_AND_PLAYER)


@copied_after_first_use
def fill(site: Site):
    """Give an API token, and the addresses that show what was stored."""
    token = add_monsuno_and_player(site)
    sheet = site.folder / "sheet"
    sheet.mkdir()
    Image.new("RGB", (6, 8), "teal").save(sheet / "bell.png")
    rows = (
        'name,type,launch,set,number,image,demo\n"Séance, ""Lucky"" Bell",strike,X,promo,12★,bell.png,yes\n'
    )
    (sheet / "cards.csv").write_text(rows, encoding="utf-8")
    site.manage("import_cards", "monsuno", sheet)
    with site.serve() as server:
        player, editor = server.client(token), server.client(site.token("editor", staff=True))
        dated = {"name": "Spring", "starts_on": "2020-04-01"}
        editor.ok(f"{GAME}/formats/casual/lists/", {**dated, "banned": ["Lock"], "limited": {"Fire Fang": 1}})
        editor.ok(f"{GAME}/formats/casual/pools/", {**dated, "sets": ["core"], "cards": ["Ironwake"]})
        player.ok("/api/v1/games/", {"yaml": "format_version: 1\nslug: mine\nname: Mine  # private\n"})
        deck = player.json("/api/v1/decks/", {"game": "monsuno", "name": "ドラゴン", "list": "1 Lock"})["id"]
        player.ok(f"/api/v1/decks/{deck}/", {"list": "1 Lock\n3 Fire Fang", "notes": "*Hot*"}, "PATCH")
        match = player.json("/api/v1/matches/", {"game": "monsuno", "seed": 7})
        for _ in range(5):
            match = player.json(
                f"/api/v1/matches/{match['id']}/actions/", {"action": match["actions"][0]["id"]}
            )
        player.ok("/api/v1/matches/", {"game": "monsuno", "table": True, "players": ["person", "friend"]})
        more_routes = _run_a_game(server.client(site.token("designer")), player, editor)
        more_routes += _play(player, deck)
        image = player.json(f"{GAME}/cards/?q=seance")["results"][0]["printings"][0]["image"]
    (icons := site.folder / "harbour" / "icons").mkdir(parents=True)
    Image.new("RGB", (6, 6), "gold").save(icons / "coin.png")
    site.manage("import_cards", "harbour", icons.parent)
    site.python(_PICTURES)
    (sheet / "old.txt").write_text("2 Lock\n")
    site.manage("import_decks", "monsuno", sheet / "old.txt")
    routes = [
        *more_routes,
        "/api/v1/games/mine/",
        f"{GAME}/",
        f"{GAME}/sets/",
        f"{GAME}/cards/?q=launch%3E5+or+seance",
    ]
    routes += [f"{GAME}/formats/casual/{kind}/" for kind in ("lists", "pools")]
    routes += [
        f"/api/v1/decks/{deck}/",
        f"/api/v1/decks/{deck}/revisions/",
        f"/api/v1/matches/{match['id']}/",
    ]
    return token, [*routes, image]


def _run_a_game(designer, player, editor):
    """What a maintainer, a tester and staff leave behind. Gives the addresses that show it."""
    game = "/api/v1/games/harbour"
    designer.ok("/api/v1/games/", {"yaml": _HARBOUR % "main: {}", "public": True})
    for name in ("Gull", "Crab", "Eel"):
        designer.ok(
            f"{game}/cards/",
            {"name": name, "type": "bird", "text": "Gain 1 [coin].", "attributes": {"cost": 1}},
        )
    designer.ok(
        f"{game}/cards/gull/", {"slug": "tern", "related": ["crab"], "faces": [{"name": "Egg"}]}, "PATCH"
    )
    designer.ok(f"{game}/cards/eel/", method="DELETE")
    designer.ok(f"{game}/cards/tern/rulings/", {"text": "It may fly.", "date": "2020-05-01"})
    designer.ok(f"{game}/cards/tern/translations/de/", {"name": "Möwe"}, "PUT")
    designer.ok(f"{game}/labels/de/", {"labels": {"type": {"bird": "Vogel"}}}, "PUT")
    designer.ok(f"{game}/releases/", {"name": "First"})
    lists = f"{game}/formats/{designer.json(f'{game}/formats/')['results'][0]['slug']}/lists/"
    groups = [{"name": "Shore", "cards": ["tern", "crab"]}]
    designer.ok(lists, {"name": "Pairs", "starts_on": "2020-04-01", "groups": groups})
    invitation = designer.json(f"{game}/invitations/", {"role": "tester"})["invitation"]
    player.ok("/api/v1/invitations/accept/", {"invitation": invitation})
    saved = {"game": "harbour", "name": "Shore", "list": "2 Gull", "choices": {"wind": "north"}}
    deck = player.json("/api/v1/decks/", {**saved, "visibility": "public"})["id"]
    designer.ok(f"{game}/", {"yaml": _HARBOUR % "deck: {aliases: [main]}"}, "PATCH")
    player.ok("/api/v1/decks/?game=harbour&legal=true")
    designer.ok("/api/v1/reports/", {"deck": deck, "reason": "Spam"})
    editor.ok(f"/api/v1/decks/{deck}/hide/", {"reason": "Spam"})
    editor.ok("/api/v1/site/", {"name": "Harbour Club", "featured": ["harbour"]}, "PATCH")
    of_card = [f"{game}/cards/tern/{part}" for part in ("?lang=de", "rulings/", "history/")]
    return [*of_card, lists, f"{game}/releases/", f"{game}/members/", f"/api/v1/decks/{deck}/"]


def _play(player, deck):
    """What a player keeps besides decks."""
    player.ok(f"{GAME}/collection/", {"sets": {"core": 2}, "cards": {"lock": 3}}, "PUT")
    player.ok(f"/api/v1/decks/{deck}/", {"tags": ["Fire"]}, "PATCH")
    player.ok(f"/api/v1/decks/{deck}/favourite/", method="PUT")
    given = {"game": "monsuno", "name": "Open", "date": "2020-06-01", "deadline": "2120-06-01T10:00:00Z"}
    event = f"/api/v1/events/{player.json('/api/v1/events/', given)['id']}/"
    player.ok(f"{event}registrations/", {"deck": deck})
    player.ok(f"{event}placings/", {"placings": {"player": 1}})
    return [f"{GAME}/collection/", f"{event}registrations/"]


def contents(site: Site):
    """Every row by Django's own serializer, and every image."""
    rows = json.loads(site.manage("dumpdata", "--exclude=sessions"))
    images = {
        path.name: hashlib.sha256(path.read_bytes()).hexdigest()
        for path in site.folder.glob("media/cards/*/*")
    }
    assert images
    return sorted(rows, key=lambda row: (row["model"], row["pk"])), images
