"""The web server: its address, threads and connections."""

import contextlib
import os
import socket
import sys
from collections.abc import Iterator
from ipaddress import ip_address
from pkgutil import resolve_name
from typing import Any

from django.conf import settings
from django.http.request import split_domain_port
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from config import environment
from config.rate_limits import redis_fault
from deckwright.core.problems import refuse
from hosting.proxied import Proxied

_GRACE_SECONDS = 30
_MOST_OPEN_FILES = 65_536
_CLIENTS_SHARE_OF_FILES = 0.75  # the rest are for the database, images and uploads


def free_address(host: str, port: int) -> str:
    """The host's address. Workers share their port, so a second server on it would go unnoticed."""
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port % 65536, type=socket.SOCK_STREAM)[0]
        socket.create_server((str(address[0]), port), family=family).close()
    except (OSError, OverflowError) as error:
        raise refuse("bad_address", f"Cannot listen on {host}, port {port}: {error}.") from None
    return str(address[0])


def setting_warnings(address: str) -> Iterator[str]:
    """Settings that are well formed, and yet will not do what was meant."""
    if ip_address(address).is_unspecified and not environment.words("DECKWRIGHT_HOSTS"):
        yield "Set DECKWRIGHT_HOSTS to the names or addresses that other machines will use."
    if settings.SECURE_SSL_REDIRECT and not settings.PROXY_COUNT:
        yield "DECKWRIGHT_HTTPS is on, so set DECKWRIGHT_PROXIES too, or every page will redirect to itself."
    if fault := redis_fault():
        yield f"DECKWRIGHT_REDIS_URL: rates are counted on this machine alone until it answers. {fault}"


def pass_to_workers(*, host: str, threads: int) -> None:
    """A forked process keeps these settings, and a spawned one reads them from its environment."""
    if name := split_domain_port(host)[0]:  # Django matches no other spelling
        settings.ALLOWED_HOSTS.append(name)
        os.environ["DECKWRIGHT_HOSTS"] = ",".join([*environment.words("DECKWRIGHT_HOSTS"), name])
    settings.THREADS = threads
    os.environ["DECKWRIGHT_THREADS"] = str(threads)


def run_server(address: str, port: int, workers: int) -> None:
    is_proxied = bool(settings.PROXY_COUNT)
    Granian(
        "config.wsgi:application",
        address=address,
        port=port,
        interface=Interfaces.RSGI if is_proxied else Interfaces.WSGI,
        http=HTTPModes.http1,  # while Granian waits to see which version a client speaks, it never hangs up
        workers=workers,
        blocking_threads=1 if is_proxied else _threads(),
        # This counts a worker's connections, idle ones too, and not its requests.
        backpressure=int(_raise_open_file_limit() * _CLIENTS_SHARE_OF_FILES),
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=_GRACE_SECONDS,
        log_level=LogLevels.error,
    ).serve(target_loader=_load)


def _load(target: str) -> Any:
    """Granian's own loader would prefer a config.py in the working folder."""
    application = resolve_name(target)
    return Proxied(application, _threads()) if settings.PROXY_COUNT else application


def _threads() -> int:
    return settings.THREADS + settings.WAITING_REQUESTS


def _raise_open_file_limit() -> int:
    """Shells and systemd start a process with as few as 256 or 1,024, and let it ask for more."""
    if sys.platform == "win32":
        return _MOST_OPEN_FILES
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _MOST_OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _MOST_OPEN_FILES)
    while soft != resource.RLIM_INFINITY and wanted > soft:
        with contextlib.suppress(ValueError, OSError):  # macOS allows fewer than its hard limit says
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            break
        wanted //= 2
    return max(wanted, soft)
