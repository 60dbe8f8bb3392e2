import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skills.extraction.extractor import Extractor

NAMES = ["Go", "React", "Swift", "Python", "TypeScript", "C", "C++", "C#", ".NET", "Node.js", "SQL", "TCP/IP"]


def read(text, names=NAMES, aliases=(), ambiguities=None):
    terms = [(name, index) for index, name in enumerate(names)]
    terms += [(alias, names.index(name)) for alias, name in aliases]
    return {names[skill]: count for skill, count in Extractor(terms, ambiguities).count(text).items()}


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


@pytest.mark.parametrize(
    ("text", "skills"),
    [
        ("Senior Go Developer", ["Go"]),
        ("Go is our main language.", ["Go"]),
        ("Our Go-based services", ["Go"]),
        ("experience with go, python", ["Go", "Python"]),
        ("<ul><li>Go</li><li>React</li></ul>", ["Go", "React"]),
        ("We ship our apps with Swift every week.", ["Swift"]),
        ("Skills: react, swift", ["React", "Swift"]),
        ("Embedded C/C++ and python3", ["C", "C++", "Python"]),
        ("Experiência com Go e Python", ["Go", "Python"]),
        ("Go the extra mile. React to alarms. Swift replies matter.", []),
        ("A Taylor Swift concert, then the Go Live party", []),
        ("Write Python and react quickly to incidents.", ["Python"]),
        ("Payments over SWIFT networks", []),
        ("Class C licence, Vitamin C, 40°C, the C-suite, C&S drawings", []),
        ("(a) lift\n(b) carry\n(c) stack", []),
        ("Ask python@example.org or Sql.Team+hr@www.example.org about TypeScript", ["TypeScript"]),
        ("Write to jobs@python.org or see https://example.net/sql", []),
        ("net income", []),
    ],
)
def test_case_and_context_tell_a_skill_from_an_everyday_word(text, skills):
    assert list(read(text)) == skills


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Audit", "carry out audits"),
        ("Sales Strategy", "sales strategies"),
        ("API", "design APIs"),
        ("Node.js", "NodeJS or Node JS"),
        ("ReactJS", "experience with React"),
        ("Vue.js", "screens made with Vue every day"),
        ("Power BI", "PowerBI reports"),
        ("Problem Solving", "problem‑solving"),
        ("Health and Safety", "health & safety"),
        ("Data Visualisation", "data visualization"),
        ("Driver's Licence", "a drivers license"),
        ("Gestão de Projetos", "GESTAO DE PROJETOS"),
        ("Python (computer programming)", "Python"),
        ("Know Your Customer (KYC)", "KYC checks"),
        ("Microsoft Excel", "MS-Excel"),
        ("Autodesk AutoCAD", "draw in autocad"),
        ("PowerPoint", "proficient in Power Point"),
        ("Java", "Java™ 17"),
        ("Java", "𝗝𝗮𝘃𝗮"),
        ("Java", "a degree.Java is a plus"),
        ("Project Management", "strong project\nmanagement of large sites"),
        ("IT", "our IT team"),
        ("Turkish", "a Turkish speaker"),
        ("机器学习", "熟悉机器学习算法"),
        ("회계", "기업 회계를 담당"),
        ("Python", "Python을 사용"),
        ("लेखांकन", "लेखांकन का अनुभव"),
    ],
)
def test_a_name_is_found_as_people_write_it(name, text):
    assert list(read(text, [name])) == [name]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Java", "JavaScript"),
        ("C", "C++ and C#"),
        ("C", "experience with C # or C ++"),
        ("Windows", "Clean each Window daily"),
        ("Excel", "She excels, and you will excel at it"),
        ("IDS", "check IDs"),
        ("Three.js", "Three years on three sites"),
        ("ARM", "our retail arm"),
        ("IT", "It is what it is. MAKE IT HAPPEN"),
        ("SOLID", "solid programming experience"),
        ("The", "The end"),
        ("OR", "a degree OR a diploma"),
        ("2024", "in 2024"),
        ("Project Management", "<li>Project</li><li>Management</li>"),
        ("Project Management", "Finish the project. Management will check."),
        ("ServiceNow", "join the service now"),
        ("Microsoft Teams", "Experience with teams"),
        ("Turkish", "Turkish cuisine"),
        ("Recruiting", "We are recruiting a chef"),
        ("Python", "<a href='python.html'>link</a><script>python()</script>"),
        ("회계", "사회계열"),
    ],
)
def test_a_lookalike_is_not_found(name, text):
    assert read(text, [name]) == {}


@pytest.mark.parametrize(
    ("text", "skills"),
    [
        ("Python3 and Java8", ["Python", "Java"]),
        ("python3.12, JAVA17+", ["Python", "Java"]),
        ("HTML5", ["HTML5"]),
        ("room C3, order Java20417", []),
    ],
)
def test_a_version_may_be_joined_to_a_name(text, skills):
    assert list(read(text, ["Python", "Java", "C", "HTML", "HTML5"])) == skills


@pytest.mark.parametrize(
    ("text", "skills"),
    [
        ("No experience in sales", []),
        ("No prior sales experience needed, but some SQL is", ["SQL"]),
        ("I don't have any experience with Python or Java.", []),
        ("I am not familiar with Python, Java or SQL. I like sales.", ["Sales"]),
        ("I have never used SQL, and have yet to learn Java", []),
        ("I have never done sales, and was not trained in SQL", []),
        ("I use SQL, and I would like to learn Java", ["SQL"]),
        ("You will learn Java", ["Java"]),
        ("No experience in sales, SQL is a must", ["SQL"]),
        ("No experience in sales, strong Python", ["Python"]),
        ("No experience in sales\nPython\nJava", ["Python", "Java"]),
        ("Sem experiência em Java", []),
        ("Not only Python but also Java", ["Python", "Java"]),
        ("No sales targets; you must know SQL", ["Sales", "SQL"]),
        ("Candidates without experience in Java will not be considered", ["Java"]),
        ("Do not apply if you have no Python experience", ["Python"]),
        ("Ask for Mrs Swift at 12 Java Road", []),
    ],
)
def test_what_is_denied_or_names_a_person_or_street_is_no_skill(text, skills):
    assert list(read(text, ["Sales", "Python", "Java", "SQL", "Swift"])) == skills


def test_the_longest_name_wins():
    names = ["SQL", "SQL Server", "Microsoft SQL Server"]
    assert read("Microsoft SQL Server, then SQL", names) == {"Microsoft SQL Server": 1, "SQL": 1}


def test_of_two_names_that_differ_in_number_the_written_one_wins():
    assert read("audits, audits and an audit", ["Audit", "Audits"]) == {"Audits": 2, "Audit": 1}


def test_products_are_known_without_their_maker_in_a_list_of_skills():
    names = ["Microsoft Outlook", "Microsoft Word", "Microsoft Excel"]
    assert list(read("Outlook, Word and Microsoft Excel", names)) == names


def test_a_product_with_a_plain_name_needs_its_maker():
    assert list(read("Java, Cloud", ["Java", "Google Cloud"])) == ["Java"]


def test_a_name_keeps_its_meaning_throughout_a_text():
    assert read("Experience with React. You will lead the React Migration Squad.") == {"React": 2}


def test_an_empty_vocabulary_finds_nothing():
    assert read("Python", []) == {}


PIECES = st.sampled_from([*NAMES, *" .,/-&+#()'\n\t", "and", "with", "<li>", "Microsoft", "s", "회"]) | st.text(
    max_size=4
)
TEXTS = st.lists(PIECES | st.characters(categories=["Cs"]), max_size=12).map("".join)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(TEXTS, max_size=5), TEXTS)
def test_any_names_and_any_text_give_counts_no_larger_than_the_text(names, text):
    counts = read(text, NAMES + names)
    assert all(0 < count <= len(text) for count in counts.values())


@settings(max_examples=200, derandomize=True, deadline=None)
@given(TEXTS.filter(lambda text: "<" not in text), TEXTS)
def test_a_plain_name_on_its_own_line_is_always_found(before, after):
    assert read(f"{before}\n\nKubernetes\n\n{after}", [*NAMES, "Kubernetes"])["Kubernetes"] == 1
