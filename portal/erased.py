"""Answering a request whose user was erased while it was being served."""

from django.core.exceptions import ObjectDoesNotExist
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from django.views.defaults import page_not_found

from accounts.locks import UserErased
from accounts.models import User
from portal.visitors import to_sign_in, user_of

# A library's own write meets a foreign key, and a read misses a row that has just gone.
_SIGNS_OF_ERASURE = (UserErased, IntegrityError, ObjectDoesNotExist)


class ErasedUserMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, _SIGNS_OF_ERASURE):
            return None
        user = user_of(request)
        if user and not User.objects.filter(pk=user.pk).exists():
            return to_sign_in(request, request.get_full_path() if request.method == "GET" else "/")
        if isinstance(exception, UserErased):  # someone else, whom staff were changing
            return page_not_found(request, exception)
        return None
