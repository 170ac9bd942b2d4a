"""CSV text to its records."""

import csv
import io
import re
from collections.abc import Iterator

from ....facts.errors import DocumentError


def records(source: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record with the line on which it begins."""
    reader = csv.reader(
        io.StringIO(_without_lone_quotes(source, separator)), delimiter=separator, skipinitialspace=True
    )
    line = 1
    try:
        for record in reader:
            yield line, record
            line = reader.line_num + 1
    except csv.Error as error:
        raise DocumentError(f"line {line} is not valid CSV: {error}") from error


def _without_lone_quotes(source: str, separator: str) -> str:
    """A quote that is never closed would take all later rows into its cell. Alone, it is a ditto mark."""
    edge, inside = rf"[{re.escape(separator)}\n]", r'(?:[^"]++|"")*+'
    end = rf"(?={edge}|\Z)"
    if source.count('"') % 2 == 0 and not re.search(rf'{edge}"{end}', source):
        return source
    closed = rf'{inside}(?<!{re.escape(separator)})"{end}'
    opening = rf'(?<![^{re.escape(separator)}\n]) *+"(?:(?P<ditto>{end}(?!{closed}))|{inside}(?P<close>")?)'

    def mended(cell: re.Match[str]) -> str:
        if cell["ditto"] is not None:
            return "″"
        if not cell["close"] and "\n" in cell[0].rstrip():
            line = source.count("\n", 0, cell.start()) + 1
            raise DocumentError(f"line {line} opens a quote that is never closed")
        return cell[0]

    return re.sub(opening, mended, source)
