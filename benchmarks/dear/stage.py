"""A running site, and the ordinary accounts that send it dear inputs."""

import json
import re
import resource
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import count
from typing import Any

import psutil
from urllib3 import encode_multipart_formdata

from benchmarks import large_catalogue
from benchmarks.dear import files
from tests.sites.postgres import Postgres
from tests.sites.processes import Client, Server, Site, temporary_site

DATABASES = {"sqlite": "SQLite", "postgresql": "PostgreSQL"}
_LIMIT = re.compile(r"DECKWRIGHT_LIMIT_\w+|at most [\d,]+ \w+|disk_full")
_ACCOUNTS = 100
_LONGEST_WAIT = 1_800  # seconds


class Refused(Exception):
    def __init__(self, status: int, content: bytes, again: Callable[[], object]) -> None:
        self.status, self.text, self.again = status, content.decode(errors="replace"), again
        super().__init__(f"{status}: {self.text[:300]}")

    @property
    def limit(self) -> str:
        """The limit that it names, if any."""
        named = _LIMIT.search(self.text)
        return named[0] if named and (self.status < 500 or self.status == 507) else ""


class Account(Client):
    """One with no staff rights. Any answer but the one that it expects raises `Refused`."""

    def __init__(self, port: int, token: str) -> None:
        super().__init__(port, {"Authorization": f"Token {token}"})
        self._connection.timeout = _LONGEST_WAIT

    def ask(
        self, method: str, path: str, body: Any = None, headers: Mapping[str, str] = {}, *, error: str = ""
    ) -> bytes:
        """With `error`, the answer is expected to be the error that has this code."""
        usual, self.headers = self.headers, {**self.headers, **headers}
        try:
            status, content = self.send(method, path, body)
        finally:
            self.headers = usual
        if status >= 400 and not (error and json.loads(content)["errors"][0]["code"] == error):
            raise Refused(status, content, partial(self.ask, method, path, body, headers))
        if error and status < 400:
            raise RuntimeError(f"{path} answered {status}, and not with {error}.")
        return content

    def importing(self, game: str, name: str, content: bytes, **headers: str) -> Callable[[], bytes]:
        """The request, ready to send."""
        body, kind = encode_multipart_formdata({"file": (name, content), "create": "true"})
        return partial(
            self.ask, "POST", f"/api/v1/games/{game}/import/", body, {"Content-Type": kind, **headers}
        )

    def define(self, text: str) -> None:
        self.ask("POST", "/api/v1/games/", {"yaml": text, "public": True})


class Stage:
    """A server with one worker, so that every request shares it with every other."""

    def __init__(self, site: Site, server: Server) -> None:
        self.site, self.server = site, server
        self._tokens = site.python(f"from benchmarks.dear.in_site import tokens; tokens({_ACCOUNTS})").split()
        self._numbers = count()
        self.imported: dict[int, list[tuple[Account, str]]] = {}  # by their cards, games that a row may reuse

    def account(self) -> Account:
        """A new one, with all of its quotas to spend."""
        return Account(self.server.port, self._tokens.pop())

    def slug(self) -> str:
        return f"game{next(self._numbers)}"

    def game(self, account: Account, sheet: bytes, **shape: Any) -> str:
        """The slug of a new public game with these cards, which the worker has loaded."""
        account.define(files.definition(slug := self.slug(), **shape))
        account.importing(slug, "cards.csv", sheet)()
        account.ask("GET", f"/api/v1/games/{slug}/cards/")
        return slug

    def saver(self) -> Callable[[], object]:
        """Each call saves a new version of another account's deck, in a game that no row touches."""
        account, numbers = self.account(), count()
        deck = account.json("/api/v1/decks/", {"game": "monsuno", "name": "Mine", "list": "3 Fire Fang"})
        path = f"/api/v1/decks/{deck['id']}/"
        return lambda: account.ask("PATCH", path, {"notes": f"Version {next(numbers)}"})

    def start_job_process(self) -> None:
        """So that no row pays for that."""
        self.server.client().ok("/api/v1/games/monsuno/export/?as=csv")

    def cpu_seconds(self) -> float:
        """Of all the server's processes, those that have ended too."""
        return sum(self._of_each(lambda process: sum(process.cpu_times()[:4])))

    def largest_process_bytes(self) -> int:
        return max(self._of_each(lambda process: process.memory_info().rss), default=0)

    @contextmanager
    def capped(self, limit: int, most: int) -> Iterator[None]:
        """One of `resource`'s limits on each of the server's processes, and on those that they start."""
        usual = resource.getrlimit(limit)
        self._of_each(lambda process: process.rlimit(limit, (most, usual[1])))
        try:
            yield
        finally:
            self._of_each(lambda process: process.rlimit(limit, usual))

    def _of_each(self, read: Callable[[psutil.Process], Any]) -> list[Any]:
        found = []
        for process in self.server.processes():
            with suppress(psutil.NoSuchProcess):
                found.append(read(process))
        return found


@contextmanager
def staged(database: str) -> Iterator[Stage]:
    with ExitStack() as stack:
        url = stack.enter_context(Postgres()).new_database() if database == "postgresql" else ""
        site = stack.enter_context(temporary_site(DATABASE_URL=url))
        site.manage("load_game", "monsuno")
        large_catalogue.load(site)
        yield Stage(site, stack.enter_context(site.serve()))
