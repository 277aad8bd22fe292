"""What adding a card in the builder costs, on the Netrunner catalogue.

Each championship deck is built a click at a time, sending the draft back as the page does. A click is one
request, whose answer holds the deck, its meters and violations, and the page of search results in view.
"""

import html
import json
import re
from collections.abc import Iterator
from itertools import cycle
from urllib.parse import urlencode

from benchmarks.harness import Result, Work, costs, health, report
from tests.sites.processes import SHARED_DATA, Client, Server, Site, temporary_site

_STATE = re.compile(rb'<input type="hidden" name="(cards|locks|undo|redo)" value="([^"]*)"')
_CSRF_TOKEN = "a" * 32


def championship_decks(server: Server) -> list[list[dict]]:
    """Each deck's lines, as the validator resolves them."""
    decks = json.loads((SHARED_DATA / "netrunner/decks/world-championships.json").read_text())
    lists = [
        [{"card": name, "quantity": count} for count, name in [(1, deck["identity"]), *deck["cards"]]]
        for deck in decks
    ]
    client = server.client()
    return [client.json("/api/v1/games/netrunner/validate/", {"cards": cards})["cards"] for cards in lists]


def clicks(client: Client, decks: list[list[dict]], search: str, **view: str) -> Iterator[None]:
    """Adds one copy for each `next`. `search` may hold `{name}`, the card that is being added."""
    for deck in cycle(decks):
        state: dict[str, str] = {}
        for line in deck:
            asked = {**view, "q": search.format(name=line["name"].replace('"', ""))}
            for _ in range(line["quantity"]):
                form = {**state, **asked, "edits": f"change {line['card']}:{line['zone']}:1"}
                answer = client.ok("/games/netrunner/build/step/", urlencode(form).encode())
                state = {
                    name.decode(): html.unescape(value.decode()) for name, value in _STATE.findall(answer)
                }
                yield
        if len(state["cards"].split()) != len(deck):
            raise RuntimeError("The builder lost a card.")


def ways_to_click(site: Site, server: Server) -> dict[str, Work]:
    decks, session = championship_decks(server), site.session("builder")

    def way(search: str, signed_in: bool = False, **view: str) -> Work:
        cookie = f"csrftoken={_CSRF_TOKEN}" + (f"; sessionid={session}" if signed_in else "")
        headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "Cookie": cookie,
            "X-CSRFToken": _CSRF_TOKEN,
        }
        steps = clicks(Client(server.port, headers), decks, search, **view)
        return server, lambda _: next(steps)

    return {
        "found by its name": way('"{name}"'),
        "beside a full page of results": way(""),
        "beside a full page, signed in": way("", signed_in=True),
        "beside a full page, signed in, hiding what cannot be added": way("", signed_in=True, hide="on"),
    }


def main() -> None:
    with temporary_site() as site:
        site.load_netrunner()
        with site.serve() as server:
            measured = costs({"health": health(server), **ways_to_click(site, server)})
    floor = measured.pop("health").cpu
    results = [
        Result(
            f"Adding a card {way}, times `health/`",
            cost.cpu / floor,
            at_most=20,
            detail=f"{cost.cpu:.2f} and {floor:.2f} ms of CPU",
        )
        for way, cost in measured.items()
    ]
    report("The deck builder", results)


if __name__ == "__main__":
    main()
