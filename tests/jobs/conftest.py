from time import monotonic
from types import SimpleNamespace

import pytest

from jobs import following
from tests.jobs.stand_in import StandIn


@pytest.fixture
def worker(db, monkeypatch):
    """It works whenever a request waits for it."""
    stand_in = StandIn()
    monkeypatch.setattr(following, "time", SimpleNamespace(sleep=stand_in.work, monotonic=monotonic))
    return stand_in


@pytest.fixture
def maintainer(user, monsuno):
    monsuno.maintainers.add(user)
    return user
