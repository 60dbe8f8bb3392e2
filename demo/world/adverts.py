"""Each vacancy as the record that an employer would send."""

import math
import re
from collections.abc import Iterator
from html import escape
from random import Random

from demo.world.calendar import timestamps
from demo.world.data_files import read
from demo.world.market import REMOTE, Field, Level, Market, Record, Role
from demo.world.vacancies import Vacancies, job_id
from demo.world.vocabulary import Vocabulary

UNTAGGED = 0.15  # their skills are in the description alone
SALARY_STATED = 0.8
HOURLY_BELOW = 27_000  # a role that pays less in a year is often advertised by the hour
HOURS_PER_YEAR = 1_850
CONTRACT_DAYS_PER_YEAR = 150  # fewer than are worked, because a day rate carries a premium


def job_records(vacancies: Vacancies, market: Market, vocabulary: Vocabulary, seed: int) -> Iterator[Record]:
    for row, posted_at in enumerate(timestamps(vacancies.posted_at)):
        rng = Random(f"{seed} advert {vacancies.adverts[row]}")
        record = _advert(rng, vacancies, market, vocabulary.names_in(vacancies.skills, row), row)
        record |= {"id": job_id(row), "posted_at": posted_at, "status": "closed" if vacancies.closed[row] else "open"}
        # A record cannot say when a job was closed, so its expiry date stands in and history replays rightly.
        if math.isfinite(vacancies.ends_at[row]):
            record["expires_at"] = timestamps([vacancies.ends_at[row]])[0]
        yield record


def _advert(rng: Random, vacancies: Vacancies, market: Market, skills: list[str], row: int) -> Record:
    attributes = vacancies.attributes
    role, field = market.roles[attributes.roles[row]], market.fields[attributes.fields[row]]
    level, place = role.levels[attributes.levels[row]], market.places[attributes.places[row]]
    employment_type = market.types[attributes.types[row]]
    title = f"{level.prefix} {rng.choice(role.titles)}".strip()
    company, about = _company(field, int(vacancies.companies[row]))
    where = "from home" if attributes.places[row] == REMOTE else f"in {place.name}"
    skills.sort(key=lambda name: role.skills.index(name) if name in role.skills else len(role.skills))
    return {
        "title": title,
        "company": company,
        "location": place.name,
        "description": _introduction(rng, f"{company} {about}.", title, where) + _body(rng, role, level, skills),
        "skills": [] if rng.random() < UNTAGGED else skills[: rng.randint(4, 9)],
        "category": [field.name],
        "employment_type": [employment_type],
        **_salary(rng, role.pay * level.pay * place.pay, employment_type),
        **_contact(rng, company, int(vacancies.adverts[row])),
    }


def _company(field: Field, number: int) -> tuple[str, str]:
    """A company's name, and what it says of itself."""
    rng = Random(f"{field.name} {number}")
    stem = rng.choice(read("wording")["company_starts"]) + rng.choice(read("wording")["company_ends"])
    return f"{stem} {rng.choice(field.employers)}", rng.choice(field.about)


def _contact(rng: Random, company: str, advert: int) -> Record:
    host = f"{re.sub('[^a-z]+', '-', company.lower())}.example.com"
    return {"url": f"https://{host}/careers/{advert + 1}"} if rng.random() < 0.4 else {"apply_email": f"jobs@{host}"}


def _salary(rng: Random, usual: float, employment_type: str) -> Record:
    if rng.random() >= SALARY_STATED:
        return {}
    if employment_type == "Contract":
        period, periods, step = "day", CONTRACT_DAYS_PER_YEAR, 5.0
    elif employment_type != "Full time" or (usual < HOURLY_BELOW and rng.random() < 0.5):
        period, periods, step = "hour", HOURS_PER_YEAR, 0.25
    else:
        period, periods, step = "year", 1, 500.0
    least = usual * rng.uniform(0.92, 1.05) / periods
    most = least * rng.uniform(1.05, 1.22)
    return {"salary_min": round(least / step) * step, "salary_max": round(most / step) * step, "salary_period": period}


def _introduction(rng: Random, about: str, title: str, where: str) -> str:
    a_title = f"{'an' if re.match('[AEIO]|H[RG]|MSK', title) else 'a'} {title}"
    opening = _phrase(rng, "openings").format(title=title, a_title=a_title, where=where)
    return _element("p", f"{about} {opening} {_phrase(rng, 'teams')}")


def _body(rng: Random, role: Role, level: Level, skills: list[str]) -> str:
    essential = max(2, len(skills) - rng.randint(0, 2))
    heading = rng.choice(["h2", "h3"])
    parts = [
        _section(rng, heading, "duty_headings", rng.sample(role.duties, rng.randint(3, len(role.duties)))),
        _section(rng, heading, "need_headings", _needs(rng, skills[:essential])),
        _element("p", _experience(rng, level, skills[essential:])),
    ]
    if rng.random() < 0.8:
        parts.append(_section(rng, heading, "perk_headings", rng.sample(read("wording")["perks"], rng.randint(2, 5))))
    return "".join([*parts, _element("p", _phrase(rng, "closings"))])


def _needs(rng: Random, skills: list[str]) -> list[str]:
    """A line for every one or two skills."""
    lines: list[str] = []
    phrases = rng.sample(read("wording")["needs"], len(read("wording")["needs"]))
    while skills:
        taken = rng.randint(1, 2)
        lines.append(phrases[len(lines) % len(phrases)].format(" and ".join(skills[:taken])))
        skills = skills[taken:]
    return lines


def _experience(rng: Random, level: Level, desirable: list[str]) -> str:
    years = "a year" if level.years == 1 else f"{level.years} years"
    text = _phrase(rng, "experience" if level.years else "beginners").format(years)
    return f"{text} {_phrase(rng, 'extras').format(' or '.join(desirable))}" if desirable else text


def _section(rng: Random, heading: str, headings: str, lines: list[str]) -> str:
    items = "".join(_element("li", line) for line in lines)
    return f"{_element(heading, _phrase(rng, headings))}<ul>{items}</ul>"


def _element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text, quote=False)}</{tag}>"


def _phrase(rng: Random, kind: str) -> str:
    return rng.choice(read("wording")[kind])
