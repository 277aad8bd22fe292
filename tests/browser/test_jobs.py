"""Following and cancelling a job, in a browser."""

import pytest
from playwright.sync_api import expect

from decks.services import starter_decks
from jobs import pages
from jobs.models import Job
from tests.jobs.stand_in import StandIn

DEFINITION = "/games/monsuno/manage/definition/"


@pytest.fixture
def worker(db, monkeypatch):
    monkeypatch.setattr(pages, "PATIENT_SECONDS", 0)
    return StandIn()


def test_a_maintainer_cancels_a_slow_save_and_then_follows_one(
    new_page, user, monsuno, worker, assert_accessible
):
    monsuno.maintainers.add(user)
    page = new_page(user)
    page.goto(DEFINITION)
    page.get_by_role("button", name="Save").click()
    Job.objects.update(status="running", stage="Checking cards", done=1200, total=3000)
    expect(page.get_by_text("1,200 of 3,000")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Cancel").dblclick()
    page.get_by_role("link", name="Go back").click()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", name="Changing monsuno")).to_be_visible()
    page.get_by_role("link", name="your jobs").click()
    expect(page.get_by_text("Cancelled")).to_be_visible()
    assert_accessible(page)
    page.go_back()
    worker.work()
    expect(page.get_by_text("The definition is saved.")).to_be_visible()


def test_a_slow_file_downloads_by_itself(page, monsuno, worker):
    page.goto("/games/monsuno/print/?q=lock")
    with page.expect_download() as download:
        worker.work()
    assert download.value.path().read_bytes().startswith(b"%PDF")
    expect(page.get_by_role("link", name="Download")).to_be_visible()


def test_a_simulation_can_be_cancelled(page, monsuno, worker):
    page.goto(f"/decks/{starter_decks(monsuno)[0].key}/")
    page.get_by_role("button", name="Simulate").click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("The simulation was cancelled.")).to_be_visible()
