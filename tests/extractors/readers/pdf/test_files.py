import pickle
import random

import pytest
from pdf_pages import SPECS, Sheet, grids, texts
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption

from specproof.extractors.readers import scans
from specproof.extractors.readers.pdf import assemble, page_count, read_pages, read_pdf
from specproof.facts.errors import DocumentError
from specproof.facts.limits import Limits


def specs(pages=1, **options):
    sheet = Sheet(**options)
    for _ in range(pages):
        sheet.text(72, 100, "Zeta Z1", 20).rows([72, 200], 130, SPECS).turn()
    return sheet.content()


def scan(sheet):
    sheet.canvas.drawInlineImage(Image.new("L", (8, 8), 128), 72, 72)
    return sheet


UNUSABLE = {
    "empty": lambda: b"",
    "not a PDF": lambda: b"\x89PNG" * 50,
    "cut off": lambda: specs()[:-200],
    "damaged": lambda: b"%PDF-1.7\n1 0 obj <<\n%%EOF",
    "encrypted": lambda: specs(encrypt="secret"),
    "no text": lambda: scan(Sheet()).content(),
}


@pytest.mark.parametrize("cause", UNUSABLE)
def test_an_unusable_file_is_refused_with_its_cause(cause):
    with pytest.raises(DocumentError, match=cause):
        read_pdf(UNUSABLE[cause](), Limits())


def test_a_password_for_editing_only_is_no_obstacle():
    content = specs(encrypt=StandardEncryption("", "owner", canCopy=0))
    assert grids(read_pdf(content, Limits())) == [SPECS]


def test_too_many_pages_name_the_setting():
    with pytest.raises(DocumentError, match=r"2 pages.*max_pages"):
        page_count(specs(3), Limits(max_pages=2))


def test_a_page_that_inflates_past_the_limit_is_refused():
    sheet = Sheet(pageCompression=1).text(72, 100, "96 GB")
    sheet.canvas.addLiteral(" " * 2_000_000)
    with pytest.raises(DocumentError, match="max_megabytes"):
        read_pdf(sheet.content(), Limits(max_megabytes=1))


def test_a_page_without_text_is_reported():
    document = scan(scan(Sheet().text(72, 100, "96 GB")).turn()).read()
    assert (document.pages, document.unread_pages, texts(document)) == (2, (2,), ["96 GB"])


def test_pages_read_apart_give_the_same_document():
    content = specs(3)
    parts = [pickle.loads(pickle.dumps(read_pages(content, pages))) for pages in (range(1, 3), range(1))]
    assert assemble(parts[0] + parts[1]) == read_pdf(content, Limits())


@pytest.mark.parametrize(
    ("string", "text"),
    [(r"(a \(b\) \065)", "a (b) 5"), ("(a (b (c)) d)", "a (b (c)) d"), ("<39 36204742>", "96 GB")],
)
def test_strings_in_every_notation(string, text):
    sheet = Sheet()
    sheet.canvas.addLiteral(f"/Span <</Alt (x)>> BDC BT /F1 10 Tf % note\n72 500 Td {string} Tj ET EMC")
    assert texts(sheet.read()) == [text]


def test_corrupted_bytes_give_a_document_or_a_refusal():
    content = specs(pageCompression=0, invariant=1)
    chance = random.Random(1)
    outcomes = set()
    for _ in range(150):
        broken = bytearray(content)
        for _ in range(4):
            broken[chance.randrange(len(broken))] = chance.choice(b"0123456789 -.()[]<>/Tq")
        try:
            outcomes.add(read_pdf(bytes(broken), Limits()).format)
        except DocumentError:
            outcomes.add("refused")
    assert outcomes == {"pdf", "refused"}


def test_a_damaged_page_is_reported_and_the_others_are_read(monkeypatch):
    monkeypatch.setattr(scans, "is_available", lambda: False)
    sheet = Sheet().text(72, 100, "96 GB").turn().rows([72, 200], 130, SPECS)
    sheet.canvas.addLiteral("BT /F1 10 Tf 5 TJ ET")
    document = sheet.read()
    assert (texts(document), document.unread_pages) == (["96 GB"], (2,))


@pytest.mark.parametrize(("tag", "text"), [("/ActualText (.)", "4.8"), ("", "4\ufffd8")])
def test_a_glyph_without_a_character_is_never_dropped(tag, text):
    sheet = Sheet().text(72, 100, "Memory bandwidth in TB/s")
    sheet.canvas.addLiteral(rf"BT /F1 10 Tf 72 500 Td (4) Tj /Span <<{tag}>> BDC (\201) Tj EMC (8) Tj ET")
    assert texts(sheet.read())[-1] == text
