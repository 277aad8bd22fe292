"""Requests made up from the schema, for every route. `FUZZ_EXAMPLES=200` makes a longer run."""

import json
import os
from pathlib import Path

import pytest

from tests.hosting.programs import run
from tests.hosting.sample_site import GAME, fill

PHASES = "examples,coverage,fuzzing" if "FUZZ_EXAMPLES" in os.environ else "examples,fuzzing"
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# Real names in the paths, so that requests get past the 404 and into each view.
CONFIGURATION = """
[parameters]
"path.game" = "monsuno"
"path.format_slug" = "casual"
"path.code" = "promo"
"path.number" = 1
"path.key" = "launch"
"path.language" = "de"
"path.username" = "guest"

[[operations]]
include-path-regex = "/rulings/.id"
parameters = {{ "path.slug" = "fire-fang", "path.id" = {ruling} }}

[[operations]]
include-path-regex = "/cards/.slug"
parameters = {{ "path.slug" = "fire-fang" }}

[[operations]]
include-path-regex = "/formats/.slug"
parameters = {{ "path.slug" = "casual" }}

[[operations]]
include-path-regex = "/(lists|pools)/.slug"
parameters = {{ "path.slug" = "spring" }}

[[operations]]
include-path-regex = "/decks/.id"
parameters = {{ "path.id" = "{deck}" }}

[[operations]]
include-path-regex = "/events/.id"
parameters = {{ "path.id" = "{event}" }}

[[operations]]
include-path-regex = "/oembed/"
parameters = {{ "query.url" = "/decks/{deck}/" }}

[[operations]]
include-path-regex = "/matches/.id"
parameters = {{ "path.id" = "{match}" }}
"""


def fuzz(server, folder, *options):
    command = ["schemathesis", "run", f"{server.url}/api/schema/", f"--checks={CHECKS}", "--seed=1"]
    command += [
        "--suppress-health-check=all",
        "--warnings=off",
        "--generation-database=none",
        "--request-timeout=120",
    ]
    run([*command, *options], folder)


def add_ruling_translation_and_tester(server, token, guest_token):
    """Give the ruling's id."""
    staff = server.client(token)
    invitation = staff.json(f"{GAME}/invitations/", {"role": "tester"})["invitation"]
    server.client(guest_token).ok("/api/v1/invitations/accept/", {"invitation": invitation})
    staff.ok(f"{GAME}/cards/fire-fang/translations/de/", {"name": "Feuerzahn"}, "PUT")
    return staff.json(f"{GAME}/cards/fire-fang/rulings/", {"text": "It bites."})["id"]


def test_a_few_made_up_searches_get_answers_inside_the_schema(monsuno_site, tmp_path):
    (tmp_path / "schemathesis.toml").write_text('parameters = { "path.game" = "monsuno" }')
    with monsuno_site.serve() as server:
        fuzz(server, tmp_path, "--phases=fuzzing", "--max-examples=10", "--include-operation-id=cards_list")


@pytest.mark.slow
@pytest.mark.parametrize("signed_in", [False, True], ids=["visitor", "staff"])
def test_no_request_gets_a_500_or_an_answer_outside_the_schema(site, tmp_path, monkeypatch, signed_in):
    monkeypatch.setenv("SCHEMATHESIS_HOOKS", str(Path(__file__).with_name("fuzz_hooks.py")))
    token, routes = fill(site)
    site.environment["DECKWRIGHT_LOG_REQUESTS"] = "on"
    site.python(
        "from accounts.models import User; from decks.models import Deck;"
        "User.objects.update(is_staff=True);"
        "Deck.objects.exclude(visibility='event').update(visibility='public');"
        # Someone else's deck keeps the game from being deleted.
        "Deck.objects.filter(pk=1).update(owner=User.objects.get(username='editor'))"
    )
    ids = {
        kind: route.split("/")[4]
        for route in routes
        for kind in ("deck", "match", "event")
        if f"v1/{kind}" in route
    }
    with site.serve() as server:
        ids["ruling"] = add_ruling_translation_and_tester(server, token, site.token("guest"))
        (tmp_path / "schemathesis.toml").write_text(CONFIGURATION.format(**ids))
        options = [f"--phases={PHASES}", f"--max-examples={os.environ.get('FUZZ_EXAMPLES', 10)}"]
        options += [f"--header=Authorization: Token {token}"] if signed_in else []
        # Deleting comes last, or the other routes would have nothing left to work on.
        for part in ("--exclude-method=DELETE", "--include-method=DELETE"):
            fuzz(server, tmp_path, *options, part, "--exclude-operation-id=auth_revoke")
        fuzz(server, tmp_path, *options, "--include-operation-id=auth_revoke")
        logged = [json.loads(line) for line in server.log().splitlines() if line.startswith("{")]
    assert [entry for entry in logged if entry["level"] == "error"] == []
    logged = [entry for entry in logged if entry.get("route") and entry["status"] != 405]
    asked = {f"{entry['method']} {entry['route']}" for entry in logged}
    served = {f"{entry['method']} {entry['route']}" for entry in logged if entry["status"] < 300}
    assert len(served) > len(asked) * (0.7 if signed_in else 0.4), "\n".join(sorted(asked - served))
