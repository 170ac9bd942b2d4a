"""CSV text to its records."""

import csv
import io
from collections.abc import Iterator

from ....facts.errors import DocumentError


def records(source: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record with the line on which it begins."""
    reader = csv.reader(io.StringIO(source), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for record in reader:
            yield line, record
            line = reader.line_num + 1
    except csv.Error as error:
        raise DocumentError(f"line {line} is not valid CSV: {error}") from error
