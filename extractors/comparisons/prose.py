"""Comparisons in running text. A result is held to its operands only where the grammar leaves no doubt."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from ...facts.statement import Comparison
from .baselines import BACK_REFERENCE, changed_to, measured_from
from .binding import Binding, alike, are_rivals, is_lead_in
from .known import MOST_OPERANDS, Known, Place, Spot, clause_after
from .links import beside_link, find_links
from .named import named_binding
from .results import MULTIPLES, Result
from .sentence import Sentence, read_sentences

FEWEST_CELL_WORDS = 4
"""A shorter cell is no sentence."""

_LIST_GAP = re.compile(r",? (?:and |or )?| ?/ ?")
_PASSIVE = re.compile(r"\b(?:is|are|was|were|gets) \w+ed$")
_COUNT = r"\b(?:\d{1,3}|two|three|four|five|six|seven|eight|ten|twelve|sixteen|eighteen|dual)"
_COUNTED = re.compile(rf"(?i){_COUNT}(?:(?<=[a-z]) | ?[x×] ?| (?P<noun>(?:[\w-]+ ){{1,2}})(?:of|at|with) )$")
_TIMES_AFTER = re.compile(r" ?[x×] ?\d| each\b")
_DIGIT = re.compile(r"\d")
_HINT = re.compile(r"%|\d\s?[x×X]|(?i:per ?cent|\bfrom\b)|→")
_HINT_LISTS = (
    *MULTIPLES,
    "times",
    "factor",
    "more",
    "less",
    "apart",
    "equal",
    "against",
    "contrast",
    "comparing",
)


def prose_comparisons(place: Place, known: Known) -> Iterator[Comparison]:
    text = place.text
    if place.cell and text.count(" ") + 1 < FEWEST_CELL_WORDS:
        return
    if not _HINT.search(text) and not known.words.has(
        text, *(_HINT_LISTS if _DIGIT.search(text) else MULTIPLES)
    ):
        return
    read = list(read_sentences(place, known))
    for index, sentence in enumerate(read):
        recent, later = read[max(0, index - 2) : index], read[index + 1 : index + 2]
        earlier = recent[-1:]
        links = list(find_links(sentence, known))
        last: Binding | None = None
        for result in sentence.results:
            last = (
                measured_from(result, sentence, earlier, last, known)
                or beside_link(result, sentence, links, known)
                or changed_to(result, sentence, earlier, known)
                or _pointing_back(result, sentence, recent, known)
                or named_binding(result, sentence, earlier, known)
                or _from_last_sentence(result, sentence, earlier, known)
                or _nearby(result, sentence, recent, later, known)
            )
            if last:
                last = _second_thoughts(last, result, sentence, known)
                yield _comparison(last, sentence, result, known)
        yield from (_comparison(link, sentence, None, known) for link in links if _is_like(link, known))


def _is_like(binding: Binding, known: Known) -> bool:
    return alike(binding.left[0], binding.right[0], known)


def _second_thoughts(binding: Binding, result: Result, sentence: Sentence, known: Known) -> Binding:
    """Doubts that hold however a result was bound."""
    # "76% and 43% more" belong to two pairs.
    is_listed = any(
        _LIST_GAP.fullmatch(sentence.place.text, one.end, other.start)
        for one, other in pairwise(sentence.results)
        if result in (one, other)
    )
    is_part = any(_is_one_of_several(spot, sentence, known) for spot in (binding.left[0], binding.right[0]))
    # "80 GB, which is doubled in the 160 GB of its successor."
    is_passive = _PASSIVE.search(sentence.between(max(0, result.start - 12), result.end))
    return binding._replace(
        certain=binding.certain and not is_listed and not is_part, ordered=binding.ordered and not is_passive
    )


def _is_one_of_several(spot: Spot, sentence: Sentence, known: Known) -> bool:
    """In "eight stacks of 24 GB, 2.4x the 80 GB" the result is of the total."""
    if not any(spot is each for each in sentence.spots):
        return False
    before = sentence.between(max(0, spot.start - 48), spot.start)
    counted = _COUNTED.search(before)
    is_parts = counted is not None and (
        not counted["noun"] or any(term.values("part") for term in known.lexicon.terms(counted["noun"]))
    )
    return is_parts or bool(_TIMES_AFTER.match(sentence.place.text, spot.end))


def _comparison(binding: Binding, sentence: Sentence, result: Result | None, known: Known) -> Comparison:
    return Comparison(
        kind=result.kind if result else "beside",
        left=known.operands(*binding.left),
        right=known.operands(*binding.right),
        stated=result.figure(sentence.place, known) if result else None,
        sense=result.sense if result else None,
        worded=bool(result and result.worded),
        ordered=binding.ordered,
        certainty="certain" if binding.certain else "possible",
        rivals=are_rivals(binding.left[0], binding.right[0], sentence, known)
        or (binding.certain and not _is_like(binding, known)),
    )


def _from_last_sentence(
    result: Result, sentence: Sentence, earlier: Sequence[Sentence], known: Known
) -> Binding | None:
    """ "The one has 128 GB. The other has 192 GB, 50% more." """
    if not earlier or len(sentence.spots) != 1 or not result.sense or result.sense == "of":
        return None
    (own,) = sentence.spots
    others = [spot for spot in earlier[0].spots if alike(own, spot, known)]
    ending = sentence.between(result.end, sentence.end)
    if len(others) != 1 or own.end > result.start or not re.fullmatch(r" \w+\)?\.?", ending):
        return None
    if not result.suits(own.dimension) or not known.words.is_about(ending, own.dimension):
        return None
    is_clear = is_lead_in(sentence.between(own.end, result.start), own.dimension, known)
    return Binding([own], others, is_clear and are_rivals(own, others[0], sentence, known), True)


def _pointing_back(
    result: Result, sentence: Sentence, recent: Sequence[Sentence], known: Known
) -> Binding | None:
    """ "That is a 50% increase", after sentences that give two products' figures and nothing else."""
    lead = sentence.between(sentence.start, result.start)
    if sentence.spots or not recent or result.kind == "equal" or not BACK_REFERENCE.match(lead):
        return None
    spots = recent[-1].spots if len(recent[-1].spots) > 1 else [s for each in recent for s in each.spots]
    if len(spots) != 2 or not alike(spots[0], spots[1], known) or not result.suits(spots[0].dimension):
        return None
    tail = clause_after(sentence.place.text, result.end, sentence.end)
    if not known.words.is_about(f"{lead} {tail}", spots[0].dimension) or not alike(
        spots[0], spots[1], known, tail
    ):
        return None
    named = {mention.subject for mention in known.mentions(f"{lead} {tail}")}
    is_theirs = named <= spots[0].subjects | spots[1].subjects and not known.words.has(tail, "rival")
    is_speed = known.words.has(tail, "OP/s") and not known.words.has(tail, "on_paper")
    certain = is_theirs and not is_speed and are_rivals(spots[0], spots[1], sentence, known)
    return Binding(spots[:1], spots[1:], certain, False)


def _nearby(
    result: Result, sentence: Sentence, recent: Sequence[Sentence], later: Sequence[Sentence], known: Known
) -> Binding | None:
    """The one pair of like figures in this sentence or those around it. It can confirm, but not refute."""
    tail = clause_after(sentence.place.text, result.end, sentence.edge_after(result.end))
    tail = known.words.pattern("joiner").split(tail)[0]
    if result.kind == "equal" or any(mention.start <= 1 for mention in known.mentions(tail)):
        return None
    # "Doubled for both directions" gives a further figure.
    if result.worded and re.match(r" (?:for|when|with)\b", sentence.between(result.end, result.end + 8)):
        return None
    for near in ([sentence], recent[-1:], later, [*recent[-1:], sentence], [sentence, *later], recent):
        spots = [spot for each in near for spot in each.spots if result.suits(spot.dimension)]
        fitting = {name for name in {spot.dimension for spot in spots} if known.words.is_about(tail, name)}
        spots = [spot for spot in spots if spot.dimension in fitting]
        pairs = [pair for pair in combinations(spots[:MOST_OPERANDS], 2) if alike(*pair, known, tail)]
        if len(pairs) == 1:
            return Binding([pairs[0][0]], [pairs[0][1]], False, False)
    return None
