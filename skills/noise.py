"""Tells the employers' tags that are no skills, by their meaning and by how postings write them."""

import csv
from collections.abc import Mapping
from pathlib import Path

from skills.extraction.classifier import Classifier
from skills.extraction.examples import examples
from skills.extraction.terms import Ambiguity, make_term
from skills.extraction.usage import RARELY
from text.encoder import Encoder

NO_SKILL = -0.3  # A name that scores under this is noise on its meaning alone.
UNLIKE_SKILLS = 0.3  # Under this it is noise if postings also use it as an ordinary word.
UNLIKE_PHRASES = 0.05  # Likewise for a phrase or an activity, which must be rarely tagged too.
LIKE_SKILLS = 0.7  # From this, a common word counts as a skill in a clear requirement.

_STARTER = Path(__file__).parent / "starter" / "skills.csv"


def skill_scores(names: Mapping[int, str], encoder: Encoder) -> dict[int, float]:
    """Near 1 for a name like a skill's, and near -1 for one unlike, among those that the encoder can judge."""
    words = {pk: name.lower() for pk, name in names.items() if _is_plain_words(name)}
    scores = _classifier(encoder).scores(list(words.values())) if words else {}
    return {pk: scores[word] for pk, word in words.items()}


def is_noise(name: str, score: float, tag_rate: float | None) -> bool:
    """A name has a `tag_rate` if postings use it as an ordinary word."""
    if tag_rate is None:
        return score < NO_SKILL
    if " " in name or name.lower().endswith("ing"):
        return score < (UNLIKE_PHRASES if tag_rate <= RARELY else NO_SKILL)
    return score < UNLIKE_SKILLS


def _is_plain_words(name: str) -> bool:
    """The encoder would take REST, Spring and C++ for the words that they look like."""
    is_letters = name.isascii() and name.replace(" ", "").isalpha()
    return is_letters and make_term(0, name).ambiguity == Ambiguity.NONE


def _classifier(encoder: Encoder) -> Classifier:
    with _STARTER.open(encoding="utf-8", newline="") as file:
        skills = [row["name"] for row in csv.DictReader(file)] + examples("skills")
    positive, negative = ([name.lower() for name in names] for names in (skills, examples("not_skills")))
    return Classifier(encoder, positive, negative, degree=3)
