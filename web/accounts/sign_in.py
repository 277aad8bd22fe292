"""Signing up, signing in and passwords, on Django's own views."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth
from django.contrib.auth.forms import PasswordResetForm
from django.contrib.messages.views import SuccessMessageMixin
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.generic import FormView

from accounts.forms import ThrottledSignIn
from community.site import site_settings
from web.accounts.forms import ChangePasswordForm, NewPasswordForm, ResetForm, SignUpForm


class SignUpView(auth.RedirectURLMixin, FormView[SignUpForm]):
    form_class = SignUpForm
    template_name = "accounts/sign_up.html"
    next_page = "home"

    def dispatch(self, request: HttpRequest, *args: object, **kwargs: object) -> HttpResponse:
        if request.user.is_authenticated:
            return redirect(self.get_success_url())
        if not settings.SIGN_UP_OPEN:
            return render(request, "accounts/closed.html", status=403)
        return super().dispatch(request, *args, **kwargs)  # type: ignore[return-value]

    def form_valid(self, form: SignUpForm) -> HttpResponse:
        try:
            with transaction.atomic():
                user = form.save()
        except IntegrityError:  # the same name, sent twice at once
            form.add_error("username", "That name is taken.")
            return self.form_invalid(form)
        login(self.request, user)
        messages.success(self.request, f"Welcome, {user.username}.")
        return super().form_valid(form)


class SignInView(auth.LoginView):
    form_class = ThrottledSignIn
    template_name = "accounts/sign_in.html"


class ChangePasswordView(SuccessMessageMixin, auth.PasswordChangeView):
    form_class = ChangePasswordForm
    template_name = "accounts/form.html"
    extra_context = {"heading": "Change your password", "action": "Change password"}
    success_url = reverse_lazy("account")
    success_message = "Your password is changed, and your other browsers are signed out."


class ResetView(SuccessMessageMixin, auth.PasswordResetView):
    form_class = ResetForm
    template_name = "accounts/form.html"
    subject_template_name = "accounts/reset_subject.txt"
    email_template_name = "accounts/reset_email.txt"
    extra_context = {
        "heading": "Reset your password",
        "lead": "Give your account’s email, and we will send you a link.",
        "action": "Send the link",
    }
    success_url = reverse_lazy("sign-in")
    success_message = "If an account has that email, a link to reset its password is on its way."

    def form_valid(self, form: PasswordResetForm) -> HttpResponse:
        self.extra_email_context = {"site_name": site_settings().name}
        return super().form_valid(form)


class NewPasswordView(SuccessMessageMixin, auth.PasswordResetConfirmView):
    form_class = NewPasswordForm
    template_name = "accounts/new_password.html"
    post_reset_login = True
    success_url = reverse_lazy("account")
    success_message = "Your password is changed. If someone else had it, revoke your API tokens too."
