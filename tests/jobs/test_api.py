"""Long work through the API."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django_tasks_db.models import DBTaskResult

from authoring.api import files
from deckwright.core.limits import LIMITS
from jobs.models import Job, JobContent

GAME = "/api/v1/games/monsuno"
ASYNC = {"Prefer": "wait=1, Respond-Async"}


def upload(client, rows="Gull,Strike", headers=ASYNC, game=GAME, **fields):
    sheet = SimpleUploadedFile("cartes é.csv", f"name,type\n{rows}\n".encode())
    return client.post(f"{game}/import/", {"file": sheet, **fields}, format="multipart", headers=headers)


def test_an_import_is_accepted_at_once_and_followed_to_its_answer(api_as, maintainer, monsuno, worker):
    client = api_as(maintainer)
    accepted = upload(client)
    assert (accepted.status_code, accepted["Preference-Applied"]) == (202, "respond-async")
    assert accepted["Location"] == f"http://testserver/api/v1/jobs/{accepted.json()['id']}/"
    assert client.get(accepted["Location"]).json()["status"] == "queued"
    assert not monsuno.cards.filter(name="Gull").exists()
    worker.work()
    job = client.get(accepted["Location"]).json()
    assert (job["status"], job["result_status"], job["result"]["cards"]["added"]) == ("succeeded", 200, 1)
    assert client.get(job["result_url"]).json() == job["result"]
    assert monsuno.releases.first().author == maintainer
    assert [each["id"] for each in client.get("/api/v1/jobs/").json()["results"]] == [job["id"]]


def test_with_no_preference_the_answer_is_the_same_from_a_worker(api_as, maintainer, request):
    def answers():
        client = api_as(maintainer)
        return [
            (each.status_code, each["Content-Type"], each.get("Content-Disposition"), each.content)
            for each in (
                upload(client, headers={}, dry_run=True),
                upload(client, "Gull,Nothing", headers={}),
                upload(client, headers={}, game="/api/v1/games/dr%C3%A4che"),
                client.patch(f"{GAME}/", "{", content_type="application/json"),
                client.patch(f"{GAME}/", {"yaml": "slug: [é"}),
                client.get(f"{GAME}/export/", {"q": "lock", "as": "json"}),
            )
        ]

    alone, worker = answers(), request.getfixturevalue("worker")
    assert answers() == alone
    assert [status for status, *_ in alone] == [200, 400, 404, 400, 400, 200]
    assert (len(worker.done), Job.objects.count()) == (6, 0)


def test_a_refused_request_is_a_failed_job_that_says_why(api_as, maintainer):
    job = upload(api_as(maintainer), "Gull,Nothing").json()  # with no worker, it has ended already
    assert (job["status"], job["result_status"], job["result"]["errors"][0]["line"]) == ("failed", 400, 2)


def test_a_visitor_fetches_a_file_by_its_job(api, monsuno, worker):
    address = api.get(f"{GAME}/print/", {"q": "lock"}, headers=ASYNC)["Location"]
    assert api.get(f"{address}result/").json()["errors"][0]["code"] == "no_result"
    worker.work()
    job = api.get(address).json()
    file = api.get(job["result_url"])
    assert (job["result"], file["Content-Type"], file.content[:4]) == (None, "application/pdf", b"%PDF")
    assert file["Cache-Control"] == "private, no-store"


def test_what_can_be_refused_at_once_makes_no_job(api, api_as, other_user, monsuno, worker):
    assert upload(api).status_code == 401
    assert upload(api_as(other_user)).status_code == 403
    assert api.get("/api/v1/games/none/print/", headers=ASYNC).status_code == 404
    assert not Job.objects.exists()


def test_a_job_holds_no_token_and_is_its_owners_alone(api, api_as, maintainer, staff, worker):
    client = api_as(maintainer)
    address = upload(client)["Location"]
    secret = client.defaults["HTTP_AUTHORIZATION"].split()[1]
    assert secret.encode() not in bytes(JobContent.objects.get().content)
    for other in (api, api_as(staff)):
        assert other.get(address).status_code == other.post(f"{address}cancel/").status_code == 404
    assert api_as(staff).get("/api/v1/jobs/").json()["count"] == 0


@pytest.mark.parametrize(("loss", "status"), [("account", 401), ("rights", 403)])
def test_rights_are_checked_again_when_the_job_runs(api_as, maintainer, monsuno, worker, loss, status):
    upload(api_as(maintainer))
    if loss == "account":
        maintainer.is_active = False
        maintainer.save()
    else:
        monsuno.maintainers.clear()
    worker.work()
    assert Job.objects.get().answer["status"] == status


def test_a_cancelled_job_never_runs_and_a_saving_one_cannot_be_cancelled(api_as, maintainer, monsuno, worker):
    client = api_as(maintainer)
    first, second = (upload(client, f"{name},Strike")["Location"] for name in ("Gull", "Tern"))
    for _ in range(2):
        assert client.post(f"{second}cancel/").json()["status"] == "cancelled"
    assert JobContent.objects.count() == 1
    Job.objects.unfinished().update(is_saving=True)
    assert "has begun to save" in client.post(f"{first}cancel/").json()["errors"][0]["detail"]
    worker.work(), worker.work()
    assert client.post(f"{first}cancel/").status_code == 409
    assert [card.name for card in monsuno.cards.filter(name__in=["Gull", "Tern"])] == ["Gull"]


def test_an_accounts_jobs_take_turns_and_keep_nobody_else_waiting(api, api_as, maintainer, worker):
    for name in ("Gull", "Tern", "Skua"):
        upload(api_as(maintainer), f"{name},Strike")
    api.get(f"{GAME}/export/", headers=ASYNC)
    assert DBTaskResult.objects.count() == 2
    worker.work()
    assert worker.done == ["Importing cards into monsuno", "Exporting the cards of Monsuno"]


def test_jobs_have_a_quota_that_staff_do_not(api_as, maintainer, staff, worker, monkeypatch):
    monkeypatch.setattr(LIMITS, "account_jobs", 1)
    assert [upload(api_as(staff)).status_code for _ in range(2)] == [202, 202]
    assert upload(api_as(maintainer)).status_code == 202
    refused = upload(api_as(maintainer))
    assert (refused.status_code, refused["Retry-After"]) == (429, "5")
    assert "the limit is 1 (DECKWRIGHT_LIMIT_ACCOUNT_JOBS)" in refused.json()["errors"][0]["detail"]
    worker.work()
    assert upload(api_as(maintainer)).status_code == 202


def test_a_job_counts_once_against_the_rate(api, monsuno, worker, settings, tmp_path, monkeypatch):
    monkeypatch.setattr("config.rate_limits.now", lambda: 0)
    settings.RATE_LIMITS, settings.DATA_DIR = {"heavy": 2}, tmp_path
    assert [api.get(f"{GAME}/export/").status_code for _ in range(3)] == [200, 200, 429]


def test_a_fault_in_a_job_is_a_500_in_its_result(api_as, maintainer, worker, monkeypatch):
    client = api_as(maintainer)
    client.raise_request_exception = False
    address = upload(client)["Location"]
    monkeypatch.setattr(files, "run_import", None)
    worker.work()
    assert [client.get(address).json()[key] for key in ("status", "result_status")] == ["failed", 500]


def test_a_search_with_many_decks_to_judge_is_a_job(api, monsuno, worker, monkeypatch):
    monkeypatch.setattr("decks.rejudging._MOST_IN_A_REQUEST", 1)
    monsuno.decks.update(was_legal=None)
    counts = [api.get("/api/v1/decks/", {"legal": "true"}).json()["count"] for _ in range(2)]
    assert (counts, len(worker.done)) == ([monsuno.decks.count()] * 2, 1)


def test_the_schema_offers_the_preference_on_long_work_alone(api):
    paths = api.get("/api/schema/", {"format": "json"}, HTTP_ACCEPT="application/json").json()["paths"]
    game = paths["/api/v1/games/{game}/"]
    assert "202" in game["patch"]["responses"]
    assert "Prefer" in [each["name"] for each in game["patch"]["parameters"]]
    assert "202" not in game["get"]["responses"]
