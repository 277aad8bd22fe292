"""Events, for moderation. Only its organiser changes one."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse

from cards.admin.changelist import GameFilter
from decks.admin import ReadOnlyInline
from events.models import Event, Registration
from events.services import delete_event


class RegistrationInline(ReadOnlyInline):
    model = Registration
    fields = readonly_fields = ("placing", "player_name", "player", "registered_at")


@admin.register(Event)
class EventAdmin(admin.ModelAdmin):
    list_display = ("name", "game", "format", "date", "organiser", "published_at")
    list_filter = (GameFilter,)
    list_select_related = ("game", "format", "organiser")
    search_fields = ("name", "organiser__username", "=key")
    fields = readonly_fields = (*list_display, "deadline", "notes")
    inlines = [RegistrationInline]

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_add_permission

    def view_on_site(self, event: Event) -> str:
        return reverse("event", args=[event.key])

    def delete_model(self, request: Any, event: Event) -> None:
        delete_event(actor=request.user, event=event)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Event]) -> None:
        for event in queryset:
            self.delete_model(request, event)
