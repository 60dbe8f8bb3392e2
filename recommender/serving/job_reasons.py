"""Puts into words the evidence that placed a job."""

from collections.abc import Sequence
from functools import cache

from django.utils.translation import gettext, gettext_noop, ngettext

from recommender.engine.jobs.data import Reason, Recommendation

_SENTENCES = {
    Reason.RELATED_SKILLS: gettext_noop("Close to the jobs that ask for your skills"),
    Reason.LIKE_APPLIED: gettext_noop("Like a job you applied for"),
    Reason.LIKE_SAVED: gettext_noop("Like a job you saved"),
    Reason.LIKE_VIEWED: gettext_noop("Like a job you viewed"),
    Reason.SIMILAR_APPLICANTS: gettext_noop("People with applications like yours applied for it"),
    Reason.SIMILAR_VIEWERS: gettext_noop("People who looked at similar jobs looked at this one too"),
    Reason.SIMILAR_PROFILES: gettext_noop("People with skills like yours took an interest in it"),
    Reason.SEARCH: gettext_noop("Matches your search for “%(query)s”"),
    Reason.PREFERENCES: gettext_noop("Fits where or how you want to work"),
    Reason.SAME_COMPANY: gettext_noop("From the same employer as a job that interested you"),
    Reason.SAME_PLACE: gettext_noop("In the same place as a job that interested you"),
    Reason.SIMILAR_CONTENT: gettext_noop("Similar work to this job"),
    Reason.POPULAR: gettext_noop("Popular at the moment"),
    Reason.NEW: gettext_noop("Recently posted"),
    Reason.OPEN: gettext_noop("Open for applications"),
}
_SOME_SKILLS = gettext_noop("You have %(matched)d of its %(total)d skills")
_SENTENCES_WITH_TITLE = {
    Reason.LIKE_APPLIED: gettext_noop("Like “%(title)s”, which you applied for"),
    Reason.LIKE_SAVED: gettext_noop("Like “%(title)s”, which you saved"),
    Reason.LIKE_VIEWED: gettext_noop("Like “%(title)s”, which you viewed"),
    Reason.SAME_COMPANY: gettext_noop("From the same employer as “%(title)s”"),
    Reason.SAME_PLACE: gettext_noop("In the same place as “%(title)s”"),
}
# A site has one language, and a look-up goes through every app's catalogue.
_translated = cache(gettext)


def reason_for(item: Recommendation, matched: Sequence[str], missing: Sequence[str], like_title: str) -> str:
    if item.reason == Reason.SKILLS and matched:
        counts = {"matched": len(matched), "total": len(matched) + len(missing)}
        if missing:
            return _translated(_SOME_SKILLS) % counts
        sentence = ngettext("You have the skill it asks for", "You have all %(total)d of its skills", len(matched))
        return sentence % counts
    reason = Reason.RELATED_SKILLS if item.reason == Reason.SKILLS else item.reason
    sentence = _SENTENCES[reason]
    if like_title:
        sentence = _SENTENCES_WITH_TITLE.get(reason, sentence)
    return _translated(sentence) % {"title": like_title, "query": item.search}
