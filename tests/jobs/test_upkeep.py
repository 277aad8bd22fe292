"""What becomes of a job whose worker dies, and of old ones."""

import os
import time
from datetime import timedelta

import pytest
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from cards.thumbnail_jobs import make_batch, make_thumbnails
from deckwright.core.limits import LIMITS
from jobs import running
from jobs.following import refresh
from jobs.models import Job, Worker
from jobs.queue import SITE, Asker, submit
from jobs.upkeep import keep_up, recover_from, show_alive, submit_hourly_jobs

pytestmark = pytest.mark.django_db


def new_job(lane="one"):
    return submit(make_batch, asker=Asker(lane), label="Nothing", arguments={"names": []})


def take(job, process="dead 1", **state):
    job.refresh_from_db()
    DBTaskResult.objects.get(pk=job.task_id).claim(process)
    Job.objects.filter(pk=job.pk).update(status="running", **state)


def statuses():
    return list(Job.objects.order_by("created_at").values_list("status", flat=True))


def test_a_job_whose_worker_died_is_run_once_more_and_then_gives_way():
    job, following = new_job(), new_job()
    take(job)
    keep_up()
    assert statuses() == ["queued", "queued"]
    take(job)
    keep_up()
    assert statuses() == ["failed", "queued"]
    assert "cut off twice" in Job.objects.get(pk=job.pk).error
    assert DBTaskResult.objects.get().pk == Job.objects.get(pk=following.pk).task_id


def test_a_job_that_was_saving_is_never_run_again():
    take(new_job(), is_saving=True)
    keep_up()
    assert "while it saved" in Job.objects.get(status="failed").error


def test_a_living_workers_job_is_left_alone_and_a_restart_is_no_crash():
    show_alive("living")
    job = new_job()
    for _ in range(3):
        take(job, "living 1")
        keep_up()
        recover_from("living 2", crashed=True)
        assert statuses() == ["running"]
        recover_from("living 1", crashed=False)
        assert statuses() == ["queued"]


def test_when_the_last_worker_falls_silent_whoever_asks_does_the_work():
    show_alive("dead")
    take(job := new_job())
    assert refresh(job).status == "running"
    Worker.objects.update(seen_at=timezone.now() - timedelta(minutes=1))
    assert refresh(job).status == "succeeded"


def test_ended_jobs_go_by_age_and_by_number(monkeypatch):
    monkeypatch.setattr(LIMITS, "account_jobs", 1)
    old, *many = (refresh(new_job(lane)) for lane in ("old", "many", "many", "many"))
    Job.objects.filter(pk=old.pk).update(finished_at=timezone.now() - timedelta(minutes=61))
    keep_up()
    assert set(Job.objects.all()) == set(many[1:])
    assert not DBTaskResult.objects.exists()


def test_a_jobs_thumbnails_are_later_jobs_that_give_way_to_people():
    token = running.current.set(object())
    make_thumbnails([f"{number}.png" for number in range(41)], None)
    running.current.reset(token)
    person = new_job()
    assert sorted(len(job.arguments["names"]) for job in Job.objects.filter(lane=SITE.lane)) == [1, 20, 20]
    assert DBTaskResult.objects.first().args_kwargs["args"] == [person.pk]


def test_housekeeping_judges_decks_and_deletes_only_the_stray_images_of_this_run(monsuno, settings, tmp_path):
    settings.MEDIA_ROOT, now = tmp_path, time.time()
    files = {hours: tmp_path / "cards" / "ab" / f"{hours}.png" for hours in (0, 2, 4)}
    files[0].parent.mkdir(parents=True)
    for hours, file in files.items():
        file.touch()
        os.utime(file, (now, now - 3600 * hours))
    monsuno.decks.update(was_legal=None)
    for _ in range(2):
        submit_hourly_jobs(since=now - 3600 * 3)
    assert refresh(Job.objects.get(label="Housekeeping")).status == "succeeded"
    assert [hours for hours, file in files.items() if file.exists()] == [0, 4]
    assert not monsuno.decks.filter(was_legal=None).exists()
