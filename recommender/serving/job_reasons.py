"""Puts into words the evidence that placed a job, and what it meets or misses of a user's preferences."""

from collections.abc import Sequence
from functools import cache

from django.conf import settings
from django.template.defaultfilters import floatformat
from django.utils.translation import gettext, gettext_noop

from core.work import Level, Workplace
from jobs.filters import JobFilters, kind_key
from jobs.models import Job
from jobs.pay.comparison import comparable_pay
from jobs.rows import JobSummary
from recommender.engine.jobs.data import Miss, Reason, Recommendation
from skills.preferences import StatedPreferences

# In the API. Those of preferences are the names of the profile's fields.
MISS_NAMES = {
    Miss.TITLE: "titles",
    Miss.LEVEL: "level",
    Miss.PAY: "salary_min",
    Miss.TYPE: "employment_type",
    Miss.WORKPLACE: "workplace",
    Miss.PLACE: "location",
    Miss.DISMISSED_KIND: "dismissed_kind",
    Miss.DISMISSED_LEVEL: "dismissed_level",
    Miss.DISMISSED_PLACE: "dismissed_place",
    Miss.DISMISSED_PAY: "dismissed_pay",
}
_NAMED_SKILLS = 3
_SENTENCES = {
    Reason.TITLE: gettext_noop("Matches “%(query)s”, which you want"),
    Reason.SKILLS: gettext_noop("Asks for %(skills)s, which you have"),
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
_AS_ASKED = gettext_noop("As you asked: %(facts)s")
_ENOUGH_PAY = gettext_noop("enough pay")
_AND = gettext_noop("%(first)s and %(last)s")
_OR = gettext_noop("%(first)s or %(last)s")
_MISSES = {
    Miss.TITLE: gettext_noop("Not a job that you named"),
    Miss.LEVEL: gettext_noop("Not your level (%(level)s)"),
    Miss.PAY: gettext_noop("Pays less than you asked"),
    Miss.TYPE: gettext_noop("Not your kind of work (%(types)s)"),
    Miss.WORKPLACE: gettext_noop("Not your workplace (%(workplace)s)"),
    Miss.PLACE: gettext_noop("Not near your places"),
    Miss.DISMISSED_KIND: gettext_noop("A kind of job that you hid"),
    Miss.DISMISSED_LEVEL: gettext_noop("At a level that you hid (%(level)s)"),
    Miss.DISMISSED_PLACE: gettext_noop("In a place that you hid"),
    Miss.DISMISSED_PAY: gettext_noop("Pays no more than a job that you hid for its pay"),
    Miss.OFTEN_DISMISSED_LEVEL: gettext_noop("You often hide jobs at this level (%(level)s)"),
    Miss.OFTEN_DISMISSED_COMPANY: gettext_noop("You often hide this employer's jobs"),
}
_SENTENCES_WITH_TITLE = {
    Reason.LIKE_APPLIED: gettext_noop("Like “%(title)s”, which you applied for"),
    Reason.LIKE_SAVED: gettext_noop("Like “%(title)s”, which you saved"),
    Reason.LIKE_VIEWED: gettext_noop("Like “%(title)s”, which you viewed"),
    Reason.SAME_COMPANY: gettext_noop("From the same employer as “%(title)s”"),
    Reason.SAME_PLACE: gettext_noop("In the same place as “%(title)s”"),
}
_DIFFERENCES = {
    Miss.TITLE | Miss.DISMISSED_KIND: gettext_noop("line of work"),
    Miss.LEVEL | Miss.DISMISSED_LEVEL | Miss.OFTEN_DISMISSED_LEVEL: gettext_noop("level"),
    Miss.PAY | Miss.DISMISSED_PAY: gettext_noop("pay"),
    Miss.TYPE: gettext_noop("kind of work"),
    Miss.WORKPLACE: gettext_noop("workplace"),
    Miss.PLACE | Miss.DISMISSED_PLACE: gettext_noop("place"),
    Miss.OFTEN_DISMISSED_COMPANY: gettext_noop("employer"),
}
# A site has one language, and a look-up goes through every app's catalogue.
_translated = cache(gettext)


def reason_for(item: Recommendation, matched: Sequence[str], fitting: Sequence[str], like_title: str) -> str:
    """`matched` are the user's skills that the job asks for, the most telling first."""
    reason = Reason.RELATED_SKILLS if item.reason == Reason.SKILLS and not matched else item.reason
    sentence = _SENTENCES[reason]
    if like_title:
        sentence = _SENTENCES_WITH_TITLE.get(reason, sentence)
    skills = listed(matched[:_NAMED_SKILLS]) if reason == Reason.SKILLS else ""
    sentence = _translated(sentence) % {"title": like_title, "query": item.search, "skills": skills}
    if not fitting:
        return sentence
    as_asked = _translated(_AS_ASKED) % {"facts": ", ".join(fitting)}
    return as_asked if reason in (Reason.PREFERENCES, Reason.OPEN) else f"{sentence}. {as_asked}"


def listed(names: Sequence[str], pattern: str = _AND) -> str:
    *first, last = names
    return _translated(pattern) % {"first": ", ".join(first), "last": last} if first else last


def what_fits(job: JobSummary, misses: Miss, wanted: JobFilters) -> list[str]:
    """The job's own facts that meet a preference. What it leaves unstated is not claimed."""
    facts = [name for name in job.employment_types if kind_key((), [name]) in wanted.types] if wanted.types else []
    if job.level in wanted.levels:
        facts.append(str(Level(job.level).label))
    if job.workplace in wanted.workplaces:
        facts.append(str(Workplace(job.workplace).label))
    if wanted.near and job.location and Miss.PLACE not in misses and job.workplace != Workplace.REMOTE:
        facts.append(job.location)
    if wanted.salary and comparable_pay(job) >= wanted.salary:
        facts.append(_translated(_ENOUGH_PAY))
    return facts


def what_misses(job: JobSummary, misses: Miss) -> list[str]:
    if not misses:
        return []
    facts = {
        "level": Level(job.level).label if job.level else "",
        "workplace": Workplace(job.workplace).label if job.workplace else "",
        "types": ", ".join(job.employment_types),
    }
    return [_translated(sentence) % facts for miss, sentence in _MISSES.items() if miss in misses]


def differences(misses: Miss) -> str:
    """Such as "level or pay"."""
    return listed([_translated(name) for flags, name in _DIFFERENCES.items() if flags & misses], _OR)


def preferences_in_words(stated: StatedPreferences) -> list[str]:
    """Each that is set, but for hidden employers."""
    words = [", ".join(stated.titles), str(Level(stated.level).label) if stated.level else ""]
    if stated.salary_min:
        amount = floatformat(stated.salary_min, "-2g")
        pay = {
            "amount": amount,
            "currency": settings.KINDRED_CURRENCY,
            "period": Job.Period(stated.salary_period).label,
        }
        words.append(gettext("From %(currency)s %(amount)s %(period)s") % pay)
    places = ", ".join(stated.location)
    if places and stated.radius_km:
        places = gettext("Within %(km)g km of %(places)s") % {"km": stated.radius_km, "places": places}
    workplaces = (str(Workplace(name).label) for name in stated.workplace)
    return list(filter(None, [*words, places, ", ".join(stated.employment_type), ", ".join(workplaces)]))
