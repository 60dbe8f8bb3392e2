"""The forms in which the names of places are compared."""

import re

from text.normalise import fold_words

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul, for a character class.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_APOSTROPHES = re.compile("['’‘\u02bb`]")
_PARTICLE = re.compile(r"\b(mc|o|d|l) ")
_SHORT_FORMS = {"saint": "st", "sainte": "ste", "sankt": "st", "fort": "ft", "mount": "mt", "upon": "on"}


def name_key(name: str) -> str:
    """One key for "St. Mary's" and "Saint Marys", and one for "O'Fallon" and "O Fallon"."""
    words = fold_words(_APOSTROPHES.sub("", name)).split()
    return _PARTICLE.sub(r"\1", " ".join([_SHORT_FORMS.get(word, word) for word in words]))
