"""Learns from a site's own postings which names are mostly used as ordinary words there.

An employer who means a skill tends to tag it too. So a name that is often written, in lower case, by employers who
do not tag it is an ordinary word, in whatever language or vocabulary.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Mapping
from dataclasses import dataclass

from skills.extraction import lexicon
from skills.extraction.extractor import Extractor
from skills.extraction.terms import Doubt, Term, doubt_of, telling_words

ENOUGH_POSTINGS = 15  # Fewer mentions than this say nothing about a name.
RARELY = 0.1  # A skill tagged or held at less than this share of the expected rate is seldom meant.
USUALLY = 0.8  # A doubtful word tagged this often when it is in lower case needs no context.
LOWER_CASE_SHARE = 0.1  # Names of products stay under it; words that head sections do not.
STOCK_SHARE = 0.05  # A name is a stock expression once this share of all postings has it,
STOCK_POSTINGS = 150  # and this many.
INFINITIVE_SHARE = 0.1  # A word that follows "to" this often is a verb.


@dataclass
class _Usage:
    """Numbers of postings that mention a name."""

    postings: int = 0
    tagged: int = 0
    lower: int = 0
    lower_tagged: int = 0
    infinitive: int = 0

    @property
    def is_ordinary(self) -> bool:
        return self.lower >= LOWER_CASE_SHARE * self.postings

    def add(self, *, tagged: bool, lower: bool, infinitive: bool) -> None:
        self.postings += 1
        self.tagged += tagged
        self.lower += lower
        self.lower_tagged += lower and tagged
        self.infinitive += infinitive


@dataclass(frozen=True)
class _Site:
    postings: int
    tags: Counter[int]
    usual_rate: float
    curated: Container[int]
    held: Mapping[int, float]


def learn_doubts(
    extractor: Extractor,
    postings: Iterable[tuple[str, Collection[int]]],
    *,
    curated: Container[int],
    held: Mapping[int, float],
) -> dict[str, int]:
    """The `doubts` to build an `Extractor` with, given one built without them and (text, tagged skills) pairs.

    `curated` skills came from a vocabulary rather than from somebody's tag. `held` is each skill's share of profiles.
    """
    usages: dict[str, _Usage] = defaultdict(_Usage)
    terms: dict[str, Term] = {}
    tags: Counter[int] = Counter()
    total = 0
    for text, skills in postings:
        total += 1
        tags.update(skills)
        for term, lower, infinitive in _names_in(extractor, text):
            terms[term.key] = term
            usages[term.key].add(tagged=term.skill in skills, lower=lower, infinitive=infinitive)
    site = _Site(total, tags, _usual_rate(usages.values()), curated, held)
    judged = {key: _judge(terms[key], usage, site) for key, usage in usages.items()}
    return {key: int(doubt) for key, doubt in sorted(judged.items()) if doubt != terms[key].doubt}


def _names_in(extractor: Extractor, text: str) -> Iterable[tuple[Term, bool, bool]]:
    """Each name in a text once, whether it is ever written without a capital, and whether "to" comes before that."""
    parts = extractor.split(text)
    found: dict[str, tuple[Term, bool, bool]] = {}
    for term, first, _ in extractor.candidates(parts):
        lower = parts[first] == parts[first].lower()
        if lower or term.key not in found:
            found[term.key] = term, lower, parts[first - 2] == "to"
    return found.values()


def _usual_rate(usages: Collection[_Usage]) -> float:
    """How often a mention comes with its tag, among the names that employers do tag; 0 on a site without tags."""
    tagged = sum(usage.tagged for usage in usages)
    return sum(usage.tagged**2 / usage.postings for usage in usages) / max(tagged, 1)


def _judge(term: Term, usage: _Usage, site: _Site) -> Doubt:
    if usage.postings < ENOUGH_POSTINGS:
        return term.doubt
    if term.doubt == Doubt.PART and not usage.is_ordinary:
        return doubt_of(term.parts[0])
    if term.doubt == Doubt.PART:
        return Doubt.PART if term.key in lexicon.EVERYDAY_WORDS else Doubt.NEVER
    if term.doubt == Doubt.WORD and usage.lower_tagged >= max(USUALLY * usage.lower, ENOUGH_POSTINGS):
        return Doubt.NONE
    if usage.tagged > RARELY * site.usual_rate * usage.postings:
        return term.doubt
    return max(term.doubt, _doubt_of_untagged(term, usage, site))


def _doubt_of_untagged(term: Term, usage: _Usage, site: _Site) -> Doubt:
    """For a name that employers often write and rarely tag."""
    tags = site.tags[term.skill]
    if tags > RARELY * usage.postings:
        return Doubt.NONE
    if term.doubt and tags >= ENOUGH_POSTINGS:
        return Doubt.HIGH  # Employers know the skill, and mean something else: "AWS" is also a yearly bonus.
    if site.held.get(term.skill, 0) > RARELY * usage.postings / site.postings:
        return Doubt.NONE
    stock = usage.postings > max(STOCK_SHARE * site.postings, STOCK_POSTINGS)
    if term.skill in site.curated:
        return Doubt.HIGH if not tags and _is_borrowed(term, usage, site, stock=stock) else Doubt.NONE
    if telling_words(term.parts) > 1:
        return Doubt.GENERIC if tags and stock else Doubt.NONE
    return Doubt.GENERIC if tags and usage.is_ordinary else Doubt.NONE


def _is_borrowed(term: Term, usage: _Usage, site: _Site, *, stock: bool) -> bool:
    """A list of software may hold "Analyze" and "Chef", but "Welding" means the same in any list."""
    if len(term.parts) > 1 or not usage.is_ordinary or term.key.endswith(lexicon.ACTIVITY_ENDINGS):
        return False
    if term.doubt:
        return site.usual_rate > 0
    return usage.infinitive > INFINITIVE_SHARE * usage.postings or (stock and site.usual_rate > 0)
