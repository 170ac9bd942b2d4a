"""`init`, `add` and `sources`."""

import datetime
from pathlib import Path
from typing import Literal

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
    taken = {name for source in store.settings().sources for name in (source.id, source.location)}
    if fresh := [source for source in starters if taken.isdisjoint((source.id, source.location))]:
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
    workspace: WorkspaceOption = None,
) -> None:
    """Watch an address, a file, a folder, a feed, a sitemap, an index page or a file in git.

    `specproof add FILE --source ID --date DATE` instead files a saved copy among that source's versions.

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
    if source and "://" not in location and not path and not Path(location).is_dir() and (known or date):
        claims = file_copy(
            store, Path(location), source, date, publisher=publisher, trust=trust, series=series
        )
        owner = source if known else f"the new source {source}"
        say(f"Filed {location} ({counted(claims, 'claim')}) as a version of {owner}, dated {date or 'now'}")
        return
    fields = {"kind": kind, "pattern": pattern, "path": path, "branch": branch, "date": date}
    fields |= {"id": source, "publisher": publisher, "trust": trust, "series": series}
    for added, is_new in add_sources(store, (location, *more), **fields):
        trusted = f" (trust: {trust})" if trust else ""
        say(f"{'Added' if is_new else 'Already watching'} {added.id}: {added.origin}{trusted}")


def sources(
    *,
    format: FormatOption[Literal["table", "json", "csv", "markdown"]] = None,
    output: OutputOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Show each source's health: its last good fetch, its claims and its error."""
    from ..flows.workspace import analyse
    from ..reports.outputs import SourcesResult
    from ..reports.tables import Rows
    from ..store import Store

    chosen = chosen_format(format, output, ("table", "json", "csv", "markdown"))
    store = Store.open(workspace)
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
