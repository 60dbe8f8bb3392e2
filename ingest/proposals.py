"""Guesses at the field that a column holds. They are shown to a person, and never acted on unseen."""

from collections.abc import Collection, Sequence

from rapidfuzz import fuzz, process

from ingest.paths import name_key

# By kind and field: what people call it, the likeliest first.
_OTHER_NAMES = {
    "jobs": {
        "id": "ref, reference, ref no, ref number, reference no, reference number, job ref, job reference, job no, "
        "job number, job code, vacancy id, vacancy ref, vacancy no, requisition id, req id, posting id, guid, uuid",
        "title": "job title, job name, position, position title, vacancy, vacancy title, role, role title, job, name",
        "company": "employer, company name, employer name, organisation, organization, client, business, firm",
        "location": "location name, job location, town, city, town city, location city, place, based in, office, area",
        "description": "job description, details, job details, content, body, advert, text, summary, about",
        "skills": "required skills, key skills, skills required, tags, keywords",
        "category": "categories, job category, sector, industry, department, departments name, function",
        "employment_type": "job type, type, contract type, type of work, work type, contract, employment",
        "salary": "pay, wage, wages, rate, pay rate, rate of pay, salary range, pay range, compensation, remuneration",
        "salary_min": "min salary, minimum salary, salary from, pay from, min pay, pay min, minimum pay, min amount",
        "salary_max": "max salary, maximum salary, salary to, pay to, max pay, pay max, maximum pay, max amount",
        "salary_period": "pay period, period, per, interval, salary per, pay frequency, salary unit",
        "currency": "salary currency, pay currency, currency code",
        "workplace": "workplace type, work mode, work model, remote type, working arrangement, remote",
        "level": "seniority, seniority level, experience level, job level, career level",
        "country": "country code, location country",
        "latitude": "lat",
        "longitude": "lon, lng, long",
        "url": "apply url, application url, apply link, application link, job url, job link, link, web address",
        "apply_email": "application email, apply to, contact email, email",
        "posted_at": "date posted, posted, posted on, posted date, posting date, published, published at, date",
        "expires_at": "closing date, closes, close date, expiry, expiry date, expires, expiration date, deadline",
    },
    "skills": {"name": "skill, skill name, label, title", "aliases": "synonyms, other names", "category": "group"},
    "profiles": {
        "id": "user, candidate id, member id, person id, ref, reference",
        "skills": "key skills, tags, keywords",
        "location": "locations, town, city, preferred location",
        "employment_type": "job type, contract type, work type",
        "titles": "desired title, desired job, wanted title",
    },
    "events": {
        "user": "candidate id, member id, candidate, member",
        "job": "vacancy id, job ref, item id",
        "kind": "event, event type, action, type",
        "query": "search, search term, keywords",
        "at": "timestamp, time, date, created at, when",
    },
    "projects": {
        "name": "title, project name",
        "description": "summary, about",
        "author": "owner, user id, creator",
        "access": "visibility",
        "tags": "keywords, topics",
        "url": "link",
    },
}
_MISSPELT = 85  # the least similarity, out of 100


def propose(kind: str, fields: Collection[str], columns: Sequence[str]) -> dict[str, str]:
    """A column for each of these fields that seems to have one. No column is given twice."""
    free = {name_key(column): column for column in reversed(columns) if name_key(column)}
    other_names = _OTHER_NAMES[kind]
    keys = {field: list(map(name_key, [field, *other_names.get(field, field).split(",")])) for field in fields}
    proposed = {}
    for field, names in keys.items():
        if key := next((name for name in names if name in free), None):
            proposed[field] = free.pop(key)
    known = {name_key(name) for names in other_names.values() for name in names.split(",")}
    for key in [key for key in free if key not in known]:
        spellings = {name: field for field in keys if field not in proposed for name in keys[field]}
        if found := process.extractOne(key, list(spellings), scorer=fuzz.ratio, score_cutoff=_MISSPELT):
            proposed[spellings[found[0]]] = free[key]
    return {field: proposed[field] for field in fields if field in proposed}
