"""The usual kinds of work, and the other spellings of each."""

import re
from typing import Any

from core.records import fields

_SPELLINGS = {
    "Full time": "fulltime ft",
    "Part time": "parttime pt",
    "Permanent": "permanent perm",
    "Contract": "contract contractor",
    "Fixed term": "fixedterm ftc fixedtermcontract",
    "Temporary": "temporary temp",
    "Internship": "internship intern",
    "Apprenticeship": "apprenticeship apprentice",
    "Freelance": "freelance freelancer",
    "Seasonal": "seasonal",
    "Volunteer": "volunteer voluntary",
    "Per diem": "perdiem",
    "Other": "other",
}
_NAMES = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_SEPARATORS = re.compile(r"[\s_./\u2010-\u2015-]+")
_names = fields.names(50)


def usual_name(name: str) -> str:
    """`Full time` for `fulltime`, `FULL_TIME` or `full-time`. `Full Time`, and a name that is not known, stay."""
    usual = _NAMES.get(_SEPARATORS.sub("", name.lower()), name)
    return name if name == usual.title() else usual


def employment_types(value: Any) -> list[str]:
    """The rule for a job's types. A sender's own spelling stays, unless it is a code or a filter would miss it."""
    names: list[str] = _names([_readable(name) for name in _names(value)])
    return names


def _readable(name: str) -> str:
    usual = usual_name(name)
    same_words = name.lower().replace("-", " ") == usual.lower()
    return name if same_words and not name.isupper() else usual
