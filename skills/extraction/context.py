"""Decides from its surroundings whether a word that may be a skill is one."""

import re
from itertools import compress, pairwise
from typing import NamedTuple

from skills.extraction import lexicon, words
from skills.extraction.terms import Doubt, Term

_LIST_GAP = re.compile(r"\)?\s*+[,/|;+(、•·]\s*|\t+")
_SENTENCE_GAP = re.compile(r"[^ ,/()&'\"-]| -")
_LONGEST_LINK = 6  # Parts between two items of a list: "Go and/or Python".


class Mention(NamedTuple):
    """Words `first` to `last` of a split text, which spell `term`."""

    term: Term
    first: int
    last: int


class Passage:
    """A split text. Words have odd indexes, and the gaps around them even ones."""

    def __init__(self, parts: list[str]) -> None:
        self.parts = parts

    def confirmed(self, mentions: list[Mention]) -> list[Mention]:
        """The mentions that mean their skill."""
        possible = [mention for mention in mentions if not self._is_ruled_out(mention)]
        sure = [not mention.term.doubt or self._speaks_for_itself(mention) for mention in possible]
        # Certainty runs along a list in both directions: "Outlook, Word and Excel".
        forwards = list(pairwise(range(len(possible))))
        for witness, index in forwards + [(right, left) for left, right in reversed(forwards)]:
            if not sure[index]:
                sure[index] = self._keeps_company(possible[index], possible[witness], sure=sure[witness])
        # A name keeps one meaning throughout a text.
        settled = {self.parts[mention.first] for mention in compress(possible, sure) if self._is_name(mention)}
        return [
            mention
            for mention, is_sure in zip(possible, sure, strict=True)
            if is_sure or (self.parts[mention.first] in settled and self._is_name(mention))
        ]

    def _is_name(self, mention: Mention) -> bool:
        """A doubtful word of some length, with a capital that the start of a sentence does not explain."""
        word = self.parts[mention.first]
        if mention.first != mention.last or not Doubt.NONE < mention.term.doubt < Doubt.GENERIC or len(word) < 3:
            return False
        return word.isupper() or (not word.islower() and not self._opens(mention.first))

    def _is_ruled_out(self, mention: Mention) -> bool:
        if mention.first != mention.last:
            return False
        if mention.term.doubt == Doubt.NEVER:
            return True
        at = mention.first
        word = self.parts[at].lower()
        if word in lexicon.LANGUAGES:
            return self._is_nationality(at)
        if word.endswith("ing") and self._before(at) in lexicon.PROGRESSIVES:
            return True
        if not mention.term.doubt:
            return False
        return (self._is_hyphenated(at) and not self._is_in_capitals(mention)) or (len(word) < 3 and self._is_label(at))

    def _is_nationality(self, at: int) -> bool:
        """As in "Turkish cuisine", but not "Turkish speaker" or "fluent in Turkish"."""
        after = self._after(at).lower()
        return after.isalpha() and after not in lexicon.AFTER_A_LANGUAGE and not self._follows_cue(at)

    def _is_hyphenated(self, at: int) -> bool:
        """As in "Go-to-market" or "high-quality", but not "Go-based" or "MS-Word"."""
        before, after = self._before(at).lower(), self._after(at).lower()
        return (self.parts[at + 1] == "-" and bool(after) and after not in lexicon.ROLES) or (
            self.parts[at - 1] == "-" and bool(before) and before not in lexicon.VENDORS
        )

    def _is_label(self, at: int) -> bool:
        """A letter or two that belong to something else: "R&D", "Class C", "(c)", "40°C"."""
        left, right, before = self.parts[at - 1], self.parts[at + 1], self._before(at)
        glued = (not right and self._after(at)[:1] in ("&", ".")) or (not left and before[:1] in ("&", "."))
        numbers_a_point = right[:1] in (")", ".") and (left.endswith("(") or self._opens(at))
        return (
            glued
            or left.endswith("°")
            or right.startswith((" #", " ++"))
            or "'" in (left, right)
            or (len(self.parts[at]) == 1 and (numbers_a_point or before.lower() in lexicon.LABELS))
        )

    def _speaks_for_itself(self, mention: Mention) -> bool:
        at, doubt = mention.first, mention.term.doubt
        if doubt == Doubt.PART:
            return False
        if self._follows_cue(at) and self._ends_item(mention.last):
            return True
        before, after = self._before(at).lower(), self._after(mention.last).lower()
        if doubt == Doubt.GENERIC:
            return after == "skills"
        if self._is_in_capitals(mention) or before in lexicon.VENDORS or self._precedes_role(mention):
            return True
        if not before and not after and (self._has_capital(mention) or len(self.parts) == 3):
            return doubt < Doubt.HIGH or self._fills_line(mention)
        return self._is_proper_noun(mention) and (doubt == Doubt.WORD or self._follows_cue(at))

    def _precedes_role(self, mention: Mention) -> bool:
        """As in "Go developer" and "excel skills", but not "solid experience" or "swift communication"."""
        word, after = self.parts[mention.first], self._after(mention.last).lower()
        if mention.term.doubt == Doubt.ACRONYM and word.lower() in lexicon.EVERYDAY_WORDS:
            return False
        return after in lexicon.TECHNICAL_ROLES or (after in lexicon.ROLES and not word.islower())

    def _is_in_capitals(self, mention: Mention) -> bool:
        """An acronym written as one, and not just as part of a line in capitals."""
        if mention.term.doubt != Doubt.ACRONYM:
            return False
        at = mention.first
        word = self.parts[at].removesuffix("'s")
        marked = word[1:] != word[1:].lower()
        if word.lower() in lexicon.EVERYDAY_WORDS:
            return marked and not any(len(near) > 1 and near.isupper() for near in (self._before(at), self._after(at)))
        return marked or (len(word) > 3 and word.istitle() and not self._opens(at))

    def _has_capital(self, mention: Mention) -> bool:
        return not self.parts[mention.first].islower() and mention.term.doubt != Doubt.ACRONYM

    def _is_proper_noun(self, mention: Mention) -> bool:
        """Capitalised, though it neither opens a sentence nor belongs to a heading or a longer name."""
        at = mention.first
        before, after = self._before(at), self._after(mention.last)
        if not self._has_capital(mention) or after[:1].isupper():
            return False
        if self.parts[at].isupper() and not mention.term.parts[0].isupper():
            return False  # SWIFT is not Swift.
        if self._opens(at) and not self._follows_cue(at):
            return after in ("is", "preferred", "required") or after[:1].isdigit()
        return not before[:1].isupper() or self._opens(at - 2)

    def _keeps_company(self, mention: Mention, witness: Mention, *, sure: bool) -> bool:
        """An item of a list whose neighbour is a skill too: "Go and Python", or "word, excel"."""
        if not self._are_listed(mention, witness):
            return False
        whole, capital = self._is_item(mention), self._has_capital(mention)
        if mention.term.doubt >= Doubt.GENERIC:
            heading = self._opens(mention.first) and not _LIST_GAP.fullmatch(self.parts[mention.last + 1])
            return sure and whole and capital and not heading
        if not sure and (witness.term.doubt >= Doubt.GENERIC or not self._is_item(witness)):
            return False
        return whole or (capital and not self._opens(mention.first) and not self._after(mention.last).istitle())

    def _are_listed(self, one: Mention, other: Mention) -> bool:
        left, right = (one, other) if one.first < other.first else (other, one)
        if right.first - left.last > _LONGEST_LINK:
            return False
        between = self.parts[left.last + 1 : right.first]
        if len(between) == 1:
            return _LIST_GAP.fullmatch(between[0]) is not None or (self._fills_line(left) and self._fills_line(right))
        return all(word.lower() in lexicon.CONJUNCTIONS for word in between[1::2]) and "." not in between[0]

    def _is_item(self, mention: Mention) -> bool:
        return self._starts_item(mention.first) and self._ends_item(mention.last)

    def _word(self, at: int) -> str:
        return self.parts[at] if 0 < at < len(self.parts) else ""

    def _before(self, at: int) -> str:
        """The word before, unless punctuation divides the two."""
        return self._word(at - 2) if words.gap_mark(self.parts[at - 1]) == " " else ""

    def _after(self, at: int) -> str:
        return self._word(at + 2) if words.gap_mark(self.parts[at + 1]) == " " else ""

    def _opens(self, at: int) -> bool:
        return at == 1 or _SENTENCE_GAP.search(self.parts[at - 1]) is not None

    def _fills_line(self, mention: Mention) -> bool:
        starts = mention.first == 1 or "\n" in self.parts[mention.first - 1]
        return starts and (mention.last + 2 == len(self.parts) or "\n" in self.parts[mention.last + 1])

    def _follows_cue(self, at: int) -> bool:
        """After "using", "experience with" or "Skills:"."""
        if self._before(at).lower() in lexicon.PREPOSITIONS:
            return self._before(at - 2).lower() in lexicon.CUES_WITH_PREPOSITION
        return self._word(at - 2).lower() in lexicon.CUES and self.parts[at - 1].strip(" ") in ("", ":", "(")

    def _starts_item(self, at: int) -> bool:
        before = self._before(at).lower()
        return not before or before in lexicon.CONJUNCTIONS or before in lexicon.PREPOSITIONS or before == "as"

    def _ends_item(self, at: int) -> bool:
        after = self._after(at).lower()
        return not after or after in lexicon.CONJUNCTIONS or after in ("etc", "is", "preferred", "required")
