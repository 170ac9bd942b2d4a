"""`init`, `add` and `sources`."""

import datetime
import re
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from ..facts.errors import UsageError
from .options import FormatOption, OutputOption, WorkspaceOption, chosen_format
from .output import emit, say


def init(*, vendors: str = "", workspace: WorkspaceOption = None) -> None:
    """Make a workspace. Nothing is fetched until `run` or `watch`.

    Parameters
    ----------
    vendors
        Start with these vendors' pages and feeds, separated by commas. A wrong name lists the choices.
    """
    from ..sources.starters import starter_sources
    from ..store import Store, workspace_path

    starters = starter_sources(vendors.split(","))
    existed = (workspace_path(workspace) / "specproof.toml").exists()
    store = Store.create(workspace)
    say(f"{store.root} is a workspace already." if existed else f"Made a workspace in {store.root}")
    taken = {name for source in store.settings().sources for name in (source.id, source.origin)}
    if fresh := [source for source in starters if taken.isdisjoint((source.id, source.origin))]:
        store.add_sources(fresh)
        say(f"Added {len(fresh)} sources. Some vendors forbid automated clients: check their terms first.")
    say("Next: specproof run" if taken or fresh else "Next: specproof add ADDRESS, FILE or FOLDER")


def add(
    location: str,
    /,
    *more: str,
    source: str | None = None,
    date: str | None = None,
    kind: Literal["feed", "sitemap", "index", "git"] | None = None,
    pattern: str | None = None,
    path: str | None = None,
    branch: str | None = None,
    publisher: str | None = None,
    trust: Literal["full", "less", "none"] | None = None,
    series: str | None = None,
    header: Annotated[Sequence[str], Parameter(show_default=False)] = (),
    browser: bool = False,
    history: bool = False,
    no_model: bool = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Watch an address, a file, a folder, a feed, a sitemap, an index page or a file in git.

    `specproof add FILE --source ID --date DATE` instead files a saved copy among that source's versions.
    A password or token in an address or header goes to `secrets.toml`, which git ignores.

    Parameters
    ----------
    location
        An address, a file, a folder or a git repository.
    more
        More of them.
    source
        The source's id. With a file and an id in use, or a file and `--date`, the file is a saved copy.
    date
        When it was published or saved: YYYY, YYYY-MM or YYYY-MM-DD.
    kind
        Default: what the content shows.
    pattern
        A regular expression that picks links by address or title, or a folder's files by name.
    path
        The file in a git repository.
    branch
        The branch of a git repository.
    publisher
        Who publishes it. Default: what the document, its address or its name shows.
    trust
        How far its figures count. Give it again for a source that is watched already to change it.
    series
        Sources with the same series are editions of one document.
    header
        Such as `'Authorization: Bearer $TOKEN'`, for the source's own site. It can be given several times.
    browser
        Read the page as its scripts draw it, in Chromium. It needs the extra `browser`.
    history
        Have the next run file the address's earlier versions from a web archive.
    no_model
        Never send its text to the workspace's language model.
    """
    from ..flows.workspace.add import add_sources, file_copy, find_source
    from ..reports.wording import counted
    from ..store import Store

    store = Store.open(workspace)
    if source and more:
        raise UsageError("--source takes one location at a time")
    if date and date[:1].isdigit() and date > str(datetime.date.today() + datetime.timedelta(days=1)):
        raise UsageError(f"--date: {date} is in the future")
    known = find_source(store, source) if source else None
    private = {"model": False} if no_model else {}
    if source and "://" not in location and not path and not Path(location).is_dir() and (known or date):
        claims = file_copy(
            store, Path(location), source, date, publisher=publisher, trust=trust, series=series, **private
        )
        owner = source if known else f"the new source {source}"
        say(f"Filed {location} ({counted(claims, 'claim')}) as a version of {owner}, dated {date or 'now'}")
        return
    if browser and not find_spec("playwright"):
        raise UsageError('--browser needs an extra: in the clone, pip install ".[browser]"')
    fields: dict[str, object] = {
        "kind": kind,
        "pattern": pattern,
        "path": path,
        "branch": branch,
        "date": date,
    }
    fields |= {"id": source, "publisher": publisher, "trust": trust, "series": series}
    fields |= {"headers": dict(map(_header, header)), "browser": browser, "history": history, **private}
    for added, is_new in add_sources(store, (location, *more), **fields):
        trusted = f" (trust: {trust})" if trust else ""
        say(f"{'Added' if is_new else 'Already watching'} {added.id}: {added.origin}{trusted}")


def _header(text: str) -> tuple[str, str]:
    if not (match := re.fullmatch(r"\s*([\w-]+)\s*:\s*([!-~][ -~]*?)\s*", text, re.ASCII)):
        raise UsageError("--header: write it like 'Name: value', in ASCII")
    return match[1], match[2]


def sources(
    *,
    accept: str | None = None,
    format: FormatOption[Literal["table", "json", "csv", "markdown"]] = None,
    output: OutputOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Show each source's health: its last good fetch, its claims and its error.

    Parameters
    ----------
    accept
        A source's id. Take its withheld version as real, and give up its lost snapshots.
    """
    from ..flows.workspace import add as adding
    from ..flows.workspace import analyse
    from ..reports.outputs import SourcesResult
    from ..reports.tables import Rows
    from ..store import Store

    chosen = chosen_format(format, output, ("table", "json", "csv", "markdown"))
    store = Store.open(workspace)
    for location in adding.accept(store, accept) if accept else ():
        say(f"Accepted {location}")
    analyse.current(store)
    health = store.health()
    if not health:
        say("The watchlist is empty. Next: specproof add ADDRESS, FILE or FOLDER")
    columns = (
        "id",
        "location",
        "status",
        "last_good",
        "failing_since",
        "documents",
        "versions",
        "claims",
        "error",
        "trust",
    )
    header = ("Source", "Status", "Trust", "Last good fetch", "Versions", "Claims", "Location")
    brief = [
        Rows(
            header,
            [
                (h.id, h.status, h.trust, h.last_good or "never", h.versions, h.claims, h.location)
                for h in health
            ],
        ),
        Rows(("Needs attention", "Error"), [(h.id, h.error) for h in health if h.needs_attention]),
    ]
    full = Rows(columns, [[getattr(row, column) for column in columns] for row in health])
    emit(chosen, output, SourcesResult(sources=health), health, lambda: brief, lambda: full)
