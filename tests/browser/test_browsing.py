"""Finding cards in a real browser, with script and without."""

import re

import pytest
from playwright.sync_api import expect

CARDS = "/games/monsuno/cards/"
PHONE = {"width": 390, "height": 800}


def faces(page):
    return page.locator("#results .face")


def search_box(page):
    return page.get_by_role("searchbox")


def test_results_come_as_you_type_and_back_undoes_each_step(page, monsuno):
    page.goto(CARDS)
    search_box(page).fill("type:monsuno")
    expect(page).to_have_url(re.compile(r"\?q=type%3Amonsuno$"))
    search_box(page).press_sequentially(" launch>7")
    expect(page.locator("#feedback")).to_contain_text("type is monsuno and Launch is above 7")
    expect(faces(page).get_by_alt_text("Dread Colossus")).to_be_visible()
    expect(search_box(page)).to_be_focused()

    page.get_by_role("link", name="Table").click()
    expect(page.get_by_role("cell", name="Dread Colossus")).to_be_visible()
    page.go_back()
    expect(faces(page).get_by_alt_text("Dread Colossus")).to_be_visible()
    expect(search_box(page)).to_have_value("type:monsuno launch>7")
    page.wait_for_load_state()
    page.go_back()
    expect(search_box(page)).to_have_value("")
    expect(faces(page)).to_have_count(60)


def test_a_mistake_shows_at_its_place_and_leaves_the_last_results(page, monsuno):
    page.goto(f"{CARDS}?q=type:monsuno")
    before = faces(page).count()
    search_box(page).fill("type:monsuno lanch<3")
    expect(page.locator(".query-error mark")).to_have_text("lanch<3")
    expect(page.locator(".query-error")).to_contain_text("Did you mean “launch”?")
    expect(faces(page)).to_have_count(before)
    search_box(page).fill("type:monsuno launch<3")
    expect(page.locator(".query-error")).to_have_count(0)


def test_retyping_the_search_that_is_shown_asks_nothing(page, monsuno):
    page.goto(CARDS)
    asked = []
    page.on("request", lambda request: asked.append(request.url) if "cards/?q=" in request.url else None)
    page.clock.install()
    for text in ("lock", "lock", "fang"):
        search_box(page).fill(text)
        page.clock.run_for(1000)
        expect(page.locator("#feedback")).to_contain_text(text)
    assert len(asked) == 2


def test_a_failed_request_says_so(page, monsuno, expected_errors):
    expected_errors += ["ERR_FAILED", "htmx:sendError", "htmx:afterRequest"]
    page.goto(CARDS)
    page.route(re.compile(r"\?.*q=lock"), lambda route: route.abort())
    search_box(page).fill("lock")
    expect(page.locator("#notice")).to_contain_text("cannot be reached")
    search_box(page).fill("fang")
    expect(page.locator("#notice")).to_be_hidden()


@pytest.mark.parametrize("script", [True, False])
def test_filters_write_the_query_on_a_phone(new_page, monsuno, script):
    page = new_page(viewport=PHONE, java_script_enabled=script)
    page.goto("/games/monsuno/")
    search_box(page).fill("o")
    search_box(page).press("Enter")
    page.get_by_label("Show filters").check()
    page.get_by_role("complementary").get_by_role("link", name="Monsuno").click()
    expect(search_box(page)).to_have_value("o type:monsuno")
    page.wait_for_load_state()
    page.get_by_label("Sort by").select_option("-launch")
    if not script:
        page.get_by_role("button", name="Sort").click()
    expect(faces(page).first.locator("img")).to_have_attribute("alt", "Dread Colossus")
    faces(page).first.click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Dread Colossus")


def test_every_page_is_accessible_and_fits_a_phone(
    new_page, monsuno, user, assert_accessible, expected_errors
):
    expected_errors += ["status of 400", "status of 404"]
    monsuno.maintainers.add(user)
    game = ["", "cards/?q=launch=4", "cards/?q=lock&view=table", "cards/?q=lanch<3", "cards/lock/", "syntax/"]
    game += ["manage/", "manage/definition/"]
    visitors = ["/", "/nowhere/", "/accounts/sign-in/", "/accounts/sign-up/"]
    members = ["/accounts/", "/accounts/delete/", "/bring/", *(f"/games/monsuno/{rest}" for rest in game)]
    for page, addresses in ((new_page(), visitors), (new_page(user), members)):
        for address in addresses:
            page.set_viewport_size({"width": 1280, "height": 900})
            page.goto(address)
            assert_accessible(page)
            page.set_viewport_size(PHONE)
            assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], address
