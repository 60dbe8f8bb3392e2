"""The API's `skills/extract/`."""

from django.conf import settings
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import ParseError
from rest_framework.parsers import FormParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.api import schemas
from core.api.json import JsonParser, TooLarge
from core.records import fields
from recommender.serving.resumes import read_text
from skills import vocabulary
from skills.resumes.files import UnreadableResume, pasted_text, read_resume
from skills.resumes.limits import MAX_CHARACTERS


class Extraction(APIView):
    parser_classes = (JsonParser, MultiPartParser, FormParser)

    @extend_schema(
        operation_id="extract_skills",
        summary="Find the skills in a text, or in a PDF, DOCX or text file",
        description="In order of first mention. Nothing is stored.",
        request={
            "application/json": schemas.object_of(text=schemas.TEXT | {"maxLength": MAX_CHARACTERS}),
            "multipart/form-data": schemas.object_of(file=schemas.TEXT | {"format": "binary"}),
        },
        responses=schemas.replies(schemas.NAME_COUNTS, 413, 415),
    )
    def post(self, request: Request) -> Response:
        text = _text_of(request)
        vocab = vocabulary.current()
        counts = read_text(text, vocab).skills
        return Response({"results": [{"name": vocab.entries[pk].name, "count": n} for pk, n in counts.items()]})


def _text_of(request: Request) -> str:
    # Django would spool an upload of any size to disk before anything could refuse it.
    length, limit = request.headers.get("Content-Length", ""), settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    if length.isdecimal() and int(length) > limit:
        raise TooLarge(limit)
    text = request.data.get("text") if isinstance(request.data, dict) else None
    try:
        if files := request.FILES.getlist("file"):
            return read_resume(files[0])
        if not isinstance(text, str):
            raise ParseError("Send a string as `text`, or upload a PDF, DOCX or text file as `file`.")
        return str(pasted_text(text))
    except UnreadableResume as error:
        raise ParseError(str(error)) from None
    except fields.Invalid as cause:
        raise ParseError(f"text {cause}.") from None


urlpatterns = [path("skills/extract/", Extraction.as_view())]
