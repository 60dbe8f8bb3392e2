"""The API's errors, which are always JSON."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

from django.core.exceptions import SuspiciousOperation
from django.db import InterfaceError, OperationalError
from rest_framework import exceptions, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView, exception_handler

from core.records.batch import InvalidRecords, RecordError

logger = logging.getLogger(__name__)


def described(problems: Iterable[RecordError]) -> list[dict[str, Any]]:
    return [{"index": position, "field": name, "message": f"{name} {cause}"} for position, name, cause in problems]


def error_response(error: Exception, context: Mapping[str, Any]) -> Response | None:
    """Every error is `{"detail": ...}`, with `errors` where records are at fault."""
    if isinstance(error, InvalidRecords):
        detail = "Nothing was stored, because of the invalid records that `errors` lists."
        return Response({"detail": detail, "errors": described(error.errors)}, status.HTTP_400_BAD_REQUEST)
    if isinstance(error, SuspiciousOperation):
        return Response({"detail": str(error)}, status.HTTP_400_BAD_REQUEST)
    if isinstance(error, OperationalError | InterfaceError):
        logger.error("The database did not answer: %s", type(error).__name__)
        detail = "The database is not available. Try again shortly."
        return Response({"detail": detail}, status.HTTP_503_SERVICE_UNAVAILABLE, headers={"Retry-After": "5"})
    return exception_handler(error, dict(context))


class NoSuchEndpoint(APIView):
    schema = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        raise exceptions.NotFound("There is no such endpoint. Every path ends with a slash; /api/docs/ lists them.")
