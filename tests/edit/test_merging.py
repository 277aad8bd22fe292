import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.actors import OPERATOR
from cards.catalogue_cache import open_catalogue
from cards.models import Card
from cards.rulings import save_ruling
from cards.services import save_card
from cards.translations import save_translation
from deckwright.catalogue.names import candidates
from tests.forms import filled
from tests.identity.reef import DEFINITION, GAME, held
from tests.support import errors_of

MERGE, PAGE = f"{GAME}cards/e2/merge/", "/games/reef/cards/e2/merge/"
RULES = f"""{DEFINITION}\
      - {{id: by-slug, where: "slug:e2", max: 2, severity: warning}}
      - {{id: by-name, where: "name:giant", max: 9}}
"""
CARDS = [
    {"name": "Moray", "text": "Bite.", "printings": [{"number": "1"}]},
    {"name": "Giant Eel", "slug": "e2", "text": "Shock.", "printings": [{"number": "1", "artist": "Ann"}]},
    {"name": "Crab", "related": ["e2"]},
]


@pytest.fixture
def reef(make_game, user):
    return make_game(RULES, CARDS, maintainer=user)


@pytest.fixture
def keeper(api_as, user, reef):
    return api_as(user)


@pytest.fixture
def player(api_as, other_user):
    return api_as(other_user)


@pytest.fixture
def deck(reef, player):
    """Legal with two of each, and so one over the limit once they are one card."""
    art = [{"id": reef.cards.get(slug="e2").printings.get().key, "quantity": 1}]
    cards = [{"card": "moray", "quantity": 2}, {"card": "e2", "quantity": 2, "printings": art}]
    return f"/api/v1/decks/{player.post('/api/v1/decks/', {'game': 'reef', 'cards': cards}).json()['id']}/"


def read(keeper, text):
    return held(
        keeper.post(f"{GAME}read-deck/", {"file": SimpleUploadedFile("a.txt", text)}, format="multipart")
    )


def merge(keeper, **body):
    answer = keeper.post(MERGE, {"into": "Moray", **body})
    assert answer.status_code == 200, answer.content
    return answer.json()


def test_a_preview_says_what_the_merge_then_does_and_changes_nothing(keeper, player, deck):
    before = keeper.get(f"{GAME}cards/").json(), player.get(deck).json()
    preview = merge(keeper, dry_run=True)
    assert (keeper.get(f"{GAME}cards/").json(), player.get(deck).json()) == before
    assert [preview[key] for key in ("decks", "made_illegal", "printings", "related")] == [1, 1, 1, 1]
    assert {"field": "Text", "merged": "Shock.", "kept": "Bite."} in preview["dropped"]
    assert merge(keeper) == preview | {"applied": True}


def test_a_deck_adds_up_its_copies_keeps_its_art_and_is_judged_anew(keeper, player, deck):
    [art] = player.get(deck).json()["cards"][0]["printings"]
    assert player.get("/api/v1/decks/", {"legal": "true"}).json()["count"] == 1
    merge(keeper)
    after = player.get(deck)
    assert held(after) == [("moray", "main", 4)]
    assert (after.json()["cards"][0]["printings"], after.json()["revision"]) == ([art], 2)
    assert player.get("/api/v1/decks/", {"legal": "true"}).json()["count"] == 0


def test_an_earlier_version_reads_and_restores_with_the_card_that_stays(keeper, player, deck):
    player.patch(deck, {"cards": [{"card": "crab"}], "revision": 1})
    assert merge(keeper)["decks"] == 0
    assert held(player.get(f"{deck}revisions/1/")) == [("moray", "main", 4)]
    assert held(player.post(f"{deck}revisions/1/restore/")) == [("moray", "main", 4)]


def test_the_old_slug_and_the_old_name_still_lead_to_it(keeper):
    merge(keeper)
    assert keeper.get(f"{GAME}cards/e2/", follow=True).json()["slug"] == "moray"
    assert read(keeper, b"2 Giant Eel\n1 Moray") == [("moray", "main", 3)]
    assert "cannot be merged into itself" in errors_of(keeper.post(MERGE, {"into": "moray"}))["into"]


def test_a_namesakes_numbered_slug_does_not_swallow_a_count(keeper, reef):
    save_card(actor=OPERATOR, game=reef, given={"name": "Hermit", "slug": "crab-2"})
    keeper.post(f"{GAME}cards/crab-2/merge/", {"into": "crab"})
    catalogue = open_catalogue(OPERATOR, "reef")
    assert [len(candidates(catalogue, text)) for text in ("Crab 2", "Crab (2)", "Hermit")] == [0, 1, 1]


def test_a_rule_by_slug_follows_and_one_by_name_is_warned_of(keeper):
    [warning] = merge(keeper)["warnings"]
    assert "“by-name”" in warning["detail"]
    verdict = keeper.post(f"{GAME}validate/", {"cards": [{"card": "moray", "quantity": 3}]}).json()
    assert [each["rule"] for each in verdict["warnings"]] == ["by-slug"]


def test_its_parts_move_and_the_survivors_own_win(keeper, reef):
    moray, eel = reef.cards.get(slug="moray"), reef.cards.get(slug="e2")
    for card, text in ((moray, "Same."), (eel, "Same."), (eel, "Other.")):
        save_ruling(actor=OPERATOR, card=card, given={"text": text})
    for card, language, name in ((moray, "de", "Muräne"), (eel, "de", "Aal"), (eel, "fr", "Anguille")):
        save_translation(actor=OPERATOR, card=card, language=language, given={"name": name})
    save_card(actor=OPERATOR, game=reef, given={"related": ["crab", "moray"]}, card=eel)
    merge(keeper)
    assert sorted(moray.rulings.values_list("text", flat=True)) == ["Other.", "Same."]
    assert list(moray.translations.values_list("name", flat=True)) == ["Muräne", "Anguille"]
    cards = {card["slug"]: card for card in keeper.get(f"{GAME}cards/").json()["results"]}
    assert (cards["moray"]["related"], cards["crab"]["related"]) == (["crab"], ["moray"])
    assert [each["artist"] for each in cards["moray"]["printings"]] == ["", "Ann"]


def test_lists_groups_and_pools_follow_and_no_ban_is_lifted(keeper, reef):
    moray, eel, format = reef.cards.get(slug="moray"), reef.cards.get(slug="e2"), reef.formats.get()
    both, one = (reef.restriction_lists.create(format=format, slug=name, name=name) for name in ("a", "b"))
    both.entries.create(card=moray, limit=2, points=1)
    both.entries.create(card=eel, limit=0)
    one.entries.create(card=eel, restricted=True)
    group = one.groups.create()
    for card in (moray, eel):
        group.members.create(card=card)
    reef.pools.create(format=format, slug="p", name="p").cards.add(eel)
    outcome = merge(keeper)
    assert (outcome["lists"], outcome["pools"]) == (["a", "b"], ["p"])
    entries = moray.list_entries.order_by("restriction_list").values_list("limit", "points", "restricted")
    assert list(entries) == [(0, 1, False), (None, None, True)]
    assert (group.members.get().card, moray.pools.count()) == (moray, 1)


def test_every_table_that_points_at_a_card_has_been_thought_of():
    """A new one needs its place in `merge_cards`, or a merge would delete its rows."""
    pointing = {
        model._meta.label
        for model in apps.get_models(include_auto_created=True)
        if any(field.related_model is Card for field in model._meta.concrete_fields)
    }
    assert pointing == {
        *("cards.Card_related", "cards.FormerSlug", "cards.Printing", "cards.Ruling", "cards.Translation"),
        *("cards.Change", "cards.DeletedCard", "decks.Entry", "ownership.OwnedCard"),
        *("validation.CardPool_cards", "validation.GroupMember", "validation.ListEntry"),
    }


def test_a_public_card_is_not_merged_into_a_hidden_one(keeper, reef):
    save_card(actor=OPERATOR, game=reef, given={"reveal_at": "2999-01-01"}, card=reef.cards.get(slug="moray"))
    assert "still hidden" in errors_of(keeper.post(MERGE, {"into": "moray"}))["into"]
    assert "Did you mean" in errors_of(keeper.post(MERGE, {"into": "Crob"}))["into"]


def test_the_page_merges_only_what_it_previewed_and_only_once(client, user, reef, deck):
    client.force_login(user)
    preview = client.get(PAGE, {"into": "moray"})
    assert "1 would stop being legal" in preview.text
    save_card(actor=OPERATOR, game=reef, given={"text": "New."}, card=reef.cards.get(slug="e2"))
    again = client.post(PAGE, filled(preview))
    assert "Nothing was merged" in again.text
    assert [client.post(PAGE, filled(again)).url for _ in range(2)] == ["/games/reef/cards/moray/"] * 2
    assert reef.cards.count() == 2


def test_forms_opened_before_a_merge_do_not_act_on_the_survivor(client, user, keeper, reef):
    client.force_login(user)
    edit, remove = "/games/reef/cards/e2/edit/", "/games/reef/cards/e2/remove/"
    typed, deleting = (
        filled(client.get(edit), attribute_cost="3"),
        filled(client.get(remove), action="delete"),
    )
    merge(keeper)
    assert "has been merged" in client.post(edit, typed).text
    client.post(remove, deleting)
    assert reef.cards.get(slug="moray").attributes == {}


def test_the_admin_leads_two_ticked_cards_to_the_preview(client, staff, reef):
    client.force_login(staff)
    ticked = {
        "action": "merge",
        "_selected_action": list(reef.cards.order_by("pk").values_list("pk", flat=True)),
    }
    assert "Tick two cards" in client.post("/admin/cards/card/", ticked, follow=True).text
    ticked["_selected_action"].pop()
    assert "Stays: Moray" in client.post("/admin/cards/card/", ticked, follow=True).text
