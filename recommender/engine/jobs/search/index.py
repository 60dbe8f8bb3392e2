"""What search keeps of the jobs, beside the job index whose rows it shares."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from recommender.engine.jobs.data import JobTable
from recommender.engine.jobs.index.columns import TextColumn, patched
from recommender.engine.jobs.index.jobs import JobIndex
from recommender.engine.jobs.search.names import Names
from recommender.engine.search.index import SearchIndex
from recommender.engine.search.segment import Document, TextSegment
from text.encoder import Encoder
from text.normalise import fold_words
from text.search_words import main_part, search_words


def skill_label(skill_id: int) -> str:
    """A word that stands for a skill under any of its names, also after it is renamed."""
    return f"0s{skill_id}"


def title_key(title: str) -> str:
    return " ".join(search_words(title, is_query=True))


@dataclass(frozen=True)
class Captions:
    """What facets and completions show."""

    titles: Names  # their main parts
    companies: Names
    locations: Names
    kinds: TextColumn  # the names in `Columns.kind_keys`, between tabs

    @classmethod
    def of(cls, jobs: JobTable) -> "Captions":
        main_parts = {title: main_part(title) for title in set(jobs.titles)}
        titles = Names.of([main_parts[title] for title in jobs.titles], title_key)
        companies, locations = Names.of(jobs.companies, fold_words), Names.of(jobs.locations, fold_words)
        return cls(titles, companies, locations, TextColumn.of(jobs.kind_names))


@dataclass(frozen=True)
class SearchSegment:
    text: TextSegment
    captions: Captions
    encoder: Encoder | None

    @classmethod
    def of(cls, jobs: JobTable, now: float, skill_names: Mapping[int, str], encoder: Encoder | None) -> "SearchSegment":
        """A job that is not open has an empty document. If it opens, it joins the overlay."""
        documents = _documents(jobs, skill_names, set((jobs.ends_at > now).nonzero()[0].tolist()))
        return cls(TextSegment.of(documents, encoder.encode if encoder else None), Captions.of(jobs), encoder)


def _documents(jobs: JobTable, skill_names: Mapping[int, str], rows: Collection[int]) -> list[Document]:
    skills = (jobs.tags + jobs.mentions).tocsr()
    known = np.unique(skills.indices).tolist()
    labels = {pk: f"{skill_label(pk)} {skill_names[pk]}" for pk in known if pk in skill_names}

    def document(row: int) -> Document:
        skill_ids = skills.indices[skills.indptr[row] : skills.indptr[row + 1]].tolist()
        names = jobs.companies[row], jobs.locations[row], *(labels[pk] for pk in skill_ids if pk in labels)
        # A category is as broad as a word of the description, and counts as one.
        return Document(jobs.titles[row], names, f"{jobs.kind_names[row]} {jobs.descriptions[row]}")

    return [document(row) if row in rows else Document() for row in range(len(jobs.ids))]


def overlaid(
    built: SearchSegment, index: JobIndex, fresh: JobTable | None, skill_names: Mapping[int, str]
) -> tuple[SearchIndex, Captions]:
    """With the same fresh jobs as the job index has."""
    if fresh is None or not len(fresh.ids):
        return SearchIndex(built.text, built.encoder), built.captions
    rows, old, new = index.rows_of(fresh.ids), built.captions, Captions.of(fresh)
    documents = _documents(fresh, skill_names, set(np.isin(rows, index.newest).nonzero()[0].tolist()))
    captions = Captions(
        old.titles.overlaid(rows, new.titles),
        old.companies.overlaid(rows, new.companies),
        old.locations.overlaid(rows, new.locations),
        patched(old.kinds, rows, new.kinds),
    )
    return SearchIndex(built.text, built.encoder, documents, rows), captions
