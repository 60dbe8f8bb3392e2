"""Decides from its surroundings whether a word that may be a skill is one."""

import re
from dataclasses import dataclass

from skills.extraction import lexicon, words
from skills.extraction.terms import Doubt

_LIST_GAP = re.compile(r"\)?\s*[,/|;+(、]\s*")
_SENTENCE_GAP = re.compile(r"[^ \t,/()&'\"-]|\s-")


@dataclass(slots=True)
class Mention:
    """Words `first` to `last` of a split text, which spell a name of `skill`."""

    skill: int
    first: int
    last: int
    name: str  # The name's first word, as the vocabulary spells it.
    doubt: Doubt


class Passage:
    """A split text. Words have odd indexes, and the gaps around them even ones."""

    def __init__(self, parts: list[str]) -> None:
        self.parts = parts

    def confirmed(self, mentions: list[Mention]) -> list[Mention]:
        """The mentions that mean their skill."""
        possible = [mention for mention in mentions if not mention.doubt or not self._is_ruled_out(mention)]
        return [
            mention
            for index, mention in enumerate(possible)
            if not mention.doubt or self._speaks_for_itself(mention) or self._keeps_company(possible, index)
        ]

    def _word(self, at: int) -> str:
        return self.parts[at] if 0 < at < len(self.parts) else ""

    def _before(self, at: int) -> str:
        """The word before, unless punctuation divides the two."""
        return self._word(at - 2) if at > 0 and words.gap_mark(self.parts[at - 1]) == " " else ""

    def _after(self, at: int) -> str:
        return self._word(at + 2) if words.gap_mark(self.parts[at + 1]) == " " else ""

    def _is_ruled_out(self, mention: Mention) -> bool:
        """Part of something else: "Go-to-market", "R&D", "Class C", "(c)"."""
        at = mention.first
        word, left, right = self.parts[at], self.parts[at - 1], self.parts[at + 1]
        before, after = self._before(at), self._after(at)
        if right == "-" and after.lower() not in lexicon.ROLES and not self._is_in_capitals(mention):
            return True
        if left == "-" and before and before.lower() not in lexicon.VENDORS and not self._is_in_capitals(mention):
            return True
        if len(word) > 2:
            return False
        glued = (right == "" and after[:1] in ("&", ".")) or (left == "" and before == "&") or right == "'"
        numbers_a_point = len(word) == 1 and right[:1] in (")", ".") and (left.endswith("(") or self._opens(at))
        return glued or numbers_a_point or left in ("'", "°") or before.lower() in lexicon.LABELS

    def _speaks_for_itself(self, mention: Mention) -> bool:
        at = mention.first
        before, after = self._before(at).lower(), self._after(at).lower()
        if self._is_in_capitals(mention):
            return True
        if before in lexicon.VENDORS or (after in lexicon.ROLES and before != "to"):
            return True
        if self._follows_cue(at) and (self._ends_item(at) or self._has_capital(mention)):
            return True
        if not before and not after and (self._has_capital(mention) or len(self.parts) == 3):
            return mention.doubt < Doubt.HIGH or self._fills_line(at)
        return mention.doubt == Doubt.WORD and self._is_proper_noun(mention)

    def _is_in_capitals(self, mention: Mention) -> bool:
        """An acronym written as one, and not just as part of a line in capitals."""
        at = mention.first
        word = self.parts[at].removesuffix("s")
        if mention.doubt != Doubt.ACRONYM or word not in (mention.name.removesuffix("s"), mention.name.upper()):
            return False
        shouted = any(len(other) > 1 and other.isupper() for other in (self._before(at), self._after(at)))
        return not (shouted and word.lower() in lexicon.EVERYDAY_WORDS)

    def _has_capital(self, mention: Mention) -> bool:
        return not self.parts[mention.first].islower() and mention.doubt != Doubt.ACRONYM

    def _is_proper_noun(self, mention: Mention) -> bool:
        """Capitalised, though it neither opens a sentence nor belongs to a heading or a longer name."""
        at = mention.first
        before, after = self._before(at), self._after(at)
        if not self._has_capital(mention) or after[:1].isupper():
            return False
        if self._opens(at):
            return after in ("is", "preferred", "required")
        return not before[:1].isupper() or self._opens(at - 2)

    def _opens(self, at: int) -> bool:
        return at == 1 or _SENTENCE_GAP.search(self.parts[at - 1]) is not None

    def _fills_line(self, at: int) -> bool:
        return (at == 1 or "\n" in self.parts[at - 1]) and (at + 2 == len(self.parts) or "\n" in self.parts[at + 1])

    def _follows_cue(self, at: int) -> bool:
        if self._before(at).lower() in lexicon.PREPOSITIONS:
            at -= 2
        return self._word(at - 2).lower() in lexicon.CUES and "." not in self.parts[at - 1]

    def _ends_item(self, at: int) -> bool:
        after = self._after(at).lower()
        return not after or after in lexicon.CONJUNCTIONS or after == "etc"

    def _starts_item(self, at: int) -> bool:
        before = self._before(at).lower()
        return not before or before in lexicon.CONJUNCTIONS or before in lexicon.PREPOSITIONS

    def _keeps_company(self, mentions: list[Mention], index: int) -> bool:
        """A whole item of a list in which the item before or after is a skill too: "Go and Python"."""
        mention = mentions[index]
        at = mention.first
        whole = self._starts_item(at) and self._ends_item(at)
        if not whole and (not self._has_capital(mention) or self._after(at)[:1].isupper()):
            return False
        return (index > 0 and self._are_listed(mentions[index - 1], mention)) or (
            index + 1 < len(mentions) and self._are_listed(mention, mentions[index + 1])
        )

    def _are_listed(self, left: Mention, right: Mention) -> bool:
        if right.first - left.last > 6:
            return False
        between = self.parts[left.last + 1 : right.first]
        if len(between) == 1:
            return _LIST_GAP.fullmatch(between[0]) is not None or (
                self._fills_line(left.first) or self._fills_line(right.first)
            )
        return all(word.lower() in lexicon.CONJUNCTIONS for word in between[1::2]) and "." not in between[0]
