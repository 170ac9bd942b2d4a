"""Scans and pictures, with the extra `ocr`. Their words go through the same layout stages as a PDF's."""

from functools import cache
from importlib.util import find_spec

NEEDS_OCR = 'install specproof with the extra `ocr` (pip install ".[ocr]")'
PICTURE_SUFFIXES = frozenset({".png", ".jpg", ".jpeg"})


@cache
def is_available() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


def is_picture(content: bytes) -> bool:
    return content.startswith((b"\x89PNG\r\n", b"\xff\xd8\xff"))
