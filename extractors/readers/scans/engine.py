"""RapidOCR, on one core and without a download."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy
import rapidocr

from ..pdf.geometry import Rect

Pixels = Any
"""Rows of grey values."""

_MOST_PIXELS = 2_400_000
"""At once, which takes about 700 MB."""
_CUT_WITHIN = 150


class Found(NamedTuple):
    """A line of text. Its box is generous, and its words' edges are rough."""

    box: Rect
    words: list[tuple[str, Rect]]
    score: float


@cache
def _engine() -> Any:
    models = Path(rapidocr.__file__).with_name("models")
    cv2.setNumThreads(1)  # There is one parsing process for each core.
    return rapidocr.RapidOCR(
        params={
            # Without a path, it would download a model that it finds missing.
            **{
                f"{s}.model_path": str(max(models.glob(f"*_{s.lower()}_*.onnx")))
                for s in ("Det", "Cls", "Rec")
            },
            **{f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")},
            "Global.log_level": "critical",
            "Global.use_cls": False,
            "Global.max_side_len": 4000,
            "Det.limit_side_len": 64,
            "Rec.rec_batch_num": 1,
        }
    )


def find_lines(grey: Pixels) -> Iterator[Found]:
    for top, bottom in pairwise(_cuts(grey)):
        result = _engine()(cv2.cvtColor(grey[top:bottom], cv2.COLOR_GRAY2BGR), return_word_box=True)
        if getattr(result, "txts", None):
            for corners, words, score in zip(result.boxes, result.word_results, result.scores, strict=False):
                boxes = [(word, _bounds(edges, top)) for word, _, edges in words if word.strip() and edges]
                yield Found(_bounds(corners, top), boxes, score)


def _cuts(grey: Pixels) -> list[int]:
    """A long picture is read in bands, cut where a row is plainest."""
    height, width = grey.shape
    step = max(2 * _CUT_WITHIN, _MOST_PIXELS // width)
    cuts = [0]
    while height - cuts[-1] > step + _CUT_WITHIN:
        start = cuts[-1] + step - _CUT_WITHIN
        changes = numpy.abs(numpy.diff(grey[start : start + _CUT_WITHIN].astype(int), axis=1)).sum(axis=1)
        cuts.append(start + int(numpy.convolve(changes, numpy.ones(9), "valid").argmin()) + 4)
    return [*cuts, height]


def _bounds(corners: Any, top: int) -> Rect:
    xs, ys = zip(*corners, strict=True)
    return Rect(float(min(xs)), float(min(ys)) + top, float(max(xs)), float(max(ys)) + top)
