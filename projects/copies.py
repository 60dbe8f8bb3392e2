"""Deduplication: which projects are one design, and which of them is listed."""

import re
from collections import defaultdict
from collections.abc import Collection

from core.db import sql
from core.records.markup import plain_text
from projects.models import Project, StoredCircuit
from text.hashing import fingerprint
from text.normalise import fold

_UNTITLED = re.compile(r"untitled( project| circuit)?[\W\d_]*")
_COPY_MARK = re.compile(r"^(copy|fork) of | ?[(\[](copy|fork|forked)[)\]]$")
_PUNCTUATION = re.compile(r"[\s.,;:_\"“”-]+")


def design_of(project: Project, circuit: StoredCircuit | None) -> int:
    """A hash that exact duplicates share, or 0 for a placeholder with nothing in it."""
    content = (circuit and circuit.fingerprint) or _canonical_text(project, is_blank=bool(circuit))
    return fingerprint(content) if content else 0


def _canonical_text(project: Project, *, is_blank: bool) -> str:
    name = _COPY_MARK.sub("", fold(project.name))
    if _UNTITLED.fullmatch(name):
        name = ""
    if description := fold(plain_text(project.description)):
        return _PUNCTUATION.sub(" ", f"{name}|{description}").strip()
    if is_blank and not project.tags:  # a name on a canvas that is known to be empty
        return ""
    # A bare name says so little that only the very same spelling makes a copy.
    return name or fold("|".join(sorted(project.tags)))


def relist(designs: Collection[int], revision: int) -> None:
    """Lists each design's original: the oldest public copy, and no fork if possible."""
    for chunk in sql.chunks(set(designs), 1_000):
        copies: dict[int, list[tuple[int, str, str]]] = defaultdict(list)
        public = Project.objects.public().filter(design__in=[design for design in chunk if design])
        for design, pk, ref, parent in public.values_list("design", "pk", "ref", "forked_from"):
            copies[design].append((pk, ref, parent))
        originals = set(map(_original, copies.values()))
        listed = set(Project.objects.listable().filter(design__in=chunk).values_list("pk", flat=True))
        Project.objects.filter(pk__in=listed - originals).update(listed=False, revision=revision)
        Project.objects.filter(pk__in=originals - listed).update(listed=True, revision=revision)


def _original(copies: list[tuple[int, str, str]]) -> int:
    refs = {ref for _, ref, _ in copies}
    return min((parent in refs, bool(parent), pk) for pk, _, parent in copies)[-1]
