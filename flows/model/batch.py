"""A model's part in `extract` and `check`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from pydantic import ValidationError

from ...facts.errors import UsageError, WorkspaceError
from ...facts.extraction import Extraction
from ...facts.opinions import Hearing, Reply, Spending
from ...facts.settings import ModelSettings, Settings
from ...facts.vocabulary import Vocabulary
from ...sources.chat import require_client
from ...store import Store
from ..processes.executor import Executor
from ..processes.threads import side_by_side
from .replies import Replies

Reread = Callable[[Extraction, Hearing], Extraction]


def named_model(name: str | None, url: str | None, settings: Settings) -> ModelSettings | None:
    """Only a name turns a model on. A workspace's `[model]` lends it the other settings."""
    if name is None:
        if url:
            raise UsageError("--model-url needs the model's name; add --model NAME")
        return None
    given = (dict(settings.model) if settings.model else {}) | {"name": name} | ({"url": url} if url else {})
    if "url" not in given:
        raise UsageError(
            "--model needs the address of its API; add --model-url, such as http://localhost:11434/v1"
        )
    require_client()
    try:
        return ModelSettings.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        option = "--model-url" if fault["loc"] == ("url",) else "--model"
        raise UsageError(f"{option}: {fault['msg'].removeprefix('Value error, ')}") from None


def heard(
    series: Sequence[Sequence[Extraction]],
    reread: Reread,
    settings: ModelSettings,
    vocabulary: Vocabulary,
    executor: Executor,
    store: Store | None,
) -> tuple[dict[str, Extraction], Spending]:
    """By its id, each document as it reads with the replies on its series."""
    from .consultation import Consultation

    replies = Replies([])
    if store:
        replies = Replies([*store.replies.read(), *store.passing_replies.read()], partial(_keep, store))
    consultation = Consultation(settings, vocabulary, executor, replies)

    def read(versions: Sequence[Extraction]) -> list[Extraction]:
        ids = [each.document.id for each in versions]
        readings = {each.document.id: (0, each) for each in versions}

        def current(id: str) -> Extraction:
            if readings[id][0] != len(known := replies.on(ids)):
                readings[id] = len(known), reread(readings[id][1], Hearing(known, settings.part_characters))
            return readings[id][1]

        for id in readings:
            consultation.ask(current(id))
        return [current(id) for id in readings]

    with side_by_side(read, series, settings.parallel_requests) as results:
        return {each.document.id: each for versions in results for each in versions}, consultation.spending()


def _keep(store: Store, reply: Reply) -> None:
    """A workspace that cannot be written still lends what it has."""
    with suppress(WorkspaceError), store.lock():
        store.passing_replies.append([reply])
