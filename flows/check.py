"""`extract` and `check`: documents in, results out, and nothing kept."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, overload

from ..extractors.provenance import located
from ..extractors.provenance.editions import Candidate, editions_among
from ..facts.address import Address, Secrets, is_address, redacted
from ..facts.analysis import Analysis
from ..facts.errors import DocumentError, UsageError
from ..facts.extraction import Extraction, Series
from ..facts.opinions import Hearing, Spending
from ..facts.settings import ModelSettings, Settings
from ..facts.vocabulary import Vocabulary, load_vocabulary
from ..reports.outputs import CheckResult, ExtractResult
from ..sources.files import files_in, read_file, skipped
from ..store import Store, workspace_path
from ..store.workspace import SETTINGS
from .model.batch import heard, named_model
from .processes.executor import Executor
from .processes.parsing import failed, parse
from .processes.threads import side_by_side

if TYPE_CHECKING:
    from ..reports.drafts.results import DraftResult
    from ..rules import Rulebook

StrPath = str | os.PathLike[str]


class _Input(NamedTuple):
    location: str
    error: str | None = None

    @property
    def size(self) -> int:
        return os.path.getsize(self.location) if os.path.isfile(self.location) else 0


@dataclass
class Batch:
    """The documents of one call, read with a workspace's words, rules and limits if there is one."""

    vocabulary: Vocabulary
    settings: Settings = field(default_factory=Settings)
    rules_file: Path | None = None
    secrets: Secrets = field(default_factory=lambda: os.environ, repr=False)
    advance: Callable[[int, int], None] = lambda done, total: None
    say: Callable[[str], None] = lambda line: None
    contents: dict[str, bytes] | None = None
    """Set it to a dictionary to get each document's bytes, by id."""
    store: Store | None = None
    model: ModelSettings | None = None
    spending: Spending | None = None
    """What the last call asked of the model."""

    @classmethod
    def of(cls, workspace: StrPath | None) -> "Batch":
        """A workspace that is named must exist. The default one need not."""
        if workspace is None and not os.path.isfile(workspace_path() / SETTINGS):
            return cls(load_vocabulary())
        store = Store.open(workspace)
        return cls(
            store.vocabulary(), store.settings(), store.extension("rules.toml"), store.secrets(), store=store
        )

    def with_model(self, name: str | None, url: str | None) -> "Batch":
        self.model = named_model(name, url, self.settings)
        if self.model and self.contents is None:
            self.contents = {}
        return self

    @cached_property
    def rulebook(self) -> "Rulebook":
        from ..rules import load_rules

        return load_rules(self.vocabulary, self.rules_file)

    def extract(self, paths: Iterable[StrPath]) -> list[Extraction]:
        """One for each distinct document."""
        with self._reading(list(dict.fromkeys(_inputs(paths, self.say)))) as extractions:
            distinct: dict[object, Extraction] = {}
            for extraction in extractions():
                info = extraction.document
                distinct.setdefault((info.id, info.error and info.location), extraction)
            return self._heard(list(distinct.values()), versions=False)

    def check(self, paths: Iterable[StrPath], versions: bool = False) -> Analysis:
        inputs = _inputs(paths, self.say)
        with self._reading(inputs if versions else list(dict.fromkeys(inputs))) as pending:
            from ..rules import analyse  # Meanwhile, the workers parse.

            rulebook = self.rulebook
            extractions = pending()
        extractions = self._heard(extractions, versions)
        usable = [each for each in extractions if not each.document.error]
        analysis = analyse(_series(usable, versions), self.vocabulary, rulebook)
        # Two empty files have the same bytes, and each must still be named.
        failures = dict.fromkeys(each.document for each in extractions if each.document.error)
        rank = {each.document.location: place for place, each in reversed(list(enumerate(extractions)))}
        documents = sorted([*analysis.documents, *failures], key=lambda info: rank[info.location])
        return analysis.model_copy(update={"documents": tuple(documents)})

    def _heard(self, extractions: list[Extraction], versions: bool) -> list[Extraction]:
        """With what the model says, if one is named."""
        if self.model is None:
            return extractions
        usable = [each for each in extractions if not each.document.error]
        series = [usable] if versions else [each.versions for each in _series(usable, versions)]
        executor = Executor(self.say, self.advance)
        read, self.spending = heard(series, self._reread, self.model, self.vocabulary, executor, self.store)
        for line in self.spending.lines:
            self.say(line)
        return [
            read.get(each.document.id, each).model_copy(update={"document": each.document})
            for each in extractions
        ]

    def _reread(self, before: Extraction, hearing: Hearing) -> Extraction:
        """A document that now passes a limit keeps the claims that it had."""
        info, limits = before.document, self.settings.limits
        content = (self.contents or {})[info.id]
        extraction = parse(content, info.location, self.vocabulary, limits, info.charset, hearing)
        if error := extraction.document.error:
            self.say(f"{info.location}: the model's answers could not be applied: {error}")
        return before if error else extraction

    @contextmanager
    def _reading(self, inputs: Sequence[_Input]) -> Iterator[Callable[[], list[Extraction]]]:
        """Gives the way to wait for the results. Large files go first, so that none is left to end alone."""
        turns = sorted(range(len(inputs)), key=lambda place: -inputs[place].size)

        def in_order() -> list[Extraction]:
            done: dict[int, Extraction] = {}
            for place, extraction in zip(turns, extractions, strict=True):
                done[place] = extraction
                self.advance(len(done), len(inputs))
            return [done[place] for place in range(len(inputs))]

        self.advance(0, len(inputs))
        with side_by_side(self._read, [inputs[place] for place in turns]) as extractions:
            yield in_order

    def _read(self, given: _Input) -> Extraction:
        location = redacted(os.fsencode(given.location).decode(errors="replace"))
        if given.error:
            return failed(location, given.error)
        try:
            content, charset = self._load(given.location)
        except DocumentError as error:
            return failed(location, error)
        hearing = Hearing((), self.model.part_characters) if self.model else None
        extraction = parse(content, location, self.vocabulary, self.settings.limits, charset, hearing)
        if self.contents is not None:
            self.contents[extraction.document.id] = content
        return extraction.model_copy(
            update={"document": located(extraction.document, location, self.vocabulary)}
        )

    def _load(self, location: str) -> tuple[bytes, str | None]:
        if not is_address(location):
            return read_file(Path(location), self.settings.limits), None
        from ..sources.fetching import fetch

        answer = fetch(Address(location), self.secrets, self.settings.limits, self.settings.fetch)
        return answer.content, answer.charset


def _inputs(paths: Iterable[StrPath], say: Callable[[str], None]) -> list[_Input]:
    inputs = []
    for path in (os.fspath(each) for each in paths):
        inputs += _folder(path, say) if os.path.isdir(path) else [_Input(path)]
    if not inputs:
        raise UsageError("name at least one file, folder or address")
    return inputs


def _folder(path: str, say: Callable[[str], None]) -> list[_Input]:
    from ..extractors.readers import SUFFIXES

    try:
        files, others = files_in(Path(path), SUFFIXES)
    except DocumentError as error:
        return [_Input(path, str(error))]
    if others:
        say(skipped(path, [file.relative_to(path).as_posix() for file in others]))
    empty = _Input(path, f"the folder holds no document ({' '.join(sorted(SUFFIXES))})")
    return [_Input(str(file)) for file in files] or [empty]


def _series(extractions: Sequence[Extraction], versions: bool) -> list[Series]:
    """A version without any claim is a failure to read, so it stands alone and removes no fact."""
    if versions:
        chains = [[position for position, each in enumerate(extractions) if each.claims]]
    else:
        chains = editions_among([Candidate(each.document, each.topics) for each in extractions])
    joined = {position for chain in chains for position in chain}
    chains += [[position] for position in range(len(extractions)) if position not in joined]
    members = ([extractions[position] for position in chain] for chain in chains if chain)
    return [Series(name=each[-1].document.location, versions=tuple(each)) for each in members]


def gathered(extractions: Sequence[Extraction]) -> Analysis:
    """What the documents say, with nothing concluded."""
    subjects = {subject.id: subject for each in reversed(extractions) for subject in each.subjects}
    return Analysis(
        documents=tuple(each.document for each in extractions),
        subjects=tuple(subjects[id] for id in sorted(subjects)),
        claims=tuple(claim for each in extractions for claim in each.claims),
        unplaced=tuple(figure for each in extractions for figure in each.unplaced),
    )


def _flat(paths: Iterable[StrPath | Iterable[StrPath]]) -> list[StrPath]:
    return [path for item in paths for path in ([item] if isinstance(item, str | os.PathLike) else item)]


def extract(
    *paths: StrPath | Iterable[StrPath],
    workspace: StrPath | None = None,
    model: str | None = None,
    model_url: str | None = None,
) -> ExtractResult:
    """The claims of files, folders and addresses.

    With a `model` and the `model_url` of its API, the documents' text is sent to that language model.
    A document that cannot be used raises nothing: its entry in `documents` has an `error`.
    """
    batch = Batch.of(workspace).with_model(model, model_url)
    return ExtractResult.of(gathered(batch.extract(_flat(paths))), batch.spending)


@overload
def check(
    *paths: StrPath | Iterable[StrPath],
    against: StrPath,
    workspace: StrPath | None = None,
    model: str | None = None,
    model_url: str | None = None,
) -> "DraftResult": ...
@overload
def check(
    *paths: StrPath | Iterable[StrPath],
    versions: bool = False,
    workspace: StrPath | None = None,
    model: str | None = None,
    model_url: str | None = None,
) -> CheckResult: ...
def check(
    *paths: StrPath | Iterable[StrPath],
    versions: bool = False,
    against: StrPath | None = None,
    workspace: StrPath | None = None,
    model: str | None = None,
    model_url: str | None = None,
) -> CheckResult:
    """Claims, checks, findings and facts. With `versions`, the paths are one source's, oldest first.

    With a workspace or a facts file to check `against`, each figure also gets a verdict.
    With a `model` and the `model_url` of its API, the documents' text is sent to that language model.
    A document that cannot be used raises nothing: its entry in `documents` has an `error`.
    """
    if against is None:
        batch = Batch.of(workspace).with_model(model, model_url)
        return CheckResult.of(batch.check(_flat(paths), versions), batch.spending)
    from .drafts.check import Drafts

    drafts = Drafts.against(against, workspace, versions)
    drafts.batch.with_model(model, model_url)
    return drafts.check(_flat(paths))
