"""Compression, and conditional requests."""

import gzip

import pytest

POND = "/api/v1/games/pond"
TEXTS = (
    *(f"{POND}/cards/", f"{POND}/bulk/", f"{POND}/bulk/?include=url", "/api/schema/", f"{POND}/openapi/"),
    *("/games/pond/cards/pike/face.svg", "/static/web/site.css", "/previews.js"),
)


@pytest.mark.parametrize("address", TEXTS)
def test_text_is_gzipped_for_those_who_take_it_and_a_304_varies_alike(api, pond, address):
    plain = api.get(address).getvalue()
    for accepted in ("gzip", "br, GZIP;q=0.5", "*", "gzip"):
        packed = api.get(address, HTTP_ACCEPT_ENCODING=accepted)
        assert (packed["Content-Encoding"], gzip.decompress(packed.getvalue())) == ("gzip", plain)
    for refused in ("gzip;q=0", "*, gzip; q=0.0", "identity", "*;q=0"):
        assert api.get(address, HTTP_ACCEPT_ENCODING=refused).getvalue() == plain
    for tag in (packed["ETag"], f'"other", {packed["ETag"]}', "*"):
        unchanged = api.get(address, HTTP_ACCEPT_ENCODING="gzip", HTTP_IF_NONE_MATCH=tag)
        assert (unchanged.status_code, unchanged.getvalue()) == (304, b"")
        assert "Accept-Encoding" in unchanged["Vary"]
    assert api.get(address, HTTP_IF_NONE_MATCH='"other"').status_code == 200


def test_a_kept_bulk_is_not_sent_after_an_edit(api, keeper):
    api.get(f"{POND}/bulk/", HTTP_ACCEPT_ENCODING="gzip")
    keeper.patch(f"{POND}/cards/pike/", {"text": "Bites."})
    assert b"Bites." in gzip.decompress(api.get(f"{POND}/bulk/", HTTP_ACCEPT_ENCODING="gzip").getvalue())


def test_a_page_that_could_hold_a_secret_beside_typed_words_is_not_gzipped(client, user, pond):
    def is_packed(address, **headers):
        return "Content-Encoding" in client.get(address, HTTP_ACCEPT_ENCODING="gzip", **headers)

    assert is_packed("/decks/?name=guess")
    assert not is_packed("/accounts/sign-in/?next=guess")
    client.force_login(user)
    assert not is_packed("/accounts/")
    assert not is_packed("/decks/?name=guess")
    assert is_packed("/decks/?name=guess", HTTP_HX_REQUEST="true")
    assert is_packed("/games/pond/cards/?q=guess")
    assert is_packed("/")


def test_any_tag_matches_only_what_exists_and_head_is_redirected_like_get(api, pond):
    assert api.get(f"{POND}/cards/nothing/", HTTP_IF_NONE_MATCH="*").status_code == 404
    assert api.head(f"{POND}/cards?q=pike")["Location"] == f"{POND}/cards/?q=pike"


def test_a_decks_tag_follows_its_verdict_and_opens_nothing(api, keeper):
    deck = keeper.post("/api/v1/decks/", {"game": "pond", "list": "1 Pike"}).json()
    for address in (f"/api/v1/decks/{deck['id']}/", "/api/v1/decks/"):
        tag = keeper.get(address)["ETag"]
        assert keeper.get(address, HTTP_IF_NONE_MATCH=tag).status_code == 304
        assert api.get(address, HTTP_IF_NONE_MATCH=tag).status_code != 304
    keeper.post(f"{POND}/formats/open/lists/", {"name": "A", "starts_on": "2020-01-01", "banned": ["Pike"]})
    assert keeper.get(address, HTTP_IF_NONE_MATCH=tag).status_code == 200
