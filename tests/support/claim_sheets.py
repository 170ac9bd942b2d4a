"""Documents for the rules' tests, written as claims so that no reader or extractor is involved."""

from functools import cache
from unittest.mock import patch

from specproof.extractors import extract
from specproof.facts.base import digest
from specproof.facts.claim import Claim, Evidence, Subject
from specproof.facts.extraction import DocumentInfo, Extraction, Series
from specproof.facts.limits import Limits
from specproof.facts.names import plain_id
from specproof.facts.vocabulary import load_vocabulary
from specproof.rules import analyse, load_rules, make_decision
from specproof.rules.index import groups

VOCABULARY = load_vocabulary()
SUBJECTS = {
    "K9": {},
    "K8": {},
    "Rack": {"kind": "system", "built_of": "k9"},
    "Duo": {"kind": "system", "built_of": "k9"},
    "Rack node": {"kind": "system", "built_of": "k9"},
    **{f"Box{number}": {"kind": "system", "built_of": "k9"} for number in range(4)},
    "Kx": {"provisional_for": "k9"},
    "J": {"kind": "family"},
    "J1": {"family": "j"},
    "J2": {"family": "j"},
}


@cache
def rulebook():
    return load_rules(VOCABULARY)


def sheet(text, name="sheet", publisher="Acme", date=None, trust="full"):
    """One claim a line: `subject | metric qualifier=value | figure`, then any of `| prose`, `| old`,
    `| unsure`, `| likely`, `| label=...`.
    `format=a/b` is one cell for two formats.
    Lines are the rows of one table; a blank line starts another."""
    document = DocumentInfo(id=digest(name, text), location=name, publisher=publisher, date=date, trust=trust)
    claims, block = [], 0
    for row, line in enumerate(text.strip().splitlines()):
        if not line.strip():
            block += 1
            continue
        subject, what, figure, *flags = (part.strip() for part in line.split("|"))
        metric, *qualifiers = what.split()
        value, _, unit = figure.lstrip("~>").partition(" ")
        form = {"approximate": figure[0] == "~", "bound": "at_least" if figure[0] == ">" else None}
        prose = "prose" in flags
        label = next((flag[6:] for flag in flags if flag.startswith("label=")), what)
        evidence = Evidence(
            document=document.id,
            line=row + 1,
            quote=f"{label} | {figure}",
            block=100 + row if prose else block,
            cell=None if prose else (row, 1),
        )
        stated = dict(pair.split("=") for pair in qualifiers)
        for format in stated.get("format", "").split("/"):
            claim = Claim(
                **VOCABULARY.quantity(value, unit, **form).quantity_fields(),
                id=digest(document.id, row, format),
                subject=subject,
                subject_id=plain_id(subject),
                metric=metric,
                qualifiers=stated | ({"format": format} if format else {}),
                stance=next((f for f in flags if f in ("old", "wrong", "estimated", "measured")), "asserted"),
                confidence=0.6 if "unsure" in flags else 0.85 if "likely" in flags else 0.97,
                reason="no label" if "unsure" in flags else "",
                row_label="" if prose else label,
                evidence=evidence,
            )
            claims.append(claim)
    names = dict.fromkeys(claim.subject for claim in claims)
    subjects = [Subject(id=plain_id(n), name=n, **{"vendor": "Acme", **SUBJECTS.get(n, {})}) for n in names]
    return Extraction(document=document, subjects=tuple(subjects), claims=tuple(claims))


def versions(*texts):
    return Series(name="page", versions=tuple(sheet(text, "page") for text in texts))


def run(*sources, decisions=()):
    """Each source is a sheet's text, a sheet, or a series."""
    sheets = [sheet(s, f"sheet-{n}") if isinstance(s, str) else s for n, s in enumerate(sources)]
    series = [s if isinstance(s, Series) else Series(name=s.document.location, versions=(s,)) for s in sheets]
    return analyse(series, VOCABULARY, rulebook(), decisions)


def alarms(analysis):
    return [finding for finding in analysis.findings if finding.is_alarm]


def cited(item):
    return [figure.text for figure in item.figures]


def statuses(analysis, metric):
    return {fact.text: fact.status for fact in analysis.facts if fact.metric == metric}


def claim(analysis, text):
    return next(each for each in analysis.claims if each.text == text)


def decide(analysis, target, action, log=(), who="ann", **given):
    """The log with one more decision."""
    details = {"who": who, "when": "2026-01-01T00:00:00Z", "reason": "checked", "vocabulary": VOCABULARY}
    return [*log, make_decision(analysis, getattr(target, "id", target), action, given, log=log, **details)]


def stale(analysis):
    return [decision.id for decision in analysis.stale_decisions]


def in_one_group(*sources):
    with patch.object(groups, "_connected", lambda products, ties: [sorted(products)]):
        return run(*sources)


@cache
def read(path):
    return extract(path.read_bytes(), path.name, VOCABULARY, Limits())
