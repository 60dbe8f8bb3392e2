from allauth.account import urls as allauth
from django.urls import path, re_path

from portal.accounts import confirmation, entrance, views

# The rest of django-allauth's pages serve what this site does not offer, such as several addresses.
_FROM_ALLAUTH = {
    "account_login",
    "account_logout",
    "account_inactive",
    "account_change_password",
    "account_reset_password_done",
    "account_reset_password_from_key_done",
}

urlpatterns = [
    path("", views.account, name="account"),
    path("signup/", entrance.SignUp.as_view(), name="account_signup"),
    path("email/", confirmation.change_email, name="change-email"),
    path("email/keep/", confirmation.keep_email, name="keep-email"),
    path("email/link/", confirmation.send_link, name="send-link"),
    path("confirm-email/", entrance.link_sent, name="account_email_verification_sent"),
    path("confirm-email/<key>/", confirmation.open_link, name="account_confirm_email"),
    path("personalise/", views.personalise, name="personalise"),
    path("download/", views.download, name="download"),
    path("erase/", views.erase, name="erase"),
    path("password/reset/", entrance.ResetPassword.as_view(), name="account_reset_password"),
    re_path(
        r"^password/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
        entrance.ChooseNewPassword.as_view(),
        name="account_reset_password_from_key",
    ),
    *(pattern for pattern in allauth.urlpatterns if pattern.name in _FROM_ALLAUTH),
]
