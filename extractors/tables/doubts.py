"""What leaves in doubt whether a key cell names a product, and names it whole."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from .lines import Line
from .names import Names, is_number_name, is_variant, spelt

RIVALLED = "another line could be its key"
LONG_NAME = 3
"""Words."""

_HOLDS = re.compile("[1-9]")


def doubts_of(
    key: Line, lines: Sequence[Line], printed: Sequence[Names], names: Sequence[Names]
) -> Iterator[frozenset[str]]:
    """For each cell of the key. `printed` are its names before they were told apart."""
    uses = Counter(spelt(each) for own in names for each in own)
    stems = {cell.mentions[0].words[0].text for cell in key.cells if cell.mentions}
    named = sum(bool(cell.mentions) for cell in key.cells)
    holdings = [line for line in lines if line.is_of_chips and line.counts]
    for index, (cell, own) in enumerate(zip(key.cells, names, strict=True)):
        name = spelt(own[0]) if own else ""
        holds_chips = any(_HOLDS.search(line.cells[index].text) for line in holdings)
        is_shaped = bool(cell.mentions) or is_variant(cell.text, key.lexicon) or is_number_name(cell)
        is_shaped = is_shaped or name.partition(" ")[0] in stems or name.endswith(f" {cell.text}")
        is_shaped = is_shaped or (key.is_of_names and 2 * named >= len(key.cells))
        flags = {
            "its name is joined from several cells": printed[index] != own
            and not set(re.findall(r"\w+", name)) <= set(re.findall(r"\w+", cell.text)),
            "its key has a bracket": "(" in cell.text,
            "its key has other words": any(
                word not in name
                for word in re.findall(r"\w+", cell.plain)
                if not key.lexicon.is_cue(word, "chip_noun", "plain")
            ),
            "its key has no product's shape": not (is_shaped or holds_chips or key.is_header),
            "its header has no product's shape": not (is_shaped or holds_chips) and key.is_header,
            "its key has several names": len(cell.mentions) > len(own),
            "its key is long": len(name.split()) > LONG_NAME
            and all(each.name != name for each in cell.mentions),
            "its key counts": any(each.counted for each in cell.mentions),
            "its key stands twice": uses[name] > 1,
        }
        yield frozenset(sign for sign, holds in flags.items() if holds and own)
