"""Time in the fetch log. Its order must survive a merge of two clones, and a run with a wrong clock."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from statistics import median_low
from typing import NamedTuple

from ...facts.fetch import TIME, Fetch, now

EARLIEST = "2025"
"""No release is older, so a clock that says less has been reset."""
SKEW = timedelta(hours=1)
"""Two machines may differ by this much, and neither be wrong."""
FEW_RUNS = 3


def in_order(log: Sequence[Fetch]) -> list[Fetch]:
    """Oldest first, with corrected times. The same for every way in which git can merge the lines."""
    lines = [_at(line, when) for line, when in _corrected(log)]
    numbered = sorted(
        (line for line in lines if line.order is not None),
        key=lambda line: (line.when, line.order, line.source, line.location, line.outcome, line.sha256 or ""),
    )
    return [*_rising([line for line in lines if line.order is None]), *numbered]


def _corrected(log: Sequence[Fetch]) -> Iterator[tuple[Fetch, str]]:
    """Each line with its time.

    A correction holds for the lines before it: the time itself will come one day.
    """
    corrections = defaultdict(list)
    for line in (line for line in log if line.outcome == "clock"):
        corrections[line.corrects].append(line)
    for line in (line for line in log if line.outcome != "clock"):
        later = (
            each.when for each in corrections.get(line.when, ()) if (each.order or 0) > (line.order or 0)
        )
        yield line, min([line.when, *later])


def _at(line: Fetch, when: str) -> Fetch:
    return line if when == line.when else line.model_copy(update={"when": when})


def _rising(lines: Sequence[Fetch]) -> list[Fetch]:
    """In format 1 the file's order outranks the clock. A run that is later than the next had a fast one."""
    times = list(dict.fromkeys(line.when for line in lines))
    around = zip([EARLIEST, *times], times, times[1:], strict=False)
    fast = {when: after for before, when, after in around if before <= after < when}
    rising, clock = [], ""
    for line in lines:
        clock = max(clock, fast.get(line.when, line.when))
        rising.append(_at(line, clock))
    return rising


class Stamp(NamedTuple):
    when: str
    """For new lines: no earlier than any line before them."""
    corrections: list[Fetch]
    """To be logged first."""


def stamp(log: Sequence[Fetch], readings: Sequence[str]) -> Stamp:
    """Either our clock or the log's last runs are wrong, if those lie ahead.

    `readings` are our clock's last.
    """
    present, times = now(), {line.when for line in in_order(log)}
    limit = (datetime.fromisoformat(present) + SKEW).strftime(TIME)
    ahead = {when for when in times if when > limit}
    usual = median_low(readings) if len(readings) > 1 else EARLIEST
    if limit < usual or len(ahead) > max(FEW_RUNS, len(times) - len(ahead)):
        return Stamp(max(present, *times, _expected(readings) if limit < usual else usual), [])
    when = max([present, *(times - ahead)])
    wrong = sorted({line.when for line, time in _corrected(log) if time > limit}) if ahead else []
    # The wrong run fell between our last good one and this. Another clone's lines may lie on either side.
    since = max((each for each in readings if each <= when), default=when)
    likeliest = max([_beyond(since, when, -0.5), *(times - ahead)])
    place = {"source": "", "origin": "", "location": "", "when": likeliest, "outcome": "clock"}
    return Stamp(when, [Fetch.model_validate(place | {"corrects": each}) for each in wrong])


def _expected(readings: Sequence[str]) -> str:
    """When this run was due, if the last ones came at a steady pace."""
    if len(readings) < FEW_RUNS:
        return median_low(readings)
    first, second, last = readings[-FEW_RUNS:]
    is_steady = _beyond(first, second, 0.5) <= last <= _beyond(first, second, 2) and first < second
    return _beyond(first, last, 0.5) if is_steady else median_low(readings)


def _beyond(start: str, end: str, share: float) -> str:
    """The end, moved on by a share of the time since the start."""
    one, other = datetime.fromisoformat(start), datetime.fromisoformat(end)
    return (other + (other - one) * share).strftime(TIME)
