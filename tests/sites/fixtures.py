"""Whole sites and the servers around them, as separate processes on loopback."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

from tests.hosting.sample_site import add_monsuno_and_player
from tests.patience import PATIENT
from tests.sites import postgres as postgres_servers
from tests.sites.processes import Site
from tests.sites.redis_server import RedisServer


def require(found, what):
    """CI installs everything, so there a missing program is a failure."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed.")
    return found


@pytest.fixture(scope="session")
def postgres():
    require(postgres_servers.programs(), "PostgreSQL's server")
    with postgres_servers.Postgres(durable=False) as server:
        yield server


@pytest.fixture
def durable_postgres():
    """A server of the test's own, which it may crash."""
    require(postgres_servers.programs(), "PostgreSQL's server")
    with postgres_servers.Postgres() as server:
        yield server


@pytest.fixture
def redis_server():
    program = require(shutil.which("valkey-server") or shutil.which("redis-server"), "Valkey or Redis")
    with RedisServer(program) as server:
        yield server


@pytest.fixture
def new_site(tmp_path):
    return lambda **variables: Site(Path(tempfile.mkdtemp(dir=tmp_path)), **PATIENT | variables)


@pytest.fixture(scope="session")
def new_database(request):
    """Gives the variables for an empty database, of the kind that this run of the tests is for."""
    if os.environ.get("DATABASE_URL"):
        server = request.getfixturevalue("postgres")
        return lambda: {"DATABASE_URL": server.new_database()}
    return dict


@pytest.fixture
def site(new_site, new_database):
    """An empty site on that kind of database."""
    return new_site(**new_database())


@pytest.fixture
def player_token(site):
    """Stocks `site` with Monsuno and a player, whose token this is."""
    return add_monsuno_and_player(site)


@pytest.fixture
def monsuno_site(site, player_token):
    return site
