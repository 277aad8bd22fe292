"""Working the builder, also on a slow connection."""

from contextlib import contextmanager

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def settled(page):
    expect(page.locator("#builder:not([data-busy])")).to_be_attached()


def add(page, name, copies=1):
    page.get_by_label("Search cards").fill(f'!"{name}"')
    expect(page.locator("#results .result")).to_have_count(1)
    button(page.locator("#results"), f"Add {name}").click(click_count=copies)


def remove(page, name):
    button(page.locator("#deck"), f"Remove {name}").click()


def copies(page, name):
    return page.locator("#deck .line", has=page.get_by_text(name, exact=True)).locator(".stepper b")


def verdict(page):
    return page.locator(".verdict h2")


def problems(page):
    return page.locator(".fault p")


def release(page, held):
    """Let a held request go on, once the browser has reported it."""
    for _ in range(3000):
        if held:
            break
        page.wait_for_timeout(20)
    held[0].continue_()


@contextmanager
def held_back(page, pattern="**/build/step/"):
    """No such request is answered until the block ends."""
    held = []
    page.route(pattern, lambda route: held.append(route) if held is not None else route.fallback())
    yield held
    waiting, held = held, None
    for route in waiting:
        route.continue_()
