"""The built-in reader's answers, with a model's recorded opinions set against them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...facts.claim import Subject
from ...facts.document import Document
from ...facts.opinions import Hearing, Part
from ..figures.passages import Figure, passages_of
from ..lexicon import Lexicon
from ..measures.siblings import with_opposites
from ..measures.units import PER_CLOCK, is_per_clock
from ..readings import Answer, Reading
from ..scoring.confidence import UNSURE
from .arbitration import ALONE, Rivals, arbitrated
from .marks import Mark, marks_of
from .recall import Memory, Said
from .requests import metrics_digest, parts_of, worth_asking
from .subjects import NamedSubjects
from .units import Units


class Heard(NamedTuple):
    answers: list[Answer]
    subjects: tuple[Subject, ...]
    open_parts: tuple[Part, ...]


def with_model(
    document: Document,
    built_in: Sequence[Answer],
    subjects: Sequence[Subject],
    hearing: Hearing,
    lexicon: Lexicon,
    maker: str | None,
) -> Heard:
    """A figure on which no opinion is recorded keeps its built-in answer, and goes into an open part."""
    passages = passages_of(document, lexicon)
    marks = marks_of(document, passages)
    texts = (document.title or "", *document.margins, *(each.text for each in passages.values()))
    memory = Memory(marks, hearing.replies, metrics_digest(lexicon.vocabulary))
    own: dict[object, list[Answer]] = {}
    for answer in built_in:
        own.setdefault(_place(answer.figure), []).append(answer)
    recalled = {mark: memory.of(mark, _names(own.get(_place(mark.figure), ()))) for mark in marks}
    claimed = {view.subject for each in recalled.values() if each.own for view in each.own.views}
    named = NamedSubjects(texts, hearing.replies, subjects, lexicon.vocabulary, maker, claimed)
    reader = ModelReader(named, Units(document, lexicon), lexicon)
    rivals = [
        Rivals(
            own.pop(_place(mark.figure), []), reader.answer(mark, each.own), reader.answer(mark, each.earlier)
        )
        for mark, each in recalled.items()
    ]
    answers = with_opposites([*arbitrated(rivals, named), *(each for rest in own.values() for each in rest)])
    asked = [mark for mark in worth_asking(marks, lexicon) if recalled[mark].is_open]
    parts = parts_of(document, asked, _names(built_in), hearing.part_characters)
    return Heard(answers, named.linked(_subjects(answers)), tuple(parts))


def _place(figure: Figure) -> object:
    return figure.passage.block, figure.passage.cell, figure.number.start


def _names(answers: Sequence[Answer]) -> list[str]:
    return list(dict.fromkeys(each.subject.name for answer in answers for each in answer.readings))


def _subjects(answers: Sequence[Answer]) -> Iterator[Subject]:
    for answer in answers:
        for reading in answer.readings:
            yield from filter(None, (reading.subject, reading.part))


class ModelReader:
    def __init__(self, subjects: NamedSubjects, units: Units, lexicon: Lexicon) -> None:
        self._subjects, self._units, self._metrics = subjects, units, lexicon.vocabulary.metrics

    def answer(self, mark: Mark, said: Said | None) -> Answer | None:
        """None where the document does not bear out the product or the unit."""
        if said is None or any(view.metric not in self._metrics for view in said.views):
            return None
        if not said.views:
            return Answer(mark.figure, refusal=f"no specification, says {said.model}")
        numbers = {self._units.measured(mark, view) for view in said.views}
        if len(numbers) > 1 or (number := numbers.pop()) is None:
            return None
        if is_per_clock(number, mark.figure.passage.text):
            return Answer(mark.figure, refusal=PER_CLOCK)
        doubt = "read from a picture" if mark.figure.passage.content.scanned else number.unsure
        readings = []
        for view in said.views:
            if (subject := self._subjects.of(view.subject)) is None:
                return None
            reason = doubt or (f"{said.model} is unsure" if view.unsure else None)
            is_holding = view.metric == "count" and view.qualifiers["of"] == "accelerator"
            readings.append(
                Reading(
                    subject,
                    view.metric,
                    UNSURE if reason else ALONE,
                    reason or f"read by {said.model}",
                    view.qualifiers,
                    stance=view.stance,
                    part=self._subjects.with_id(subject.built_of) if is_holding else None,
                    reader=said.model,
                )
            )
        return Answer(replace(mark.figure, number=number), tuple(readings))
