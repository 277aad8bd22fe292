"""The API as outside programs meet it: through its schema, and by the docs' examples."""

import re
import shutil
import sys

import pytest

from tests.hosting.programs import run
from tests.sites.fixtures import require
from tests.support import PASSWORD, RELEASES, ROOT

GENERATED_CLIENT = """
import sys
from pathlib import Path
from deckwright_client import AuthenticatedClient
from deckwright_client.api.cards import cards_list
from deckwright_client.api.decks import decks_create
from deckwright_client.api.validation import repair, validate
from deckwright_client.models import DeckInputRequest, LineRequest, NewDeckRequest, RepairInputRequest

client = AuthenticatedClient(sys.argv[1], token=sys.argv[2], prefix="Token", httpx_args={"trust_env": False})
found = cards_list.sync("monsuno", client=client, q="type:monsuno launch>=6")
lines = [LineRequest(card=card.slug) for card in found.results]
verdict = validate.sync("monsuno", client=client, body=DeckInputRequest(cards=lines))
fixed = repair.sync("monsuno", client=client, body=RepairInputRequest(cards=lines))
lines = [LineRequest(card=each.card, quantity=each.quantity) for each in fixed.cards]
deck = decks_create.sync(client=client, body=NewDeckRequest(game="monsuno", name="Made", cards=lines))
print(verdict.legal, "launch-total" in [each.rule for each in verdict.violations], deck.legal, deck.revision)
"""


TYPED_CLIENT = """
import sys
from deckwright_client import Client
from deckwright_client.api.cards import cards_list, cards_named

client = Client(sys.argv[1], httpx_args={"trust_env": False})
found = cards_list.sync(client=client, launch_gte=6).results
lock = cards_named.sync(client=client, name="lock")
print(min(card.attributes.launch for card in found) >= 6, lock.legalities.casual)
"""


def generated(schema, folder):
    (folder / "openapi.yaml").write_bytes(schema)
    generate = "openapi-python-client generate --path openapi.yaml --meta none --fail-on-warning"
    run([*generate.split(), "--output-path", "deckwright_client"], folder)
    return folder


@pytest.fixture
def server(monsuno_site):
    with monsuno_site.serve() as running:
        yield running


@pytest.mark.slow
def test_the_generated_client_of_each_release_builds_a_deck(server, player_token, tmp_path_factory):
    today = server.client().ok("/api/schema/")
    for schema in (today, *((release / "openapi.json").read_bytes() for release in RELEASES)):
        folder = generated(schema, tmp_path_factory.mktemp("client"))
        printed = run([sys.executable, "-c", GENERATED_CLIENT, server.url, player_token], folder)
        assert printed.split() == ["False", "True", "True", "1"]


@pytest.mark.slow
def test_a_client_from_a_games_own_document_has_its_attributes(server, tmp_path):
    generated(server.client().ok("/api/v1/games/monsuno/openapi/"), tmp_path)
    assert run([sys.executable, "-c", TYPED_CLIENT, server.url], tmp_path).split() == ["True", "legal"]


def test_the_docs_examples_run(site, server, tmp_path):
    site.python(f"from accounts.models import User; User.objects.create_user('you', password={PASSWORD!r})")
    text = (ROOT / "docs/api.md").read_text().replace("http://127.0.0.1:8000", server.url)
    examples = dict(
        re.findall(r"```(sh|python|js)\n(.*?)```", text.replace("YOUR-PASSWORD", PASSWORD), re.S)[:3]
    )
    assert "Your Clip needs exactly 3" in run(["bash", "-e", "-c", examples["sh"]], tmp_path)
    assert run([sys.executable, "-c", examples["python"]], tmp_path).splitlines()[-1] == "True 1"
    require(shutil.which("node"), "Node, for the JavaScript example,")
    assert "Lock" in run(["node", "--input-type=module"], tmp_path, input=examples["js"])
