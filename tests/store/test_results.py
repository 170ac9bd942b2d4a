import subprocess
import sys

import pytest
from vendor_site import spec_page, workspace

from specproof.flows.run import run_once
from specproof.flows.workspace import analyse


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    pages = [folder / f"{number}.html" for number in range(3)]
    store = workspace(folder / "workspace", *pages)
    for bandwidth in ("4.8 TB/s", "5.2 TB/s"):
        for number, page in enumerate(pages):
            page.write_text(spec_page(f"ZX{number + 1}00", bandwidth))
        run_once(store)
    return store


def test_the_stored_analysis_is_the_computed_one(store):
    assert analyse.as_of(store, "9999") == store.results.analysis()


def test_pages_follow_the_analysis_and_count_all_matches(store):
    everything = store.results.findings().items
    page = store.results.findings(kind="revision", state="open", limit=2, offset=1)
    assert (page.items, page.total) == (everything[1:3], 3)
    assert store.results.counts() == (3, 0, 0, 0)


def test_filters_combine_and_take_several_values(store):
    facts = store.results.facts(subject_id=["zx100", "zx300"], metric="memory_bandwidth", status="superseded")
    assert sorted((fact.subject_id, fact.value) for fact in facts.items) == [
        ("zx100", "4.8"),
        ("zx300", "4.8"),
    ]
    assert store.results.facts(ids=[]).total == 0


@pytest.mark.parametrize(
    ("words", "found"), [("zx200 BANDWIDTH 4.8TB/s", 1), ("'; DROP TABLE facts; --", 0), ("_", 0)]
)
def test_a_search_is_plain_words(store, words, found):
    assert store.results.facts(search=words).total == found


def test_a_query_of_a_current_workspace_loads_nothing_heavy(store):
    code = (
        "import sys; from specproof.flows.workspace import analyse; from specproof.store import Store;"
        "assert analyse.current(Store.open(sys.argv[1])).facts().total;"
        "print({'sympy', 'pdfplumber', 'prefect', 'httpx'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, store.root], text=True) == "set()\n"
