"""Games, in the admin."""

from collections.abc import Callable
from copy import copy
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.utils import unquote
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.urls import URLPattern, path, reverse
from django.utils.decorators import method_decorator
from django.utils.html import format_html

from authoring import games
from authoring.image_admin import GameImageAdmin
from authoring.redefinition import Redefinition
from authoring.upload_admin import upload_view
from cards.admin.forms import GuardedAdmin, GuardedForm
from cards.editing import get_game, replanning
from cards.models import Game, GameImage
from community.members import set_people
from community.site import feature_game
from config.forms import reporting_to
from deckwright.core.problems import InputError
from deckwright.definition_checks import check_definition
from jobs.pages import is_post, long_work
from validation.services import uncheckable_rules

_STARTER = """\
format_version: 1
slug: my-game
name: My Game
attributes:
  cost: {type: number}
formats:
  standard:
    rules:
      - {id: deck-size, min: 30}
      - {id: copies, per: name, max: 3}
"""


class GameForm(GuardedForm):
    source = forms.CharField(
        label="Definition",
        initial=_STARTER,
        strip=False,
        widget=forms.Textarea({"spellcheck": "false"}),
        help_text="The text of game.yaml. Mistakes are reported by line.",
    )

    convert = forms.BooleanField(
        label="Convert values",
        required=False,
        help_text="Let an attribute's new type change values for good, such as the text 007 to the number 7.",
    )
    remove_attributes = forms.CharField(
        label="Confirm removal of",
        required=False,
        help_text="The keys of attributes that you deleted above, with commas. Cards lose those values.",
    )

    refusal: InputError | None = None  # of the save that this very form has asked for

    def clean(self) -> dict[str, Any]:
        if self.refusal and not self.errors:
            with reporting_to(self, lambda field: "is_public" if field == "public" else "source"):
                raise self.refusal
        return self.cleaned_data

    def redefinition(self, game: Game) -> Redefinition:
        given = self.cleaned_data
        removed = given["remove_attributes"].replace(",", " ").split()
        return Redefinition(games.check_new_text(game, given["source"]), given["convert"], removed)


@admin.register(Game)
class GameAdmin(GuardedAdmin):
    game_id_path = "pk"
    form = GameForm
    fields = (
        "is_public",
        "is_featured",
        "owner",
        "maintainers",
        "testers",
        "source",
        "convert",
        "remove_attributes",
    )
    autocomplete_fields = ("owner", "maintainers", "testers")
    list_display = ("name", "slug", "owner", "is_public", "is_featured", "card_list", "sheet")
    list_filter = ("is_public", "is_featured", "is_hidden")
    list_select_related = ("owner",)
    search_fields = ("name", "slug")
    ordering = ("name", "slug")

    def view_on_site(self, game: Game) -> str:
        return reverse("game", args=[game.slug])

    def get_queryset(self, request: HttpRequest) -> QuerySet[Game]:
        return super().get_queryset(request).annotate(card_count=Count("cards"))

    @admin.display(description="Cards", ordering="card_count")
    def card_list(self, game: Any) -> str:
        address = reverse("admin:cards_card_changelist", query={"game": game.slug})
        return format_html('<a href="{}">{} cards</a>', address, f"{game.card_count:,}")

    @admin.display(description="Import")
    def sheet(self, game: Game) -> str:
        return format_html(
            '<a href="{}">Upload a sheet</a>', reverse("admin:cards_game_upload", args=[game.slug])
        )

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(long_work("Importing cards", when=is_post)(self.upload))
        return [
            path("upload/", view, name="cards_game_upload"),
            path("upload/<slug:slug>/", view, name="cards_game_upload"),
            *super().get_urls(),
        ]

    def upload(self, request: Any, slug: str | None = None) -> Any:
        if not (self.has_change_permission(request) if slug else self.has_add_permission(request)):
            raise PermissionDenied
        return upload_view(request, get_game(request.user, slug) if slug else None)

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any) -> Any:
        if (game := context["original"]) and request.method == "GET":
            for problem in uncheckable_rules(game):
                self.message_user(request, problem.message, messages.WARNING)
        return super().render_change_form(request, context, *args, **kwargs)

    def get_form(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        form: Any = super().get_form(request, *args, **kwargs)  # a class of this request's own
        form.refusal = getattr(request, "refusal", None)
        return form

    @method_decorator(long_work("Saving a game", when=is_post))
    def changeform_view(self, request: Any, object_id: str | None = None, *args: Any, **kwargs: Any) -> Any:
        view = partial(super().changeform_view, request, object_id, *args, **kwargs)
        game = self.get_object(request, unquote(object_id)) if object_id and is_post(request) else None
        try:
            if game and self.has_change_permission(request, game):
                return replanning(game, partial(self._change, request, game, view))
            if is_post(request) and not object_id and self.has_add_permission(request):
                check_definition(request.POST.get("source", ""))  # so that it is not parsed under the lock
            return view()
        except InputError as error:
            request.refusal = error
            return view()

    def _change(self, request: Any, game: Game, view: Callable[[], Any]) -> Any:
        """Django's view holds the write lock throughout, so a new definition is staged before it."""
        form = self.get_form(request, game, change=True)(request.POST, instance=copy(game))
        request.write_definition = None
        if not form.is_valid() or (redefinition := form.redefinition(game)).source.text == game.source:
            return view()
        with games.redefining(game, redefinition) as request.write_definition:
            return view()

    def save_model(self, request: Any, obj: Game, form: Any, change: bool) -> None:
        text, public = form.cleaned_data["source"], form.cleaned_data["is_public"]
        if not change:
            obj.pk = games.create_game(actor=request.user, text=text, public=public).pk
        elif request.write_definition:
            request.write_definition(request.user, public)
        else:
            games.update_game(actor=request.user, game=Game.objects.get(pk=obj.pk), text=text, public=public)
        obj.refresh_from_db()

    def save_related(self, request: Any, form: Any, formsets: Any, change: bool) -> None:
        people = {name: form.cleaned_data[name] for name in ("owner", "maintainers", "testers")}
        set_people(actor=request.user, game=form.instance, **people)
        feature_game(actor=request.user, game=form.instance, featured=form.cleaned_data["is_featured"])

    def get_deleted_objects(self, objs: Any, request: Any) -> Any:
        """A summary, where Django would list every card."""
        counts = {
            "cards": sum(game.cards.count() for game in objs),
            "decks": sum(game.decks.count() for game in objs),
        }
        kept = [f"{game}: {reason}" for game in objs if (reason := games.reason_to_keep(request.user, game))]
        return [str(game) for game in objs], counts, set(), kept

    @method_decorator(long_work("Deleting a game", when=is_post))
    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        return super().delete_view(request, *args, **kwargs)

    def delete_model(self, request: Any, obj: Game) -> None:
        games.delete_game(actor=request.user, game=obj)

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Game]) -> None:
        for game in queryset:
            self.delete_model(request, game)


admin.site.register(GameImage, GameImageAdmin)
