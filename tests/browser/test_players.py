"""Collections, suggestions, the metagame, events and filing decks, as players use them."""

from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from decks.models import Deck
from tests.browser.builder import PHONE, button, copies, held_back, settled, verdict
from tests.players.league import PAGES, SEA, SKY, crowd, deck

pytestmark = pytest.mark.usefixtures("league")


def link(page, name):
    return page.get_by_role("link", name=name, exact=True).first


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]


def test_from_ticking_boxes_to_a_deck_of_my_own_cards(new_page, user, assert_accessible, expected_errors):
    expected_errors.append("ERR_FAILED")
    crowd(SEA=1, SKY=1)
    page = new_page(user, **PHONE)

    def check(text):
        expect(page.get_by_text(text).first).to_be_visible()
        assert_accessible(page)
        assert fits(page)

    page.goto(f"{PAGES}collection/")
    page.route("**/collection/count/", lambda route: route.abort(), times=1)
    page.get_by_role("checkbox", name="core").check()
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    with held_back(page, "**/collection/count/"):
        button(page, "One more: Boxes of core").dblclick()
        button(page, "One fewer: Boxes of core").tap()
    expect(page.get_by_text("You own 16 copies of 6 of the 11 cards.")).to_be_visible()
    check("Tick all")
    link(page, "Single cards").tap()
    page.get_by_text("By printing").tap()
    page.get_by_role("button", name="One more: Eel, deep").tap()
    expect(page.get_by_label("Single copies of Eel", exact=True)).to_have_value("1")
    check("By printing")
    link(page, "Import").tap()
    page.get_by_label("File").set_input_files(
        {"name": "mine.csv", "mimeType": "text/csv", "buffer": b"Name,Count\nSeal,1\n"}
    )
    page.get_by_label("More cards to add").check()
    button(page, "Check it").tap()
    check("you will own 18")
    button(page, "Import").dblclick()
    expect(page.get_by_text("You own 18 copies")).to_be_visible()
    link(page, "Decks I can build").tap()
    expect(page.locator(".deck-list .warn")).to_have_text(["1 copy missing", "4 copies missing"])
    check("Decks I can build")
    link(page, "SEA").tap()
    check("1 copy is missing")
    link(page, "What to buy").tap()
    expect(page.get_by_role("heading", name="1 × deep")).to_be_visible()
    check("What to buy")
    page.get_by_role("button", name="I cannot get deep").tap()
    expect(page.get_by_role("heading", name="As single cards")).to_be_visible()
    link(page, "SEA").tap()
    check("1 copy is missing")
    button(page, "Make it from my cards").dblclick()
    expect(page.get_by_text("Out: 1 × Seal. In: 1 × Rock.")).to_be_visible()
    assert user.decks.count() == 1


def test_the_builder_suggests_and_keeps_to_my_cards(new_page, user, api_as, assert_accessible):
    crowd(SEA=5)
    api_as(user).put("/api/v1/games/league/collection/", {"sets": {"core": 2}})
    page = new_page(user)
    page.goto(f"{PAGES}build/?add=orca")
    page.get_by_role("switch", name="Suggest").check()
    expect(page.locator("#found-seal .reason")).to_contain_text("In 100% of this leader's decks")
    assert_accessible(page)
    button(page.locator("#results"), "Add Seal").dblclick(delay=200)
    expect(copies(page, "Seal")).to_have_text("2")
    button(page, "Suggest again").click()
    expect(page.locator("#found-seal")).to_have_count(0)
    page.get_by_role("switch", name="Only mine").check()
    expect(page.locator("#result-rows .card-name")).to_have_text(["Crab", "Eel", "Rock"])
    page.get_by_role("button", name="2 not owned: use my cards").click()
    expect(page.get_by_text("legal from your cards")).to_be_visible()
    settled(page)
    button(page, "Accept").click()
    expect(verdict(page)).to_contain_text("Legal in")
    expect(copies(page, "Seal")).to_have_count(0)


def test_the_metagame_and_a_cards_share(new_page, assert_accessible):
    for month, made in enumerate(crowd(SEA=2, SKY=1), 1):
        Deck.objects.filter(pk=made.pk).update(updated_at=datetime(2024, month, 9, tzinfo=UTC))
    page = new_page(**PHONE)
    page.goto(f"{PAGES}metagame/")
    expect(page.get_by_role("row", name="Orca 67% 2")).to_be_visible()
    expect(page.locator(".trend polyline")).to_have_count(2)
    assert_accessible(page)
    assert fits(page)
    page.get_by_label("Or from").fill("2024-03-01")
    button(page, "Show").tap()
    link(page, "Hawk").tap()
    expect(page.get_by_text("33% of 3 decks")).to_be_visible()
    assert fits(page)


def test_an_event_from_its_link_to_its_placings(new_page, user, other_user, assert_accessible):
    deck(other_user, SKY, "Wings", "private")
    organiser, player = (
        new_page(user, timezone_id="Asia/Tokyo"),
        new_page(other_user, timezone_id="UTC", **PHONE),
    )
    organiser.on("dialog", lambda dialog: dialog.accept())
    organiser.goto(f"{PAGES}events/")
    link(organiser, "Organise an event").click()
    for label, value in (
        ("Name", "Spring Open"),
        ("Date", "2024-05-01"),
        ("Deadline for decks", "2100-05-01T09:00"),
    ):
        organiser.get_by_label(label, exact=True).fill(value)
    assert_accessible(organiser)
    button(organiser, "Make the event").dblclick()
    player.goto(organiser.get_by_label("Link to this event").input_value())
    expect(player.locator("time")).to_contain_text("1 May 2100, 00:00")
    player.get_by_label("Or paste a list").fill("1 Orca")
    button(player, "Register").tap()
    expect(player.get_by_text("it is not legal for this event")).to_be_visible()
    organiser.reload()
    expect(organiser.get_by_text("1 not legal")).to_be_visible()
    assert_accessible(organiser)
    player.get_by_label("One of your decks").select_option(index=1)
    button(player, "Register this instead").dblclick()
    expect(player.get_by_text("is legal for this event")).to_be_visible()
    assert fits(player)
    link(organiser, "Edit").click()
    expect(organiser.get_by_label("Deadline for decks")).to_have_value("2100-05-01T09:00")
    link(organiser, "Cancel").click()
    link(organiser, "Placings").click()
    assert_accessible(organiser)
    organiser.get_by_label("rival").fill("1")
    button(organiser, "Save").click()
    organiser.get_by_text("Print or export").click()
    with organiser.expect_download() as download:
        link(organiser, "Deck lists to print (PDF), A4").click()
    assert download.value.suggested_filename == "Spring Open.pdf"
    button(organiser, "Publish").click()
    link(organiser, "Wings").click()
    expect(organiser.get_by_text("rival, 1st at")).to_be_visible()
    assert_accessible(organiser)
    organiser.goto(f"{PAGES}metagame/?source=1")
    expect(organiser.get_by_role("row", name="Eagle 100% 1 1")).to_be_visible()


def test_tags_favourites_and_card_links(new_page, user):
    own, theirs = deck(user, SEA, "Tide", notes="Lead with [[crab]]."), deck("champion", SKY, "Wings")
    deck(user, SEA, "Untagged")
    page = new_page(user)
    page.goto(f"/decks/{theirs.key}/")
    button(page, "Favourite").dblclick()
    expect(button(page, "Favourite")).to_have_attribute("aria-pressed", "true")
    page.goto(f"/decks/{own.key}/")
    page.locator(".notes").get_by_role("link", name="Crab").hover()
    expect(page.locator(".notes .peek img")).to_be_visible()
    page.get_by_label("Tags").fill("Fast, worlds")
    button(page, "Save tags").click()
    page.goto("/decks/?mine=1")
    page.get_by_label("Tag").select_option("Fast")
    expect(page.locator(".deck-list a")).to_have_text(["Tide"])
    link(page, "Favourites").click()
    expect(page.locator(".deck-list a")).to_have_text(["Wings"])
