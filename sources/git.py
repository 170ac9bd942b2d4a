"""A file in a git repository, whose commits are its versions."""

import atexit
import hashlib
import os
import re
import signal
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from subprocess import PIPE, Popen, TimeoutExpired
from typing import NamedTuple

from ..facts.address import Secrets
from ..facts.errors import DocumentError
from ..facts.fetch import Visit
from ..facts.settings import Source
from .addresses import web_address
from .connection import Request
from .fetching import Fetcher
from .files import too_large
from .sighting import Poll, Sighting, seen, seen_again

# A redirect could lead to a private address, and a prompt for a password would hang a scheduled run.
_GIT = ("git", "-c", "http.followRedirects=false", "-c", "protocol.ext.allow=never", "--literal-pathspecs")
_ENVIRONMENT = {"GIT_TERMINAL_PROMPT": "0", "GIT_LFS_SKIP_SMUDGE": "0", "LC_ALL": "C"}
_ANOTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_REDIRECTED = re.compile(r"error: 30[12378]\b")
_LFS_POINTER = re.compile(rb"version https://\S+/spec/v1\r?\noid sha256:([0-9a-f]{64})\r?\nsize (\d+)\s*")
_REFERENCES = "/info/refs?service=git-upload-pack"
MOST_RENAMES = 20


class Change(NamedTuple):
    commit: str
    date: str
    blob: str
    status: str

    @property
    def is_addition(self) -> bool:
        return self.status == "A"

    @property
    def is_deletion(self) -> bool:
        return self.status == "D"


def is_remote(location: str) -> bool:
    """As git tells: a colon before the first slash, in `https://host/path` or `user@host:path`."""
    return location.partition("/")[0].find(":") > 1


def poll_git(source: Source, last: Visit | None, root: Path, secrets: Secrets, fetcher: Fetcher) -> Poll:
    """`etag` holds the branch's head at the last visit, and `modified` the file's last commit."""
    place = source.location.revealed(secrets) if source.location.is_web else source.location.written
    try:
        return Poll(_Repository(source, place, root, fetcher).sightings(last))
    except DocumentError as error:
        if not (source.location.is_web and _REDIRECTED.search(str(error))):
            raise
    return Poll(_Repository(source, _moved_to(place, fetcher), root, fetcher).sightings(last))


def _moved_to(address: str, fetcher: Fetcher) -> str:
    """Where the repository's redirects lead, as far as the address guard lets them."""
    url = web_address(address.rstrip("/") + _REFERENCES)
    moved = fetcher.follow(Request(url), obeys_robots=False).url
    is_own_site = moved.netloc == url.netloc and moved.scheme in (url.scheme, "https")
    return str(moved.copy_with(userinfo=url.userinfo if is_own_site else b"")).removesuffix(_REFERENCES)


def _run_git(arguments: Sequence[str | Path], seconds: float, given: bytes = b"") -> bytes:
    """In a session of its own, so that its helpers end with it and ssh finds no terminal to ask at."""
    environment = {k: v for k, v in os.environ.items() if k not in _ANOTHER_REPOSITORY} | _ENVIRONMENT
    try:
        git = Popen(
            [*_GIT, *arguments],
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            env=environment,
            start_new_session=True,
        )
    except FileNotFoundError:
        raise DocumentError("git is not installed") from None
    end = partial(_end_session, git)
    atexit.register(end)
    with git:
        try:
            output, errors = git.communicate(given, timeout=seconds)
        except TimeoutExpired:
            raise DocumentError(f"git took over {seconds:g} seconds (setting fetch.total_seconds)") from None
        finally:
            end()
            atexit.unregister(end)
    if git.returncode:
        lines = errors.decode(errors="replace").splitlines() or [f"status {git.returncode}"]
        cause = next((line for line in lines if line.startswith("fatal: ")), lines[0])
        raise DocumentError(f"git: {cause.removeprefix('fatal: ')}")
    return output


def _end_session(git: Popen[bytes]) -> None:
    if git.poll() is None:
        if hasattr(os, "killpg"):
            os.killpg(git.pid, signal.SIGKILL)
        git.kill()


class _Repository:
    def __init__(self, source: Source, place: str, root: Path, fetcher: Fetcher) -> None:
        self._source, self._limits, self._settings = source, fetcher.limits, fetcher.settings
        self._remote = place if is_remote(place) else None
        self._folder = root / Path(place).expanduser()
        self._branch = source.branch or "HEAD"

    def sightings(self, last: Visit | None) -> list[Sighting]:
        origin, head = self._source.origin, self._head()
        if last and last.sha256 and last.etag == head:
            return [seen_again(origin, last)]
        with self._opened():
            changes = self._history()
            if not changes or changes[-1].is_deletion:
                raise DocumentError(f"the repository has no file {self._source.path}")
            commits = [change.commit for change in changes]
            start = commits.index(last.modified) if last and last.modified in commits else 0
            sightings = []
            for change in (change for change in changes[start:] if not change.is_deletion):
                found = seen(origin, self._content(change.blob), None, etag=head, modified=change.commit)
                sightings.append(replace(found, date=change.date, commit=change.commit))
            return sightings

    def _git(self, *arguments: str | Path, given: bytes = b"") -> bytes:
        """A bare repository is named outright, which the setting `safe.bareRepository` may demand."""
        is_bare = (self._folder / "HEAD").is_file() and (self._folder / "objects").is_dir()
        place = ["-C", str(self._folder), *["--git-dir=."] * is_bare]
        return _run_git([*place, *arguments], self._settings.total_seconds, given)

    def _head(self) -> str:
        if self._remote:
            arguments = ("ls-remote", "--", self._remote, self._branch)
            return _run_git(arguments, self._settings.total_seconds).decode(errors="replace")
        return self._git("rev-parse", "--verify", self._branch).decode().strip()

    @contextmanager
    def _opened(self) -> Iterator[None]:
        if not self._remote:
            yield
            return
        with tempfile.TemporaryDirectory(prefix="specproof-git-") as folder:
            branch = [f"--branch={self._source.branch}"] if self._source.branch else []
            options = ("--quiet", "--bare", "--single-branch", "--filter=blob:none", *branch)
            _run_git(["clone", *options, "--", self._remote, folder], self._settings.total_seconds)
            self._folder = Path(folder)
            yield

    def _history(self) -> list[Change]:
        """Oldest first, through renames both ways.

        git's own `--follow` would take a copy for its original.
        """
        path = self._source.path or ""
        for _ in range(MOST_RENAMES):
            newest = self._changes(path, self._branch, 1)
            renames = self._renames(newest[0].commit) if newest and newest[0].is_deletion else {}
            if path not in renames:
                break
            path = renames[path]
        changes: list[Change] = []
        start = self._branch
        while (room := self._settings.max_commits - len(changes)) > 0:
            found = self._changes(path, start, room)
            for change in found:
                changes.append(change)
                renames = self._renames(change.commit) if change.is_addition else {}
                if earlier := next((old for old, new in renames.items() if new == path), None):
                    path, start = earlier, f"{change.commit}^"
                    break
            else:
                break
        return changes[::-1]

    def _renames(self, commit: str) -> dict[str, str]:
        """Each file's name before the commit, with its name after it."""
        options = ("--first-parent", "-m", "-M", "--diff-filter=R", "--name-status", "--relative", "-z")
        output = self._git("show", *options, "--no-show-signature", "--format=", commit)
        fields = os.fsdecode(output).split("\0")
        return dict(zip(fields[1::3], fields[2::3], strict=False))

    def _changes(self, path: str, start: str, count: int) -> list[Change]:
        """Newest first, along the branch itself: two sides of a merge are not versions of each other."""
        options = ("--first-parent", "-m", "--root", "--raw", "--no-abbrev", "--no-renames", "--no-follow")
        more = ("--no-show-signature", f"--max-count={count}", "--format=%H %cs")
        changes: list[Change] = []
        commit = date = ""
        for line in (
            self._git("log", *options, *more, start, "--", path).decode(errors="replace").splitlines()
        ):
            if line.startswith(":"):
                if changes and changes[-1].commit == commit:
                    raise DocumentError(f"{path} is a folder in the repository; name one file")
                changes.append(Change(commit, date, *line.split()[3:5]))
            elif line:
                commit, date = line.split()
        return changes

    def _content(self, blob: str) -> bytes:
        if int(self._git("cat-file", "-s", blob)) > self._limits.max_bytes:
            raise too_large(self._limits)
        content = self._git("cat-file", "blob", blob)
        if not (pointer := _LFS_POINTER.fullmatch(content)):
            return content
        if int(pointer[2]) > self._limits.max_bytes:
            raise too_large(self._limits)
        try:
            content = self._git("lfs", "smudge", given=content)
        except DocumentError as error:
            raise DocumentError(
                f"the file is in Git LFS, which needs git-lfs and its server ({error})"
            ) from None
        if hashlib.sha256(content).hexdigest() != pointer[1].decode():
            raise DocumentError("the file is in Git LFS, and git-lfs did not give its content")
        return content
