"""Real workers. A lock that the test holds keeps a job at a known step."""

import contextlib
import signal
import sqlite3
import subprocess

import psutil
import psycopg
import pytest
import requests

from tests.hosting.sample_site import GAME, add_monsuno_and_player
from tests.sites.processes import ROOT, wait_until

ASYNC = {"Prefer": "respond-async"}


class Maintainer:
    def __init__(self, server, token):
        self.url, self.session = server.url, requests.Session()
        self.session.trust_env = False
        self.session.headers.update({"Authorization": f"Token {token}", "Connection": "close"})

    def upload(self, name, headers=ASYNC, **fields):
        sheet = {"file": ("cards.csv", f"name,type\n{name},Strike\n")}
        return self.session.post(f"{self.url}{GAME}/import/", fields, files=sheet, headers=headers).json()

    def job(self, job):
        return self.session.get(f"{self.url}/api/v1/jobs/{job['id']}/").json()

    def wait(self, job, **expected):
        wait_until(lambda: expected.items() <= self.job(job).items())
        return self.job(job)

    def count(self, name):
        return self.session.get(f"{self.url}{GAME}/cards/", params={"q": f"name:{name}"}).json()["count"]


@contextlib.contextmanager
def locked(site, table="cards_game"):
    if url := site.environment.get("DATABASE_URL"):
        with psycopg.connect(url) as connection:
            connection.execute(f"LOCK TABLE {table} IN EXCLUSIVE MODE")
            yield
    else:
        with contextlib.closing(sqlite3.connect(site.folder / "deckwright.sqlite3")) as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield


def job_processes(pid):
    found = []
    for each in psutil.Process(pid).children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            found += [each] if each.nice() > psutil.Process(pid).nice() and each.status() != "zombie" else []
    return found


def kill(processes):
    assert processes
    for each in processes:
        each.kill()
    psutil.wait_procs(processes)


@pytest.fixture
def token(monsuno_site):
    return monsuno_site.token("keeper", staff=True)


@pytest.mark.slow
def test_a_job_is_cancelled_or_outlives_a_kill_and_a_restart(monsuno_site, token):
    with monsuno_site.serve() as server, locked(monsuno_site):
        keeper = Maintainer(server, token)
        assert keeper.upload("Gull", {}, dry_run=True)["cards"]["added"] == 1  # a preview needs no lock
        cancelled, kept = keeper.upload("Gull"), keeper.upload("Tern")
        keeper.wait(cancelled, status="running")
        assert keeper.job(kept)["status"] == "queued"
        assert keeper.session.post(f"{cancelled['url']}cancel/").json()["status"] == "cancelled"
        keeper.wait(kept, status="running")
        kill(job_processes(server.process.pid))
        wait_until(lambda: job_processes(server.process.pid))
        keeper.wait(kept, status="running")
        processes = server.processes()
        server.process.send_signal(signal.SIGTERM)
        assert server.process.wait(60) == 0
        wait_until(lambda: not any(each.is_running() and each.status() != "zombie" for each in processes))
    with monsuno_site.serve() as server:
        keeper = Maintainer(server, token)
        assert keeper.wait(kept, status="succeeded")["result"]["cards"]["added"] == 1
        assert (keeper.count("Gull"), keeper.count("Tern")) == (0, 1)


@pytest.mark.slow
def test_a_worker_on_a_second_server_runs_jobs_and_leaves_nothing_half_done(new_site, postgres):
    shared = {"DATABASE_URL": postgres.new_database(), "DECKWRIGHT_SECRET_KEY": "one key for both " * 4}
    first, second = new_site(**shared), new_site(**shared, DECKWRIGHT_LIMIT_JOB_SECONDS="8")
    add_monsuno_and_player(first)
    token = first.token("keeper", staff=True)
    worker = subprocess.Popen(
        second.command("worker"), env=second.environment, cwd=ROOT, stdout=subprocess.PIPE
    )
    try:
        with first.serve(1, "--jobs=0") as server:
            keeper = Maintainer(server, token)
            assert b"Running up to 2 jobs" in worker.stdout.readline()
            with locked(first, "cards_card"):
                cut_off = keeper.upload("Gull")
                keeper.wait(cut_off, status="running", can_cancel=False)
                assert keeper.session.post(f"{cut_off['url']}cancel/").status_code == 409
                kill(job_processes(worker.pid))
                assert "while it saved" in keeper.wait(cut_off, status="failed")["error"]
            with locked(first):
                assert "LIMIT_JOB_SECONDS" in keeper.wait(keeper.upload("Gull"), status="failed")["error"]
            assert keeper.count("Gull") == 0
            assert keeper.upload("Gull", {})["cards"]["added"] == keeper.count("Gull") == 1
            assert job_processes(worker.pid)
            assert not job_processes(server.process.pid)
    finally:
        worker.terminate()
        assert worker.wait(60) == 0
