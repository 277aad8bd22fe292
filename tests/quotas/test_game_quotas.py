"""Games, cards, printings and images, at each door."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.actors import OPERATOR
from accounts.models import Tally
from cards.models import Game, Printing
from cards.quotas import IMAGE_BYTES as IMAGE_QUOTA
from cards.services import save_card
from tests.forms import filled
from tests.quotas.gulls import DEFINITION, GAME, IMAGE_BYTES, files_in, picture, refused_for, upload
from web.accounts.account_data import delete_account

CARDS = f"{GAME}cards/"
OTHER = DEFINITION.replace("gulls", "terns")


@pytest.fixture
def committing(django_capture_on_commit_callbacks):
    return lambda: django_capture_on_commit_callbacks(execute=True)


def originals(media):
    return files_in(media / "cards")


def test_a_game_past_the_quota_is_refused_until_one_is_deleted(owner, gulls, limit):
    limit(account_games=1)
    assert refused_for(owner.post("/api/v1/games/", {"yaml": OTHER})) == "account_games"
    assert refused_for(upload(owner, ["Auk"], game="auks", create=True)) == "account_games"
    preview = upload(owner, ["Auk"], game="auks", create=True, dry_run=True)
    assert "ACCOUNT_GAMES" in preview.text
    assert Game.objects.count() == 1
    owner.delete(GAME)
    assert owner.post("/api/v1/games/", {"yaml": OTHER}).status_code == 201


def test_a_refusal_names_the_limit_and_the_way_to_make_room(owner, gulls, limit):
    limit(account_cards=2)
    [error] = owner.post(CARDS, {"name": "Auk"}).json()["errors"]
    assert (error["code"], error["detail"]) == (
        "quota_exceeded",
        "Your account would have 3 cards; the limit is 2 (DECKWRIGHT_LIMIT_ACCOUNT_CARDS). "
        "Delete some cards, or a game.",
    )


def test_cards_are_counted_over_all_an_owners_games_at_every_door(
    owner, browser, gulls, make_game, user, limit
):
    make_game(OTHER, [{"name": "Skua"}], maintainer=user)
    limit(account_cards=4)
    assert "ACCOUNT_CARDS" in upload(owner, ["Auk", "Puffin"], dry_run=True).json()["problems"][0]["detail"]
    assert refused_for(upload(owner, ["Auk", "Puffin"])) == "account_cards"
    assert upload(owner, ["Gull", "Tern", "Auk"]).status_code == 200
    assert refused_for(owner.post(CARDS, {"name": "Puffin"})) == "account_cards"
    new = "/games/gulls/manage/new-card/"
    page = browser.post(new, filled(browser.get(new), name="Puffin"))
    assert "ACCOUNT_CARDS" in page.text
    assert filled(page)["name"] == ["Puffin"]
    assert gulls.cards.count() == 3


def test_an_undo_cannot_bring_back_more_cards_than_fit(owner, gulls, limit):
    owner.post(f"{GAME}releases/", {"name": "First"})
    owner.delete(f"{CARDS}tern/")
    number = owner.post(f"{GAME}releases/", {"name": "Cut"}).json()["number"]
    limit(account_cards=2)
    owner.post(CARDS, {"name": "Auk"})
    assert refused_for(owner.post(f"{GAME}releases/{number}/undo/", {})) == "account_cards"
    owner.delete(f"{CARDS}auk/")
    assert owner.post(f"{GAME}releases/{number}/undo/", {}).status_code == 201


def test_the_owner_is_charged_for_what_a_maintainer_adds(api_as, other_user, gulls, limit):
    gulls.maintainers.add(other_user)
    limit(account_cards=2)
    assert "The account of player would have 3 cards" in api_as(other_user).post(CARDS, {"name": "Auk"}).text


def test_staff_and_the_operator_pass_and_what_they_add_is_still_counted(owner, api_as, staff, gulls, limit):
    limit(account_cards=4)
    owner.post(CARDS, {"name": "Auk"})
    assert api_as(staff).post(CARDS, {"name": "Puffin"}).status_code == 201
    assert refused_for(owner.post(CARDS, {"name": "Skua"})) == "account_cards"
    assert api_as(staff).post(CARDS, {"name": "Skua"}).status_code == 201
    assert save_card(actor=OPERATOR, game=gulls, given={"name": "Shag"}).pk


def test_an_account_that_is_over_can_still_edit_shrink_and_delete(owner, gulls, limit):
    upload(owner, ["Gull", "Tern"], picture("Gull", 1), picture("Tern", 2))
    Tally.objects.all().delete()  # as after an upgrade
    limit(account_games=0, account_cards=1, account_printings=1, account_image_bytes=10)
    assert owner.patch(f"{CARDS}gull/", {"text": "Loud.", "printings": [{"number": "1"}]}).status_code == 200
    assert owner.patch(GAME, {"yaml": DEFINITION + "# More\n"}).status_code == 200
    assert upload(owner, ["Gull", "Tern"], picture("Tern", 3, IMAGE_BYTES - 1)).status_code == 200
    assert refused_for(upload(owner, ["Gull", "Tern"], picture("Tern", 4))) == "account_image_bytes"
    assert owner.delete(f"{CARDS}tern/").status_code == 204


def test_a_save_under_the_quota_counts_no_rows(owner, gulls):
    owner.post(CARDS, {"name": "Auk", "printings": [{"number": "1"}]})
    with CaptureQueriesContext(connection) as queries:
        assert owner.post(CARDS, {"name": "Puffin", "printings": [{"number": "2"}]}).status_code == 201
    assert not [each["sql"] for each in queries if "COUNT(" in each["sql"] and "owner_id" in each["sql"]]


def test_printings_are_bounded_for_a_card_and_for_an_account(owner, browser, gulls, limit):
    def with_printings(card, count):
        return owner.patch(f"{CARDS}{card}/", {"printings": [{"number": str(n)} for n in range(count)]})

    limit(card_printings=2, account_printings=3)
    assert refused_for(with_printings("gull", 3)) == "card_printings"
    assert with_printings("gull", 2).status_code == 200
    assert "CARD_PRINTINGS" in browser.post("/games/gulls/cards/gull/printings/", {"number": "9"}).text
    assert refused_for(with_printings("tern", 2)) == "account_printings"
    assert with_printings("tern", 1).status_code == 200
    assert refused_for(owner.post(f"{CARDS}tern/merge/", {"into": "gull"})) == "card_printings"
    assert Printing.objects.count() == 3


def test_images_past_the_quota_leave_no_file_at_any_door(owner, browser, gulls, media, limit):
    limit(account_image_bytes=IMAGE_BYTES + 10)
    both = [picture("Gull", 1), picture("Tern", 2)]
    assert refused_for(upload(owner, ["Gull", "Tern"], *both)) == "account_image_bytes"
    assert originals(media) == []
    assert upload(owner, ["Gull"], picture("Gull", 1)).status_code == 200
    stored, new = originals(media), "/games/gulls/manage/new-card/"
    page = browser.post(new, filled(browser.get(new), name="Auk", **{"printing-upload": picture("Auk", 3)}))
    assert "ACCOUNT_IMAGE_BYTES" in page.text
    icon = owner.put(f"{GAME}images/coin.png/", {"file": picture("coin", 4)}, format="multipart")
    assert refused_for(icon) == "account_image_bytes"
    assert (originals(media), gulls.cards.count(), gulls.images.count()) == (stored, 2, 0)


def test_an_image_on_two_printings_counts_once(owner, gulls, user, limit):
    limit(account_image_bytes=IMAGE_BYTES)
    upload(owner, ["Gull"], picture("Gull", 1))
    assert upload(owner, ["Tern"], picture("Tern", 1)).status_code == 200
    assert IMAGE_QUOTA.count(user) == IMAGE_BYTES


def test_replaced_images_are_kept_for_an_undo_until_their_room_is_needed(
    owner, gulls, media, limit, committing
):
    limit(account_image_bytes=3 * IMAGE_BYTES)
    kept = []
    for shade in range(5):
        with committing():
            assert upload(owner, ["Gull"], picture("Gull", shade)).status_code == 200
        kept.append(len(originals(media)))
    assert kept == [1, 2, 3, 1, 2]
    assert Printing.objects.get().image.read() == picture("Gull", 4).read()


def test_making_room_spares_what_another_accounts_undo_needs(
    owner, api_as, other_user, make_game, gulls, media, limit, committing
):
    make_game(OTHER, maintainer=other_user)
    limit(account_image_bytes=2 * IMAGE_BYTES)
    with committing():
        for shade in (0, 9):
            upload(api_as(other_user), ["Skua"], picture("Skua", shade), game="terns")
        for shade in range(3):
            upload(owner, ["Gull"], picture("Gull", shade))
    assert {path.read_bytes() for path in originals(media)} == {picture("", n).read() for n in (0, 2, 9)}


@pytest.mark.parametrize(
    ("name", "room"),
    [("account_games", 0), ("account_cards", 1), ("account_printings", 0), ("account_image_bytes", 10)],
)
def test_a_game_is_handed_only_to_an_account_with_room_for_it(owner, other_user, gulls, limit, name, room):
    upload(owner, ["Gull"], picture("Gull", 1))
    gulls.maintainers.add(other_user)
    limit(**{name: room})
    assert refused_for(owner.patch(f"{GAME}members/rival/", {"role": "owner"})) == name
    assert Game.objects.get().owner.username == "player"


def test_an_heir_takes_a_game_whatever_its_size_and_is_then_charged_for_it(
    api_as, user, other_user, make_game, gulls, limit
):
    make_game(OTHER, maintainer=other_user)
    limit(account_cards=2)
    heir = api_as(other_user)
    assert heir.post("/api/v1/games/terns/cards/", {"name": "Skua"}).status_code == 201
    gulls.maintainers.add(other_user)
    delete_account(actor=user)
    assert other_user.owned_games.count() == 2
    assert refused_for(heir.post("/api/v1/games/terns/cards/", {"name": "Auk"})) == "account_cards"
