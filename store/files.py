"""Writing files so that a kill or a full disk leaves either the old state or the new one."""

import json
import os
import re
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import ValidationError

from ..facts.base import Model
from ..facts.errors import WorkspaceError
from ..facts.settings import FORMAT

M = TypeVar("M", bound=Model)

LINES_A_COMMIT = 100_000
_ORDER = re.compile(rb'"order": (\d+)}')


@contextmanager
def plain_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WorkspaceError(f"{path}: {error.strerror or error}") from None


def newer_format(place: object, found: int) -> WorkspaceError:
    return WorkspaceError(
        f"{place}: written in workspace format {found}, and this release reads format {FORMAT}; "
        "upgrade specproof"
    )


def replace_file(path: Path, content: bytes, is_private: bool = False) -> None:
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    with plain_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                if is_private:
                    draft.chmod(0o600)
                elif path.exists():  # Settings may hold a webhook's secret, and be private for that reason.
                    draft.chmod(path.stat().st_mode)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def _is_torn(tail: bytes) -> bool:
    """A last line without its line break is whole if an editor saved it, and torn if a writer died."""
    try:
        json.loads(tail)
    except ValueError:
        return True
    return False


class Log(Generic[M]):
    """An append-only file of JSON lines, each marked with the format that wrote it.

    git merges two clones' lines in any order, so a reader never goes by their place in the file.
    """

    def __init__(self, path: Path, model: type[M]) -> None:
        self.path = path
        self._model = model
        self._records: dict[bytes, M] = {}
        """A run reads its logs several times."""

    def read(self) -> list[M]:
        with plain_errors(self.path):
            lines = self.path.read_bytes().split(b"\n") if self.path.exists() else [b""]
        if _is_torn(lines[-1]):
            lines.pop()
        known, numbered = self._records, ((n, line) for n, line in enumerate(lines, 1) if line.strip())
        records = [(line, known.get(line) or self._parsed(line, number)) for number, line in numbered]
        self._records = dict(records)
        return [record for _, record in records]

    def _parsed(self, line: bytes, number: int) -> M:
        try:
            fields = json.loads(line)
            if (written := fields.pop("format", FORMAT)) > FORMAT:
                raise newer_format(f"{self.path}, line {number}", written)
            return self._model.model_validate(fields, extra="ignore")
        except (ValueError, ValidationError, AttributeError, TypeError):
            raise WorkspaceError(f"{self.path}, line {number}: not a record; mend or remove it") from None

    def append(self, records: Sequence[M]) -> None:
        """The caller holds the workspace's lock."""
        if not records:
            return
        rows = ({"format": FORMAT, **r.model_dump(mode="json", exclude_none=True)} for r in records)
        with plain_errors(self.path):
            size = self._mend()
            if "order" in self._model.model_fields:
                rows = (row | {"order": order} for order, row in enumerate(list(rows), self._next_order()))
            text = "".join(json.dumps(row) + "\n" for row in rows)
            try:
                with self.path.open("ab") as file:
                    file.write(text.encode())
                    file.flush()
                    os.fsync(file.fileno())
            except OSError:
                with suppress(OSError):
                    os.truncate(self.path, size)
                raise

    def _next_order(self) -> int:
        """Above every line that is here.

        Lines of two clones that had not met are then ordered by the clock.
        """
        last = max(map(int, _ORDER.findall(self.path.read_bytes())), default=0)
        return max(last // LINES_A_COMMIT + 1, int(time.time())) * LINES_A_COMMIT

    def _mend(self) -> int:
        """End the file with a whole line, and give its size."""
        with self.path.open("a+b") as file:
            file.seek(max(0, file.tell() - 1))
            if file.read(1) not in (b"", b"\n"):
                file.seek(0)
                tail = file.read().rpartition(b"\n")[2]
                if _is_torn(tail):
                    file.truncate(file.tell() - len(tail))
                else:
                    file.write(b"\n")
        return self.path.stat().st_size
