"""A pdfplumber page to its ink."""

import zlib
from collections.abc import Iterator
from typing import Any

from pdfminer.ascii85 import ascii85decode
from pdfminer.pdfinterp import PDFPageInterpreter
from pdfminer.pdftypes import (
    LITERALS_ASCII85_DECODE,
    LITERALS_FLATE_DECODE,
    PDFStream,
    dict_value,
    list_value,
    resolve1,
)
from pdfminer.psparser import literal_name
from pdfplumber.page import Page

from ....facts.limits import Limits, over_limit
from .device import Device
from .geometry import Rect, bounds
from .ink import Ink

_QUAD = 8


def read_ink(page: Page, limits: Limits) -> Ink:
    device = Device(page.pdf.rsrcmgr, limits)
    _Interpreter(page.pdf.rsrcmgr, device).process_page(page.page_obj)
    device.ink.strokes += _struck_by_hand(page, device)
    return device.ink


def refuse_inflation(stream: PDFStream, limits: Limits) -> None:
    packed = stream.rawdata or b""
    filters = [name for name, _ in stream.get_filters()]
    if packed and any(name in LITERALS_FLATE_DECODE for name in filters):
        try:
            packed = ascii85decode(packed) if filters[0] in LITERALS_ASCII85_DECODE else packed
            size = len(zlib.decompressobj().decompress(packed, limits.max_bytes + 1))
        except (zlib.error, ValueError):
            return  # Encrypted or damaged: pdfminer knows what to do.
        if size > limits.max_bytes:
            raise over_limit(f"{limits.max_megabytes:g} MB after decompression", "max_megabytes")


def _struck_by_hand(page: Page, device: Device) -> Iterator[Rect]:
    """The lines that a viewer draws for a strike-out annotation."""
    for note in map(dict_value, list_value(page.page_obj.annots or [])):
        if literal_name(resolve1(note.get("Subtype", ""))) != "StrikeOut":
            continue
        numbers = list_value(note.get("QuadPoints") or note.get("Rect"))
        for quad in (numbers[start : start + _QUAD] for start in range(0, len(numbers), _QUAD)):
            corners = (
                device.place(device.page_matrix, x, y) for x, y in zip(quad[::2], quad[1::2], strict=False)
            )
            box = bounds(Rect(x, y, x, y) for x, y in corners)
            yield Rect(box.left, box.middle, box.right, box.middle)
            if page.page_obj.rotate % 180:
                yield Rect(box.centre, box.top, box.centre, box.bottom)


class _Interpreter(PDFPageInterpreter):
    """Adds clipping, transparency and gradients, which decide whether text can be seen."""

    device: Device

    def get_current_state(self) -> Any:
        return super().get_current_state(), self.device.veil

    def set_current_state(self, state: Any) -> None:
        super().set_current_state(state[0])
        self.device.veil = state[1]

    def do_W(self) -> None:
        self.device.clip_to(self.curpath)

    do_W_a = do_W

    def do_sh(self, name: object) -> None:
        self.device.add_fill(self.device.veil.clip, None)

    def do_gs(self, name: Any) -> None:
        state = dict_value(
            dict_value((self.resources or {}).get("ExtGState", {})).get(literal_name(name), {})
        )
        veil = self.device.veil
        if isinstance(opacity := resolve1(state.get("ca")), int | float):
            veil = veil._replace(opacity=opacity)
        masked = isinstance(resolve1(state.get("SMask")), dict)
        if masked or literal_name(resolve1(state.get("BM", "Normal"))) not in ("Normal", "Compatible"):
            veil = veil._replace(blended=True)
        self.device.veil = veil

    def do_Do(self, xobjid_arg: Any) -> None:
        drawn = resolve1(self.xobjmap.get(literal_name(xobjid_arg)))
        if isinstance(drawn, PDFStream) and "BBox" in drawn:
            refuse_inflation(drawn, self.device.limits)
        super().do_Do(xobjid_arg)
        # pdfminer leaves the form's matrix on the device.
        self.device.set_ctm(self.ctm)
