"""Who a request is counted against, and where."""

import signal
import threading

import pytest

from config import rate_limits
from tests.sites.processes import Client, wait_until

PROXY = "127.0.0.1"


@pytest.mark.parametrize(
    ("header", "address"),
    [
        ("192.0.2.7", "192.0.2.7"),
        ("192.0.2.7:50123", "192.0.2.7"),
        ("198.51.100.1, 192.0.2.7:1", "192.0.2.7"),
        ("::ffff:192.0.2.7", "192.0.2.7"),
        ("[::ffff:c000:207]:50123", "192.0.2.7"),
        ("2001:DB8::1", "2001:db8::/64"),
        ("[2001:db8::2]:50123", "2001:db8::/64"),
        ("2001:db8::1.2.3.4", "2001:db8::/64"),
        ("2001:db8:0:0:1:2:3:4:50123", "2001:db8::/64"),
        ("2001:db8::3%eth0", "2001:db8::/64"),
        ("unknown", PROXY),
        ("", PROXY),
    ],
)
def test_a_client_has_one_address_however_the_proxy_spells_it(rf, settings, header, address):
    settings.PROXY_COUNT = 1
    assert rate_limits.address_of(rf.get("/", HTTP_X_FORWARDED_FOR=header)) == address


def test_a_clients_header_with_underscores_does_not_replace_the_proxys(monsuno_site):
    monsuno_site.environment.update(
        DECKWRIGHT_PROXIES="1", DECKWRIGHT_RATE_LIMIT="600", DECKWRIGHT_RATE_LIMIT_HEAVY="1"
    )
    with monsuno_site.serve() as server:

        def status(address, claim):
            client = Client(server.port, {"X-Forwarded-For": address, "X_Forwarded_For": claim})
            return client.send("GET", "/api/v1/games/monsuno/bulk/")[0]

        # One is allowed in a minute, and three requests can span two.
        assert 429 in [status(f"192.0.2.7:{number}", f"198.51.100.{number}") for number in (1, 2, 3)]
        assert status("192.0.2.8", "192.0.2.7") == 200
        assert b"openapi" in server.client().ok("/api/schema/")
        assert server.client().send("GET", "/api/v1/games/%C3%A9t%C3%A9/")[1].count("été".encode()) == 1
        assert server.client().ok("/static/admin/css/base.css").startswith(b"/*")


def test_a_hung_redis_delays_one_request_and_the_limit_still_holds(redis_server, tmp_path, monkeypatch):
    monkeypatch.setattr(rate_limits, "_RETRY_SECONDS", 0.01)
    shared, local, askers = (
        rate_limits.RedisCounter(redis_server.url),
        rate_limits.FileCounter(tmp_path / "n"),
        [],
    )

    class Watched:
        def add(self, *arguments):
            askers.append(threading.current_thread())
            return shared.add(*arguments)

    counter = rate_limits.FallbackCounter(Watched(), lambda: local)
    redis_server.process.send_signal(signal.SIGSTOP)
    assert [counter.add("client", 1) for _ in range(5)] == [1, 2, 3, 4, 5]
    assert askers.count(threading.current_thread()) == 1
    redis_server.process.send_signal(signal.SIGCONT)
    wait_until(lambda: counter.add("other", 1) and askers.count(threading.current_thread()) > 1)
