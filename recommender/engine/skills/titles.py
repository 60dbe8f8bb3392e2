"""The skills of a job title's line of work.

The title is searched for among the postings' titles and the skills' names. The nearest postings
vote, and a skill counts by its pointwise KL divergence from the whole site, so that what is particular
to the work comes before what every job asks for. Names that mean something like the work gain.
Where that evidence is thin, the skills that neighbouring trades share come before any one trade's own.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, hstack

from recommender.engine.arrays import Floats, Ints, Mask, top
from recommender.engine.ragged import Entries, gather, indicator, sum_by_group
from recommender.engine.search.index import SearchIndex
from recommender.engine.search.query import QueryParser, tokens_of
from recommender.engine.search.ranking import Matches, Scored, SearchConfig
from recommender.engine.search.segment import Document, TextSegment
from recommender.engine.search.synonyms import Synonyms
from recommender.engine.skills.content import ContentConfig, ContentMatch
from recommender.engine.skills.data import SkillData, SkillQuery, SkillReason
from recommender.engine.skills.holdout import distinct_rows, sample
from recommender.engine.skills.priors import name_priors
from recommender.engine.skills.trades import Trades
from recommender.engine.tfidf import factorize
from text.encoder import Encoder

_SKILL_NAMES_WEIGHT = 1.5  # beside 1 for the meaning of a posting's title
_SEED_SHARPNESS = 3  # The postings that are fed back are chosen this much more sharply than those that vote.
_TAG_SHARE = 0.55  # of a posting's vote. The rest is for naming the skill in its text.
_BARE_TAG = 0.1  # what a tag counts if no posting of that work names it in its text
_CORROBORATION = 0.7  # It counts in full once they name it this often, beside their other tags.
_CONFIDENT_SCORES = (0.55, 1.0)  # Postings count in full if the best title's search score reaches the second.
_NAME_PRECEDENCE = 10  # how fast they lose as a skill's name passes that score
_DISCOUNT = 0.85  # of a skill's largest vote: one posting alone is no proof
_NAME_EVIDENCE = 0.04  # what a close name is worth with no posting behind it
_RELATED_EVIDENCE, _RELATED_COSINES = 0.005, (0.35, 0.6)  # for a related name, and where that starts and is full
_EVIDENCE_POWER = 0.7  # Lower leaves more to meaning.
_LEADING, _FEEDBACK_SHARE = 20, 0.6  # the skills whose names are fed back, and their weight beside the title
_SPELLING_AS_MEANING = 0.2
_CATEGORY_SHARE = 0.5  # what a category's meaning counts, beside its skill's
_OUT_OF_FIELD, _IN_FIELD = 0.5, 3.0  # for a skill whose category the work has nothing else of, and much of
_TRADES = 30  # the leading skills whose postings stand for the neighbouring trades
_SHARED_SKILLS, _SHARED_POWER = 8, 0.15  # how many of their shared skills gain, and how unequally
_SHARED_COSINE = 0.48  # The skill that they share most ties with a name of the field that is this near in meaning.
_KEPT_AHEAD, _SHARED_CEILING = 3, 0.8  # So many of the work's own skills come first, however weak they are.
_SURE_VOTES, _SURE_COSINE = 0.5, 0.55  # A skill is the work's own with this share of the top vote, or this meaning.
_DISTINCT, _SAME = 0.65, 0.9  # the cosines between which two names come to say the same
_MAX_PROBABILITY = 0.9
_MIN_WORD_LENGTH = 4
_KEPT = 150


@dataclass(frozen=True)
class TitleMatcher:
    text: TextSegment  # the skills' names, then the categories' names, then the postings' titles
    encoder: Encoder | None
    categories: Ints  # (skills,) -1 for none
    postings: csr_array  # (postings, skills): their baskets
    mentions: csr_array  # (postings, skills): the skills that their text names
    priors: Floats  # (skills,) how far each is trusted to be a skill, by its name
    base_rates: Floats  # (skills,) the share of all postings that ask for each
    is_acronym: Mask  # (skills,) The encoder goes by their spelling: GLP is near "glazier".
    trades: Trades

    @classmethod
    def fit(cls, data: SkillData, categories: Ints, max_postings: int) -> "TitleMatcher":
        mentions = data.postings if data.mentions is None else data.mentions
        titles, codes = factorize(data.titles)
        by_title = indicator(np.arange(len(codes)), codes, (len(codes), len(titles)))
        rows = distinct_rows(csr_array(hstack([data.postings, mentions, by_title], format="csr")))
        rows = rows[sample(data.postings[rows], max_postings)]
        postings, mentions = data.postings[rows], mentions[rows]
        labels = dict(zip(categories.tolist(), data.categories, strict=True))
        texts = [*data.names, *(labels[code] for code in range(categories.max(initial=-1) + 1))]
        texts += [data.titles[row] for row in rows]
        text = TextSegment.of(list(map(Document, texts)), data.encoder.encode if data.encoder else None)
        counts = _TAG_SHARE * postings.sum(axis=0) + (1 - _TAG_SHARE) * mentions.sum(axis=0)
        # The pseudocounts leave a site of one trade something that is particular to it.
        base_rates = (counts + 1) / (len(rows) + 20)
        title_vectors = text.titles.vectors[text.titles.codes[len(texts) - len(rows) :]]
        trades = Trades.of(postings.maximum(mentions), title_vectors)
        is_acronym = np.array([name.partition(" (")[0].isupper() for name in data.names], bool)
        return cls(
            text, data.encoder, categories, postings, mentions, name_priors(data), base_rates, is_acronym, trades
        )

    @cached_property
    def _index(self) -> SearchIndex:
        return SearchIndex(self.text, self.encoder)

    def matches(self, query: SkillQuery, weight: float, config: ContentConfig) -> Iterator[ContentMatch]:
        parser = QueryParser(self._index, query.synonyms or Synonyms.built_in())
        parsed = parser.parse(parser.corrected(tokens_of(query.title.replace('"', " "))))
        if not parsed.clauses:
            return
        rows, scores = Matches(self._index, parsed, SearchConfig()).close
        first_posting = self._index.size - self.postings.shape[0]
        is_posting = rows >= first_posting
        postings = self._nearest(Scored(rows[is_posting] - first_posting, scores[is_posting]), parsed.wording, config)
        asked = self._votes(*postings, config) * self._confidence(scores[is_posting], scores[~is_posting])
        named = self._name_scores(parsed.wording, Scored(rows[~is_posting], scores[~is_posting]), config)
        evidence = asked + _NAME_EVIDENCE * named**3
        meaning = self._meaning(parsed.wording, evidence, named)
        gains = self._gains(evidence, meaning, config)
        is_sure = (asked > _SURE_VOTES * asked.max(initial=0)) | ((meaning >= _SURE_COSINE) & (self.priors == 1))
        shared = self._shared_gains(gains, is_sure, config)
        is_shared = shared > gains
        gains = np.maximum(gains, shared) * query.eligible
        skills = top(gains, _KEPT)
        skills = skills[gains[skills] > 0]
        if not len(skills):
            return
        gains = gains[skills] * self._novelty(skills)
        probabilities = weight * _MAX_PROBABILITY * np.sqrt(gains / gains.max())
        is_asked, is_shared = asked[skills] > 0, is_shared[skills]
        for reason, chosen in (
            (SkillReason.TITLE, is_asked),
            (SkillReason.RELATED_WORK, ~is_asked & is_shared),
            (SkillReason.TITLE_WORDS, ~is_asked & ~is_shared),
        ):
            yield ContentMatch(skills[chosen], probabilities[chosen], reason)

    def _name_scores(self, wording: str, close: Scored, config: ContentConfig) -> Floats:
        """(skills,) how well the name or the category matches the title, from 0 to 1."""
        index = self._index
        by_row = np.zeros(index.size - self.postings.shape[0] + 1)  # The last stands for no category.
        if self.encoder:
            by_row[close.rows] = close.scores / close.scores.max(initial=1)
        else:
            cosines = index.ngram_cosines(wording).take(index.title_codes[: len(by_row) - 1])
            by_row[:-1] = cosines * (cosines >= config.min_similarity)
        names, categories = np.split(by_row, [len(self.categories)])
        return np.maximum(names, categories[self.categories] / 2)

    def _nearest(self, close: Scored, wording: str, config: ContentConfig) -> Scored:
        """The best postings. Their skills' names count too: a network admin's are about networks."""
        best = top(close.scores, 2 * config.matches)
        rows, scores = close.rows[best], close.scores[best]
        if self.encoder and len(rows):
            owners, skills, _ = gather(self.postings, rows)
            cosines = self._name_cosines(self._index.encode([wording])[0])[skills].clip(0)
            mean_square = sum_by_group(owners, cosines**2) / sum_by_group(owners, None)
            scores = scores + _SKILL_NAMES_WEIGHT * (np.sqrt(mean_square) - np.sqrt(mean_square[0]))
        best = top(scores, config.matches)
        return Scored(rows[best], scores[best])

    def _confidence(self, posting_scores: Floats, name_scores: Floats) -> float:
        """In the postings. It falls if none is near, or a skill's name is nearer: a bookkeeper is no storekeeper."""
        if self.encoder is None:
            return 1
        best = posting_scores.max(initial=0)
        behind = max(name_scores.max(initial=0) - best, 0) if best < _CONFIDENT_SCORES[1] else 0
        return float(np.interp(best, _CONFIDENT_SCORES, [0.1, 1]) ** 2 * np.exp(-_NAME_PRECEDENCE * behind))

    def _name_cosines(self, vector: Floats) -> Floats:
        """(skills,) The names are the first of the distinct titles, so only those are scanned."""
        codes = self._index.title_codes[: len(self.categories)]
        return (self.text.titles.vectors[: codes.max(initial=-1) + 1] @ vector).take(codes)

    def _votes(self, rows: Ints, scores: Floats, config: ContentConfig) -> Floats:
        """(skills,) each one's term of the KL divergence, for the postings with the closest titles."""
        count = len(self.categories)
        if not len(rows):
            return np.zeros(count)
        scores = scores / scores.max()
        asked, named = gather(self.postings, rows), gather(self.mentions, rows)
        # Pseudo-relevance feedback: a security engineer's skills are not those of the security guards.
        both = asked.followed_by(named)
        values = -np.log(self.base_rates[both.columns])
        values /= np.sqrt(sum_by_group(both.owners, values**2))[both.owners]
        seeds = np.exp(_SEED_SHARPNESS * config.title_sharpness * (scores - scores[0]))
        centroid = sum_by_group(both.columns, values * seeds[both.owners], count)
        likeness = sum_by_group(both.owners, values * centroid[both.columns], len(rows))
        # A posting is always like itself, so the best gains no more than the runner-up.
        ceiling = np.sort(likeness)[-2:][0]
        scores = scores + config.feedback_weight * np.minimum(likeness / max(ceiling, 1e-9), 1)
        weights = np.exp(config.title_sharpness * (scores - scores.max()))
        tagged, written = (_discounted_votes(entries, weights / weights.sum(), count) for entries in (asked, named))
        expected = _CORROBORATION * tagged * np.minimum(written, tagged).sum() / tagged.sum()
        trust = np.clip((written + 1e-9) / (expected + 1e-9), _BARE_TAG, 1)
        shares = _TAG_SHARE * tagged * trust + (1 - _TAG_SHARE) * written
        return shares * np.log1p(shares / self.base_rates)

    def _meaning(self, wording: str, evidence: Floats, named: Floats) -> Floats:
        """(skills,) each name's cosine with the title and its leading skills. Spelling stands in for an encoder."""
        index = self._index
        if self.encoder is None:
            return _SPELLING_AS_MEANING * named
        leading = top(evidence, _LEADING)
        feedback = (evidence[leading] ** 2).astype(np.float32) @ index.title_vectors(leading)
        vector = _unit(index.encode([wording])[0] + _FEEDBACK_SHARE * _unit(feedback))
        cosines = self._name_cosines(vector)
        # Letters at random are near some acronym, too.
        is_understood = evidence.any() or any(map(self._holds_a_word, wording.split()))
        return cosines * is_understood

    def _holds_a_word(self, text: str) -> bool:
        """As "zookeeper" does."""
        assert self.encoder
        endings = (text[at:] for at in range(max(1, len(text) - _MIN_WORD_LENGTH + 1)))
        return any(map(self.encoder.has_word, endings))

    def _gains(self, evidence: Floats, meaning: Floats, config: ContentConfig) -> Floats:
        """(skills,) A category lifts its skills if the work has much of it. So a cleaner's SOAP is no software."""
        groups, has_category = self.categories + 1, self.categories >= 0
        totals = sum_by_group(groups, evidence)
        in_field = has_category * (totals[groups] - evidence) / totals[1:].max(initial=1e-9)
        fit = np.interp(in_field, [0, 0.5], [_OUT_OF_FIELD, _IN_FIELD])
        means = sum_by_group(groups, meaning) / np.maximum(sum_by_group(groups, None), 1)
        fit *= np.exp(config.meaning_weight * _CATEGORY_SHARE * (means[groups] - means[1:].max(initial=0)))
        # Where postings are few, the rest of the field and names of like meaning fill the list.
        near = np.interp(meaning, _RELATED_COSINES, [0, 1]) * ~self.is_acronym
        related = np.maximum(in_field * (in_field > 0.3), near)
        gains = (evidence + _RELATED_EVIDENCE * related) ** _EVIDENCE_POWER * np.exp(config.meaning_weight * meaning)
        return gains * self.priors * np.where(has_category, fit, 1)

    def _shared_gains(self, gains: Floats, is_sure: Mask, config: ContentConfig) -> Floats:
        """(skills,) for the general skills of the work. They are safer than a weak guess at its particular ones."""
        leading = top(gains, _TRADES)
        leading = leading[gains[leading] > 0]
        if self.encoder is None or not len(leading):  # Breadth is measured by meaning.
            return np.zeros(len(gains))
        shares = self.trades.shares(leading, config.matches)
        scores = (shares * np.log1p(shares / self.base_rates)) ** _SHARED_POWER * self.trades.breadth
        kept = top(scores * self.priors, _SHARED_SKILLS)
        guess = _RELATED_EVIDENCE**_EVIDENCE_POWER * _IN_FIELD * np.exp(config.meaning_weight * _SHARED_COSINE)
        ahead = leading[is_sure[leading]][:_KEPT_AHEAD]
        ceiling = min(guess, _SHARED_CEILING * (gains / self.priors)[ahead].min(initial=gains.max()))
        shared = np.zeros(len(gains))
        shared[kept] = ceiling * self.priors[kept] * scores[kept] / scores[kept].max(initial=1e-9)
        return shared

    def _novelty(self, skills: Ints) -> Floats:
        """Of skills that are in order, less for each whose name says much the same as an earlier one's."""
        vectors = self._index.title_vectors(skills)
        nearest = np.tril(vectors @ vectors.T, -1).max(axis=1)
        return np.interp(nearest, [_DISTINCT, _SAME], [1, 0.1])


def _discounted_votes(entries: Entries, weights: Floats, count: int) -> Floats:
    """(skills,) the weight of the postings that have each."""
    votes, largest = weights[entries.owners], np.zeros(count)
    np.maximum.at(largest, entries.columns, votes)
    return sum_by_group(entries.columns, votes, count) - _DISCOUNT * largest


def _unit(vector: Floats) -> Floats:
    return vector / max(float(np.linalg.norm(vector)), 1e-12)
