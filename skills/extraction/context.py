"""Rule-based word-sense disambiguation: whether a mention means its skill."""

import re
from itertools import compress, pairwise
from typing import NamedTuple

from skills.extraction import lexicon
from skills.extraction.gaps import gap_mark
from skills.extraction.terms import COMMON_WORDS, Ambiguity, Term

_LIST_GAP = re.compile(r"\)?\s*+[,/|;+(、•·]\s*|\t+")
_SENTENCE_GAP = re.compile(r"[^ ,/()&'\"-]| -")
_MAX_LIST_GAP = 6  # Tokens between two items of a list: "Go and/or Python".
_MAX_DENIAL = 14  # Tokens from a negation to the name that it denies.
_NEGATIONS = {form for word in lexicon.NEGATIONS for form in (word, word.title(), word.upper())}
_NO = r"\b(?:no|without|lacks?|lacking|sem|sin|sans|keine|(?:not|\w+n't) (?:have|need))"
_NO += r"(?: (?:any|prior|previous|formal|direct|relevant|real|work|professional))*"
_BARE_DENIAL = re.compile(rf"{_NO} $", re.IGNORECASE)
_DENIAL = re.compile(
    rf"(?:{_NO} (?:{'|'.join(lexicon.EXPERIENCE)}) (?:{'|'.join(lexicon.PREPOSITIONS)}|using|as an?)"
    r"|\b(?:never|not|\w+n't) (?:yet )?(?:used|know|speak|done|studied|learn(?:t|ed)|tried|written"
    r"|(?:worked|experienced|trained) (?:in|with|on)|familiar with)"
    r"|\bI(?: would like|'d like| want| hope| plan) to learn"
    r"|\b(?:I lack|yet to (?:learn|use)|unfamiliar with)"
    r") $",
    re.IGNORECASE,
)

# It turns a denial into a demand: "those without experience in sales need not apply".
_REFUSAL = re.compile(r"(?:not|n't) (?:apply|be (?:considered|shortlisted|accepted))|rejected", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[.;!?\n]")


class Mention(NamedTuple):
    """Tokens `first` to `last` of a split text, which spell `term`."""

    term: Term
    first: int
    last: int
    word: str  # the first, as written
    ambiguity: Ambiguity  # the term's

    @property
    def has_capital(self) -> bool:
        return not self.word.islower() and self.ambiguity != Ambiguity.ACRONYM


class Disambiguator:
    """For one split text. Words have odd indexes, and the gaps around them even ones."""

    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens

    def possible(self, candidates: list[Mention]) -> list[Mention]:
        """Without those that are denied, or are part of an address, a label or a compound."""
        kept, denied = [], None
        for mention in candidates:
            if self._is_denied(mention) or (denied and self._continues_denial(denied, mention)):
                denied = mention
            elif not self._is_ruled_out(mention):
                kept.append(mention)
        return kept

    def confirmed(self, possible: list[Mention]) -> list[Mention]:
        """The possible mentions that mean their skill."""
        sure = [not one.ambiguity or self._is_confirmed_alone(one) for one in possible]
        # Certainty runs along a list in both directions: "Outlook, Word and Excel".
        forwards = list(pairwise(range(len(possible))))
        for by, at in forwards + [pair[::-1] for pair in reversed(forwards)]:
            if not sure[at]:
                sure[at] = self._is_confirmed_by(possible[at], possible[by], sure[by])
        # One sense per discourse: a name keeps its meaning throughout a text.
        settled = {one.word for one in compress(possible, sure) if self._is_name(one)}
        return [
            mention
            for mention, is_sure in zip(possible, sure, strict=True)
            if is_sure or (mention.word in settled and self._is_name(mention))
        ]

    def is_asked_for(self, mention: Mention) -> bool:
        """As in "experience with Go" or "Go developer", whatever else the sentence says."""
        has_cue = self._before(mention.first).lower() in lexicon.PREPOSITIONS and self._follows_cue(mention.first)
        return has_cue or self._after(mention.last).lower() in lexicon.TECHNICAL_ROLES

    def rests_on_capital(self, mention: Mention) -> bool:
        """An everyday word inside a phrase, where only its capital says that it is a name."""
        if mention.ambiguity != Ambiguity.WORD or self._follows_cue(mention.first) or self.is_asked_for(mention):
            return False
        before, after = self._before(mention.first), self._after(mention.last)
        return any(word and word.lower() not in lexicon.CONJUNCTIONS for word in (before, after))

    def _is_denied(self, mention: Mention) -> bool:
        """As in "no experience in sales" and "no sales experience"."""
        start = max(mention.first - _MAX_DENIAL, 1)
        if _NEGATIONS.isdisjoint(self.tokens[start : mention.first : 2]):
            return False  # nearly always, and much the quicker
        before = "".join(self.tokens[start : mention.first])
        has_noun = self._after(mention.last).lower() in lexicon.EXPERIENCE
        if not (_DENIAL.search(before) or (has_noun and _BARE_DENIAL.search(before))):
            return False
        clause_start = _CLAUSE_END.split("".join(self.tokens[max(start - _MAX_DENIAL, 0) : mention.first]))[-1]
        clause_end = _CLAUSE_END.split("".join(self.tokens[mention.first : mention.last + 2 * _MAX_DENIAL]))[0]
        return not _REFUSAL.search(clause_start + clause_end)

    def _continues_denial(self, denied: Mention, mention: Mention) -> bool:
        """The list in "no experience in sales or retail", but not "..., Excel is a must"."""
        is_new_clause = self._after(mention.last).lower() in lexicon.PREDICATES
        has_or = self._before(mention.first).lower() in ("or", "nor")
        return self._are_listed(denied, mention) and (has_or or not is_new_clause)

    def _is_name(self, mention: Mention) -> bool:
        """An ambiguous word with a capital that the start of a sentence does not explain."""
        _, at, last, word, ambiguity = mention
        if at != last or len(word) < 3 or not Ambiguity.NONE < ambiguity < Ambiguity.GENERIC:
            return False
        return word.isupper() or not (word.islower() or self._opens_sentence(at))

    def _is_ruled_out(self, mention: Mention) -> bool:
        if mention.first != mention.last:
            return False
        if mention.ambiguity == Ambiguity.NEVER:
            return True
        at, word = mention.first, mention.word.lower()
        if mention.word.istitle() and self._is_person_or_street(at):
            return True
        if word in lexicon.LANGUAGES:
            return self._is_nationality(at)
        if word.endswith("ing") and self._before(at) in lexicon.PROGRESSIVES:
            return True
        if not mention.ambiguity:
            return False
        is_compound = self._is_hyphenated(at) and not self._is_in_capitals(mention)
        return is_compound or (len(word) < 3 and self._is_label(at))

    def _is_person_or_street(self, at: int) -> bool:
        """As in "Mrs Swift" and "Java Road"."""
        is_titled = self._word(at - 2) in lexicon.HONORIFICS and self.tokens[at - 1] in (" ", ". ")
        return is_titled or (self._after(at) in lexicon.STREETS and self._word(at + 4) not in ("&", "and"))

    def _is_nationality(self, at: int) -> bool:
        """As in "Turkish cuisine", but not "Turkish speaker" or "fluent in Turkish"."""
        after = self._after(at).lower()
        has_noun = after.isalpha() and after not in lexicon.AFTER_A_LANGUAGE
        return has_noun and not self._follows_cue(at)

    def _is_hyphenated(self, at: int) -> bool:
        """As in "Go-to-market" or "high-quality", but not "Go-based" or "MS-Word"."""
        before, after = self._before(at).lower(), self._after(at).lower()
        if self.tokens[at + 1] == "-" and after and after not in lexicon.ROLES:
            return True
        return self.tokens[at - 1] == "-" and bool(before) and before not in lexicon.VENDORS

    def _is_label(self, at: int) -> bool:
        """A letter or two of something else: "R&D", "Class C", "(c)", "40°C"."""
        left, word, right = self.tokens[at - 1 : at + 2]
        before, after = self._before(at), self._after(at)
        if (not right and after[:1] in ("&", ".")) or (not left and before[:1] in ("&", ".")):
            return True
        if left.endswith("°") or right.startswith((" #", " ++")) or "'" in (left, right):
            return True
        opens = left.endswith("(") or self._opens_sentence(at)
        is_bullet = opens and right[:1] in (")", ".")
        return len(word) == 1 and (is_bullet or before.lower() in lexicon.LABELS)

    def _is_confirmed_alone(self, mention: Mention) -> bool:
        _, at, last, _, ambiguity = mention
        if ambiguity == Ambiguity.PART:
            return False
        if self._follows_cue(at) and self._ends_item(last):
            return True
        before, after = self._before(at).lower(), self._after(last).lower()
        if ambiguity in COMMON_WORDS:
            return after == "skills"
        if self._is_in_capitals(mention) or before in lexicon.VENDORS or _is_role(mention, after):
            return True
        if not before and not after and (mention.has_capital or len(self.tokens) == 3):
            return ambiguity < Ambiguity.HIGH or self._fills_line(mention)
        return self._is_proper_noun(mention) and (ambiguity == Ambiguity.WORD or self._follows_cue(at))

    def _is_in_capitals(self, mention: Mention) -> bool:
        """An acronym written as one, and not just as part of a line in capitals."""
        if mention.ambiguity != Ambiguity.ACRONYM:
            return False
        at, word = mention.first, mention.word.removesuffix("'s")
        marked = word[1:] != word[1:].lower()
        if word.lower() in lexicon.EVERYDAY_WORDS:
            around = self._before(at), self._after(at)
            return marked and not any(len(near) > 1 and near.isupper() for near in around)
        return marked or (len(word) > 3 and word.istitle() and not self._opens_sentence(at))

    def _is_proper_noun(self, mention: Mention) -> bool:
        """Capitalised, though it opens no sentence and is in no heading or longer name."""
        at = mention.first
        before, after = self._before(at), self._after(mention.last)
        if not mention.has_capital or after[:1].isupper():
            return False
        if mention.word.isupper() and not mention.term.tokens[0].isupper():
            return False  # SWIFT is not Swift.
        if self._opens_sentence(at) and not self._follows_cue(at):
            return after in ("is", "preferred", "required") or after[:1].isdigit()
        return not before[:1].isupper() or self._opens_sentence(at - 2)

    def _is_confirmed_by(self, mention: Mention, other: Mention, is_sure: bool) -> bool:
        """An item of a list whose neighbour is a skill: "Go and Python", "word, excel"."""
        if not self._are_listed(mention, other):
            return False
        is_item, opens = self._is_item(mention), self._opens_sentence(mention.first)
        if mention.ambiguity >= Ambiguity.GENERIC:
            is_heading = opens and not _LIST_GAP.fullmatch(self.tokens[mention.last + 1])
            return is_sure and is_item and mention.has_capital and not is_heading
        if not is_sure and (other.ambiguity >= Ambiguity.GENERIC or not self._is_item(other)):
            return False
        return is_item or (mention.has_capital and not opens and not self._after(mention.last).istitle())

    def _are_listed(self, one: Mention, other: Mention) -> bool:
        left, right = (one, other) if one.first < other.first else (other, one)
        if right.first - left.last > _MAX_LIST_GAP:
            return False
        gap, *rest = self.tokens[left.last + 1 : right.first]
        if not rest:
            return bool(_LIST_GAP.fullmatch(gap)) or all(map(self._fills_line, (left, right)))
        return "." not in gap and lexicon.CONJUNCTIONS.issuperset(map(str.lower, rest[::2]))

    def _is_item(self, mention: Mention) -> bool:
        before = self._before(mention.first).lower()
        return (not before or before in lexicon.BEFORE_AN_ITEM) and self._ends_item(mention.last)

    def _ends_item(self, at: int) -> bool:
        after = self._after(at).lower()
        return not after or after in lexicon.AFTER_AN_ITEM

    def _word(self, at: int) -> str:
        return self.tokens[at] if 0 < at < len(self.tokens) else ""

    def _before(self, at: int) -> str:
        """The word before, unless punctuation divides the two."""
        return self._word(at - 2) if gap_mark(self.tokens[at - 1]) == " " else ""

    def _after(self, at: int) -> str:
        return self._word(at + 2) if gap_mark(self.tokens[at + 1]) == " " else ""

    def _opens_sentence(self, at: int) -> bool:
        return at == 1 or _SENTENCE_GAP.search(self.tokens[at - 1]) is not None

    def _fills_line(self, mention: Mention) -> bool:
        starts = mention.first == 1 or "\n" in self.tokens[mention.first - 1]
        ends = mention.last + 2 == len(self.tokens) or "\n" in self.tokens[mention.last + 1]
        return starts and ends

    def _follows_cue(self, at: int) -> bool:
        """After "using", "experience with" or "Skills:"."""
        if self._before(at).lower() in lexicon.PREPOSITIONS:
            return self._before(at - 2).lower() in lexicon.CUES_WITH_PREPOSITION
        is_cue = self._word(at - 2).lower() in lexicon.CUES
        return is_cue and self.tokens[at - 1].strip(" ") in ("", ":", "(")


def _is_role(mention: Mention, after: str) -> bool:
    """As in "Go developer" and "excel skills", but not "solid experience"."""
    word = mention.word
    if mention.ambiguity == Ambiguity.ACRONYM and word.lower() in lexicon.EVERYDAY_WORDS:
        return False
    return after in (lexicon.TECHNICAL_ROLES if word.islower() else lexicon.ROLES)
