"""Two browsers, and a real server with two workers."""

import pytest
from playwright.sync_api import expect

from tests.browser.builder import PHONE
from tests.browser.playing import log, play, play_first_move, touch
from tests.sites.processes import Server

SHEET = "name,type,cost,text\n" + "".join(f"Reed {n},plant,{n},It sways {n} times.\n" for n in range(20))


@pytest.fixture
def browsers(chromium):
    contexts, faults = [chromium.new_context(), chromium.new_context(**PHONE)], []
    for context in contexts:
        context.set_default_timeout(90_000)
        context.on("weberror", lambda error: faults.append(str(error.error)))
    yield [context.new_page() for context in contexts]
    for context in contexts:
        context.close()
    assert faults == []


def meet(host, friend, lobby):
    host.goto(lobby)
    host.get_by_label("Played by").first.select_option("friend")
    host.get_by_role("button", name="Start the match").dblclick()
    friend.goto(host.get_by_label("Invitation for Player 2").input_value())


def revision(page):
    return page.locator("#board").get_attribute("data-revision")


@pytest.mark.slow
def test_two_browsers_play_monsuno_to_its_end_through_a_reload_and_a_restart(monsuno_site, browsers):
    host, friend = browsers
    server = monsuno_site.serve(2)
    try:
        meet(host, friend, f"{server.url}/games/monsuno/play/")
        friend.get_by_label("Your deck").select_option(label="Eklipse Starter")
        friend.get_by_role("button", name="Take the seat").dblclick()
        expect(host.locator(".area.foe")).to_contain_text("Eklipse Starter")
        expect(friend.locator(".area.own")).to_contain_text("Eklipse Starter")
        moves = 0
        while not host.locator(".result").count():
            mover, other = browsers if host.locator(".move").count() else browsers[::-1]
            play_first_move(mover)
            if (moves := moves + 1) == 6:
                other.reload()
            elif moves == 12:
                server.kill()
                server = Server(server.process.args, server.port, monsuno_site.environment, "/api/v1/health/")
            expect(other.locator("#board")).to_have_attribute("data-revision", revision(mover))
            assert other.locator(".foe .cards-row", has_text="Hand").locator(".piece").count() == 0
        assert sorted(page.locator(".result").inner_text() for page in browsers) == ["You lose", "You win"]
        friend.goto(f"{server.url}/games/monsuno/play/")
        expect(friend.get_by_role("link", name="against Eklipse Starter")).to_be_visible()
    finally:
        server.kill()


def test_two_browsers_play_turns_at_the_table_with_a_sheet_that_was_just_uploaded(site, browsers, tmp_path):
    host, friend = browsers
    (sheet := tmp_path / "reeds.csv").write_text(SHEET)
    site.manage("prepare")
    session = site.session("designer")
    with site.serve(2) as server:
        host.context.add_cookies([{"name": "sessionid", "value": session, "url": server.url}])
        form = {
            "file": {"name": "reeds.csv", "mimeType": "text/csv", "buffer": sheet.read_bytes()},
            "create": "true",
        }
        token = {"Authorization": f"Token {site.token('designer')}"}
        assert host.request.post(f"{server.url}/api/v1/games/reeds/import/", multipart=form, headers=token).ok
        meet(host, friend, f"{server.url}/games/reeds/play/")
        friend.get_by_role("button", name="Take the seat").tap()
        for turn in range(1, 4):
            in_hand = host.locator(".own .cards-row", has_text="Hand…").locator(".piece").first
            name = in_hand.locator("h4").inner_text()
            in_hand.drag_to(host.locator(".own .cards-row", has_text="In play"))
            expect(friend.locator(".foe .piece", has_text=name).first).to_be_visible()
            # The friend may see a move first, and a board takes no key until its own answer has come.
            expect(host.locator(".own .cards-row", has_text="In play").locator(".piece")).to_have_count(turn)
            host.keyboard.press("d")
            expect(log(friend).get_by_text("Player 1 draws a card")).to_have_count(turn)
            expect(log(host).get_by_text("Player 1 draws a card")).to_have_count(turn)
            play(host, "End the turn")

            expect(friend.locator(".prompt")).to_have_text("It is your turn.")
            secret = friend.locator(".own .cards-row", has_text="Hand…").locator("h4").first.inner_text()
            touch(friend, secret)
            play(friend, f"Move {secret} to In play, face down")
            expect(host.locator(".foe .piece.unseen")).to_have_count(turn)
            play(friend, "Draw from Deck")
            play(friend, "Undo")
            expect(log(host).get_by_text("Player 2 has seen what that showed")).to_have_count(turn)
            play(friend, "End the turn")
            expect(host.locator("#headline")).to_have_text(f"Turn {2 * turn + 1}")
        assert friend.evaluate("document.documentElement.scrollWidth") <= 390
