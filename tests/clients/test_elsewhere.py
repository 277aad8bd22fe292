"""Embedded decks, oEmbed and the sitemap."""

import re

import pytest

OEMBED = "/api/v1/oembed/"


@pytest.fixture
def decks(keeper):
    body = {"game": "pond", "name": '"><b>Fins', "list": "2 Pike"}
    return {
        visibility: keeper.post("/api/v1/decks/", {**body, "visibility": visibility}).json()["id"]
        for visibility in ("public", "unlisted", "private")
    }


def test_a_decks_page_leads_to_a_frame_that_any_site_may_show(client, decks):
    page = client.get(f"/decks/{decks['public']}/")
    found = re.search(r'json\+oembed"[^>]*href="([^"]+)"', page.text)[1].replace("&amp;", "&")
    embedding = client.get(f"{found}&maxwidth=300").json()
    assert (embedding["type"], embedding["width"], embedding["author_name"]) == ("rich", 300, "player")
    frame = client.get(re.search('src="([^"]+)"', embedding["html"])[1])
    assert "Pike" in frame.text
    assert "<b>Fins" not in frame.text + embedding["html"] + page.text
    assert ("frame-ancestors *" in frame["Content-Security-Policy"], "X-Frame-Options" in frame) == (
        True,
        False,
    )
    assert ("<form" in frame.text, bool(frame.cookies), page["X-Frame-Options"]) == (False, False, "DENY")


def test_a_private_deck_is_embedded_for_nobody_not_even_its_owner(client, user, keeper, decks):
    client.force_login(user)
    address = f"/decks/{decks['private']}/"
    assert (
        client.get(f"{address}embed/").status_code == keeper.get(OEMBED, {"url": address}).status_code == 404
    )
    assert "oembed" not in client.get(address).text


def test_oembed_reads_only_this_sites_deck_addresses(api, decks):
    own = f"/decks/{decks['unlisted']}"
    asked = [
        f"http://testserver{own}?view=faces",
        f"http://localhost:9{own}/",
        "/games/pond/",
        "http://[",
        "",
    ]
    assert [api.get(OEMBED, {"url": url}).status_code for url in asked] == [200, 404, 404, 404, 400]
    assert api.get(OEMBED, {"url": own, "format": "xml"}).status_code == 400


def test_the_sitemap_lists_what_visitors_may_find_whoever_asks(client, user, keeper, decks, make_game):
    make_game("format_version: 1\nslug: tank\nname: Tank", [{"name": "Guppy"}], public=False, maintainer=user)
    keeper.patch("/api/v1/games/pond/cards/eclair-eel/", {"reveal_at": "2999-01-01T00:00Z"})
    client.force_login(user)
    index = client.get(client.get("/robots.txt").text.partition("Sitemap: ")[2].strip()).text
    pages = [
        url
        for part in re.findall("<loc>(.*?)<", index)
        for url in re.findall("<loc>(.*?)<", client.get(part).text)
    ]
    assert len(pages) == 6
    assert {"http://testserver/games/pond/cards/pike/", f"http://testserver/decks/{decks['public']}/"} < set(
        pages
    )
    client.logout()
    assert {client.get(url).status_code for url in pages} == {200}
    assert (
        client.get("/sitemap-cards.xml?p=9").status_code
        == client.get("/sitemap-cards.xml?p=x").status_code
        == 404
    )
