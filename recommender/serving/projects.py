"""Similar projects: scored by a model, checked against the database, and explained."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from core.db import sql
from core.records.batch import BATCH_SIZE, Record
from core.records.markup import plain_text
from projects.models import Project
from projects.rows import content_by_id, content_by_ref, listable_among
from recommender.datasets.projects import documents
from recommender.engine.projects.data import Document, Query, ScoredProject
from recommender.serving.project_index import current_index
from recommender.serving.project_reasons import ReasonWriter, backfill_reason
from text.normalise import fold

MAX_ROUNDS = 5
OVERFETCH = 2  # beyond the limit, which saves a second round when one or two drop out
_CIRCUIT_FIELDS = ("titles", "labels", "parts", "wiring", "functions")


class SimilarProject(NamedTuple):
    pk: int
    ref: str
    name: str
    score: float
    reason: str


class ProjectList(NamedTuple):
    model: str
    projects: list[SimilarProject]

    def as_json(self) -> dict[str, Any]:
        results = [
            {"id": ref, "name": name, "score": score, "reason": reason} for _, ref, name, score, reason in self.projects
        ]
        return {"model": self.model, "results": results}


def similar_projects(ref: str, *, limit: int, model: str | None = None) -> ProjectList | None:
    """None if there is no such project."""
    stored = documents(content_by_ref(ref))
    return _recommend(stored[0], limit, model) if stored else None


def similar_to_draft(
    record: Record, *, limit: int, model: str | None = None, editing: str | None = None
) -> ProjectList:
    """`record` is checked. Without a circuit, it has that of the project it is `editing`."""
    [stored] = documents(content_by_ref(editing) if editing else ()) or [Document()]
    circuit = record.get("circuit", {name: getattr(stored, name) for name in _CIRCUIT_FIELDS}) or {}
    draft = Document(
        id=stored.id,
        design=stored.design,
        name=record.get("name", ""),
        description=plain_text(record.get("description", "")),
        tags="\n".join(record.get("tags", ())),
        **{name: circuit[name] for name in _CIRCUIT_FIELDS if name in circuit},
    )
    return _recommend(draft, limit, model)


def export_similar(limit: int) -> Iterator[dict[str, Any]]:
    """Every public project's list, as the API gives it."""
    public = Project.objects.public().order_by("pk").values_list("pk", "ref")
    for chunk in sql.chunks(public, BATCH_SIZE):
        refs: dict[Any, str] = dict(chunk)
        for document in documents(content_by_id(refs)):
            yield {"project": refs[document.id], **_recommend(document, limit).as_json()}


def _recommend(document: Document, limit: int, model: str | None = None) -> ProjectList:
    serving, index = current_index()
    model = model or serving.default_model
    overflow = index.search_overflow(document)
    excluded: list[int] = []
    for _ in range(MAX_ROUNDS):
        query = Query(document, limit + OVERFETCH + len(excluded), excluded)
        scored = index.similar(model, query, serving.settings, overflow)
        eligible = list(_eligible(scored, document))
        if len(eligible) >= limit or len(scored) < query.limit:
            break
        excluded += {one.id for one in scored} - {one.pk for one in eligible}
    results = eligible[:limit]
    return ProjectList(model, results + _backfill(document, results, limit))


def _eligible(scored: list[ScoredProject], document: Document) -> Iterator[SimilarProject]:
    """Those that the database still lists, and of each design only the first."""
    listable = listable_among([one.id for one in scored])
    reasons, seen = ReasonWriter(document), set()
    for one in scored:
        if one.id not in listable:
            continue
        ref, name, design, author, has_circuit = listable[one.id]
        # With no circuit to tell them apart, an author's namesakes are one design.
        key = (author, fold(name)) if author and name and not has_circuit else design
        if design != document.design and key not in seen:
            seen.add(key)
            yield SimilarProject(one.id, ref, name, round(one.score, 4), reasons.write(one))


def _backfill(document: Document, results: list[SimilarProject], limit: int) -> list[SimilarProject]:
    """The most popular other projects, to bring a short list up to the limit."""
    if len(results) == limit:
        return []
    others = Project.objects.listable().exclude(design=document.design)
    others = others.exclude(pk__in=[one.pk for one in results]).most_popular()
    rows = others.values_list("pk", "ref", "name", "popularity")[: limit - len(results)]
    return [SimilarProject(pk, ref, name, 0.0, backfill_reason(popularity)) for pk, ref, name, popularity in rows]
