from decimal import Decimal

from claim_sheets import in_one_group, run, sheet
from hypothesis import given, settings
from hypothesis import strategies as st

from specproof.facts.extraction import Series

FIGURES = {
    "count of=accelerator": ["2", "72", "64", "0"],
    "memory_bandwidth": ["19.6 TB/s", "23.3 TB/s", "23.25 TB/s", "46.6 TB/s", "1.67 PB/s", "1.41 PB/s"],
    "compute format=fp8": ["5.03 PFLOPS", "10.1 PFLOPS", "362 PFLOPS"],
    "compute format=fp8 sparsity=dense": ["5.03 PFLOPS", "5.03 TFLOPS", "362 PFLOPS"],
    "compute format=fp8 sparsity=sparse": ["5.03 PFLOPS", "10.1 PFLOPS", "725 PFLOPS"],
    "power": ["1.45 kW", "1.15 kW", "125 kW"],
}
SMALLER = {"TB/s": "GB/s", "PB/s": "TB/s", "PFLOPS": "TFLOPS", "TFLOPS": "GFLOPS", "kW": "W"}

rows = st.tuples(
    st.sampled_from(["K9", "Kx", "Rack", "Duo", "J", "J1", "P1", "P2"]),
    st.sampled_from([(what, figure) for what, figures in FIGURES.items() for figure in figures]),
    st.sampled_from(["", "", "prose", "old", "estimated", "unsure"]),
)
sources = st.tuples(
    st.lists(st.lists(rows, min_size=2, max_size=10), min_size=1, max_size=2),
    st.sampled_from(["Acme", "Blog", None]),
    st.sampled_from([None, "2024", "2025-06"]),
)
corpora = st.lists(sources, min_size=1, max_size=4)
seeded = settings(max_examples=50, derandomize=True, deadline=None)


def series_of(corpus):
    def text(page):
        return "\n".join(f"{subject} | {what} | {figure} | {flag}" for subject, (what, figure), flag in page)

    return [
        Series(name=str(n), versions=tuple(sheet(text(page), str(n), publisher, date) for page in pages))
        for n, (pages, publisher, date) in enumerate(corpus)
    ]


def restated(claim):
    if claim.unit not in SMALLER:
        return claim
    value, scale = Decimal(claim.value) * 1000, Decimal(claim.scale) / 1000
    return claim.model_copy(
        update={"value": f"{value:.0f}", "unit": SMALLER[claim.unit], "scale": f"{scale:f}"}
    )


def conclusions(analysis):
    return (
        {(finding.id, finding.severity, finding.weight) for finding in analysis.findings},
        {(check.id, check.outcome) for check in analysis.checks},
        {(fact.id, fact.status, fact.verified_by) for fact in analysis.facts},
    )


@seeded
@given(corpora, st.randoms(use_true_random=False))
def test_the_order_of_documents_changes_nothing(corpus, random):
    series = series_of(corpus)
    assert run(*series).model_dump_json() == run(*random.sample(series, len(series))).model_dump_json()


@seeded
@given(corpora, st.randoms(use_true_random=False))
def test_restating_figures_in_another_unit_changes_nothing(corpus, random):
    def changed(version):
        claims = tuple(restated(claim) if random.random() < 0.5 else claim for claim in version.claims)
        return version.model_copy(update={"claims": claims})

    series = series_of(corpus)
    other = [Series(name=each.name, versions=tuple(map(changed, each.versions))) for each in series]
    assert conclusions(run(*series)) == conclusions(run(*other))


@seeded
@given(corpora)
def test_ids_are_unique_and_references_resolve(corpus):
    analysis = run(*series_of(corpus))
    ids = {
        name: {each.id for each in getattr(analysis, name)}
        for name in ("claims", "checks", "findings", "facts")
    }
    assert all(len(known) == len(getattr(analysis, name)) for name, known in ids.items())
    for fact in analysis.facts:
        assert all(set(getattr(fact, name)) <= ids[name] for name in ("claims", "checks", "findings"))
        assert bool(fact.verified_by) == (fact.status == "verified")
    assert all(
        set(finding.facts) <= ids["facts"] and len(finding.figures) <= 10 for finding in analysis.findings
    )


@seeded
@given(corpora)
def test_the_grouped_analysis_equals_a_full_one(corpus):
    assert run(*series_of(corpus)) == in_one_group(*series_of(corpus))


@seeded
@given(corpora)
def test_only_sure_claims_raise_alarms_or_are_verified(corpus):
    analysis = run(*series_of(corpus))
    assert all(
        figure.is_sure for finding in analysis.findings if finding.is_alarm for figure in finding.figures
    )
    assert all(fact.is_sure for fact in analysis.facts if fact.status in ("verified", "disputed"))
