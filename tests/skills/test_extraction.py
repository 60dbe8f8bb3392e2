import pytest

from skills.extraction import Extractor

NAMES = ["Go", "React", "Swift", "Python", "TypeScript", "C", "C++", "C#", ".NET", "Node.js", "SQL", "TCP/IP"]


def read(text, names=NAMES, aliases=(), doubts=None):
    terms = [(name, index) for index, name in enumerate(names)]
    terms += [(alias, names.index(name)) for alias, name in aliases]
    return {names[skill]: count for skill, count in Extractor(terms, doubts).count(text).items()}


@pytest.mark.parametrize(
    ("text", "skills"),
    [
        ("Own our Go-to-market plan and go on site visits.", []),
        ("Services are written in Go and Python.", ["Go", "Python"]),
        ("Porters react calmly and give swift help.", []),
        ("Build screens with React and TypeScript.", ["React", "TypeScript"]),
        ("Needs C++, C# and .NET.", ["C++", "C#", ".NET"]),
        ("<li>SQL</li><li>TCP/IP</li>", ["SQL", "TCP/IP"]),
        ("/", []),
    ],
)
def test_skills_in_text(text, skills):
    assert list(read(text).items()) == [(skill, 1) for skill in skills]


def test_a_name_and_its_alias_count_together():
    assert read("We run Node.js, with nodejs tooling.", aliases=[("nodejs", "Node.js")]) == {"Node.js": 2}
