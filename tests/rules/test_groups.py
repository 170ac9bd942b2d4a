"""Analysing by groups changes nothing but the work."""

import pytest
from claim_sheets import VOCABULARY, decide, in_one_group, read, rulebook, run, sheet
from commands import CORPUS, needs_corpus

from specproof.facts.analysis import Analysis
from specproof.facts.extraction import Series
from specproof.rules import Library, update


def test_a_table_of_unrelated_products_is_not_one_group():
    parts = parts_of([table(100, 200, 300)])[1]
    assert sorted(len(part.analysis.subjects) for part in parts if part.analysis.subjects) == [1, 1, 1]


def table(*watts, name="table"):
    return sheet("\n".join(f"P{number} | power | {value} W" for number, value in enumerate(watts)), name)


def parts_of(pages, decisions=(), held=()):
    """All parts, and those of them that had to be computed."""
    library = Library.of(Series(name=page.document.location, versions=(page,)) for page in pages)
    made = update(library, VOCABULARY, rulebook(), decisions, {part.key: part.tally for part in held})
    parts = [part for part in held if part.key in made.kept] + made.fresh
    assert Analysis.joined(part.analysis for part in parts) == run(*pages, decisions=decisions)
    return parts, made.fresh


def recomputed(fresh):
    return sorted(subject.name for part in fresh for subject in part.analysis.subjects)


@pytest.mark.parametrize(
    ("action", "given"),
    [("confirm", {}), ("dismiss", {}), ("accept", {"value": "220"}), ("correct", {"value": "200"})],
)
def test_a_decision_recomputes_only_its_group(action, given):
    pages = [table(100, 200, 300), table(100, 220, 300, name="other")]
    before = run(*pages)
    target = before.findings[0] if action != "correct" else next(c for c in before.claims if c.value == "220")
    assert recomputed(parts_of(pages, decide(before, target, action, **given), parts_of(pages)[0])[1]) == [
        "P1"
    ]


def test_a_changed_source_recomputes_only_its_groups():
    held = parts_of([table(100, 200, 300), table(100, name="other")])[0]
    assert recomputed(parts_of([table(100, 200, 300), table(110, name="other")], held=held)[1]) == ["P0"]


def test_a_group_follows_when_other_groups_make_or_unmake_its_tables_question():
    others = [
        sheet(f"P{number} | power | {value} W", str(number)) for number, value in enumerate((110, 220, 330))
    ]
    two = parts_of([table(100, 200, 300), *others[:2]])[0]
    three, fresh = parts_of([table(100, 200, 300), *others], held=two)
    assert recomputed(fresh) == ["P0", "P1", "P2"]
    assert recomputed(parts_of([table(100, 200, 300), *others[:2]], held=three)[1]) == ["P0", "P1", "P2"]


@needs_corpus
def test_the_grouped_analysis_of_the_corpus_equals_a_full_one():
    names = (each.with_name(each.name.removesuffix(".labels.json")) for each in CORPUS.rglob("*.labels.json"))
    pages = [read(path.resolve()) for path in names]
    grouped = run(*pages)
    assert len(grouped.findings) > 20 and grouped == in_one_group(*pages)
