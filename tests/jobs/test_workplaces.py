import pytest

from jobs.inference import infer
from jobs.models import Job

pytestmark = pytest.mark.django_db


def workplace(**job):
    job = Job(**{"title": "Analyst", **job})
    infer([job])
    return job.workplace_key


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("This is a fully remote role.", "remote"),
        ("<p>Location: Remote</p>", "remote"),
        ("You will work from home.", "remote"),
        ("Vaga 100% remota", "remote"),
        ("Hybrid, 2 days remote", "hybrid"),
        ("Work from home two days a week.", "hybrid"),
        ("Three days a week in the office.", "hybrid"),
        ("There is the option to work from home.", "hybrid"),
        ("Modelo de trabalho: híbrido", "hybrid"),
        ("Not remote.", "onsite"),
        ("This is not a remote position.", "onsite"),
        ("Remote work is not available.", "onsite"),
        ("Look after yourself, so work from home or take a break.", "hybrid"),
        ("No WFH.", "onsite"),
        ("You give remote support, and run our hybrid cloud.", "onsite"),
        ("Experience of remote work is a plus.", "onsite"),
        ("Atendimento por acesso remoto", "onsite"),
        ("", "onsite"),
    ],
)
def test_description_gives_the_workplace(description, expected):
    assert workplace(description=description) == expected


@pytest.mark.parametrize(
    ("job", "expected"),
    [
        ({"location": "Remote (UK)"}, "remote"),
        ({"title": "Tutor - Work From Home"}, "remote"),
        ({"employment_types": ["Full time", "Remote"]}, "remote"),
        ({"location": "Leeds (not remote)"}, "onsite"),
        ({"location": "Leeds, hybrid, 2 days remote"}, "hybrid"),
        ({"location": "Leeds (2 days remote)"}, "hybrid"),
        ({"location": "Remote", "description": "Hybrid working: 3 days in the office."}, "hybrid"),
        ({"title": "Remote Sensing Scientist"}, "onsite"),
        ({"title": "Hybrid Vehicle Technician"}, "onsite"),
        ({"location": "Remote", "workplace": "onsite"}, "onsite"),
    ],
)
def test_other_fields_give_the_workplace(job, expected):
    assert workplace(**job) == expected
