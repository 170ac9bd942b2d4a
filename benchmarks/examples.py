"""The labelled documents beside the clone, as the reader surveys them, and their scorer."""

import hashlib
import importlib.util
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from specproof.extractors.claims import claims_of
from specproof.extractors.figures.passages import passages_of
from specproof.extractors.lexicon import lexicon_of
from specproof.extractors.products.texts import with_mentions
from specproof.extractors.reader import read_figures
from specproof.extractors.readers import read
from specproof.extractors.scoring.weights import Weights
from specproof.extractors.survey import Survey, survey
from specproof.facts.limits import Limits
from specproof.facts.vocabulary import load_vocabulary

SHARED = Path(__file__).resolve().parents[2] / "shared"
CORPUS = "corpus"
"""The corpus counts as one publisher."""


class Example(NamedTuple):
    publisher: str
    name: str
    labels: dict[str, Any]
    survey: Survey


def load_scorer() -> ModuleType:
    spec = importlib.util.spec_from_file_location("score", SHARED / "score.py")
    assert spec and spec.loader
    scorer = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(scorer)
    return scorer


def load_examples() -> Iterator[Example]:
    lexicon, study = lexicon_of(load_vocabulary()), SHARED / "field" / "study"
    for path in sorted([*study.rglob("*.labels.json"), *(SHARED / CORPUS).rglob("*.labels.json")]):
        labels = json.loads(path.read_text(encoding="utf-8"))
        file = path.with_name(labels["document"])
        document = read(file.read_bytes(), f"document{file.suffix}", Limits())
        publisher = path.relative_to(study).parts[0] if path.is_relative_to(study) else CORPUS
        found = survey(with_mentions(document, passages_of(document, lexicon), lexicon))
        yield Example(publisher, file.name, labels, found)


def shuffled(examples: Iterable[Example]) -> list[str]:
    """The study set's publishers, in an order that their names do not suggest."""
    publishers = {example.publisher for example in examples} - {CORPUS}
    return sorted(publishers, key=lambda name: hashlib.sha256(name.encode()).digest())


def rates(examples: Iterable[Example], weights: Weights, scorer: ModuleType) -> dict[str, float]:
    tally = Counter[str]()
    for example in examples:
        answers = read_figures(example.survey, weights, None)[0]
        claims = claims_of(answers, example.name, example.survey.texts.lexicon.vocabulary)[0]
        stated = [claim.model_dump(mode="json") for claim in claims if claim.stance != "measured"]
        scored = [claim for claim in stated if scorer.is_scored(claim, example.labels["pages"])]
        tally.update(scorer.score_document(example.labels, scored)[0])
    return dict(scorer.claim_rates(tally))
