"""What is rendered once is never shown stale, or to the wrong person."""

from datetime import timedelta

from deckwright.core.memo import ByteMemo

POND = "/api/v1/games/pond"


def test_the_home_page_follows_decks_cards_and_reveals(client, keeper, user, clock):
    deck = {"game": "pond", "name": "Fins", "list": "1 Pike", "visibility": "public"}
    address = f"/api/v1/decks/{keeper.post('/api/v1/decks/', deck).json()['id']}/"

    def home():
        return " ".join(client.get("/").text.split())

    assert ("Fins" in home(), "5 cards" in home()) == (True, True)
    keeper.patch(address, {"name": "Gills"})
    assert "Gills" in home()
    keeper.patch(f"{POND}/cards/pike/", {"reveal_at": (clock.now + timedelta(hours=1)).isoformat()})
    client.force_login(user)
    assert "5 cards" in home()
    client.logout()
    assert ("Gills" in home(), "4 cards" in home()) == (False, True)
    clock.wait(2)
    assert ("Gills" in home(), "5 cards" in home()) == (True, True)
    keeper.patch(address, {"visibility": "unlisted"})
    assert "Gills" not in home()
    keeper.patch(f"{POND}/", {"public": False})
    assert "Pond" not in home()


def test_a_decks_page_follows_its_saves_and_its_game_and_keeps_its_owners_parts_apart(client, keeper, user):
    deck = {"game": "pond", "list": "1 Pike", "visibility": "public", "tags": ["secretive"]}
    key = keeper.post("/api/v1/decks/", deck).json()["id"]
    page = f"/decks/{key}/"
    client.force_login(user)
    assert "secretive" in client.get(page).text
    client.logout()
    assert "secretive" not in client.get(page).text
    keeper.patch(f"/api/v1/decks/{key}/", {"notes": "Swim fast."})
    assert "Swim fast." in client.get(page).text
    keeper.post(f"{POND}/formats/open/lists/", {"name": "A", "starts_on": "2020-01-01", "banned": ["Pike"]})
    assert "Not legal" in client.get(page).text
    assert (
        "Not legal" not in client.get(f"{page}?on=2019-01-01").text.partition("<h1>")[2].partition("</p>")[0]
    )
    keeper.patch(f"/api/v1/decks/{key}/", {"visibility": "private"})
    assert client.get(page).status_code == 404


def test_a_byte_memo_stays_within_its_size_and_keeps_what_is_used():
    memo = ByteMemo(35_000)
    for number in range(10):
        memo.get(number, lambda: bytes(10_000))
        memo.held(0)
    assert [number for number in range(10) if memo.held(number)] == [0, 8, 9]
    assert memo.get("huge", lambda: bytes(50_000)) == bytes(50_000)
    assert memo.held("huge") is None
