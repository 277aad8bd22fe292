"""A setting does what it says, or is refused at start-up."""

import runpy

import pytest

from hosting.server import setting_warnings
from tests.sites.processes import ROOT, free_port


@pytest.fixture
def settings_with(monkeypatch):
    def read(name, value):
        monkeypatch.setenv(name, value)
        return runpy.run_path(str(ROOT / "config/settings.py"))

    return read


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DECKWRIGHT_HTTPS", "perhaps"),
        ("DECKWRIGHT_THREADS", "0"),
        ("DECKWRIGHT_HOSTS", "https://cards.example.org"),
        ("DECKWRIGHT_HOSTS", "cards.example.org:8000"),
        ("DECKWRIGHT_HOSTS", "*.example.org"),
        ("DATABASE_URL", "perhaps"),
        ("DATABASE_URL", "mysql://cards:secret@localhost/cards"),
        ("DATABASE_URL", "postgresql://cards:secret@localhost"),
        ("DATABASE_URL", "postgresql://cards:secret@localhost/cards?ssl=true"),
        ("DATABASE_URL", "sqlite://"),
        ("DECKWRIGHT_REDIS_URL", "localhost:6379"),
        ("DECKWRIGHT_REDIS_URL", "redis://:secret@localhost:port"),
        ("DECKWRIGHT_REDIS_URL", "redis://localhost/cards"),
        ("DECKWRIGHT_REDIS_URL", "redis://localhost?tls=true"),
        ("DECKWRIGHT_EMAIL_URL", "perhaps"),
        ("DECKWRIGHT_EMAIL_URL", "smtp://cards:secret@localhost?starttls=true"),
        ("DECKWRIGHT_EMAIL_URL", "smtp://localhost?tls=perhaps"),
        ("DECKWRIGHT_EMAIL_URL", "smtp://localhost?tls=true&ssl=true"),
        ("DECKWRIGHT_EMAIL_URL", "smtp+tls://localhost?tls=false"),
        ("DECKWRIGHT_EMAIL_URL", "smtp://cards:25/secret@localhost"),
        ("DECKWRIGHT_EMAIL_FROM", "Deckwright"),
    ],
)
def test_a_bad_value_is_refused_by_name_and_without_its_password(settings_with, name, value):
    with pytest.raises(SystemExit, match=f"^{name} ") as refusal:
        settings_with(name, value)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("url", "port_starttls_tls"),
    [
        ("smtp://localhost", (25, False, False)),
        ("smtp://localhost/?tls=False", (25, False, False)),
        ("smtp+tls://localhost", (587, True, False)),
        ("smtp://localhost:2525?tls=True", (2525, True, False)),
        ("smtps://localhost", (465, False, True)),
        ("smtp://localhost?ssl=1&tls=0", (465, False, True)),
    ],
)
def test_mail_is_encrypted_however_that_is_asked_for(settings_with, url, port_starttls_tls):
    found = settings_with("DECKWRIGHT_EMAIL_URL", url)
    assert (found["EMAIL_PORT"], found["EMAIL_USE_TLS"], found["EMAIL_USE_SSL"]) == port_starttls_tls


@pytest.mark.parametrize(
    ("given", "read"),
    [
        ("valkey://:secret@localhost:6380/2", "redis://:secret@localhost:6380/2"),
        ("valkeys://localhost?ssl_cert_reqs=none", "rediss://localhost?ssl_cert_reqs=none"),
        ("unix:///tmp/cards.sock?db=1", "unix:///tmp/cards.sock?db=1"),
    ],
)
def test_each_kind_of_redis_address_is_taken(settings_with, given, read):
    assert settings_with("DECKWRIGHT_REDIS_URL", given)["REDIS_URL"] == read


def test_postgresqls_own_options_are_passed_on(settings_with):
    found = settings_with("DATABASE_URL", "postgres://localhost/cards?sslmode=require&connect_timeout=3")
    assert (
        found["DATABASES"]["default"]["OPTIONS"].items()
        >= {"sslmode": "require", "connect_timeout": 3}.items()
    )


def test_serve_warns_of_a_redirect_loop_and_a_silent_redis(settings):
    assert list(setting_warnings("127.0.0.1")) == []
    settings.SECURE_SSL_REDIRECT, settings.REDIS_URL = True, f"redis://127.0.0.1:{free_port()}"
    loop, silence = setting_warnings("127.0.0.1")
    assert "DECKWRIGHT_PROXIES" in loop and "DECKWRIGHT_REDIS_URL" in silence
