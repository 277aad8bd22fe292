"""A save that changes nothing makes no version."""

import pytest

from cards.models import Printing
from cards.services import delete_printing
from decks.models import Revision

DEFINITION = "format_version: 1\nslug: gulls\nname: Gulls\nformats: {open: {}, closed: {}}\n"
CARDS = [{"name": "Gull", "printings": [{"number": "1"}, {"number": "2"}]}, {"name": "Tern"}]


@pytest.fixture
def owner(api_as, user):
    return api_as(user)


@pytest.fixture
def deck(owner, make_game):
    make_game(DEFINITION, CARDS)
    made = owner.post("/api/v1/decks/", {"game": "gulls", "name": "Flock", "list": "2 Gull\n1 Tern"})
    return f"/api/v1/decks/{made.json()['id']}/"


def test_the_same_deck_again_gets_the_usual_answer_and_no_version(owner, deck):
    stored = owner.get(deck).json()
    answers = [
        owner.patch(deck, {}),
        owner.put(deck, stored),
        owner.patch(deck, {"name": " Flock ", "list": "1 Tern\n1 Gull\n1 Gull", "revision": 1}),
        owner.post(f"{deck}revisions/1/restore/"),
    ]
    assert [{"remarks": [], **each.json()} for each in answers] == [{"remarks": [], **stored}] * 4
    assert Revision.objects.count() == 1


@pytest.mark.parametrize(
    "change",
    [
        {"name": "Colony"},
        {"notes": "Loud"},
        {"visibility": "public"},
        {"format": "closed"},
        {"list": "2 Gull"},
    ],
    ids=str,
)
def test_any_one_change_makes_one_version(owner, deck, change):
    assert [owner.patch(deck, change).json()["revision"] for _ in range(2)] == [2, 2]
    assert owner.patch(deck, {**change, "revision": 1}).status_code == 409


def test_picking_art_is_a_change_and_losing_its_printing_is_none(owner, deck, staff):
    printing = Printing.objects.first()
    line = {"card": "gull", "quantity": 2, "printings": [{"id": printing.key, "quantity": 1}]}
    assert owner.patch(deck, {"cards": [line, {"card": "tern", "quantity": 1}]}).json()["revision"] == 2
    delete_printing(actor=staff, printing=printing)
    assert owner.put(deck, owner.get(deck).json()).json()["revision"] == 2


def test_the_history_page_says_when_a_restore_changed_nothing(client, user, owner, deck):
    client.force_login(user)
    for name in ("Colony", "Flock"):
        owner.patch(deck, {"name": name})
    page = client.post(f"{deck.removeprefix('/api/v1')}history/1/restore/", follow=True)
    assert "The deck is already as it was in version 1." in page.text
    assert Revision.objects.count() == 3
