"""Long work on pages, with no script."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from cards.models import Game
from jobs import pages
from jobs.models import Job

BROWSER = {"Accept": "text/html,*/*", "Referer": "http://testserver/games/monsuno/"}
DEFINITION = "/games/monsuno/manage/definition/"


@pytest.fixture
def browser(maintainer, monkeypatch):
    """Every job is slow enough for it to be shown the progress."""
    monkeypatch.setattr(pages, "PATIENT_SECONDS", 0)
    client = Client(headers=BROWSER | {"X-CSRFToken": (token := "t" * 32)}, enforce_csrf_checks=True)
    client.cookies["csrftoken"] = token
    client.force_login(maintainer)
    return client


def redefine(browser, text):
    stamp = browser.get(DEFINITION).context["stamp"]
    return browser.post(DEFINITION, {"definition": text, "based_on": stamp})


def test_a_slow_form_shows_its_progress_and_then_its_own_answer(browser, monsuno, worker):
    sent = redefine(browser, monsuno.source.replace("name: Monsuno", "name: Monsunö", 1))
    assert (sent.status_code, "Waiting for its turn" in browser.get(sent.url).text) == (303, True)
    assert f'href="{sent.url}">Changing monsuno' in browser.get("/jobs/").text
    Job.objects.update(status="running", stage="Checking cards", done=1200, total=3000)
    assert "1,200 of 3,000" in browser.get(sent.url).text
    Job.objects.update(status="queued")
    worker.work()
    page = browser.get(sent.url, follow=True)
    assert (page.redirect_chain[-1][0], "The definition is saved." in page.text) == (DEFINITION, True)
    assert Game.objects.get().name == "Monsunö"


def test_a_refused_form_comes_back_at_its_own_address_with_what_was_typed(browser, monsuno, worker):
    sent = redefine(browser, "slug: [typed by hand")
    worker.work()
    result = browser.get(sent.url).url
    assert result.startswith(f"{DEFINITION}?job=")
    for _ in range(2):
        assert "slug: [typed by hand" in browser.get(result).text
    browser.post(result, {"definition": "again"})
    assert Job.objects.first().arguments["address"] == DEFINITION
    assert Client().get(result).url == DEFINITION


def test_a_sheet_goes_through_jobs_from_its_upload_to_its_game(browser, worker):
    def finished(response):
        worker.work()
        return browser.get(browser.get(response.url).url)

    sheets = [SimpleUploadedFile(f'{name} "é".csv', f"name,cost\n{name},1\n".encode()) for name in ("A", "B")]
    review = finished(browser.post("/bring/", {"name": "Birds", "sheets": sheets})).url
    address = browser.get(review).url
    worker.work()
    result = browser.get(address).url
    assert "B &quot;é&quot;.csv" in browser.get(result).text
    assert browser.get(result).url == review  # a reload previews again
    made = finished(browser.post(review, {"name": "Birds", "slug": "birds", "action": "create"}))
    assert made.url == "/games/birds/manage/"
    assert Game.objects.get(slug="birds").cards.count() == 2


def test_a_form_is_checked_for_forgery_before_and_in_its_job(maintainer, worker):
    client = Client(enforce_csrf_checks=True)
    client.force_login(maintainer)
    token = re.search('name="csrfmiddlewaretoken" value="(.*?)"', client.get(DEFINITION).text)[1]
    assert client.post(DEFINITION, {"definition": "x"}).status_code == 403
    assert client.post(DEFINITION, {"definition": "x", "csrfmiddlewaretoken": token}).status_code == 200
    assert len(worker.done) == 1


def test_a_program_that_asks_for_a_page_just_waits(client, monsuno, worker, monkeypatch):
    monkeypatch.setattr(pages, "PATIENT_SECONDS", 0)
    assert client.get("/games/monsuno/print/", {"q": "lock"}).content.startswith(b"%PDF")
    assert (worker.done, Job.objects.count()) == (["Printing cards of monsuno"], 0)


def test_cancelling_says_that_nothing_changed_and_leads_back(browser, monsuno, worker):
    address = redefine(browser, monsuno.source + "\n# more").url
    for _ in range(2):
        text = browser.post(address, follow=True).text
        assert "Cancelled. Nothing was changed." in text
    assert 'href="http://testserver/games/monsuno/">Go back' in text
    worker.work()
    assert Game.objects.get().source == monsuno.source


def test_a_token_cannot_read_a_pages_answer(browser, api_as, maintainer, worker):
    redefine(browser, "x")
    worker.work()
    address = f"/api/v1/jobs/{Job.objects.get().pk}/"
    assert api_as(maintainer).get(address).json()["result_url"] is None
    assert api_as(maintainer).get(f"{address}result/").status_code == 409


def test_staff_see_every_job_in_the_admin_and_cancel_them(browser, client, staff, worker):
    redefine(browser, "x")
    client.force_login(staff)
    assert re.search("Changing monsuno.*player.*Queued", client.get("/admin/jobs/job/").text)
    chosen = {"action": "cancel_jobs", "_selected_action": Job.objects.get().pk}
    assert "Cancelled 1 of 1." in client.post("/admin/jobs/job/", chosen, follow=True).text
    assert Job.objects.get().status == "cancelled"
