"""Suggestions and the metagame, and whose decks they come from."""

import json
from datetime import UTC, datetime

import pytest

from accounts.actors import OPERATOR
from cards.services import save_card
from community.moderation import hide
from decks.models import Deck
from decks.services import update_deck
from metagame import usage_cache
from metagame.lessons import lesson_file
from tests.jobs.stand_in import StandIn
from tests.players.league import DEEP, GAME, PAGES, SEA, counts, crowd, deck
from tests.support import errors_of


def suggested(client, text, **more):
    return client.post(f"{GAME}suggest/", {"list": text, **more}).json()


def reasons(answer):
    return {each["card"]: each["reason"] for each in answer["results"]}


def shares(client, **asked):
    answer = client.get(f"{GAME}metagame/", asked).json()
    return answer["decks"], {each["card"]: each["decks"] for each in answer["cards"]}


def test_suggestions_are_what_the_leaders_decks_hold_with_true_reasons(api, league):
    crowd(SEA=5, DEEP=3, SKY=9)
    answer = suggested(api, "1 Orca\n2 Seal", limit=3)
    assert list(reasons(answer).items()) == [
        ("eel", "in 100% of this leader's decks"),
        ("crab", "in 62% of this leader's decks"),
        ("squid", "in 38% of this leader's decks"),
    ]
    assert (answer["basis"], answer["decks"], answer["results"][0]["zone"]) == ("decks", 17, "main")
    assert reasons(suggested(api, "2 Hawk", limit=3))["owl"] == "in 100% of decks with Hawk"
    assert (
        reasons(api.post(f"{GAME}suggest/", {"cards": [], "q": "type:chief"}).json())["eagle"]
        == "in 53% of decks"
    )


def test_a_suggestion_is_never_held_and_never_breaks_a_rule(api, api_as, staff, league):
    crowd(SEA=5, SKY=5)
    ban = {"name": "Ban", "starts_on": "2020-01-01", "banned": ["Rock"]}
    assert api_as(staff).post(f"{GAME}formats/standard/lists/", ban).status_code == 201
    save_card(actor=OPERATOR, game=league, card=league.cards.get(slug="squid"), given={"retired": True})
    assert set(reasons(suggested(api, "1 Orca\n1 Eel", limit=50))) == {"crab", "seal", "cafe"}
    assert suggested(api, SEA)["message"] == "No other card has room in this deck."


def test_with_few_decks_it_goes_by_likeness_and_says_so(api, league):
    crowd(SKY=2)
    answer = suggested(api, "1 Orca\n1 Crab", limit=3)
    assert (answer["basis"], "few public decks" in answer["message"]) == ("likeness", True)
    assert reasons(answer) == dict.fromkeys(["eel", "seal", "squid"], "like the deck's other cards")


def test_suggestions_can_keep_to_the_collection(mine, api):
    crowd(SEA=5)
    mine.put(f"{GAME}collection/", {"cards": {"seal": 1, "rock": 1, "owl": 2}})
    assert list(reasons(suggested(mine, "1 Orca", owned=True))) == ["seal", "rock"]
    for field, value in (("owned", True), ("limit", 0), ("limit", "3"), ("limit", 10**6), ("q", "nope:1")):
        assert list(errors_of(api.post(f"{GAME}suggest/", {"list": "1 Orca", field: value}))) == [field]


def test_one_accounts_copies_count_once(api, league):
    crowd(SEA=5)
    for _ in range(12):
        deck("spammer", DEEP)
    assert reasons(suggested(api, "1 Orca"))["squid"] == "in 17% of this leader's decks"
    assert shares(api) == (6, {"eel": 6, "seal": 6, "crab": 5, "squid": 1})


def test_only_public_legal_decks_are_in_any_figure(api, staff, league):
    crowd(SEA=5)
    before = (shares(api), suggested(api, "1 Orca"), api.get(f"{GAME}cards/squid/usage/").json())
    for visibility in ("private", "unlisted"):
        deck(visibility, DEEP, visibility=visibility)
    deck("careless", f"{DEEP}\n1 Rock")
    hide(actor=staff, subject=deck("spammer", DEEP), reason="Spam")
    regretted = deck("shy", DEEP)
    assert shares(api)[1]["squid"] == 1
    update_deck(actor=regretted.owner, deck=regretted, revision=None, visibility="private")
    assert (shares(api), suggested(api, "1 Orca"), api.get(f"{GAME}cards/squid/usage/").json()) == before


def test_repair_completes_a_deck_as_people_play_it(api, league):
    crowd(DEEP=5, SKY=2)
    assert counts(api.post(f"{GAME}repair/", {"list": "1 Orca"}).json()["cards"]) == {
        "orca": 1,
        **dict.fromkeys(["eel", "seal", "squid"], 2),
    }
    unbounded = api.post(f"{GAME}repair/", {"list": "1 Eagle", "format": "open"}).json()
    assert len(unbounded["changes"]) == 1  # and never at the cost of a change


def test_shares_by_format_and_period(api, league):
    for made, month in zip(crowd(SEA=2, DEEP=1, SKY=1), (1, 3, 3, 3), strict=True):
        Deck.objects.filter(pk=made.pk).update(updated_at=datetime(2024, month, 9, tzinfo=UTC))
    deck("casual", "5 Rock", format="open")
    answer = api.get(f"{GAME}metagame/?format=standard").json()
    assert [(each["cards"][0]["card"], each["share"]) for each in answer["leaders"]] == [
        ("orca", 0.75),
        ("eagle", 0.25),
    ]
    assert answer["cards"][0] == {"card": "eel", "name": "Eel", "decks": 3, "share": 0.75, "copies": 2}
    assert (answer["trend"]["starts"], answer["trend"]["series"][0]["shares"]) == (
        ["2024-01-01", "2024-03-01"],
        [1, 0.6667],
    )
    assert shares(api, since="2024-01-09", until="2024-01-09") == (1, {"crab": 1, "eel": 1, "seal": 1})
    assert (shares(api, format="open"), shares(api, q="clan:sky")[1].keys()) == (
        (1, {"rock": 1}),
        {"hawk", "owl", "wren"},
    )
    for asked in (
        {"since": "May"},
        {"format": "none"},
        {"top": "0"},
        {"since": "2025-01-01", "until": "2024-01-01"},
    ):
        assert api.get(f"{GAME}metagame/", asked).status_code == 400
        assert api.get(f"{PAGES}metagame/", {"source": asked.get("top", ""), **asked}).status_code == 400


def test_a_cards_share_its_partners_and_sorting_by_popularity(api, league):
    crowd(SEA=1, DEEP=3, SKY=1)
    usage = api.get(f"{GAME}cards/squid/usage/").json()
    assert (usage["decks"], usage["of"], [each["card"] for each in usage["played_with"]]) == (
        3,
        5,
        ["eel", "orca", "seal"],
    )
    popular = api.get(f"{GAME}cards/?ordering=-popularity&q=popularity>=60").json()["results"]
    assert [card["slug"] for card in popular] == ["eel", "orca", "seal", "squid"]
    assert "<b>60%</b> of 5 decks" in api.get(f"{PAGES}cards/squid/").text


@pytest.fixture
def worker(league, monkeypatch):
    """Any number of decks is too many to learn in a request."""
    monkeypatch.setattr(usage_cache, "_FEW_DECKS", 0)
    monkeypatch.setattr(usage_cache, "_REST", 0)
    return StandIn()


def test_many_decks_are_learnt_by_one_job_and_a_withdrawn_one_goes_at_once(api, worker, league):
    first, *_ = crowd(SEA=1, SKY=2)
    assert [api.get(f"{GAME}metagame/").json()["current"] for _ in range(2)] == [False, False]
    worker.work()
    assert (worker.done, shares(api)[0]) == (["Learning from decks"], 3)
    update_deck(actor=first.owner, deck=first, revision=None, visibility="private")
    crowd(DEEP=1)
    assert shares(api) == (2, {"hawk": 2, "owl": 2, "wren": 2})
    worker.work()
    assert shares(api)[1]["squid"] == 1


def test_a_damaged_lesson_is_learnt_again_and_a_deleted_games_goes(api, worker, league):
    crowd(SEA=1)
    for game in (league.pk, league.pk + 1):
        lesson_file(game).parent.mkdir(parents=True, exist_ok=True)
        lesson_file(game).write_bytes(b"PK\x03\x04 cut short")
    assert shares(api)[0] == 0
    usage_cache.learn_every_game(None)
    worker.work()
    assert (shares(api)[0], lesson_file(league.pk + 1).exists()) == (1, False)


def test_the_builder_lists_suggestions_and_what_is_not_owned(browser, mine):
    crowd(SEA=5)
    mine.put(f"{GAME}collection/", {"cards": {"orca": 1, "eel": 1, "crab": 2}})
    sent = {"cards": "orca:chief:1 eel:main:2", "suggest": "on", "owned": "on"}
    page = browser.post(f"{PAGES}build/step/", sent).text
    assert ("In 100% of this leader" in page, "found-crab" in page, "found-seal" in page) == (
        True,
        True,
        False,
    )
    assert "1 not owned" in page


def test_a_deck_with_no_leader_of_note_is_completed_with_ice(api, netrunner, command, shared_data, tmp_path):
    champions = json.loads((shared_data / "netrunner/decks/world-championships.json").read_bytes())
    bodies = [
        {
            "owner": f"p{n}",
            "cards": [{"card": each["identity"]}, *({"card": c, "quantity": q} for q, c in each["cards"])],
        }
        for n, each in enumerate(champions)
    ]
    (tmp_path / "decks.json").write_text(json.dumps(bodies))
    assert command("import_decks", "netrunner", tmp_path / "decks.json").code == 0
    types = dict(netrunner.cards.values_list("slug", "type"))
    for identity in ("Haas-Bioroid: Engineering the Future", "Jinteki: Restoring Humanity", "The Outfit"):
        [card] = netrunner.cards.filter(name__startswith=identity)
        fixed = api.post("/api/v1/games/netrunner/repair/", {"cards": [{"card": card.slug}]}).json()
        by_type = {
            kind: sum(n for c, n in counts(fixed["cards"]).items() if types[c] == kind)
            for kind in set(types.values())
        }
        assert (fixed["found"], by_type["ice"] >= 8, by_type["operation"] >= 4) == (True, True, True), by_type
