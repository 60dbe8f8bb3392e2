import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml

from skills.resumes.files import MAX_MEGABYTES, UnreadableResume, read_resume
from tests.support.pdf import line, pdf

TEXT_BOX = """
<w:r xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"
     xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"><mc:AlternateContent>
  <mc:Choice Requires="wps"><w:txbxContent><w:p><w:r><w:t>Welding</w:t></w:r></w:p></w:txbxContent></mc:Choice>
  <mc:Fallback><w:txbxContent><w:p><w:r><w:t>Welding</w:t></w:r></w:p></w:txbxContent></mc:Fallback>
</mc:AlternateContent></w:r>
"""


def saved(save):
    file = io.BytesIO()
    save(file)
    return file.getvalue()


def archive(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in members.items():
            packed.writestr(name, content)
    return file.getvalue()


def word_file(body):
    """A DOCX with that XML in its one paragraph."""
    document = docx.Document()
    document.add_paragraph("BODY")
    return rewritten(saved(document.save), "<w:r><w:t>BODY</w:t></w:r>", body)


def rewritten(data, old, new):
    with zipfile.ZipFile(io.BytesIO(data)) as packed:
        return archive({name: packed.read(name).replace(old.encode(), new.encode()) for name in packed.namelist()})


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def read(data):
    return read_resume(io.BytesIO(data))


def test_every_page_of_a_pdf_is_read():
    assert read(pdf(line("Python"), line("Welding"))).split() == ["Python", "Welding"]


def test_a_pdf_that_opens_without_a_password_is_read():
    assert read(pdf(line("Python"), password="")) == "Python"


def test_tables_headers_footers_and_text_boxes_of_a_docx_are_read_once():
    document = docx.Document()
    paragraph = document.add_paragraph("Py")
    paragraph.add_run("thon").bold = True
    paragraph._p.append(parse_xml(TEXT_BOX))
    left, right = document.add_table(1, 2).rows[0].cells
    left.text, right.text = "SQL", "Excel"
    document.sections[0].header.paragraphs[0].text = "Nursing"
    document.sections[0].footer.paragraphs[0].text = "Payroll"
    assert sorted(read(saved(document.save)).split()) == ["Excel", "Nursing", "Payroll", "Python", "SQL", "Welding"]


@pytest.mark.parametrize(
    "between",
    ["<w:r><w:cr/></w:r>", "<w:r><w:br/></w:r>", "<w:r><w:tab/></w:r>", "<w:r><w:ptab/></w:r>", TEXT_BOX],
)
def test_a_break_or_a_text_box_parts_the_words_around_it(between):
    words = read(word_file(run("Python") + between + run("SQL"))).split()
    assert (words[0], words[-1]) == ("Python", "SQL")


def test_hidden_and_removed_text_of_a_docx_is_not_read():
    moved = f"<w:moveFrom>{run('Java ')}</w:moveFrom>"
    body = run("Such as Excel ", "<w:vanish/>") + moved + run("Payroll", '<w:vanish w:val="0"/>')
    assert read(word_file(body)) == "Payroll"


def test_a_docx_saved_as_strict_is_read():
    data = word_file(run("Payroll"))
    for name in ("wordprocessingml/2006/main", "officeDocument/2006/relationships"):
        strict = "http://purl.oclc.org/ooxml/" + name.replace("/2006", "")
        data = rewritten(data, f"http://schemas.openxmlformats.org/{name}", strict)
    assert read(data) == "Payroll"


@pytest.mark.parametrize("kind", ["image", "header"])
def test_a_docx_with_a_broken_link_is_read(kind):
    relation = f"http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}"
    link = f'<Relationship Id="rId99" Type="{relation}" Target="../NULL"/></Relationships>'
    assert read(rewritten(word_file(run("Payroll")), "</Relationships>", link)) == "Payroll"


def test_word_gaps_that_are_only_narrow_moves_are_kept():
    words = b"BT /F1 10 Tf 50 800 Td [(Led)-220(machine)-220(learning)-220(in)-220(Python)] TJ ET"
    assert read(pdf(words)) == "Led machine learning in Python"


def test_a_stream_that_unpacks_past_the_memory_limit_is_refused():
    with pytest.raises(UnreadableResume, match="too large"):
        read(pdf([b" " * 2**20] * 600))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_text_file_is_read_in_its_own_encoding(encoding):
    text = "Résumé: gestão de projetos, Python"
    assert read(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"", "empty"),
        (lambda: pdf(b"0 0 595 842 re f"), "a scan"),
        (lambda: saved(docx.Document().save), "no text"),
        (lambda: pdf(line("Python"), password="secret"), "password"),
        (lambda: b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        (lambda: pdf(line("Python"))[:200], "damaged"),
        (lambda: saved(docx.Document().save)[:2000], "damaged"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(500), "not a PDF"),
        (lambda: b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "not a PDF"),
        (lambda: archive({"content.xml": "<office/>"}), "not a PDF"),
        (lambda: rewritten(word_file(""), "w:document", "w:workbook"), "not a PDF"),
        (lambda: b"a" * (MAX_MEGABYTES * 2**20 + 1), "larger than 10 MB"),
        (lambda: b"<div>" * 6_000, "too large"),
        (lambda: b"word " * 50_000, "too large"),
        (lambda: pdf(*[line("Python")] * 51), "too large"),
        (lambda: pdf(*[line("word " * 2000, size=0.1)] * 21), "too large"),
        (lambda: archive({"[Content_Types].xml": " " * 60_000_000}), "too large"),
    ],
)
def test_an_unreadable_file_is_refused_with_its_cause(make, message):
    with pytest.raises(UnreadableResume, match=message):
        read(make())
