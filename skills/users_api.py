"""The API's `users/`."""

from django.urls import path
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.erasure import erase_if_named, erase_user
from accounts.models import User
from core.api.params import Flag, WriteParams
from core.api.views import Collection, Single, collection_schema, single_schema
from core.records import fields
from skills.profiles import PROFILES, READMITTED_PROFILES, profile_record


class UserWriteParams(WriteParams):
    readmit = Flag(fields.flag, "Let erased ids return.", default=False)


@collection_schema(PROFILES, UserWriteParams)
class Users(Collection):
    kind = PROFILES

    def post(self, request: Request) -> Response:
        params = UserWriteParams.read(request.query_params)
        return self.store(request, READMITTED_PROFILES if params["readmit"] else PROFILES, params)


@single_schema(PROFILES, "user")
class OneUser(Single):
    kind = PROFILES
    queryset = User.objects.all()
    show = staticmethod(profile_record)
    remove = staticmethod(erase_user)

    def delete(self, request: Request, **path: str) -> Response:
        ref = self.valid_id(path["id"])
        if not self.queryset.filter(ref=ref).exists() and erase_if_named(ref):
            return Response(status=status.HTTP_204_NO_CONTENT)
        return super().delete(request, **path)


urlpatterns = [path("users/", Users.as_view()), path("users/<path:id>/", OneUser.as_view())]
