"""Cuts a résumé's proper names and personal details, in which Swift and Java are no skills."""

import re
from collections.abc import Iterator
from itertools import pairwise

from skills.resumes.dates import has_period
from skills.resumes.sections import Line, Section, is_heading
from skills.resumes.titles import is_occupation, phrases, titles_in
from skills.resumes.wrapping import LEGAL_FORM, STREET, IsSkill

_CUT = "\n"
_TOP_LINES = 3
_MAX_NAMES = 5
_MAX_NAME_LINE = 200
_WORD = r"[A-ZÀ-Þ][\w'’.-]{0,30}"
_NAME = re.compile(rf"{_WORD}(?: (?:{_WORD}|van|von|der|de|da|dos|bin|binte)){{0,3}} {_WORD}")
_BESIDE_A_SKILL = re.compile(
    r"\b(?:advanced|basic|intermediate|expert|fluent|native|strong|good|excellent|core|modern|certified|skills?"
    r"|experience|microsoft|ms|adobe|apache|google|amazon|programming|development|management)\b",
    re.IGNORECASE,
)
_DOCUMENT_TITLE = re.compile(r"(?:curriculum vitae|r[eé]sum[eé]|cv)\b(?: of\b)?", re.IGNORECASE)
_MAILBOX = re.compile(r"(?<![\w.+-])([\w.+-]{1,64})@\w")
_PHONE = re.compile(r"\d[\d ()-]{6,18}\d")
_DETAIL = re.compile(
    r"""(?:^|(?<=[\t|•,;.]))[ ]?
    (?:(?:full|first|last|family|given|sur)?[ ]?name|(?:home[ ])?address|nationality|citizenship|race|religion
    |place[ ]of[ ]birth|nome|endereço|nombre|dirección)
    [ ]?(?::\t?|\t) [^\t|•;:]{0,200}? (?=$|[\t|•;]|[.,][ ][\w ]{1,20}:|\.[ ])""",
    re.IGNORECASE | re.VERBOSE,
)
# These are everyday words too, so they need a house number.
_PLACE = r"(?i:st|drive|dr|way|close|court|place|square|gardens|grove|hill|park|house|walk|row|mews)"
_ADDRESS = re.compile(
    rf"""\b(?:
        \d{{1,5}}[A-Za-z]?,?[ ](?:{_WORD}[ ]){{1,3}}(?:{STREET}|(?=[A-Z]){_PLACE})\b
        | {_WORD}[ ](?=[A-Z]){STREET}\b(?![ ](?i:map|safety|works))
        | (?:Jalan|Lorong|Rua|Avenida|Calle|Rue)(?:[ ]{_WORD}){{1,3}}
        | (?:West|East|Central)[ ]Java\b | Java,[ ]Indonesia
    )""",
    re.VERBOSE,
)
_ADDRESSED = re.compile(rf"\b(?:(?:Mr|Mrs|Miss|Mdm|Dr|Prof)\.?|(?i:my name is)) {_WORD}(?: {_WORD})?")
_COMPANY = re.compile(rf"\b((?:(?:{_WORD}|&) ){{1,4}}){LEGAL_FORM}")
_HOBBY = re.compile(
    r"\b(?:in my (?:spare|free|own) time,? I (?:enjoy|like|love)|outside (?:of )?work,? I"
    r"|(?:my )?hobb(?:y is|ies (?:are|include))|my interests (?:are|include))\b[^.\n]*",
    re.IGNORECASE,
)


def professional_text(lines: list[Line], is_skill: IsSkill) -> str:
    """The text in which the person's skills are looked for."""
    text = "\n\n".join(_DETAIL.sub(_CUT, line.text) for line in lines if line.section != Section.PRIVATE)
    for name in list(dict.fromkeys(_own_names(lines, is_skill)))[:_MAX_NAMES]:
        text = re.sub(rf"\b{re.escape(name)}(?!\w)", _CUT, text, flags=re.IGNORECASE)
    for pattern in (_ADDRESS, _ADDRESSED, _HOBBY):
        text = pattern.sub(_CUT, text)
    return _COMPANY.sub(_without_company, text)


def _own_names(lines: list[Line], is_skill: IsSkill) -> Iterator[str]:
    """What looks like a name, and opens the text, stands over a title or is spelled out in an email address."""
    mailboxes = " ".join([box for line in lines for box in _MAILBOX.findall(line.text)][:_MAX_NAMES]).lower()
    is_first = True
    for (text, section), following in pairwise([*lines, Line("", Section.NONE)]):
        parts = phrases(_DOCUMENT_TITLE.sub("", text[:_MAX_NAME_LINE]))
        if parts and _is_like_a_name(parts[0], is_skill):
            first, *_, last = parts[0].lower().split()
            opens = is_first and (_is_resume(lines) or (following.text and not is_skill(first)))
            is_mailbox = last in mailboxes and (first in mailboxes or section == Section.NONE)
            has_headline = section == Section.NONE and titles_in(following.text)
            if opens or is_mailbox or has_headline:
                yield parts[0]
        is_first = is_first and not parts


def _is_like_a_name(phrase: str, is_skill: IsSkill) -> bool:
    if not _NAME.fullmatch(phrase) or _BESIDE_A_SKILL.search(phrase):
        return False
    return not (is_heading(phrase) or titles_in(phrase) or is_skill(phrase))


def _is_resume(lines: list[Line]) -> bool:
    """As against a bare list of skills, whose first line may be two of them."""
    top = " | ".join(line.text[:_MAX_NAME_LINE] for line in lines[:_TOP_LINES])
    if _MAILBOX.search(top) or _PHONE.search(top) or _ADDRESS.search(top):
        return True
    has_headline = any(titles_in(line.text) for line in lines[:_TOP_LINES])
    return has_headline or any(line.section != Section.NONE or has_period(line.text) for line in lines)


def _without_company(found: re.Match[str]) -> str:
    """A title may run into its employer: "Python Developer Acme Ltd"."""
    words = found[1].split()
    kept = max((at + 1 for at, word in enumerate(words) if is_occupation(word) or word.endswith(".")), default=0)
    return " ".join(words[:kept]) + _CUT
