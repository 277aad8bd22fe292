"""A blog on another origin, with card previews and an embedded deck."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from playwright.sync_api import expect

from decks.models import Deck

POST = """<!doctype html><meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<p>I play [[fire fang]] and [[Nothing Like It]], never <code>[[Lock]]</code>.
<p><a href="{site}/games/monsuno/cards/lock/">my bear</a>
<iframe src="{site}/decks/{deck}/embed/" width="600" height="500"></iframe>
<script src="{site}/previews.js" data-game="monsuno" defer></script>"""


@pytest.fixture
def blog(monsuno, site_url):
    post = POST.format(site=site_url, deck=Deck.objects.first().key).encode()

    class Blog(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(post)

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), Blog) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_a_blog_shows_cards_on_hover_and_a_deck_in_a_frame(blog, page, expected_errors):
    expected_errors += [blog, "status of 404"]
    page.goto(blog)
    preview = page.get_by_role("tooltip")
    page.get_by_role("link", name="fire fang").hover()
    expect(preview.get_by_alt_text("Fire Fang")).not_to_have_js_property("naturalWidth", 0)
    expect(preview).to_contain_text("Demonstration card")
    page.get_by_role("link", name="Nothing Like It").hover()
    expect(preview).to_have_text("No one card has this name.")
    page.get_by_role("link", name="my bear").focus()
    expect(preview.get_by_alt_text("Lock")).to_be_visible()
    page.keyboard.press("Escape")
    expect(preview).to_have_count(0)
    expect(page.locator("code")).to_have_text("[[Lock]]")
    expect(page.frame_locator("iframe").get_by_role("heading", level=1)).to_have_text(
        Deck.objects.first().name
    )


def test_on_a_phone_the_first_tap_shows_the_card_and_the_second_opens_it(blog, new_page, expected_errors):
    expected_errors.append(blog)
    page = new_page(viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True)
    page.goto(blog)
    page.get_by_role("link", name="fire fang").tap()
    expect(page.get_by_role("tooltip").get_by_alt_text("Fire Fang")).to_be_in_viewport(ratio=1)
    page.get_by_role("link", name="fire fang").tap()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Fire Fang")


def test_the_new_pages_are_accessible(monsuno, user, new_page, assert_accessible):
    page = new_page(user)
    page.goto("/")
    page.get_by_label("Search the cards of every game").fill("fang")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Fire Fang")).to_be_visible()
    assert_accessible(page)
    page.goto("/accounts/")
    assert_accessible(page)
