import copy
import json
import re

import pytest
from django.core.management import call_command

from tests.platform.compatibility import breaking_changes
from tests.support import RELEASES


@pytest.fixture(scope="module")
def schema(tmp_path_factory):
    path = tmp_path_factory.mktemp("schema") / "openapi.json"
    call_command("spectacular", "--validate", "--fail-on-warn", "--format=openapi-json", f"--file={path}")
    return json.loads(path.read_text())


def test_every_operation_has_a_summary_and_the_main_ones_have_examples(schema):
    operations = {
        each["operationId"]: each for methods in schema["paths"].values() for each in methods.values()
    }
    assert [name for name, each in operations.items() if not each.get("summary")] == []
    for name in ("validate", "decks_create", "games_create", "cards_retrieve"):
        assert '"examples"' in json.dumps(operations[name]), name


def test_the_schemas_browser_loads_only_our_own_files(client):
    addresses = re.findall(r'(?:src|href)="([^"]+)"', client.get("/api/docs/").text)
    assert len(addresses) >= 3
    assert {client.get(address).status_code for address in addresses if address.startswith("/")} == {200}
    assert [address for address in addresses if "//" in address] == []


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_a_client_of_an_earlier_release_still_works(schema, release):
    assert breaking_changes(json.loads((release / "openapi.json").read_text()), schema) == []


def test_the_comparison_tells_breaks_from_additions(schema):
    def after(change):
        changed = copy.deepcopy(schema)
        change(changed["paths"], changed["components"]["schemas"])
        return " ".join(breaking_changes(schema, changed))

    assert "GET /api/v1/health/ is gone" in after(lambda paths, _: paths.pop("/api/v1/health/"))
    assert "legal is gone" in after(lambda _, shapes: shapes["Validation"]["properties"].pop("legal"))
    assert "changed type" in after(
        lambda _, shapes: shapes["Deck"]["properties"]["id"].update(type="integer")
    )
    assert "zone changed whether" in after(lambda _, shapes: shapes["LineRequest"]["required"].append("zone"))
    assert "accepts less" in after(
        lambda _, shapes: shapes["LineRequest"]["properties"]["quantity"].update(maximum=4)
    )
    assert after(lambda _, shapes: shapes["Validation"]["properties"].update(more={"type": "string"})) == ""
