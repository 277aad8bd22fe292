"""A collection from a file, and to one."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from cards.catalogue_cache import catalogue_of, open_catalogue
from cards.editing import get_game
from cards.languages import in_language_of
from config.api.views import download
from config.forms import reporting_to
from config.kept_files import KeptFileField
from deckwright.core.limits import LIMITS
from deckwright.core.problems import placed
from jobs.pages import is_post, long_work
from ownership.exports import export_collection
from ownership.services import import_collection
from ownership.stored import revision_of
from web.collection.counting import overview
from web.pages import page, posted


class ImportForm(forms.Form):
    file = KeptFileField(
        required=False,
        help_text="A collection app’s CSV, or a sheet with Name and Quantity, and perhaps Set and Number.",
    )
    pasted = forms.CharField(
        label="Or paste a list",
        required=False,
        widget=forms.Textarea(
            {"rows": 5, "class": "code", "spellcheck": "false", "placeholder": "3 Card Name"}
        ),
    )
    how = forms.ChoiceField(
        label="What it is",
        choices=[
            ("replace", "My whole collection, in place of its boxes and cards"),
            ("add", "More cards to add"),
        ],
        initial="replace",
        widget=forms.RadioSelect,
    )
    skip_unknown = forms.BooleanField(label="Leave out rows that name no card of this game", required=False)
    revision = forms.IntegerField(widget=forms.HiddenInput)

    def clean(self) -> Any:
        if not self.errors and bool(self.cleaned_data["file"]) == bool(self.cleaned_data["pasted"]):
            raise forms.ValidationError("Choose a file or paste a list, but not both.")
        return self.cleaned_data


@page("GET", "POST", posts="heavy")
@login_required
@long_work("Importing a collection of {game}", when=is_post)
def import_file(request: HttpRequest, game: str) -> HttpResponse:
    """The first press shows what would happen. By the revision in the form, it adds only once."""
    stored = get_game(request.user, game)
    catalogue = in_language_of(request, catalogue_of(stored))
    form = ImportForm(
        posted(request),
        request.FILES or None,
        initial={"revision": (now := revision_of(request.user, catalogue))},
    )
    context = {**overview(request, catalogue), "form": form}
    if form.is_valid():
        given, is_preview = form.cleaned_data, request.POST.get("action") != "import"
        is_stale = given["revision"] != now
        with reporting_to(form, lambda field: ""), placed(field=None):
            done = import_collection(
                actor=request.user,
                game=stored,
                content=given["file"].read(LIMITS.deck_file_bytes + 1) if given["file"] else given["pasted"],
                add=given["how"] == "add",
                skip_unknown=given["skip_unknown"],
                dry_run=is_preview or is_stale,
                revision=now,
            )
            read = int(done.file.holdings.copies(catalogue).sum())
            if not (is_preview or is_stale):
                messages.success(request, f"Imported {read:,} cop{'y' if read == 1 else 'ies'}.")
                return redirect("collection-cards", game)
            after = int(done.holdings.copies(catalogue).sum())
            context |= {
                "preview": done.file,
                "read": read,
                "after": after,
                "is_stale": is_stale and not is_preview,
            }
        form.data = {**request.POST.dict(), "revision": now}
    return render(request, "collection/import.html", context)


@page(scope="heavy")
@login_required
def export(request: HttpRequest, game: str) -> HttpResponse:
    file = export_collection(request.user, open_catalogue(request.user, game), request.GET.get("as", "csv"))
    return download(file.content, file.content_type, file.filename)
