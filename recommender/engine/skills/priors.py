"""How far a name is trusted to be a skill, by its form. Employers also tag jobs with "Auditor" and "Tiles"."""

from collections import Counter

import numpy as np

from recommender.engine.arrays import Floats
from recommender.engine.skills.data import SkillData
from text.encoder import Encoder
from text.tokens import words

_OCCUPATION = 0.01
_SECTOR = 0.05
_FRAGMENT = 0.15
_PLAIN_WORD = 0.3
_EVERYDAY_NOUN = 0.25  # times that, for a word that the encoder knows whole: Soil, but not Venipuncture
_LOWER_CASE = 0.6
_FRAGMENT_NAMES = 5  # A word, such as Food, is a fragment if so many longer names hold it.
_SECTOR_WORDS = frozenset({"industry", "sector", "field", "business"})


def name_priors(data: SkillData) -> Floats:
    """(skills,) from 0 to 1. A skill with a category was put in the vocabulary on purpose, and has 1."""
    holders = Counter(word for found in map(words, data.names) if len(found) > 1 for word in found)
    priors = np.array([_prior(name, holders) for name in data.names], np.float32)
    if data.encoder:
        priors[[_is_everyday_noun(name, data.encoder) for name in data.names]] *= _EVERYDAY_NOUN
    has_category = np.array(list(map(bool, data.categories)), bool)
    if not has_category.any():  # "Python" too is then a plain word, so the form says less.
        priors = np.sqrt(priors)
    priors[np.isin(data.ids, data.occupations)] = _OCCUPATION
    return np.where(has_category, 1, priors)


def _prior(name: str, holders: Counter[str]) -> float:
    found = words(name)
    if len(found) > 1 and found[-1] in _SECTOR_WORDS:
        return _SECTOR
    if _is_plain_word(name):
        return _FRAGMENT if holders[found[0]] >= _FRAGMENT_NAMES else _PLAIN_WORD
    return _LOWER_CASE if name.islower() else 1


def _is_plain_word(name: str) -> bool:
    """Not "CCTV" or "AutoCAD"."""
    return name.isalpha() and name[1:-1].islower()


def _is_everyday_noun(name: str, encoder: Encoder) -> bool:
    return _is_plain_word(name) and not name.endswith("ing") and encoder.has_word(name.lower())
