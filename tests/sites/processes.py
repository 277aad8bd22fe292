"""Real Deckwright processes on a throwaway data folder, for benchmarks and whole-site tests."""

import contextlib
import http.client
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import psutil

ROOT = Path(__file__).resolve().parents[2]
SHARED_DATA = ROOT.parent / "shared" / "data"
NETRUNNER_FILES = [
    SHARED_DATA / "netrunner" / part
    for part in ("card_sets.json", "cards", "printings", "card_pools", "restrictions", "formats")
]
_START_SECONDS = 180
_IDLE_SECONDS = 3


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)


class Client:
    """One kept-alive connection to a server on this machine."""

    def __init__(self, port: int, headers: dict[str, str] | None = None, host: str = "127.0.0.1") -> None:
        self._connection = http.client.HTTPConnection(host, port, timeout=120)
        self.headers = headers or {}
        self._last_used = 0.0

    def send(self, method: str, path: str, body: Any = None) -> tuple[int, bytes]:
        """A body of bytes goes as it is, and any other as JSON."""
        headers = self.headers
        if body is not None:
            headers = {"Content-Type": "application/json", **headers}
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
        if time.monotonic() - self._last_used > _IDLE_SECONDS:
            self._connection.close()  # or the server may, just as it is used
        try:
            self._connection.request(method, path, body, headers)
            response = self._connection.getresponse()
            content, self._last_used = response.read(), time.monotonic()
            return response.status, content
        except (OSError, http.client.HTTPException):
            self._connection.close()
            raise

    def ok(self, path: str, body: Any = None, method: str | None = None) -> bytes:
        """GET, or POST when there is a body; any failure is an error."""
        status, content = self.send(method or ("GET" if body is None else "POST"), path, body)
        if status >= 400:
            raise RuntimeError(f"{path} answered {status}: {content[:500]!r}")
        return content

    def json(self, path: str, body: Any = None, method: str | None = None) -> Any:
        return json.loads(self.ok(path, body, method))


class Server:
    """A server process and its workers."""

    def __init__(
        self,
        command: Sequence[object],
        port: int,
        environment: dict[str, str],
        ready: str,
        folder: Path = ROOT,
        host: str = "127.0.0.1",
    ) -> None:
        self.host, self.port, self.url = host, port, f"http://{host}:{port}"
        self._log = tempfile.TemporaryFile()  # noqa: SIM115  (lives as long as the server)
        self.process = subprocess.Popen(
            list(map(str, command)), env=environment, cwd=folder, stdout=self._log, stderr=self._log
        )
        deadline = time.monotonic() + _START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(OSError, http.client.HTTPException):
                self.client().send("GET", ready)
                return
            time.sleep(0.1)
        self.kill()
        raise RuntimeError(f"The server did not start:\n{self.log()}")

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *error: object) -> None:
        self.kill()

    def client(self, token: str | None = None) -> Client:
        return Client(self.port, {"Authorization": f"Token {token}"} if token else None, self.host)

    def log(self) -> str:
        return os.pread(self._log.fileno(), 1 << 24, 0).decode(errors="replace")

    def processes(self) -> list[psutil.Process]:
        if self.process.poll() is not None:
            return []
        parent = psutil.Process(self.process.pid)
        return [parent, *parent.children(recursive=True)]

    def web_workers(self) -> list[psutil.Process]:
        """The processes that answer requests, as against those that run jobs."""
        found = []
        for each in self.processes():
            with contextlib.suppress(psutil.NoSuchProcess):
                if any(one.status == psutil.CONN_LISTEN for one in each.net_connections()):
                    found.append(each)
        return found

    def cpu_seconds(self) -> float:
        return sum(sum(each.cpu_times()[:2]) for each in self.processes())

    def worker_bytes(self) -> int:
        """The resident memory of the newest web worker."""
        return self.web_workers()[-1].memory_info().rss

    def kill(self) -> None:
        for each in self.processes():
            with contextlib.suppress(psutil.NoSuchProcess):
                each.kill()
        self.process.wait()


class Site:
    """A data folder and its settings. It has no throttling, and no bundled game unless asked."""

    def __init__(self, folder: Path, **variables: str) -> None:
        inherited = {
            name: value
            for name, value in os.environ.items()
            # Without bytecode files, each process would first compile the whole site.
            if not name.startswith(("DECKWRIGHT_", "DJANGO_", "DATABASE_URL", "PYTHONDONTWRITEBYTECODE"))
        }
        defaults = {"DECKWRIGHT_RATE_LIMIT": "off", "DECKWRIGHT_BUNDLED_GAMES": "off"}
        self.folder = folder
        self.environment = {**inherited, **defaults, "DECKWRIGHT_DATA": str(folder), **variables}

    def command(self, *arguments: object) -> list[str]:
        return [sys.executable, str(ROOT / "manage.py"), *map(str, arguments)]

    def run(self, *arguments: object) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            self.command(*arguments), env=self.environment, cwd=ROOT, capture_output=True, text=True
        )

    def manage(self, *arguments: object) -> str:
        """Run a command that must succeed, and give its output."""
        done = self.run(*arguments)
        if done.returncode:
            raise RuntimeError(f"{arguments} exited {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout

    def python(self, code: str) -> str:
        """Run code against this site's database."""
        return self.manage("shell", "--no-imports", "--verbosity=0", "--command", code).strip()

    def token(self, username: str, *, staff: bool = False) -> str:
        return self.python(
            "from accounts.models import User;"
            "from accounts.tokens import create_token;"
            f"user, _ = User.objects.get_or_create(username={username!r}, is_staff={staff});"
            "print(create_token(actor=user))"
        )

    def session(self, username: str) -> str:
        """The id of a session that is signed in."""
        return self.python(
            "from django.test import Client; from accounts.models import User; client = Client();"
            f"client.force_login(User.objects.get_or_create(username={username!r})[0]);"
            "print(client.cookies['sessionid'].value)"
        )

    def load_netrunner(self) -> None:
        self.manage("load_game", "netrunner")
        self.manage("import_cards", "netrunner", *NETRUNNER_FILES)

    def serve(self, workers: int = 1, *arguments: object) -> Server:
        port = free_port()
        command = self.command("serve", "--port", port, "--workers", workers, *arguments)
        return Server(command, port, self.environment, "/api/v1/health/")


@contextlib.contextmanager
def temporary_site(**variables: str) -> Iterator[Site]:
    with tempfile.TemporaryDirectory(prefix="deckwright-") as folder:
        yield Site(Path(folder), **variables)
