"""Reading `specproof.toml`, and adding to it without disturbing what the user wrote."""

import difflib
import re
from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from ..facts.base import Model, digest
from ..facts.errors import ConfigError
from ..facts.limits import Limits
from ..facts.settings import FORMAT, FetchSettings, ModelSettings, NotifySettings, Settings, Source
from ..facts.vocabulary import read_toml
from .files import newer_format

TEMPLATE = f"""\
# The watchlist and settings of a specproof workspace. `specproof add` appends sources.
format = {FORMAT}

# [notify]
# urls = ["json://localhost:8080/hook", "$SLACK_URL"]  # Apprise addresses, or variables that hold one
# heartbeat = "https://monitor.example/ping/specs"  # is asked for after every run that worked

# [fetch]
# contact = "you@example.org"  # goes into the user agent

# [model]  # lets a language model read; the text of your documents is then sent to it
# name = "my-model"
# url = "http://localhost:11434/v1"

# [limits]
# max_megabytes = 100
"""

SECRETS_TEMPLATE = "# The values of the variables in specproof.toml. git ignores this file.\n"

_TABLES: dict[str, type[Model]] = {
    "limits": Limits,
    "fetch": FetchSettings,
    "notify": NotifySettings,
    "model": ModelSettings,
    "sources": Source,
}
_HEADER = re.compile(r"\s*\[\[?\s*([\w-]+)")


def read_settings(path: Path) -> Settings:
    data = read_toml(path)
    if isinstance(written := data.get("format"), int) and written > FORMAT:
        raise newer_format(path, written)
    try:
        return Settings.model_validate(data)
    except ValidationError as error:
        raise _placed(path, error) from None


def settings_text(path: Path) -> str:
    content = path.read_bytes()
    return content.decode("utf-16" if content.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig")


def source_table(source: Source) -> str:
    """Each line bears the table's mark, or git would merge two clones' additions into one table."""
    import tomlkit

    fields = source.model_dump(exclude_defaults=True)
    fields |= {"location": source.location.written} if source.location.written else {}
    label = f"  # {digest(fields)[:6]}"
    lines = [f"[[sources]]{label}"]
    for key, value in fields.items():
        if isinstance(value, dict):
            (table := tomlkit.inline_table()).update(value)
            value = table
        lines.append(f"{key} = {tomlkit.item(value).as_string()}{label}")
    return "\n" + "\n".join(lines) + "\n"


def _placed(path: Path, error: ValidationError) -> ConfigError:
    """The first fault, with its line. A misspelt key comes first, since it explains a missing one."""
    fault = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    keys = fault["loc"]
    cause = fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "extra_forbidden":
        known = list(_TABLES[str(keys[0])].model_fields if len(keys) > 1 else Settings.model_fields)
        close = difflib.get_close_matches(str(keys[-1]), known, 1)
        cause = f"unknown key; did you mean {close[0]}?" if close else f"unknown key; use {', '.join(known)}"
    elif fault["type"] == "tuple_type":
        cause = "write each source under [[sources]]" if keys == ("sources",) else "must be a list"
    line = _line_of(settings_text(path).split("\n"), keys)
    name = ".".join(key for key in keys if isinstance(key, str))
    return ConfigError(f"{path}{f', line {line}' if line else ''}: {name}: {cause}")


def _line_of(lines: Sequence[str], keys: Sequence[int | str]) -> int | None:
    """The line of a key, or else of its table. The TOML parser keeps no places."""
    headers = [n for n, line in enumerate(lines) if (m := _HEADER.match(line)) and m[1] == keys[0]]
    index = keys[1] if len(keys) > 1 and isinstance(keys[1], int) else 0
    start = headers[index] if index < len(headers) else -1
    key = next(key for key in reversed(keys) if isinstance(key, str))
    for number in range(start + 1, len(lines)):
        if _HEADER.match(lines[number]):
            break
        if lines[number].partition("=")[0].strip() == key:
            return number + 1
    return start + 1 or None
