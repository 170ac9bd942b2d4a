"""Pictures of PDF pages: a whole page, or the part around a figure with that figure highlighted."""

import base64
import io
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from ...facts.document import Box
from ...facts.errors import DocumentError

if TYPE_CHECKING:
    from PIL.Image import Image

PDFIUM = threading.Lock()
"""pdfium is not thread-safe, even across documents."""

CROP_PIXELS = 1100
PAGE_PIXELS = 1500
"""The longer side of a picture, whatever size the page claims to have."""

# A crop is measured in heights of the figure's own line, so that slides and datasheets read alike.
LINE_POINTS = (7.0, 30.0)
LINE_TO_INK = 1.4
LINES_ABOVE, LINES_BELOW, LINES_WHOLE = 7, 4.5, 4
LINES_WIDE, LINES_MARGIN = 28, 1.2
LABEL_CHARACTERS = 16
MAX_LABEL_HITS = 200

HIGHLIGHT, OUTLINE = (255, 232, 130), (217, 119, 6)
PALETTE_COLOURS = 96


@dataclass(frozen=True)
class Picture:
    png: bytes
    width: float
    height: float
    """Of the part that is shown, in points."""

    @property
    def data_address(self) -> str:
        return "data:image/png;base64," + base64.b64encode(self.png).decode()


@lru_cache(maxsize=2)
def page_picture(content: bytes, number: int) -> Picture:
    with _page(content, number) as page:
        width, height = page.get_size()
        return _draw(page, (0, 0, width, height), PAGE_PIXELS, None)


def crop_picture(content: bytes, number: int, box: Box, quote: str) -> Picture:
    with _page(content, number) as page:
        return _draw(page, _window(page, box, quote), CROP_PIXELS, box)


@contextmanager
def _page(content: bytes, number: int) -> Iterator[Any]:
    import pypdfium2  # type: ignore[import-untyped, unused-ignore]

    with PDFIUM:
        try:
            content = _as_pdf(content) if content.startswith((b"\x89PNG", b"\xff\xd8")) else content
            with closing(pypdfium2.PdfDocument(content)) as pdf, closing(pdf[number - 1]) as page:
                yield page
        except (pypdfium2.PdfiumError, ValueError, IndexError, OSError) as error:
            raise DocumentError(f"page {number} cannot be drawn: {error}") from None


@lru_cache(maxsize=2)
def _as_pdf(content: bytes) -> bytes:
    """A PNG or JPEG file as a page with a point for each pixel."""
    from PIL import Image, ImageOps

    with Image.open(io.BytesIO(content)) as picture:
        shown = ImageOps.exif_transpose(picture).convert("RGBA")
    page = io.BytesIO()
    Image.alpha_composite(Image.new("RGBA", shown.size, "white"), shown).convert("RGB").save(
        page, "PDF", quality=90
    )
    return page.getvalue()


def _window(page: Any, box: Box, quote: str) -> Box:
    """The figure, the start of its row or sentence, and a few lines either way."""
    width, height = page.get_size()
    left, top, right, bottom = box
    with closing(page.get_textpage()) as text:
        # The places of a page's text count as the box's do only if it is neither turned nor cropped.
        is_plain = not page.get_rotation() and page.get_bbox()[:2] == (0, 0)
        rects = (text.get_rect(index) for index in range(text.count_rects() if is_plain else 0))
        runs = [(x0, height - y1, x1, height - y0) for x0, y0, x1, y1 in rects]
        line = _line_height(box, runs)
        upper, lower = max(0, top - LINES_ABOVE * line), min(height, bottom + LINES_BELOW * line)
        start = _quote_start(text, quote, height - top, height - upper, height - lower) if runs else 0
    first = max(0, min(left, left - LINES_WIDE * line / 2 if start is None else start))
    last = min(width, max(right, first + LINES_WIDE * line))
    near = [run for run in runs if run[1] < bottom + LINES_WHOLE * line and run[3] > top - LINES_WHOLE * line]
    first, last = _uncut(first, last, near, line)
    return max(0, first - LINES_MARGIN * line), upper, min(width, last + LINES_MARGIN * line), lower


def _line_height(box: Box, runs: list[Box]) -> float:
    """A figure whose unit wraps onto a second line has a box two lines high."""
    left, top, right, bottom = box
    inked = [y1 - y0 for x0, y0, x1, y1 in runs if x0 < right and left < x1 and y0 < bottom and top < y1]
    line = min(bottom - top, max(inked, default=bottom - top) * LINE_TO_INK)
    return min(max(line, LINE_POINTS[0]), LINE_POINTS[1])


def _uncut(first: float, last: float, runs: list[Box], line: float) -> tuple[float, float]:
    """Moves both edges outwards until they cut no word of the lines near the figure."""
    for x0, _, x1, _ in sorted(runs):
        if x0 < last + line / 2:
            last = max(last, x1)
    for x0, _, x1, _ in sorted(runs, key=lambda run: -run[2]):
        if x1 > first - line / 2:
            first = min(first, x0)
    return first, last


def _quote_start(text: Any, quote: str, level: float, ceiling: float, floor: float) -> float | None:
    """In a wide table the row's label stands far left of the figure, and the crop must reach it."""
    opening = quote.partition("|")[0][:LABEL_CHARACTERS].strip()
    if not opening:
        return None
    starts: list[tuple[float, float]] = []
    with closing(text.search(opening)) as hits:
        for _ in range(MAX_LABEL_HITS):
            if (hit := hits.get_next()) is None:
                break
            left, _, _, top = text.get_charbox(hit[0])
            if floor <= top <= ceiling:
                starts.append((abs(top - level), left))
    return min(starts)[1] if starts else None


def _draw(page: Any, window: Box, pixels: int, highlight: Box | None) -> Picture:
    width, height = page.get_size()
    left, top, right, bottom = window
    if right <= left or bottom <= top:
        raise DocumentError("the figure stands outside its page")
    scale = pixels / max(right - left, bottom - top)
    with closing(page.render(scale=scale, crop=(left, height - bottom, width - right, top))) as bitmap:
        image = bitmap.to_pil().convert("RGB")
    if highlight:
        x0, y0, x1, y1 = highlight
        edges = (x0 - left - 2, y0 - top - 1.5, x1 - left + 2, y1 - top + 1.5)
        image = _highlighted(image, [edge * scale for edge in edges])
    png = io.BytesIO()
    image.quantize(PALETTE_COLOURS, method=2).save(png, "PNG")
    return Picture(png.getvalue(), right - left, bottom - top)


def _highlighted(image: "Image", edges: list[float]) -> "Image":
    """Multiplied like a marker pen, and outlined so that it also shows on a dark slide."""
    from PIL import Image, ImageChops, ImageDraw

    pen = Image.new("RGB", image.size, "white")
    ImageDraw.Draw(pen).rounded_rectangle(edges, radius=5, fill=HIGHLIGHT)
    marked = ImageChops.multiply(image, pen)
    ImageDraw.Draw(marked).rounded_rectangle(edges, radius=5, outline=OUTLINE, width=3)
    return marked
