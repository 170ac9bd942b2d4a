"""What reaches the readers from servers and folders, and where their evidence goes."""

import shutil

from commands import kite, specproof
from office_files import deck_file, saved, word_file, workbook
from review_desk import visiting, words, workspace_of
from vendor_site import Reply, rss, workspace

from specproof.flows.run import Executor, run_once

PAGE = """<html><body><h1>ZX900 アクセラレータ</h1><table><tr><td>Memory capacity<td>２ × ９６ GB
<tr><td>Memory bandwidth<td>４.８ TB/s<tr><td>Maximum power<td>３５０～７００ W</table></body></html>"""


def served(charset, encoding):
    return Reply(PAGE.encode(encoding), headers={"Content-Type": f"text/html; charset={charset}"})


def test_a_page_served_again_in_another_charset_has_not_changed(site, tmp_path):
    address = site.serve("/page", served("Shift_JIS", "cp932"))
    store = workspace(tmp_path, address)
    run_once(store)
    before = specproof("facts", "--workspace", tmp_path, "--format", "json").json["facts"]
    site.serve("/page", served("utf-8", "utf-8"))
    assert run_once(store).news.is_empty
    assert store.fetches.read()[-1].charset == "shift_jis"

    for derived in set(tmp_path.iterdir()) - {tmp_path / "snapshots"}:
        if derived.is_dir():
            shutil.rmtree(derived)
    assert run_once(store).news.is_empty
    after = specproof("facts", "--workspace", tmp_path, "--format", "json").json["facts"]
    assert [fact["value"] for fact in after] == [fact["value"] for fact in before] != []
    assert "アクセラレータ" in specproof("extract", address, "--format", "html").out


def test_a_feed_leads_to_office_files(site, tmp_path):
    site.serve("/post", "<html><body><p>New!</p><a href='/specs.xlsx'>Sheet</a></body></html>")
    site.pages.update({"/specs.xlsx": saved(workbook()), "/talk.pptx": saved(deck_file())})
    store = workspace(tmp_path, site.serve("/feed", rss("/post", "/talk.pptx")))
    run_once(store)
    places = {claim.evidence.place for claim in store.results.claims().items}
    assert {"sheet Specs, cell C4", "slide 2"} <= places


def test_every_output_names_the_cell(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(saved(workbook()))
    for format in ("table", "json", "csv", "markdown", "html"):
        assert "cell C4" in specproof("extract", tmp_path, "--format", format).out, format


def test_a_folder_gives_its_office_files_and_names_what_it_skips(tmp_path):
    folder = tmp_path / "library"
    folder.mkdir()
    kite(folder / "kite.md")
    (folder / "brief.docx").write_bytes(saved(word_file()))
    for name in ("old.xls", "~$brief.docx"):
        (folder / name).write_bytes(b"\xd0\xcf\x11\xe0")
    outcome = specproof("extract", folder, "--format", "json")
    assert (outcome.status, len(outcome.json["documents"])) == (0, 2)
    assert outcome.err == f"{folder}: skipped for their type: old.xls\n"

    executor, said = Executor(), []
    executor.say = said.append
    run_once(workspace(tmp_path / "workspace", folder), executor)
    assert said == [outcome.err.strip()]


def test_the_review_app_names_the_cell_and_the_slide(tmp_path):
    (tmp_path / "specs.xlsx").write_bytes(saved(workbook()))
    (tmp_path / "talk.pptx").write_bytes(saved(deck_file()))
    store = workspace_of(tmp_path, *tmp_path.iterdir())
    claims = {claim.evidence.place: claim for claim in store.results.claims().items}
    with visiting(store) as visitor:
        for place in ("sheet Specs, cell C4", "slide 2"):
            assert place in words(visitor.page(f"/claims/{claims[place].id}"))
            assert "700 W" in words(visitor.page(f"/documents/{claims[place].evidence.document}"))
