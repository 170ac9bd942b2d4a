"""One decision on a row, column, table or section, through `specproof decide`."""

import pytest
from commands import sheet, specproof
from review_desk import workspace_of

from specproof.flows.run import run_once

ROWS = {
    "Memory capacity": ("144 GB", "96 GB"),
    "Memory bandwidth": ("4.8 TB/s", "3.2 TB/s"),
    "TDP": ("700 W", "400 W"),
}


def table(path, rows=ROWS, heads=("KT300", "WR200"), heading="Specifications", before="", after=""):
    lines = [
        before,
        f"## {heading}",
        "",
        f"| Specification | {' | '.join(heads)} |",
        "|---" * (len(heads) + 1) + "|",
    ]
    lines += [f"| {label} | {' | '.join(cells)} |" for label, cells in rows.items()]
    path.write_text("\n".join([*lines, "", after, ""]))
    return path


@pytest.fixture
def path(tmp_path):
    return table(tmp_path / "a.md")


@pytest.fixture
def store(tmp_path, path):
    return workspace_of(tmp_path, path)


def figure(store, text):
    newest = {version.location: version.document for version in store.results.versions()}.values()
    return next(f for document in newest for f in store.results.figures(document) if f.text == text)


def decide(store, text, action, *options, status=0):
    result = specproof(
        "decide", figure(store, text).id, action, *options, "--reason", "seen", "-w", store.root
    )
    assert result.status == status, result.err
    return result


def exported(store, subject):
    facts = specproof("facts", "-w", store.root, "-f", "json").json["facts"]
    return {(f["metric"], *f["qualifiers"].values()): f["value"] for f in facts if f["subject"] == subject}


def alarms(store):
    return [f.summary for f in store.results.findings(state="open").items if f.is_alarm]


def stale(store):
    return [decision.why for decision in store.results.stale_decisions()]


def test_a_column_is_mended_and_a_changed_figure_in_it_is_a_revision(store, path):
    decide(store, "96 GB", "correct", "--scope", "column", "--subject", "ZR100")
    mended = {("memory_capacity",): "96", ("memory_bandwidth",): "3.2", ("power",): "400"}
    assert (exported(store, "ZR100"), exported(store, "WR200"), len(exported(store, "KT300"))) == (
        mended,
        {},
        3,
    )

    moved = {"Clock": ("1.7 GHz", "1.9 GHz")} | {
        k: v[::-1] for k, v in (ROWS | {"TDP": ("700 W", "450 W")}).items()
    }
    table(path, moved, heads=("WR200", "KT300"), before="# Accelerators\n\nA new paragraph.\n")
    run_once(store)
    assert exported(store, "ZR100") == mended | {("power",): "450", ("clock",): "1.7"}
    assert (alarms(store), stale(store)) == (["ZR100 power changed from 400 W to 450 W (+12.5%)"], [])
    assert "corrected how it was read" in figure(store, "450 W").reason
    assert "corrected how it was read" not in figure(store, "1.7 GHz").reason, "nobody has seen that row"

    before = store.results.analysis()
    store.database.path.unlink()
    run_once(store)
    assert store.results.analysis() == before


@pytest.mark.parametrize("change", [{"heads": ("KT300", "WR400")}, {"heading": "Rack limits"}])
def test_a_lesson_is_listed_once_its_labels_change(store, path, change):
    decide(store, "96 GB", "correct", "--scope", "column", "--subject", "ZR100")
    table(path, ROWS | {"TDP": ("700 W", "450 W"), "Memory capacity": ("144 GB", "64 GB")}, **change)
    run_once(store)
    assert stale(store) == ["a later version no longer has the column “WR200” as it was"]
    assert not figure(store, "450 W").corrected_by


@pytest.mark.parametrize(
    ("given", "holds"), [(("--subject", "ZR100"), True), (("--qualifier", "of=host"), False)]
)
def test_most_of_its_values_carry_a_lesson_past_a_new_heading_unless_it_qualifies(store, path, given, holds):
    decide(store, "96 GB", "correct", "--scope", "column", *given)
    table(path, ROWS | {"TDP": ("700 W", "450 W")}, heading="Technical data")
    run_once(store)
    assert (bool(figure(store, "450 W").corrected_by), not stale(store)) == (holds, holds)


def test_a_lesson_on_whose_they_are_does_not_pass_to_a_successor(tmp_path):
    def page(title, watts):
        rows = f"| Memory capacity | 96 GB |\n| TDP | {watts} W |"
        text = f"# {title} accelerator\n\n## Specifications\n\n| Item | Value |\n|---|---|\n{rows}\n"
        (tmp_path / "a.md").write_text(
            text + "\n## Also\n\nThe WR200 has 64 GB of HBM3 and a TDP of 300 W.\n"
        )
        return tmp_path / "a.md"

    store = workspace_of(tmp_path, page("KT300", 400))
    decide(store, "96 GB", "correct", "--scope", "column", "--subject", "KT300 PCIe")
    page("KT400", 500)
    run_once(store)
    assert (figure(store, "500 W").subject, len(stale(store))) == ("KT400", 1)


def test_a_lesson_follows_its_table_when_twins_change_places(tmp_path):
    tables = [
        f"| Specification | KT300 |\n|---|---|\n| Memory capacity | {size} GB |\n| TDP | {watts} W |\n"
        for size, watts in [(144, 700), (64, 90)]
    ]
    path = tmp_path / "a.md"
    path.write_text("\n".join(tables))
    store = workspace_of(tmp_path, path)
    decide(store, "64 GB", "ignore", "--scope", "table")
    path.write_text("\n".join(reversed(tables)) + "\nThe KT300 has a clock of 1.7 GHz.\n")
    run_once(store)
    assert exported(store, "KT300") == {("memory_capacity",): "144", ("power",): "700", ("clock",): "1.7"}


def test_a_row_is_the_hosts_and_undo_takes_it_back(store):
    decide(store, "96 GB", "correct", "--scope", "row", "--qualifier", "of=host")
    assert exported(store, "KT300")["memory_capacity", "host"] == "144"
    decide(store, "96 GB", "undo")
    assert exported(store, "KT300")["memory_capacity",] == "144"


def test_a_section_is_no_specification_in_later_versions_too(tmp_path):
    def page(gigabytes):
        needs = f"## Our bench\n\nThe KT300 has {gigabytes} GB of HBM3.\n\n"
        needs += "### Power\n\nThe KT300 has a TDP of 90 W."
        return table(tmp_path / "a.md", after=needs)

    store = workspace_of(tmp_path, page(64))
    assert store.results.findings().items
    decide(store, "64 GB", "ignore", "--scope", "section")
    assert not store.results.findings().items
    page(32)
    run_once(store)
    assert not store.results.findings().items
    assert [figure(store, text).ignored_by is not None for text in ("32 GB", "90 W")] == [True, True]
    decide(store, "90 W", "correct", "--metric", "typical_power")
    assert exported(store, "KT300")["typical_power",] == "90"


def test_a_later_lesson_does_not_bring_back_what_was_ignored(store):
    decide(store, "400 W", "ignore", "--scope", "row")
    decide(store, "96 GB", "correct", "--scope", "column", "--subject", "ZR100")
    assert exported(store, "ZR100") == {("memory_capacity",): "96", ("memory_bandwidth",): "3.2"}


def test_an_unplaced_row_is_placed_and_its_word_learnt_for_other_documents(tmp_path):
    path = table(tmp_path / "a.md", ROWS | {"Kopplung (max.)": ("900 GB/s", "600 GB/s")})
    other = sheet(tmp_path / "b.md", "ZR100", {"TDP": "300 W", "Kopplung": "450 GB/s"})
    store = workspace_of(tmp_path, path, other)
    assert "say whose it is and what it measures" in decide(store, "900 GB/s", "correct", status=2).err
    told = decide(store, "900 GB/s", "correct", "--scope", "row", "--metric", "scale_up_bandwidth").err
    placed = [exported(store, name).get(("scale_up_bandwidth",)) for name in ("KT300", "WR200", "ZR100")]
    assert placed == ["900", "600", None]

    table(path, ROWS | {"Kopplung (max.)": ("900 GB/s", "800 GB/s")})
    run_once(store)
    assert alarms(store) == ["WR200 scale-up bandwidth changed from 600 GB/s to 800 GB/s (+33.3%)"]

    assert "“kopplung” as a word for scale-up bandwidth" in told
    assert specproof(*told.split("specproof ")[-1].split(), "-w", store.root).status == 0
    assert (exported(store, "ZR100")["scale_up_bandwidth",], stale(store)) == ("450", [])


def test_a_code_name_is_learnt_but_no_other_products_name(tmp_path):
    files = (
        table(tmp_path / "a.md", heads=("KT300", "XJ9")),
        sheet(tmp_path / "b.md", "KT300", {"TDP": "700 W"}),
    )
    store = workspace_of(tmp_path, *files, sheet(tmp_path / "c.md", "ZR100", {"TDP": "400 W"}))
    assert (
        "vocabulary" not in decide(store, "144 GB", "correct", "--scope", "column", "--subject", "ZR100").err
    )
    decide(store, "144 GB", "undo")
    told = decide(store, "96 GB", "correct", "--scope", "column", "--subject", "ZR100").err
    specproof(*told.split("specproof ")[-1].split(), "-w", store.root)
    assert store.vocabulary().products["ZR100"].aliases == ("XJ9",)


def test_a_cell_that_two_columns_share_stays_with_the_other_too(tmp_path):
    path = tmp_path / "a.html"
    path.write_text(
        "<table><tr><th>Specification<th>KT300<th>WR200<tr><td>TDP<td>700 W<td>400 W"
        "<tr><td>Memory capacity<td colspan=2>96 GB</table>"
    )
    store = workspace_of(tmp_path, path)
    decide(store, "400 W", "correct", "--scope", "column", "--subject", "ZR100")
    held = [exported(store, name).get(("memory_capacity",)) for name in ("KT300", "WR200", "ZR100")]
    assert held == ["96", None, "96"]


def test_a_dry_run_shows_what_would_change_and_records_nothing(tmp_path, path):
    store = workspace_of(tmp_path, path, sheet(tmp_path / "b.md", "WR200", {"TDP": "300 W"}))
    (finding,) = store.results.findings().items
    out = decide(store, "96 GB", "correct", "--scope", "column", "--subject", "ZR100", "--dry-run").out
    assert "  3.2 TB/s: WR200 memory bandwidth → ZR100 memory bandwidth\n" in out
    assert f"Clears: {finding.summary}\n" in out
    assert "Exports: ZR100 power: 400 W (stated)\n" in out
    assert (store.decisions.read(), store.results.findings().items) == ([], (finding,))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("correct", "--scope", "row", "--value", "1"), "for one figure, not for a row"),
        (("correct", "--scope", "row", "--metric", "power"), "power is not measured in GB"),
        (("correct", "--scope", "column", "--qualifier", "format=fp8"), "cannot have format fp8"),
        (("correct", "--scope", "column", "--subject", "WR200"), "changes nothing"),
        (("accept", "--scope", "row"), "accept takes no scope"),
        (("ignore", "--subject", "KT300"), "ignore takes no subject"),
    ],
)
def test_a_lesson_that_makes_no_sense_is_refused(store, options, cause):
    assert cause in decide(store, "96 GB", *options, status=2).err
    assert store.decisions.read() == []


def test_a_parts_name_is_not_offered_as_a_word_for_a_metric(tmp_path):
    store = workspace_of(tmp_path, table(tmp_path / "a.md", ROWS | {"GPU": ("900 GB/s", "600 GB/s")}))
    told = decide(store, "900 GB/s", "correct", "--scope", "row", "--metric", "scale_up_bandwidth").err
    assert "vocabulary" not in told
