"""Playing and simulating, in a browser."""

import pytest
from playwright.sync_api import expect

from accounts.actors import OPERATOR
from decks.services import starter_decks
from playtest.services import play_move, start_match
from tests.browser.builder import PHONE, held_back
from tests.browser.playing import log, play, touch
from tests.playtest.bundled import PLAYABLE


def test_a_visitor_plays_a_monsuno_match_to_its_end(page, monsuno, assert_accessible):
    page.goto("/games/monsuno/play/")
    assert_accessible(page)
    page.get_by_label("Deck").first.select_option(label="Eklipse Starter")
    page.get_by_text("Format and seed").click()
    page.get_by_label("Seed").fill("7")
    page.get_by_role("button", name="Start the match").click()

    page.get_by_role("button", name="Ashmaw", exact=True).click()
    expect(page.locator(".move:visible")).to_have_text(["Launch Ashmaw for 4", "Recover"])
    page.get_by_role("button", name="Show every move").click()
    expect(page.get_by_role("button", name="Recover")).to_be_visible()

    while (move := page.locator(".move").first).count():
        played = move.get_attribute("value")
        move.dispatch_event("click")  # a real press must first wait out a double click's length
        expect(page.locator(f'.move[value="{played}"], .htmx-request')).to_have_count(0)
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
    for part in page.locator(".pinned .move, .own-score").all() if not session.outcome else ():
        expect(part).to_be_in_viewport(ratio=1)
    page.get_by_role("link", name="How to play").click()
    expect(page.locator("#how-to-play li").first).to_be_visible()
    page.set_viewport_size({"width": 1280, "height": 900})
    assert_accessible(page)


@pytest.mark.parametrize("is_slow", [False, True])
def test_a_double_click_plays_one_move_even_if_the_next_comes_under_the_pointer(page, monsuno, is_slow):
    match, _ = start_match(actor=OPERATOR, game=monsuno, seed=7)
    page.goto(f"/matches/{match.key}/")
    launch = page.locator(".move").first
    if is_slow:
        with held_back(page, "**/matches/*/") as held:
            launch.dblclick()
            page.wait_for_timeout(600)
            launch.click(force=True)
            page.wait_for_timeout(100)
            assert len(held) <= 1
    else:
        # The second press comes as soon as the next move is there, however slow this machine is.
        page.evaluate("performance.now = () => 1")
        launch.click()
        expect(page.locator(".move").first).to_contain_text("Discard")
        page.locator(".move").first.click(force=True)
        page.keyboard.press("Enter")
        page.reload()
    play(page, "Cancel the launch")
    match.refresh_from_db()
    assert [action.partition(":")[0] for action in match.actions[-2:]] == ["launch", "cancel"]


def test_enter_twice_does_not_lift_the_cover(page, monsuno):
    match, session = start_match(actor=OPERATOR, game=monsuno, seed=7, players=["person", "person"])
    page.goto(f"/matches/{match.key}/?seat={session.seat}")
    page.get_by_role("button", name="Recover").press("Enter")
    expect(page.get_by_role("heading", name="Pass the screen")).to_be_focused()
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="table")).to_be_focused()
    expect(page.locator(".piece")).to_have_count(0)


def test_in_bloons_the_other_player_can_pass_without_taking_the_screen(page, bundled):
    match, session = start_match(actor=OPERATOR, game=bundled("bloons"), seed=2, players=["person", "person"])
    while not (session.state.attack and session.blind_pass()):
        moves = session.legal_moves()
        session = play_move(
            actor=OPERATOR,
            match=match,
            move=next((each for each in moves if "attack" in each.id), moves[0]).id,
        )
    page.goto(f"/matches/{match.key}/?seat={1 - session.seat}")
    expect(page.locator(".curtain")).to_contain_text("attacks")
    page.get_by_role("button", name="Pass, without looking").click()
    expect(page.locator(".area.own")).to_contain_text(f"Player {2 - session.seat}")


def test_among_dozens_of_moves_two_touches_find_the_one(new_page, bundled):
    match, session = start_match(actor=OPERATOR, game=bundled("agimat"), seed=2, format="multi")
    while len(moves := session.legal_moves()) < 20:
        session = play_move(actor=OPERATOR, match=match, move=moves[0].id)
    page = new_page(**PHONE)
    page.goto(f"/matches/{match.key}/")
    expect(page.locator(".move:visible")).to_have_count(0)
    page.locator(".own .piece.playable").first.tap()
    page.locator(".foe .piece.playable").first.tap()
    expect(page.locator(".move:visible")).to_have_count(1)


def test_a_deck_is_tried_alone_at_the_table_by_keyboard(page, monsuno, assert_accessible):
    page.goto("/games/monsuno/build/")
    page.get_by_label("Search cards").fill("Fire Fang")
    page.get_by_role("button", name="Add Fire Fang").click()
    page.locator("details:has([formaction]) summary").click()
    page.get_by_role("button", name="Try it at a free table").click()
    assert_accessible(page)
    page.get_by_role("button", name="Start the match").click()
    page.get_by_role("button", name="Fire Fang", exact=True).press("Enter")
    expect(page.get_by_role("button", name="Move Fire Fang to In play", exact=True)).to_be_focused()
    page.keyboard.press("Enter")
    expect(log(page)).to_contain_text("moves Fire Fang from Hand to In play")
    page.keyboard.press("t")
    expect(page.locator(".piece.spent")).to_contain_text("Turned")
    touch(page, "Fire Fang")
    for _ in range(2):
        play(page, "Add one Counter to Fire Fang")
    expect(page.locator(".piece .gauge")).to_have_text("Counter 2")
    assert_accessible(page)


def test_on_a_phone_the_sorted_column_and_an_opened_panel_stay_in_view(new_page, make_game):
    keys = [f"number_{letter}" for letter in "abcdefg"]
    attributes = ", ".join(f"{key}: {{type: number}}" for key in keys)
    cards = [
        {"name": f"Card {n}", "type": f"kind{n}", "attributes": dict.fromkeys(keys, n % 2)} for n in range(20)
    ]
    make_game(f"{{format_version: 1, slug: wide, name: Wide, attributes: {{{attributes}}}}}", cards)
    page = new_page(**PHONE)
    page.goto("/games/wide/cards/?view=table")
    page.locator("#sort-number_g").click()
    expect(page.locator("th[aria-sort]")).to_be_in_viewport(ratio=0.9)
    page.get_by_label("Show filters").check()
    page.get_by_role("link", name="12 more…").click()
    page.get_by_role("link", name="Kind9").click()
    expect(page.locator("#feedback")).to_contain_text("1 card")
    expect(page.get_by_role("link", name="Kind8")).to_be_visible()


def test_the_deck_page_simulates_and_charts(page, monsuno, assert_accessible):
    page.goto(f"/decks/{starter_decks(monsuno)[0].key}/")
    page.get_by_label("Against").select_option(label="Eklipse Starter")
    page.get_by_label("Games", exact=True).fill("20")
    page.get_by_role("button", name="Simulate").click()
    expect(page.get_by_text("20 games between sensible bots")).to_be_visible()
    expect(page.get_by_role("img", name="Games by length")).to_be_visible()
    assert_accessible(page)
