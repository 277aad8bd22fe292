import pytest

from tests.authoring.sheet_tools import GAME


@pytest.fixture
def grove(make_game):
    return make_game(GAME)
