from typing import Any

from django.contrib import admin
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth import admin as auth_admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from accounts.claims import claim_sheet, unclaimed
from accounts.editors import GROUP, enrol
from accounts.forms import ThrottledSignIn
from accounts.models import Token, User
from config.api.views import download


class AdminSignInForm(ThrottledSignIn, AdminAuthenticationForm):
    pass


admin.site.login_form = AdminSignInForm


class TokenInline(admin.TabularInline):
    model = Token
    fields = readonly_fields = ("name", "prefix", "scopes", "expires_at", "created_at")

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class UnclaimedFilter(admin.SimpleListFilter):
    title = parameter_name = "imported"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("unclaimed", "Not yet claimed")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> QuerySet[User]:
        return queryset.filter(pk__in=unclaimed().values("pk")) if self.value() else queryset


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin):
    list_display = ("username", "email", "is_active", "is_staff", "date_joined", "last_login")
    list_filter = (*auth_admin.UserAdmin.list_filter, UnclaimedFilter)
    inlines = [TokenInline]
    actions = ["download_claim_links"]

    @admin.action(description="Download links to claim the unclaimed ones", permissions=["change"])
    def download_claim_links(self, request: HttpRequest, chosen: QuerySet[User]) -> HttpResponse | None:
        if not (accounts := unclaimed().filter(pk__in=chosen.values("pk"))):
            self.message_user(request, "Each of those is already someone's account.", "warning")
            return None
        return download(claim_sheet(accounts, request.build_absolute_uri("/")), "text/csv", "claim-links.csv")

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return _is_picking_people(request) or super().has_view_permission(request, obj)

    def get_search_fields(self, request: HttpRequest) -> Any:
        """Whoever may only pick people must not be able to try email addresses."""
        return super().get_search_fields(request) if super().has_view_permission(request) else ("username",)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if "is_staff" in form.changed_data and enrol(form.instance):
            self.message_user(request, f"{form.instance} had no rights in the admin, so is now in {GROUP}.")


def _is_picking_people(request: Any) -> bool:
    """A game's boxes of people ask for names, which whoever may change a game needs."""
    match, asked = request.resolver_match, request.GET
    return (
        bool(match and match.url_name == "autocomplete")
        and (asked.get("app_label"), asked.get("model_name")) == ("cards", "game")
        and any(request.user.has_perm(f"cards.{verb}_game") for verb in ("add", "change"))
    )
