"""The files of one workspace."""

import hashlib
import os
import re
import time
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, Self

from pydantic import Field, ValidationError

from ..facts.base import Model
from ..facts.decision import Decision
from ..facts.errors import ConfigError, UsageError, WorkspaceError
from ..facts.fetch import Fetch, Visit
from ..facts.news import SourceHealth
from ..facts.opinions import Reply
from ..facts.settings import Settings, Source
from ..facts.vocabulary import Vocabulary, load_vocabulary, read_toml
from .claims import ClaimFiles
from .database import Database
from .files import Log, plain_errors, replace_file
from .notices import Notice
from .results import Results
from .settings import SECRETS_TEMPLATE, TEMPLATE, read_settings, settings_text, source_table

SETTINGS = "specproof.toml"
DEFAULT_FOLDER = "specproof-workspace"
DRAFT_SECONDS = 3600
SECRETS = "secrets.toml"
GIT_FILES = {
    ".gitignore": ("specproof.db*", "changes.db*", "visits.json", "reports/", ".cache/", ".*.tmp", SECRETS),
    ".gitattributes": (
        "snapshots/** -text",  # Converted line endings would no longer match their hash.
        "/*.jsonl merge=union",
        f"/{SETTINGS} merge=union",
    ),
}


def workspace_path(given: str | os.PathLike[str] | None = None) -> Path:
    return Path(given or os.environ.get("SPECPROOF_WORKSPACE") or DEFAULT_FOLDER).expanduser()


class Visits(Model):
    """`visits.json`. Requests that changed nothing are kept here, so that the fetch log stays short."""

    last_run: str | None = None
    sources: dict[str, dict[str, Visit]] = Field(default_factory=dict)
    """By source id, then by location."""
    reader: str | None = None
    """What judged that a snapshot can stand for other bytes."""
    clock: tuple[str, ...] = ()
    """What this machine's clock showed at the last runs."""
    absences: dict[str, float] = Field(default_factory=dict)
    """By host, until when it asked to be left alone."""
    refusals: dict[str, int] = Field(default_factory=dict)
    """How often each notification has failed, by a hash of it and its recipient."""


class Store:
    """Nothing is remembered between calls that another process could have changed."""

    def __init__(self, root: Path) -> None:
        self.root = root.absolute()
        self.reports = self.root / "reports"
        self.cache = self.root / ".cache"
        self.fetches = Log(self.root / "fetches.jsonl", Fetch)
        self.decisions = Log(self.root / "decisions.jsonl", Decision)
        self.notices = Log(self.root / "notices.jsonl", Notice)
        self.replies = Log(self.root / "answers.jsonl", Reply)
        self.passing_replies = Log(self.cache / "answers.jsonl", Reply)
        """To `extract` and `check`, whose documents are no part of the workspace."""
        self.database = Database(self.root / "specproof.db")
        self.results = Results(self.database)
        self.claims = ClaimFiles(self.cache / "claims")
        self._settings: tuple[bytes, Settings] | None = None
        self._vocabulary: tuple[str, Vocabulary] | None = None

    @classmethod
    def open(cls, path: str | os.PathLike[str] | None = None) -> Self:
        root = workspace_path(path)
        with plain_errors(root):
            if not (root / SETTINGS).is_file():
                raise WorkspaceError(
                    f"{root}: no workspace here; make one with `specproof init`, or name one with --workspace"
                )
        store = cls(root)
        store.settings()
        return store

    @classmethod
    def create(cls, path: str | os.PathLike[str] | None = None) -> Self:
        """Make a workspace, or open the one that is there."""
        store = cls(workspace_path(path))
        with store.lock():
            store.prepare_for_git()
            if not (store.root / SETTINGS).exists():
                replace_file(store.root / SETTINGS, TEMPLATE.encode())
        return cls.open(store.root)

    def prepare_for_git(self) -> None:
        """Add the lines that keep secrets out of git and let clones merge. An earlier release wrote fewer."""
        for name, wanted in GIT_FILES.items():
            with plain_errors(path := self.root / name):
                held = path.read_bytes().splitlines() if path.exists() else []
            if missing := [line.encode() for line in wanted if line.encode() not in held]:
                replace_file(path, b"".join(line + b"\n" for line in (*held, *missing)))

    @contextmanager
    def lock(self, name: str = "commit", if_busy: Callable[[], None] | None = None) -> Iterator[None]:
        """Writers hold `commit` while they commit. The system frees a lock when its holder dies."""
        from filelock import FileLock, Timeout  # Brings asyncio along, which a query has no use for.

        with plain_errors(self.root):
            self.cache.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self.cache / f"{name}.lock", is_singleton=True)
            try:
                held = lock.acquire(blocking=if_busy is None)
            except Timeout:
                if if_busy:
                    if_busy()
                held = lock.acquire()
        with held:
            yield

    def settings(self) -> Settings:
        with plain_errors(self.root / SETTINGS):
            content = (self.root / SETTINGS).read_bytes()
        if self._settings is None or self._settings[0] != content:
            self._settings = (content, read_settings(self.root / SETTINGS))
        return self._settings[1]

    def add_sources(self, sources: Sequence[Source]) -> None:
        path = self.root / SETTINGS
        with self.lock():
            self.prepare_for_git()
            taken = {source.id for source in self.settings().sources}
            if clash := next((source.id for source in sources if source.id in taken), None):
                raise UsageError(f"there is a source with the id {clash!r} already")
            text = settings_text(path) + "".join(map(source_table, sources))
            try:
                tomllib.loads(text)
            except tomllib.TOMLDecodeError:
                raise ConfigError(f"{path}: to add to it, write each source under [[sources]]") from None
            replace_file(path, text.encode())

    def secrets(self) -> dict[str, str]:
        """What each `$NAME` stands for. The environment outranks the file."""
        path = self.root / SECRETS
        return {
            name: str(value) for name, value in (read_toml(path) if path.exists() else {}).items()
        } | dict(os.environ)

    def add_secrets(self, secrets: Mapping[str, str]) -> None:
        import tomlkit

        path = self.root / SECRETS
        with self.lock():
            self.prepare_for_git()
            document = tomlkit.parse(settings_text(path) if path.exists() else SECRETS_TEMPLATE)
            document.update(secrets)
            replace_file(path, tomlkit.dumps(document).encode(), is_private=True)

    def change_source(self, source_id: str, **fields: object) -> None:
        """Set some of a source's keys, and leave the rest of the file as the user wrote it."""
        import tomlkit

        path = self.root / SETTINGS
        with self.lock():
            document: Any = tomlkit.parse(settings_text(path))
            for table in document["sources"]:
                if Source.model_validate(table.unwrap()).id == source_id:
                    table.update(fields)
            replace_file(path, tomlkit.dumps(document).encode())

    def add_word(self, keys: Sequence[str], word: str, beside: Mapping[str, str]) -> None:
        """To the list under these keys in `vocabulary.toml`, whose table also gets what is `beside`."""
        import tomlkit

        path = self.root / "vocabulary.toml"
        with self.lock():
            self.vocabulary()
            table = document = tomlkit.parse(settings_text(path) if path.exists() else "")
            for key in keys[:-1]:
                table = table.setdefault(key, {})
            table.update({name: value for name, value in beside.items() if name not in table})
            table.setdefault(keys[-1], []).append(word)
            replace_file(path, tomlkit.dumps(document).encode())

    def extension(self, name: str) -> Path | None:
        """The workspace's `vocabulary.toml` or `rules.toml`, if it has one."""
        return path if (path := self.root / name).exists() else None

    def vocabulary(self) -> Vocabulary:
        path = self.extension("vocabulary.toml")
        written = repr(path and read_toml(path))
        if self._vocabulary is None or self._vocabulary[0] != written:
            self._vocabulary = (written, load_vocabulary(path))
        return self._vocabulary[1]

    def inputs(self) -> list[object]:
        """Differs whenever something has changed that the analysis depends on."""
        with plain_errors(self.root):
            written = (self.root / name for name in (SETTINGS, "vocabulary.toml", "rules.toml"))
            logs = (
                log.path.stat() for log in (self.fetches, self.decisions, self.replies) if log.path.exists()
            )
            return [
                *(hashlib.sha256(path.read_bytes()).hexdigest() for path in written if path.exists()),
                *((log.st_size, log.st_mtime_ns) for log in logs),
                self.claims.generation(),
            ]

    def snapshot_path(self, sha256: str) -> Path:
        return self.root / "snapshots" / sha256[:2] / sha256

    def holds(self, sha256: str | None) -> bool:
        """Whether the snapshot is there, without reading it."""
        return bool(sha256) and os.path.exists(f"{self.root}/snapshots/{(sha256 or '')[:2]}/{sha256}")

    def snapshot(self, sha256: str | None) -> bytes | None:
        """The stored bytes; None if they are missing or no longer match their hash."""
        if not sha256 or not re.fullmatch("[0-9a-f]{64}", sha256):
            return None
        path = self.snapshot_path(sha256)
        with plain_errors(path):
            content = path.read_bytes() if path.exists() else None
        return content if content is not None and hashlib.sha256(content).hexdigest() == sha256 else None

    def keep(self, content: bytes) -> str:
        sha256 = hashlib.sha256(content).hexdigest()
        if self.snapshot(sha256) is None:
            replace_file(self.snapshot_path(sha256), content)
        return sha256

    def sweep(self) -> None:
        """Remove the drafts that killed writers left behind. A young one may still have its writer."""
        for pattern in (".*.tmp", "snapshots/*/.*.tmp", "reports/**/.*.tmp", ".cache/**/.*.tmp"):
            for draft in self.root.glob(pattern):
                with suppress(OSError):
                    if time.time() - draft.stat().st_mtime > DRAFT_SECONDS:
                        draft.unlink()

    def database_lock(self) -> AbstractContextManager[None]:
        """A database in memory is this process's own, and its folder may be read-only."""
        return nullcontext() if self.database.is_in_memory else self.lock()

    def prepare_database(self) -> None:
        if not self.database.is_usable():
            with self.database_lock():
                if not self.database.is_usable():
                    self.database.reset()

    def visits(self) -> Visits:
        try:
            return Visits.model_validate_json((self.root / "visits.json").read_bytes())
        except (OSError, ValidationError):
            return Visits()

    def save_visits(self, visits: Visits) -> None:
        replace_file(self.root / "visits.json", visits.model_dump_json(exclude_none=True).encode())

    def health(self) -> tuple[SourceHealth, ...]:
        """Each source of the watchlist, in its order."""
        visits = self.visits().sources
        rows = []
        for row in self.results.recorded_health():
            visit = visits.get(row.id, {}).get(row.location)
            # A page that has lost its figures still answers, and that is no good fetch.
            if visit and visit.good and (row.failing_since is None or visit.good < row.failing_since):
                row = row.model_copy(update={"last_good": max(visit.good, row.last_good or "")})
            rows.append(row)
        return tuple(rows)
