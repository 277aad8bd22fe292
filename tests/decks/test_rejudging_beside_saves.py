"""Decks are judged outside the lock, so anything may be written between a verdict and its storing."""

from unittest.mock import Mock

import pytest
from django.db import connection

from cards.models import Game
from decks import legality_cache
from decks.legality_cache import catch_up, decks_due
from decks.models import Deck
from decks.stored import verdict_of
from jobs.running import current

GAME = "/api/v1/games/monsuno"
BAN = {"name": "Spring", "starts_on": "2020-01-01", "banned": ["Lock"]}


@pytest.fixture
def editor(api_as, staff, monsuno):
    client = api_as(staff)
    catch_up(Game.objects.all())
    assert client.post(f"{GAME}/formats/tournament/lists/", BAN).status_code == 201
    return client


@pytest.fixture
def with_lock(monsuno):
    return f"/api/v1/decks/{monsuno.decks.get(name='Core-Tech Starter').key}/"


@pytest.fixture
def meanwhile(monkeypatch):
    """`meanwhile(write)` runs it once a batch has been judged, and before that is stored."""

    def arrange(write, times=1):
        judge, left = legality_cache._verdicts, [write] * times

        def judge_then_write(*arguments):
            verdicts = judge(*arguments)
            if left:
                left.pop()()
            return verdicts

        monkeypatch.setattr(legality_cache, "_verdicts", judge_then_write)

    return arrange


def stored_and_true():
    decks = list(Deck.objects.select_related("game", "format"))
    return [deck.was_legal for deck in decks], [verdict_of(deck).legal for deck in decks]


def test_no_transaction_is_open_while_decks_are_judged(editor, meanwhile):
    depths = []
    meanwhile(lambda: depths.append(len(connection.atomic_blocks)))
    catch_up(Game.objects.all())
    assert depths == [len(connection.atomic_blocks)]


def test_a_deck_saved_meanwhile_keeps_the_verdict_of_its_save(editor, with_lock, meanwhile, monsuno):
    other = editor.get(f"/api/v1/decks/{monsuno.decks.exclude(name='Core-Tech Starter')[0].key}/").json()
    meanwhile(lambda: editor.patch(with_lock, {"cards": other["cards"]}))
    catch_up(Game.objects.all())
    assert stored_and_true() == ([True] * 3, [True] * 3)


@pytest.mark.parametrize("saved", [False, True])
def test_verdicts_under_a_list_that_was_lifted_meanwhile_are_not_stored(editor, meanwhile, monsuno, saved):
    def lift():
        editor.delete(f"{GAME}/formats/tournament/lists/spring/")
        if saved:  # which marks the format's decks anew
            editor.post("/api/v1/decks/", {"game": "monsuno", "name": "New", "list": "1 Fire Fang"})

    meanwhile(lift)
    catch_up(Game.objects.all())
    stored, true = stored_and_true()
    assert stored == true
    assert stored.count(True) == 3


def test_a_game_that_never_stops_changing_leaves_its_decks_due(editor, meanwhile):
    texts = iter(range(100))
    meanwhile(lambda: editor.patch(f"{GAME}/cards/lock/", {"text": f"Take {next(texts)}."}), times=100)
    assert catch_up(Game.objects.all()) == 0
    assert next(texts) < 10
    assert Deck.objects.filter(was_legal=None).count() == 1


def test_the_decks_due_are_counted_without_a_write(editor, with_lock, django_assert_num_queries):
    with django_assert_num_queries(2):
        assert decks_due(Game.objects.all()) == 3  # any of them, until the change is looked at
    editor.post("/api/v1/decks/", {"game": "monsuno", "name": "New", "list": "1 Fire Fang"})
    assert decks_due(Game.objects.all()) == 1
    assert decks_due(Game.objects.none()) == 0
    catch_up(Game.objects.all())
    assert decks_due(Game.objects.all()) == 0


def test_a_job_hears_of_each_batch(editor, monkeypatch):
    monkeypatch.setattr(legality_cache, "_BATCH", 2)
    Deck.objects.update(was_legal=None)
    token = current.set(job := Mock())
    catch_up(Game.objects.all())
    current.reset(token)
    assert [call.args[1:] for call in job.report_progress.call_args_list] == [(2, 3), (3, 3)]
