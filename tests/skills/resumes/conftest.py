import pytest

from skills import vocabulary
from skills.resumes.parsing import parse_resume

SKILLS = """Accounting, Bookkeeping, Docker, Go, Identity and Access Management, Java, JavaScript, Jenkins, Kubernetes,
Logistics, Machine Learning, Management, Mandarin, Medication Administration, Natural Language Processing, Nursing,
Object-Oriented Programming, Payroll, Photography, Project Management, Python, Ruby, Sales, Sales Management, SQL,
Swift, Triage, Welding, Wound Care"""


@pytest.fixture
def parse(api):
    """Gives the names of the skills in a text, its latest titles and its years."""
    api.post("skills/", [{"name": name.strip()} for name in SKILLS.split(",")])
    vocab = vocabulary.current()

    def parsed(text):
        resume = parse_resume(text, vocab)
        return resume._replace(skills={vocab.entries[pk].name for pk in resume.skills})

    return parsed
