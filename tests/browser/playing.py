"""Working a match's board."""

from playwright.sync_api import expect


def press(page, move):
    before = page.locator("#board").get_attribute("data-revision")
    move.click()
    expect(page.locator("#board")).not_to_have_attribute("data-revision", before)
    expect(page.locator(".htmx-request")).to_have_count(0)


def play(page, label):
    press(page, page.get_by_role("button", name=label, exact=True))


def play_first_move(page):
    if (every := page.locator("[data-every-move]")).is_visible():
        every.click()
    press(page, page.locator(".move").first)


def touch(page, name):
    page.locator(".own").get_by_role("button", name=name, exact=True).first.click()


def log(page):
    return page.get_by_role("region", name="Log")
