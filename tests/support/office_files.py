"""Small Office files about invented products, and a document's blocks as plain values."""

import io

import docx
import openpyxl
import pptx
from pptx.util import Inches

from specproof.extractors.readers import read
from specproof.facts.limits import Limits

SPECS = [
    ["Specification", "QX100", "QX200"],
    ["Memory", "96 GB", "144 GB"],
    ["Memory bandwidth", "3.2 TB/s", "4.8 TB/s"],
    ["TDP", "400 W", "700 W"],
]


def saved(file):
    target = io.BytesIO()
    file.save(target)
    return target.getvalue()


def workbook(rows=SPECS, name="Specs"):
    book = openpyxl.Workbook()
    book.active.title = name
    for row in rows:
        book.active.append(row)
    return book


def fill(table, rows):
    for y, row in enumerate(rows):
        for x, text in enumerate(row):
            table.cell(y, x).text = text
    return table


def word_file(rows=SPECS):
    file = docx.Document()
    file.add_heading("Our accelerators", 1)
    fill(file.add_table(len(rows), len(rows[0])), rows)
    return file


def add_slide(deck, title):
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = title
    return slide


def add_box(shapes, text, left, top, width=3, height=0.5):
    box = shapes.add_textbox(*map(Inches, (left, top, width, height)))
    box.text_frame.text = text
    return box


def deck_file(rows=SPECS):
    deck = pptx.Presentation()
    add_slide(deck, "Welcome")
    shapes = add_slide(deck, "Our accelerators").shapes
    fill(shapes.add_table(len(rows), len(rows[0]), *map(Inches, (1, 2, 8, 3))).table, rows)
    return deck


def document(file):
    return read(saved(file), "file", Limits())


def outline(file):
    """A table is its rows, a heading has its level in `#`, and anything else is its text."""
    return [
        [[cell.content.text for cell in row] for row in block.rows]
        if block.kind == "table"
        else "#" * getattr(block, "level", 0) + block.content.text
        for block in document(file).blocks
    ]
