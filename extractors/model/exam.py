"""A small document whose claims we know. Only a model that reads it well is shown the user's."""

import tomllib
from pathlib import Path

from ...facts.base import digest
from ...facts.limits import Limits
from ...facts.opinions import Part, Reply
from ...facts.vocabulary import Vocabulary
from ..figures.passages import passages_of
from ..lexicon import lexicon_of
from ..measures.siblings import with_opposites
from ..products.shapes import name_key
from ..readers import read
from .marks import marks_of
from .reader import ModelReader
from .recall import Memory
from .requests import parts_of
from .subjects import NamedSubjects
from .units import Units

PASS = 0.9

_PAPER = tomllib.loads(Path(__file__).with_name("exam.toml").read_text(encoding="utf-8"))
EXAM = f"exam-{digest(_PAPER)}"


class Exam:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._lexicon = lexicon_of(vocabulary)
        self._document = read(_PAPER["document"].encode(), "exam.md", Limits(), None)
        self._marks = marks_of(self._document, passages_of(self._document, self._lexicon))
        self.part: Part = parts_of(self._document, self._marks, (), 100 * len(_PAPER["document"]))[0]

    def score(self, reply: Reply) -> float:
        """The F1 of the claims that the reply would give."""
        subjects = NamedSubjects([_PAPER["document"]], [reply], (), self._lexicon.vocabulary, None)
        reader = ModelReader(subjects, Units(self._document, self._lexicon), self._lexicon)
        memory = Memory(self._marks, [reply], reply.metrics)
        answers = filter(None, (reader.answer(mark, memory.of(mark).own) for mark in self._marks))
        given = [(a.figure.number.value, each) for a in with_opposites(list(answers)) for each in a.readings]
        right = sum(
            any(
                (value, metric) == (stated, reading.metric)
                and name_key(name) in reading.subject.id
                and qualifiers.items() <= reading.qualifiers.items()
                for stated, reading in given
            )
            for value, name, metric, qualifiers in _PAPER["claims"]
        )
        return round(2 * right / (len(given) + len(_PAPER["claims"])), 2)
