"""A collection: keeping it, searching by it, and its files."""

import io

import openpyxl
import pytest

from accounts.actors import OPERATOR
from authoring.merging import merge_cards
from cards.services import save_card
from deckwright.core.limits import LIMITS
from tests.forms import filled
from tests.players.league import GAME, PAGES, SEA, SKY, counts, crowd, deck, send_file
from tests.support import errors_of

OWN, IMPORT = f"{GAME}collection/", f"{GAME}collection/import/"


def found(client, query):
    return [card["slug"] for card in client.get(f"{GAME}cards/", {"q": query}).json()["results"]]


def held(client):
    return {key: client.get(OWN).json()[key] for key in ("sets", "cards", "printings")}


def printing(league, slug, code):
    return league.cards.get(slug=slug).printings.get(set__code=code).key


def test_boxes_and_further_copies_add_up_in_a_search(mine):
    assert held(mine) == {"sets": {}, "cards": {}, "printings": {}}
    saved = mine.put(OWN, {"sets": {"core": 2}, "cards": {"Eel": 1, "cafe": 3, "owl": 0}}).json()
    assert (saved["sets"], saved["cards"], saved["copies"]) == ({"core": 2}, {"cafe": 3, "eel": 1}, 20)
    assert found(mine, "owned=3") == ["cafe", "eel"]
    assert found(mine, "owned=0") == found(mine, "-has:owned") == ["owl", "seal", "squid", "wren"]
    assert mine.get(f"{GAME}cards/?owned__gt=0&ordering=-owned").json()["results"][0]["slug"] == "crab"
    mine.put(OWN, {"sets": {"deep": 1}, "cards": {}})
    assert found(mine, "owned>0") == ["eel", "seal", "squid"]


def test_a_collection_is_its_owners_alone_and_in_no_cache(mine, api, api_as, other_user):
    mine.put(OWN, {"sets": {"core": 1}})
    answer = mine.get(f"{GAME}cards/?q=%6fwned>0")
    assert (answer.json()["count"], answer["Cache-Control"], "ETag" in answer) == (
        6,
        "private, no-store",
        False,
    )
    assert found(api_as(other_user), "owned>0") == []
    assert api.get(OWN).status_code == 401
    assert "Sign in" in api.get(f"{GAME}cards/?q=owned>0").json()["errors"][0]["detail"]
    assert api.get(f"{GAME}cards/?owned=1").json()["count"] == 11  # as in release 1.0


def test_a_games_own_attribute_keeps_its_name(make_game, api):
    text = "format_version: 1\nslug: mine\nname: Mine\nattributes: {owned: {type: number}}\n"
    make_game(text, [{"name": "Hut", "attributes": {"owned": 2}}])
    assert api.get("/api/v1/games/mine/cards/?q=owned>1").json()["count"] == 1


def test_printings_are_some_of_a_cards_copies(mine, league):
    deep, core = printing(league, "eel", "deep"), printing(league, "eel", "core")
    mine.patch(OWN, {"cards": {"eel": 1}})
    assert mine.patch(OWN, {"printings": {"eel": {deep: 2}}}).json()["cards"] == {"eel": 3}
    assert mine.put(OWN, {"cards": {"eel": 5}}).json()["printings"] == {"eel": {deep: 2}}
    assert mine.patch(OWN, {"cards": {"eel": 1}}).json()["printings"] == {"eel": {deep: 1}}
    refused = mine.put(OWN, {"cards": {"eel": 1}, "printings": {"eel": {deep: 1, core: 1}}})
    assert "add up to 2" in errors_of(refused)["printings.eel"]


def test_every_bad_number_is_named_and_nothing_changes(mine):
    before = mine.put(OWN, {"cards": {"eel": 1}}).json()
    sent = {"sets": {"cor": 1, "deep": -1}, "cards": {"Crabb": 1, "owl": 1.5, "wren": True, "rock": 10**9}}
    errors = errors_of(mine.put(OWN, sent))
    assert list(errors) == ["sets.cor", "sets.deep", "cards.Crabb", "cards.owl", "cards.wren", "cards.rock"]
    assert ("“core”" in errors["sets.cor"], "“Crab”" in errors["cards.Crabb"]) == (True, True)
    assert list(errors_of(mine.put(OWN, {"sets": []}))) == list(errors_of(mine.put(OWN, {}))) == ["sets"]
    assert mine.put(OWN, {"cards": {}, "revision": before["revision"] - 1}).status_code == 409
    assert mine.put(OWN, {"cards": {"eel": 1}}).json() == before == mine.get(OWN).json()


def test_a_collection_follows_renames_and_merges_and_keeps_what_is_hidden(mine, league):
    mine.put(OWN, {"cards": {"crab": 1, "eel": 2, "owl": 1, "wren": 1}})
    cards = {card.slug: card for card in league.cards.all()}
    save_card(actor=OPERATOR, game=league, card=cards["owl"], given={"slug": "barn-owl"})
    merge_cards(actor=OPERATOR, merged=cards["crab"], kept=cards["eel"])
    save_card(actor=OPERATOR, game=league, card=cards["wren"], given={"reveal_at": "2100-01-01T00:00Z"})
    assert held(mine)["cards"] == {"eel": 3, "barn-owl": 1}
    mine.put(OWN, {"cards": {}})
    save_card(actor=OPERATOR, game=league, card=cards["wren"], given={"reveal_at": None})
    assert held(mine)["cards"] == {"wren": 1}


def test_the_quota_counts_different_cards(mine, monkeypatch):
    monkeypatch.setattr(LIMITS, "account_owned_cards", 2)
    assert mine.put(OWN, {"cards": {"eel": 9, "owl": 9}}).status_code == 200
    assert "ACCOUNT_OWNED_CARDS" in mine.patch(OWN, {"cards": {"crab": 1}}).text
    assert mine.put(OWN, {"cards": {"crab": 1, "wren": 1}}).status_code == 200


@pytest.mark.parametrize(
    "content",
    [
        "Count,Tradelist Count,Name,Edition,Card Number,Foil\n2,0,Eel,deep,3,\n1,0,Café,,,foil\n",
        '"sep=,"\r\nFolder Name,Quantity,Card Name,Set Code,Price\r\nA,1,Eel,deep,1.5\r\nB,1,eel,deep,1\r\n'
        "A,1,Cafe,,0\r\nA,0,Owl,,0\r\n",
        "Anzahl;Name;Set\n2,0;Eel;deep\n1;Café;\n;Total;\n".encode("cp1252"),
        "Quantity\tName\tSet\n2\tEel\tdeep\n1\tCafé\t\n".encode("utf-16"),
        "2 Eel (deep) 3\n1x Café",
    ],
)
def test_an_apps_file_replaces_the_collection_and_a_second_time_changes_nothing(mine, league, content):
    mine.put(OWN, {"sets": {"high": 1}, "cards": {"owl": 1}})
    first = send_file(mine, IMPORT, content).json()
    printings = {"eel": {printing(league, "eel", "deep"): 2}}
    assert held(mine) == {"sets": {}, "cards": {"cafe": 1, "eel": 2}, "printings": printings}
    assert send_file(mine, IMPORT, content).json()["revision"] == first["revision"]
    assert send_file(mine, IMPORT, content, add=True).json()["cards"] == {"cafe": 2, "eel": 4}


def test_a_workbook_is_read_too(mine):
    book = openpyxl.Workbook()
    for row in (["My cards"], [], ["Name", "Qty"], ["Crab", 3]):
        book.active.append(row)
    book.save(content := io.BytesIO())
    assert send_file(mine, IMPORT, content.getvalue()).json()["cards"] == {"crab": 3}


def test_unknown_rows_stop_an_import_unless_they_may_be_skipped(mine):
    content = "Name,Count\nCrab,1\nKraken,2\nEeel,1\n"
    errors = send_file(mine, IMPORT, content).json()["errors"]
    assert [(each["line"], each.get("suggestions", [""])[0]) for each in errors][1] == (4, "Eel")
    assert send_file(mine, IMPORT, content, skip_unknown=True, dry_run=True).json()["skipped_rows"] == 2
    assert "not a whole number" in send_file(mine, IMPORT, f"{content}Owl,x\n", skip_unknown=True).text
    assert "No row names a card" in send_file(mine, IMPORT, "Name,Count\nKraken,2\n", skip_unknown=True).text
    assert held(mine)["cards"] == {}
    assert send_file(mine, IMPORT, content, skip_unknown=True).json()["cards"] == {"crab": 1}


def test_both_exports_import_back(mine, league):
    save_card(actor=OPERATOR, game=league, given={"name": "=1+1, really", "type": "unit"})
    printings = {"eel": {printing(league, "eel", "core"): 1}}
    sent = {"sets": {"core": 2, "deep": 1}, "cards": {"1-1-really": 1, "eel": 3}, "printings": printings}
    copies = mine.put(OWN, sent).json()["copies"]
    boxed, opened = (mine.get(f"{OWN}export/?as={kind}").content for kind in ("csv", "cards"))
    assert b"'=1+1" in boxed
    flat = send_file(mine, IMPORT, opened).json()
    assert (flat["sets"], flat["copies"], flat["cards"]["eel"], flat["remarks"]) == ({}, copies, 7, [])
    assert send_file(mine, IMPORT, boxed).json()["remarks"] == []
    assert held(mine) == sent


def test_a_deck_shows_what_is_missing_and_what_to_buy(mine):
    mine.put(OWN, {"sets": {"core": 1}})
    missing = mine.post(f"{GAME}missing/", {"list": f"{SEA}\n1 Café\nMaybe\n2 Owl"}).json()
    assert [(each["card"], each["missing"]) for each in missing["cards"]] == [
        ("cafe", 1),
        ("eel", 1),
        ("seal", 2),
    ]
    stored = {"deck": deck("rival", f"{SEA}\n1 Café").key}
    bought = mine.post(f"{GAME}buy/", stored).json()
    assert bought["message"] == "1 card is in no box on offer. 1 box completes the rest; no fewer can."
    assert [(each["set"], counts(each["cards"])) for each in bought["purchases"]] == [
        ("deep", {"eel": 1, "seal": 2})
    ]
    instead = mine.post(f"{GAME}buy/", {**stored, "without": ["deep"]}).json()
    assert (instead["purchases"][0]["set"], len(instead["singles"])) == ("core", 2)
    assert mine.post(f"{GAME}buy/", {"deck": deck("rival", SEA, visibility="private").key}).status_code == 404


def test_decks_i_can_build_are_public_and_legal_with_the_fewest_missing_first(mine, user):
    crowd(SKY=1, SEA=1, DEEP=1)
    deck(user, SEA, "Private", "private")
    deck("rival", SEA, "Unlisted", "unlisted")
    deck("rival", "1 Orca", "Illegal")

    def ranked(**asked):
        return [
            (each["name"], each["missing"]) for each in mine.get(f"{GAME}buildable/", asked).json()["results"]
        ]

    mine.put(OWN, {"sets": {"core": 1}})
    assert ranked() == [("SEA", 3), ("SKY", 4), ("DEEP", 5)]
    mine.patch(OWN, {"sets": {"high": 1}})
    assert (ranked(missing=0), ranked(page=2, page_size=1), ranked(format="open")) == (
        [("SKY", 0)],
        [("SEA", 3)],
        [],
    )


def test_repair_keeps_to_the_collection(mine, api):
    mine.put(OWN, {"sets": {"core": 1}, "cards": {"cafe": 2}})
    fixed = mine.post(f"{GAME}repair/", {"list": SEA, "owned": True}).json()
    assert counts(fixed["cards"]) == {"orca": 1, "cafe": 2, "crab": 2, "eel": 1, "rock": 1}
    assert (fixed["message"], fixed["optimal"]) == ("6 changes make the deck legal from your cards.", True)
    borrowed = mine.post(f"{GAME}repair/", {"list": SEA, "owned": True, "locked": ["seal"]}).json()
    assert (counts(borrowed["cards"])["seal"], len(borrowed["changes"])) == (2, 2)
    mine.put(OWN, {"sets": {"core": 1}})
    assert (
        "no change within your collection" in mine.post(f"{GAME}repair/", {"list": SEA, "owned": True}).text
    )
    assert "owned" in errors_of(api.post(f"{GAME}repair/", {"list": SEA, "owned": True}))
    assert "owned" in errors_of(mine.post(f"{GAME}repair/", {"list": SEA, "owned": "yes"}))


def test_pages_work_with_no_script_and_an_old_page_undoes_nothing(browser, mine):
    old = filled(browser.get(f"{PAGES}collection/"), **{"set:core": 2})
    mine.patch(OWN, {"sets": {"deep": 1}})
    browser.post(f"{PAGES}collection/count/", old)
    assert held(mine)["sets"] == {"core": 2, "deep": 1}
    assert "whole number" in browser.post(f"{PAGES}collection/count/", {"card:eel": "-1"}).text
    assert "You own 22 copies of 8 of the 11 cards." in browser.get(f"{PAGES}collection/cards/?q=eel").text


def test_the_import_page_previews_and_adds_only_once(browser, mine):
    address = f"{PAGES}collection/import/"
    preview = browser.post(address, filled(browser.get(address), pasted="2 Crab", how="add"))
    assert ("you will own 2" in preview.text, held(mine)["cards"]) == (True, {})
    sent = filled(preview, action="import")
    assert browser.post(address, sent).status_code == 302
    assert "nothing more was done" in browser.post(address, sent).text
    assert held(mine)["cards"] == {"crab": 2}


def test_one_press_makes_a_deck_from_my_cards_and_a_second_makes_no_other(browser, mine, user):
    champion = deck("champion", SKY, "Champion")
    mine.put(OWN, {"sets": {"core": 2}, "cards": {"owl": 2}})
    made = {browser.post(f"/decks/{champion.key}/from-my-cards/", {"attempt": "a"}).url for _ in range(2)}
    own = user.decks.get()
    assert (made, own.visibility, own.was_legal) == ({f"/decks/{own.key}/"}, "private", True)
    assert "Out: 2 × Wren. In: 2 × Rock." in browser.get(f"/decks/{own.key}/").text


def test_an_account_downloads_its_collection(browser, mine):
    mine.put(OWN, {"sets": {"core": 1}, "cards": {"eel": 2}})
    [collection] = browser.get("/accounts/data/").json()["collections"]
    assert collection == {"game": "league", **held(mine)}
