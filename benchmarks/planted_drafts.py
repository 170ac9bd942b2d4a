"""Checks an article, a slide deck and a spreadsheet with planted errors against the corpus's facts.

    python benchmarks/planted_drafts.py [--corpus ../shared/corpus] [--workspace DIR] [--verbose]

In the files of `drafts/`, a figure in braces is right by the vendors' documents; one after `!` is planted.
"""

import argparse
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

import openpyxl
import pptx
from pptx.util import Inches

import specproof
from specproof.flows.run import run_once
from specproof.flows.workspace.add import add_sources
from specproof.store import Store

HERE = Path(__file__).parent
LEAST_FOUND = 0.9
MARKED = re.compile(r"\{(!?)(([0-9.,]+)[^{}]*)\}")


def cells(lines: list[str]) -> list[list[str]]:
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if re.match(r"\|(?!-)", line)]


def write_deck(text: str, path: Path) -> None:
    deck = pptx.Presentation()
    for title, *lines in (part.splitlines() for part in re.split("^# ", text, flags=re.MULTILINE)[1:]):
        rows = cells(lines)
        slide = deck.slides.add_slide(deck.slide_layouts[5 if rows else 1])
        slide.shapes.title.text = title
        if rows:
            table = slide.shapes.add_table(len(rows), len(rows[0]), *map(Inches, (0.5, 2, 9, 3))).table
            for cell, content in zip(table.iter_cells(), (c for row in rows for c in row), strict=True):
                cell.text = content
        else:
            slide.placeholders[1].text = "\n".join(line[2:] for line in lines if line)
    deck.save(str(path))


def write_sheet(text: str, path: Path) -> None:
    book = openpyxl.Workbook()
    for row in cells(text.splitlines()):
        book.worksheets[0].append([float(cell) if cell[:1].isdigit() else cell or None for cell in row])
    book.save(path)


WRITERS = {
    "article.md": lambda text, path: path.write_text(text),
    "deck.pptx": write_deck,
    "sheet.xlsx": write_sheet,
}


def outcomes(name: str, folder: Path, workspace: Path) -> Iterator[tuple[bool, str, str]]:
    """For each figure: whether it is planted, its verdict, and why. An alarm on anything else counts too."""
    marked = (HERE / "drafts" / name).with_suffix(".md").read_text()
    WRITERS[name](MARKED.sub(r"\2", marked), folder / name)
    result = specproof.check(folder / name, against=workspace)
    figures = MARKED.findall(marked)
    values = [digits.replace(",", "") for _, _, digits in figures], [v.value for v in result.verdicts]
    blocks = SequenceMatcher(None, *values, autojunk=False).get_matching_blocks()
    paired = {ours + n: result.verdicts[theirs + n] for ours, theirs, size in blocks for n in range(size)}
    for number, (is_planted, text, _) in enumerate(figures):
        if verdict := paired.get(number):
            why = f"{verdict.summary}. {verdict.cause or verdict.reason or ''}"
            yield bool(is_planted), verdict.verdict, why
        else:
            yield bool(is_planted), "unseen", text
    yield from (
        (False, v.verdict, v.summary) for v in result.verdicts if v.is_alarm and v not in paired.values()
    )
    planted = {paired[n].evidence.position for n in paired if figures[n][0]}
    for finding in (f for f in result.findings if f.id in {alarm.finding for alarm in result.alarms}):
        if planted.isdisjoint(figure.evidence.position for figure in finding.figures):
            yield False, "finding", finding.summary


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=HERE.parents[1] / "shared" / "corpus")
    parser.add_argument("--workspace", type=Path, help="one that holds the corpus already")
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    counts: Counter[tuple[bool, str]] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        workspace = options.workspace or Path(scratch, "workspace")
        if not options.workspace:
            store = Store.create(workspace)
            add_sources(store, [str(options.corpus / part) for part in ("articles", "pdf", "web")])
            run_once(store)
        for name in WRITERS:
            for is_planted, verdict, why in outcomes(name, Path(scratch), workspace):
                counts[is_planted, verdict] += 1
                if options.verbose and (is_planted or verdict != "agrees"):
                    print(f"{name}: {'planted' if is_planted else 'right'}, {verdict}: {why}")
    for is_planted, title in ((True, "Planted errors"), (False, "Right figures")):
        own = {verdict: count for (kind, verdict), count in sorted(counts.items()) if kind == is_planted}
        print(f"{title}: {sum(own.values())} ({', '.join(f'{n} {verdict}' for verdict, n in own.items())})")
    found, false = (
        sum(counts[kind, v] for v in ("differs", "outdated", "finding")) for kind in (True, False)
    )
    return int(false > 0 or found < LEAST_FOUND * sum(n for (kind, _), n in counts.items() if kind))


if __name__ == "__main__":
    sys.exit(main())
