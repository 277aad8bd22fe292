"""Which of a worker's requests run, and which only wait.

A worker has `THREADS` slots for running requests, and `WAITING_REQUESTS` places for those that wait for a
lock, a job or the database. It has a thread, and on PostgreSQL a connection, for each of both. So however
many requests wait, there is a thread for the others.
"""

import threading
from collections.abc import Callable
from queue import SimpleQueue
from time import monotonic
from typing import Any

from django.db import OperationalError
from django.http import HttpRequest, HttpResponseBase
from django.utils.functional import SimpleLazyObject

from config.rate_limits import address_of

_LONGEST_TURN = 0.01
# How long a request with no place waits for one to change hands: while a thread is spare, and with none.
_STUCK_SECONDS = 2
_BURST_SECONDS = 0.25
_CLIENT_SHARE = 0.75
_WRITES = ("BEGIN", "INSERT", "UPDATE", "DELETE")


class Busy(OperationalError):
    """There is no place for one more request to wait. It has written nothing."""

    def __init__(self) -> None:
        super().__init__("Too many requests are waiting just now; try again shortly.")


class WaitingRoom:
    """A bounded number of places, of which no one client gets all."""

    def __init__(self, places: int, slots: int = 0) -> None:
        self._places, self._threads = places, places + slots
        self._share = max(1, int(places * _CLIENT_SHARE))
        self._arrivals: dict[int, tuple[str, float]] = {}  # by thread: whose request it is, and since when
        self._queueing = 0
        self._changed = threading.Condition()

    def enter(self, client: str) -> None:
        """Writes take turns for the places; behind requests that are stuck, `Busy` is raised."""
        with self._changed:
            self._queueing += 1
            try:
                self._queue(client)
            finally:
                self._queueing -= 1
            self._arrivals[threading.get_ident()] = client, monotonic()
            self._changed.notify_all()  # this may have been the last spare thread

    def leave(self) -> None:
        with self._changed:
            del self._arrivals[threading.get_ident()]
            self._changed.notify_all()

    def _queue(self, client: str) -> None:
        while arrivals := self._in_the_way_of(client):
            has_spare_thread = len(self._arrivals) + self._queueing < self._threads
            deadline = max(arrivals) + (_STUCK_SECONDS if has_spare_thread else _BURST_SECONDS)
            if (patience := deadline - monotonic()) <= 0:
                raise Busy
            self._changed.wait(patience)

    def _in_the_way_of(self, client: str) -> list[float]:
        own = [since for whose, since in self._arrivals.values() if whose == client]
        if len(own) >= self._share:
            return own
        return [since for _, since in self._arrivals.values()] if len(self._arrivals) >= self._places else []


class Admission:
    """One worker's slots and places."""

    def __init__(self, slots: int, places: int) -> None:
        self.room = WaitingRoom(places, slots)
        self.slots: SimpleQueue[None] = SimpleQueue()  # a semaphore, at a tenth of `threading`'s cost
        for _ in range(slots):
            self.slots.put(None)
        # Each NumPy or database call lets another thread in, and under load the switching would nearly
        # double a search's cost. So reads take turns; but none waits long behind a slow one.
        self.turn = threading.Lock()
        self._turn_began = 0.0

    def take_turn(self) -> bool:
        """False where the read that has it is a slow one."""
        if not self.turn.acquire(blocking=False):
            patience = self._turn_began + _LONGEST_TURN - monotonic()
            if patience <= 0 or not self.turn.acquire(timeout=patience):
                return False
        self._turn_began = monotonic()
        return True

    def run(self, request: HttpRequest, view: Callable[[Any], HttpResponseBase]) -> HttpResponseBase:
        ticket = _current.ticket = _Ticket(self, request)
        try:
            return view(request)
        finally:
            _current.ticket = None
            ticket.hand_in()


class _Ticket:
    """What one request holds: a slot and perhaps the turn, or else a place."""

    def __init__(self, admission: Admission, request: HttpRequest) -> None:
        self._admission, self._request = admission, request
        admission.slots.get()
        self._has_slot, self._has_place = True, False
        self._has_turn = request.method == "GET" and admission.take_turn()

    def step_aside(self) -> None:
        if not self._has_place:
            self._free_slot()
            self._admission.room.enter(_known_client(self._request))
            self._has_place = True

    def hand_in(self) -> None:
        self._free_slot()
        if self._has_place:
            self._admission.room.leave()

    def _free_slot(self) -> None:
        if self._has_slot:
            self._has_slot = False
            if self._has_turn:
                self._admission.turn.release()
            self._admission.slots.put(None)


class _Current(threading.local):
    ticket: _Ticket | None = None


_current = _Current()


def step_aside() -> None:
    """Call before a wait: the request swaps its slot for a place until it ends, or `Busy` is raised.

    Outside a web worker this does nothing.
    """
    if ticket := _current.ticket:
        ticket.step_aside()


def watch_for_writes(connection: Any, **signal: Any) -> None:
    """Make a request step aside before its first statement that could wait for a lock."""
    if _step_aside_to_write not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _step_aside_to_write)


def _step_aside_to_write(execute: Any, sql: Any, parameters: Any, many: bool, context: Any) -> Any:
    if context["connection"].in_atomic_block or str(sql).lstrip().startswith(_WRITES):
        step_aside()
    return execute(sql, parameters, many, context)


def _known_client(request: HttpRequest) -> str:
    """The account if it has been looked up, as no query can be made from here; or else the address."""
    user = vars(request).get("user")
    if isinstance(user, SimpleLazyObject):
        user = vars(request).get("_cached_user")
    return f"user {user.pk}" if user and user.is_authenticated else address_of(request)
