"""Who a request is counted against, and where."""

import signal
import threading

import pytest

from config import rate_limits
from tests.sites.processes import wait_until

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
    assert (
        rate_limits.address_of(rf.get("/", HTTP_X_FORWARDED_FOR=header, HTTP_FORWARDED="for=::1")) == address
    )


@pytest.mark.parametrize(
    ("proxies", "header", "address"),
    [
        (1, "for=192.0.2.7", "192.0.2.7"),
        (1, 'for="198.51.100.1, proto=https;For="[2001:db8::1]:4711";by=192.0.2.1', "2001:db8::/64"),
        (2, "for=198.51.100.1, for=192.0.2.7, for=192.0.2.1", "192.0.2.7"),
        (1, "proto=https", PROXY),
        (0, "for=192.0.2.7", PROXY),
    ],
)
def test_with_the_standard_header_x_forwarded_for_counts_for_nothing(rf, settings, proxies, header, address):
    settings.PROXY_COUNT, settings.PROXY_HEADER = proxies, "Forwarded"
    request = rf.get("/", HTTP_FORWARDED=header, HTTP_X_FORWARDED_FOR="198.51.100.9")
    assert rate_limits.address_of(request) == address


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
