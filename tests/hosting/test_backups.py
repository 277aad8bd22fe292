import json
import zipfile

import pytest
from django.apps import apps

from jobs.database import APPS as JOB_APPS
from tests.hosting.sample_site import contents, fill
from tests.sites.processes import Site
from tests.sites.traffic import Traffic

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("original"))
    fill(site)
    site.manage("backup", site.folder / "backup.zip")
    return site


def rewritten(source, target, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            if (content := change(name, old.read(name))) is not None:
                new.writestr(name, content)
    return target


def test_the_site_that_is_backed_up_has_a_row_in_every_table(original):
    stored = {row["model"] for row in contents(original)[0]}
    ours = {
        model._meta.label_lower for model in apps.get_models() if not model.__module__.startswith("django.")
    }
    passing = {label for label in ours if label.partition(".")[0] in (*JOB_APPS, "sync")} | {
        "accounts.firstanswer"
    }
    assert ours - stored - passing == {"playtest.simulation"}  # a result that can be worked out again


def test_a_site_moves_to_postgresql_and_back_unchanged(original, new_site, postgres):
    expected = contents(original)
    middle, last = new_site(DATABASE_URL=postgres.new_database()), new_site()
    middle.manage("restore", original.folder / "backup.zip")
    assert contents(middle) == expected
    middle.manage("backup", middle.folder / "backup.zip")
    last.manage("restore", middle.folder / "backup.zip")
    assert contents(last) == expected
    for site in (middle, last):  # new rows get new ids
        site.manage("load_game", "agimat")


def test_existing_data_is_replaced_only_when_asked_and_never_by_a_damaged_backup(original, site, tmp_path):
    good = original.folder / "backup.zip"
    site.manage("load_game", "agimat")
    whole = good.read_bytes()
    (tmp_path / "short.zip").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "flipped.zip").write_bytes(
        whole[:2000] + bytes(each ^ 1 for each in whole[2000:2100]) + whole[2100:]
    )

    def changing(file, change):
        return rewritten(
            good,
            tmp_path / f"{len(list(tmp_path.iterdir()))}.zip",
            lambda name, content: change(content) if file in name else content,
        )

    def newer(content):
        manifest = json.loads(content)
        return json.dumps({**manifest, "migrations": [*manifest["migrations"], ["cards", "9999_later"]]})

    refusals = {
        tmp_path / "short.zip": "not a whole",
        tmp_path / "flipped.zip": "not a whole",
        tmp_path / "absent.zip": "No such file",
        changing("decks.entry", lambda content: content.split(b"\n", 1)[1]): "not a whole",
        changing("media/", lambda content: None): "not a whole",
        changing("manifest", newer): "newer Deckwright",
    }
    for path, cause in refusals.items():
        done = site.run("restore", path, "--replace")
        assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    assert "Add --replace" in site.run("restore", good).stderr
    assert site.python("from cards.models import Game; print(Game.objects.get().slug)") == "agimat"
    site.manage("restore", good, "--replace")
    assert contents(site) == contents(original)


def test_a_backup_taken_while_decks_are_saved_is_consistent(site, player_token, new_site):
    path, copy = site.folder / "backup.zip", new_site()
    with site.serve(workers=2) as server:

        def back_up():
            traffic.wait_for_saves()
            acknowledged.extend(traffic.saves)
            site.manage("backup", path)

        traffic, acknowledged = Traffic(server, player_token), []
        traffic.run(4, back_up)
        assert len(traffic.saves) > len(acknowledged)
    copy.manage("restore", path)
    with copy.serve() as server:
        assert Traffic(server, traffic.token, traffic.decks, saves=acknowledged).faults() == []
