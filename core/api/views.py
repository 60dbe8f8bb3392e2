"""The API's record resources: a collection that takes batches, and a single record."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, TypeVar

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import status
from rest_framework.exceptions import NotFound, ParseError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.api import schemas
from core.api.errors import described
from core.api.json import body_of, object_in
from core.api.params import Params, WriteParams
from core.records import fields
from core.records.batch import BATCH_SIZE, Record, RecordKind, SaveCounts, Written, write

View = TypeVar("View", bound=type[APIView])

MOST_IGNORED = 50


def _ignored(kind: RecordKind, raws: Sequence[Any]) -> dict[str, list[str]]:
    """What a reply says of unknown fields. A misspelt one would otherwise be lost without a word."""
    unknown = {name for raw in raws if isinstance(raw, dict) for name in raw} - kind.fields.keys()
    return {"ignored": sorted(unknown)[:MOST_IGNORED]} if unknown else {}


def _warnings(written: Written) -> dict[str, Any]:
    return {"warnings": described(written.warnings)} if written.warnings else {}


def _counts(tally: SaveCounts) -> dict[str, int]:
    always = schemas.TALLY["required"]
    return {name: count for name, count in vars(tally).items() if count or name in always}


class Collection(APIView):
    """POST takes one record or a list. A subclass adds GET."""

    kind: ClassVar[RecordKind]

    def post(self, request: Request) -> Response:
        return self.store(request, self.kind, WriteParams.read(request.query_params))

    def store(self, request: Request, kind: RecordKind, params: Record) -> Response:
        body = body_of(request)
        raws = body if isinstance(body, list) else [body]
        if len(raws) > BATCH_SIZE:
            raise ParseError(f"The batch has {len(raws):,} records, and the limit is {BATCH_SIZE:,}.")
        written = write(kind, raws, skip_invalid=params["skip_invalid"])
        reply = _counts(written.counts) | {"errors": described(written.errors)}
        return Response(reply | _warnings(written) | _ignored(kind, raws))


class Single(APIView):
    """GET, PATCH and DELETE for one record, by the caller's id."""

    kind: ClassVar[RecordKind]
    queryset: ClassVar[QuerySet[Any]]
    show: Callable[[Any], Record]
    remove: Callable[[Any], None]

    def valid_id(self, ref: str) -> str:
        try:
            return fields.identifier(ref)
        except fields.Invalid as cause:
            raise NotFound(f"No record can have that id: it {cause}.") from None

    def _found(self, ref: str) -> Any:
        found = self.queryset.filter(ref=self.valid_id(ref)).first()
        if found is None:
            raise NotFound(f"There is no record with the id {fields.quoted(ref)}.")
        return found

    def get(self, request: Request, **path: str) -> Response:
        return Response(self.show(self._found(path["id"])))

    def patch(self, request: Request, **path: str) -> Response:
        ref = path["id"]
        self._found(ref)
        changes = object_in(request)
        given = changes.get("id", ref)
        if isinstance(given, list | dict) or str(given) != ref:
            raise ParseError("A record's id cannot be changed.")
        written = write(self.kind.for_edits(), [{**changes, "id": ref}])
        return Response(self.show(self._found(ref)) | _warnings(written) | _ignored(self.kind, [changes]))

    def delete(self, request: Request, **path: str) -> Response:
        self.remove(self._found(path["id"]))
        return Response(status=status.HTTP_204_NO_CONTENT)


def paged(request: Request, params: Record, fetch: Callable[[int, int], Sequence[Record]]) -> Response:
    """One page of `fetch(start, stop)`, for a view that takes `PageParams`."""
    start, limit = params["offset"], params["limit"]
    found = fetch(start, start + limit + 1)
    following = request.query_params.copy()
    following["offset"] = str(start + limit)
    more = f"{request.path}?{following.urlencode()}" if len(found) > limit else None
    return Response({"results": found[:limit], "next": more})


def list_schema(operation_id: str, summary: str, params: type[Params], item: schemas.Schema) -> Callable[[Any], Any]:
    """For a GET that answers with `paged`."""
    page = schemas.object_of(results=schemas.array(item), next=schemas.nullable(schemas.TEXT))
    return extend_schema(operation_id, [params], summary=summary, responses=schemas.replies(page))


def collection_schema(kind: RecordKind, params: type[Params] = WriteParams) -> Callable[[View], View]:
    one = schemas.record(kind) | {"required": list(kind.always)}
    batch = schemas.array(one) | {"maxItems": BATCH_SIZE}
    return extend_schema_view(
        post=extend_schema(
            operation_id=f"write_{kind.name}",
            summary=f"Create or update {kind.name}",
            description=f"One record, or a list of up to {BATCH_SIZE:,}. A field that is left out keeps its value.",
            parameters=[params],
            request={"application/json": {"oneOf": [one, batch]}},
            responses=schemas.replies(schemas.TALLY, 413, 415),
        )
    )


def single_schema(kind: RecordKind, noun: str, **extra: schemas.Schema) -> Callable[[View], View]:
    stored = schemas.record(kind, **extra)
    changed = schemas.record(kind, **extra, ignored=schemas.NAMES, warnings=schemas.PROBLEMS)
    return extend_schema_view(
        get=extend_schema(operation_id=f"get_{noun}", summary=f"Read a {noun}", responses=schemas.replies(stored, 404)),
        patch=extend_schema(
            operation_id=f"change_{noun}",
            summary=f"Change some of a {noun}'s fields",
            request={"application/json": schemas.record(kind)},
            responses=schemas.replies(changed, 404, 413, 415),
        ),
        delete=extend_schema(
            operation_id=f"delete_{noun}", summary=f"Delete a {noun}", responses=schemas.replies(None, 404)
        ),
    )
