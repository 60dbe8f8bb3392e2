"""Jobs' sparse vectors, readable by job and by term, with fresh jobs laid over those of the build."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints
from recommender.engine.ragged import Entries, columns_of, gather, joined, lengths_of, weighted_sum


@dataclass(frozen=True)
class Vectors:
    by_job: csr_array  # (jobs, terms)
    by_term: csr_array  # (terms, jobs): only the jobs that can be found, in the order in which they were given

    @classmethod
    def of(cls, by_job: csr_array, findable: Ints) -> "Vectors":
        lists = by_job[findable].T.tocsr()
        parts = lists.data, findable.astype(np.int32)[lists.indices], lists.indptr
        return cls(by_job, csr_array(parts, shape=by_job.shape[::-1]))

    def products(self, terms: Ints, weights: Floats, most: int | None) -> tuple[Ints, Floats]:
        known = terms < self.by_term.shape[0]
        return weighted_sum(self.by_term, terms[known], weights[known], most)

    def holders(self, terms: Ints) -> Ints:
        return columns_of(self.by_term, terms[terms < self.by_term.shape[0]])


@dataclass(frozen=True)
class Overlay:
    """Where the fresh jobs lie among the catalogue's rows."""

    rows: Ints  # of each fresh job
    places: Ints  # for each row: its position among the fresh jobs, or -1


@dataclass(frozen=True)
class LiveVectors:
    built: Vectors
    fresh: tuple[Vectors, Overlay] | None = None

    def of(self, rows: Ints) -> Entries:
        """The terms of the jobs at those rows."""
        if self.fresh is None:
            return gather(self.built.by_job, rows)
        vectors, overlay = self.fresh
        places = overlay.places[rows]
        old, new = (places < 0).nonzero()[0], (places >= 0).nonzero()[0]
        if not len(new):
            return gather(self.built.by_job, rows)
        parts = (old, gather(self.built.by_job, rows[old])), (new, gather(vectors.by_job, places[new]))
        return joined(found._replace(owners=owners[found.owners]) for owners, found in parts)

    def holders(self, terms: Ints) -> Ints:
        """The rows of the findable jobs, each once for every one of the terms that it holds."""
        built = self.built.holders(terms)
        if self.fresh is None:
            return built
        vectors, overlay = self.fresh
        return np.append(built[overlay.places.take(built) < 0], overlay.rows.take(vectors.holders(terms)))

    def list_lengths(self, terms: Ints) -> Ints:
        """How many findable jobs hold each term."""
        lengths = lengths_of(self.built.by_term, terms)
        return lengths if self.fresh is None else lengths + lengths_of(self.fresh[0].by_term, terms)

    def products(self, terms: Ints, weights: Floats, most: int | None = None) -> tuple[Ints, Floats]:
        """The rows that share a term with that vector, and their dot products with it."""
        rows, products = self.built.products(terms, weights, most)
        if self.fresh is None:
            return rows, products
        vectors, overlay = self.fresh
        unchanged = (overlay.places.take(rows) < 0).nonzero()[0]
        places, fresh = vectors.products(terms, weights, most)
        return np.append(rows.take(unchanged), overlay.rows.take(places)), np.append(products.take(unchanged), fresh)
