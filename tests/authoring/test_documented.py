"""The examples in docs/card-files.md."""

import re
import shlex

from tests.authoring.sheet_tools import GAME, bring, cards_of
from tests.support import ROOT

PAGE = (ROOT / "docs" / "card-files.md").read_text(encoding="utf-8")


def test_the_documented_commands_run_in_turn(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cards.csv").write_text("Name,Cost\nFox,1\n")
    outcomes = [command(*shlex.split(line)) for line in re.findall(r"^\$ python manage.py (.*)", PAGE, re.M)]
    assert {outcome.code for outcome in outcomes} == {0}
    assert "Cards: 0 added, 0 changed, 1 unchanged" in outcomes[-1].out


def test_the_documented_mapping_does_what_its_table_says(make_game):
    game = make_game(GAME + re.search(r"```yaml\n(.*?)```", PAGE, re.S)[1])
    sheet = "Title,Kind,School,Cost,Tags,Ability,Id,Rarity,Notes\nFox,Animal,,-1,a/b,x<br>y,core_1,,Hm\n"
    assert not bring(game, sheet).notes
    fox = cards_of("grove")["fox"]
    assert (fox["type"], fox["attributes"], fox["text"]) == ("beast", {"keywords": ["a", "b"]}, "x\ny")
    assert (fox["printings"][0]["set"], fox["printings"][0]["rarity"]) == ("core", "Common")
