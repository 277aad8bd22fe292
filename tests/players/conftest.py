import pytest


@pytest.fixture
def mine(api_as, user, league):
    return api_as(user)


@pytest.fixture
def browser(client, user, league):
    client.force_login(user)
    return client
