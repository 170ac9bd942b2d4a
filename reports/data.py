"""JSON, JSON Lines and CSV."""

import csv
import io
from collections.abc import Iterable, Sequence

from pydantic import BaseModel

from .inert import spreadsheet


def to_json(model: BaseModel, indent: int | None = 2) -> str:
    """In ASCII, since JSON itself escapes only the first 32 control characters, and terminals obey more."""
    return model.model_dump_json(indent=indent, ensure_ascii=True).replace("\x7f", "\\u007f") + "\n"


def to_json_lines(models: Iterable[BaseModel]) -> str:
    return "".join(to_json(model, indent=None) for model in models)


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """None is an empty cell."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(spreadsheet, header))
    writer.writerows(["" if cell is None else spreadsheet(str(cell)) for cell in row] for row in rows)
    return text.getvalue()


def number_cell(digits: str | None) -> str | None:
    """One integer past 64 bits makes pandas read its whole column as text. With a point, it is a float."""
    return f"{digits}.0" if digits and "." not in digits and abs(int(digits)) >= 2**63 else digits
