"""A key that is only a model's number takes its family's name from the column before it, or from above."""

import re
from collections.abc import Iterator, Sequence

from ..products.mentions import Mention
from ..products.shapes import Shapes
from ..products.texts import Named
from .lines import Line
from .names import Names

MODEL_NUMBER = re.compile(r"[1-9][0-9]{1,2}[05](?: ?[A-Z][a-z]*)?")
"""Such a number is seldom a size or a year."""

_BARE = re.compile(r"v?[0-9]{1,4}[A-Za-z]{0,2}(?: [A-Z][A-Za-z]*)?")


def stems_of(key: Line, lines: Sequence[Line], owner: Mention | None) -> Iterator[str]:
    """For each cell of the key. `owner` is the name above the table."""
    index = lines.index(key)
    left = lines[index - 1] if index and not key.is_header else None
    if left and (left.head.has("family_noun") or left.is_of_names):
        stem = ""
        for cell in left.cells:
            yield (stem := cell.text or stem)
    else:
        words = (
            [word.text for word in owner.words if word.shape != "number"] if owner and key.is_header else []
        )
        yield from [" ".join(words)] * len(key.cells)


def completed(cell: Named, stem: str, shapes: Shapes) -> Names:
    listed = shapes.lexicon.vocabulary.products.get(stem)
    if (
        not stem
        or not _BARE.fullmatch(cell.text)
        or re.search("[0-9]", stem)
        or (listed and listed.kind == "family")
    ):
        return ()
    name = f"{stem} {cell.text}"
    return (Mention(0, 0, tuple(shapes.words(name)), name, 0),)
