"""Collections, for staff who answer for the site's size. What one holds is its owner's business."""

from typing import Any

from django.contrib import admin
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.http import HttpRequest

from cards.admin.changelist import GameFilter
from ownership.models import Collection, OwnedCard


@admin.register(Collection)
class CollectionAdmin(admin.ModelAdmin):
    list_display = fields = readonly_fields = ("owner", "game", "different_cards", "updated_at")
    list_filter = (GameFilter,)
    list_select_related = ("owner", "game")
    search_fields = ("owner__username",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Collection]:
        lines = (
            OwnedCard.objects.filter(collection=OuterRef("pk")).values("collection").annotate(n=Count("pk"))
        )
        return super().get_queryset(request).annotate(lines=Subquery(lines.values("n")))

    @admin.display(description="Single cards", ordering="lines")
    def different_cards(self, collection: Any) -> int:
        return collection.lines or 0

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_add_permission
