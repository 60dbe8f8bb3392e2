import pytest

from skills.duplicates import Duplicate, Likeness, likely_duplicates


@pytest.mark.parametrize(
    ("common", "rare", "likeness"),
    [
        ("Node.js", "NodeJS", Likeness.SPELLING),
        ("Audits", "Audit", Likeness.SPELLING),
        ("Microsoft Excel", "MS Excel", Likeness.SPELLING),
        ("Health & Safety", "Safety and health", Likeness.WORDS),
        ("Communication", "Good Communication Skills", Likeness.WORDS),
        ("Project Management", "Project Managment", Likeness.TYPO),
        ("CRM", "Customer Relationship Management", Likeness.ACRONYM),
    ],
)
def test_two_names_of_one_skill_are_paired_with_the_commoner_first(common, rare, likeness):
    assert likely_duplicates([(common, 7), ("Welding", 1), (rare, 3)]) == [Duplicate(7, 3, likeness)]


def test_different_skills_with_similar_names_are_not_paired():
    names = ["C", "C++", "C#", "Baking", "Banking", "ISO 9001", "ISO 9002", "Java", "JavaScript", "Skills", "Good", "?"]
    assert likely_duplicates([(name, index) for index, name in enumerate(names)]) == []
