"""The world's skills, and who is likely to have which."""

import csv
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import count, islice, product
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array

from demo.world.data_files import read
from demo.world.market import Market, Record
from demo.world.sampling import draw_within, zipf_weights
from recommender.engine.arrays import Ints

RANK_DECAY = 0.87  # each of a role's skills is this much as likely as the one before it


class SkillMix(NamedTuple):
    """How a set of skills is made up. All but `core` and `essential` are mean numbers of draws."""

    core: float  # the chance of the role's first skill
    essential: int  # so many of the role's first skills are certain
    specialist: float  # invented skills of the role, in a world that has them
    field: float  # any skill of the same field of work
    general: float
    languages: float


JOB_MIX = SkillMix(core=0.95, essential=2, specialist=1.5, field=0.0, general=1.2, languages=0.0)
PERSON_MIX = SkillMix(core=0.9, essential=1, specialist=1.5, field=1.2, general=2.0, languages=0.3)


class Vocabulary:
    """The starter skills, then invented ones up to `size`, which are dealt out to the roles in turn."""

    def __init__(self, market: Market, size: int) -> None:
        self._market = market
        self.records = _starter()
        self._starters = len(self.records)
        for number, name in enumerate(islice(_invented_names(), max(0, size - self._starters))):
            role = market.roles[number % len(market.roles)]
            self.records.append({"name": name, "aliases": [], "category": market.fields[role.field].name})
        self.names: list[str] = [record["name"] for record in self.records]
        self.columns = {name: column for column, name in enumerate(self.names)}

    def draw(self, rng: Generator, roles: Ints, mix: SkillMix) -> csr_array:
        """(len(roles), skills): true where that job or person has the skill."""
        market = self._market
        everyone = np.zeros_like(roles)
        invented = np.arange(self._starters, len(self.names))
        specialist = [invented[role :: len(market.roles)] for role in range(len(market.roles))]
        of_field = [self._category(field.name) for field in market.fields]
        pairs = [
            self._core(rng, roles, mix),
            _from_pools(rng, specialist, roles, mix.specialist),
            _from_pools(rng, [of_field[role.field] for role in market.roles], roles, mix.field),
            _from_pools(rng, [self._category("General")], everyone, mix.general),
            _from_pools(rng, [self._category("Languages")], everyone, mix.languages),
        ]
        rows, columns = (np.concatenate(part, dtype=np.int32) for part in zip(*pairs, strict=True))
        return csr_array((np.ones(len(rows), bool), (rows, columns)), shape=(len(roles), len(self.names)))

    def names_in(self, skills: csr_array, row: int) -> list[str]:
        return [self.names[column] for column in skills.indices[skills.indptr[row] : skills.indptr[row + 1]].tolist()]

    def _category(self, name: str) -> Ints:
        return np.flatnonzero([record["category"] == name for record in self.records[: self._starters]])

    def _core(self, rng: Generator, roles: Ints, mix: SkillMix) -> tuple[Ints, Ints]:
        rows, columns = [], []
        for number, role in enumerate(self._market.roles):
            members = np.flatnonzero(roles == number)
            chances = mix.core * RANK_DECAY ** np.arange(len(role.skills))
            chances[: mix.essential] = 1
            member, rank = np.nonzero(rng.random((len(members), len(chances))) < chances)
            rows.append(members[member])
            columns.append(np.array([self.columns[name] for name in role.skills])[rank])
        return np.concatenate(rows), np.concatenate(columns)


def _from_pools(rng: Generator, pools: Sequence[Ints], groups: Ints, mean: float) -> tuple[Ints, Ints]:
    """(rows, skills): about `mean` draws for each row from its group's pool, whose first skills are the commonest."""
    sizes = np.array([len(pool) for pool in pools])
    rows = np.repeat(np.arange(len(groups)), rng.poisson(mean * (sizes[groups] > 0)))
    ranks = draw_within(rng, [zipf_weights(max(size, 1)) for size in sizes], groups[rows])
    return rows, np.concatenate(pools)[(np.cumsum(sizes) - sizes)[groups[rows]] + ranks]


def _starter() -> list[Record]:
    with (files("skills") / "starter" / "skills.csv").open(encoding="utf-8") as file:
        return [row | {"aliases": row["aliases"].split("|") if row["aliases"] else []} for row in csv.DictReader(file)]


def _invented_names() -> Iterator[str]:
    """Endless distinct names that sound like products: "Bacorda Suite"."""
    wording = read("wording")
    for length in count(3):
        for kind, *syllables in product(wording["tool_kinds"], *[wording["syllables"]] * length):
            yield f"{''.join(reversed(syllables)).capitalize()} {kind}"
