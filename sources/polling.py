"""Polling sources of any kind, a batch at a time."""

import os
import re
from collections.abc import Callable, Collection, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from ..facts.address import Secrets
from ..facts.errors import DocumentError
from ..facts.fetch import Visit
from ..facts.limits import Limits
from ..facts.settings import Settings, Source
from .archive import Progress, poll_archive
from .browser import Browser
from .fetching import Fetcher
from .files import files_in, printable, read_file, skipped
from .git import is_remote, poll_git
from .manners import Absences
from .sighting import MAX_POLL_BYTES, Poll, Sighting, listed, missed, seen
from .web import WebPoll


@dataclass(frozen=True)
class Batch:
    """All that polling needs.

    `settings.sources` are the sources to poll, and the mappings go by their ids.
    """

    settings: Settings = field(repr=False)
    visits: Mapping[str, Mapping[str, Visit]] = field(repr=False)
    root: Path
    suffixes: Collection[str]
    secrets: Mapping[str, Secrets] = field(repr=False)
    archives: Mapping[str, Progress]
    absences: Absences


def is_local(source: Source) -> bool:
    """Only the machine that holds the workspace can be expected to have it."""
    return not (source.location.is_web or (source.kind == "git" and is_remote(str(source.location))))


def poll_batch(batch: Batch) -> tuple[list[Poll], Absences]:
    """In order. A batch that has gathered many bytes ends early, and leaves the rest to another."""
    polls: list[Poll] = []
    size, settings = 0, batch.settings
    fetcher = Fetcher(settings.limits, settings.fetch, absences=batch.absences)
    with closing(fetcher), closing(Browser(fetcher)) as browser:
        for source in settings.sources:
            polls.append(_poll_safely(source, batch, fetcher, browser))
            if (size := size + polls[-1].size) > MAX_POLL_BYTES:
                break
    return polls, batch.absences


def _poll_safely(source: Source, batch: Batch, fetcher: Fetcher, browser: Browser) -> Poll:
    """Whatever one server provokes in a library, the others go on, and no message holds a secret."""
    hide = source.location.hiding(batch.secrets[source.id])
    try:
        poll = _poll(source, batch, fetcher, browser, hide)
    except Exception as error:
        cause = error if isinstance(error, DocumentError) else f"unexpected {error!r}"
        poll = Poll([missed(source.origin, cause, batch.visits[source.id].get(source.origin))])
    poll.sightings = [
        replace(each, error=hide(each.error)) if each.error else each for each in poll.sightings
    ]
    return poll


def _poll(
    source: Source, batch: Batch, fetcher: Fetcher, browser: Browser, hide: Callable[[str], str]
) -> Poll:
    visits, secrets = batch.visits[source.id], batch.secrets[source.id]
    if source.kind == "git":
        return poll_git(source, visits.get(source.origin), batch.root, secrets, fetcher)
    if not source.location.is_web:
        return _poll_path(source, visits, batch)
    with fetcher.signed_in(source.location, source.headers, secrets) as address:
        poll = WebPoll(source, visits, fetcher, hide, browser.render if source.browser else None).run(address)
    if source.history and poll.listed is None:
        poll.sightings += poll_archive(source, batch.archives[source.id], visits, fetcher)
    return poll


def _poll_path(source: Source, visits: Mapping[str, Visit], batch: Batch) -> Poll:
    path = batch.root / Path(str(source.location)).expanduser()
    sighting = partial(_file_sighting, visits=visits, limits=batch.settings.limits)
    if not os.path.isdir(path):
        return Poll([sighting(source.origin, path)])
    wanted = re.compile(source.pattern or "", re.IGNORECASE)
    names, others = (
        [*filter(wanted.search, (file.relative_to(path).as_posix() for file in each))]
        for each in files_in(path, batch.suffixes)
    )
    files = {printable(f"{source.origin.rstrip('/')}/{name}"): path / name for name in names}
    sightings = [listed(source.origin), *(sighting(location, file) for location, file in files.items())]
    return Poll(sightings, set(files), skipped(source.origin, others) if others else None)


def _file_sighting(location: str, path: Path, visits: Mapping[str, Visit], limits: Limits) -> Sighting:
    try:
        return seen(location, read_file(path, limits), visits.get(location))
    except DocumentError as error:
        return missed(location, error, visits.get(location))
