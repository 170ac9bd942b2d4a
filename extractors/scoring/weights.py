"""Named signs to probabilities."""

import json
import math
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Weights:
    subject: Mapping[str, float]
    """For choosing among the products that a figure may belong to."""
    claim: Mapping[str, float]
    """For whether the chosen reading is right."""
    reasons: Mapping[str, str]
    """What a sign is called where it explains a confidence."""


@cache
def expected() -> Weights:
    """What each sign is expected to weigh before any fit."""
    data = tomllib.loads((FOLDER / "signs.toml").read_text(encoding="utf-8"))
    claim = {sign: entry[0] if isinstance(entry, list) else entry for sign, entry in data["claim"].items()}
    reasons = {sign: entry[1] for sign, entry in data["claim"].items() if isinstance(entry, list)}
    return Weights(data["subject"], claim, reasons)


@cache
def fitted() -> Weights:
    data = json.loads((FOLDER / "weights.json").read_text(encoding="utf-8"))
    start = expected()
    return Weights({**start.subject, **data["subject"]}, {**start.claim, **data["claim"]}, start.reasons)


def total(signs: Iterable[str], weights: Mapping[str, float]) -> float:
    return math.fsum(weights.get(sign, 0.0) for sign in signs)


def logistic(score: float) -> float:
    return 1 / (1 + math.exp(-max(-30.0, min(30.0, score))))


def logit(probability: float, most: float) -> float:
    bounded = min(max(probability, 1e-9), 1 - 1e-9)
    return max(-most, min(most, math.log(bounded / (1 - bounded))))


def shares(scores: Sequence[float]) -> list[float]:
    """Each score's probability among all."""
    top = max(scores)
    powers = [math.exp(score - top) for score in scores]
    whole = math.fsum(powers)
    return [power / whole for power in powers]
