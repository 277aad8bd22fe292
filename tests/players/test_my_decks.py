"""Tags, favourites, card links, what sharing shows, and finding decks by a card."""

import pytest

from accounts.actors import OPERATOR
from cards.services import save_card
from tests.players.league import GAME, SEA, SKY, deck
from tests.support import PASSWORD, errors_of


def names(client, **asked):
    return [each["name"] for each in client.get("/api/v1/decks/", asked).json()["results"]]


def test_tags_are_private_and_make_no_version(mine, api, api_as, other_user):
    sent = {"game": "league", "name": "Tide", "visibility": "public", "tags": ["Fast, Élan", "fast", " "]}
    made = mine.post("/api/v1/decks/", sent).json()
    address = f"/api/v1/decks/{made['id']}/"
    assert (made["tags"], api.get(address).json()["tags"]) == (["Fast", "Élan"], [])
    assert [names(each, tag="élan") for each in (mine, api, api_as(other_user))] == [["Tide"], [], []]
    assert mine.patch(address, {"tags": ["Slow"]}).json()["revision"] == 1
    assert mine.patch(address, {"name": "Ebb"}).json()["tags"] == ["Slow"]
    for bad in (["x" * 41], list("abcdefghijklmnopqrstu")):
        assert "tags" in errors_of(mine.patch(address, {"tags": bad, "name": "Lost"}))
    assert names(mine) == ["Ebb"]


def test_favourites_are_private_and_never_outlast_a_decks_sharing(mine, api, api_as, other_user):
    decks = [deck(other_user, SEA, name, name) for name in ("public", "unlisted")]
    for each in decks * 2:
        assert mine.put(f"/api/v1/decks/{each.key}/favourite/").status_code == 204
    assert (names(mine, favourite="true"), names(api, favourite="true"), names(mine)) == (
        ["unlisted", "public"],
        [],
        ["public"],
    )
    assert [each.get(f"/api/v1/decks/{decks[0].key}/").json()["favourite"] for each in (mine, api)] == [
        True,
        False,
    ]
    api_as(other_user).patch(f"/api/v1/decks/{decks[1].key}/", {"visibility": "private"})
    mine.delete(f"/api/v1/decks/{decks[0].key}/favourite/")
    assert names(mine, favourite="true") == []


def test_a_card_in_the_notes_is_a_link_with_a_preview(client, user, league):
    save_card(actor=OPERATOR, game=league, given={"name": "Kraken", "reveal_at": "2100-01-01T00:00Z"})
    notes = "[[cafe]] [[<b>No]] [[Kraken]] `[[Owl]]` [[[Wren]] here](https://example.com) [[Hawk]](https://example.com)"
    page = client.get(f"/decks/{deck(user, SEA, notes=notes).key}/").text
    assert '<a href="/games/league/cards/cafe/">Café</a>' in page
    assert all(
        text in page for text in ("[[&lt;b&gt;No]]", "[[Kraken]]", "<code>[[Owl]]</code>", ">[Hawk]</a>")
    )
    assert page.count('class="card-link"') == 1


def test_a_deck_is_shared_without_its_earlier_versions(browser, mine, api, user):
    key = deck(user, SKY, visibility="private", notes="Bo always folds").key
    mine.patch(address := f"/api/v1/decks/{key}/", {"list": SEA, "notes": "Fair play"})
    assert "has 1 earlier" in " ".join(browser.get(f"/decks/{key}/").text.split())
    browser.post(f"/decks/{key}/share/", {"visibility": "public", "history": "kept"})
    for path in (f"{address}revisions/", f"{address}revisions/1/", f"/decks/{key}/history/"):
        assert not any(word in api.get(path).text for word in ("folds", "Hawk"))
    assert "Earlier versions are not shared." in api.get(f"/decks/{key}/history/").text
    assert (
        "folds" in browser.get(f"/decks/{key}/history/").text,
        mine.get(f"{address}revisions/").json()["count"],
    ) == (True, 3)
    assert mine.patch(address, {"share_history": True}).json()["revision"] == 3
    assert "folds" in api.get(f"{address}revisions/1/").text


def test_a_copy_is_made_once_and_after_signing_in(client, user, league):
    address = f"/decks/{deck('rival', SEA).key}/copy/"
    sign_in = client.post(address, {"attempt": "one"}).url
    made = client.post(sign_in, {"username": "player", "password": PASSWORD}, follow=True)
    assert made.redirect_chain[-1][0] == f"/decks/{user.decks.get().key}/"
    client.get(address)  # a link from elsewhere copies nothing
    assert (
        len({client.post(address, {"attempt": attempt}).url for attempt in ("one", "two", "two")})
        == user.decks.count()
        == 2
    )


@pytest.mark.parametrize("game", ["", "league"])
def test_decks_are_found_by_part_of_a_cards_name_and_an_exact_name_wins(api, league, game):
    save_card(actor=OPERATOR, game=league, given={"name": "Électric Eel", "type": "unit"})
    deck("a", "1 Eel", "Plain"), deck("b", "1 Électric Eel", "Electric")
    assert [names(api, game=game, card=card) for card in ("eel", "electr", "EE")] == [
        ["Plain"],
        ["Electric"],
        ["Electric", "Plain"],
    ]


def test_an_exact_name_wins_in_draw_odds(api, league):
    save_card(actor=OPERATOR, game=league, given={"name": "Eelgrass", "type": "unit"})

    def chance(query):
        sent = {"list": "1 Eel\n1 Eelgrass\n2 Rock", "drawn": 1, "wanted": [{"query": query}]}
        return api.post(f"{GAME}odds/", sent).json()["chance"]

    assert [chance(query) for query in ("eel", " Eel ", "ee", "name:eel")] == [0.25, 0.25, 0.5, 0.5]
