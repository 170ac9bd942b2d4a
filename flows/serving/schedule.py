"""When `watch` runs, as the user writes it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from cronsim import CronSim, CronSimError

from ...facts.errors import UsageError
from ...store import Store

SHORTEST_INTERVAL = timedelta(seconds=1)
LONGEST_INTERVAL = timedelta(days=366)
_UNITS = {
    **dict.fromkeys(("s", "sec", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hr", "hour", "hours"), 3600),
    **dict.fromkeys(("d", "day", "days"), 86400),
    **dict.fromkeys(("w", "week", "weeks"), 604800),
}
_PART = re.compile(r"([0-9]{1,6}(?:\.[0-9]{1,6})?) ?([a-z]{1,7}) ?")


@dataclass(frozen=True)
class Schedule:
    """One of the two."""

    every: str | None
    cron: str | None

    def __post_init__(self) -> None:
        if self.cron is None:
            _interval(self.every or "")
        else:
            _check_cron(self.cron)

    @property
    def interval(self) -> timedelta | None:
        return _interval(self.every) if self.every else None

    @property
    def text(self) -> str:
        return f"at {self.cron} (UTC)" if self.cron else f"every {self.every}"


def next_run(schedule: Schedule, after: datetime) -> datetime:
    return after + schedule.interval if schedule.interval else next(CronSim(schedule.cron or "", after))


def _interval(text: str) -> timedelta:
    """Such as `6h`, `90 minutes` or `1h30m`."""
    words = text.strip().lower()
    parts = _PART.findall(words)
    if not parts or _PART.sub("", words) or any(unit not in _UNITS for _, unit in parts):
        raise UsageError(f"--every: {text!r} is not a length of time; write it like 30m, 6h or 1d")
    length = timedelta(seconds=sum(float(number) * _UNITS[unit] for number, unit in parts))
    if not SHORTEST_INTERVAL <= length <= LONGEST_INTERVAL:
        raise UsageError(f"--every: {text} is not between a second and a year")
    return length


def _check_cron(text: str) -> None:
    try:
        if len(text.split()) != 5:
            raise CronSimError("it needs five fields")
        next(CronSim(text, datetime.now()))
    except (CronSimError, StopIteration) as error:
        raise UsageError(
            f"--cron: {text!r}: {error or 'it never comes'}; write it like '0 */6 * * *'"
        ) from None


@contextmanager
def only_watch(store: Store) -> Iterator[None]:
    """Two would share one deployment, and the first to stop would pause the other's schedule."""

    def refuse() -> None:
        raise UsageError(f"{store.root}: another `specproof watch` is running here")

    with store.lock("watch", if_busy=refuse):
        yield
