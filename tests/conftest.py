"""Fixtures that every area shares."""

import gc
from collections import Counter, defaultdict

import hypothesis
import pytest
from django.core.management import CommandError, call_command
from django.db import transaction
from hypothesis.internal.conjecture import providers
from rest_framework.test import APIClient

from accounts.actors import OPERATOR
from accounts.models import User
from accounts.tokens import create_token
from authoring.games import create_game
from cards.models import Game
from cards.services import save_card
from deckwright.core.memo import Memo
from metagame import usage_cache
from tests.bundled_rows import store_bundled
from tests.players.league import make_league
from tests.support import PASSWORD, SHARED_DATA, Outcome, load_netrunner

pytest_plugins = ["tests.database_tests", "tests.sites.fixtures"]

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")
# Hypothesis also draws on the constants in our loaded modules, so examples would vary with the tests before.
providers._get_local_constants = lambda: providers._local_constants


def pytest_collection_finish():
    """Spare the garbage collector from walking every imported module, again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_terminal_summary(terminalreporter):
    """Say what was skipped: each reason once, with a count for each file."""
    files_by_reason = defaultdict(Counter)
    for report in terminalreporter.stats.get("skipped", []):
        _, _, reason = report.longrepr
        files_by_reason[reason.removeprefix("Skipped: ")][report.fspath] += 1
    for reason, files in files_by_reason.items():
        terminalreporter.write_line(f"Skipped {files.total()}: {reason}", yellow=True)
        for file, count in sorted(files.items()):
            terminalreporter.write_line(f"{count:5} in {file}")


@pytest.fixture(scope="session")
def shared_data():
    """Other people's real files, which are never committed. With the folder there, a missing file fails."""
    if not SHARED_DATA.is_dir():
        pytest.skip(f"The real data is not at {SHARED_DATA}.")
    return SHARED_DATA


@pytest.fixture(scope="module")
def module_db(django_db_setup, django_db_blocker):
    """`with module_db():` in a module's fixture stores rows once for all its tests, and is undone after.

    A module that uses it cannot also use `live_server` or `transactional_db`.
    """
    block = transaction.atomic()
    with django_db_blocker.unblock():
        block.__enter__()
    yield django_db_blocker.unblock
    with django_db_blocker.unblock():
        transaction.set_rollback(True)
        block.__exit__(None, None, None)


@pytest.fixture(scope="module")
def _netrunner_rows(module_db, shared_data):
    with module_db():
        load_netrunner()


@pytest.fixture
def netrunner(_netrunner_rows, db):
    """The real catalogue with its pools and lists, imported once for a module."""
    return Game.objects.get(slug="netrunner")


@pytest.fixture
def bundled(db):
    """`bundled("bloons")` loads a game from `fixtures/`."""
    return store_bundled


@pytest.fixture
def monsuno(bundled):
    return bundled("monsuno")


@pytest.fixture
def league(db, settings, tmp_path, monkeypatch):
    """With nothing learnt from an earlier test's game of the same id."""
    settings.MEDIA_ROOT = tmp_path / "media"
    monkeypatch.setattr(usage_cache, "_HELD", Memo(size=4))
    return make_league()


@pytest.fixture
def make_game(db):
    """`make_game(yaml_text, [{"name": …, "type": …, "attributes": {…}}])`."""

    def make(text, cards=(), *, public=True, maintainer=None):
        game = create_game(actor=maintainer or OPERATOR, text=text, public=public)
        for card in cards:
            save_card(actor=OPERATOR, game=game, given=card)
        return game

    return make


@pytest.fixture
def make_user(db):
    return lambda name, **fields: User.objects.create_user(name, password=PASSWORD, **fields)


@pytest.fixture
def user(make_user):
    return make_user("player")


@pytest.fixture
def other_user(make_user):
    return make_user("rival")


@pytest.fixture
def staff(make_user):
    return make_user("editor", is_staff=True, is_superuser=True)


@pytest.fixture
def api(db):
    """A visitor's API client."""
    return APIClient()


@pytest.fixture
def api_as(db):
    """`api_as(user)` is a client that sends that user's token."""
    return lambda user: APIClient(HTTP_AUTHORIZATION=f"Token {create_token(actor=user)}")


@pytest.fixture
def command(db, capsys, settings):
    """`command("validate_deck", …)` gives the exit code and the output. It loads no bundled game."""
    settings.LOAD_BUNDLED_GAMES = False

    def run(name, *arguments):
        try:
            call_command(name, *map(str, arguments))
            code, message = 0, ""
        except CommandError as error:
            code, message = error.returncode, str(error)
        except SystemExit as stop:
            code, message = stop.code, ""
        printed = capsys.readouterr()
        return Outcome(code, printed.out, printed.err + message)

    return run
