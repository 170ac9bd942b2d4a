"""The options that several commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from cyclopts import Parameter

from ..facts.errors import UsageError

WorkspaceOption = Annotated[
    Path | None,
    Parameter(
        name=("--workspace", "-w"),
        help="The workspace's folder. Default: `$SPECPROOF_WORKSPACE`, or else `./specproof-workspace`.",
    ),
]

OutputOption = Annotated[
    Path | None, Parameter(name=("--output", "-o"), help="Write to this file, not to standard output.")
]

ModelOption = Annotated[
    str | None,
    Parameter(
        help="Let this language model read too. The text is sent to it, and a workspace's cache keeps its "
        "answers. Its key, if it needs one, is `$SPECPROOF_MODEL_KEY`."
    ),
]

ModelUrlOption = Annotated[
    str | None,
    Parameter(help="The address of the model's OpenAI-compatible API. Default: the workspace's `model.url`."),
]

SubjectOption = Annotated[
    Sequence[str], Parameter(help="Only this product: never its family or its variants.", show_default=False)
]

AnyFormat = Literal["table", "json", "jsonl", "csv", "markdown", "html"]

_Choice = TypeVar("_Choice")

FormatOption = Annotated[
    _Choice | None,
    Parameter(name=("--format", "-f"), help="Default: what the name of `--output` implies, or else table."),
]

SUFFIX_FORMATS = {
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "csv",
    ".sarif": "sarif",
    ".md": "markdown",
    ".html": "html",
    ".htm": "html",
    **{f".{name}": name for name in ("pdf", "xlsx", "xls", "ods", "docx", "parquet")},  # Never written.
}


def chosen_format(given: str | None, output: Path | None, allowed: tuple[str, ...]) -> str:
    """`-o facts.csv` needs no `--format csv`."""
    chosen = given or SUFFIX_FORMATS.get(output.suffix.lower() if output else "", "table")
    if chosen not in allowed:
        raise UsageError(f"{output}: this command cannot write {chosen}; give --format {'|'.join(allowed)}")
    return chosen
