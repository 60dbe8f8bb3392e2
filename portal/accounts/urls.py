from allauth.account import urls as allauth
from django.urls import path

from portal.accounts import views

# The rest of django-allauth's pages serve what this site does not offer, such as several addresses.
_FROM_ALLAUTH = {
    "account_login",
    "account_logout",
    "account_inactive",
    "account_change_password",
    "account_reset_password_done",
    "account_reset_password_from_key",
    "account_reset_password_from_key_done",
}

urlpatterns = [
    path("", views.account, name="account"),
    path("signup/", views.SignUp.as_view(), name="account_signup"),
    path("email/", views.change_email, name="change-email"),
    path("personalise/", views.personalise, name="personalise"),
    path("download/", views.download, name="download"),
    path("erase/", views.erase, name="erase"),
    path("password/reset/", views.ResetPassword.as_view(), name="account_reset_password"),
    *(pattern for pattern in allauth.urlpatterns if pattern.name in _FROM_ALLAUTH),
]
