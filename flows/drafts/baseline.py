"""The alarms that a repository has so far, so that only new ones fail its checks."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from pydantic import Field, ValidationError

from ...facts.errors import ConfigError
from ...facts.extraction import DocumentInfo
from ...facts.vocabulary import config_error
from ...reports.data import to_json
from ...reports.drafts.results import Alarm
from ...reports.outputs import Output
from ...store.files import plain_errors, replace_file


class Baseline(Output):
    baseline: dict[str, list[str]] = Field(
        description="The keys of each file's alarms, by its path from here."
    )


def _read(path: Path) -> dict[str, list[str]]:
    with plain_errors(path):
        content = path.read_bytes()
    try:
        return Baseline.model_validate_json(content.decode("utf-8-sig", errors="replace")).baseline
    except ValidationError as error:
        raise config_error(path, error) from None


def _name(location: str, baseline: Path) -> str:
    """The same from any working directory, and on any system."""
    return location if "://" in location else Path(os.path.relpath(location, baseline.parent)).as_posix()


def with_baseline(alarms: Sequence[Alarm], path: Path) -> list[Alarm]:
    """An entry excuses one alarm, so a known mistake that is made once more is new."""
    if not path.exists():
        raise ConfigError(f"{path}: there is no such baseline; write it with --update-baseline")
    known = Counter((name, key) for name, keys in _read(path).items() for key in keys)
    marked = []
    for alarm in alarms:
        entry = (_name(alarm.file, path), alarm.key)
        is_known = not alarm.excused and known[entry] > 0
        known[entry] -= is_known
        marked.append(alarm.model_copy(update={"excused": "baseline"}) if is_known else alarm)
    return marked


def update_baseline(alarms: Sequence[Alarm], documents: Sequence[DocumentInfo], path: Path) -> None:
    """Files that were not checked keep their entries, as long as they exist."""
    checked = {_name(document.location, path) for document in documents if not document.error}
    entries = {
        name: keys
        for name, keys in (_read(path) if path.exists() else {}).items()
        if name not in checked and ("://" in name or (path.parent / name).exists())
    }
    for alarm in (each for each in alarms if not each.excused):
        entries.setdefault(_name(alarm.file, path), []).append(alarm.key)
    baseline = Baseline(baseline={name: sorted(entries[name]) for name in sorted(entries)})
    replace_file(path, to_json(baseline).encode())
