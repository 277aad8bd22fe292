"""A deck against another, by bots: the fragment that the deck page loads, or a page of its own."""

from collections import Counter
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cards.catalogue_cache import catalogue_of
from decks.models import Deck
from decks.services import get_deck
from decks.stored import deck_lists
from deckwright.catalogue.names import distinct_name
from deckwright.core.dates import today
from deckwright.core.limits import LIMITS
from deckwright.core.memo import Memo
from deckwright.core.problems import InputError
from deckwright.engines.setup import engine_of
from deckwright.simulation.tally import SimulationPlan
from jobs.models import Job
from jobs.queue import Asker
from playtest.seating import can_meet, seat_decks
from playtest.services import chosen_decks
from playtest.simulations import report_or_job
from web.pages import page, throttle, wants_fragment
from web.play.choices import as_choices, offered_decks

_MOST_BARS = 24
_MOST_FOES = 25  # that are tried in each group
_KEPT_PAIRS = 5_000


class SimulationForm(forms.Form):
    against = forms.ChoiceField(required=False)
    games = forms.IntegerField(min_value=2)
    seed = forms.IntegerField(min_value=0, max_value=2**53, initial=1)


@page()
def simulate(request: HttpRequest, key: str) -> HttpResponse:
    deck = get_deck(request.user, key)
    catalogue = catalogue_of(deck.game)
    context: dict[str, Any] = {
        "catalogue": catalogue,
        "deck": deck,
        "whole_page": not wants_fragment(request),
    }
    if catalogue.definition.playtest:
        form = context["form"] = _form(request, deck, shared=engine_of(catalogue).shared_deck)
        try:
            if form.is_valid():
                context |= _results(request, deck, **form.cleaned_data)
        except InputError as error:
            context["problems"] = error.problems
    if context["whole_page"]:
        return render(request, "play/simulate.html", context)
    polling = request.headers.get("HX-Target") in ("simulation-results", "simulation-poll")
    return render(request, "play/results.html" if polling else "play/simulation.html", context)


def _form(request: HttpRequest, deck: Deck, *, shared: bool) -> SimulationForm:
    data = request.GET if "games" in request.GET else None
    form = SimulationForm(data, initial={"games": LIMITS.simulation_games}, auto_id="simulation-%s")
    form.fields["games"].widget.attrs["max"] = LIMITS.simulation_games
    if shared:
        del form.fields["against"]
    else:
        foes = as_choices(_foes(request, deck))
        form.fields["against"] = forms.ChoiceField(choices=[("", "A starter deck"), *foes], required=False)
    return form


def _foes(request: HttpRequest, deck: Deck) -> dict[str, list[Deck]]:
    """Those that can meet it. The one that was asked for stays, so that its refusal says why."""
    asked, known = (
        request.GET.get("against", ""),
        catalogue_of(deck.game).memo.get("foes", lambda: Memo(_KEPT_PAIRS)),
    )

    def fits(foe: Deck) -> bool:
        pair = (deck.key, deck.revision, foe.key, foe.revision, today())
        return foe.key == asked or known.get(pair, lambda: can_meet(deck.game, *deck_lists([deck, foe])))

    groups = offered_decks(request.user, deck.game, [asked])
    fitting = {
        heading: [
            foe for place, foe in enumerate(decks) if (place < _MOST_FOES or foe.key == asked) and fits(foe)
        ]
        for heading, decks in groups.items()
    }
    return {heading: decks for heading, decks in fitting.items() if decks}


def _results(request: HttpRequest, deck: Deck, games: int, seed: int, against: str = "") -> dict[str, Any]:
    setup = seat_decks(deck.game, chosen_decks(request.user, deck.game, [deck.key, against or None]))
    plan = SimulationPlan(setup, ["sensible"] * len(setup.lists), games, seed)
    report = report_or_job(deck.game, plan, Asker.of(request), lambda: throttle(request, "heavy"))
    if isinstance(report, Job):
        return {"job": report}
    demo = {slug for slug, card in setup.cards.items() if card["demo"]}
    own, catalogue = report["players"][0]["cards"], catalogue_of(deck.game)
    names = [
        distinct_name(catalogue, card) if (card := catalogue.get(each["card"])) else each["name"]
        for each in own
    ]
    return {
        "report": report,
        "asked": games,
        "players": list(
            zip(_told_apart([each["deck"] for each in report["players"]]), report["players"], strict=True)
        ),
        "lengths": _histogram(report["turns"]["counts"]),
        "cards": [
            {**card, "name": name, "demo": card["card"] in demo}
            for name, card in zip(names, own, strict=True)
        ],
    }


def _told_apart(names: list[str]) -> list[str]:
    """The first is the page's own deck."""
    if len(set(names)) == len(names):
        return names
    return [f"{name} ({'its opponent' if seat else 'this deck'})" for seat, name in enumerate(names)]


def _histogram(counts: list[list[int]]) -> list[dict[str, Any]]:
    """Bars over equal ranges of turns, placed in hundredths of the chart."""
    if not counts:
        return []
    shortest, span = counts[0][0], counts[-1][0] - counts[0][0] + 1
    size = -(-span // _MOST_BARS)
    games: Counter[int] = Counter()
    for turns, count in counts:
        games[(turns - shortest) // size] += count
    width, tallest = 100 / (max(games) + 1), max(games.values())
    return [
        {
            "x": f"{(place + 0.08) * width:.2f}",
            "y": f"{100 - 100 * count / tallest:.2f}",
            "width": f"{0.84 * width:.2f}",
            "height": f"{100 * count / tallest:.2f}",
            "games": count,
            "least": shortest + place * size,
            "most": shortest + (place + 1) * size - 1,
        }
        for place, count in sorted(games.items())
    ]
