"""Decks, for moderation. Their cards are changed only by their owners, so that history stays whole."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.utils.html import format_html, format_html_join

from cards.admin.changelist import GameFilter, marked_name
from cards.catalogue_cache import whole_catalogue
from cards.models import Game
from decks.art import printing_label
from decks.legality_cache import catch_up
from decks.models import REGISTERED, Deck, Entry, Revision, Visibility
from decks.offered import choice_in_words
from decks.rejudging import must_rejudge_any
from decks.stored import art_from, verdict_of
from deckwright.decklist.deck import line_values
from deckwright.decklist.line_notes import values_note
from jobs.pages import long_work
from validation.rulebook_cache import rulebook_for

_UNSHARED = (Visibility.PRIVATE, REGISTERED)


class ReadOnlyInline(admin.TabularInline):
    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True  # whoever may see the deck


class EntryInline(ReadOnlyInline):
    model = Entry
    fields = readonly_fields = ("quantity", "card_link", "zone", "art", "line_values")
    ordering = ("zone", "card__name")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Entry]:
        return super().get_queryset(request).select_related("card__game")

    @admin.display(description="Card")
    def card_link(self, entry: Entry) -> str:
        address = reverse("admin:cards_card_change", args=[entry.card_id])
        return format_html('<a href="{}">{}</a>', address, marked_name(entry.card))

    @admin.display(description="Values")
    def line_values(self, entry: Entry) -> str:
        return (
            values_note(whole_catalogue(entry.card.game), line_values(entry.values)) if entry.values else ""
        )

    def art(self, entry: Entry) -> str:
        if not entry.printings:
            return ""
        catalogue = whole_catalogue(entry.card.game)
        card = catalogue.get(entry.card.slug)
        picked = [(card and card.printing(id), copies) for id, copies in art_from(entry.printings)]
        return "; ".join(f"{copies} × {printing_label(catalogue, each)}" for each, copies in picked if each)


class RevisionInline(ReadOnlyInline):
    model = Revision
    fields = readonly_fields = ("number", "created_at", "name", "format", "note")
    classes = ["collapse"]


@admin.register(Deck)
class DeckAdmin(admin.ModelAdmin):
    list_display = ("name", "game", "format", "owner", "visibility", "is_hidden", "was_legal", "updated_at")
    list_filter = (GameFilter, "visibility", "is_hidden", "was_legal")
    list_select_related = ("game", "format", "owner")
    search_fields = ("name", "owner__username", "=key")
    fields = readonly_fields = (
        "name",
        "game",
        "format",
        "owner",
        "visibility",
        "moderation",
        "revision",
        "choices_made",
        "verdict",
        "notes",
    )
    inlines = [EntryInline, RevisionInline]

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_add_permission

    @method_decorator(long_work("Judging decks by today’s rules", when=must_rejudge_any))
    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().changelist_view(request, extra_context)

    def get_changelist_instance(self, request: HttpRequest) -> ChangeList:
        catch_up(Game.objects.all())
        return super().get_changelist_instance(request)

    def view_on_site(self, deck: Deck) -> str | None:
        return None if deck.visibility in _UNSHARED else reverse("deck", args=[deck.key])

    def moderation(self, deck: Deck) -> str:
        if deck.is_hidden:
            return format_html(
                'Hidden. <a href="{}">Unhide it</a>', reverse("admin:community_hiding_changelist")
            )
        if deck.visibility in _UNSHARED:
            return "Not shared, so there is nothing to hide."
        return format_html('<a href="{}">Hide this deck</a>', reverse("deck-hide", args=[deck.key]))

    @admin.display(description="Choices")
    def choices_made(self, deck: Deck) -> str:
        rulebook = rulebook_for(whole_catalogue(deck.game), deck.format.slug)
        made = [choice_in_words(rulebook, *each) for each in deck.choices.items()]
        return format_html_join("", "{}: {}<br>", made) or "None"

    def verdict(self, deck: Deck) -> str:
        verdict = verdict_of(deck)
        remarks = [(each.message,) for each in (*verdict.violations, *verdict.warnings)]
        return format_html("<strong>{}</strong>{}", verdict.heading, format_html_join("", "<br>{}", remarks))
