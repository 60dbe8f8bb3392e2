"""Job seekers: what they can do, what they want and how keenly they look."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array

from demo.world.market import Market, Positions, Record
from demo.world.vocabulary import PERSON_MIX, Vocabulary
from recommender.engine.arrays import Floats, Mask

WITHOUT_SKILLS = 0.06  # signed up and never made a profile
WITH_WISHES = 0.7
NOT_PERSONALISED = 0.01
CRAWLERS = 4  # in a world of at least a hundred users for each


@dataclass(frozen=True)
class People:
    """One row for each user. Row `n` has the id `user_id(n)`."""

    wants: Positions  # drives their behaviour, whether or not they have stated it
    skills: csr_array  # (users, skills)
    states_wishes: Mask
    personalise: Mask
    keenness: Floats  # their share of all visits, unnormalised
    crawlers: Mask


def user_id(row: int) -> str:
    return f"user-{row + 1}"


def generate_people(rng: Generator, market: Market, vocabulary: Vocabulary, count: int) -> People:
    wants = market.draw(rng, count)
    crawlers = np.arange(count) >= count - min(CRAWLERS, count // 100)
    has_profile = (rng.random(count) >= WITHOUT_SKILLS) & ~crawlers
    skills = csr_array(vocabulary.draw(rng, wants.roles, PERSON_MIX).multiply(has_profile[:, None]))
    skills.eliminate_zeros()
    return People(
        wants=wants,
        skills=skills,
        states_wishes=has_profile & (rng.random(count) < WITH_WISHES),
        personalise=rng.random(count) >= NOT_PERSONALISED,
        keenness=rng.lognormal(sigma=1.1, size=count) * ~crawlers,
        crawlers=crawlers,
    )


def profile_records(people: People, market: Market, vocabulary: Vocabulary) -> Iterator[Record]:
    for row, states_wishes in enumerate(people.states_wishes):
        yield {
            "id": user_id(row),
            "skills": vocabulary.names_in(people.skills, row),
            "location": [market.places[people.wants.places[row]].name] if states_wishes else [],
            "employment_type": [market.types[people.wants.types[row]]] if states_wishes else [],
            "personalise": bool(people.personalise[row]),
        }
