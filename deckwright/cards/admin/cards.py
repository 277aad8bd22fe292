"""Cards."""

from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from deckwright.cards import services
from deckwright.cards.admin import listing
from deckwright.cards.admin.forms import CardForm, attribute_fields
from deckwright.cards.admin.listing import chosen_game
from deckwright.cards.admin.printings import PrintingInline, save_printings
from deckwright.cards.card import Card as PlainCard
from deckwright.cards.catalogues import catalogue_of
from deckwright.cards.models import Card, Game
from deckwright.core.problems import InputError

_MOST_COLUMNS = 16


@admin.register(Card)
class CardAdmin(admin.ModelAdmin):
    search_fields = ("name",)  # shows the box; `get_search_results` does the work
    search_help_text = "Words in the name, or any query, such as: text:draw -has:type"
    ordering = ("name", "pk")
    list_select_related = ("game",)
    show_facets = admin.ShowFacets.NEVER
    inlines = [PrintingInline]

    class Media:
        css = {"all": ["cards/admin.css"]}

    def get_list_display(self, request: HttpRequest) -> Any:
        if not (game := chosen_game(request)):
            return ("name", "game", "type", "demo")
        shown = [
            field for field in catalogue_of(game).fields if field.home == "attribute" and not field.hidden
        ]
        return ("name", "type", *map(listing.attribute_column, shown[:_MOST_COLUMNS]), "demo")

    def get_list_filter(self, request: HttpRequest) -> Any:
        game = chosen_game(request)
        return (listing.GameFilter, *(listing.value_filters(catalogue_of(game)) if game else ()), "demo")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Card], search_term: str
    ) -> tuple[QuerySet[Card], bool]:
        """With no game chosen, a query runs in each game where it makes sense."""
        if not search_term.strip():
            return queryset, False
        games = [game] if (game := chosen_game(request)) else list(Game.objects.all())
        found: list[PlainCard] = []
        errors = []
        for game in games:
            try:
                found += catalogue_of(game).select(search_term)
            except InputError as error:
                errors.append(error)
        if errors and len(errors) == len(games):
            self.message_user(request, str(errors[0]), messages.ERROR)
        return listing.only(queryset, found), False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        game = chosen_game(request)
        context = {"title": f"{game.name} cards"} if game else {"games": Game.objects.all(), "title": "Cards"}
        return super().changelist_view(request, context)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if chosen_game(request):
            return super().add_view(request, form_url, extra_context)
        context = {
            **self.admin_site.each_context(request),
            "title": "Add a card",
            "games": Game.objects.all(),
        }
        return TemplateResponse(request, "admin/cards/card/choose_game.html", context)

    def get_fieldsets(self, request: HttpRequest, obj: Card | None = None) -> Any:
        game = _game_of(request, obj)
        own = (game.name, {"fields": CardForm.Meta.fields})
        if obj and not self.has_change_permission(request, obj):
            fields = [field for field in catalogue_of(game).fields if field.home == "attribute"]
            return [own, ("Attributes", {"fields": list(map(listing.attribute_column, fields))})]
        return [own, ("Attributes", {"fields": list(attribute_fields(game.definition, per_printing=False))})]

    def get_form(
        self, request: HttpRequest, obj: Card | None = None, change: bool = False, **kwargs: Any
    ) -> Any:
        game = _game_of(request, obj)
        members = {"game": game, **attribute_fields(game.definition, per_printing=False)}
        form = type("Form", (CardForm,), members)
        return super().get_form(request, obj, change, form=form, fields=CardForm.Meta.fields)

    def save_model(self, request: Any, obj: Card, form: Any, change: bool) -> None:
        obj.game = form.game
        services.save_card(actor=request.user, game=form.game, given=form.given(), card=obj)

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        save_printings(request, form.instance, formset)

    def delete_model(self, request: HttpRequest, obj: Card) -> None:
        self.delete_queryset(request, Card.objects.filter(pk=obj.pk))

    @transaction.atomic
    def delete_queryset(self, request: Any, queryset: QuerySet[Card]) -> None:
        for game in Game.objects.filter(pk__in=queryset.values("game")):
            services.delete_cards(actor=request.user, game=game, cards=queryset)


def _game_of(request: HttpRequest, card: Card | None) -> Game:
    game: Any = card.game if card else chosen_game(request)
    return game
