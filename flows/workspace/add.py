"""Putting a source on the watchlist, and filing a saved copy among a source's versions."""

import os
import re
from collections.abc import Sequence
from itertools import chain, count
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from pydantic import ValidationError

from ...facts.errors import DocumentError, UsageError
from ...facts.fetch import Fetch, now
from ...facts.settings import Source, calendar_date, is_address
from ...sources.addresses import web_address
from ...sources.files import printable, read_file
from ...sources.git import is_remote
from ...store import Store
from ..processes.parsing import parse
from .claims import ClaimCache

LONGEST_ID = 48


def find_source(store: Store, source_id: str) -> Source | None:
    return next((source for source in store.settings().sources if source.id == source_id), None)


def add_sources(store: Store, locations: Sequence[str], **fields: str | None) -> list[tuple[Source, bool]]:
    """Each source, and whether it is new. Adding the same thing twice changes nothing."""
    given = {name: value for name, value in fields.items() if value is not None}
    places = [_settled_location(store, location, is_git="path" in given) for location in locations]
    with store.lock():
        watched = {(source.origin, source.pattern): source for source in store.settings().sources}
        # With the id of a source that was removed, a new one would inherit its versions.
        taken = {source.id for source in watched.values()} | {line.source for line in store.fetches.read()}
        outcomes = []
        for place in places:
            source = _validated(
                {"id": _free_id(given.get("path") or place, taken), "location": place, **given}
            )
            kept = watched.setdefault((source.origin, source.pattern), source)
            if any(getattr(kept, name) != value for name, value in given.items() if name != "trust"):
                raise UsageError(f"{place} is watched already, as {kept.id}; change it in specproof.toml")
            if "trust" in given and kept.trust != source.trust:
                store.change_source(kept.id, trust=source.trust)
            taken.add(kept.id)
            outcomes.append((kept, kept is source))
        store.add_sources([source for source, is_new in outcomes if is_new])
    return outcomes


def file_copy(store: Store, path: Path, source_id: str, date: str | None = None, **fields: str | None) -> int:
    """File a copy as a version of a source, which is made if need be. Returns its number of claims."""
    try:
        date = calendar_date(date) if date else None
    except ValueError as error:
        raise UsageError(str(error)) from None
    given = {name: value for name, value in fields.items() if value is not None}
    known = find_source(store, source_id)
    if known and any(getattr(known, name) != value for name, value in given.items()):
        raise UsageError(f"{source_id} exists already; change its {' and '.join(given)} in specproof.toml")
    source = known or _validated({"id": source_id, "kind": "copies", **given})
    location = source.origin if known and known.location else printable(path.name)
    cache = ClaimCache(store)
    try:
        content = read_file(path, cache.limits)
    except DocumentError as error:
        raise DocumentError(f"{path}: {error}") from None
    extraction = parse(content, location, cache.vocabulary, cache.limits)
    if extraction.document.error or not extraction.claims:
        raise DocumentError(f"{path}: {extraction.document.error or 'it gives no claim'}; it was not filed")
    sha256 = store.keep(content)
    cache.add(sha256, location, extraction)
    line = Fetch(
        source=source.id,
        origin=source.origin,
        location=location,
        when=now(),
        outcome="document",
        sha256=sha256,
        date=date,
        copy_of=printable(path.name),
    )
    with store.lock():
        if find_source(store, source_id) is None:
            store.add_sources([source])
        store.fetches.append([line])
    return len(extraction.claims)


def _validated(fields: dict[str, str]) -> Source:
    try:
        return Source.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        option = "".join(f"--{key}: " for key in fault["loc"][:1])
        raise UsageError(option + fault["msg"].removeprefix("Value error, ")) from None


def _settled_location(store: Store, location: str, is_git: bool) -> str:
    """A path inside the workspace moves with it. Any other is made absolute."""
    if is_git and is_remote(location):
        return location
    if "://" in location:
        web_address(location)
        return location
    path = Path(os.path.abspath(Path(location).expanduser()))
    if not location or not path.exists():
        hint = "; an address starts with https://" if re.match(r"[\w-]+(\.[\w-]+)+/|www\.", location) else ""
        raise UsageError(f"{location}: no such file or folder{hint}")
    if printable(str(path)) != str(path):
        raise UsageError(f"{location}: the name is not UTF-8; rename it, or add its folder")
    if path == store.root:
        raise UsageError(f"{location}: this is the workspace itself; put the documents in a folder")
    return (path.relative_to(store.root) if path.is_relative_to(store.root) else path).as_posix()


def _free_id(location: str, taken: set[str]) -> str:
    """The last telling part of the location, numbered if need be."""
    host, path = urlsplit(location)[1:3] if is_address(location) else ("", location)
    parts = [part for part in PurePosixPath(path).parts if part != "/" and not part.startswith("index.")]
    name = PurePosixPath(parts[-1]).stem if parts else host.rpartition("@")[2]
    base = re.sub(r"[^a-z0-9]+", "-", name.lower())[:LONGEST_ID].strip("-") or "source"
    candidates = chain([base], (f"{base}-{number}" for number in count(2)))
    return next(candidate for candidate in candidates if candidate not in taken)
