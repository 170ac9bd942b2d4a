"""Putting a source on the watchlist, filing a saved copy, and accepting a version that was withheld."""

import hashlib
import os
import re
from collections.abc import Mapping, Sequence
from itertools import chain, count
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from pydantic import ValidationError

from ...facts.address import Address, Secrets, is_address, variable_name, variables_in
from ...facts.errors import DocumentError, UsageError
from ...facts.fetch import Fetch
from ...facts.settings import Source, calendar_date
from ...sources.addresses import web_address
from ...sources.files import printable, read_file
from ...sources.git import is_remote
from ...store import Store
from ..model.workspace import claim_cache
from .clock import stamp
from .health import fault_of
from .series import screened
from .trails import removals

LONGEST_ID = 48
CHANGEABLE = ("trust", "browser", "history", "model")
"""What `add` may set on a source that is watched already."""
PLAIN_HEADERS = ("accept", "accept-language", "referer", "user-agent")


def find_source(store: Store, source_id: str) -> Source | None:
    return next((source for source in store.settings().sources if source.id == source_id), None)


def add_sources(store: Store, locations: Sequence[str], **fields: object) -> list[tuple[Source, bool]]:
    """Each source, and whether it is new. Adding the same thing twice changes nothing."""
    given = {name: value for name, value in fields.items() if value or name == "model"}
    places = [_settled_location(store, location, is_git="path" in given) for location in locations]
    with store.lock():
        sources, log, secrets = store.settings().sources, store.fetches.read(), store.secrets()
        watched = {_identity(source, store, secrets): source for source in sources}
        taken = {source.id for source in sources} | {line.source for line in log}
        outcomes = []
        for place in places:
            name = _free_id(str(given.get("path") or Address(place)), taken)
            source = _validated({"id": name, "location": place, **given})
            if kept := watched.get(identity := _identity(source, store, secrets)):
                outcomes.append((_changed(store, kept, source, given), False))
            else:
                watched[identity] = _without_secrets(store, source)
                outcomes.append((watched[identity], True))
                taken.add(source.id)
        _log(store, [])
        store.add_sources([source for source, is_new in outcomes if is_new])
    return outcomes


def _identity(source: Source, store: Store, secrets: Secrets) -> tuple[object, ...]:
    """The same with a secret or with its variable, and for a relative or an absolute path."""
    place = source.location.written
    if source.location.is_web or is_remote(place):
        is_known = all(name in secrets for name in variables_in(place))
        written, values = Address(source.location.revealed(secrets) if is_known else place).separated("")
        return written, *values.values(), source.path, source.pattern
    return (
        os.path.realpath(store.root / Path(place).expanduser()) if place else source.id,
        source.path,
        source.pattern,
    )


def _changed(store: Store, kept: Source, wanted: Source, given: Mapping[str, object]) -> Source:
    changes = {name: getattr(wanted, name) for name in given if getattr(kept, name) != getattr(wanted, name)}
    if "headers" in changes and kept.headers.keys() == wanted.headers.keys():
        secrets = store.secrets()
        held = {name: secrets.get(value.removeprefix("$"), value) for name, value in kept.headers.items()}
        changes = {name: value for name, value in changes.items() if value != held}
    if any(name not in CHANGEABLE for name in changes):
        raise UsageError(f"{kept.location} is watched already, as {kept.id}; change it in specproof.toml")
    changed = _validated(dict(kept) | changes)
    if changes:
        store.change_source(kept.id, **changes)
    return changed


def _without_secrets(store: Store, source: Source) -> Source:
    """They go to `secrets.toml`, since `specproof.toml` is meant for git."""
    held = store.secrets()
    prefixes = chain([source.id], (f"{source.id}_{number}" for number in count(2)))
    prefix = next(
        p for p in prefixes if not any(name.startswith(variable_name(p, "") + "_") for name in held)
    )
    location, secrets = source.location.separated(prefix)
    headers = dict(source.headers)
    for name, value in source.headers.items():
        if name.lower() not in PLAIN_HEADERS and not variables_in(value):
            secrets[variable_name(prefix, name)] = value
            headers[name] = f"${variable_name(prefix, name)}"
    if secrets:
        store.add_secrets(secrets)
    return source.model_copy(update={"location": location, "headers": headers})


def _log(store: Store, lines: Sequence[Fetch]) -> None:
    """These lines with the time, after those that a changed watchlist or a wrong clock calls for."""
    with store.lock():
        log = store.fetches.read()
        when, corrections = stamp(log, store.visits().clock)
        dated = (line.model_copy(update={"when": when}) for line in lines)
        store.fetches.append([*corrections, *removals(store.settings().sources, log, when), *dated])


def file_copy(store: Store, path: Path, source_id: str, date: str | None = None, **fields: object) -> int:
    """File a copy as a version of a source, which is made if need be. Returns its number of claims."""
    try:
        date = calendar_date(date) if date else None
    except ValueError as error:
        raise UsageError(str(error)) from None
    given = {name: value for name, value in fields.items() if value is not None}
    known = find_source(store, source_id)
    if known and any(getattr(known, name) != value for name, value in given.items()):
        raise UsageError(f"{source_id} exists already; change its {' and '.join(given)} in specproof.toml")
    source, claims = known or _validated({"id": source_id, "kind": "copies", **given}), claim_cache(store)
    try:
        content = read_file(path, claims.limits)
    except DocumentError as error:
        raise DocumentError(f"{path}: {error}") from None
    line = Fetch(
        source=source.id,
        origin=source.origin,
        location=source.origin if source.location.written else printable(path.name),
        when="",
        outcome="document",
        sha256=hashlib.sha256(content).hexdigest(),
        date=date,
        copy_of=printable(path.name),
    )
    claims.prepare([line], {line.sha256: content}, retry=True)
    if not ((summary := claims.summary(line)).claims or summary.open_parts):
        raise DocumentError(f"{path}: {summary.document.error or 'it gives no claim'}; it was not filed")
    store.keep(content)
    with store.lock():
        if find_source(store, source_id) is None:
            _log(store, [])
            store.add_sources([source])
        _log(store, [line])
    return summary.claims


def accept(store: Store, source_id: str) -> list[str]:
    """Take a source's withheld versions as real, and its lost snapshots as gone. Returns their locations."""
    if (source := find_source(store, source_id)) is None:
        raise UsageError(f"there is no source {Address(source_id)}; `specproof sources` lists them")
    claims, lines = claim_cache(store), list[Fetch]()
    for document in screened(store, claims)[source.id]:
        fault = fault_of(document, claims.summary, store.holds)
        place = {
            "source": source.id,
            "origin": source.origin,
            "location": document.trail.location,
            "when": "",
        }
        for sha256 in fault.acceptable if fault else ():
            lines.append(Fetch.model_validate(place | {"outcome": "accepted", "sha256": sha256}))
    if not lines:
        raise UsageError(f"{source.id} has no version that is withheld or lost")
    _log(store, lines)
    return list(dict.fromkeys(line.location for line in lines))


def _validated(fields: Mapping[str, object]) -> Source:
    try:
        return Source.model_validate(dict(fields))
    except ValidationError as error:
        fault = error.errors()[0]
        option = "".join(f"--{key}: " for key in fault["loc"][:1])
        raise UsageError(option + fault["msg"].removeprefix("Value error, ")) from None


def _settled_location(store: Store, location: str, is_git: bool) -> str:
    """A path counts from the workspace, so that both can move, unless they share only the disk."""
    if (is_git and is_remote(location)) or (is_address(location) and "://" not in location):
        return location
    if "://" in location:
        web_address(Address(location).revealed(dict.fromkeys(variables_in(location), "0")))
        return location
    path = Path(os.path.abspath(Path(location).expanduser()))
    if not location or not path.exists():
        is_web = re.match(r"(?:[^/@]+@)?(?:[\w-]+(\.[\w-]+)+(?::\d+)?/|www\.)", location)
        shown = str(Address(f"https://{location}")).removeprefix("https://") if is_web else location
        raise UsageError(
            f"{shown}: no such file or folder{'; an address starts with https://' if is_web else ''}"
        )
    if printable(str(path)) != str(path):
        raise UsageError(f"{location}: the name is not UTF-8; rename it, or add its folder")
    if path.resolve() == store.root.resolve():
        raise UsageError(f"{location}: this is the workspace itself; put the documents in a folder")
    if path.is_relative_to(store.root):
        return path.relative_to(store.root).as_posix()
    real, root = path.parent.resolve() / path.name, store.root.resolve()
    return Path(os.path.relpath(real, root) if real.parts[:2] == root.parts[:2] else path).as_posix()


def _free_id(location: str, taken: set[str]) -> str:
    """The last telling part of the location, numbered if need be."""
    host, path = urlsplit(location)[1:3] if is_address(location) else ("", location)
    parts = [part for part in PurePosixPath(path).parts if part != "/" and not part.startswith("index.")]
    name = PurePosixPath(parts[-1]).stem if parts else host.rpartition("@")[2]
    base = re.sub(r"[^a-z0-9]+", "-", name.lower())[:LONGEST_ID].strip("-") or "source"
    candidates = chain([base], (f"{base}-{number}" for number in count(2)))
    return next(candidate for candidate in candidates if candidate not in taken)
