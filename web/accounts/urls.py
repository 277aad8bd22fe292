from django.contrib.auth import views as auth
from django.urls import path

from web.accounts import quotas, sign_in, views
from web.pages import page

guarded = page("GET", "POST", posts="sign-in")

urlpatterns = [
    path("accounts/", views.account, name="account"),
    path("accounts/sign-in/", page("GET", "POST")(sign_in.SignInView.as_view()), name="sign-in"),
    path("accounts/sign-up/", guarded(sign_in.SignUpView.as_view()), name="sign-up"),
    path("accounts/sign-out/", page("POST")(auth.LogoutView.as_view()), name="sign-out"),
    path("accounts/email/", views.change_email, name="change-email"),
    path("accounts/password/", guarded(sign_in.ChangePasswordView.as_view()), name="change-password"),
    path("accounts/reset/", guarded(sign_in.ResetView.as_view()), name="reset-password"),
    path("accounts/reset/<uidb64>/<token>/", guarded(sign_in.NewPasswordView.as_view()), name="new-password"),
    path("accounts/tokens/<int:token_id>/revoke/", views.revoke, name="revoke-token"),
    path("accounts/versions/delete/", quotas.delete_versions, name="delete-versions"),
    path("accounts/matches/delete/", quotas.delete_matches, name="delete-matches"),
    path("accounts/data/", views.my_data, name="download-data"),
    path("accounts/delete/", views.delete, name="delete-account"),
]
