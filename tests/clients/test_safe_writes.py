"""Scopes, expiry, idempotency keys, and fields that nothing reads."""

import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import encode_multipart
from rest_framework.test import APIClient

from accounts import idempotency
from accounts.models import FirstAnswer
from accounts.scopes import SCOPES
from accounts.tokens import create_token
from config.api.documents import site_document
from decks.models import Deck
from deckwright.core.limits import LIMITS
from tests.support import PASSWORD, errors_of

POND, DECKS = "/api/v1/games/pond", "/api/v1/decks/"
DECK = {"game": "pond", "name": "Mine", "cards": [{"card": "Pike"}]}
QUESTIONS = "lookup|validate|repair|room|statistics|odds|hand|read-deck|export-deck|suggest|missing|buy"
# The first that matches a write's path.
WRITE_SCOPES = {
    f"/({QUESTIONS})/": "read",
    "/(hide|unhide|reports|notices|site)/": "community",
    r"/(members|invitations|attributes)/|games/(\{game\}/(formats/(\{slug\}/)?)?)?$": "games",
    "/collection/": "collection",
    "/events/": "events",
    "/matches/": "play",
    "/decks/": "decks",
    "/games/": "cards",
}


def holding(user, *scopes, **options):
    return APIClient(HTTP_AUTHORIZATION=f"Token {create_token(actor=user, scopes=scopes, **options)}")


def operations():
    return [
        (method, path, each) for path, row in site_document()["paths"].items() for method, each in row.items()
    ]


def test_every_route_needs_its_scope_and_no_other(staff):
    only = {scope: holding(staff, scope) for scope in SCOPES}
    without = {scope: holding(staff, *SCOPES.keys() - {scope}) for scope in SCOPES}
    wrong, asked = [], 0
    for method, path, _ in operations():
        if re.search("/(auth|health|revision)/|/cancel/", path):
            continue
        scope = "read" if method == "get" else next(v for k, v in WRITE_SCOPES.items() if re.search(k, path))
        refused, let_in = (
            each[scope].generic(method, re.sub(r"\{\w+\}", "1", path)) for each in (without, only)
        )
        asked += 1
        if (refused.status_code, scope in refused.text, let_in.status_code == 403) != (403, True, False):
            wrong.append((method, path, refused.status_code, let_in.status_code))
    assert (wrong, asked > 150) == ([], True)
    assert [only[each].post("/api/v1/jobs/1/cancel/").status_code for each in ("read", "play")] == [403, 404]


def test_a_token_knows_its_scopes_and_ends_at_its_time_or_when_revoked(api, user, clock):
    account, end = (
        {"username": "player", "password": PASSWORD},
        clock.now.replace(microsecond=0) + timedelta(1),
    )
    made = api.post("/api/v1/auth/token/", {**account, "scopes": ["decks"], "expires_at": end}).json()
    brief, lasting = APIClient(HTTP_AUTHORIZATION=f"Token {made['token']}"), holding(user)
    me = brief.get("/api/v1/auth/me/").json()
    assert (me["username"], me["scopes"], me["expires_at"]) == ("player", ["decks"], made["expires_at"])
    clock.wait(25)
    assert brief.get("/api/v1/auth/me/").json()["errors"][0]["code"] == "token_expired"
    assert lasting.get("/api/v1/auth/me/").json()["scopes"] == list(SCOPES)
    assert lasting.post("/api/v1/auth/revoke/").status_code == 204
    assert lasting.get("/api/v1/auth/me/").status_code == api.get("/api/v1/auth/me/").status_code == 401
    assert (
        "passed" in errors_of(api.post("/api/v1/auth/token/", {**account, "expires_at": end}))["expires_at"]
    )
    assert api.post("/api/v1/auth/token/", {**account, "scopes": ["deck"]}).status_code == 400


def test_the_account_page_makes_a_token_with_what_was_ticked(client, user):
    client.force_login(user)
    assert "Tick at least one" in client.post("/accounts/", {"name": "Bot", "days": ""}).text
    client.post("/accounts/", {"name": "Bot", "days": "30", "scopes": ["read", "decks"]})
    token = user.tokens.get()
    assert (token.scopes, (token.expires_at - token.created_at).days) == (["read", "decks"], 29)
    assert "Read, decks" in client.get("/accounts/").text


def test_a_token_that_cannot_read_gets_no_private_face(keeper, user):
    keeper.patch(f"{POND}/", {"public": False})
    face = "/games/pond/cards/pike/face.svg"
    assert [holding(user, scope).get(face).status_code for scope in ("read", "decks")] == [200, 404]


def test_a_retry_gets_the_first_answer_and_another_body_gets_422(keeper, api_as, other_user, clock):
    def send(body, client=keeper, address=DECKS):
        return client.post(address, body, HTTP_IDEMPOTENCY_KEY="one")

    assert send({"game": "nowhere"}).status_code == 400  # which gives the key back
    first, again = send(DECK), send(dict(reversed(DECK.items())))
    assert (again.status_code, again.json(), again["Idempotent-Replayed"]) == (201, first.json(), "true")
    assert (
        send({**DECK, "name": "Other"}).status_code == send(DECK, address=f"{POND}/sets/").status_code == 422
    )
    assert Deck.objects.count() == 1
    assert send(DECK, api_as(other_user)).json()["owner"] == "rival"
    clock.wait(25)
    assert send(DECK).json()["id"] != first.json()["id"]
    idempotency.forget_old_answers()
    assert FirstAnswer.objects.count() == 1
    assert keeper.post(DECKS, DECK, HTTP_IDEMPOTENCY_KEY="k" * 256).status_code == 400


def test_an_upload_is_known_again_under_a_new_boundary(keeper):
    def send(boundary, name):
        body = encode_multipart(
            boundary, {"file": SimpleUploadedFile("a.csv", f"name,type\n{name},fish".encode())}
        )
        kind = f"multipart/form-data; boundary={boundary}"
        return keeper.post(f"{POND}/import/", body, content_type=kind, HTTP_IDEMPOTENCY_KEY="sheet")

    first = send("first", "Perch")
    assert first.status_code == 200
    assert send("second", "Perch").json() == first.json()
    assert send("third", "Roach").status_code == 422


def test_a_key_whose_request_was_cut_off_makes_nothing_more(keeper, monkeypatch):
    monkeypatch.setattr(idempotency, "_PATIENCE_SECONDS", 0)
    keeper.post(DECKS, DECK, HTTP_IDEMPOTENCY_KEY="one")
    FirstAnswer.objects.update(status=None)
    assert keeper.post(DECKS, DECK, HTTP_IDEMPOTENCY_KEY="one").status_code == 409
    assert Deck.objects.count() == 1


def test_an_account_keeps_only_its_newest_keys(keeper, monkeypatch):
    monkeypatch.setattr(LIMITS, "idempotency_keys", 2)
    made = [
        keeper.post(f"{POND}/sets/", {"code": key}, HTTP_IDEMPOTENCY_KEY=key).status_code for key in "abcc"
    ]
    assert (made, FirstAnswer.objects.count()) == ([201] * 4, 2)


def test_every_route_that_creates_takes_a_key():
    creating = [(path, each) for method, path, each in operations() if "201" in each["responses"]]
    assert len(creating) > 15
    assert [path for path, each in creating if "Idempotency-Key" not in str(each.get("parameters"))] == []


@pytest.mark.parametrize("key", ["", "retried"])
def test_an_unknown_field_is_ignored_and_the_answer_says_so(keeper, key):
    body = {**DECK, "visiblity": "public", "a\r\nb": 1}
    for _ in range(2):
        answer = keeper.post(DECKS, body, HTTP_IDEMPOTENCY_KEY=key)
        deck = answer.json()
        assert (answer.status_code, deck["visibility"]) == (201, "private")
        assert [each["attr"] for each in deck["ignored"]] == ["visiblity", "a\r\nb"]
        assert deck["ignored"][0]["suggestions"] == ["visibility"]
        assert answer["Ignored-Fields"] == "visiblity, a%0D%0Ab"
    nested = keeper.patch(f"{POND}/cards/pike/", {"printings": [{"set": "core", "artst": "Bo"}]})
    assert nested["Ignored-Fields"] == "printings.0.artst"


def test_what_was_read_can_be_sent_back_with_nothing_ignored(keeper):
    deck = keeper.post(DECKS, {**DECK, "choices": {"wind": "north"}}).json()
    for address in (
        f"{DECKS}{deck['id']}/",
        f"{POND}/cards/pike/",
        f"{POND}/sets/core/",
        f"{POND}/formats/open/",
    ):
        answer = keeper.put(address, keeper.get(address).json())
        assert (answer.status_code, answer.get("Ignored-Fields")) == (200, None)
