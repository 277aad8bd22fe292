"""No read parses a game's YAML, in a process that has never seen it."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.actors import OPERATOR
from authoring.games import update_game
from cards.catalogue_cache import CATALOGUES
from cards.models import Game, ParsedDefinition
from cards.parsed_definitions import parse_stored_definitions
from deckwright.core.limits import LIMITS
from deckwright.core.problems import InputError
from deckwright.definition import source
from deckwright.definition.recent import RecentByText
from deckwright.game_folder import bundled_folders

POND = "format_version: 1\nslug: pond\nname: Pond\ndescription: Still water\nformats:\n  wet: {}\n  dry: {}\n"


@pytest.fixture
def restart(monkeypatch):
    def forget():
        source.RECENT_SOURCES.clear()
        CATALOGUES.clear()
        monkeypatch.setattr(source, "_yaml", lambda: pytest.fail("YAML was parsed."))

    return forget


def test_a_redefined_game_is_served_without_its_yaml(make_game, api, restart):
    game = make_game(POND, [{"name": "Frog"}])
    update_game(actor=OPERATOR, game=game, text=POND.replace("Still", "Deep"))
    restart()
    assert api.get("/api/v1/games/pond/").json()["description"] == "Deep water"
    assert api.get("/api/v1/games/pond/cards/").json()["count"] == 1
    assert "Deep water" in api.get("/games/pond/").text


def test_lists_of_games_read_no_definition(make_game, api, restart):
    make_game(POND)
    restart()
    with CaptureQueriesContext(connection) as queries:
        [listed] = api.get("/api/v1/games/").json()["results"]
        assert "Still water" in api.get("/").text
    assert (listed["description"], listed["formats"]) == ("Still water", ["wet", "dry"])
    assert not [each for each in queries if '"document"' in each["sql"]]


def test_what_an_earlier_release_stored_is_parsed_after_migrating(make_game, api, restart):
    make_game(POND)
    make_game(POND.replace("pond", "lake"))
    ParsedDefinition.objects.filter(game__slug="lake").delete()
    Game.objects.filter(slug="pond").update(source=POND.replace("Still", "Deep"))
    source.RECENT_SOURCES.clear()
    assert [game.definition.description for game in Game.objects.order_by("slug")] == [
        "Still water",
        "Deep water",
    ]
    assert api.get("/api/v1/games/").json()["results"][0]["description"] == "Still water"
    parse_stored_definitions()
    restart()
    assert [game.definition.description for game in Game.objects.order_by("slug")] == [
        "Still water",
        "Deep water",
    ]


def test_a_document_gives_the_definition_that_its_yaml_does():
    odd = POND.replace("Still water", "!!binary aGk=") + "card_types: !!set {1.50, Frog}\n"
    for text in [odd, *((folder / "game.yaml").read_text() for folder in bundled_folders())]:
        parsed = source.read_stored(text)
        source.RECENT_SOURCES.clear()
        again = source.read_stored(text, lambda parsed=parsed: parsed.document)
        assert again is not parsed
        assert repr(again.definition.as_dict()) == repr(parsed.definition.as_dict())


def test_a_definition_past_the_limit_is_refused_unparsed(make_game, restart, monkeypatch):
    game = make_game(POND)
    restart()
    monkeypatch.setattr(LIMITS, "definition_bytes", len(POND))
    with pytest.raises(InputError, match="DECKWRIGHT_LIMIT_DEFINITION_BYTES"):
        update_game(actor=OPERATOR, game=game, text=POND + "# more\n")


def test_recent_definitions_are_bounded_by_their_length():
    recent, read = RecentByText(most=9, most_characters=8), []
    for text in ("aaaa", "bbbb", "aaaa", "cccc", "aaaa", "bbbb"):
        recent.get(text, lambda text=text: read.append(text) or text)
    assert read == ["aaaa", "bbbb", "cccc", "bbbb"]
