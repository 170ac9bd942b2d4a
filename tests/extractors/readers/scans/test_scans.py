import io

import pypdfium2
import pytest
from commands import specproof
from pdf_pages import COMPARISON, HEIGHT, PROSE, Sheet, grids, texts
from PIL import Image
from reading import VOCABULARY, line
from reportlab.lib.utils import ImageReader

from specproof.extractors import extract
from specproof.extractors.readers import read, scans
from specproof.facts.errors import DocumentError
from specproof.facts.limits import Limits

needs_ocr = pytest.mark.skipif(not scans.is_available(), reason="the extra `ocr` is not installed")
COLUMNS = [72, 200, 300, 400]
SCALE = 2


def datasheet():
    sheet = Sheet().text(72, 100, "Zeta accelerators", 20).rows(COLUMNS, 140, COMPARISON, pitch=20)
    for row in range(len(COMPARISON)):
        sheet.rule(72, 480, 146 + 20 * row)
    return sheet.text(228, 196, "1", 6)


def picture(sheet):
    return pypdfium2.PdfDocument(sheet.content())[0].render(scale=SCALE).to_pil().crop((0, 0, 1100, 500))


def saved(image, format="PNG"):
    file = io.BytesIO()
    image.save(file, format)
    return file.getvalue()


def claims_of(content):
    return {line(claim): claim for claim in extract(content, "file", VOCABULARY, Limits()).claims}


def placed(sheet, image, top, height):
    sheet.canvas.drawImage(ImageReader(image), 0, HEIGHT - top - height, 550, height)
    return sheet


@needs_ocr
@pytest.mark.parametrize(
    "scan",
    [
        saved,
        lambda image: saved(image.rotate(1.5, Image.BICUBIC, fillcolor="white"), "JPEG"),
        lambda image: saved(image.rotate(90, expand=True)),
        lambda image: saved(Image.eval(image, lambda shade: 255 - shade)),
        lambda image: saved(image, "PDF"),
    ],
    ids=["screenshot", "crooked", "sideways", "dark", "scanned PDF"],
)
def test_a_picture_gives_the_claims_of_its_page_and_none_is_sure(scan):
    printed, scanned = claims_of(datasheet().content()), claims_of(scan(picture(datasheet())))
    assert scanned.keys() == printed.keys() and len(printed) == 9
    assert all(not claim.is_sure and "picture" in claim.reason for claim in scanned.values())


@needs_ocr
def test_a_table_that_is_a_picture_stands_in_its_place_with_its_boxes():
    sheet = placed(Sheet().lines(72, 60, PROSE), picture(datasheet()), 200, 250).text(72, 500, "The end.")
    document = sheet.read()
    assert grids(document) == [COMPARISON] and texts(document)[-1] == "The end."
    cell = next(block for block in document.blocks if block.kind == "table").rows[1][1].content
    assert cell.scanned and not document.blocks[0].content.scanned
    assert cell.locate(0, 5).box == pytest.approx((200, 352, 229, 362), abs=2)


@needs_ocr
def test_the_command_reads_a_folders_pictures_and_marks_their_figures(tmp_path):
    (tmp_path / "table.png").write_bytes(saved(picture(datasheet())))
    (tmp_path / "logo.png").write_bytes(saved(Image.new("RGB", (64, 64), "red")))
    outcome = specproof("extract", tmp_path, "--format", "html")
    assert (outcome.status, outcome.out.count('<rect class="box"')) == (0, 9)


@needs_ocr
def test_a_cut_off_picture_is_refused():
    with pytest.raises(DocumentError, match="damaged or cut off"):
        read(saved(picture(datasheet()))[:2000], "a.png", Limits())


@pytest.mark.parametrize("format", ["PNG", "JPEG", "PDF"])
def test_without_the_extra_the_message_names_it(format, monkeypatch):
    monkeypatch.setattr(scans, "is_available", lambda: False)
    with pytest.raises(DocumentError, match="extra `ocr`"):
        read(saved(picture(datasheet()), format), "file", Limits())


def test_a_scans_own_text_layer_is_used_and_marked(monkeypatch):
    monkeypatch.setattr(scans, "is_available", lambda: False)
    sheet = placed(Sheet(), Image.new("L", (8, 8), 250), 0, HEIGHT)
    sheet.canvas.addLiteral("3 Tr")
    document = sheet.rows(COLUMNS, 140, COMPARISON).read()
    assert grids(document) == [COMPARISON]
    assert document.blocks[0].rows[1][1].content.scanned
