"""A small job board, and a person's ways around it."""

import re
from html import unescape

from allauth.account.models import EmailAddress
from django.contrib.auth import get_user
from django.test import Client

from accounts.models import User
from jobs.models import Event

# Headless Chromium's own name is on the list of crawlers.
PERSON = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36"
EMAIL, PASSWORD = "ada@example.org", "three plain words"

FIELDS = {
    "Nurse": ["Wound Care", "Triage", "Phlebotomy", "Patient Care", "First Aid", "Care Plans", "Dialysis"],
    "Developer": ["Python", "SQL", "Django", "Docker", "Git", "Linux", "C++"],
    "Chef": ["Baking", "Food Safety", "Menu Planning", "Butchery", "Pastry", "Grilling", "Stock Control"],
    "Welder": ["Arc Welding", "Brazing", "Blueprints", "Grinding", "Rigging", "Sheet Metal", "Pipe Fitting"],
}


def fill_board(api, jobs_per_field=4, start=0):
    """Jobs with ids such as `nurse/0`, each tagged with six of its field's seven skills."""
    jobs = [
        {
            "id": f"{title.lower()}/{n}",
            "title": f"{title} {n}",
            "company": f"{title} House {n}",
            "location": ("Leeds", "York")[n % 2],
            "description": f"<p>Join us as a {title.lower()}.</p><ul><li>Four days a week</li></ul>",
            "skills": [skill for place, skill in enumerate(skills) if place != 6 - n % 7],
            "category": [f"{title} work"],
            "employment_type": [("Full Time", "Part Time")[n // 2 % 2]],
            "salary_min": 2000 + 500 * n,
            "salary_max": 2400 + 500 * n,
        }
        for title, skills in FIELDS.items()
        for n in range(start, start + jobs_per_field)
    ]
    api.post("jobs/", jobs)


def make_member(api, email=EMAIL, skills=FIELDS["Nurse"][:5]):
    user = User.objects.create_user(email, PASSWORD)
    api.post("users/", {"id": user.ref, "skills": skills})
    return user


def mark_confirmed(user):
    EmailAddress.objects.create(user=user, email=user.email, verified=True, primary=True)
    return user


def signs_in(email=EMAIL, password=PASSWORD, **headers):
    client = Client(headers=headers)
    client.post("/accounts/login/", {"login": email, "password": password})
    return get_user(client).is_authenticated


def events_of(user, *kinds):
    """(kind, job id or query) pairs, oldest first."""
    events = Event.objects.filter(user=user, **({"kind__in": kinds} if kinds else {})).order_by("pk")
    return [(event.kind, event.job.ref if event.job else event.query) for event in events]


def words(reply):
    """What a page says, without its markup."""
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", reply.text)).split())


def listed(reply):
    """The ids of the jobs that a page lists, in order."""
    return re.findall(r'class="cover" href="/jobs/([^"?]+)/', reply.text)


def sign_in(page, email=EMAIL):
    page.goto("/accounts/login/")
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("link", name="Account", exact=True).wait_for()


def sign_up(page):
    page.get_by_label("Email").fill(EMAIL)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign up").click()
