"""Reviewing while a large group is analysed in another process."""

from types import SimpleNamespace

import pytest
from commands import sheet, specproof
from review_desk import rows, visiting, words, workspace_of

from specproof.flows.workspace.decide import drafted
from specproof.flows.workspace.interim import Interim


@pytest.fixture
def store(tmp_path, monkeypatch):
    """Its every group counts as large."""
    monkeypatch.setattr("specproof.flows.workspace.interim.MOST_CLAIMS_AT_ONCE", 0)
    stated = {
        "a": ("KT300", "700 W"),
        "b": ("KT300", "400 W"),
        "c": ("WR200", "300 W"),
        "d": ("WR200", "350 W"),
    }
    return workspace_of(
        tmp_path, *(sheet(tmp_path / f"{k}.md", p, {"TDP": w}) for k, (p, w) in stated.items())
    )


def test_decisions_show_before_the_analysis_and_facts_wait_for_it(store, monkeypatch, tmp_path):
    kite, wren = sorted(store.results.findings().items, key=lambda finding: finding.subject)
    claim = next(claim for claim in store.results.claims().items if claim.value == "400")
    with visiting(store) as visitor:
        preview = visitor.page(f"/claims/{claim.id}", preview="correct", subject="ZR100")
        assert "Checks again the 1 finding that cites them" in words(preview)
        assert "Clears 1 finding" in words(visitor.page(preview.select_one("[href*=wholly]")["href"]))

        key = preview.select_one("[name=key]")["value"]
        with monkeypatch.context() as held:
            # The analysis starts, and goes no further than this until it is let go.
            gate = f"import os, time\nwhile not os.path.exists({str(tmp_path / 'go')!r}): time.sleep(0.05)"
            (tmp_path / "sitecustomize.py").write_text(gate)
            held.setenv("PYTHONPATH", str(tmp_path), prepend=":")
            page = visitor.submit(preview.select_one("#editor form"))
            assert "400 W ZR100 power" in words(page.select_one(".margin"))
            assert rows(visitor.page("/")) == [wren.id]
            page = visitor.submit(
                visitor.page("/").select_one(".verdict form"), action="dismiss", reason="no"
            )
            assert (rows(page), bool(page.select("#interim"))) == ([], True)
            assert rows(visitor.submit(page.select_one("#flash form"), action="undo", reason="no")) == [
                wren.id
            ]
            fields = {
                "key": key,
                "action": "confirm",
                "target": wren.id,
                "reason": "real",
                "back": "/products",
            }
            banner = visitor.post("/decisions", data=fields, follow_redirects=True)
        assert "Confirmed" in banner.text
        assert [finding.id for finding in store.results.findings(state="open").items].count(kite.id) == 1
        (tmp_path / "go").touch()
        page = visitor.page(banner.headers["Refresh"].partition("url=")[2])
    assert ("ZR100" in page.select_one("tbody").text, bool(page.select("#interim"))) == (True, False)
    assert specproof("findings", "-w", store.root, "-f", "json").json["findings"] == []


def test_vouching_for_sure_figures_takes_their_findings_off_the_lists_at_once(store, monkeypatch):
    """Such as a question on a column of which only some other figure was unsure."""
    kite, wren = sorted(store.results.findings().items, key=lambda finding: finding.subject)
    made = drafted(store, store.results, "correct", [kite.figures[0].claim], {"value": "1"}, reason="seen")
    monkeypatch.setattr("subprocess.Popen", lambda *_, **__: SimpleNamespace(poll=lambda: None))
    interim = Interim(store)
    interim.record([made[0].model_copy(update={"given": {}})])
    assert [finding.id for finding in interim.results().findings().items] == [wren.id]
