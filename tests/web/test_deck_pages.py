"""A stored deck's pages, and the search for decks."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from cards.catalogue_cache import catalogue_of
from decks.exports import EXPORTS
from decks.models import Deck
from decks.services import create_deck, update_deck
from decks.stored import list_of
from deckwright.deck_files import read_deck_file
from web.decks.notes import render_notes

MARKUP = '"><i>x</i>'
GAME = f"""
format_version: 1
slug: trial
name: 'Trial {MARKUP}'
attributes:
  cost: {{type: number}}
formats:
  standard:
    rules: [{{id: copies, per: name, max: 2, message: "Too many of {{group}}."}}]
  wild: {{}}
"""
NAMES = ["Ant", "Bee", "Cat", f"Dog {MARKUP}"]
READS = ["", "?view=faces", "history/", "compare/", "export/?as=text"]
OWNERS_PAGES = ["edit/", "delete/"]
OWNERS_WRITES = ["share/", "delete/", "history/1/restore/"]


@pytest.fixture
def game(make_game):
    cards = [
        {"name": name, "attributes": {"cost": cost}, "demo": cost > 2} for cost, name in enumerate(NAMES)
    ]
    return make_game(GAME, cards)


@pytest.fixture
def cards(game):
    return lambda text: read_deck_file(catalogue_of(game), text)


@pytest.fixture
def make_deck(game, user, cards):
    def make(text="2 Ant\n1 Bee", name="Bugs", visibility="public", actor=user, **fields):
        return create_deck(
            actor=actor, game=game, name=name, cards=cards(text), visibility=visibility, **fields
        )

    return make


def words(response):
    return " ".join(re.sub(r"<[^>]+>", " ", response.text).split())


def listed(response):
    return sorted(re.findall(r'<a href="/decks/\w+/">([^<]*)', response.text))


def test_the_page_gives_the_verdict_charts_odds_and_a_link_preview(client, make_deck):
    response = client.get(f"/decks/{make_deck('3 Ant' + chr(10) + 'Bee').key}/?want0=bee&drawn=1")
    for expected in ("Not legal in Standard", "Too many of Ant.", "Cost mean 0.3", "25.0% in 1 card from 4"):
        assert expected in words(response)
    picture = re.search(r'og:image" content="http://testserver([^"]+)"', response.text)[1]
    assert client.get(picture).headers["Content-Type"] == "image/png"


def test_every_export_on_the_page_downloads(client, make_deck):
    links = re.findall(
        r'href="([^"]*/export/\?as=(\w+)[^"]*)"', client.get(f"/decks/{make_deck().key}/").text
    )
    assert {kind for _, kind in links} == set(EXPORTS)
    for link, _ in links:
        assert client.get(link.replace("&amp;", "&")).headers["Content-Disposition"].startswith("attachment")


@pytest.mark.parametrize("signed_in", [False, True])
def test_a_private_deck_is_404_to_others_everywhere(client, make_deck, staff, signed_in):
    key, public = make_deck(name="Secret", visibility="private").key, make_deck().key
    if signed_in:
        client.force_login(staff)
    assert {client.get(f"/decks/{key}/{page}").status_code for page in READS + OWNERS_PAGES} == {404}
    assert {client.post(f"/decks/{key}/{page}").status_code for page in [*OWNERS_WRITES, "copy/"]} == {404}
    assert client.get(f"/decks/{public}/compare/?with={key}").status_code == 404
    for address in ("/decks/", "/decks/?card=ant", "/decks/?visibility=private", f"/decks/{public}/compare/"):
        assert "Secret" not in client.get(address).text


def test_others_may_read_and_copy_an_unlisted_deck_but_not_find_or_change_it(client, make_deck, other_user):
    deck = make_deck(visibility="unlisted")
    client.force_login(other_user)
    assert listed(client.get("/decks/")) == []
    assert {client.get(f"/decks/{deck.key}/{page}").status_code for page in READS} == {200}
    assert {client.get(f"/decks/{deck.key}/{page}").status_code for page in OWNERS_PAGES} == {403}
    assert {client.post(f"/decks/{deck.key}/{page}").status_code for page in OWNERS_WRITES} == {403}
    client.post(f"/decks/{deck.key}/copy/")
    copy = Deck.objects.get(owner=other_user)
    assert (copy.visibility, list_of(copy)) == ("private", list_of(deck))


def test_a_visitor_who_tries_to_change_a_deck_signs_in_and_comes_back(client, make_deck):
    address = f"/decks/{make_deck().key}/"
    assert client.get(f"{address}edit/").url == f"/accounts/sign-in/?next={address}edit/"
    assert client.post(f"{address}share/", headers={"Referer": address}).url.endswith(f"?next={address}")


def test_the_owner_shares_and_deletes(client, make_deck, user):
    key = make_deck(visibility="private").key
    client.force_login(user)
    assert (listed(client.get("/decks/")), listed(client.get("/decks/?mine=1"))) == ([], ["Bugs"])
    assert "This can be" in client.post(f"/decks/{key}/share/", {"visibility": "all"}, follow=True).text
    client.post(f"/decks/{key}/share/", {"visibility": "public"})
    assert listed(client.get("/decks/")) == ["Bugs"]
    client.post(f"/decks/{key}/delete/")
    assert not Deck.objects.exists()


def test_history_shows_each_difference_across_pages_and_restoring_adds_a_version(
    client, make_deck, user, cards
):
    deck = make_deck("1 Ant")
    for copies in range(2, 18):
        update_deck(actor=user, deck=deck, revision=None, cards=cards(f"{copies} Ant"))
    client.force_login(user)
    pages = " ".join(words(client.get(f"/decks/{deck.key}/history/?page={number}")) for number in (1, 2))
    assert re.findall(r"\+1 Ant (\d+) →", pages) == [str(copies) for copies in range(16, 0, -1)]
    client.post(f"/decks/{deck.key}/history/2/restore/")
    deck.refresh_from_db()
    assert (deck.revision, list_of(deck)) == (18, cards("2 Ant"))


def test_a_comparison_splits_copies_into_shared_and_extra(client, make_deck):
    one, other = make_deck("3 Ant\n1 Bee"), make_deck("1 Ant\n2 Cat")
    text = words(
        client.get(f"/decks/{one.key}/compare/", {"with": f"http://testserver/decks/{other.key}/?view=faces"})
    )
    for expected in (
        "Only in this deck (3) 2 Ant Cost 0 1 Bee",
        "Only in this deck (2) 2 Cat",
        "In both (1) 1 Ant",
    ):
        assert expected in text


def test_public_decks_are_found_by_card_format_and_legality(client, make_deck):
    make_deck("3 Ant", "Broken"), make_deck("3 Ant", "Wild", format="wild"), make_deck("1 Bee", "Bees")
    assert listed(client.get("/decks/?game=trial&card=ANT")) == ["Broken", "Wild"]
    assert listed(client.get("/decks/?game=trial&format=standard")) == ["Bees", "Broken"]
    assert listed(client.get("/decks/?card=Ant&legal=true")) == ["Wild"]
    assert listed(client.get("/decks/?legal=false")) == ["Broken"]


def test_the_deck_search_completes_a_cards_name(client, make_deck):
    game = make_deck().game.slug
    assert '<option value="Ant">' in client.get("/decks/", {"game": game, "card": "an"}).text


def test_a_mistyped_card_keeps_what_was_typed_and_suggests_a_name(client, make_deck):
    make_deck()
    response = client.get("/decks/?game=trial&card=Antt")
    assert 'value="Antt"' in response.text
    assert "Did you mean “Ant”" in response.text


def test_markup_stays_text_and_demonstration_cards_are_marked_on_every_page(client, make_deck, make_user):
    owner = make_user(MARKUP)
    key = make_deck(f"3 {NAMES[3]}", MARKUP, notes=f"</textarea>{MARKUP}", actor=owner).key
    client.force_login(owner)
    pages = [
        f"/decks/{key}/{page}" for page in ("", "?view=faces", "edit/", "history/", f"compare/?with={key}")
    ]
    for address in [*pages, "/decks/"]:
        text = client.get(address).text
        assert "<i>" not in text, address
        assert "&lt;i&gt;" in text, address
        assert "badge demo" in text, address


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        ("# Plan\n**Win**", "<h3>Plan</h3>\n<p><strong>Win</strong></p>"),
        ("<script>x</script>", "<p>&lt;script&gt;x&lt;/script&gt;</p>"),
        ("[x](javascript:alert(1))", "<p>[x](javascript:alert(1))</p>"),
        ("![x](/a.png)", '<p>!<a href="/a.png" rel="nofollow ugc noreferrer">x</a></p>'),
        ("|a|\n|-:|", "<table>\n<thead>\n<tr>\n<th>a</th>\n</tr>\n</thead>\n</table>"),
    ],
)
def test_notes_are_markdown_with_no_html_script_picture_or_style(markdown, shown):
    assert render_notes(markdown).strip() == shown


def test_no_pages_queries_grow_with_its_rows(client, make_deck, make_user, user, cards):
    deck, other = make_deck("1 Ant"), make_deck("1 Bee")
    update_deck(actor=user, deck=deck, revision=None, notes="So that it has a history.")
    pages = ["", "?view=faces", "?seed=1", "edit/", "history/", "compare/", f"compare/?with={other.key}"]
    addresses = ["/decks/", "/decks/?mine=1", "/decks/?game=trial&legal=true&card=ant"]
    client.force_login(user)

    def queries(address):
        assert client.get(address).status_code == 200
        with CaptureQueriesContext(connection) as made:
            client.get(address)
        return len(made)

    addresses += [f"/decks/{deck.key}/{page}" for page in pages]
    few = list(map(queries, addresses))
    for index in range(4):
        make_deck(actor=make_user(f"player{index}"), format="wild"), make_deck()
        update_deck(actor=user, deck=deck, revision=None, cards=cards("\n".join(NAMES[: index + 1])))
    assert list(map(queries, addresses)) == few
