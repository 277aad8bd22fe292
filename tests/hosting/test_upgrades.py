"""What earlier releases stored still opens whole. `python -m tests.hosting.release` adds this release's."""

import gzip
import json
import shutil
import zipfile

import pytest

from tests.hosting.release import answers
from tests.hosting.sample_site import PASSWORD
from tests.support import RELEASES

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def holds(found, expected):
    """Later releases may add keys."""
    if isinstance(expected, dict):
        return all(key in found and holds(found[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(holds, found, expected))
    return found == expected


def assert_whole(site, release):
    expected = json.loads((release / "answers.json").read_text())
    with site.serve() as server:
        found = answers(server.client(expected["token"]), expected["answers"])
        assert [
            route for route, answer in expected["answers"].items() if not holds(found[route], answer)
        ] == []
        assert server.client().json("/api/v1/auth/token/", {"username": "player", "password": PASSWORD})[
            "token"
        ]


def test_there_is_a_release_to_hold_to():
    assert RELEASES


@each_release
def test_its_database_opens(new_site, release):
    site = new_site()
    with (
        gzip.open(release / "deckwright.sqlite3.gz") as old,
        (site.folder / "deckwright.sqlite3").open("wb") as new,
    ):
        shutil.copyfileobj(old, new)
    with zipfile.ZipFile(release / "backup.zip") as backup:
        backup.extractall(site.folder, [name for name in backup.namelist() if name.startswith("media/")])
    assert_whole(site, release)


@each_release
def test_its_backup_restores(site, release):
    site.manage("restore", release / "backup.zip")
    assert_whole(site, release)
