"""Decks one step from a starter, sent through the API."""

from collections import Counter

from tests.playtest.bundled import starters


def changed(game, stem, changes=()):
    """A starter deck as the API takes it, with copies added or removed by card name."""
    copies = Counter({entry.card.name: entry.quantity for entry in starters(game)[stem][2].entries})
    copies.update(dict(changes))
    assert min(copies.values()) >= 0
    return [{"card": name, "quantity": count} for name, count in copies.items() if count]


def post(api, path, **body):
    response = api.post(f"/api/v1/{path}/", body, format="json")
    assert response.status_code in (200, 201), response.content
    return response.json()


def broken(api, game, cards, **body):
    """Each broken rule's message, by its id."""
    verdict = post(api, f"games/{game}/validate", cards=cards, **body)
    assert verdict["legal"] == (not verdict["violations"])
    return {violation["rule"]: violation["message"] for violation in verdict["violations"]}
