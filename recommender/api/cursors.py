"""How the API's searches page."""

from collections.abc import Mapping
from typing import Any

from django.core.signing import BadSignature
from rest_framework.exceptions import ParseError
from rest_framework.request import Request

from core.api.params import Text
from recommender.serving.cursors import SearchPosition


def cursor_field() -> Text:
    return Text(str, "From `next`. It stands for `offset`.")


def position_of(params: Mapping[str, Any]) -> SearchPosition:
    try:
        return SearchPosition.of(params["cursor"], params["offset"])
    except BadSignature:
        raise ParseError("cursor is not one that this search gave. Follow `next` exactly as it is.") from None


def next_address(request: Request, cursor: str) -> str | None:
    if not cursor:
        return None
    following = request.query_params.copy()
    following.pop("offset", None)
    following["cursor"] = cursor
    return f"{request.path}?{following.urlencode()}"
