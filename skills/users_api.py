"""The API's `users/`."""

from django.urls import path

from accounts.erasure import erase_user
from accounts.models import User
from accounts.records.api import Collection, Single, collection_schema, single_schema
from accounts.records.batch import Record
from skills.profiles import PROFILES, profile_record


@collection_schema(PROFILES)
class Users(Collection):
    kind = PROFILES


@single_schema(PROFILES, "user")
class OneUser(Single):
    kind = PROFILES

    def find(self, ref: str) -> User | None:
        return User.objects.filter(ref=ref).first()

    def show(self, found: User) -> Record:
        return profile_record(found)

    def remove(self, found: User) -> None:
        erase_user(found)


urlpatterns = [path("users/", Users.as_view()), path("users/<path:id>/", OneUser.as_view())]
