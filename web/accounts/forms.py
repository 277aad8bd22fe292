from datetime import timedelta
from typing import Any

from django import forms
from django.contrib.auth import forms as auth
from django.utils import timezone

from accounts.claims import unclaimed
from accounts.models import User
from accounts.scopes import READ, SCOPES
from accounts.tokens import create_token
from web.shown_once import OnceForm

_EMAIL_HELP = (
    "For resetting your password, and for notices such as that a deck of yours was hidden. It is never "
    "shown. With none, a lost password stays lost."
)


class PasswordAdvice(forms.BaseForm):
    """One line of advice on a new password, in place of a list of every check."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            if name.endswith("password1"):
                field.help_text = "At least 8 characters, and not a common password."
            elif name.endswith("password2"):
                field.label, field.help_text = field.label.replace("confirmation", "again"), ""  # type: ignore[union-attr]


class SignUpForm(PasswordAdvice, auth.UserCreationForm):
    class Meta:
        model = User
        fields = ["username", "email"]
        field_classes = {"username": auth.UsernameField}
        labels = {"email": "Email (optional)"}
        help_texts = {
            "username": "Shown on the decks you share. No spaces.",
            "email": _EMAIL_HELP,
        }

    def clean_username(self) -> str:
        if User.objects.alike(username := self.cleaned_data["username"]).exists():
            if unclaimed().filter(pk__in=User.objects.alike(username).values("pk")).exists():
                raise forms.ValidationError(
                    "That name came here with its decks. If it is yours, reset its password by email, or ask "
                    "this site’s staff for a link to claim it."
                )
            raise forms.ValidationError(self.instance.unique_error_message(User, ["username"]))
        return username


class ResetForm(auth.PasswordResetForm):
    def get_users(self, email: str) -> Any:
        """This is also how an imported account that has an email is claimed."""
        return [*super().get_users(email), *unclaimed().filter(email__iexact=email)]


class NewPasswordForm(PasswordAdvice, auth.SetPasswordForm):
    pass


class ChangePasswordForm(PasswordAdvice, auth.PasswordChangeForm):
    pass


class ConfirmForm(forms.Form):
    """Asks for the password again, before something that an unattended browser should not allow."""

    password = forms.CharField(
        label="Your password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("That is not your password.")


class EmailForm(ConfirmForm):
    email = forms.EmailField(required=False, max_length=254, help_text=_EMAIL_HELP)
    field_order = ["email", "password"]


class TokenForm(OnceForm):
    name = forms.CharField(label="What the token is for", max_length=100)
    scopes = forms.MultipleChoiceField(
        label="It may",
        choices=list(SCOPES.items()),
        initial=[READ],
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    days = forms.TypedChoiceField(
        label="It expires",
        choices=[(30, "In 30 days"), (90, "In 90 days"), (365, "In a year"), ("", "Never")],
        initial="",
        coerce=int,
        required=False,
    )

    def clean_scopes(self) -> list[str]:
        """A form that has no such field, as release 1.0's had none, still makes a token with every scope."""
        if "days" in self.data and not self.cleaned_data["scopes"]:
            raise forms.ValidationError("Tick at least one.")
        return self.cleaned_data["scopes"]

    def make(self, user: User) -> str:
        name, scopes, days = (self.cleaned_data[key] for key in ("name", "scopes", "days"))
        expires_at = timezone.now() + timedelta(days=days) if days else None
        return create_token(actor=user, name=name, scopes=scopes, expires_at=expires_at)
