"""Job seekers: their skills, preferences and activity."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array

from demo.world.market import JobAttributes, Market, Record
from demo.world.vocabulary import PERSON_MIX, Vocabulary
from recommender.engine.arrays import Floats, Mask

WITHOUT_SKILLS = 0.06  # signed up and never made a profile
WITH_PREFERENCES = 0.7
NOT_PERSONALISED = 0.01
CRAWLERS = 4  # in a world of at least a hundred users for each


class People(NamedTuple):
    """One row for each user. Row `n` has the id `user_id(n)`."""

    preferences: JobAttributes  # stated or not, they drive the user's behaviour
    skills: csr_array  # (users, skills)
    states_preferences: Mask
    personalise: Mask
    activity: Floats  # their share of all sessions, unnormalised
    crawlers: Mask


def user_id(row: int) -> str:
    return f"user-{row + 1}"


def generate_people(rng: Generator, market: Market, vocabulary: Vocabulary, count: int) -> People:
    preferences = market.draw(rng, count)
    crawlers = np.arange(count) >= count - min(CRAWLERS, count // 100)
    has_profile = (rng.random(count) >= WITHOUT_SKILLS) & ~crawlers
    skills = csr_array(vocabulary.draw(rng, preferences.roles, PERSON_MIX).multiply(has_profile[:, None]))
    skills.eliminate_zeros()
    return People(
        preferences=preferences,
        skills=skills,
        states_preferences=has_profile & (rng.random(count) < WITH_PREFERENCES),
        personalise=rng.random(count) >= NOT_PERSONALISED,
        activity=rng.lognormal(sigma=1.1, size=count) * ~crawlers,
        crawlers=crawlers,
    )


def profile_records(people: People, market: Market, vocabulary: Vocabulary) -> Iterator[Record]:
    for row, states_preferences in enumerate(people.states_preferences):
        yield {
            "id": user_id(row),
            "skills": vocabulary.names_in(people.skills, row),
            "location": [market.places[people.preferences.places[row]].name] if states_preferences else [],
            "employment_type": [market.types[people.preferences.types[row]]] if states_preferences else [],
            "personalise": bool(people.personalise[row]),
        }
