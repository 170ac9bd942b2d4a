"""Which of a location's documents are versions, and which are failures that came with status 200."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ...facts.fetch import Fetch
from ...store.claims import MISSING_SNAPSHOT, Summary
from .trails import Entry, Trail

NO_FIGURES = "the document no longer gives any figure (a wall, an error page or a withdrawn product?)"
ERROR_OR_SCRIPTS = "an error page, or scripts that need `add ADDRESS --browser`?"
FEWEST_CAPTURED_FIGURES = 2
"""An archived error page may carry one, in a banner."""

Read = Callable[[Fetch], Summary]


@dataclass(eq=False)
class Screened:
    trail: Trail
    versions: list[Entry] = field(default_factory=list)
    """Oldest first. One whose snapshot is lost stays between its neighbours, which are then not compared."""
    withheld: dict[str | None, str] = field(default_factory=dict)
    """By snapshot, why it is no version until a user accepts it."""
    passed: list[Entry] = field(default_factory=list)
    """The versions, with each time that one was seen again."""


def screen(trail: Trail, read: Read) -> Screened:
    screened = Screened(trail)
    readable = [entry for entry in trail.entries if read(entry.fetch).document.error is None]
    stating = [entry for entry in readable if read(entry.fetch).claims]
    if not stating:
        return Screened(trail, readable[-1:], passed=readable[-1:])
    live = next((entry for entry in stating if not entry.fetch.capture), None)
    reference = read((live or max(stating, key=lambda entry: read(entry.fetch).claims)).fetch)
    known = set(trail.accepted)
    last: Entry | None = None
    for entry in trail.entries:
        fetch, summary = entry.fetch, read(entry.fetch)
        if summary.document.error:
            screened.passed += [entry] if summary.document.error == MISSING_SNAPSHOT else []
            continue
        if last and last.fetch.origin != fetch.origin and _is_another_work(read(last.fetch), summary):
            screened.passed, last = [], None
        if fetch.sha256 in known:
            doubt = None
        elif fetch.capture:
            before = (read(each.fetch) for each in screened.passed[-1:])
            doubt = _capture_doubt(summary, next(before, None), reference)
        else:
            doubt = _doubt(entry, last, read)
        if doubt:
            screened.withheld[fetch.sha256] = doubt
            continue
        known.add(fetch.sha256)
        screened.withheld.pop(fetch.sha256, None)
        screened.passed.append(entry)
        last = last if fetch.is_filed else entry
    screened.versions = distinct(screened.passed, read)
    return screened


def _capture_doubt(capture: Summary, before: Summary | None, reference: Summary) -> str | None:
    """A page may have begun with few figures. Later, it has most of those before it, or of today's."""
    is_related = reference.figures_kept_in(capture) >= min(FEWEST_CAPTURED_FIGURES, reference.figures)
    is_whole = before is None or any(_keeps_most(each, capture) for each in (before, reference))
    return None if is_related and is_whole else "the capture is of another page"


def _keeps_most(before: Summary, after: Summary) -> bool:
    return before.figures_kept_in(after) * 2 >= before.figures


def _doubt(entry: Entry, last: Entry | None, read: Read) -> str | None:
    """A commit, a filed copy and a new address are someone's choice. A site's answer is not."""
    fetch, summary = entry.fetch, read(entry.fetch)
    if not summary.claims:
        return NO_FIGURES
    if last is None or fetch.commit or fetch.copy_of or last.fetch.origin != fetch.origin:
        return None
    before = read(last.fetch)
    if (kept := before.figures_kept_in(summary)) < before.figures and fetch.gap:
        return f"the page gives only {kept} of its {before.figures} figures, and {fetch.gap}"
    if _keeps_most(before, summary):
        return None
    if kept:
        return f"the document gives only {kept} of its {before.figures} figures ({ERROR_OR_SCRIPTS})"
    return f"the document no longer speaks of {before.main_product} (a redirect, or an error page?)"


def _is_another_work(before: Summary, after: Summary) -> bool:
    """A source was given a new location, and what stands there is not what it watched."""
    publishers = {name.casefold() for name in (before.document.publisher, after.document.publisher) if name}
    return bool(after.claims) and (len(publishers) > 1 or not before.figures_kept_in(after))


def distinct(versions: list[Entry], read: Read) -> list[Entry]:
    """Two clones each keep a snapshot of one change, and the first stands for both. No gap ends the list."""
    kept: list[Entry] = []
    firsts: dict[str, Fetch] = {}
    for entry in versions:
        first = firsts.setdefault(shows := read(entry.fetch).shows, entry.fetch)
        if entry.fetch.order is not None:  # A decision of format 1 may cite any of its snapshots.
            if kept and read(kept[-1].fetch).shows == shows:
                continue
            entry = entry._replace(
                fetch=entry.fetch.model_copy(update={"sha256": first.sha256, "charset": first.charset})
            )
        if not kept or kept[-1].fetch.sha256 != entry.fetch.sha256:
            kept.append(entry)
    readable = [index for index, entry in enumerate(kept) if not read(entry.fetch).document.error]
    return kept[readable[0] : readable[-1] + 1] if readable else []
