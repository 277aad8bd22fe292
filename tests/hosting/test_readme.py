import re
import shlex
import subprocess

from tests.support import ROOT


def test_the_readmes_commands_work_on_an_empty_data_folder(site, tmp_path):
    site.environment.pop("DECKWRIGHT_BUNDLED_GAMES")
    (tmp_path / "fixtures").symlink_to(ROOT / "fixtures")
    lines = re.findall(r"^python manage\.py (.*)", (ROOT / "README.md").read_text(), re.M)
    assert len(lines) >= 5
    for line in lines:
        command = site.command(*shlex.split(line, comments=True))
        done = subprocess.run(command, cwd=tmp_path, env=site.environment, capture_output=True, text=True)
        assert done.returncode == 0, (line, done.stderr)
