"""Commands that are for one particular site, and the privacy of its files."""

import stat

import pytest
from django.db import connection

from accounts.models import User


def test_a_backup_of_no_site_is_refused_and_makes_none(site):
    done = site.run("backup", site.folder / "site.zip")
    assert (done.returncode, f"the data folder {site.folder}." in done.stderr) == (2, True), done.stderr
    assert "There is no site" in site.run("changepassword", "admin").stderr
    assert [*site.folder.glob("*.zip"), *site.folder.glob("*.sqlite3")] == []


@pytest.mark.parametrize("name", ["backup", "changepassword", "createsuperuser", "rejudge", "sweep_images"])
def test_each_such_command_refuses_a_database_with_no_tables(command, monkeypatch, tmp_path, name):
    monkeypatch.setattr(connection.introspection, "table_names", list)
    done = command(name, *[tmp_path / "site.zip"] * (name == "backup"))
    assert (done.code, "There is no site" in done.err) == (2, True)


def test_accounts_are_made_and_changed_on_a_site_that_is_named(command, monkeypatch):
    monkeypatch.setattr("getpass.getpass", lambda prompt: "a new long password")
    made = command("createsuperuser", "--no-input", "--username=ada", "--email=ada@example.org")
    changed = command("changepassword", "ada")
    for done in (made, changed):
        assert (done.code, str(connection.settings_dict["NAME"]) in done.out) == (0, True), done.err
    assert User.objects.get(is_superuser=True).check_password("a new long password")


def test_other_users_cannot_read_a_site_in_an_open_folder(monsuno_site):
    def private_files():
        return [monsuno_site.folder / "media", *monsuno_site.folder.glob("*.sqlite3*")]

    for path in (monsuno_site.folder, *private_files()):
        path.chmod(0o755)  # as release 1.0 left them
    with monsuno_site.serve() as server:
        server.client().ok("/api/v1/games/")
        assert [path for path in private_files() if path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)] == []
