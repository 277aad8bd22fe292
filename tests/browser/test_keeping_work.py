"""The builder loses nothing and does nothing twice: with two tabs, two accounts and a slow connection."""

import pytest
from playwright.sync_api import expect

from decks.services import update_deck
from decks.stored import list_of
from tests.browser.builder import PHONE, add, button, copies, held_back, remove, settled
from tests.players.league import PAGES, SEA, deck
from tests.support import PASSWORD

BUILDER = f"{PAGES}build/"
pytestmark = pytest.mark.usefixtures("league")


def notes(page):
    page.get_by_label("Notes", exact=True).first.check()
    return page.locator("#notes")


def save(page):
    button(page, "Save").click()
    expect(page.locator("#save-state .when-saved")).to_be_visible()


def sign_in(page, name):
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    button(page, "Sign in").click()


def test_bringing_in_another_tabs_changes_keeps_what_is_typed_and_can_be_undone(new_page, user):
    stored = deck(user, "1 Orca\n1 Crab\n1 Eel", notes="Plan\n\nEnd")
    page = new_page(user)
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto(f"/decks/{stored.key}/edit/")
    add(other, "Seal"), add(other, "Crab"), add(other, "Rock")
    notes(other).fill("Their plan\n\nEnd")
    save(other)
    remove(page, "Crab")
    button(page, "Save").click()
    add(page, "Seal")
    notes(page).fill("Plan\n\nMy end")
    settled(page)
    with held_back(page):
        button(page, "Bring in its changes").dblclick()
        page.locator("#notes").fill("Plan\n\nMy end, typed late")
    expect(page.locator("#notes")).to_have_value("Their plan\n\nMy end, typed late")
    expect(page.locator(".clashes li")).to_have_count(1)
    expect(page.locator(".clashes")).to_contain_text("you have none, and it has 2")
    expect(copies(page, "Seal")).to_have_text("1")
    expect(copies(page, "Rock")).to_have_text("1")
    page.locator("#notes").fill("Their plan\n\nMy end, and more")
    button(page, "Undo").click()
    expect(page.locator("#notes")).to_have_value("Plan\n\nMy end, and more")
    expect(copies(page, "Rock")).to_have_count(0)
    button(page, "Redo").click()
    page.get_by_role("button", name="Take that").click()
    expect(copies(page, "Crab")).to_have_text("2")
    save(page)
    page.goto(f"/decks/{stored.key}/history/")
    page.get_by_text("The notes of version 1").click()
    expect(page.locator("details[open] pre")).to_have_text("Plan\n\nEnd")


def test_accept_waits_for_keep_and_a_lock_survives_a_double_tap_and_a_save(new_page, user, assert_accessible):
    page = new_page(user, **PHONE | {"viewport": {"width": 390, "height": 500}})
    stored = deck(user, "1 Orca\n2 Hawk\n2 Owl\n2 Wren\n1 Rock\n2 Crab\n2 Eel\n2 Seal")
    page.goto(f"/decks/{stored.key}/edit/")
    button(page, "Fix my deck").tap()
    spare = (
        page.locator(".proposal li", has_not_text="Hawk")
        .filter(has_not_text="Owl")
        .filter(has_not_text="Wren")
    )
    name = spare.get_by_role("button").get_attribute("aria-label").removeprefix("Keep ")
    assert page.locator(".proposal").evaluate("list => list.scrollHeight <= list.clientHeight")
    expect(page.get_by_text("4 lines in all")).to_be_in_viewport()
    assert_accessible(page)
    with held_back(page):
        button(page, f"Keep {name}").dblclick()
        expect(page.get_by_text("Looking again…")).to_be_visible()
        button(page, "Accept").tap()
    expect(button(page, f"Unlock {name}")).to_be_visible()
    settled(page)
    button(page, "Accept").tap()
    page.get_by_label("Deck", exact=False).and_(page.locator("[type=radio]")).check()
    button(page, "Lock Orca").click()
    expect(button(page, "Lock Orca")).to_have_attribute("aria-pressed", "true")
    button(page, "Save").tap()
    expect(page.locator("#save-state")).to_have_attribute("data-unsaved", "false")
    stored.refresh_from_db()
    assert {each.card.name for each in list_of(stored).entries if each.card.id in stored.locked_cards} == {
        name,
        "Orca",
    }


def test_a_double_click_locks_once_and_locks_outlast_the_first_save(new_page, user):
    page = new_page(user)
    page.goto(f"{BUILDER}?add=crab")
    button(page, "Lock Crab").dblclick(delay=120)
    settled(page)
    button(page, "Save").click()
    page.get_by_role("link", name="Edit").click()
    expect(button(page, "Lock Crab")).to_have_attribute("aria-pressed", "true")


def test_a_draft_opens_only_for_the_account_that_made_it(new_page, user, other_user):
    page = new_page(user)
    page.goto(BUILDER)
    notes(page).fill("My secret plan")
    for name, expected in (("rival", ""), ("player", "My secret plan")):
        page.goto("/accounts/")
        button(page, "Sign out").click()
        page.goto(BUILDER)
        expect(page.locator("#notes")).to_have_value("")
        page.get_by_role("link", name="Sign in").click()
        sign_in(page, name)
        expect(page.locator("#notes")).to_have_value(expected)


def test_a_closed_tabs_draft_is_offered_in_an_open_one_and_neither_is_lost(new_page, user):
    page = new_page(user)
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto(BUILDER)
    page.get_by_label("Deck name").fill("Here")
    other.get_by_label("Deck name").fill("There")
    expect(page.locator("#left-behind")).to_be_hidden()
    other.close(run_before_unload=True)
    for offered in ("There", "Here"):
        expect(page.locator("#left-behind b")).to_have_text(offered)
        button(page, "Open it").click()
        expect(page.get_by_label("Deck name")).to_have_value(offered)


def test_a_save_whose_answer_was_lost_is_not_taken_for_another_tabs(new_page, user, expected_errors):
    expected_errors += ["ERR_FAILED", "htmx:sendError", "htmx:afterRequest"]
    stored, page = deck(user, "1 Orca"), new_page(user)
    page.goto(f"/decks/{stored.key}/edit/")
    add(page, "Crab")
    page.route("**/build/save/", lambda route: (route.fetch(), route.abort()), times=1)
    button(page, "Save").click()
    expect(page.locator("#save-failed")).to_be_visible()
    add(page, "Eel")
    save(page)
    expect(page.locator("#save-notice")).to_be_empty()
    assert [each.card.name for each in list_of(stored).entries] == ["Orca", "Crab", "Eel"]


def test_an_export_that_is_refused_stays_in_the_builder(page, expected_errors):
    expected_errors.append("status of 400")
    page.goto(BUILDER)
    page.get_by_text("More", exact=True).click()
    button(page, "Print and play (PDF)").click()
    expect(page.locator("#export-failed")).to_contain_text("There are no cards to print.")
    page.get_by_label("Deck name").fill("Marée haute")
    with page.expect_download() as download, held_back(page):
        page.locator("#results").get_by_role("button", name="Add Crab").click()
        page.get_by_text("More", exact=True).click()
        button(page, "Text").click()
    assert (download.value.suggested_filename, "1 Crab" in download.value.path().read_text()) == (
        "Marée haute.txt",
        True,
    )


def test_copy_makes_one_deck_when_pressed_twice_and_when_signed_out(page, user):
    shared = deck("champion", SEA, "Tide")
    page.goto(f"/decks/{shared.key}/")
    button(page, "Copy to my decks").click()
    sign_in(page, "player")
    expect(page.get_by_text("Copied to your decks.")).to_be_visible()
    page.goto(f"/decks/{shared.key}/")
    page.route(
        "**/copy/", lambda route: (route.fetch(max_redirects=0), route.continue_())
    )  # it arrives twice
    button(page, "Copy to my decks").dblclick()
    expect(button(page, "Copy")).to_be_visible()
    assert user.decks.count() == 2
    page.goto(f"{page.url}compare/?with={shared.key}")
    expect(page.get_by_text("are the same deck")).to_be_visible()
    expect(page.locator(".columns .panel").nth(0)).to_contain_text("by player")
    expect(page.locator(".columns .panel").nth(1)).to_contain_text("by champion")


def test_sharing_warns_of_earlier_versions_and_leaves_them_out(new_page, user, page):
    stored = deck(user, SEA, visibility="private", notes="Bo always folds")
    update_deck(actor=user, deck=stored, revision=None, notes="Fair play")
    own = new_page(user)
    own.goto(f"/decks/{stored.key}/")
    expect(own.get_by_text("with any notes that you have since deleted")).to_be_visible()
    button(own, "Public").dblclick()
    expect(own.get_by_text("Only you see its 2 earlier versions.")).to_be_visible()
    page.goto(f"/decks/{stored.key}/history/")
    assert "folds" not in page.content()


def test_a_card_that_is_typed_stays_when_a_game_is_chosen(page):
    deck("a", SEA, "Tide"), deck("b", "1 Owl", "Night")
    page.goto("/decks/")
    page.get_by_label("With the card").fill("cra")
    expect(page.locator(".deck-list a")).to_have_text(["Tide"])
    page.get_by_text("Game", exact=True).click()
    page.get_by_role("link", name="League").click()
    expect(page.get_by_role("status")).to_contain_text("with Crab")
