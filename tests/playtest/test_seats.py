"""Friends' seats: invitations, keys, and what each seat is shown."""

import json
import re

import pytest
from django.test import Client

from accounts.actors import OPERATOR
from authoring.games import update_game
from playtest import services, sessions
from playtest.models import Match
from tests.playtest.match_api import MATCHES, hand, start
from tests.support import errors_of
from web.accounts.account_data import data_of

FRIENDS = {"players": ["person", "friend"], "seed": 7}


class Seat:
    def __init__(self, api, match):
        self.api, self.address, self.key = api, f"{MATCHES}{match['id']}/", match["seat_key"]

    def look(self):
        return self.api.get(self.address, {"seat_key": self.key}).json()

    def play(self, action=None):
        body = {"action": action or self.look()["actions"][0]["id"]}
        return self.api.post(f"{self.address}actions/?seat_key={self.key}", body)


def join(api, match, **body):
    return api.post(f"{MATCHES}{match['id']}/join/", {"invitation": match["invitations"][0], **body})


@pytest.fixture
def pair(api, monsuno):
    match = start(api, **FRIENDS)
    return Seat(api, match), Seat(api, join(api, match).json())


def test_two_friends_play_to_the_end_each_seeing_only_their_own_hand(pair):
    while not (views := [seat.look() for seat in pair])[0]["outcome"]:
        active = views[0]["view"]["active"]
        for number, view in enumerate(views):
            assert (view["view"]["seat"], bool(view["actions"])) == (number, number == active)
            assert (hand(view, 1 - number)["cards"], view["seed"], "seat_key" in view) == ([], None, False)
        if views[0]["revision"] % 7 == 0:
            sessions._HELD.clear()  # as on another worker
        assert pair[active].play(views[active]["actions"][0]["id"]).status_code == 200
    assert views[0]["outcome"] == views[1]["outcome"]
    assert "chose its seed" in views[1]["notes"][0]


def test_an_invitation_works_once_and_only_the_starter_is_told_of_it(api, monsuno):
    match, other = start(api, **FRIENDS), start(api, **FRIENDS)
    assert (match["open_seats"], match["invitation_urls"][0].endswith(f"{match['invitations'][0]}/")) == (
        [1],
        True,
    )
    assert join(api, {**match, "invitations": other["invitations"]}).status_code == 403
    joined = join(api, match).json()
    assert (joined["view"]["seat"], "invitations" in joined, joined["open_seats"]) == (1, False, [])
    assert join(api, match).status_code == join(api, match, invitation=match["seat_key"]).status_code == 403
    assert api.get(f"{MATCHES}{match['id']}/revision/").json() == {"revision": 1}
    assert match["seat_key"] not in json.dumps(list(Match.objects.get(key=match["id"]).seats.values()))


def test_a_move_with_no_key_out_of_turn_stale_or_repeated_changes_nothing(api, pair):
    mover, waiter = pair if pair[0].look()["actions"] else pair[::-1]
    move, before = mover.look()["actions"][0]["id"], list(Match.objects.values())
    refused = [
        api.post(f"{mover.address}actions/", {"action": move}),
        api.post(f"{mover.address}actions/?seat_key=guess", {"action": move}),
        waiter.play(move),
        mover.play("1.cheat"),
        api.get(mover.address),
        api.delete(mover.address),
        api.delete(f"{mover.address}?seat_key={pair[1].key}"),
    ]
    assert [each.status_code for each in refused] == [404, 403, 409, 400, 404, 404, 403]
    assert list(Match.objects.values()) == before
    assert api.post(f"{mover.address}actions/", {"action": move}, HTTP_SEAT_KEY=mover.key).status_code == 200
    assert mover.play(move).status_code == 409
    assert api.delete(f"{mover.address}?seat_key={pair[0].key}").status_code == 204


def test_a_friend_brings_a_legal_deck_until_someone_has_moved(api, starters):
    match = start(api, **FRIENDS)
    assert "verdict" in join(api, match, deck={"list": "1 Lock"}).json()
    assert "Nobody" in join(api, match, deck={"list": "1 Nobody"}).text
    joined = join(api, match, deck=starters["Eklipse"].key).json()
    assert joined["decks"] == [match["decks"][0], "Eklipse Starter"]
    assert Seat(api, match).look()["view"]["seats"][1]["rows"][1] == joined["view"]["seats"][1]["rows"][1]
    begun = start(api, table=True, **FRIENDS)
    Seat(api, begun).play()
    assert join(api, begun, deck=starters["Eklipse"].key).status_code == 409
    assert join(api, begun).status_code == 200


def test_a_friend_plays_a_private_game_and_sees_nothing_else_of_it(api, api_as, monsuno, user, client):
    monsuno.maintainers.add(user)
    update_game(actor=OPERATOR, game=monsuno, public=False)
    match = start(api_as(user), **FRIENDS)
    client.post(match["invitation_urls"][0])
    page = client.get(f"/matches/{match['id']}/")
    assert (page.status_code, "/games/monsuno/" in page.text) == (200, False)
    assert client.get("/games/monsuno/cards/").status_code == 404
    monsuno.maintainers.remove(user)
    assert client.get(f"/matches/{match['id']}/").status_code == 404


def test_an_account_finds_its_seats_and_its_download_gives_no_hand_away(
    api, api_as, monsuno, user, other_user
):
    host, friend = api_as(user), api_as(other_user)
    match = start(host, **FRIENDS)
    join(friend, match)
    for client, account, seat in ((host, user, 0), (friend, other_user, 1)):
        assert [each["id"] for each in client.get(MATCHES).json()["results"]] == [match["id"]]
        assert client.get(f"{MATCHES}{match['id']}/").json()["view"]["seat"] == seat
        assert client.post(f"{MATCHES}{match['id']}/actions/", {"action": "1.recover"}).status_code == 403
        assert {"seed", "setup", "actions"}.isdisjoint(data_of(account)["matches"][0])


def test_two_seats_at_a_table_may_move_at_the_same_moment(api, monsuno):
    match = start(api, table=True, **FRIENDS)
    keys = match["seat_key"], join(api, match).json()["seat_key"]
    opened = [services.get_match(OPERATOR, match["id"], seat_key=key) for key in (*keys, keys[0])]
    draw = match["actions"][0]["id"]
    for each in opened[:2]:
        services.play_move(actor=OPERATOR, match=each, move=draw)
    with pytest.raises(services.Conflict):
        services.play_move(actor=OPERATOR, match=opened[2], move=draw)
    assert [len(hand(Seat(api, match).look(), 0)["cards"]), hand(Seat(api, match).look(), 1)["hidden"]] == [
        6,
        6,
    ]


def test_on_the_site_a_link_is_used_only_by_its_button_and_no_address_holds_a_key(client, monsuno):
    waiting = client.post("/games/monsuno/play/", {"player1": "friend"}, follow=True)
    address, link = waiting.redirect_chain[0][0], re.search('value="(http[^"]+)"', waiting.text)[1]
    assert "is for your friend" in client.post(link, follow=True).text
    friend, stranger = Client(), Client()
    assert "Take the seat" in stranger.get(link).text
    friend.post(link, {"attempt": "first-press"})
    friend.cookies.clear()  # a browser drops the answer to a first press
    assert friend.post(link, {"attempt": "first-press"})["Location"] == address
    assert (stranger.post(link, {"attempt": "other"}).status_code, stranger.get(address).status_code) == (
        403,
        404,
    )
    for browser, seat in ((client, 1), (friend, 2)):
        assert re.search(rf'area own[^>]*aria-label="Player {seat}"', browser.get(address).text)
        assert address in browser.get("/games/monsuno/play/").text
    assert address not in stranger.get("/games/monsuno/play/").text


def test_a_key_in_a_pages_address_is_swapped_for_a_cookie(api, client, pair):
    address = pair[1].address.removeprefix("/api/v1")
    answer = client.get(address, {"seat_key": pair[1].key})
    assert (answer["Location"], pair[1].key in str(answer.cookies)) == (address, False)
    assert pair[1].key not in client.get(address).text
    client.cookies["seats"] = answer.cookies["seats"].value.replace("1:", "0:", 1)
    assert client.get(address).status_code == 404


def test_a_launch_can_be_cancelled_until_it_is_paid(api, monsuno):
    match = start(api, seed=7)
    before, seat = match["view"]["seats"], Seat(api, {**match, "seat_key": ""})
    seat.play(next(each["id"] for each in match["actions"] if "launch" in each["id"]))
    paying = seat.play().json()
    assert (paying["actions"][-1]["label"], paying["actions"][-1]["pinned"]) == ("Cancel the launch", True)
    after = seat.play(paying["actions"][-1]["id"]).json()
    assert sorted(card["id"] for card in hand(after, 0)["cards"]) == sorted(
        card["id"] for card in hand(match, 0)["cards"]
    )
    assert (after["view"]["seats"][1], after["view"]["turn"]) == (before[1], match["view"]["turn"])


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"table": True, "players": ["person", "sensible"]}, "players"),
        ({"table": True, "players": ["person", *["friend"] * 4]}, "players"),
        ({"players": ["friend", "friend"]}, "players"),
        ({"table": True, "decks": [{"cards": []}]}, "decks"),
    ],
)
def test_a_match_that_cannot_be_played_says_why(api, monsuno, body, field):
    assert field in errors_of(api.post(MATCHES, {"game": "monsuno", **body}))
