"""The builder and the deck pages, as players use them."""

import json
import re

import pytest
from playwright.sync_api import expect

from decks.models import Deck
from decks.services import copy_deck, starter_decks
from decks.stored import list_of, verdict_of
from tests.browser.builder import PHONE, add, button, copies, problems, release, remove, settled, verdict
from tests.decks.reprints import with_reprints
from tests.support import PASSWORD

BUILDER = "/games/monsuno/build/"


def names(deck):
    return {entry.card.name: entry.quantity for entry in list_of(deck).entries}


@pytest.fixture
def own_deck(monsuno, user):
    return copy_deck(actor=user, deck=starter_decks(monsuno).get(name="Core-Tech Starter"))


def test_a_visitor_builds_breaks_each_limit_repairs_signs_up_and_shares(page, new_page, monsuno):
    page.goto(BUILDER)
    page.get_by_label("Deck name").fill("First try")
    for name, count in names(starter_decks(monsuno).get(name="Core-Tech Starter")).items():
        add(page, name, count)
    expect(verdict(page)).to_have_text("Legal in Tournament")

    for name, why in [
        ("Ember Swipe", "You have 4 copies of Ember Swipe; the most allowed is 3."),
        ("Glacier Breaker", "Glacier Breaker is Unique: you may have 1 copy, and you have 2."),
        ("Lock", "Your Monsunos must all be different; you have 2 of Lock."),
        ("Ironwake", "Your Clip needs exactly 3 Monsunos; it has 4."),
    ]:
        add(page, name)
        expect(problems(page).filter(has_text=why)).to_be_visible()
        expect(page.locator("#results .why")).to_be_visible()
        button(page, "Undo").click()
        expect(verdict(page)).to_have_text("Legal in Tournament")
    remove(page, "Fire Fang")
    remove(page, "Skylance")
    add(page, "Ironwake")
    expect(problems(page)).to_have_text(
        [
            "Your Monsunos' Launch totals 18; the most allowed is 15.",
            "Your deck needs at least 40 Strike cards; it has 39.",
        ]
    )
    button(page, "Show Ironwake in the deck").click()
    expect(button(page.locator("#deck"), "Ironwake")).to_be_focused()

    button(page, "Lock Ironwake").click()
    button(page, "Fix my deck").click()
    expect(page.locator(".proposal li")).to_have_count(3)
    button(page, "Refuse").click()
    expect(problems(page)).to_have_count(2)
    button(page, "Fix my deck").click()
    button(page, "Accept").click()
    expect(verdict(page)).to_have_text("Legal in Tournament")

    button(page, "Save").click()
    page.get_by_role("link", name="Sign up").click()
    page.get_by_label("Username").fill("newcomer")
    for password in page.locator("input[type=password]").all():
        password.fill(PASSWORD)
    button(page, "Sign up").click()
    expect(page.get_by_role("heading", name="First try")).to_be_visible()
    deck = Deck.objects.get(owner__username="newcomer")
    assert verdict_of(deck).legal
    assert "Ironwake" in names(deck)

    button(page, "Unlisted").click()
    friend = new_page()
    friend.goto(page.get_by_label("Link to this deck").input_value())
    expect(verdict(friend)).to_have_text("Legal in Tournament")
    page.goto(BUILDER)
    expect(page.locator("#deck .line")).to_have_count(0)


def test_quick_clicks_on_a_slow_line_all_count(page, monsuno):
    page.goto(BUILDER)
    held = []
    page.route("**/step/", lambda route: held.append(route), times=1)
    button(page, "Add Core Beam").click(click_count=30)
    release(page, held)
    expect(copies(page, "Core Beam")).to_have_text("30")


def test_a_click_that_an_answer_interrupts_still_counts(page, monsuno):
    page.goto(BUILDER)
    held = []
    page.route("**/step/", lambda route: held.append(route), times=1)
    button(page, "Add Core Beam").click()
    page.mouse.down()
    release(page, held)
    expect(copies(page, "Core Beam")).to_have_text("1")
    page.mouse.up()
    expect(copies(page, "Core Beam")).to_have_text("2")


def test_work_survives_a_reload_and_closing_the_tab(page, monsuno):
    page.goto(f"{BUILDER}?add=lock")
    page.get_by_label("Deck name").fill("Kept")
    page.get_by_label("Format").select_option("Casual")
    add(page, "Fire Fang", 2)
    page.reload()
    expect(copies(page, "Fire Fang")).to_have_text("2")
    button(page, "Undo").click()
    expect(copies(page, "Fire Fang")).to_have_text("1")

    later = page.context.new_page()
    page.close()
    later.goto(BUILDER)
    expect(later.locator("#deck .stepper b")).to_have_text(["1", "1"])
    expect(later.get_by_label("Deck name")).to_have_value("Kept")
    expect(verdict(later)).to_have_text("Not legal in Casual")
    later.on("dialog", lambda dialog: dialog.accept())
    button(later, "Discard them").click()
    expect(later.get_by_label("Deck name")).to_have_value("")


def test_work_survives_failed_requests(new_page, user, own_deck, expected_errors):
    expected_errors += ["ERR_FAILED", "htmx:", "status of 503", "Error Code 503"]
    page = new_page(user)
    page.goto(f"/decks/{own_deck.key}/edit/")
    page.route("**/step/", lambda route: route.abort())
    remove(page, "Fire Fang")
    expect(page.locator("#offline")).to_contain_text("cannot be reached")
    remove(page, "Fire Fang")
    page.reload()
    expect(page.locator("#offline")).to_be_visible()
    page.unroute("**/step/")
    expect(copies(page, "Fire Fang")).to_have_text("1")
    expect(page.locator("#offline")).to_be_hidden()

    page.route("**/save/", lambda route: route.fulfill(status=503), times=1)
    button(page, "Save").click()
    expect(page.locator("#save-failed")).to_be_visible()
    expect(page.get_by_text("Unsaved, kept")).to_be_visible()
    button(page, "Save").click()
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    assert names(own_deck)["Fire Fang"] == 1


def test_saving_again_after_a_lost_first_answer_makes_one_deck(new_page, user, monsuno, expected_errors):
    expected_errors += ["ERR_FAILED", "htmx:"]
    page = new_page(user)
    page.goto("/games/monsuno/build/")
    add(page, "Fire Fang")
    page.route("**/save/", lambda route: (route.fetch(), route.abort()), times=1)
    button(page, "Save").click()
    expect(page.locator("#save-failed")).to_be_visible()
    page.reload()
    add(page, "Fire Fang")
    button(page, "Save").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Untitled deck")
    assert [names(deck) for deck in user.decks.all()] == [{"Fire Fang": 2}]


def test_the_second_tab_to_save_is_told_and_keeps_its_edits(new_page, user, own_deck, assert_accessible):
    first = new_page(user)
    second = first.context.new_page()
    for tab in (first, second):
        tab.goto(f"/decks/{own_deck.key}/edit/")
    remove(second, "Fire Fang")
    remove(first, "Core Beam")
    first.get_by_label("Deck name").fill("Renamed")
    button(first, "Save").click()
    expect(first.get_by_text("Saved", exact=True)).to_be_visible()

    second.reload()
    button(second, "Save").click()
    expect(second.locator("#save-notice")).to_contain_text("saved elsewhere, as version 2")
    expect(copies(second, "Fire Fang")).to_have_text("2")
    assert_accessible(second)
    button(second, "Bring in its changes").click()
    button(second, "Save").click()
    expect(second.get_by_text("Saved", exact=True)).to_be_visible()
    own_deck.refresh_from_db()
    assert (own_deck.name, names(own_deck)["Fire Fang"], names(own_deck)["Core Beam"]) == ("Renamed", 2, 2)


def test_the_builder_works_by_keyboard_alone(new_page, user, monsuno):
    page = new_page(user)
    page.goto(BUILDER)
    keys = page.keyboard

    def tab_to(target):
        for _ in range(150):
            if target.evaluate("element => element === document.activeElement"):
                return
            keys.press("Tab")
        pytest.fail("Tab never reached it.")

    keys.press("/")
    keys.type("skylance\nfire fang")
    expect(page.locator("#results .result")).to_have_text([re.compile("Fire Fang")])
    for key in ("ArrowDown", "+", "+", "+", "+", "+", "-", "Control+z", "Control+Shift+z"):
        keys.press(key)
    expect(copies(page, "Fire Fang")).to_have_text("4")
    keys.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("the most allowed is 3")
    keys.press("Escape")

    tab_to(button(page.locator("#deck"), "Skylance"))
    keys.press("-")
    expect(button(page.locator("#deck"), "Fire Fang")).to_be_focused()
    tab_to(button(page, "Fix my deck"))
    keys.press("Enter")
    expect(button(page, "Accept")).to_be_visible()
    tab_to(button(page, "Accept"))
    keys.press("Enter")
    keys.press("Control+s")
    expect(page).to_have_url(re.compile("/decks/"))
    assert verdict_of(Deck.objects.get(owner=user)).legal


@pytest.mark.slow
@pytest.mark.parametrize("device", [{}, PHONE], ids=["desk", "phone"])
def test_every_view_is_accessible_and_fits_the_screen(new_page, user, own_deck, assert_accessible, device):
    page = new_page(user, **device)

    def check():
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], page.url
        assert_accessible(page)

    page.goto(f"/decks/{own_deck.key}/edit/")
    add(page, "Ironwake")
    for pane in ["Deck", "Rules", "Stats", "Cards"] if device else ["Stats", "Cards"]:
        page.get_by_role("radio", name=re.compile(f"^{pane}")).check()
        settled(page)
        check()
    for opener in (
        button(page.locator("#results"), "Ironwake"),
        button(page, "Fix my deck"),
        button(page, "Import"),
    ):
        opener.click()
        settled(page)
        check()
        page.keyboard.press("Escape")
    deck = f"/decks/{own_deck.key}/"
    other = starter_decks(own_deck.game).last().key
    for address in (f"{deck}?want0=fang", f"{deck}history/", f"{deck}compare/?with={other}", "/decks/"):
        page.goto(address)
        check()


def test_a_decks_odds_and_hand_work_with_and_without_script(new_page, monsuno):
    for script in (True, False):
        page = new_page(java_script_enabled=script)
        page.goto("/decks/?game=monsuno")
        page.get_by_role("link", name="Core-Tech Starter").click()
        page.get_by_label("Cards drawn").fill("5")
        page.get_by_label("cards that match").first.fill("fire fang")
        page.keyboard.press("Enter")
        expect(page.locator(".chance b")).to_have_text("33.8%")
        held = page.locator(".hand li").count()
        page.get_by_role("link", name="Draw a card").click()
        expect(page.locator(".hand li")).to_have_count(held + 1)


def test_a_tap_puts_a_card_in_another_zone_on_a_phone(new_page, make_game):
    zones = "format_version: 1\nslug: trial\nname: Trial\nzones: {main: {}, side: {label: Sideboard}}"
    make_game(zones, [{"name": "Ant"}])
    page = new_page(**PHONE)
    page.goto("/games/trial/build/")
    button(page, "Add Ant").tap()
    button(page.locator("#results"), "Ant").tap()
    button(page, "Add Ant to Sideboard").tap()
    button(page, "Remove Ant from Main").tap()
    expect(page.locator("[name=cards]")).to_have_value("ant:side:1")


def test_decks_are_found_as_you_type(page, monsuno):
    page.goto("/decks/?game=monsuno")
    page.get_by_label("Deck name").fill("core")
    expect(page.locator(".deck-list a")).to_have_text(["Core-Tech Starter"])
    page.reload()
    expect(page.get_by_label("Deck name")).to_have_value("core")


# Last, because the catalogue that it imports stays for the rest of the module.
def test_a_netrunner_player_pastes_a_championship_list_and_exports_it(page, netrunner, shared_data):
    champion = json.loads((shared_data / "netrunner/decks/world-championships.json").read_text())[-1]
    lines = [f"1 {champion['identity']}", *(f"{count} {name}" for count, name in champion["cards"])]
    page.goto("/games/netrunner/build/")
    button(page, "Import").click()
    page.get_by_label("Paste a list").fill("\n".join([*lines, "3 Hedge Fnud"]))
    expect(page.get_by_role("dialog")).to_contain_text("Did you mean “Hedge Fund”")
    page.get_by_label("Paste a list").fill("\n".join(lines))
    button(page, "Replace my deck").click()
    expect(verdict(page)).to_have_text("Legal in Basic rules")
    pasted = page.locator("[name=cards]").input_value()

    page.get_by_text("More", exact=True).click()
    with page.expect_download() as download:
        button(page, "OCTGN").click()
    page.get_by_text("More", exact=True).click()
    button(page, "Remove every card").click()
    expect(page.locator("#deck .line")).to_have_count(0)
    button(page, "Import").click()
    page.get_by_label("upload a deck file").set_input_files(download.value.path())
    button(page, "Replace my deck").click()
    expect(page.locator("[name=cards]")).to_have_value(pasted)
    expect(page.locator("#deck .line")).to_have_count(len(lines))


def test_removing_a_card_before_its_adding_is_answered_is_not_lost(page, monsuno):
    page.goto(BUILDER)
    page.locator('#results [data-row="armour-plating"]').evaluate(
        """row => ["+", "+", "-"].forEach(key => row.querySelector(`[data-key="${key}"]`).click())"""
    )
    expect(page.locator("#builder:not([data-busy])")).to_be_attached()
    expect(copies(page, "Armour Plating")).to_have_text("1")


@pytest.mark.parametrize("device", [{}, PHONE], ids=["desk", "phone"])
def test_art_is_picked_split_by_keyboard_and_kept_over_a_reload(
    new_page, make_game, assert_accessible, device
):
    with_reprints(make_game)
    page = new_page(**device)
    page.goto("/games/trial/build/")
    add(page, "Ant", 3)
    button(page.locator("#results"), "Ant").click()
    dialog, note = page.locator("#card-dialog"), page.locator("#deck .art-note")
    button(dialog, "Third Wave #3 for all copies").click()
    expect(button(dialog, "Third Wave #3 for all copies")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("+")
    expect(note).to_have_text("1 × Second Wave #2, 2 × Third Wave #3")
    expect(button(dialog, "Second Wave #2 for all copies")).to_be_focused()
    assert dialog.evaluate("each => each.scrollWidth <= each.clientWidth")
    assert_accessible(page)
    settled(page)
    page.reload()
    expect(note).to_have_text("1 × Second Wave #2, 2 × Third Wave #3")
    button(page, "Undo").click()
    expect(note).to_have_text("Third Wave #3")
