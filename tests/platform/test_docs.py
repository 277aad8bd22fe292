import re
from dataclasses import fields

from deckwright.core.limits import Limits, variable_for
from tests.support import PACKAGES, ROOT

HOSTING = (ROOT / "docs/hosting.md").read_text() + (ROOT / "docs/limits.md").read_text()
SOURCE = "\n".join(path.read_text() for package in PACKAGES for path in package.rglob("*.py"))


def test_every_limit_is_listed_once_with_its_default_and_is_used():
    listed = re.findall(r"^\| `(DECKWRIGHT_LIMIT_\w+)` \| ([\d,.]+) \|", HOSTING, re.M)
    documented = [(name, float(default.replace(",", ""))) for name, default in listed]
    assert sorted(documented) == sorted((variable_for(each.name), each.default) for each in fields(Limits))
    assert [
        each.name for each in fields(Limits) if not re.search(rf'LIMITS\.{each.name}|"{each.name}"', SOURCE)
    ] == []


def test_every_setting_is_listed():
    read = set(re.findall(r'"(DECKWRIGHT_[A-Z_]+|DATABASE_URL)"', SOURCE))
    assert read == set(re.findall(r"^\| `((?!DECKWRIGHT_LIMIT_)[A-Z_]+)` \|", HOSTING, re.M))


def test_every_link_between_pages_leads_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/**/*.md")):
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            path = page.parent / target if target else page
            assert path.exists(), (page.name, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
                assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_every_query_in_the_search_guide_finds_cards(api, monsuno):
    table = (ROOT / "docs/search.md").read_text().split("## Queries")[1].split("Every game has")[0]
    queries = [
        query for cell in re.findall(r"^\| (`.*?) \|", table, re.M) for query in re.findall("`(.*?)`", cell)
    ]
    assert len(queries) > 15
    assert [
        q for q in queries if not api.get("/api/v1/games/monsuno/cards/", {"q": q}).json().get("count")
    ] == []
