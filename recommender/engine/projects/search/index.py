"""What search keeps of the public projects."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask, sorted_positions
from recommender.engine.projects.data import Document, ProjectRows
from recommender.engine.search import segment
from text.circuit_spelling import standardised, standardised_name, subwords
from text.encoder import Encoder
from text.project_words import name_words

VIEWS_PER_STAR = 5


@dataclass(frozen=True)
class Columns:
    """Each is (projects,)."""

    ids: Ints
    designs: Ints  # 0 for a placeholder
    groups: Ints  # the first row of the same design; a placeholder is alone in its group
    is_listed: Mask
    popularity: Floats

    @classmethod
    def of(cls, projects: Sequence[Document]) -> "Columns":
        rows = ProjectRows.of(projects, VIEWS_PER_STAR)
        _, firsts, codes = np.unique(rows.designs, return_index=True, return_inverse=True)
        groups = np.where(rows.designs == 0, np.arange(len(codes)), firsts[codes])
        is_listed = np.array([one.is_listed for one in projects], bool)
        return cls(rows.ids, rows.designs, groups, is_listed, rows.popularity)

    def followed_by(self, other: "Columns") -> "Columns":
        if not len(other.ids):
            return self
        shared = (np.isin(self.designs, other.designs) & (self.designs != 0)).nonzero()[0]
        positions = _positions(self.designs[shared], other.designs)
        joined = np.append(self.groups[shared], 0)[positions]
        other = replace(other, groups=np.where(positions >= 0, joined, len(self.ids) + other.groups))
        return Columns(*map(np.append, vars(self).values(), vars(other).values()))


@dataclass(frozen=True)
class SearchSegment:
    """Its rows run from the most popular project to the least."""

    text: segment.TextSegment
    columns: Columns
    encoder: Encoder | None
    content_rows: Ints  # for each row, the content model's row of that design, or -1
    rows_of_content: Ints  # for each of the content model's rows, the row here

    @classmethod
    def of(cls, projects: Sequence[Document], content: ProjectRows, encoder: Encoder | None) -> "SearchSegment":
        projects = sorted(projects, key=lambda one: (-VIEWS_PER_STAR * one.stars - one.views, -(one.id or 0)))
        text = segment.TextSegment.of(list(map(searched_text, projects)), encoder.encode if encoder else None)
        columns = Columns.of(projects)
        content_rows = _positions(content.designs, columns.designs)
        return cls(text, columns, encoder, content_rows, _positions(columns.ids, content.ids))


def searched_text(project: Document) -> segment.Document:
    """An untitled project goes by its first sheet that has a name."""
    title, as_typed = _title(project.name, project.titles)
    sheets, tags = project.titles.splitlines(), project.tags.splitlines()
    labels = [*as_typed, *map(_standard_label, (*sheets, *tags, *project.part_names))]
    # A pin called "D" does not make a D flip-flop.
    notes = (_standard_label(line) for line in project.labels.splitlines() if len(line) > 1 or not line.isascii())
    return segment.Document(title, labels, "\n".join([standardised(project.description), *notes]))


_standard_label = lru_cache(20_000)(standardised_name)


@lru_cache(20_000)
def _title(name: str, sheets: str) -> tuple[str, tuple[str, ...]]:
    """The title, and the other words by which the name may be looked for."""
    named = next(filter(name_words, (name, *sheets.splitlines())), name)
    title = standardised_name(named)
    return title, (name if name != title else "", " ".join(subwords(title)))


def _positions(values: Ints, wanted: Ints) -> Ints:
    """Where each wanted value stands among the values, or -1."""
    order = np.argsort(values)
    return np.append(order, -1)[sorted_positions(values[order], wanted)].astype(np.int32)
