import io
import random
from itertools import zip_longest

import pytest

from skills.resumes.files import read_resume
from tests.support.pdf import line, pdf

SIDEBAR = ["SKILLS", "Machine", "Learning", "Wound", "Care", "HOBBIES", "Photography"]
MAIN = [
    "EXPERIENCE",
    "Trained staff in medication",
    "administration and in project man-",
    "agement.",
    "Ran payroll.",
]


def read(*contents):
    return read_resume(io.BytesIO(pdf(*contents)))


def drawn_by_row(*columns):
    rows = enumerate(zip_longest(*columns, fillvalue=""))
    return [line(text, 50 + 200 * n, 700 - 13 * row) for row, cells in rows for n, text in enumerate(cells)]


@pytest.mark.parametrize("seed", range(3))
def test_columns_are_read_in_turn_whatever_the_order_of_drawing(seed):
    lines = drawn_by_row(SIDEBAR, MAIN)
    if seed:
        random.Random(seed).shuffle(lines)
    assert read(lines).splitlines() == SIDEBAR + MAIN


def test_a_page_that_is_turned_is_read_upright():
    assert read([b"0 1 -1 0 842 0 cm ", *drawn_by_row(SIDEBAR, MAIN)]).splitlines() == SIDEBAR + MAIN


@pytest.mark.parametrize(
    "margin", [["Hobbies", "Skills", "Languages"], ["2019 - 2021", "2015 - 2019", "2012 - 2015"]], ids=str
)
def test_headings_and_dates_in_the_margin_stay_with_their_lines(margin):
    lines = ["Chess", "Welding", "French"]
    assert read(drawn_by_row(margin, lines)).splitlines() == list(map("\t".join, zip(margin, lines, strict=True)))


def test_the_name_comes_first_from_any_column():
    name = [line("Ruby", 250, 780, size=24), line("Swift", 250, 750, size=24)]
    assert read(drawn_by_row(SIDEBAR, MAIN) + name).splitlines()[0] == "Ruby Swift"


def test_the_wide_gaps_of_a_justified_line_are_spaces():
    assert read(b"20 Tw " + line("kept electronic health records")) == "kept electronic health records"


NAME = "<h1>Ruby Swift</h1><p>14 Java Road, Leeds</p>"
SECTIONS = {
    "Skills": "<ul><li>Identity and Access Management<li>Go<li>Natural Language Processing<li>SQL<li>Docker</ul>",
    "Hobbies": "<p>Photography, welding</p>",
    "Experience": """<p><span style="float: right">Jan 2020 – Dec 2023</span><b>Staff Nurse</b></p>
        <ul><li>Took charge of triage, medication administration and wound care on a busy ward, and of the
        project management of its machine learning trial.</ul>""",
}
SIDE, BODY = (
    "".join(f"<h2>{name}</h2>{SECTIONS[name]}" for name in names) for names in (["Skills", "Hobbies"], ["Experience"])
)
LAYOUTS = {
    "one column": NAME + SIDE + BODY,
    "a sidebar": f'<div style="display: flex; gap: 3em"><div style="flex: 0 0 9em">{SIDE}</div><div>{NAME}{BODY}',
    "two justified columns": f'{NAME}<div style="columns: 2; text-align: justify">{SIDE}{BODY}</div>',
    "headings in the margin": NAME + "<table>" + "".join(f"<tr><th>{k}<td>{v}" for k, v in SECTIONS.items()),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_printed_page_gives_the_skills_and_history_of_its_text(parse, browser, layout):
    page = browser.new_page()
    page.set_content("<style>th { width: 9em; vertical-align: top } td > * { margin-top: 0 }</style>" + LAYOUTS[layout])
    printed = page.pdf()
    page.close()
    resume = parse(read_resume(io.BytesIO(printed)))
    assert resume.skills == {
        *("Identity and Access Management", "Go", "Natural Language Processing", "SQL", "Docker", "Nursing"),
        *("Triage", "Medication Administration", "Wound Care", "Project Management", "Machine Learning"),
    }
    assert (resume.titles, resume.years) == (["Staff Nurse"], 4)
