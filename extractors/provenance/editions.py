"""Which documents are editions of one work, by their names: `sheet-rev1` and `sheet-rev2`."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from ...facts.extraction import DocumentInfo
from .names import EditionName, edition_name

LEAST_KEPT = 0.5
"""Of an edition's topics, in the next. Two issues of a newsletter are named like editions, and share few."""


class Candidate(NamedTuple):
    document: DocumentInfo
    topics: Collection[tuple[str, str]]
    """Each product and metric that it states."""


def editions_among(candidates: Sequence[Candidate]) -> list[list[int]]:
    """The positions of the editions of each work that has several, oldest first."""
    names = [edition_name(each.document.location, {p for p, _ in each.topics}) for each in candidates]
    works = defaultdict(list)
    for position, (name, candidate) in enumerate(zip(names, candidates, strict=True)):
        if candidate.topics and name.marks:
            works[name.work].append(position)
    chains: list[list[int]] = []
    for members in works.values():
        ranks = _ranks([names[p] for p in members], [candidates[p].document for p in members])
        ordered = [position for _, position in sorted(zip(ranks, members, strict=True))] if ranks else []
        chains += _chains(ordered, candidates)
    return [chain for chain in chains if len(chain) > 1]


def _ranks(names: Sequence[EditionName], documents: Sequence[DocumentInfo]) -> list[tuple[object, ...]]:
    """By number, or else by date. Empty if that leaves the order open."""
    dates = [name.date or document.date or "" for name, document in zip(names, documents, strict=True)]
    is_numbered = all(name.number for name in names)
    ranks = [(name.number if is_numbered else (), date) for name, date in zip(names, dates, strict=True)]
    is_open = any(
        one[0] == other[0] and other[1].startswith(one[1]) for one, other in pairwise(sorted(ranks))
    )
    return [] if is_open else list(ranks)


def _chains(ordered: Iterable[int], candidates: Sequence[Candidate]) -> list[list[int]]:
    chains: list[list[int]] = []
    for position in ordered:
        if chains and _continues(candidates[chains[-1][-1]], candidates[position]):
            chains[-1].append(position)
        else:
            chains.append([position])
    return chains


def _continues(old: Candidate, new: Candidate) -> bool:
    publishers = {name.casefold() for name in (old.document.publisher, new.document.publisher) if name}
    return len(publishers) < 2 and len(set(old.topics) & set(new.topics)) >= LEAST_KEPT * len(old.topics)
