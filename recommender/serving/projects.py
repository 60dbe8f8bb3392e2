"""Projects like a stored one or a draft: scored by a model, checked against the database, and explained."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from core.db import sql
from core.records.batch import BATCH_SIZE, Record
from core.records.markup import plain_text
from core.records.text import fold
from projects.models import Project
from recommender.datasets.projects import document_by_ref, documents_by_id
from recommender.engine.projects.data import Document, Pick, Query
from recommender.serving.project_catalogue import current_source
from recommender.serving.project_reasons import Reasons, filler_reason

MAX_ROUNDS = 5
SPARE = 2  # picks beyond the limit, which save a second round when one or two drop out
_CIRCUIT_FIELDS = ("titles", "labels", "parts", "wiring", "functions")
_STILL_LISTED = (
    "SELECT p.id, p.ref, p.name, p.design, p.author, c.project_id IS NOT NULL FROM projects_project p "
    "LEFT JOIN projects_storedcircuit c ON c.project_id = p.id WHERE p.listed AND p.id IN ({})"
)


class Neighbour(NamedTuple):
    pk: int
    id: str
    name: str
    score: float
    reason: str


class Similar(NamedTuple):
    model: str
    neighbours: list[Neighbour]

    def reply(self) -> dict[str, Any]:
        results = [
            {"id": one.id, "name": one.name, "score": one.score, "reason": one.reason} for one in self.neighbours
        ]
        return {"model": self.model, "results": results}


def similar_projects(ref: str, *, limit: int, model: str | None = None) -> Similar | None:
    """None if there is no such project."""
    asked = document_by_ref(ref)
    return _similar(asked, limit, model) if asked else None


def similar_to_draft(record: Record, *, limit: int, model: str | None = None, editing: str | None = None) -> Similar:
    """`record` holds checked fields. A draft that is `editing` a stored project keeps its circuit unless it has one."""
    stored = (document_by_ref(editing) if editing else None) or Document()
    circuit = record.get("circuit", {name: getattr(stored, name) for name in _CIRCUIT_FIELDS}) or {}
    asked = Document(
        id=stored.id,
        design=stored.design,
        name=record.get("name", ""),
        description=plain_text(record.get("description", "")),
        tags="\n".join(record.get("tags", ())),
        **{name: circuit[name] for name in _CIRCUIT_FIELDS if name in circuit},
    )
    return _similar(asked, limit, model)


def export_similar(limit: int) -> Iterator[dict[str, Any]]:
    """Every public project's list, as the API gives it."""
    for chunk in sql.chunks(Project.objects.public().order_by("pk").values_list("pk", "ref"), BATCH_SIZE):
        refs: dict[int | None, str] = dict(chunk)
        for asked in documents_by_id([pk for pk, _ in chunk]):
            yield {"project": refs[asked.id], **_similar(asked, limit, None).reply()}


def _similar(asked: Document, limit: int, model: str | None) -> Similar:
    serving, source = current_source()
    model = model or serving.default_model
    searched, barred = source.searched(asked), list[int]()
    for _ in range(MAX_ROUNDS):
        query = Query(asked, limit + SPARE + len(barred), barred)
        picks = source.catalogue.similar(model, query, serving.settings, searched)
        kept = list(_still_listed(picks, asked))
        if len(kept) >= limit or len(picks) < query.limit:
            break
        barred += {pick.project for pick in picks} - {pick.project for pick, *_ in kept}
    reasons = Reasons(asked)
    found = [
        Neighbour(pick.project, ref, name, round(pick.score, 4), reasons.of(pick)) for pick, ref, name in kept[:limit]
    ]
    return Similar(model, found + _fillers(asked, found, limit - len(found)))


def _still_listed(picks: list[Pick], asked: Document) -> Iterator[tuple[Pick, str, str]]:
    """The picks that the database still allows, each with its id and name."""
    rows = {row[0]: row[1:] for row in sql.rows_in(_STILL_LISTED, [pick.project for pick in picks])}
    shown = set()
    for pick in picks:
        if pick.project not in rows:
            continue
        ref, name, design, author, has_circuit = rows[pick.project]
        # With no circuit to tell them apart, one author's projects of one name are versions of one design.
        version_of = (author, fold(name)) if author and name and not has_circuit else design
        if design != asked.design and version_of not in shown:
            shown.add(version_of)
            yield pick, ref, name


def _fillers(asked: Document, found: list[Neighbour], count: int) -> list[Neighbour]:
    if not count:
        return []
    others = Project.objects.listable().exclude(pk__in=[one.pk for one in found]).exclude(design=asked.design)
    rows = others.most_popular().values_list("pk", "ref", "name", "popularity")[:count]
    return [Neighbour(pk, ref, name, 0.0, filler_reason(popularity)) for pk, ref, name, popularity in rows]
