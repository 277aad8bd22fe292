"""Saves that really overlap a change to their game, each on its own connection."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from django.db import connection

from authoring import games, redefinition
from decks import saving
from decks.models import Entry
from tests.identity.reef import DEFINITION, GAME, held

pytestmark = pytest.mark.django_db(transaction=True)

SIDEBOARD = DEFINITION.replace("side: {}", "sideboard: {aliases: [side]}")
NEW_DECK = {"game": "reef", "cards": [{"card": "eel", "zone": "side"}], "visibility": "public"}


def overlap(monkeypatch, module, name, first, second):
    """Stop `first` just after it calls a function, start `second`, and let both finish."""
    reached, release, function = threading.Event(), threading.Event(), getattr(module, name)

    def pausing(*arguments, **named):
        result = function(*arguments, **named)
        if not reached.is_set():
            reached.set()
            assert release.wait(60)
        return result

    def on_own_connection(request):
        try:
            return request()
        finally:
            connection.close()

    monkeypatch.setattr(module, name, pausing)
    with ThreadPoolExecutor(2) as pool:
        one = pool.submit(on_own_connection, first)
        assert reached.wait(60)
        other = pool.submit(on_own_connection, second)
        wait([other], timeout=0.5)  # long enough to get through, if nothing holds it back
        release.set()
        return one.result(), other.result()


@pytest.mark.parametrize("is_save_first", [True, False])
def test_a_save_that_overlaps_a_zones_renaming_ends_in_the_new_zone(
    keeper, api_as, user, monkeypatch, is_save_first
):
    player = api_as(user)

    def save():
        return player.post("/api/v1/decks/", NEW_DECK)

    def rename():
        return keeper.patch(GAME, {"yaml": SIDEBOARD})

    if is_save_first:
        saved, renamed = overlap(monkeypatch, saving, "as_list", save, rename)
    else:
        renamed, saved = overlap(monkeypatch, redefinition, "refit_overrides", rename, save)
    assert (saved.status_code, renamed.status_code) == (201, 200)
    assert [entry.zone for entry in Entry.objects.all()] == ["sideboard"]
    assert held(keeper.get(f"/api/v1/decks/{saved.json()['id']}/")) == [("eel", "sideboard", 1)]


@pytest.mark.parametrize("is_save_first", [True, False])
def test_of_another_players_save_and_the_games_deletion_one_wins(
    keeper, api_as, other_user, monkeypatch, is_save_first
):
    player = api_as(other_user)

    def save():
        return player.post("/api/v1/decks/", NEW_DECK)

    def delete():
        return keeper.delete(GAME)

    if is_save_first:
        answers = overlap(monkeypatch, saving, "as_list", save, delete)
    else:
        answers = overlap(monkeypatch, games, "reason_to_keep", delete, save)
    assert [each.status_code for each in answers] == ([201, 409] if is_save_first else [204, 404])
    assert Entry.objects.count() == is_save_first
