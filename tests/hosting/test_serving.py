import contextlib
import http.client
import json
import re
import resource
import socket
import sys

import psutil
import pytest

from tests.hosting.programs import run
from tests.sites.processes import ROOT, Server, free_port, is_listening, wait_until

GAMES = {"monsuno", "vanguard", "dc-batman-ninja", "agimat", "bloons"}


def test_a_first_run_sets_everything_up_and_a_restart_keeps_edits(site):
    site.environment.pop("DECKWRIGHT_BUNDLED_GAMES")
    card = "/api/v1/games/monsuno/cards/lock/"
    with site.serve() as server:
        password = re.search(r"password (\S+)", server.log())[1]
        token = server.client().json("/api/v1/auth/token/", {"username": "admin", "password": password})[
            "token"
        ]
        assert {game["slug"] for game in server.client().json("/api/v1/games/")["results"]} == GAMES
        server.client(token).ok(card, {"text": "Edited."}, "PATCH")
        listening = [each for process in server.processes() for each in process.net_connections()]
        assert {each.laddr.ip for each in listening if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
        assert b"DEBUG" not in server.client().send("GET", "/nowhere/")[1]
        assert "Cannot listen" in site.run("serve", "--port", server.port).stderr
    key = (site.folder / "secret_key").read_text()
    with site.serve() as server:
        assert "password" not in server.log()
        assert server.client(token).json(card)["text"] == "Edited."
    assert (site.folder / "secret_key").read_text() == key


def test_sigterm_lets_a_request_finish_and_then_stops(monsuno_site):
    monsuno_site.environment["DECKWRIGHT_LOG_REQUESTS"] = "on"
    body = json.dumps({"cards": [{"card": "lock"}]}).encode()
    head = "POST /api/v1/games/monsuno/validate/ HTTP/1.1\r\nHost: localhost\r\n"
    head += "Content-Type: application/json\r\n"
    with (
        monsuno_site.serve(workers=2) as server,
        socket.create_connection(("127.0.0.1", server.port)) as connection,
    ):
        connection.sendall(f"{head}Content-Length: {len(body)}\r\nExpect: 100-continue\r\n\r\n".encode())
        assert b" 100 " in connection.recv(1000)  # a worker is now reading the body
        processes = server.processes()
        server.process.terminate()
        wait_until(lambda: not is_listening(server.port))
        connection.sendall(body)
        assert b" 200 " in connection.recv(1000)
        assert server.process.wait(timeout=120) == 0
        wait_until(lambda: not any(each.is_running() and each.status() != "zombie" for each in processes))
        entry = json.loads(next(line for line in server.log().splitlines() if "validate" in line))
    assert (
        entry.items()
        >= {"level": "info", "status": 200, "route": "api/v1/games/<str:game>/validate/"}.items()
    )


def send_in_chunks(server, method, path, chunks, headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=120)
    with contextlib.closing(connection):
        connection.request(method, path, iter(chunks), headers)
        response = connection.getresponse()
        return response.status, json.loads(response.read())


def test_a_chunked_body_is_read_whole_up_to_the_upload_limit(site, player_token):
    site.environment["DECKWRIGHT_LIMIT_UPLOAD_BYTES"] = "1000"
    headers = {"Authorization": f"Token {player_token}", "Content-Type": "application/json"}
    with site.serve() as server:
        client = server.client(player_token)
        deck = f"/api/v1/decks/{client.json('/api/v1/decks/', {'game': 'monsuno'})['id']}/"
        assert send_in_chunks(server, "PATCH", deck, [b'{"name": "Chu', b'nked"}'], headers)[0] == 200
        status, answer = send_in_chunks(
            server, "PATCH", deck, [b'{"name": "Long"' + b" " * 999 + b"}"], headers
        )
        assert (status, "DECKWRIGHT_LIMIT_UPLOAD_BYTES" in answer["errors"][0]["detail"]) == (400, True)
        assert client.json(deck)["name"] == "Chunked"


# How workers start on macOS and Windows, and from Python 3.14; and with a common limit on open files.
SPAWNING = """
import multiprocessing, resource
from deckwright.cli import main
multiprocessing.set_start_method("spawn")
resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 4096))
main()
"""


def test_a_spawned_worker_knows_its_host_and_takes_clients_past_many_idle_ones(monsuno_site):
    port, host = free_port(), "127.0.0.2"
    command = [sys.executable, "-c", SPAWNING, "serve", "--host", host, "--port", port, "--workers", 1]
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    with contextlib.ExitStack() as stack:
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(limits[0], 4096), limits[1]))
        stack.callback(resource.setrlimit, resource.RLIMIT_NOFILE, limits)
        stack.enter_context(Server(command, port, monsuno_site.environment, "/api/v1/health/", host=host))
        for _ in range(1100):
            connection = http.client.HTTPConnection(host, port, timeout=20)  # less than an idle one is kept
            stack.callback(connection.close)
            connection.request("GET", "/api/v1/health/")
            assert connection.getresponse().read() == b'{"status":"ok"}'


def test_a_bad_setting_stops_a_command_and_is_named(new_site):
    for name in ("DECKWRIGHT_LIMIT_PAGE_SIZE", "DECKWRIGHT_REDIS_URL"):
        done = new_site(**{name: "perhaps"}).run("prepare")
        assert (done.returncode != 0, done.stderr.startswith(name)) == (True, True), done.stderr


@pytest.mark.parametrize(
    ("system", "python"), [("Windows_NT", ".venv/Scripts/python"), ("", ".venv/bin/python")]
)
def test_make_finds_the_environments_python_on_each_system(system, python):
    assert f"{python} manage.py serve" in run(
        ["make", "--dry-run", "run", f"OS={system}", "VENV=.venv"], ROOT
    )
