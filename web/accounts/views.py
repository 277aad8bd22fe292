"""The pages of one's own account."""

import orjson
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from accounts.actors import require_user
from accounts.tokens import revoke_token
from cards.models import Game
from community.members import heirs_to
from config.api.views import download
from web.accounts import account_data, quotas
from web.accounts.forms import ConfirmForm, EmailForm, TokenForm
from web.pages import page, posted
from web.shown_once import make_once, take_secret


@page("GET", "POST")
@login_required
@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user = require_user(request.user)
    form = TokenForm(posted(request))
    if form.is_valid():
        make_once(request, form, lambda: form.make(user))
        return redirect("account")
    context = {
        "form": form,
        "secret": take_secret(request),
        "games": Game.objects.joined_by(user),
        "maintained": user.maintained_games.all(),
        "quotas": quotas.use_of(user),
    }
    return render(request, "accounts/account.html", context)


@page("POST")
@login_required
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    revoke_token(actor=request.user, token_id=token_id)
    messages.success(request, "The token is revoked.")
    return redirect("account")


@page("GET", "POST", posts="sign-in")
@login_required
def change_email(request: HttpRequest) -> HttpResponse:
    user = require_user(request.user)
    form = EmailForm(user, posted(request), initial={"email": user.email})
    if form.is_valid():
        user.email = form.cleaned_data["email"]
        user.save(update_fields=["email"])
        messages.success(request, "Your email is saved.")
        return redirect("account")
    return render(
        request, "accounts/form.html", {"form": form, "heading": "Change your email", "action": "Save"}
    )


@page(scope="heavy")
@login_required
@never_cache
def my_data(request: HttpRequest) -> HttpResponse:
    content = orjson.dumps(account_data.data_of(require_user(request.user)), option=orjson.OPT_INDENT_2)
    return download(content, "application/json", "deckwright-account.json")


@page("GET", "POST", posts="sign-in")
@login_required
def delete(request: HttpRequest) -> HttpResponse:
    user = require_user(request.user)
    form = ConfirmForm(user, posted(request))
    if form.is_valid():
        account_data.delete_account(actor=user)
        logout(request)
        messages.success(request, "Your account is deleted.")
        return redirect("home")
    context = {
        "form": form,
        "games": account_data.games_kept_alone(user),
        "heirs": heirs_to(user),
    }
    return render(request, "accounts/delete.html", context)
