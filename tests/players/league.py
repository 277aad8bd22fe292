"""A small game with leaders, two clans, a ban-able format, and boxes."""

from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.actors import OPERATOR
from accounts.models import User
from authoring.imports.service import Upload, create_from_sheets
from cards.catalogue_cache import catalogue_of
from cards.models import Game
from decks.services import create_deck
from deckwright.deck_files import read_deck_file

DEFINITION = """
format_version: 1
slug: league
name: League
attributes:
  clan: {type: choice, choices: [sea, sky, any]}
zones:
  chief: {accepts: "type:chief"}
  main: {accepts: "type:unit"}
  maybe: {counts: false}
formats:
  standard:
    rules:
      - {id: chief, zones: [chief], exactly: 1}
      - {id: size, zones: [main], exactly: 6}
      - {id: copies, zones: [main], per: name, max: 2}
      - {id: clan, zones: [main], where: "-clan:chief.clan -clan:any", max: 0}
  open:
    rules: [{id: size, zones: [main], min: 1}]
"""
SHEET = """name,type,clan,set,number,printing.quantity
Orca,chief,sea,core,1,1
Eagle,chief,sky,core,2,1
Crab,unit,sea,core,3,2
Eel,unit,sea,core,4,1
Hawk,unit,sky,core,5,2
Rock,unit,any,core,6,1
Seal,unit,sea,deep,1,2
Squid,unit,sea,deep,2,2
Eel,unit,sea,deep,3,2
Owl,unit,sky,high,1,2
Wren,unit,sky,high,2,2
Café,unit,any,,,
"""
GAME, PAGES = "/api/v1/games/league/", "/games/league/"
SEA = "1 Orca\n2 Crab\n2 Eel\n2 Seal"
DEEP = "1 Orca\n2 Squid\n2 Eel\n2 Seal"
SKY = "1 Eagle\n2 Hawk\n2 Owl\n2 Wren"


def make_league():
    uploads = [Upload("cards.csv", SHEET.encode())]
    return create_from_sheets(actor=OPERATOR, text=DEFINITION, uploads=uploads, public=True)[0]


def deck(owner, text, name="A deck", visibility="public", **more):
    """`owner` may be the name of a new account."""
    game = Game.objects.get(slug="league")
    owner = User.objects.get_or_create(username=owner)[0] if isinstance(owner, str) else owner
    cards = read_deck_file(catalogue_of(game, OPERATOR), text)
    return create_deck(actor=owner, game=game, name=name, cards=cards, visibility=visibility, **more)


def crowd(**counts):
    """`crowd(SEA=3)` has three accounts share that deck."""
    return [deck(f"{name}{n}", globals()[name], name) for name, count in counts.items() for n in range(count)]


def send_file(client, address, content, **fields):
    content = content.encode() if isinstance(content, str) else content
    return client.post(
        address, {"file": SimpleUploadedFile("sent.csv", content), **fields}, format="multipart"
    )


def counts(lines):
    return {line["card"]: line["quantity"] for line in lines}
