"""What a screen says is what the workspace holds."""

import pytest
from bs4 import BeautifulSoup
from commands import kite, sheet, wren
from review_desk import rows, visiting, words, workspace_of
from vendor_site import Site, spec_page

from specproof.flows.run import run_once
from specproof.flows.workspace.add import add_sources
from specproof.store import Store


def soup(response):
    return BeautifulSoup(response.text, "lxml")


def claim_of(store, text):
    return next(claim for claim in store.results.claims().items if claim.text == text)


@pytest.fixture
def rivals(tmp_path):
    """Two conflicts, each between two sources of which one has a publisher."""
    store = Store.create(tmp_path / "workspace")
    for name, product, row, value, publisher in [
        ("a", "NVIDIA H100", "Memory bandwidth", "2,563 GB/s", "NVIDIA"),
        ("b", "NVIDIA H100", "Memory bandwidth", "3,350 GB/s", None),
        ("c", "AMD Instinct MI355X", "BF16 dense", "1,299 TFLOPS", "AMD"),
        ("d", "AMD Instinct MI355X", "BF16 dense", "1,500 TFLOPS", None),
    ]:
        path = sheet(tmp_path / f"{name}.md", product, {row: value})
        add_sources(store, [str(path)], id=name, publisher=publisher)
    run_once(store)
    with visiting(store) as visitor:
        yield store, visitor


def test_a_search_finds_figures_however_they_are_grouped_and_products_by_their_vendor(rivals):
    store, visitor = rivals
    ids = {finding.subject: finding.id for finding in store.results.findings().items}
    wanted = {"2563": "H100", "2,563GB/s": "H100", "NVIDIA H100": "H100", "1299 TFLOPS": "MI355X"}
    for typed, product in (wanted | {"AMD": "MI355X", "amd instinct": "MI355X"}).items():
        assert rows(visitor.page("/", q=typed)) == [ids[product]], typed
        assert product in visitor.page("/products", q=typed).select_one("tbody").text, typed


def test_a_search_lists_the_product_that_it_names_first(rivals, tmp_path):
    store, visitor = rivals
    add_sources(store, [str(sheet(tmp_path / "e.md", "NVIDIA DGX H100", {"Memory": "640 GB"}))])
    run_once(store)
    boxes = visitor.page("/products", q="H100").select("[name=product]")
    assert [box["value"] for box in boxes] == ["h100", "dgxh100"]


def test_counts_follow_the_other_filters(rivals):
    page = rivals[1].page("/", publisher="AMD")
    options = {s["name"]: [each.text for each in s.select("option")[1:]] for s in page.select("select")}
    assert options["product"] == ["MI355X (1)"]
    assert options["source"] == ["c (1)", "d (1)"]
    assert options["publisher"] == ["AMD (1)", "NVIDIA (1)"]
    assert words(page.select_one(".tabs")) == "Open 1 Decided 0 All 1"
    assert not rows(rivals[1].page("/", publisher="AMD", source="a"))


def test_ticked_products_stay_through_a_search(rivals):
    page = rivals[1].page("/products", q="AMD MI355X", product="h100")
    assert [(box["value"], box.has_attr("checked")) for box in page.select("[name=product]")] == [
        ("h100", True),
        ("mi355x", False),
    ]


def test_a_second_tab_is_warned_and_its_undo_opens_the_finding_again(demo, visitor):
    finding = demo.results.findings().items[0]
    visitor.decide("confirm", finding.id, who="bob", reason="seen on the page")
    warned = visitor.decide("dismiss", finding.id, reason="a typo of ours")
    assert (warned.status_code, len(demo.decisions.read())) == (409, 1)
    assert "seen on the page — bob" in words(soup(warned).select_one("[role=alert]"))
    flash = visitor.submit(soup(warned).select_one("main form")).select_one("#flash")
    assert demo.results.findings(ids=finding.id).items[0].decision.reason == "a typo of ours"
    undone = visitor.submit(flash.form, action="undo", reason="no")
    assert finding.summary in words(undone.select_one("#flash"))
    assert finding.id in rows(undone)


def test_a_correction_from_a_facts_page_shows_the_corrected_fact_and_undo_the_old(tmp_path):
    store = workspace_of(tmp_path, sheet(tmp_path / "a.md", "KT300", {"Scale-up bandwidth": "900 GB/s"}))
    claim = claim_of(store, "900 GB/s")
    with visiting(store) as visitor:
        correct = visitor.page(f"/facts/{store.results.facts().items[0].id}").select_one("[data-key=e]")
        back = visitor.page(correct["href"]).select_one("main [name=back]")["value"]
        page = visitor.page(visitor.decide("correct", claim.id, value="990", back=back).headers["Location"])
        told = "KT300 scale-up bandwidth 900 GB/s → 990 GB/s"
        assert page.h1.text.endswith("990 GB/s")
        assert told in words(page.select_one("#flash"))
        assert told in words(visitor.page("/decisions"))
        page = visitor.submit(page.select_one("#flash form"), action="undo", reason="no")
        assert page.h1.text.endswith("900 GB/s")


def test_a_correction_finds_the_known_product_and_refuses_a_qualifier_that_cannot_be(rivals):
    store, visitor = rivals
    claim = claim_of(store, "2,563 GB/s")
    refused = visitor.decide("correct", claim.id, format="fp8")
    assert "Memory bandwidth cannot have format fp8" in words(soup(refused).select_one("[role=alert]"))
    visitor.decide("correct", claim.id, subject="AMD Instinct MI355X")
    assert claim_of(store, "2,563 GB/s").subject_id == "mi355x"


def test_the_log_shows_what_an_accept_displaced_and_that_it_was_replaced(rivals):
    store, visitor = rivals
    for text in ("2,563 GB/s", "3,350 GB/s"):
        visitor.decide("accept", claim_of(store, text).id)
    newer, older = map(words, visitor.page("/decisions").select("tbody tr"))
    assert "H100 memory bandwidth 3,350 GB/s, in place of 2,563 GB/s" in newer
    assert ("Replaced by a later" in newer, "Replaced by a later" in older) == (False, True)


def test_merging_suggests_warns_and_keeps_the_typed_reason(tmp_path):
    rack = sheet(tmp_path / "c.md", "KT300 NVL72", {"Number of GPUs": "72", "Memory capacity": "10.4 TB"})
    store = workspace_of(tmp_path, kite(tmp_path / "a.md"), wren(tmp_path / "b.md"), rack)
    with visiting(store) as visitor:
        (suggested,) = visitor.page("/merge", product="kt300").select(".jump a")
        page = visitor.page(suggested["href"])
        assert "a whole system's figures would count as one chip's" in page.select_one("[role=alert]").text
        assert "The name KT300 survives" in page.select(".pair form")[0].text
        refused = soup(visitor.decide("same", "wr200", other="KT3000", reason="a long story"))
        assert refused.select_one("main [name=reason]")["value"] == "a long story"
        visitor.submit(refused.select_one("main form"), other="KT300")
    assert [decision.reason for decision in store.decisions.read()] == ["a long story"]


def test_two_spellings_that_were_joined_are_parted(tmp_path):
    files = [sheet(tmp_path / f"{name}.md", f"KT300 {name}", {"TDP": "700 W"}) for name in ("SXM", "SXM5")]
    store = workspace_of(tmp_path, *files)
    (joined,) = (subject for subject in store.results.subjects().items if subject.aliases)
    with visiting(store) as visitor:
        page = visitor.page("/merge", product=joined.id, other=joined.aliases[0])
        visitor.submit(page.select_one("form.notice"), action="different", reason="two modules")
    assert {fact.subject for fact in store.results.facts().items} == {"KT300 SXM", "KT300 SXM5"}


def test_compare_sets_like_figures_in_one_row_and_shows_each_fact_once(tmp_path):
    files = [
        sheet(tmp_path / "a.md", "KT300", {"BF16 matrix dense": "1.2 PFLOPS", "BF16 vector": "90 TFLOPS"}),
        sheet(tmp_path / "b.md", "WR200", {"BF16 dense": "0.6 PFLOPS"}),
        sheet(tmp_path / "c.md", "ZR100", {"BF16": "800 TFLOPS"}),
        sheet(tmp_path / "d.md", "ZR100", {"BF16": "930 TFLOPS"}),
    ]
    with visiting(workspace_of(tmp_path, *files)) as visitor:
        page = visitor.page("/compare", product=["KT300", "WR200", "ZR100"])
    (row,) = page.select_one(".compare").select("tbody tr")
    assert words(row.th) == "Compute BF16 dense"
    assert [bar["value"] for bar in row.select("meter")] == ["1.0", "0.5"]
    assert "sparsity not stated" in row.select("td")[2].text
    assert len(row.select(".badge.disputed")) == 2
    assert len(page.select(".compare .value")) == 5


def test_a_product_page_says_what_is_missing_and_links_its_variants(tmp_path):
    plain = sheet(tmp_path / "a.md", "KT300", {"BF16 with sparsity": "1,979 TFLOPS"})
    with visiting(
        workspace_of(tmp_path, plain, sheet(tmp_path / "b.md", "KT300 SXM", {"TDP": "700 W"}))
    ) as v:
        page = v.page("/products/kt300")
    gaps = [words(cell) for cell in page.select(".key .gap")]
    assert gaps[0] == "Dense not stated; half of the sparse figure is 989.5 TFLOPS"
    assert gaps[-1] == "Only stated for KT300 SXM 700 W"
    assert page.select_one("dd a[href='/products/kt300sxm']")
    assert "fetched 20" in page.select_one(".facts cite").text
    assert "full trust" in page.select_one(".facts cite").text


def test_the_report_opens_with_its_date_and_findings_and_tells_two_versions_apart(tmp_path):
    store = Store.create(tmp_path / "racks")
    with Site() as site:
        add_sources(store, [site.url("/a")])
        for bandwidth in ("4.8 TB/s", "5.6 TB/s"):
            site.serve("/a", spec_page(bandwidth=bandwidth))
            news = run_once(store).news
    page = BeautifulSoup((store.reports / "report.html").read_text(), "lxml")
    opening = words(page.main)[:400]
    assert all(text in opening for text in ("Workspace racks", news.when[:10], news.revisions[0].summary))
    before, after = page.select("article.finding cite")[:2]
    assert ("version 1 of 2" in before.text, "version 2 of 2" in after.text) == (True, True)
    assert (before.a, after.a["href"]) == (None, site.url("/a"))


def editor_form(visitor, claim, **given):
    return visitor.page(f"/claims/{claim.id}", **{"preview": "correct", **given}).select_one("#editor form")


def posted(visitor, form, **typed):
    fields = {field["name"]: field.get("value", "") for field in form.select("input[name]")}
    return visitor.post("/decisions", data=fields | {"reason": "mine"} | typed)


def test_a_second_tab_is_warned_of_a_correction_to_the_same_figures_only(rivals):
    store, visitor = rivals
    claim = claim_of(store, "2,563 GB/s")
    first = editor_form(visitor, claim, value="2,600")
    column = editor_form(visitor, claim, scope="column", subject="ZR100")
    elsewhere = editor_form(visitor, claim_of(store, "1,500 TFLOPS"), value="1,299")
    visitor.submit(first)
    visitor.submit(elsewhere)
    warned = posted(visitor, column)
    assert (warned.status_code, len(store.decisions.read())) == (409, 2)
    (alert,) = soup(warned).select("[role=alert]")
    assert "2,563 GB/s → 2600 GB/s" in words(alert)
    visitor.submit(soup(warned).select_one("main form"))
    assert (claim_of(store, "2,600 GB/s").subject, store.decisions.read()[-1].reason) == ("ZR100", "mine")


def test_a_second_tab_is_warned_of_a_rival_accept_and_of_a_merge(rivals):
    store, visitor = rivals
    facts = store.results.facts(metric="memory_bandwidth").items
    accepts = [visitor.page(f"/facts/{fact.id}").select_one(".heading form") for fact in facts]
    merge = visitor.page("/merge", product="h100", other="mi355x").select("main form[method=post]")
    answers = [posted(visitor, form, action="accept") for form in accepts]
    answers += [posted(visitor, merge[-1], action="different"), posted(visitor, merge[0], action="same")]
    assert [answer.status_code for answer in answers] == [303, 409, 303, 409]


def test_a_form_whose_figure_is_gone_says_what_was_decided_and_leads_back(rivals):
    store, visitor = rivals
    claim = claim_of(store, "2,563 GB/s")
    late = editor_form(visitor, claim, value="2,600")
    visitor.submit(editor_form(visitor, claim, preview="ignore"))
    refused = soup(posted(visitor, late)).main
    assert "2,563 GB/s → no specification" in words(refused)
    assert (refused.button, refused.a.text) == (None, "Look again")


def test_a_form_from_before_a_restart_keeps_what_was_typed(rivals):
    store, visitor = rivals
    form = visitor.page("/").select_one(".verdict form")
    with visiting(store) as restarted:
        refused = posted(restarted, form, action="confirm")
        assert (refused.status_code, store.decisions.read()) == (403, [])
        restarted.submit(soup(refused).select_one("main form"))
    assert [made.reason for made in store.decisions.read()] == ["mine"]


def test_going_back_to_the_banner_of_an_undone_decision_shows_it_undone(rivals):
    _, visitor = rivals
    banner = visitor.decide("confirm", rows(visitor.page("/"))[0]).headers["Location"]
    visitor.submit(visitor.page(banner).select_one("#flash form"), action="undo", reason="no")
    flash = visitor.page(banner).select_one("#flash")
    assert (flash.b.text, flash.form) == ("Undone:", None)


def test_the_editor_makes_plain_numbers_of_a_column_and_offers_no_product_as_a_word(rivals):
    store, visitor = rivals
    claim, given = claim_of(store, "1,500 TFLOPS"), {"scope": "column", "metric": "ops_per_clock"}
    refused = visitor.page(f"/claims/{claim.id}", preview="correct", **given)
    assert "give the unit “none”" in refused.select_one("[role=alert]").text
    saved = visitor.submit(editor_form(visitor, claim, unit="none", **given))
    assert (claim_of(store, "1,500").metric, saved.select(".offer")) == ("ops_per_clock", [])


def test_too_many_products_to_compare_still_shows_those_that_fit(rivals):
    page = rivals[1].page("/compare", product=["H100", "MI355X"] * 5)
    assert "leaves out the last 2" in page.select_one(".notice").text
    assert page.select(".compare")
