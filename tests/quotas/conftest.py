import pytest

from deckwright.core.limits import LIMITS
from tests.quotas.gulls import DEFINITION


@pytest.fixture(autouse=True)
def media(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"
    return settings.MEDIA_ROOT


@pytest.fixture
def limit(monkeypatch):
    """`limit(account_cards=3)` sets limits for the rest of the test."""
    return lambda **limits: [monkeypatch.setattr(LIMITS, name, value) for name, value in limits.items()]


@pytest.fixture
def gulls(make_game, user):
    return make_game(DEFINITION, [{"name": "Gull"}, {"name": "Tern"}], maintainer=user)


@pytest.fixture
def owner(api_as, user):
    return api_as(user)


@pytest.fixture
def browser(client, user):
    client.force_login(user)
    return client
