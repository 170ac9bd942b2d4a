"""One run's requests to a model: the exam first, then the open parts, within the budget."""

import threading
from collections import Counter
from functools import partial

from ...extractors.model.exam import EXAM, PASS, Exam
from ...extractors.model.replies import reply_to
from ...extractors.model.requests import instructions
from ...facts.base import digest
from ...facts.errors import ModelError
from ...facts.extraction import Extraction
from ...facts.opinions import Part, Reply, Spending
from ...facts.settings import ModelSettings
from ...facts.vocabulary import Vocabulary
from ...sources.chat import chat
from ..processes.executor import Executor
from ..processes.threads import side_by_side
from .replies import Replies

BYTES_A_TOKEN = 3
REPLY_TOKENS_A_FIGURE = 12
"""Estimates, which hold a request's place in the budget until the server has counted."""
MOST_OUTAGES = 3
"""After this many in a row, nothing more is asked in this run."""


class Consultation:
    """Any thread may call it."""

    def __init__(
        self,
        settings: ModelSettings,
        vocabulary: Vocabulary,
        executor: Executor,
        replies: Replies,
    ) -> None:
        self.settings, self._vocabulary, self._executor, self._replies = (
            settings,
            vocabulary,
            executor,
            replies,
        )
        self._instructions = instructions(vocabulary)
        # Some servers answer to any name.
        self._exam = f"{EXAM}-{digest(settings.url)}"
        self._score = next(
            (each.score for each in replies.on([self._exam]) if each.model == settings.name), None
        )
        self._lock, self._examining = threading.Lock(), threading.Lock()
        self._turns = threading.BoundedSemaphore(settings.parallel_requests)
        self._requests = self._tokens = self._outages = 0
        self._halt: str | None = None
        self._problems = Counter[str]()

    def ask(self, extraction: Extraction) -> None:
        """About its open parts. Each usable reply is recorded as it comes."""
        if not extraction.open_parts:
            return
        self._examine()
        self._executor.count(total=len(extraction.open_parts))
        about = partial(self._about, extraction)
        with side_by_side(about, extraction.open_parts, self.settings.parallel_requests) as asked:
            list(asked)

    def spending(self) -> Spending:
        problems = (
            f"{count} part{'s' * (count != 1)} left to the built-in reader: {cause}"
            for cause, count in sorted(self._problems.items())
        )
        return Spending(
            model=self.settings.name,
            score=self._score,
            requests=self._requests,
            tokens=self._tokens,
            unanswered=self._problems.total(),
            problems=tuple(problems),
        )

    def _examine(self) -> None:
        with self._examining:
            if self._score is None and not self._halt:
                exam = Exam(self._vocabulary)
                try:
                    reply = self._request(exam.part, self._exam, "the exam")
                except ModelError as error:
                    self._halt = f"the model did not finish its exam: {error}"
                    return
                self._score = exam.score(reply)
                results = {"score": self._score, "products": (), "opinions": (), "declined": ()}
                self._replies.add(reply.model_copy(update=results))
            if self._score is not None and self._score < PASS:
                self._halt = f"the model scored {self._score:.2f} in its exam, and needs {PASS:.2f}"

    def _about(self, extraction: Extraction, part: Part) -> None:
        try:
            self._replies.add(self._request(part, extraction.document.id, extraction.document.location))
        except ModelError as error:
            with self._lock:
                self._problems[str(error)] += 1
        self._executor.count(done=1)

    def _request(self, part: Part, document: str, name: str) -> Reply:
        sent = len((self._instructions + part.text).encode()) // BYTES_A_TOKEN
        held = sent + REPLY_TOKENS_A_FIGURE * len(part.slots)
        with self._turns:
            self._reserve(held)
            outcome = self._executor.do(
                "ask", name, partial(chat, self.settings, self._instructions, part.text)
            )
            tokens = sent + len(outcome.text) // BYTES_A_TOKEN if outcome.tokens is None else outcome.tokens
            with self._lock:
                self._tokens += tokens - held
                self._outages = self._outages + 1 if outcome.is_outage else 0
                if self._outages >= MOST_OUTAGES:
                    self._halt = outcome.problem
        if outcome.problem:
            raise ModelError(outcome.problem)
        reply = reply_to(part, outcome.text, self.settings.name, document, self._vocabulary)
        return reply.model_copy(update={"tokens": tokens})

    def _reserve(self, tokens: int) -> None:
        with self._lock:
            if self._halt:
                raise ModelError(self._halt)
            if self._tokens + tokens > (budget := self.settings.budget_tokens):
                raise ModelError(f"the budget of {budget:,} tokens is spent (model.budget_tokens)")
            self._requests, self._tokens = self._requests + 1, self._tokens + tokens
