"""Reading settings from the environment and the data folder."""

import os
import re
import secrets
from email.utils import parseaddr
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

import dj_database_url
import platformdirs
import redis
from filelock import FileLock

from deckwright.core.locations import CHECKOUT

_ON, _OFF = ("on", "true", "yes", "1"), ("off", "false", "no", "0")
_MAIL_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465}
_SQLITE = "django.db.backends.sqlite3"
_POSTGRESQL = "django.db.backends.postgresql"
_DJANGO_OPTIONS = {"assume_role", "isolation_level", "pool", "prepare_threshold", "server_side_binding"}
# A worker's threads bound its connections, so the pool never does. `config.postgresql` does the retrying.
_POOL = {"min_size": 1, "max_size": 10_000, "max_idle": 30, "timeout": 0.5, "reconnect_timeout": 0}


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def words(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def host_names(name: str) -> tuple[str, ...]:
    """Whole names only, in lower case."""
    for word in words(name):
        if not re.fullmatch(r"([a-z0-9]([a-z0-9-]*[a-z0-9])?\.)*[a-z]([a-z0-9-]*[a-z0-9])?", word.lower()):
            raise SystemExit(
                f"{name} must list host names such as images.example.org, "
                f"with no https://, port, path or *, not “{word}”."
            )
    return tuple(dict.fromkeys(word.lower() for word in words(name)))


def own_hosts(name: str) -> list[str]:
    """In the forms that Django compares a request's host with. Any other would never match."""
    for word in words(name):
        if not re.fullmatch(r"\*|[a-z0-9.-]+|\[[a-f0-9.:]+\]", word.lower()):
            raise SystemExit(
                f"{name} must list hosts such as cards.example.org, .example.org or [::1], "
                f"in ASCII and with no https://, port or path, not “{word}”."
            )
    return [word.rstrip(".") for word in words(name)]


def switch(name: str, *, default: bool) -> bool:
    value = text(name).lower()
    if value not in ("", *_ON, *_OFF):
        raise SystemExit(f"{name} must be on or off, not “{value}”.")
    return value in _ON if value else default


def whole_number(name: str, default: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal():
        raise SystemExit(f"{name} must be a whole number, not “{value}”.")
    return int(value)


def count(name: str, default: int) -> int:
    if not (value := whole_number(name, default)):
        raise SystemExit(f"{name} must be 1 or more.")
    return value


def rate(name: str, default: int) -> int | None:
    """Requests a minute, or None for `off`."""
    return None if text(name).lower() == "off" else whole_number(name, default)


def database(name: str, default: Path) -> dict[str, Any]:
    url = text(name)
    given: dict[str, Any]
    try:
        given = dict(dj_database_url.parse(url)) if url else {"ENGINE": _SQLITE, "NAME": default}
    except ValueError:
        given = {}
    if given.get("ENGINE") == _SQLITE and given["NAME"] not in ("", ":memory:"):
        # A writer takes the lock as it begins, and so waits its turn instead of failing halfway.
        options = {"transaction_mode": "IMMEDIATE", "timeout": 60, "init_command": "PRAGMA journal_mode=WAL"}
        return given | {"OPTIONS": options, "CONN_MAX_AGE": None}
    if given.get("ENGINE") == _POSTGRESQL and (given["NAME"] or "service" in given.get("OPTIONS", {})):
        options = {
            "connect_timeout": 10,
            **_postgresql_options(name, given.get("OPTIONS", {})),
            "pool": _POOL,
        }
        return given | {"ENGINE": "config.postgresql", "OPTIONS": options}
    raise SystemExit(f"{name} must look like postgresql://user:password@host:5432/database.")


def _postgresql_options(name: str, options: dict[str, Any]) -> dict[str, Any]:
    from psycopg import pq  # a site on SQLite need not load it

    known = {option.keyword.decode() for option in pq.Conninfo.get_defaults()} | _DJANGO_OPTIONS
    if unknown := sorted(options.keys() - known):
        raise SystemExit(f"{name} has “{unknown[0]}”, which is not one of PostgreSQL's connection options.")
    return options


def redis_url(name: str) -> str:
    """As the client library spells it, which knows Valkey's protocol but not its name."""
    if not (url := re.sub(r"(?i)^valkey(s?)://", r"redis\1://", text(name))):
        return ""
    try:
        redis.ConnectionPool.from_url(url).make_connection()  # checks the options, and sends nothing
        parts = urlsplit(url)
        if parts.path if parts.scheme == "unix" else parts.hostname and re.fullmatch(r"/?\d*/?", parts.path):
            return url
    except (ValueError, TypeError, redis.RedisError):
        pass
    raise SystemExit(
        f"{name} must look like redis://:password@host:6379/0 (or valkey://, rediss://, valkeys://, "
        "unix://), with only those options that redis-py knows."
    )


def mail_settings(name: str) -> dict[str, Any]:
    """From `smtp://user:password@host:port`. With none, mail is printed."""
    if not text(name):
        return {"EMAIL_BACKEND": "django.core.mail.backends.console.EmailBackend"}
    try:
        url = urlsplit(text(name))
        scheme = _mail_scheme(url.scheme, url.query)
        port = url.port or _MAIL_PORTS[scheme]
    except (ValueError, KeyError):
        port = 0
    if not port or scheme not in _MAIL_PORTS or not url.hostname or url.path.strip("/") or url.fragment:
        raise SystemExit(
            f"{name} must look like smtp+tls://user:password@host:587 (or smtp://, smtps://), "
            "with no option but ?tls=true or ?ssl=true."
        )
    return {
        "EMAIL_HOST": url.hostname,
        "EMAIL_PORT": port,
        "EMAIL_HOST_USER": unquote(url.username or ""),
        "EMAIL_HOST_PASSWORD": unquote(url.password or ""),
        "EMAIL_USE_TLS": scheme == "smtp+tls",
        "EMAIL_USE_SSL": scheme == "smtps",
        "EMAIL_TIMEOUT": 10,
    }


def _mail_scheme(scheme: str, query: str) -> str:
    """Other programs spell `smtp+tls` and `smtps` as options. To ignore one would send a password bare."""
    for option, value in parse_qsl(query.lower(), keep_blank_values=True):
        asked = {"tls": "smtp+tls", "ssl": "smtps"}[option]
        if value in _ON and scheme in ("smtp", asked):
            scheme = asked
        elif value not in _OFF or scheme == asked:
            raise ValueError(option)
    return scheme


def mail_address(name: str, default: str) -> str:
    value = text(name, default)
    if not (value.isprintable() and re.fullmatch(r"[^@\s]+@[^@\s]+", parseaddr(value)[1])):
        raise SystemExit(f"{name} must look like cards@example.org or Cards <cards@example.org>.")
    return value


def data_folder() -> Path:
    default = CHECKOUT / "data" if CHECKOUT else platformdirs.user_data_path("deckwright", appauthor=False)
    folder = Path(text("DECKWRIGHT_DATA") or default).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SystemExit(f"DECKWRIGHT_DATA: cannot use {folder} as a folder: {error.strerror}.") from None
    return folder


def stored_secret(folder: Path) -> str:
    """The site's secret key, made on the first run."""
    path = folder / "secret_key"
    try:
        with FileLock(folder / "secret_key.lock"):
            if not path.exists() or not path.read_text().strip():
                path.touch(mode=0o600)
                path.write_text(secrets.token_urlsafe(50))
            return path.read_text().strip()
    except OSError as error:
        raise SystemExit(
            f"DECKWRIGHT_DATA: cannot keep a secret key in {folder}: {error.strerror}."
        ) from None
