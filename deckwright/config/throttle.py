"""Counting each client's requests by the minute, across workers, at a constant cost."""

import ipaddress
import logging
import sqlite3
import threading
import time
import zlib
from functools import cache
from pathlib import Path
from typing import Protocol

import redis
from django.conf import settings
from django.http import HttpRequest

WINDOW_SECONDS = 60
_SLOTS = 1 << 20

logger = logging.getLogger(__name__)


def seconds_to_wait(scope: str, client: str) -> int:
    """Count one request. The answer is 0 if it may go on, or else how long until the count starts again."""
    if (allowed := settings.RATE_LIMITS.get(scope)) is None:
        return 0
    window, elapsed = divmod(int(time.time()), WINDOW_SECONDS)
    try:
        used = _counter(settings.REDIS_URL, settings.DATA_DIR).add(f"{scope}:{client}:{window}")
    except (redis.RedisError, sqlite3.Error) as error:
        logger.warning("Requests are not being throttled: %s", error)  # better than a site that is down
        return 0
    return WINDOW_SECONDS - elapsed if used > allowed else 0


def client_of(request: HttpRequest) -> str:
    """The account, or else the address."""
    user = getattr(request, "user", None)
    return f"user {user.pk}" if user and user.is_authenticated else address_of(request)


def address_of(request: HttpRequest) -> str:
    """The client's address, trusting only as much of X-Forwarded-For as our own proxies wrote."""
    address = request.META.get("REMOTE_ADDR", "")
    if settings.PROXY_COUNT and (forwarded := request.META.get("HTTP_X_FORWARDED_FOR")):
        address = forwarded.split(",")[-settings.PROXY_COUNT :][0].strip()
    if ":" not in address or "." in address:
        return address
    try:
        return str(ipaddress.ip_network(f"{address}/64", strict=False))  # one subscriber holds a whole /64
    except ValueError:
        return address


class Counter(Protocol):
    def add(self, key: str) -> int: ...


class FileCounter:
    """Counts in a SQLite file that one machine's workers share.

    A client's counts all land in one slot, so the file is bounded and nothing needs sweeping.
    Two clients in one slot reset each other, which errs on the side of serving.
    """

    def __init__(self, path: Path) -> None:
        self._lock = threading.Lock()
        self._database = sqlite3.connect(path, isolation_level=None, check_same_thread=False, timeout=2)
        self._database.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF;"
            "CREATE TABLE IF NOT EXISTS counts (slot INTEGER PRIMARY KEY, key TEXT, used INTEGER)"
        )

    def add(self, key: str) -> int:
        slot = zlib.crc32(key.rpartition(":")[0].encode()) % _SLOTS
        with self._lock:
            return self._database.execute(
                "INSERT INTO counts VALUES (?, ?, 1) ON CONFLICT (slot) DO UPDATE "
                "SET used = CASE WHEN key = excluded.key THEN used + 1 ELSE 1 END, "
                "key = excluded.key RETURNING used",
                (slot, key),
            ).fetchall()[0][0]


class RedisCounter:
    """Counts in Redis or Valkey, for several machines."""

    def __init__(self, url: str) -> None:
        self._redis = redis.Redis.from_url(url, socket_timeout=0.25, socket_connect_timeout=0.25)

    def add(self, key: str) -> int:
        name = f"deckwright:throttle:{key}"
        return self._redis.pipeline().incr(name).expire(name, 2 * WINDOW_SECONDS).execute()[0]


@cache
def _counter(redis_url: str, folder: Path) -> Counter:
    return RedisCounter(redis_url) if redis_url else FileCounter(folder / "throttle.sqlite3")
