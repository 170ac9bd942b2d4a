"""Where an author admits that compared figures stand on different bases."""

from collections import defaultdict
from collections.abc import Iterable

from ...facts.statement import Comparison
from ..sentences.splitting import sentences
from .known import Place
from .words import BASES, Words

KEYS = (*BASES, "per")
NEAR_BLOCKS = 2
"""A warning that names no qualifier covers the comparisons this many blocks from it."""


class Disclosures:
    def __init__(self, places: Iterable[Place], words: Words) -> None:
        self._everywhere: set[str] = set()
        self._near: dict[tuple[int, int | None], set[str]] = defaultdict(set)
        for place in places:
            if words.has(place.text, "disclosure"):
                for start, end in sentences(place.text):
                    if words.has(place.text[start:end], "disclosure"):
                        self._add(place, _keys_named(place.text[start:end], words))

    def _add(self, place: Place, named: set[str]) -> None:
        """A warning about sparsity holds for the whole document, and says nothing about scope."""
        self._everywhere |= named
        self._near[place.block, place.cell[0] if place.cell else None].update(KEYS)
        if not named and not place.cell:
            for block in range(place.block - NEAR_BLOCKS, place.block + NEAR_BLOCKS + 1):
                self._near[block, None].update(KEYS)

    def noted(self, comparison: Comparison) -> Comparison:
        evidence = (comparison.stated or comparison.left[0].figure).evidence
        keys = set(self._everywhere)
        for row in {None, evidence.cell[0] if evidence.cell else None}:
            keys |= self._near.get((evidence.block or 0, row), set())
        return comparison.model_copy(update={"disclosed": tuple(sorted(keys))}) if keys else comparison


def _keys_named(text: str, words: Words) -> set[str]:
    kinds = {kind for term in words.lexicon.terms(text) for kind, _ in term.meanings}
    return {key for key in KEYS if key in kinds or words.has(text, f"about_{key}")}
