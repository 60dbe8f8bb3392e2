import io
import zipfile
import zlib

import docx
import pytest
from docx.oxml import parse_xml
from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, StreamObject

from skills.resumes import MAX_MEGABYTES, UnreadableResume, read_resume

TEXT_BOX = """
<w:r xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"
     xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"><mc:AlternateContent>
  <mc:Choice Requires="wps"><w:txbxContent><w:p><w:r><w:t>Welding</w:t></w:r></w:p></w:txbxContent></mc:Choice>
  <mc:Fallback><w:txbxContent><w:p><w:r><w:t>Welding</w:t></w:r></w:p></w:txbxContent></mc:Fallback>
</mc:AlternateContent></w:r>
"""


def dictionary(**entries):
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})


def pdf(*contents, **encryption):
    """A PDF with a page for each content stream."""
    writer = PdfWriter()
    font = dictionary(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for content in contents:
        stream = StreamObject()
        stream.set_data(zlib.compress(content))
        stream[NameObject("/Filter")] = ArrayObject([NameObject("/FlateDecode")])
        page = writer.add_blank_page(595, 842)
        page.update(dictionary(Resources=dictionary(Font=dictionary(F1=font)), Contents=writer._add_object(stream)))
    if encryption:
        writer.encrypt(algorithm="AES-128", **encryption)
    return saved(writer.write)


def line(text):
    return b"BT /F1 12 Tf 50 800 Td (%s) Tj ET" % text.encode()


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


def read(data):
    return read_resume(io.BytesIO(data))


def test_every_page_of_a_pdf_is_read():
    assert read(pdf(line("Python"), line("Welding"))).split() == ["Python", "Welding"]


def test_a_pdf_that_opens_without_a_password_is_read():
    assert read(pdf(line("Python"), user_password="", owner_password="no copying")) == "Python"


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
        (lambda: pdf(line("Python"), user_password="secret"), "password"),
        (lambda: b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        (lambda: pdf(line("Python"))[:200], "damaged"),
        (lambda: saved(docx.Document().save)[:2000], "damaged"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(500), "not a PDF"),
        (lambda: b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "not a PDF"),
        (lambda: archive({"content.xml": "<office/>"}), "not a PDF"),
        (lambda: b"a" * (MAX_MEGABYTES * 2**20 + 1), "larger than 10 MB"),
        (lambda: b"<div>" * 6_000, "too large"),
        (lambda: b"word " * 50_000, "too large"),
        (lambda: pdf(*[line("Python")] * 51), "too large"),
        (lambda: pdf(b" " * 11_000_000), "too large"),
        (lambda: archive({"[Content_Types].xml": " " * 60_000_000}), "too large"),
    ],
)
def test_an_unreadable_file_is_refused_with_its_cause(make, message):
    with pytest.raises(UnreadableResume, match=message):
        read(make())
