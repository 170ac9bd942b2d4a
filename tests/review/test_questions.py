"""Questions, and the guesses that they offer."""

from commands import sheet
from review_desk import rows, visiting, words, workspace_of


def answers(page):
    return [words(button) for button in page.select(".answers button")]


def test_one_answer_settles_a_column_that_is_another_variants(tmp_path):
    sxm = {"Memory capacity": "144 GB", "Memory bandwidth": "4.8 TB/s", "TDP": "700 W"}
    pcie = {"Memory capacity": "96 GB", "Memory bandwidth": "3.2 TB/s", "TDP": "350 W"}
    named = {"a": ("KT300 SXM", sxm), "b": ("KT300 PCIe", pcie), "c": ("KT300 SXM", pcie)}
    named["d"] = ("KT300 SXM", sxm | {"Clock": "1.7 GHz"})
    store = workspace_of(tmp_path, *(sheet(tmp_path / f"{key}.md", *each) for key, each in named.items()))
    with visiting(store) as visitor:
        assert not rows(visitor.page("/"))
        page = visitor.page("/questions")
        assert words(page.select_one("#queue li")) == (
            "KT300 SXM settles 3 claims Is the column “KT300 SXM” about KT300 SXM?"
        )
        assert answers(page) == [
            "About KT300 SXM, as read settles 3 claims 1",
            "About KT300 PCIe settles 3 claims 2",
            "The host's settles 3 claims 3",
            "No specification settles 3 claims 4",
        ]
        page = visitor.submit(page.select(".answers form")[1], action="correct", reason="a copied header")
    assert "No question is open" in page.text
    assert {claim.subject for claim in store.results.claims().items if claim.value == "350"} == {"KT300 PCIe"}


def test_an_unsure_sentence_offers_the_readers_other_guess(tmp_path):
    prose = tmp_path / "c.md"
    prose.write_text(
        "The KT300 GPU and the WR200 GPU are fast. With 96 GB of HBM3, there is room for a model."
    )
    files = [
        sheet(tmp_path / f"{p}.md", p, {"Memory capacity": v})
        for p, v in [("KT300", "144 GB"), ("WR200", "64 GB")]
    ]
    store = workspace_of(tmp_path, prose, *files)
    (claim,) = (claim for claim in store.results.claims().items if not claim.is_sure)
    (other,) = {"KT300", "WR200"} - {claim.subject}
    with visiting(store) as visitor:
        page = visitor.page("/questions")
        assert (
            page.select_one("#pane h2").text
            == f"Is “96 GB” the memory capacity of {claim.subject} or of {other}?"
        )
        visitor.submit(page.select_one(".answers form"), action="correct", reason="read right")
        assert len(rows(visitor.page("/", severity="alarms"))) == 1


def test_a_question_on_one_figure_shows_each_claim_that_its_answer_settles(tmp_path):
    prose = tmp_path / "c.md"
    prose.write_text("The KT300 GPU and the WR200 GPU are fast. With 312 TFLOPS of FP16/BF16, there is room.")
    files = [sheet(tmp_path / f"{name}.md", name, {"FP16": "500 TFLOPS"}) for name in ("KT300", "WR200")]
    with visiting(workspace_of(tmp_path, prose, *files)) as visitor:
        members = words(visitor.page("/questions").select_one(".members"))
    assert ("FP16" in members, "BF16" in members) == (True, True)
