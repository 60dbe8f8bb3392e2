"""A generated job board whose log teaches the ranker the wrong lesson for anyone with unusual wishes."""

import random

from recommender.builds.models import Recommender
from recommender.training.rebuild import rebuild
from tests.support.api import ago

BOOKS = ["Bookkeeping", "Payroll", "Invoicing", "Bank Reconciliation", "Credit Control"]
SOFT = ["Leadership", "Communication", "Presentation Skills", "Team Player", "Interpersonal Skills"]
AGENCY_SKILLS = [*SOFT, "Canvassing"]
CODE = ["Kubernetes", "Java", "Agile", "Docker", "SQL"]
LEADING = ["Engineering Management", "People Management", "Agile", "Budgeting", "Hiring"]
RETAIL = ["Merchandising", "Cash Handling", "Stock Control", "Customer Service", "Upselling"]
PERSONNEL = ["Onboarding", "Employee Records", "Right to Work Checks", "Absence Tracking", "Customer Service"]
DRIVING = ["Driving Licence", "Loading", "Route Planning", "Vehicle Checks", "Manual Handling"]
# By the prefix of their ids: how many, title, skills, and any other fields.
LINES = {
    "books": (24, "Bookkeeper", BOOKS, {}),
    "part": (8, "Bookkeeper", BOOKS, {"employment_type": ["Part Time"]}),
    "till": (12, "Cashier", RETAIL, {"employment_type": ["Part Time"]}),
    "royal": (30, "Brand Ambassador {n}", AGENCY_SKILLS, {"company": "Royal Agency"}),
    "boss": (24, "Operations Manager", SOFT, {}),
    "grad": (12, "Graduate Trainee", [*SOFT[1:4], "Research", "Excel"], {}),
    "clerk": (14, "Operations Coordinator", [*SOFT[1:], "Scheduling"], {}),
    "code": (30, "Software Engineer", CODE, {}),
    "lead": (12, "Engineering Manager", LEADING, {}),
    "shop": (20, "Retail Supervisor", RETAIL, {}),
    "hr": (11, "HR Assistant", PERSONNEL, {}),
    "van": (24, "Delivery Driver", DRIVING, {}),
    "fork": (11, "Forklift Driver", ["Forklift Operation", *DRIVING[:2], "Pallet Wrapping"], {}),
}
LIKED = "books", "royal", "boss", "code", "shop", "van"


def fill_market(api):
    api.post(
        "jobs/",
        [
            {
                "id": f"{line}/{n}",
                "title": title.format(n=n),
                "company": f"{line.title()} Firm {n}",
                "location": ("Leeds", "Cardiff", "York")[n % 3],
                "employment_type": ["Full Time"],
                "skills": [*skills, f"Quirk {line} {n}"],
                "salary_min": 20_000 + 500 * n,
                "salary_max": 22_000 + 500 * n,
                "salary_period": "year",
                "posted_at": ago(days=20),
            }
            | more
            for line, (count, title, skills, more) in LINES.items()
            for n in range(count)
        ],
    )


def teach(api):
    """Everyone in the log keeps to one of the LIKED lines, whatever they say that they want."""
    rng, users, events = random.Random(0), [], []
    for number in range(36):
        line = LIKED[number % len(LIKED)]
        count, _, skills, _ = LINES[line]
        users.append({"id": f"u{number}", "skills": skills, "employment_type": ["Part Time"], "level": "entry"})
        events += [
            {"user": f"u{number}", "kind": "view", "job": f"{line}/{n}", "at": ago(hours=9 - order)}
            for order, n in enumerate(rng.sample(range(count // 2), 5))
        ]
    api.post("users/", users)
    api.post("events/", events)
    overrides = {"replay.lists": 80, "learning.trees": 10, "learning.rate": 0.4}
    Recommender.objects.update_or_create(name="jobs", defaults={"overrides": overrides})
    build = rebuild("jobs")
    assert build.summary["weights"] == "learned", build.error


def lines_of(ids):
    return [ref.partition("/")[0] for ref in ids]
