"""What OCR adds to a PDF's page: all of a scan, or the tables among its pictures."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import Any

import pypdfium2.raw as pdfium
from PIL.Image import Image

from ..pdf.drafts import Draft, Grid, PageDraft
from ..pdf.geometry import Rect
from ..pdf.pages import draft_page
from .recognition import may_be_table, recognise

_PIXELS_A_POINT = 200 / 72
_MOST_PIXELS = 3400
_SCAN_SHARE = 0.6
_STAMP_CHARACTERS = 200
"""A scan may bear this much real text: a header, a page number."""
_LABEL_CHARACTERS = 20
_NARROWEST, _LOWEST = 120, 35
_MOST_PICTURES = 6


def may_need_ocr(page: Any) -> bool:
    with closing(page.get_textpage()) as text:
        return text.count_chars() < _STAMP_CHARACTERS or next(_pictures(page), None) is not None


def with_pictures(draft: PageDraft, page: Any) -> PageDraft:
    whole, pictures = Rect(0, 0, *page.get_size()), list(_pictures(page))[:_MOST_PICTURES]
    is_scan = any(box.width * box.height > _SCAN_SHARE * whole.width * whole.height for box in pictures)
    if not draft.has_text or is_scan:
        picture, unit = _rendered(page, whole)
        if draft.has_text and not may_be_table(picture):
            return draft
        scan = draft_page(recognise(picture, unit), draft.number)
        return scan if scan.has_text else draft
    body = list(draft.body)
    for box in pictures:
        body[_place(body, box) : _place(body, box)] = _tables(page, box, draft.number)
    return replace(draft, body=body)


def _pictures(page: Any) -> Iterator[Rect]:
    """Those large enough for a table, without the page's own text over them. Places are as a viewer's."""
    x0, y0, x1, y1 = page.get_bbox()
    for picture in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE], max_depth=1):
        left, bottom, right, top = picture.get_bounds()
        left, bottom, right, top = max(left, x0), max(bottom, y0), min(right, x1), min(top, y1)
        box = _as_shown(
            Rect(left - x0, y1 - top, right - x0, y1 - bottom), x1 - x0, y1 - y0, page.get_rotation()
        )
        if box.width < _NARROWEST or box.height < _LOWEST:
            continue
        is_scan = box.width * box.height > _SCAN_SHARE * (x1 - x0) * (y1 - y0)
        with closing(page.get_textpage()) as text:
            over = len(text.get_text_bounded(left, bottom, right, top).strip())
        if over < (_STAMP_CHARACTERS if is_scan else _LABEL_CHARACTERS):
            yield box


def _as_shown(box: Rect, width: float, height: float, rotation: int) -> Rect:
    for _ in range(rotation // 90):
        box, width, height = Rect(height - box.bottom, box.left, height - box.top, box.right), height, width
    return box


def _rendered(page: Any, box: Rect) -> tuple[Image, float]:
    width, height = page.get_size()
    scale = min(_PIXELS_A_POINT, _MOST_PIXELS / max(box.width, box.height))
    crop = (box.left, height - box.bottom, width - box.right, box.top)
    with closing(page.render(scale=scale, crop=crop, grayscale=True)) as bitmap:
        return bitmap.to_pil().copy(), 1 / scale


def _tables(page: Any, box: Rect, number: int) -> list[Draft]:
    """With their titles and notes. The words of a chart or a diagram are left out."""
    picture, unit = _rendered(page, box)
    if not may_be_table(picture):
        return []
    draft = draft_page(recognise(picture, unit, (box.left, box.top)), number)
    has_table = any(isinstance(each, Grid) and len(each.rows) > 1 for each in draft.body)
    return [*draft.head, *draft.body, *draft.foot] if has_table else []


def _place(body: list[Draft], picture: Rect) -> int:
    """Before the first text under it."""
    for index, draft in enumerate(body):
        raws = [slot.raw for slot in draft.rows[0]] if isinstance(draft, Grid) else [draft.raw]
        box = next((span.box for raw in raws for span in raw.spans if span.box), None)
        if box and box[1] > picture.middle and box[0] < picture.right:
            return index
    return len(body)
