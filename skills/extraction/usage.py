"""Learns from a site's postings which names are mostly ordinary words there.

It is distant supervision: an employer who means a skill tends to tag it too. So a name
that is often written in lower case, and not tagged, is an ordinary word in any language.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Mapping
from dataclasses import dataclass

from skills.extraction import lexicon
from skills.extraction.extractor import Extractor
from skills.extraction.sentences import is_english
from skills.extraction.terms import Ambiguity, Term, ambiguity_of, content_words

MIN_POSTINGS = 15  # Fewer mentions than this say nothing about a name.
RARELY = 0.1  # A skill tagged at less than this share of the usual rate is seldom meant.
USUALLY = 0.8  # An ambiguous word tagged this often in lower case needs no context.
LOWER_CASE_SHARE = 0.1  # Names of products stay under it; section headings do not.
ORDINARY_SHARE = 0.33  # A name this often in lower case is no product.
BOILERPLATE_SHARE = 0.05  # A name is boilerplate once this share of postings has it,
BOILERPLATE_POSTINGS = 150  # and this many.
INFINITIVE_SHARE = 0.1  # A word that follows "to" this often is a verb.
_LANGUAGE_SAMPLE = 200  # Tokens that show a posting's language.


@dataclass
class _Usage:
    """Numbers of postings that mention a name."""

    postings: int = 0
    tagged: int = 0
    lower: int = 0
    lower_tagged: int = 0
    infinitive: int = 0
    lower_in_english: int = 0

    @property
    def is_ordinary(self) -> bool:
        return self.lower >= LOWER_CASE_SHARE * self.postings


class UsageCounts:
    """How (text, tagged skills) pairs use the names of an extractor that has learnt nothing."""

    def __init__(self, extractor: Extractor, postings: Iterable[tuple[str, Collection[int]]]) -> None:
        self._usages: dict[str, _Usage] = defaultdict(_Usage)
        self._terms: dict[str, Term] = {}
        self._tags: Counter[int] = Counter()
        self._postings = 0
        for text, tags in postings:
            self._add(extractor, extractor.split(text), tags)
        # How often a mention has its tag, among names that are tagged; 0 without tags.
        usages = self._usages.values()
        tagged = max(sum(usage.tagged for usage in usages), 1)
        self._tag_rate = sum(usage.tagged**2 / usage.postings for usage in usages) / tagged

    def _add(self, extractor: Extractor, tokens: list[str], tags: Collection[int]) -> None:
        """Counts each name once, by a mention in lower case if it has one."""
        self._postings += 1
        self._tags.update(tags)
        in_english = is_english(tokens[1:_LANGUAGE_SAMPLE:2])
        found = {}
        for term, at, _, word, _ in extractor.candidates(tokens):
            if (is_lower := word == word.lower()) or term.key not in found:
                found[term.key] = term, at, is_lower
        for key, (term, at, is_lower) in found.items():
            self._terms[key], usage = term, self._usages[key]
            usage.postings += 1
            usage.tagged += term.skill in tags
            usage.lower += is_lower
            usage.lower_in_english += is_lower and in_english
            usage.lower_tagged += is_lower and term.skill in tags
            usage.infinitive += tokens[at - 2] == "to"

    def ordinary_words(self) -> dict[int, float]:
        """The skills whose names English postings use as ordinary words, each with its tags per such posting."""
        return {
            self._terms[key].skill: self._tags[self._terms[key].skill] / usage.postings
            for key, usage in self._usages.items()
            if usage.lower_in_english >= max(MIN_POSTINGS, ORDINARY_SHARE * usage.postings)
        }

    def ambiguities(self, curated: Container[int], profile_shares: Mapping[int, float]) -> dict[str, int]:
        """What to build an `Extractor` with. `curated` skills came from a vocabulary, not a tag."""
        learnt = {}
        for key, term in sorted(self._terms.items()):
            share = profile_shares.get(term.skill, 0)
            level = self._classify(term, self._usages[key], term.skill in curated, share)
            if level != term.ambiguity:
                learnt[key] = int(level)
        return learnt

    def _classify(self, term: Term, usage: _Usage, is_curated: bool, profile_share: float) -> Ambiguity:
        level, tags = term.ambiguity, self._tags[term.skill]
        if usage.postings < MIN_POSTINGS:
            return level
        if level == Ambiguity.PART and not usage.is_ordinary:
            return ambiguity_of(term.tokens[0])
        if level == Ambiguity.PART:
            return level if term.key in lexicon.EVERYDAY_WORDS else Ambiguity.NEVER
        if level == Ambiguity.WORD and usage.lower_tagged >= max(USUALLY * usage.lower, MIN_POSTINGS):
            return Ambiguity.NONE
        rare = RARELY * usage.postings
        if usage.tagged > RARELY * self._tag_rate * usage.postings or tags > rare:
            return level
        if level and tags >= MIN_POSTINGS:
            # Employers know the skill, and mean something else: AWS is also a bonus.
            return max(level, Ambiguity.HIGH)
        if profile_share > rare / self._postings:
            return level
        return max(level, self._classify_untagged(term, usage, is_curated))

    def _classify_untagged(self, term: Term, usage: _Usage, is_curated: bool) -> Ambiguity:
        """For a name that employers often write and rarely tag, and that few users have."""
        tags = self._tags[term.skill]
        is_boilerplate = usage.postings > max(BOILERPLATE_SHARE * self._postings, BOILERPLATE_POSTINGS)
        if not is_curated:
            is_generic = is_boilerplate if content_words(term.tokens) > 1 else usage.is_ordinary
            return Ambiguity.GENERIC if tags and is_generic else Ambiguity.NONE
        # A list of software may have "Analyze" and "Chef", but "Welding" means one thing.
        is_activity = term.key.endswith(lexicon.ACTIVITY_ENDINGS)
        if tags or len(term.tokens) > 1 or not usage.is_ordinary or is_activity:
            return Ambiguity.NONE
        is_verb = not term.ambiguity and usage.infinitive > INFINITIVE_SHARE * usage.postings
        is_common = self._tag_rate > 0 and (term.ambiguity or is_boilerplate)
        return Ambiguity.HIGH if is_verb or is_common else Ambiguity.NONE
