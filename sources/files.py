"""Local files and folders."""

import os
import re
import stat
from collections.abc import Collection, Sequence
from pathlib import Path

from ..facts.errors import DocumentError
from ..facts.limits import Limits, over_limit

MOST_NAMED = 20
_LIKELY_DOCUMENTS = (".xls", ".xlsb", ".doc", ".ppt", ".ods", ".odt", ".odp", ".rtf", ".zip")


def too_large(limits: Limits) -> DocumentError:
    return over_limit(f"{limits.max_megabytes:g} MB", "max_megabytes")


def printable(text: str) -> str:
    """A file's name need not be UTF-8; a log's text must be."""
    return text.encode(errors="replace").decode()


def read_file(path: Path, limits: Limits) -> bytes:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise DocumentError("a folder, not a file")
        if status.st_size > limits.max_bytes:
            raise too_large(limits)
        with path.open("rb") as file:
            # A pipe has no size, so it is read up to the limit.
            content = file.read() if status.st_size else file.read(limits.max_bytes + 1)
    except OSError as error:
        raise DocumentError((error.strerror or str(error)).lower()) from None
    if len(content) > limits.max_bytes:
        raise too_large(limits)
    return content


def files_in(folder: Path, suffixes: Collection[str]) -> tuple[list[Path], list[Path]]:
    """The documents below a folder, by name, and its other files.

    Neither list has hidden or lock files, workspaces or saved pages' assets.
    """
    found: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=_refuse):
        stems = {Path(name).stem for name in names}
        folders[:] = [name for name in folders if _holds_documents(Path(parent, name), stems)]
        found += [Path(parent, name) for name in names if not name.startswith((".", "~$"))]
    documents = {path for path in found if path.suffix.lower() in suffixes and not path.is_fifo()}
    return sorted(documents, key=_natural_order), sorted(set(found) - documents)


def _natural_order(path: Path) -> list[list[str | int]]:
    """So that `rev10` follows `rev9`."""
    pieces = (enumerate(re.split(r"([0-9]{1,18})", part)) for part in path.parts)
    return [[int(piece) if index % 2 else piece for index, piece in part] for part in pieces]


def skipped(folder: str, names: Sequence[str]) -> str:
    """Names the files that were not read, those first that are likely to be documents."""
    ranked = sorted(names, key=lambda name: not name.lower().endswith(_LIKELY_DOCUMENTS))
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    has_pictures = any(name.lower().endswith((".png", ".jpg", ".jpeg")) for name in names)
    hint = " (pictures need the extra `ocr`)" if has_pictures else ""
    return printable(f"{folder}: skipped for their type: {', '.join(ranked[:MOST_NAMED])}{more}{hint}")


def _holds_documents(folder: Path, siblings: Collection[str]) -> bool:
    # A browser saves `page.html` with its frames and scripts in `page_files/`.
    is_assets = folder.name.endswith("_files") and folder.name.removesuffix("_files") in siblings
    return not (folder.name.startswith(".") or is_assets or os.path.exists(folder / "specproof.toml"))


def _refuse(error: OSError) -> None:
    raise DocumentError(f"{error.filename}: {(error.strerror or '').lower()}")
