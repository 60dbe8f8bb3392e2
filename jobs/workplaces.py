"""Whether a job is on site, hybrid or remote, from what its advert says.

"Remote" and "hybrid" have other senses (remote sensing, hybrid cloud), so in a description
they count only in phrases about where the work is done.
"""

import re
from collections.abc import Iterable

from core.work import Workplace
from text.normalise import fold_words

ONSITE, HYBRID, REMOTE = Workplace.ONSITE.value, Workplace.HYBRID.value, Workplace.REMOTE.value

_AT_HOME = (
    r"work(?:ing)? (?:online )?from (?:home|anywhere)|wfh|home ?office|home ?based|home ?working"
    r"|tele ?(?:work|commut)\w*|teletrabalho|teletrabajo|teletravail|thuiswerk\w*|zdaln\w+|удаленн\w+"
)
_REMOTE = rf"remote|remotely|remot[oa]|remotamente|{_AT_HOME}"
_HYBRID = r"hybrid|hybride[sn]?|hibrid[oa]|ibrid[oa]|hybrydow\w+|гибрид\w*"
_ONSITE = r"on ?site|in office|office based|in person|presencial|presentiel|vor ort"
_JOB = (
    r"role|position|job|opportunity|vacancy|contract|basis|work|working|workplace|arrangements?|schedule"
    r"|trabalh\w+|trabajo|vaga|projeto|alocacao|atuacao"
    r"|modelo|modalidade?|regime|formato|forma|travail|poste|arbeiten|praca"
)
_PLACE = r"location|local|localidade|ubicacion|lieu|standort|li"  # "#LI-Remote" is LinkedIn's tag
_DAYS = (
    r"(?:(?:[1-4]|one|two|three|four|um|dois|tres|some) ?(?:x|days?|times|dias?|jours?|tage?n?|vezes)"
    r"|(?:once|twice) (?:a|per) \w+)"
)
_CONTEXT = 30  # how many letters away a word can change a phrase's sense
_GAP = r"(?: \w+){0,4}? "

_MENTION = re.compile(
    r"remot|h[iyí]br[iy]d|ibrid|home|wfh|anywhere|tele|télé|thuis|zdaln|удал|гибрид|office|site|presen"
)
_SENTENCE_END = re.compile(r"[\n•·]|[.!?;]\s")
_UNSPACED_REMOTE = re.compile("远程办公|遠端工作|居家办公|フルリモート|完全在宅|재택근무")
_OTHER_SENSE = re.compile(
    r"\b(?:remote|remot[oa]) (?:sens\w+|support|access|desktop|control\w*|monitor\w*|sites?|areas?|locations|hands"
    r"|operat\w+|teams?|troubleshoot\w*|assist\w*|users?|pilot|deskside)|(?:suporte|acesso|atendimento|soporte) remoto"
    r"|\bhybrid (?:cloud|vehicles?|cars?|apps?|mobile|bond\w*|infra\w*|electric|systems?)"
    r"|(?:the|uk) home office|home office support"
)
_DENIED = re.compile(
    rf"\b(?:not|no|non|never|cannot|nao|sem|sin|pas|kein\w*|nicht)(?: (?:a|an|be|is|e|de|fully|100|for|offer\w*|done"
    rf"|eligible|available|possible|work|working|support|allow|ha|hybrid|or|option|of))* (?:{_REMOTE}|{_HYBRID})\b"
    rf"|\b(?:{_REMOTE})(?: (?:work|working|options?|is|are))* (?:not|unavailable|no$|nao$)"
)
_PARTLY = re.compile(
    rf"\b(?:{_JOB}|{_PLACE}|model|mode)(?: \w+){{0,2}}? (?:{_HYBRID})\b(?! (?:of|between|role))"
    rf"|\b(?:{_HYBRID}) (?:(?:and |or )?flexible )?(?:{_JOB}|model|mode|setup|policy|remote|office|based|\d)"
    rf"|^(?:{_HYBRID})$|\b{_DAYS}{_GAP}(?:{_REMOTE}|from home|at home|{_ONSITE}|(?:in|at) (?:the|our) office)\b"
    rf"|\b(?:{_REMOTE}){_GAP}(?:{_DAYS}|on (?:mon|fri)days?)\b"
    rf"|\b(?:sat|saturdays?|fri|fridays?)(?: per month)? (?:{_AT_HOME})\b"
    rf"|\b(?:{_REMOTE}) (?:or |ou )?(?:{_HYBRID}|presencial)\b|\bin office or (?:{_REMOTE})\b"
    rf"|\b(?:partly|partial\w*|part|occasional\w*|some|semi|flexible) (?:{_REMOTE})\b"
)
_WHOLLY = re.compile(
    rf"\b(?:fully|full|100|completely|entirely|totalmente|permanently) (?:{_REMOTE})\b|\bremote (?:first|only)\b"
)
_AWAY = re.compile(
    rf"\b(?:{_AT_HOME})\b|\bremote (?:{_JOB})\b|\bwork(?:ing)? remotely\b|^(?:{_REMOTE})$|^remot[oa]\b"
    rf"|\b(?:{_JOB}|{_PLACE}|this)(?: (?:is|will|be|an?|de|sera|e|type))* (?:remote|remot[oa]|remotamente)\b"
)
_AS_A_PERK = re.compile(
    r"\b(?:options?|optional|possibility|possible|can|flexib\w+|may|allowance|days"
    r"|benefits?|auxilio|moglich\w*|when|whether|while|if|or|up to)\b"
)
_AS_A_SKILL = re.compile(r"\b(?:experience|able|ability|support\w*|managing|troubleshoot\w*)\b")
_LABELS = {
    name: re.compile(rf"\b(?:{words})\b") for name, words in ((HYBRID, _HYBRID), (REMOTE, _REMOTE), (ONSITE, _ONSITE))
}


def workplace_of_labels(labels: Iterable[str]) -> str:
    """From short texts, such as a title, a location or a type. Nothing if they do not say."""
    found = set()
    for label in labels:
        words = _OTHER_SENSE.sub(" ", fold_words(label))
        if _DENIED.search(words):
            found.add(ONSITE)
            words = _DENIED.sub(" ", words)
        elif _UNSPACED_REMOTE.search(words):
            found.add(REMOTE)
        named = {name for name, pattern in _LABELS.items() if pattern.search(words)}
        is_mixed = {REMOTE, ONSITE} <= named or (REMOTE in named and _PARTLY.search(words))
        found |= {HYBRID} if is_mixed else named
    return next((name for name in (HYBRID, REMOTE, ONSITE) if name in found), "")


def workplace_of_text(text: str) -> str:
    """From an advert's plain text. Nothing if it does not say."""
    sentences = [sentence for sentence in _SENTENCE_END.split(text.lower()) if _MENTION.search(sentence)]
    found = {_workplace_of_sentence(fold_words(sentence)) for sentence in sentences}
    if not found - {""} and _UNSPACED_REMOTE.search(text):
        return REMOTE
    return next((name for name in (HYBRID, ONSITE, REMOTE) if name in found), "")


def _workplace_of_sentence(words: str) -> str:
    words, denials = _DENIED.subn(" ", _OTHER_SENSE.sub(" ", words))
    if _PARTLY.search(words):
        return HYBRID
    if denials:
        return ONSITE
    if _WHOLLY.search(words):
        return REMOTE
    away = _AWAY.search(words)
    if not away:
        return ""
    before = words[max(0, away.start() - 2 * _CONTEXT) : away.start()]
    around = words[max(0, away.start() - _CONTEXT) : away.end() + _CONTEXT]
    if _AS_A_SKILL.search(before):
        return ""
    return HYBRID if _AS_A_PERK.search(around) or _LABELS[ONSITE].search(around) else REMOTE
