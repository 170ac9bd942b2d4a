"""Telling, once, that runs cannot work.

It needs neither the logs nor readable settings, nor room on the disk.
"""

import json
import os
import sys
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from ...facts.address import redacted_text
from ...facts.base import digest
from ...facts.errors import SpecproofError, UsageError
from ...reports.inert import plain
from ...store import Store
from ...store.files import replace_file
from .messages import message
from .notifications import recipients_of

Kind = Literal["run", "prefect"]
TITLES = {"run": "runs cannot work", "prefect": "Prefect cannot be used"}
RECOVERIES = {"run": "Runs work again.", "prefect": "Prefect works again."}


def say(line: str) -> None:
    with suppress(OSError):
        print(plain(line), file=sys.stderr, flush=True)


def cause_of(error: BaseException) -> str:
    if os.environ.get("SPECPROOF_DEBUG"):
        traceback.print_exception(error)
    return redacted_text(str(error) if isinstance(error, SpecproofError) else f"unexpected {error!r}")


class Trouble:
    """Its state is in empty files, since each scheduled run is a process of its own."""

    def __init__(self, root: Path, kind: Kind = "run") -> None:
        self._store, self._kind = Store(root), kind
        self._spare = Path(tempfile.gettempdir(), f"specproof-{digest(str(self._store.root))}")

    def tell(self, cause: str, aloud: bool = True) -> None:
        """A message that fails is tried again the next time."""
        if aloud and not self._is_marked("said"):
            self._mark("said")
            say(f"specproof: {cause}")
        text = message(TITLES[self._kind], [cause.replace(str(self._store.root), self._store.root.name)])
        for url in self._urls():
            with suppress(SpecproofError):
                for recipient in recipients_of(url, self._secrets()):
                    if not self._is_marked(recipient.id) and recipient.send(text) is None:
                        self._mark(recipient.id)

    def end(self) -> None:
        if self._is_marked("said"):
            say(RECOVERIES[self._kind])
        for prefix in self._prefixes():
            for mark in prefix.parent.glob(f"{prefix.name}*"):
                mark.unlink(missing_ok=True)
        with suppress(SpecproofError):
            if (urls := list(self._store.settings().notify.urls)) != self._last_urls():
                replace_file(self._store.cache / "notify.json", json.dumps(urls).encode(), is_private=True)

    @contextmanager
    def watching(self, aloud: bool) -> Iterator[None]:
        try:
            yield
        except UsageError:
            raise
        except Exception as error:
            self.tell(cause_of(error), aloud)
            raise

    def _prefixes(self) -> list[Path]:
        """The second serves where the workspace is read-only or gone."""
        return [self._store.cache / f"trouble-{self._kind}-", Path(f"{self._spare}-{self._kind}-")]

    def _is_marked(self, name: str) -> bool:
        return any(os.path.exists(f"{prefix}{name}") for prefix in self._prefixes())

    def _mark(self, name: str) -> None:
        for prefix in self._prefixes():
            with suppress(OSError):
                Path(f"{prefix}{name}").touch()
                return

    def _urls(self) -> list[str]:
        try:
            return list(self._store.settings().notify.urls)
        except SpecproofError:
            return self._last_urls()

    def _last_urls(self) -> list[str]:
        with suppress(OSError, ValueError):
            return list(json.loads((self._store.cache / "notify.json").read_bytes()))
        return []

    def _secrets(self) -> dict[str, str]:
        with suppress(SpecproofError):
            return self._store.secrets()
        return dict(os.environ)
