"""Rate limits for API views."""

from typing import Any

from rest_framework.throttling import BaseThrottle

from config.rate_limits import address_of, client_of, seconds_to_wait

COUNTED = "deckwright.counted"  # in `META`, for a request that a job sends again


class Throttle(BaseThrottle):
    scope = "api"

    def client(self, request: Any) -> str:
        return client_of(request)

    def allow_request(self, request: Any, view: Any) -> bool:
        is_counted = COUNTED in request._request.META
        self._seconds = 0 if is_counted else seconds_to_wait(self.scope, self.client(request))
        return not self._seconds

    def wait(self) -> float:
        return self._seconds


class HeavyThrottle(Throttle):
    """For work that can take a second or more: repair, printing, imports, simulation."""

    scope = "heavy"


class SignInThrottle(Throttle):
    scope = "sign-in"

    def client(self, request: Any) -> str:
        return address_of(request)
