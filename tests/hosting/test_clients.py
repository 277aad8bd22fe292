"""The API as outside programs meet it: through its schema, and by the docs' examples."""

import re
import shutil
import sys

import pytest

from tests.hosting.programs import run
from tests.sites.fixtures import require
from tests.support import PASSWORD, ROOT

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


@pytest.fixture
def server(monsuno_site):
    with monsuno_site.serve() as running:
        yield running


@pytest.mark.slow
def test_a_generated_client_searches_builds_validates_and_repairs(server, player_token, tmp_path):
    (tmp_path / "openapi.yaml").write_bytes(server.client().ok("/api/schema/"))
    generate = "openapi-python-client generate --path openapi.yaml --meta none --fail-on-warning"
    run([*generate.split(), "--output-path", "deckwright_client"], tmp_path)
    printed = run([sys.executable, "-c", GENERATED_CLIENT, server.url, player_token], tmp_path)
    assert printed.split() == ["False", "True", "True", "1"]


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
