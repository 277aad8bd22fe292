from contextlib import suppress
from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo

from django import forms

from config.kept_files import KeptFileField
from decks.models import NAME_LENGTH, Deck
from deckwright.definition import Definition
from events.models import PLAYER_LENGTH


def _list_box(placeholder: str) -> forms.Textarea:
    return forms.Textarea({"rows": 5, "class": "code", "spellcheck": "false", "placeholder": placeholder})


class EventForm(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH)
    format = forms.ChoiceField()
    date = forms.DateField(
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        help_text="Decks are judged by the rules of this day.",
    )
    deadline = forms.DateTimeField(
        label="Deadline for decks",
        widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
        help_text="In UTC.",
    )
    zone = forms.CharField(
        required=False, max_length=64, widget=forms.HiddenInput
    )  # the browser's, by `events.js`
    notes = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 5}),
        help_text="The place, the time and so on, in Markdown.",
    )

    def __init__(self, definition: Definition, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        formats = [(slug, definition.format_name(slug)) for slug in definition.formats]
        self.fields["format"] = forms.ChoiceField(choices=formats)

    @property
    def given(self) -> dict[str, Any]:
        given = {**self.cleaned_data, "notes": self.cleaned_data["notes"].replace("\r\n", "\n")}
        deadline: datetime = given["deadline"]
        with suppress(LookupError, ValueError, OSError, OverflowError):
            given["deadline"] = deadline.replace(tzinfo=ZoneInfo(given["zone"])).astimezone(UTC)
        del given["zone"]
        return given


class RegistrationForm(forms.Form):
    player_name = forms.CharField(
        label="Your name",
        max_length=PLAYER_LENGTH,
        help_text="As the organiser knows you. It is published with your list.",
    )
    deck = forms.ChoiceField()
    pasted = forms.CharField(label="Or paste a list", required=False, widget=_list_box("3 Card Name"))

    def __init__(self, decks: list[Deck], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choices = [
            (deck.key, f"{deck.name} ({deck.updated_at.day} {deck.updated_at:%b %Y})") for deck in decks
        ]
        self.fields["deck"] = forms.ChoiceField(
            label="One of your decks", choices=[("", "—"), *choices], required=False
        )

    def clean(self) -> Any:
        if not self.errors and bool(self.cleaned_data["deck"]) == bool(self.cleaned_data["pasted"]):
            raise forms.ValidationError("Choose a deck or paste a list, but not both.")
        return self.cleaned_data


class StandingsForm(forms.Form):
    file = KeptFileField(required=False, help_text="A sheet with the columns Placing and Player.")
    pasted = forms.CharField(
        label="Or paste them", required=False, widget=_list_box("1 First Player\n2 Second Player")
    )
    skip_unknown = forms.BooleanField(label="Leave out players who have no list here", required=False)

    def clean(self) -> Any:
        if not self.errors and bool(self.cleaned_data["file"]) == bool(self.cleaned_data["pasted"]):
            raise forms.ValidationError("Choose a file or paste the placings, but not both.")
        return self.cleaned_data
