"""Measures how many of a PDF page's claims its picture gives back. It needs the extra `ocr`.

The exit status is 1 if the target is missed. docs/pdf.md gives the method.
"""

import argparse
import io
import sys
import time
from collections import Counter
from pathlib import Path

import pypdfium2

from specproof.extractors import extract
from specproof.facts.claim import Claim
from specproof.facts.limits import Limits
from specproof.facts.vocabulary import load_vocabulary

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus" / "pdf"
DOTS_AN_INCH = 200
TARGET = 0.8


def claims_of(content: bytes) -> tuple[Claim, ...]:
    return extract(content, "page", load_vocabulary(), Limits()).claims


def distinct(claims: tuple[Claim, ...]) -> set[object]:
    return {(each.subject, each.metric, frozenset(each.qualifiers.items()), each.text) for each in claims}


def fullest_page(path: Path) -> tuple[bytes, bytes]:
    """The page with the most claims, as a PDF of its own and as a PNG."""
    ((number, _),) = Counter(claim.evidence.page for claim in claims_of(path.read_bytes())).most_common(1)
    page, printed, picture = pypdfium2.PdfDocument.new(), io.BytesIO(), io.BytesIO()
    page.import_pages(pypdfium2.PdfDocument(path), [(number or 1) - 1])
    page.save(printed)
    page[0].render(scale=DOTS_AN_INCH / 72).to_pil().save(picture, "PNG")
    return printed.getvalue(), picture.getvalue()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pdfs", nargs="*", type=Path, default=sorted(CORPUS.glob("*sheet*.pdf")))
    if not (paths := parser.parse_args().pdfs):
        parser.error("name some datasheets")
    print("| Datasheet | Claims | Given back | Others | Sure | CPU seconds |\n|---|---|---|---|---|---|")
    total: Counter[str] = Counter()
    for path in paths:
        printed, picture = fullest_page(path)
        wanted, start = distinct(claims_of(printed)), time.process_time()
        claims = claims_of(picture)
        found, sure = distinct(claims), sum(claim.is_sure for claim in claims)
        row = {
            "claims": len(wanted),
            "back": len(wanted & found),
            "others": len(found - wanted),
            "sure": sure,
        }
        total.update(row)
        cells = " | ".join(map(str, row.values()))
        print(f"| {path.name} | {cells} | {time.process_time() - start:.0f} |", flush=True)
    share = total["back"] / total["claims"]
    print(f"\n{total['back']} of {total['claims']} given back: {share:.0%}, with a target of {TARGET:.0%}")
    return int(share < TARGET or total["sure"] > 0)


if __name__ == "__main__":
    sys.exit(main())
