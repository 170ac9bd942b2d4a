"""Polling sources of any kind, a batch at a time."""

import os
import re
from collections.abc import Collection, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from ..facts.errors import DocumentError
from ..facts.fetch import Visit
from ..facts.limits import Limits
from ..facts.settings import Settings, Source, is_address
from .fetching import Fetcher
from .files import files_in, printable, read_file, skipped
from .git import is_remote, poll_git
from .sighting import Poll, Sighting, listed, missed, seen
from .web import MAX_POLL_BYTES, poll_address


@dataclass(frozen=True)
class Batch:
    """All that polling needs. `settings.sources` are the sources to poll."""

    settings: Settings
    visits: Mapping[str, Mapping[str, Visit]]
    root: Path
    suffixes: Collection[str]


def is_local(source: Source) -> bool:
    """Only the machine that holds the workspace can be expected to have it."""
    return not (is_remote if source.kind == "git" else is_address)(source.location)


def poll_batch(batch: Batch) -> list[Poll]:
    """In order. A batch that has gathered many bytes ends early, and leaves the rest to another."""
    polls: list[Poll] = []
    size = 0
    with closing(Fetcher(batch.settings.limits, batch.settings.fetch)) as fetcher:
        for source in batch.settings.sources:
            try:
                polls.append(_poll(source, batch, fetcher))
            except Exception as error:  # Whatever one server provokes in a library, the others go on.
                last = batch.visits.get(source.id, {}).get(source.origin)
                polls.append(Poll([missed(source.origin, f"unexpected {error!r}", last)]))
            if (size := size + polls[-1].size) > MAX_POLL_BYTES:
                break
    return polls


def _poll(source: Source, batch: Batch, fetcher: Fetcher) -> Poll:
    visits = batch.visits.get(source.id, {})
    if source.kind == "git":
        return poll_git(source, visits.get(source.origin), batch.root, batch.settings)
    if is_address(source.location):
        return poll_address(source, visits, fetcher)
    path = batch.root / Path(source.location).expanduser()
    if not os.path.isdir(path):
        return Poll([_file_sighting(source.origin, path, visits, fetcher.limits)])
    try:
        found = files_in(path, batch.suffixes)
    except DocumentError as error:
        return Poll([missed(source.origin, error, visits.get(source.origin))])
    wanted = re.compile(source.pattern or "", re.IGNORECASE)
    names, others = (
        [*filter(wanted.search, (file.relative_to(path).as_posix() for file in each))] for each in found
    )
    files = {printable(f"{source.origin.rstrip('/')}/{name}"): path / name for name in names}
    sightings = [_file_sighting(location, file, visits, fetcher.limits) for location, file in files.items()]
    return Poll(
        [listed(source.origin), *sightings], set(files), skipped(source.origin, others) if others else None
    )


def _file_sighting(location: str, path: Path, visits: Mapping[str, Visit], limits: Limits) -> Sighting:
    try:
        return seen(location, read_file(path, limits), visits.get(location))
    except DocumentError as error:
        return missed(location, error, visits.get(location))
