"""A printing's form, with its image."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

from django import forms
from django.contrib.admin.widgets import AdminTextareaWidget, AdminTextInputWidget

from accounts.actors import Actor
from cards.forms.attributes import AttributeForm, attribute_fields, form_field_for
from cards.images import Sizes, checked_sizes, store_image
from cards.models import Card, Game, Printing
from cards.services import save_printing
from config.forms import reporting_to
from config.kept_files import KeepingFileInput, KeptFileField
from deckwright.core.problems import InputError
from deckwright.drafts.cards import PRINTING_TEXTS, draft_printing
from deckwright.drafts.images import stored_name

_IMAGE_TYPES = "image/png,image/jpeg,image/webp,image/gif"


def printing_form(game: Game) -> type["PrintingForm"]:
    members = {"game": game, **attribute_fields(game.definition, per_printing=True)}
    return type("Form", (PrintingForm,), members)


class PrintingForm(AttributeForm):
    flavour = forms.CharField(required=False, widget=AdminTextareaWidget({"rows": 2}))
    image_url = forms.CharField(
        label="Outside image", required=False, widget=AdminTextInputWidget, help_text="Never fetched."
    )
    upload = KeptFileField(
        label="New image", required=False, widget=KeepingFileInput({"accept": _IMAGE_TYPES})
    )
    remove_image = forms.BooleanField(required=False)
    ids = forms.CharField(
        label="Outside ids",
        required=False,
        widget=AdminTextareaWidget({"rows": 1}),
        help_text="This printing's id in other programs, one a line, like octgn: 1234.",
    )

    class Meta:
        model = Printing
        fields = ("set", *PRINTING_TEXTS, "quantity")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["ids"] = "\n".join(f"{key}: {value}" for key, value in self.instance.outside_ids.items())
        self.image: bytes | None = None
        self._sizes: Sizes = {}
        self._stored_image = self.instance.image.name or ""
        sets: Any = self.fields["set"]
        sets.queryset = self.game.sets.all()

    def given(self) -> dict[str, Any]:
        data = self.cleaned_data
        return {
            **{name: data[name] for name in PRINTING_TEXTS},
            "set": data["set"] and data["set"].code,
            "quantity": data["quantity"],
            "outside_ids": data["ids"],
            "attributes": {**self.instance.attributes, **self.changed_attributes()},
        }

    def clean_ids(self) -> dict[str, str]:
        pairs = [line.partition(":") for line in self.cleaned_data["ids"].splitlines() if line.strip()]
        if not all(key.strip() and value.strip() for key, _, value in pairs):
            raise forms.ValidationError("Write each line as a name, a colon and the id.")
        return {key: value for key, _, value in pairs}

    def clean_upload(self) -> Any:
        if upload := self.cleaned_data["upload"]:
            content = upload.read()
            with reporting_to(self, lambda field: "upload"):
                self.image, self._sizes = content, checked_sizes(content)
        return upload

    def clean(self) -> dict[str, Any]:
        if not self.errors:
            with reporting_to(self, form_field_for):
                draft_printing(self.game.definition, self.given())
        self.confirm_symbols()
        return self.cleaned_data

    def unseen_values(self) -> dict[str, str]:
        return {"image": self._stored_image}

    def overwrites(self, name: str) -> bool:
        if upload := self["upload"].data:
            content = upload.read()
            upload.seek(0)
            with suppress(InputError):
                return stored_name(content) != self._stored_image
        return bool(self["remove_image"].data and self._stored_image)

    def save_to(self, card: Card, actor: Actor) -> Printing:
        """A new printing that is sent twice is stored once."""
        image = "" if self.cleaned_data["remove_image"] else None
        if self.image:
            image = store_image(self.image, with_sizes=self._sizes)
        stored = self.instance if self.instance.pk else self._twin(card, image or "")
        return save_printing(actor=actor, card=card, given=self.given(), printing=stored, image=image)

    def _twin(self, card: Card, image: str) -> Printing | None:
        values = asdict(draft_printing(self.game.definition, self.given())) | {
            "set": self.cleaned_data["set"]
        }
        return next(
            (
                each
                for each in card.printings.filter(image=image)
                if all(getattr(each, name) == value for name, value in values.items())
            ),
            None,
        )
