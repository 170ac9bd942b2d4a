"""A document that has left one location and turned up at another keeps its history."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...facts.address import is_address
from ...facts.fetch import Fetch
from ...store.claims import Summary
from ...store.files import LINES_A_COMMIT
from .screening import Read, Screened
from .trails import Entry, Trail

NO_FILE = "no such file"


def with_renames(documents: Sequence[Screened], read: Read) -> list[list[Screened]]:
    """Each document under all the locations that it has had, its present one last."""
    gone = [each for each in documents if _is_gone(each.trail)]
    alike: dict[object, dict[Screened, None]] = defaultdict(dict)
    for document in documents if gone else ():
        for key in (key for entry in document.versions for key in _likenesses(document, entry, read)):
            alike[key][document] = None
    earlier: dict[Screened, Screened] = {}
    for old in sorted(gone, key=lambda each: _last(each).line):
        candidates = (new for key in _likenesses(old, old.versions[-1], read) for new in alike[key])
        fitting = (new for new in candidates if new not in earlier and _continues(old, new, read))
        if successor := min(fitting, key=lambda each: _last(each).line, default=None):
            earlier[successor] = old
    replaced = set(earlier.values())
    return [list(_with_earlier(each, earlier))[::-1] for each in documents if each not in replaced]


def _with_earlier(document: Screened | None, earlier: dict[Screened, Screened]) -> Iterator[Screened]:
    while document:
        yield document
        document = earlier.get(document)


def _is_gone(trail: Trail) -> bool:
    last = trail.attempts[-1] if trail.attempts else None
    return bool(last and (last.outcome == "delisted" or (last.error or "").startswith(NO_FILE)))


def _last(document: Screened) -> Entry:
    """The last time that it turned up, changed or not."""
    return document.trail.fetched or document.versions[-1]


def _likenesses(document: Screened, entry: Entry, read: Read) -> Iterator[object]:
    """The same claims, the same title, or the same address but for its query."""
    trail, summary = document.trail, read(entry.fetch)
    scope = trail.source.id if is_address(trail.location) else None
    if summary.claims:
        yield scope, "says", summary.says
        yield scope, "page", trail.location.partition("?")[0]
        yield from [(scope, "title", summary.document.title)] if summary.document.title else ()


def _continues(old: Screened, new: Screened, read: Read) -> bool:
    """It came after the old one's last change, and is about the same.

    Two that differed side by side are two.
    """
    left, arrived = _last(old), _last(new)
    if arrived.line <= left.line:
        return False
    later = (entry for entry in new.trail.entries if entry.line > left.line and read(entry.fetch).claims)
    first = next(later, arrived)
    was, now = read(old.versions[-1].fetch), read(first.fetch)
    before = [fetch for fetch in new.trail.attempts if _run(fetch) <= _run(left.fetch)]
    has_coexisted = bool(before) and before[-1].outcome == "document"
    return was.says == now.says or (not has_coexisted and _overlap(was, now))


def _run(fetch: Fetch) -> tuple[str, int]:
    """The lines of one commit share their time, and the leading digits of their order."""
    return fetch.when, (fetch.order or 0) // LINES_A_COMMIT


def _overlap(one: Summary, other: Summary) -> bool:
    return len(one.topics & other.topics) * 2 >= max(len(one.topics), len(other.topics))
