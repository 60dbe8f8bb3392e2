import pytest

from skills.duplicates import Duplicate, DuplicateKind, likely_duplicates


@pytest.mark.parametrize(
    ("common", "rare", "kind"),
    [
        ("Node.js", "NodeJS", DuplicateKind.SPELLING),
        ("Audits", "Audit", DuplicateKind.SPELLING),
        ("Microsoft Excel", "MS Excel", DuplicateKind.SPELLING),
        ("Health & Safety", "Safety and health", DuplicateKind.WORDS),
        ("Communication", "Good Communication Skills", DuplicateKind.WORDS),
        ("Project Management", "Project Managment", DuplicateKind.TYPO),
        ("CRM", "Customer Relationship Management", DuplicateKind.ACRONYM),
    ],
)
def test_two_names_of_one_skill_are_paired_with_the_commoner_first(common, rare, kind):
    assert likely_duplicates([(common, 7), ("Welding", 1), (rare, 3)]) == [Duplicate(7, 3, kind)]


def test_different_skills_with_similar_names_are_not_paired():
    names = ["C", "C++", "C#", "Baking", "Banking", "ISO 9001", "ISO 9002", "Java", "JavaScript", "Skills", "Good", "?"]
    assert likely_duplicates([(name, index) for index, name in enumerate(names)]) == []
