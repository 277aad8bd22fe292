"""Long writes are worked out with no lock, and hold it only to copy their rows."""

import json
from contextlib import contextmanager

import pytest
from django.core.files.storage import default_storage
from django.db import connection

from accounts.actors import OPERATOR
from authoring import games
from authoring.attribute_removal import plan_removal, remove_attribute
from authoring.imports import applying, sql
from authoring.imports.game_folder import load_folder
from authoring.imports.service import Upload, apply_import, create_from_sheets, plan_import, plan_new_game
from cards import editing
from cards.bulk.staging import Staging
from cards.catalogue_cache import catalogue_of
from cards.history.undo import undo_release
from cards.models import Game
from cards.services import save_card
from decks.services import create_deck
from deckwright.core.problems import Conflict, InputError
from deckwright.decklist.json_lines import read_cards
from deckwright.definition import source
from deckwright.drafts.images import image_name
from tests.pictures import png

pytestmark = pytest.mark.django_db

POND = (
    "format_version: 1\nslug: pond\nname: Pond\nattributes:\n  cost: {type: number}\n  size: {type: number}\n"
)
AS_TEXT = POND.replace("cost: {type: number}", "cost: {type: text}")


def sheet(count, cost=1):
    rows = (f"Frog {each},{cost},2,Base,{each},frog-{(each + 1) % count}\n" for each in range(count))
    return Upload("cards.csv", f"name,cost,size,set,number,card.related\n{''.join(rows)}".encode())


def ban_list(*banned):
    document = {"kind": "restriction_list", "format": "default", "name": "Bans", "starts_on": "2020-01-01"}
    return Upload("bans.json", json.dumps(document | {"banned": banned}).encode())


def pond(count=3, text=POND, *others):
    return create_from_sheets(actor=OPERATOR, text=text, uploads=[sheet(count), *others], public=True)[0]


def costs(game):
    return {card.name: card.attributes.get("cost") for card in game.cards.all()}


def undo_last(game):
    undo_release(actor=OPERATOR, release=game.releases.first())


@contextmanager
def statements():
    """Each statement that is run, as often as it is."""
    seen = []

    def note(execute, statement, parameters, many, context):
        seen.extend([statement] * (len(parameters) if many else 1))
        return execute(statement, parameters, many, context)

    with connection.execute_wrapper(note):
        yield seen


@pytest.fixture
def meanwhile(monkeypatch):
    """`meanwhile(change)` has `change` made between a plan and its lock, for the first few plans."""

    def arrange(change, times=1):
        flush, left = Staging.flush, list(range(times))

        def overtaken(tables):
            flush(tables)
            if left:
                change(left.pop())

        monkeypatch.setattr(Staging, "flush", overtaken)

    return arrange


def add_toad(number):
    given = {"name": f"Toad {number}", "attributes": {"cost": 9}}
    save_card(actor=OPERATOR, game=Game.objects.get(slug="pond"), given=given)


def test_the_work_under_the_lock_does_not_grow_with_the_cards(monkeypatch):
    recording, parse, under_lock = editing.recording, source.load_document, []
    is_locked = []

    @contextmanager
    def counted(actor, game):
        is_locked.append(True)
        with statements() as seen, recording(actor, game):
            yield
        is_locked.pop()
        # PostgreSQL's planner is told once that many rows have come.
        under_lock.append(sum(not each.startswith("ANALYZE") for each in seen))

    monkeypatch.setattr(editing, "recording", counted)
    monkeypatch.setattr(source, "load_document", lambda text: 1 / 0 if is_locked else parse(text))

    def life(count):
        under_lock.clear()
        source.RECENT_SOURCES.clear()
        game = pond(count)
        undo_last(game)
        assert not game.cards.exists()
        undo_last(game)
        apply_import(actor=OPERATOR, game=game, uploads=[sheet(count, cost=2)])
        undo_last(game)
        games.update_game(actor=OPERATOR, game=game, text=AS_TEXT)
        assert list(costs(game).values()) == ["1"] * count
        warned = plan_removal(actor=OPERATOR, game=game, key="size").confirmation
        remove_attribute(actor=OPERATOR, game=game, key="size", warned=warned)
        assert game.cards.get(slug="frog-0").related.get().attributes == {"cost": "1"}
        games.delete_game(actor=OPERATOR, game=game)
        return list(under_lock)

    few = life(3)
    assert len(few) == 8
    assert life(510) == few


def test_a_preview_only_reads_and_still_checks_lists_against_the_planned_cards():
    game = pond(2)
    with statements() as seen:
        plans = [
            plan(uploads)
            for plan in (lambda each: plan_import(game, each), lambda each: plan_new_game(POND, each))
            for uploads in ([sheet(4), ban_list("Frog 3")], [sheet(4), ban_list("Frog 4")])
        ]
    assert {statement.split()[0] for statement in seen} == {"SELECT"}
    assert not any(" FOR " in statement for statement in seen)
    assert [plan.counts["lists"].added for plan in plans] == [1, 0, 1, 0]
    assert [[each.file for each in plan.problems] for plan in plans] == [[], ["bans.json"]] * 2


def test_a_list_is_unchanged_by_the_new_slug_of_its_card():
    game = pond(2, POND, ban_list("Frog 1"))
    renamed = Upload("cards.csv", b"name,slug\nFrog 1,leaper\n")
    plan = apply_import(actor=OPERATOR, game=game, uploads=[renamed, ban_list("Frog 1")])
    assert plan.counts["lists"].unchanged == 1
    assert game.restriction_lists.get().entries.get().card.slug == "leaper"


def test_a_card_that_is_saved_meanwhile_is_converted_too(meanwhile):
    game = pond(2)
    meanwhile(add_toad)
    games.update_game(actor=OPERATOR, game=game, text=AS_TEXT)
    assert costs(game) == {"Frog 0": "1", "Frog 1": "1", "Toad 0": "9"}


def test_an_import_that_is_overtaken_is_planned_again(meanwhile):
    game = pond(2)
    meanwhile(add_toad)
    plan = apply_import(actor=OPERATOR, game=game, uploads=[Upload("more.csv", b"name,cost\nToad 0,4\n")])
    assert (plan.counts["cards"].added, plan.counts["cards"].changed, costs(game)["Toad 0"]) == (0, 1, 4)


@pytest.mark.parametrize(("is_previewed", "code"), [(True, "stale_preview"), (False, "conflict")])
def test_an_import_gives_way_to_a_game_that_keeps_changing(meanwhile, is_previewed, code):
    game = pond(2)
    meanwhile(add_toad, times=99)
    with pytest.raises(Conflict) as refusal:
        based_on = game.revision if is_previewed else None
        apply_import(actor=OPERATOR, game=game, uploads=[sheet(2, cost=5)], based_on=based_on)
    assert refusal.value.problems[0].code == code
    assert set(costs(game).values()) == {1, 9}


def test_an_undo_retires_a_card_that_a_deck_takes_meanwhile(meanwhile, user):
    game = pond(2)
    cards = read_cards(catalogue_of(game), [{"card": "frog-1"}])
    meanwhile(lambda _: create_deck(actor=user, game=game, name="Late", cards=cards))
    undo_last(game)
    assert list(game.cards.values_list("slug", "retired", "related")) == [("frog-1", True, None)]


def test_a_folder_is_compared_with_the_cards_as_its_definition_converts_them(tmp_path):
    game = pond(3)
    (tmp_path / "game.yaml").write_text(AS_TEXT.replace("  size: {type: number}\n", ""))
    (tmp_path / "cards.csv").write_text("name,cost\nFrog 0,1\nFrog 1,X\n")
    _, plan = load_folder(actor=OPERATOR, folder=tmp_path, remove_attributes=["size"])
    assert [change.sentence for change in plan.changes] == ["Changed card Frog 1: cost “1” → “X”"]
    assert [card.attributes for card in game.cards.order_by("slug")] == [{"cost": each} for each in "1X1"]


def test_a_failed_import_leaves_no_image_and_no_staged_row(monkeypatch, django_capture_on_commit_callbacks):
    game, picture, stored = pond(2), png("peru"), []  # a picture that no other test leaves on the disk

    def failing(writes, progress):
        stored.append(default_storage.exists(image_name(picture)))
        raise InputError

    monkeypatch.setattr(sql, "write_images", failing)
    with django_capture_on_commit_callbacks(execute=True), statements() as seen, pytest.raises(InputError):
        apply_import(actor=OPERATOR, game=game, uploads=[sheet(2), Upload("Frog 1.png", picture)])
    assert stored == [True]
    assert not default_storage.exists(image_name(picture))
    verbs = [statement.split()[0] for statement in seen]
    assert verbs.count("CREATE") == verbs.count("DROP") > 0


def test_a_job_is_told_of_an_imports_progress(monkeypatch):
    stages = []
    monkeypatch.setattr(applying, "report_progress", lambda stage, done, total: stages.append(stage))
    pond(2)
    assert {"Checking rows", "Preparing to save", "Saving"} <= set(stages)
