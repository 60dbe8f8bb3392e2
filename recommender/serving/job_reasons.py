"""Puts into words the evidence that placed a job."""

from collections.abc import Sequence
from functools import cache

from django.utils.translation import gettext, gettext_noop, ngettext

from recommender.engine.jobs.data import Pick, Why

_SENTENCES = {
    Why.RELATED_SKILLS: gettext_noop("Close to the jobs that ask for your skills"),
    Why.LIKE_APPLIED: gettext_noop("Like a job you applied for"),
    Why.LIKE_SAVED: gettext_noop("Like a job you saved"),
    Why.LIKE_VIEWED: gettext_noop("Like a job you viewed"),
    Why.SIMILAR_APPLICANTS: gettext_noop("People with applications like yours applied for it"),
    Why.SIMILAR_VIEWERS: gettext_noop("People who looked at similar jobs looked at this one too"),
    Why.SIMILAR_PROFILES: gettext_noop("People with skills like yours took an interest in it"),
    Why.SEARCH: gettext_noop("Matches your search for “%(query)s”"),
    Why.WISHES: gettext_noop("Fits where or how you want to work"),
    Why.SAME_COMPANY: gettext_noop("From the same employer as a job that interested you"),
    Why.SAME_PLACE: gettext_noop("In the same place as a job that interested you"),
    Why.SIMILAR_CONTENT: gettext_noop("Similar work to this job"),
    Why.POPULAR: gettext_noop("Popular at the moment"),
    Why.NEW: gettext_noop("Recently posted"),
    Why.OPEN: gettext_noop("Open for applications"),
}
_SOME_SKILLS = gettext_noop("You have %(matched)d of its %(total)d skills")
_NAMING_A_JOB = {
    Why.LIKE_APPLIED: gettext_noop("Like “%(title)s”, which you applied for"),
    Why.LIKE_SAVED: gettext_noop("Like “%(title)s”, which you saved"),
    Why.LIKE_VIEWED: gettext_noop("Like “%(title)s”, which you viewed"),
    Why.SAME_COMPANY: gettext_noop("From the same employer as “%(title)s”"),
    Why.SAME_PLACE: gettext_noop("In the same place as “%(title)s”"),
}
# A site has one language, and a look-up goes through every app's catalogue.
_translated = cache(gettext)


def reason_for(pick: Pick, matched: Sequence[str], missing: Sequence[str], like_title: str) -> str:
    if pick.why == Why.SKILLS and matched:
        counts = {"matched": len(matched), "total": len(matched) + len(missing)}
        if not missing:
            return (
                ngettext("You have the skill it asks for", "You have all %(total)d of its skills", len(matched))
                % counts
            )
        return _translated(_SOME_SKILLS) % counts
    why = Why.RELATED_SKILLS if pick.why == Why.SKILLS else pick.why
    sentence = _NAMING_A_JOB[why] if like_title and why in _NAMING_A_JOB else _SENTENCES[why]
    return _translated(sentence) % {"title": like_title, "query": pick.query}
