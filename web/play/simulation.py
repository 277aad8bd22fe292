"""A deck against another, by bots: the fragment that the deck page loads, or a page of its own."""

from collections import Counter
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cards.catalogue_cache import catalogue_of
from decks.models import Deck
from decks.services import get_deck
from deckwright.core.limits import LIMITS
from deckwright.core.problems import InputError
from deckwright.engines.setup import engine_of
from deckwright.simulation.tally import SimulationPlan
from jobs.models import Job
from jobs.queue import Asker
from playtest.seating import seat_decks
from playtest.services import chosen_decks
from playtest.simulations import report_or_job
from web.pages import page, throttle, wants_fragment
from web.play.choices import as_choices, offered_decks

_MOST_BARS = 24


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
        foes = as_choices(offered_decks(request.user, deck.game, [request.GET.get("against", "")]))
        form.fields["against"] = forms.ChoiceField(choices=[("", "A starter deck"), *foes], required=False)
    return form


def _results(request: HttpRequest, deck: Deck, games: int, seed: int, against: str = "") -> dict[str, Any]:
    setup = seat_decks(deck.game, chosen_decks(request.user, deck.game, [deck.key, against or None]))
    plan = SimulationPlan(setup, ["sensible"] * len(setup.lists), games, seed)
    report = report_or_job(deck.game, plan, Asker.of(request), lambda: throttle(request, "heavy"))
    if isinstance(report, Job):
        return {"job": report}
    demo = {slug for slug, card in setup.cards.items() if card["demo"]}
    return {
        "report": report,
        "asked": games,
        "lengths": _histogram(report["turns"]["counts"]),
        "cards": [{**card, "demo": card["card"] in demo} for card in report["players"][0]["cards"]],
    }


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
