"""The facts that a draft is set against. Only those of the products that it concerns are loaded."""

import csv
import io
import json
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from ...facts.claim import Subject
from ...facts.errors import ConfigError, DocumentError, UsageError
from ...facts.names import Names
from ...facts.quantity import decimal_text
from ...facts.vocabulary import Vocabulary, config_error
from ...reports.export import ExportedFact
from ...reports.records import USUAL_QUALIFIERS
from ...store import Store
from ...store.files import plain_errors
from ..queries import exported
from ..workspace import analyse

HOW_TO_EXPORT = "write one with `specproof facts --status all -o facts.json`"
CSV_COLUMNS = ("subject", "metric", "value", "unit", "status", *USUAL_QUALIFIERS)
LINKS = ("family", "variant_of", "built_of", "provisional_for")

Record = dict[str, Any]


class Reference(NamedTuple):
    subjects: Sequence[Subject]
    facts_of: Callable[[Collection[str]], list[ExportedFact]]


def of_workspace(store: Store) -> Reference:
    results = analyse.current(store)
    if not results.facts(limit=1).items:
        raise UsageError(f"{store.root}: it holds no fact yet; use `specproof add`, then `specproof run`")
    return Reference(
        results.subjects().items, lambda ids: exported(results, results.facts(subject_id=ids).items)
    )


def of_file(path: Path, vocabulary: Vocabulary) -> Reference:
    """What `facts` wrote as JSON, JSON Lines or CSV."""
    from ...extractors.readers.characters import text_of

    with plain_errors(path):
        content = path.read_bytes()
    names = Names(vocabulary)
    try:
        records, listed = _records(text_of(content).lstrip(), vocabulary, names)
        products = [record["subject_id"] for record in records]
        subjects = [Subject.model_validate(_known(each, Subject)) for each in listed]
        subjects = subjects or list(_subjects(records, vocabulary, names))
    except KeyError as error:
        raise ConfigError(f"{path}: this is no facts file, as it has no {error}; {HOW_TO_EXPORT}") from None
    except (DocumentError, UsageError, ValueError, TypeError, AttributeError, csv.Error) as error:
        cause = str(error).partition("\n")[0]
        raise ConfigError(f"{path}: it cannot be read as facts ({cause}); {HOW_TO_EXPORT}") from None
    if not records:
        raise ConfigError(f"{path}: it holds no fact; {HOW_TO_EXPORT}")

    def facts_of(ids: Collection[str]) -> list[ExportedFact]:
        try:
            return [_fact(record) for id, record in zip(products, records, strict=True) if id in ids]
        except ValidationError as error:
            raise config_error(path, error) from None

    return Reference(subjects, facts_of)


def _records(text: str, vocabulary: Vocabulary, names: Names) -> tuple[list[Record], list[Record]]:
    """The facts, and their products if the file lists them."""
    if not text.startswith("{"):
        return list(_csv_records(text, vocabulary, names)), []
    first, end = json.JSONDecoder().raw_decode(text)
    if "subject_id" in first:
        return [first, *(json.loads(line) for line in text[end:].split("\n") if line.strip())], []
    if "claims" in first:
        raise ValueError("it is the result of a check, whose facts have no quotes")
    return first["facts"], first.get("subjects", [])


def _csv_records(text: str, vocabulary: Vocabulary, names: Names) -> Iterator[Record]:
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    header = [name.strip().lower() for name in next(rows)]
    if missing := [name for name in CSV_COLUMNS if name not in header]:
        raise ValueError(f"it is neither JSON nor a table with the column {missing[0]!r}")
    for row in rows:
        if given := {name: cell.strip() for name, cell in zip(header, row, strict=False) if cell.strip()}:
            try:
                yield _csv_record(given, vocabulary, names)
            except UsageError as error:
                raise ValueError(f"line {rows.line_num}: {error}") from None


def _csv_record(given: dict[str, str], vocabulary: Vocabulary, names: Names) -> Record:
    span = {name: given[name] for name in ("low", "bound", "approximate") if name in given}
    qualifiers = {name: given.get(name, "unknown").lower() for name in (*vocabulary.qualifiers, "per", "of")}
    quantity = vocabulary.quantity(given.get("value", ""), given.get("unit", ""), **span)
    return {
        **given,
        **quantity.quantity_fields(),
        "base_value": decimal_text(quantity.magnitude),
        "subject_id": names.parse(given["subject"]).key,
        "qualifiers": {name: value for name, value in qualifiers.items() if value != "unknown"},
        "verified_by": given["verified_by"].split("; ") if "verified_by" in given else (),
        "claims": (),
    }


def _known(record: Record, model: type[Subject | ExportedFact]) -> Record:
    """A later release may write more fields."""
    return {name: value for name, value in record.items() if name in model.model_fields}


def _fact(record: Record) -> ExportedFact:
    return ExportedFact.model_validate(
        {"base_number": record.get("base_value"), **_known(record, ExportedFact)}
    )


def _subjects(records: Sequence[Record], vocabulary: Vocabulary, names: Names) -> Iterator[Subject]:
    """For a file that does not list its products: with what the catalogue and the facts tell of them."""
    named = {record["subject_id"]: record for record in records}
    systems = {
        r["subject_id"]
        for r in records
        if r["metric"] == "count" and "accelerator" in r["qualifiers"].values()
    }
    for id, record in named.items():
        known = vocabulary.products.get(record["subject"])
        links = {link: names.parse(other).key for link in LINKS if (other := getattr(known, link, None))}
        yield Subject(
            id=id,
            name=record["subject"],
            kind=known.kind if known else "system" if id in systems else "chip",
            **{link: other for link, other in links.items() if other in named},
        )
