import pytest
from bs4 import BeautifulSoup
from commands import kite, sheet, wren
from review_desk import rows, visiting, words, workspace_of

from specproof.flows.run import run_once
from specproof.flows.workspace.add import add_sources
from specproof.review.desk import PAGE_SIZE
from specproof.store import Store

VISITS_OF_A_KIND = 3


def test_every_kind_of_link_leads_somewhere_and_nothing_comes_from_outside(reader):
    waiting, kinds = ["/"], {}
    while waiting:
        address = waiting.pop()
        response = reader.get(address, follow_redirects=True)
        assert response.status_code == 200, address
        if not response.headers["Content-Type"].startswith("text/html"):
            continue
        page = BeautifulSoup(response.text, "lxml")
        assert all(
            asset.get("src", asset.get("href")).startswith(("/", "data:"))
            for asset in page.select("[src], link")
        )
        for element in page.select("[href^='/'], [src^='/']"):
            link = element.get("href", element.get("src")).partition("#")[0]
            steps = link.partition("?")[0].split("/")
            seen = kinds.setdefault((steps[1], len(steps), *steps[3:]), set())
            if link not in seen and len(seen) < VISITS_OF_A_KIND:
                seen.add(link)
                waiting.append(link)
    assert {"findings", "products", "facts", "claims", "compare", "sources", "documents"} <= {
        k[0] for k in kinds
    }


def test_the_queue_is_ranked_and_filters_narrow_it(pristine_demo, reader):
    findings = [finding for finding in pristine_demo.results.findings().items if not finding.question]
    assert rows(reader.page("/")) == [finding.id for finding in findings]
    assert rows(reader.page("/", severity="alarms")) == [f.id for f in findings if f.is_alarm]
    assert rows(reader.page("/", kind="revision")) == [f.id for f in findings if f.kind == "revision"]
    assert rows(reader.page("/", q=findings[1].id)) == [findings[1].id]
    assert "No finding matches" in reader.page("/", q="%' OR 1=1 --").text


def test_a_findings_page_leads_through_the_whole_queue_and_round_again(reader):
    queue = rows(reader.page("/"))
    onward = [reader.page(f"/findings/{id}").select_one("a[rel=next]")["href"] for id in queue]
    assert onward == [f"/findings/{id}" for id in (*queue[1:], queue[0])]


def test_a_long_queue_comes_in_pages(tmp_path):
    def catalogue(name, watts):
        lines = [f"| KT{300 + n} | {watts} W |" for n in range(PAGE_SIZE + 5)]
        (tmp_path / name).write_text("\n".join(["| Accelerator | TDP |", "|---|---|", *lines]))
        return tmp_path / name

    store = workspace_of(tmp_path, catalogue("a.md", 700))
    catalogue("a.md", 550)
    run_once(store)
    with visiting(store) as visitor:
        first = visitor.page("/")
        second = visitor.page(first.select_one("a[rel=next]")["href"])
        assert rows(visitor.page("/", page=9)) == rows(second)
    assert len(rows(first)) == PAGE_SIZE
    assert rows(first) + rows(second) == [finding.id for finding in store.results.findings().items]


def test_a_product_page_has_statuses_and_a_dated_chart(reader):
    page = reader.page("/products/mi455x")
    assert {"verified", "stated"} <= {badge.text for badge in page.select(".facts .badge")}
    labels = [text.text for text in page.select(".chart g text")]
    assert labels == ["19.6 TB/s", "2026-06-15", "23.3 TB/s", "2026-07-23"]


def test_the_comparison_marks_unlike_bases_and_draws_bars_only_between_like_ones(tmp_path):
    rival = sheet(tmp_path / "c.md", "ZR100", {"BF16 dense": "600 TFLOPS", "NVFP4 dense": "9 PFLOPS"})
    other = sheet(tmp_path / "d.md", "QX900", {"MXFP4 dense": "8 PFLOPS"})
    store = workspace_of(tmp_path, kite(tmp_path / "a.md"), wren(tmp_path / "b.md"), rival, other)
    with visiting(store) as visitor:
        page = visitor.page("/compare", product=["KT300", "WR200", "ZR100", "QX900", "KT999"])
    found = {" ".join(row.th.text.split()): row for row in page.select_one(".compare").select("tbody tr")}
    assert [bar["value"] for bar in found["Memory capacity"].select("meter")] == ["1.0", "0.667"]
    gap = found["Compute BF16 dense"].select("td")[1].text.strip()
    assert gap == "Dense not stated; half of the sparse figure is 0.9 PFLOPS"
    assert not found["Compute BF16 dense"].select("td")[1].select("meter")
    assert not found["Compute FP4 dense Unlike bases: MXFP4 against NVFP4"].select("meter")
    assert "No product is named 'KT999'" in page.text


def test_a_failing_source_is_shown_first_and_named_in_the_queue(tmp_path):
    store = workspace_of(tmp_path, kite(tmp_path / "a.md"))
    add_sources(store, [str(wren(tmp_path / "gone.md"))])
    (tmp_path / "gone.md").unlink()
    run_once(store)
    with visiting(store) as visitor:
        assert [badge.text for badge in visitor.page("/sources").select("tbody .badge")] == [
            "failing",
            "healthy",
        ]
        assert "1 source failing" in visitor.page("/").text


def test_an_empty_workspace_does_not_pass_for_a_clear_queue(tmp_path):
    with visiting(Store.create(tmp_path)) as visitor:
        assert "Nothing has been read yet" in visitor.page("/").text
        for path in ("/products", "/compare", "/sources", "/decisions"):
            assert visitor.page(path).select(".empty")


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/findings/none", 404),
        ("/products/none", 404),
        ("/documents/none/snapshot", 404),
        ("/?page=0", 400),
        ("/?state=odd", 400),
        ("/documents/none/crop?page=1&box=nan&box=1&box=2&box=3", 400),
    ],
)
def test_a_wrong_address_gets_a_plain_page(reader, path, status):
    response = reader.get(path)
    assert (response.status_code, "Back to the queue" in response.text) == (status, True)


def test_a_broken_settings_file_is_named(demo, visitor):
    (demo.root / "specproof.toml").write_text("[limits\n")
    response = visitor.get("/")
    assert (response.status_code, "specproof.toml" in response.text) == (503, True)


def test_without_scripts_the_reason_is_asked_for_on_a_page(demo, visitor):
    finding = demo.results.findings().items[0].id
    form = BeautifulSoup(visitor.decide("confirm", finding, reason=" ").text, "lxml").select_one("main form")
    assert demo.decisions.read() == []
    fields = {field["name"]: field["value"] for field in form.select("input")}
    assert visitor.post("/decisions", data={**fields, "reason": "it is real"}).status_code == 303
    assert demo.results.findings(ids=finding).items[0].decision.reason == "it is real"


def test_the_editor_works_without_scripts_and_a_refusal_keeps_what_was_typed(demo, visitor):
    claim = next(c for c in demo.results.claims().items if c.text == "432 GB")
    page = visitor.page(f"/claims/{claim.id}", preview="correct", value="12", unit="furlongs")
    assert "furlongs" in page.select_one("#editor [role=alert]").text
    assert page.select_one("[name=value]")["value"] == "12"
    page = visitor.page(f"/claims/{claim.id}", preview="correct", value="12")
    assert words(page.select_one(".changes .value")) == "432 GB 12 GB"
    assert demo.decisions.read() == []
    assert "432 GB → 12 GB" in words(visitor.submit(page.select_one("#editor form")).select_one("#flash"))


def test_a_correction_comes_back_when_its_quote_changes(tmp_path):
    store = workspace_of(tmp_path, kite(tmp_path / "a.md"))
    claim = next(c for c in store.results.claims().items if c.metric == "memory_bandwidth")
    with visiting(store) as visitor:
        visitor.decide("correct", claim.id, value="4.9")
        assert store.decisions.read()[0].given == {"value": "4.9"}
        for path in ("/products/kt300", f"/claims/{claim.id}"):
            assert "reviewed by ada" in visitor.page(path).text
        assert "to review again" not in visitor.page("/").text
        kite(tmp_path / "a.md", bandwidth="6.1 TB/s")
        run_once(store)
        assert "1 decision to review again" in visitor.page("/").text
        assert "Not applied: the text that it quotes has changed" in visitor.page("/decisions").text


def test_two_products_are_merged_from_a_product_page_and_parted_again(tmp_path):
    store = workspace_of(tmp_path, kite(tmp_path / "a.md"), wren(tmp_path / "b.md"))
    with visiting(store) as visitor:
        landing = visitor.decide("same", "wr200", other="KT300", back="/products/wr200").headers["Location"]
        assert "Merged" in visitor.page(landing).select_one("#flash").text
        assert rows(visitor.page("/questions", kind="conflict"))
        visitor.decide("undo", store.decisions.read()[0].id, reason="two chips")
        assert not rows(visitor.page("/questions", kind="conflict"))
        assert "Undone by ada" in visitor.page("/decisions").text
