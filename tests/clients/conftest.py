from datetime import UTC, datetime, timedelta

import pytest

from cards.services import save_card, save_set

POND = """
format_version: 1
slug: pond
name: Pond
card_types: [fish, frog]
attributes:
  cost: {type: number}
  depth: {type: choice, choices: [shallow, deep]}
  traits: {type: list}
  finish: {type: choice, per_printing: true}
choices: {wind: {options: [north, south], required: false}}
nicknames: {Smokey: "Ele Scovak: Cynosure of the Net"}
formats: {open: {}, strict: {}}
"""
NAMES = ("Self-modifying Carp", "Ele Scovak: Cynosure of the Net", "Pike", "Éclair Eel", "Hard-Hitting Newt")


@pytest.fixture
def pond(make_game, user):
    cards = [
        {"name": name, "type": "fish", "attributes": {"cost": cost}, "printings": [{"set": "core"}]}
        for cost, name in enumerate(NAMES)
    ]
    game = make_game(POND, maintainer=user)
    save_set(actor=user, game=game, code="core", name="Core", released_on=None)
    for card in cards:
        save_card(actor=user, game=game, given=card)
    return game


@pytest.fixture
def keeper(pond, user, api_as):
    """The client of the pond's maintainer, who is not staff."""
    return api_as(user)


@pytest.fixture
def clock(monkeypatch):
    """`clock.now` is the site's time, which `clock.wait(hours)` moves on."""

    class Clock:
        now = datetime.now(UTC)

        def wait(self, hours):
            self.now += timedelta(hours=hours)

    stopped = Clock()
    monkeypatch.setattr("time.time", lambda: stopped.now.timestamp())
    monkeypatch.setattr("django.utils.timezone.now", lambda: stopped.now)
    return stopped
