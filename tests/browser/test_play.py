"""Playing and simulating, in a browser."""

import pytest
from playwright.sync_api import expect

from accounts.actors import OPERATOR
from decks.services import starter_decks
from playtest.services import play_move, start_match
from tests.playtest.bundled import PLAYABLE


def play_first_move(page):
    move = page.locator(".move").first
    played = move.get_attribute("value")
    move.click()
    expect(page.locator(f'.move[value="{played}"]')).to_have_count(0)
    expect(page.locator(".htmx-settling")).to_have_count(0)


def test_a_visitor_plays_a_monsuno_match_to_its_end(page, monsuno, assert_accessible):
    page.goto("/games/monsuno/play/")
    assert_accessible(page)
    page.get_by_label("Deck").first.select_option(label="Eklipse Starter")
    page.get_by_text("Format and seed").click()
    page.get_by_label("Seed").fill("7")
    page.get_by_role("button", name="Start the match").click()

    page.get_by_role("button", name="Ashmaw", exact=True).click()
    expect(page.locator(".move:visible")).to_have_text(["Launch Ashmaw for 4"])
    page.get_by_role("button", name="Show every move").click()
    expect(page.get_by_role("button", name="Recover")).to_be_visible()

    while page.locator(".move").count():
        play_first_move(page)
    expect(page.locator(".result")).to_contain_text("You ")
    expect(page.get_by_role("region", name="Log")).to_contain_text("is defeated.")
    assert_accessible(page)
    page.get_by_role("link", name="Start").click()
    expect(page.get_by_text("Replay: action 0 of")).to_be_visible()


def test_a_visitor_plays_a_deck_straight_from_the_builder(page, bundled):
    bundled("agimat")
    page.goto("/games/agimat/build/")
    page.get_by_label("Deck name").fill("Just built")
    page.locator('[data-edit="change ukay:team:1"]').first.click()
    page.locator("details:has([formaction]) summary").click()
    page.get_by_role("button", name="Play this deck").click()
    page.get_by_role("button", name="Start the match").click()
    expect(page.locator(".area.own")).to_contain_text("Just built")
    expect(page.locator(".area.own")).to_contain_text("Ukay")


def test_a_tab_left_behind_is_told_so_and_catches_up(page, monsuno, expected_errors):
    expected_errors += ["409"]
    match, _ = start_match(actor=OPERATOR, game=monsuno, seed=7)
    page.goto(f"/matches/{match.key}/")
    play_move(actor=OPERATOR, match=match, move="1.recover")
    page.get_by_role("button", name="Recover").click()
    expect(page.locator('.move[value^="2."]').first).to_be_visible()
    expect(page.locator("#notice")).to_contain_text("the match is now at move 2")


@pytest.mark.parametrize("game", PLAYABLE)
def test_every_table_fits_a_phone_and_is_accessible(new_page, bundled, game, assert_accessible):
    match, session = start_match(actor=OPERATOR, game=bundled(game), seed=2)
    while session.moves < 12 and not session.outcome:
        session = play_move(actor=OPERATOR, match=match, move=session.legal_moves()[0].id)
    page = new_page(viewport={"width": 390, "height": 844})
    page.goto(f"/matches/{match.key}/")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.set_viewport_size({"width": 1280, "height": 900})
    assert_accessible(page)


def test_the_deck_page_simulates_and_charts(page, monsuno, assert_accessible):
    page.goto(f"/decks/{starter_decks(monsuno)[0].key}/")
    page.get_by_label("Against").select_option(label="Eklipse Starter")
    page.get_by_label("Games", exact=True).fill("20")
    page.get_by_role("button", name="Simulate").click()
    expect(page.get_by_text("20 games between sensible bots")).to_be_visible()
    expect(page.get_by_role("img", name="Games by length")).to_be_visible()
    assert_accessible(page)
