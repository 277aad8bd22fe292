"""Counting each client's requests by the minute, across workers, at a constant cost."""

import ipaddress
import logging
import mmap
import struct
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from time import sleep
from time import time as now
from typing import Protocol

import redis
from django.conf import settings
from django.http import HttpRequest

WINDOW_SECONDS = 60
_SLOTS = 1 << 18
_SLOT = struct.Struct("III")  # whose it is, in which window, and the count
_REDIS_SECONDS = 0.25
_RETRY_SECONDS = 1
_LONGEST_ADDRESS = 100

logger = logging.getLogger(f"deckwright.{__name__}")


def seconds_to_wait(scope: str, client: str) -> int:
    """Count one request. The answer is 0 if it may go on, or else how long until the count starts again."""
    if (allowed := settings.RATE_LIMITS.get(scope)) is None:
        return 0
    window, elapsed = divmod(int(now()), WINDOW_SECONDS)
    try:
        used = _counter(settings.REDIS_URL, settings.DATA_DIR).add(f"{scope}:{client}", window)
    except OSError as error:
        logger.warning("Requests are not being throttled: %s", error)  # better than a site that is down
        return 0
    return WINDOW_SECONDS - elapsed if used > allowed else 0


def client_of(request: HttpRequest) -> str:
    """The account, or else the address."""
    user = getattr(request, "user", None)
    return f"user {user.pk}" if user and user.is_authenticated else address_of(request)


def address_of(request: HttpRequest) -> str:
    """The client's address, trusting only as much of X-Forwarded-For as our own proxies wrote."""
    peer = request.META.get("REMOTE_ADDR", "")
    if settings.PROXY_COUNT and (subscriber := _subscriber(_forwarded_for(request))):
        return subscriber
    return (":" in peer and _subscriber(peer)) or peer


def _forwarded_for(request: HttpRequest) -> str:
    hops = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")
    return hops[-settings.PROXY_COUNT :][0].strip()[:_LONGEST_ADDRESS]


@lru_cache(maxsize=4096)
def _subscriber(node: str) -> str:
    """One spelling for one client, whatever its port; empty for what is no address."""
    bracketed, _, _ = node.removeprefix("[").partition("]")
    for host in (bracketed, node.rpartition(":")[0]):
        with suppress(ValueError):
            address = ipaddress.ip_address(host)
            if isinstance(address, ipaddress.IPv4Address):
                return str(address)
            # One subscriber holds a whole /64.
            return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
    return ""


class Counter(Protocol):
    def add(self, client: str, window: int) -> int: ...


class FileCounter:
    """Counts in a file that one machine's workers all map into memory.

    Each client has one slot, so the file is bounded and nothing needs sweeping. There is no lock: two
    clients in one slot, or two requests in one microsecond, count too few, which errs on the side of serving.
    """

    def __init__(self, path: Path) -> None:
        with path.open("a+b") as file:
            file.truncate(_SLOTS * _SLOT.size)
            self._memory = mmap.mmap(file.fileno(), 0)

    def add(self, client: str, window: int) -> int:
        digest = zlib.crc32(client.encode(errors="replace"))
        offset = digest % _SLOTS * _SLOT.size
        *holder, used = _SLOT.unpack_from(self._memory, offset)
        used = used + 1 if holder == [digest, window] else 1
        _SLOT.pack_into(self._memory, offset, digest, window, used)
        return used


class RedisCounter:
    """Counts in Redis or Valkey, for several machines."""

    def __init__(self, url: str) -> None:
        self._redis = redis.Redis.from_url(
            url, socket_timeout=_REDIS_SECONDS, socket_connect_timeout=_REDIS_SECONDS
        )

    def add(self, client: str, window: int) -> int:
        name = f"deckwright:throttle:{client}:{window}"
        pipeline = self._redis.pipeline()
        pipeline.incr(name)
        pipeline.expire(name, 2 * WINDOW_SECONDS)
        return pipeline.execute()[0]


class FallbackCounter:
    """The shared counter while it answers, and this machine's meanwhile.

    A thread of its own watches for the shared one's return, so that no request waits for it again.
    """

    def __init__(self, shared: Counter, local: Callable[[], Counter]) -> None:
        self._shared, self._local = shared, local
        self._outage = threading.Lock()

    def add(self, client: str, window: int) -> int:
        if not self._outage.locked():
            try:
                return self._shared.add(client, window)
            except redis.RedisError as error:
                if self._outage.acquire(blocking=False):
                    logger.warning("Rates are counted on this machine alone until Redis answers: %s", error)
                    threading.Thread(target=self._await_return, daemon=True).start()
        return self._local().add(client, window)

    def _await_return(self) -> None:
        while True:
            sleep(_RETRY_SECONDS)
            with suppress(redis.RedisError):
                self._shared.add("probe", 0)
                break
        self._outage.release()
        logger.info("Redis answers again.")


def redis_fault() -> str | None:
    """Why the site's Redis cannot count, if it has one."""
    try:
        if settings.REDIS_URL:
            RedisCounter(settings.REDIS_URL).add("probe", 0)
    except redis.RedisError as error:
        return str(error)
    return None


@cache
def _counter(redis_url: str, folder: Path) -> Counter:
    if redis_url:
        return FallbackCounter(RedisCounter(redis_url), lambda: _counter("", folder))
    return FileCounter(folder / "throttle.counts")
