from django.contrib.auth import views as auth
from django.urls import path

from deckwright.web.accounts import signing, views
from deckwright.web.pages import page

guarded = page("GET", "POST", posts="sign-in")

urlpatterns = [
    path("accounts/", views.account, name="account"),
    path("accounts/sign-in/", page("GET", "POST")(signing.SignInView.as_view()), name="sign-in"),
    path("accounts/sign-up/", guarded(signing.SignUpView.as_view()), name="sign-up"),
    path("accounts/sign-out/", page("POST")(auth.LogoutView.as_view()), name="sign-out"),
    path("accounts/email/", views.change_email, name="change-email"),
    path("accounts/password/", guarded(signing.ChangePasswordView.as_view()), name="change-password"),
    path("accounts/reset/", guarded(signing.ResetView.as_view()), name="reset-password"),
    path("accounts/reset/<uidb64>/<token>/", guarded(signing.NewPasswordView.as_view()), name="new-password"),
    path("accounts/tokens/<int:token_id>/revoke/", views.revoke, name="revoke-token"),
    path("accounts/data/", views.my_data, name="download-data"),
    path("accounts/delete/", views.delete, name="delete-account"),
]
