"""Serving the site behind a proxy, whose headers a client must not be able to overwrite.

WSGI gives `X-Forwarded-For` and a client's `X_Forwarded_For` one name, and Granian keeps the later. Its own
interface, RSGI, shows headers as they were sent. So this takes each request there, drops the headers that
have `_` in their names, and calls the WSGI application in a thread.
"""

import asyncio
import io
import sys
from collections.abc import AsyncIterator, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

_UNPREFIXED = ("CONTENT_TYPE", "CONTENT_LENGTH")
_SHARED = {
    "SCRIPT_NAME": "",
    "wsgi.version": (1, 0),
    "wsgi.errors": sys.stderr,
    "wsgi.input_terminated": True,
    "wsgi.multiprocess": True,
    "wsgi.multithread": True,
    "wsgi.run_once": False,
}


class Proxied:
    def __init__(self, application: Callable[..., Iterable[bytes]], threads: int) -> None:
        self._application, self._threads = application, ThreadPoolExecutor(threads)

    async def __rsgi__(self, scope: Any, protocol: Any) -> None:
        loop = asyncio.get_running_loop()
        body = _Body(aiter(protocol), loop)
        answer = await loop.run_in_executor(self._threads, self._answer, scope, body)
        if answer[0] >= 300 and scope.method not in ("GET", "HEAD"):
            # A proxy that is cut off while it sends a body gives 502 in place of the refusal.
            while await body.next_chunk():
                pass
        protocol.response_bytes(*answer)

    def _answer(self, scope: Any, body: "_Body") -> tuple[Any, ...]:
        head: list[Any] = []

        def start_response(status: str, headers: list[tuple[str, str]], error: Any = None) -> None:
            head[:] = int(status[:3]), headers

        parts = self._application(_environ(scope) | {"wsgi.input": io.BufferedReader(body)}, start_response)
        try:
            content = b"".join(parts)
        finally:
            getattr(parts, "close", lambda: None)()
        return *head, content


def _environ(scope: Any) -> dict[str, Any]:
    server, _, port = scope.server.rpartition(":")
    environ = _SHARED | {
        "REQUEST_METHOD": scope.method,
        "PATH_INFO": scope.path.encode().decode("latin-1"),
        "QUERY_STRING": scope.query_string.encode().decode("latin-1"),
        "SERVER_NAME": server,
        "SERVER_PORT": port,
        "SERVER_PROTOCOL": f"HTTP/{scope.http_version}",
        "REMOTE_ADDR": scope.client.rpartition(":")[0].strip("[]"),
        "wsgi.url_scheme": scope.scheme,
    }
    for name, value in scope.headers.items():
        if "_" not in name:
            key = name.upper().replace("-", "_")
            key = key if key in _UNPREFIXED else f"HTTP_{key}"
            joiner = ";" if name == "cookie" else ","
            environ[key] = f"{environ[key]}{joiner}{value}" if key in environ else value
    return environ


class _Body(io.RawIOBase):
    """Read only as far as the application asks, so that a refused request holds no thread."""

    def __init__(self, chunks: AsyncIterator[bytes], loop: asyncio.AbstractEventLoop) -> None:
        self._chunks, self._loop, self._rest = chunks, loop, memoryview(b"")
        self._has_ended = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._rest:
            self._rest = memoryview(asyncio.run_coroutine_threadsafe(self.next_chunk(), self._loop).result())
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size

    async def next_chunk(self) -> bytes:
        chunk = b"" if self._has_ended else await anext(self._chunks, b"")
        self._has_ended = not chunk
        return chunk
