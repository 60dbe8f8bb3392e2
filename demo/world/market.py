"""The labour market of `data/`: fields of work, their roles, places and kinds of employment."""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from demo.world.data_files import DATA, read
from demo.world.sampling import draw, draw_within
from recommender.engine.arrays import Ints

REMOTE = 0  # its position among the places

Record = dict[str, Any]


class Place(NamedTuple):
    name: str
    share: float
    pay: float


class Level(NamedTuple):
    prefix: str
    share: float
    pay: float
    years: int


class Field(NamedTuple):
    name: str  # also the category of its skills in the starter vocabulary
    employers: list[str]  # how its companies' names end
    about: list[str]
    remote: float  # the share of its work that is remote
    types: list[float]  # the share of each employment type


class Role(NamedTuple):
    field: int
    share: float  # of the whole market
    titles: list[str]
    levels: list[Level]
    pay: int
    skills: list[str]  # the most central first
    duties: list[str]


class JobAttributes(NamedTuple):
    """Of each job, or of the job that each user prefers: indexes into the market's lists."""

    roles: Ints
    fields: Ints
    levels: Ints
    places: Ints
    types: Ints


class Market:
    def __init__(self) -> None:
        market = read("market")
        self.places = [Place(**place) for place in market["places"]]
        self.types: list[str] = market["employment_types"]
        self.fields: list[Field] = []
        self.roles: list[Role] = []
        for path in sorted((DATA / "fields").glob("*.toml")):
            field = read(f"fields/{path.stem}")
            total = sum(role["share"] for role in field["roles"])
            for role in field["roles"]:
                share = field["share"] * role["share"] / total
                levels = [Level(**level) for level in market["ladders"][role["ladder"]]]
                details = {name: role[name] for name in ("titles", "pay", "skills", "duties")}
                self.roles.append(Role(len(self.fields), share, levels=levels, **details))
            pattern = market["patterns"][field["pattern"]]
            self.fields.append(Field(field["name"], field["employers"], field["about"], **pattern))

    def draw(self, rng: Generator, count: int) -> JobAttributes:
        roles = draw(rng, [role.share for role in self.roles], count)
        fields = np.array([role.field for role in self.roles], np.int32)[roles]
        places = draw(rng, [place.share for place in self.places], count)
        places[rng.random(count) < np.array([field.remote for field in self.fields])[fields]] = REMOTE
        return JobAttributes(
            roles=roles,
            fields=fields,
            levels=draw_within(rng, [[level.share for level in role.levels] for role in self.roles], roles),
            places=places,
            types=draw_within(rng, [field.types for field in self.fields], fields),
        )
