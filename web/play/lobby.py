"""Starting a match, with the game's engine or at a table with no rules."""

import secrets
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from cards.catalogue_cache import catalogue_of
from cards.editing import get_game
from config.forms import reporting_to
from decks.exports import export_deck
from decks.models import Deck
from decks.stored import list_of
from deckwright.catalogue import Catalogue
from deckwright.core.problems import placed
from deckwright.decklist.statistics import sample_hand
from deckwright.engines.setup import engine_of, seats_in
from deckwright.engines.state import PLAYERS
from deckwright.engines.tabletop.engine import MOST_SEATS, Tabletop
from deckwright.matches.session import FRIEND, PERSON
from playtest.seating import unsaved_deck
from playtest.services import start_match
from web.decks.draft import Draft
from web.pages import page
from web.play.choices import STARTERS, as_choices, offered_decks
from web.play.held_seats import hold_seat, own_matches
from web.play.teaching import teaching

PLAYER_LABELS = {
    "sensible": "Sensible bot",
    "random": "Random bot",
    FRIEND: "A friend, by a link",
    PERSON: "A person at this screen",
}
_RECENT_MATCHES = 8


class MatchForm(forms.Form):
    """Who sits where, with which deck. The first seat is the visitor's own."""

    seed = forms.IntegerField(
        required=False,
        min_value=0,
        max_value=2**53,
        help_text="The same seed deals the same match. Leave it empty for a secret one.",
    )

    pasted = forms.CharField(
        label="Deck list",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 8, "spellcheck": "false", "placeholder": "3 Card Name"}),
        help_text="Player 1 plays this list in place of the deck chosen above. It is not saved as a deck.",
    )

    def __init__(
        self,
        catalogue: Catalogue,
        decks: dict[str, list[Deck]],
        *args: Any,
        table: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self.catalogue, self.is_table = catalogue, table
        formats, shared = catalogue.definition.formats, not table and engine_of(catalogue).shared_deck
        self.seat_count = MOST_SEATS if table else max(seats_in(catalogue, format)[-1] for format in formats)
        kinds = [
            (kind, label) for kind, label in PLAYER_LABELS.items() if not table or kind in (FRIEND, PERSON)
        ]
        for seat in range(self.seat_count):
            if seat:
                is_needed = seat == 1 and not table
                self.fields[f"player{seat}"] = forms.ChoiceField(
                    label="Played by", choices=[("", "Nobody")] * (not is_needed) + kinds, required=is_needed
                )
            if not (seat and shared):
                self.fields[f"deck{seat}"] = forms.ChoiceField(
                    label="Setup for the table" if shared else "Deck",
                    choices=[("", self._any_deck(seat, decks)), *as_choices(decks)],
                    required=False,
                )
        self.fields["format"] = forms.ChoiceField(
            choices=[
                ("", "Whichever suits the decks"),
                *((key, catalogue.definition.format_name(key)) for key in formats),
            ],
            required=False,
        )

    def _any_deck(self, seat: int, decks: dict[str, list[Deck]]) -> str:
        if not self.is_table or STARTERS in decks:
            return "Any starter deck that fits"
        return "The same as Player 1’s" if seat else "One of each card"

    @property
    def seats(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [
            (PLAYERS[seat], [self[name] for name in (f"player{seat}", f"deck{seat}") if name in self.fields])
            for seat in range(self.seat_count)
        ]

    def match_arguments(self) -> dict[str, Any]:
        data = {**self.cleaned_data, "player0": PERSON}
        taken = [seat for seat in range(self.seat_count) if data[f"player{seat}"]]
        if data["pasted"].strip():
            with placed(field="pasted"):
                data["deck0"] = unsaved_deck(self.catalogue, {"list": data["pasted"]})
        return {
            "players": [data[f"player{seat}"] for seat in taken],
            "decks": [data.get(f"deck{seat}") or None for seat in taken],
            "format": data["format"] or None,
            "seed": data["seed"],
            "table": self.is_table,
        }


@page("GET", "POST")
def play(request: HttpRequest, game: str) -> HttpResponse:
    """`?deck=` names the deck to begin with. The builder may post its unsaved `cards` here instead."""
    stored, wanted = get_game(request.user, game), request.GET.get("deck", "")
    catalogue, decks = catalogue_of(stored), offered_decks(request.user, stored, [wanted])
    has_engine = catalogue.definition.playtest is not None
    is_table = bool(request.GET.get("table")) or not has_engine
    data, initial = request.POST or None, {"deck0": wanted}
    if "cards" in request.POST:
        data, initial["pasted"] = None, _list_from_builder(catalogue, request.POST)
    form = MatchForm(catalogue, decks, data, table=is_table, initial=initial, label_suffix="")
    if form.is_valid():
        with reporting_to(form):
            match, _ = start_match(actor=request.user, game=stored, **form.match_arguments())
            return hold_seat(request, redirect("match", match.key), match)
    context = {
        "catalogue": catalogue,
        "form": form,
        "wanted": wanted,
        "matches": own_matches(request, stored)[:_RECENT_MATCHES],
        **teaching(catalogue.definition, Tabletop if is_table else engine_of(catalogue)),
        **({} if has_engine else _sample_hand(catalogue, decks, wanted)),
    }
    return render(request, "play/lobby.html", context, status=400 if form.is_bound else 200)


def _list_from_builder(catalogue: Catalogue, fields: Mapping[str, Any]) -> str:
    deck = replace(
        Draft.read(catalogue, fields).cards, name=fields.get("name", ""), format=fields.get("format") or None
    )
    return export_deck(catalogue, deck, "text", base_url="").content.decode()


def _sample_hand(catalogue: Catalogue, decks: dict[str, list[Deck]], wanted: str) -> dict[str, Any]:
    every = [deck for group in decks.values() for deck in group]
    deck = next((deck for deck in every if deck.key == wanted), every[0] if every else None)
    hand = sample_hand(catalogue, list_of(deck), secrets.randbits(32)) if deck else []
    return {"choices": as_choices(decks), "deck": deck, "hand": hand}
