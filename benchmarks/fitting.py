"""Fits the reader's weights to the labelled study set and corpus, and writes them to `weights.json`.

With --held it leaves out every third publisher, prints the scores on those, and writes nothing.
"""

import argparse
import json
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from examples import CORPUS, SHARED, Example, load_examples, load_scorer, rates, shuffled
from scipy import optimize, sparse

from specproof.extractors.figures.quantities import quantity_of
from specproof.extractors.reader import chosen
from specproof.extractors.scoring.choices import NOBODY, Choice
from specproof.extractors.scoring.confidence import MARGIN, margin
from specproof.extractors.scoring.signs import PLAIN
from specproof.extractors.scoring.weights import FOLDER, Weights, expected, logistic

FEWEST_PUBLISHERS = 3
"""A sign that fewer publishers show keeps its expected weight."""
LEVELS = ("a figure", "in a table", NOBODY, MARGIN, PLAIN)
"""These set the level of all scores, and are held only loosely."""
SUBJECT_STIFFNESS = 6.0
CLAIM_STIFFNESS = 8.0
"""How strongly each weight is held to its expected value."""
FOLDS = 5
USUAL_FIGURES = 12
"""Past this many, each figure of a document weighs less, so that one long table does not steer the fit."""


class Case(NamedTuple):
    """A choice among options, each a set of signs with their sizes."""

    publisher: str
    options: list[dict[str, float]]
    right: list[bool]
    weight: float = 1.0


def _claims(choice: Choice, example: Example, subject: str) -> list[dict[str, Any]]:
    figure = choice.meaning.context.figure
    quantity = quantity_of(figure.number, example.survey.texts.lexicon.vocabulary)
    page = figure.passage.content.locate(figure.number.start, figure.number.end).page
    if quantity is None:
        return []
    evidence = {"page": page, "quote": figure.passage.text}
    shared = {
        "subject": subject,
        "metric": choice.meaning.metric,
        "value": quantity.value,
        "unit": quantity.unit,
    }
    return [shared | {"qualifiers": each, "evidence": evidence} for each in choice.qualifiers]


def _subject_cases(example: Example, choices: Sequence[Choice], scorer: ModuleType) -> Iterator[Case]:
    labels = example.labels
    for choice in choices:
        for claim in _claims(choice, example, "")[:1]:
            own = scorer.figure(claim["value"], claim["unit"])
            alike = [
                label
                for label in labels["claims"]
                if label["metric"] == claim["metric"]
                and scorer.figure(label["value"], label["unit"]) == own
                and (label["metric"] != "count" or label.get("of") == claim["qualifiers"]["of"])
            ]
            on_page = labels["pages"] is None or claim["evidence"]["page"] in labels["pages"]
            if not on_page or claim["qualifiers"].get("of") == "host" or not alike:
                continue
            names = {
                scorer.name_key(name)
                for x in alike
                for name in [x["subject"], *labels["subjects"].get(x["subject"], [])]
            }
            right = [scorer.name_key(each.product.name) in names for each in choice.candidates]
            own_names = {scorer.name_key(label["subject"]) for label in alike}
            best = [scorer.name_key(each.product.name) in own_names for each in choice.candidates]
            right = best if any(best) else right
            is_keyed = any("its key" in each.signs for each in choice.candidates)
            if any(right) or not (is_keyed or all(label.get("optional") for label in alike)):
                options = [dict.fromkeys(each.signs, 1.0) for each in choice.candidates]
                yield Case(example.publisher, [*options, {NOBODY: 1.0}], [*right, not any(right)])


def _claim_cases(example: Example, choices: Sequence[Choice], scorer: ModuleType) -> Iterator[Case]:
    for choice in choices:
        claims = _claims(choice, example, choice.products[0].name)
        claims = [claim for claim in claims if scorer.is_scored(claim, example.labels["pages"])]
        if choice.stance != "measured" and choice.products[0].kind not in ("host", "other"):
            for _, right in scorer.verdicts(claims[:1], example.labels):
                signs = dict.fromkeys(choice.signs, 1.0) | {MARGIN: margin(choice)}
                yield Case(example.publisher, [signs, {}], [right, not right])


def _weighed(cases: Sequence[Case]) -> list[Case]:
    weight = min(1.0, math.sqrt(USUAL_FIGURES / max(1, len(cases))))
    return [case._replace(weight=weight) for case in cases]


def _solved(cases: Sequence[Case], start: Mapping[str, float], stiffness: float) -> dict[str, float]:
    """The weights under which the right options are likeliest, held to those at the start."""
    publishers = defaultdict(set)
    for case in cases:
        for sign in {sign for option in case.options for sign in option}:
            publishers[sign].add(case.publisher)
    free = {sign for sign, seen in publishers.items() if len(seen) >= FEWEST_PUBLISHERS}
    signs = {sign: index for index, sign in enumerate(sorted(free | start.keys()))}
    options = [option for case in cases for option in case.options]
    cells = [
        (row, signs[s], size)
        for row, option in enumerate(options)
        for s, size in option.items()
        if s in signs
    ]
    rows, columns, sizes = zip(*cells, strict=True)
    matrix = sparse.csr_matrix((sizes, (rows, columns)), shape=(len(options), len(signs)))
    owner = np.repeat(np.arange(len(cases)), [len(case.options) for case in cases])
    right = np.array([flag for case in cases for flag in case.right], dtype=float)
    weight = np.array([case.weight for case in cases])
    stiffness = np.array([stiffness * (1 / 10 if sign in LEVELS else 1) for sign in signs])
    prior = np.array([start.get(sign, 0.0) for sign in signs])
    is_free = np.array([sign in free for sign in signs], dtype=float)

    def loss(shift: Any) -> tuple[float, Any]:
        power = np.exp(np.clip(matrix @ (prior + shift * is_free), -40, 40))
        every, good = np.bincount(owner, power), np.bincount(owner, power * right)
        slope = weight[owner] * (power / every[owner] - power * right / good[owner])
        value = weight @ (np.log(every) - np.log(good)) + (stiffness * shift) @ shift / 2
        return value, (matrix.T @ slope) * is_free + stiffness * shift

    bounds = [(-each, None) if each > 0 else (None, -each) if each < 0 else (None, None) for each in prior]
    shift = optimize.minimize(loss, np.zeros(len(signs)), jac=True, method="L-BFGS-B", bounds=bounds).x
    return {sign: round(float(value), 2) for sign, value in zip(signs, prior + shift * is_free, strict=True)}


def _folds(examples: Sequence[Example]) -> list[set[str]]:
    publishers = [*shuffled(examples), CORPUS]
    return [set(publishers[index::FOLDS]) for index in range(FOLDS)]


def _without(cases: Sequence[Case], publishers: set[str]) -> list[Case]:
    return [case for case in cases if case.publisher not in publishers]


def fit(examples: Sequence[Example], scorer: ModuleType) -> Weights:
    """Each publisher's margins and scores come from weights that were fitted without it."""
    start, folds = expected(), _folds(examples)
    subjects = [
        case
        for example in examples
        for case in _weighed(list(_subject_cases(example, chosen(example.survey, start).choices, scorer)))
    ]
    claims: list[Case] = []
    for fold in folds:
        weights = replace(start, subject=_solved(_without(subjects, fold), start.subject, SUBJECT_STIFFNESS))
        for example in (each for each in examples if each.publisher in fold):
            claims += _weighed(list(_claim_cases(example, chosen(example.survey, weights).choices, scorer)))
    claim = _solved(claims, start.claim, CLAIM_STIFFNESS)
    claim["a figure"] = round(claim["a figure"] + _shift(claims, folds), 2)
    return replace(start, subject=_solved(subjects, start.subject, SUBJECT_STIFFNESS), claim=claim)


def _shift(claims: Sequence[Case], folds: Sequence[set[str]]) -> float:
    """What to add to every score, so that left-out publishers have as many right claims as it expects."""
    scored = []
    for fold in folds:
        weights = _solved(_without(claims, fold), expected().claim, CLAIM_STIFFNESS)
        for case in (each for each in claims if each.publisher in fold):
            scored.append(
                (sum(weights.get(sign, 0.0) * size for sign, size in case.options[0].items()), case)
            )

    def excess(shift: float) -> float:
        return sum(case.weight * (logistic(score + shift) - case.right[0]) for score, case in scored)

    return float(optimize.brentq(excess, -5, 5))


def save(weights: Weights) -> None:
    data = {"subject": weights.subject, "claim": weights.claim}
    text = json.dumps(data, indent=1, ensure_ascii=False)
    (FOLDER / "weights.json").resolve().write_text(f"{text}\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--held", action="store_true", help="score every third publisher, fitted on the rest")
    options = parser.parse_args()
    if not SHARED.is_dir():
        parser.error(f"the labelled documents are not beside this clone ({SHARED})")
    examples, scorer = list(load_examples()), load_scorer()
    held = set(shuffled(examples)[::3]) if options.held else set()
    weights = fit([each for each in examples if each.publisher not in held], scorer)
    if not held:
        save(weights)
    scored = [each for each in examples if each.publisher in held] or examples
    print("  ".join(f"{name} {rate:.3f}" for name, rate in rates(scored, weights, scorer).items()))


if __name__ == "__main__":
    main()
