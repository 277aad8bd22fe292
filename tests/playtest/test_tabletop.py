"""The table with no rules. `test_every_engine.py` has its playouts."""

import pytest

from deckwright.catalogue import Catalogue
from deckwright.core.card import Card, Face
from deckwright.core.problems import InputError
from deckwright.decklist.json_lines import read_cards
from deckwright.definition_checks import check_definition
from deckwright.engines.tabletop.freezing import freeze_table
from deckwright.matches.session import Session
from tests.playtest.bundled import FIXTURES
from tests.playtest.match_api import start

GAME = """
format_version: 1
slug: moor
name: Moor
hand_size: 2
attributes: {cost: {type: number}}
zones: {main: {}, hero: {}, side: {label: Reserve}, maybe: {counts: false}}
"""
CARDS = [
    Card(
        "wolf",
        "Wolf",
        "beast",
        "Howls.",
        {"cost": 2},
        faces=[Face("Werewolf", attributes={"cost": 5})],
        related=["cub"],
    ),
    *(Card(name.lower(), name) for name in ("Ash", "Birch", "Cedar", "Cub", "Queen")),
]
LINES = [
    ("Wolf", "main", 1),
    ("Ash", "main", 2),
    ("Birch", "main", 2),
    ("Queen", "hero", 1),
    ("Cedar", "side", 4),
]


class Seated:
    """Two friends, who act by a move's label."""

    def __init__(self, more=""):
        catalogue = Catalogue(check_definition(GAME + more).definition, CARDS)
        lines = [{"card": name, "zone": zone, "quantity": count} for name, zone, count in LINES]
        self.session = Session(
            freeze_table(catalogue, "default", [read_cards(catalogue, lines)] * 2), ["person", "friend"], 1
        )

    def labels(self, seat):
        self.session.own = [seat]
        return {move.label: move.id for move in self.session.legal_moves()}

    def do(self, seat, *labels):
        for label in labels:
            self.session.play(self.labels(seat)[label])

    def view(self, seat):
        self.session.own = [seat]
        return self.session.view()

    def row(self, seat, label, of=None):
        return next(
            row for row in self.view(seat).seats[seat if of is None else of].rows if row.label == label
        )

    def names(self, seat, label, of=None):
        return [card.name for card in self.row(seat, label, of).cards]

    def fetch_wolf(self, to):
        self.do(0, *["Draw from Deck"] * 3, f"Move Wolf to {to}")


def test_with_no_table_key_each_zone_gets_a_place():
    side = Seated().view(0).seats[0]
    assert [(row.label, len(row.cards)) for row in side.rows] == [("In play", 0), ("Hero", 1), ("Hand", 2)]
    assert [(pile.label, pile.count) for pile in side.piles] == [("Deck", 3), ("Reserve", 4), ("Discards", 0)]


def test_a_face_down_card_shows_only_its_counters_until_it_is_turned_up():
    table = Seated()
    table.fetch_wolf("In play, face down")
    table.do(0, "Add one Counter to Wolf", "Turn Wolf sideways")
    [back] = table.row(1, "In play", of=0).cards
    assert (back.id, back.name, back.meters[0].value, back.spent) == (-1, "Face down", 1, True)
    assert "Wolf" not in str(table.view(1).seats[0]) + str(table.view(1).log)
    table.do(0, "Turn Wolf face up", "Flip Wolf to its next face")
    [front] = table.row(1, "In play", of=0).cards
    assert (front.name, front.stats[0].value) == ("Werewolf", "5")


def test_looking_is_private_and_what_is_put_on_top_stays_there_through_the_shuffle():
    table = Seated()
    table.do(0, *["Look at a card from the top of Deck"] * 2)
    top = table.names(0, "From the top of Deck")
    assert [row.label for row in table.view(1).seats[0].rows] == ["In play", "Hero", "Hand"]
    table.do(0, "Stop looking", "Draw from Deck", "Search Deck")
    assert table.names(0, "Hand")[-1] == top[0]
    wanted = (found := table.names(0, "Searching Deck"))[-1]
    assert found == sorted(found)
    move = next(
        each
        for each in table.session.legal_moves()
        if each.label == f"Move {wanted} to the top of Deck"
        and each.cards == [table.row(0, "Searching Deck").cards[-1].id]
    )
    table.session.play(move.id)
    table.do(0, "Stop searching, and shuffle", "Draw from Deck")
    assert table.names(0, "Hand")[-1] == wanted


@pytest.mark.parametrize(
    ("label", "has_seen"),
    [
        ("Draw from Deck", True),
        ("Look at a card from the top of Deck", True),
        ("Search Deck", True),
        ("Score +5", False),
    ],
)
def test_undo_puts_all_back_and_tells_the_others_what_was_seen(label, has_seen):
    table = Seated()
    before = table.view(0).seats[0]
    table.do(0, label)
    table.do(1, "Draw from Deck")
    table.do(0, "Undo")
    told = table.view(1).log[-1].text
    assert (told.startswith("Player 1 undoes"), "has seen" in told) == (True, has_seen)
    assert table.view(0).seats[0] == before
    assert (len(table.names(1, "Hand")), "Undo" in table.labels(0)) == (3, False)


def test_a_given_card_goes_home_to_its_owner_and_a_gift_that_was_used_cannot_be_undone():
    table = Seated()
    table.fetch_wolf("In play")
    table.do(0, "Give Wolf to Player 2")
    assert "Undo" in table.labels(0)
    table.session.play(next(id for label, id in table.labels(1).items() if label == "Turn Wolf sideways"))
    assert "Undo" not in table.labels(0)
    table.do(1, "Move Wolf to Discards")
    assert [side.piles[-1].names for side in table.view(0).seats] == [["Wolf"], []]


def test_tokens_come_from_related_cards_and_cease_to_exist():
    table = Seated()
    table.do(0, "Make a token: Cub", "Make a token copy of Queen", "Remove Cub")
    assert (table.names(1, "In play", of=0), table.names(1, "Hero", of=0)) == ([], ["Queen", "Queen"])
    table.do(0, "Undo")
    assert table.names(1, "In play", of=0) == ["Cub"]
    assert "Move Cub to Hand" not in table.labels(0)


def test_the_table_key_names_areas_counters_and_scores():
    table = Seated(
        "table: {areas: {wood: {kind: pile, zones: side}}, counters: Moss, scores: {Life: 3}, dice: [8]}"
    )
    table.do(1, "Life -1", "Add one Moss to Queen", "Roll a d8", "Take the turn", "End the turn")
    assert table.names(0, "Hand") == ["Cedar", "Cedar"]
    assert (table.view(0).seats[1].meters[0].value, table.view(0).turn, table.view(1).active) == (2, 3, 0)
    table.do(1, "Concede")
    assert table.session.outcome.winners == (0,)


@pytest.mark.parametrize(
    ("section", "fault"),
    [
        ("{areas: {a: {kind: pile, zones: mian}}}", "Did you mean “main”"),
        ("{areas: {a: {kind: hand}, b: {kind: hand}}}", "one hand"),
        ("{areas: {a: {kind: pile, zones: main}, b: {kind: row, zones: main}}}", "twice"),
        ("{format_scores: {epic: {Life: 1}}}", "not a format"),
        ("{dice: [1]}", "table.dice"),
    ],
)
def test_a_faulty_table_key_is_refused_with_its_place(section, fault):
    with pytest.raises(InputError, match=fault):
        check_definition(f"{GAME}table: {section}")


@pytest.mark.parametrize(
    ("game", "format", "first"), [("netrunner", None, ("Credits", 5)), ("magic", "commander", ("Life", 40))]
)
def test_netrunner_and_magic_have_their_own_tables(game, format, first):
    definition = check_definition((FIXTURES / game / "game.yaml").read_text("utf-8")).definition
    catalogue = Catalogue(definition, CARDS)
    deck = read_cards(catalogue, [{"card": "Ash", "zone": "main", "quantity": 40}])
    side = (
        Session(freeze_table(catalogue, format or definition.default_format, [deck]), ["person"], 1)
        .view()
        .seats[0]
    )
    assert (side.meters[0].label, side.meters[0].value) == first
    assert (len(side.rows[-1].cards), side.piles[0].count) == (
        definition.hand_size,
        40 - definition.hand_size,
    )


def test_a_game_with_no_engine_and_no_deck_can_be_tried_alone(api, engineless):
    assert api.post("/api/v1/matches/", {"game": "quiet"}).json()["errors"][0]["code"] == "no_engine"
    match = start(api, "quiet", table=True)
    assert (match["players"], match["decks"], match["table"]) == (["person"], ["One of each card"], True)
    assert (
        start(api, "quiet", table=True, decks=[engineless.key], players=["person", "friend"])["decks"]
        == ["Pebbles"] * 2
    )


def test_the_table_draws_a_games_symbols_and_keeps_its_text_as_text(api, client, make_game):
    make_game(
        GAME + 'symbols: {"[m]": {name: moonlight}}', [{"name": "Owl", "text": "Pay [m]. <i onclick=x>"}]
    )
    page = client.get(f"/matches/{start(api, 'moor', table=True)['id']}/", follow=True).text
    assert ("moonlight" in page, "[m]" in page, "&lt;i onclick=x&gt;" in page) == (True, False, True)
