"""The app as an analyst uses it, in real Chromium."""

import time

from commands import sheet, specproof
from playwright.sync_api import expect
from review_desk import visiting, workspace_of

from specproof.flows.run import run_once


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def leave_by(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def decide(page, key, reason):
    page.keyboard.press(key)
    expect(page.locator("#ask [name=reason]")).to_be_focused()
    page.keyboard.type(reason)
    leave_by(page, "Enter")
    expect(page.locator("#flash")).to_contain_text(reason)


def search(page, words):
    press(page, "/", "Delete")
    page.keyboard.type(words)
    leave_by(page, "Enter")


def exported(store, metric):
    result = specproof("facts", "-w", store.root, "--subject", "MI455X", "--metric", metric, "-f", "json")
    return [(fact["value"], fact["status"], fact["verified_by"]) for fact in result.json["facts"]]


def findings(store, *options):
    return specproof("findings", "-w", store.root, "-f", "json", *options).json["findings"]


def queued(store):
    return [finding for finding in findings(store) if not finding["question"]]


def test_the_demo_is_triaged_by_keyboard_and_every_decision_holds_after_another_run(page, demo, visitor):
    page.goto(str(visitor.base_url))
    assert page.locator("#queue li").count() == len(queued(demo))

    search(page, "MI455X changed 19.6")
    expect(page.locator("#pane mark")).to_contain_text(["19.6 TB/s", "23.3 TB/s"])
    decide(page, "c", "the page did change")
    assert [f["decision"]["action"] for f in findings(demo, "--all") if f["decision"]] == ["confirm"]

    search(page, "MI455X both 19.6")
    decide(
        page, page.get_by_role("button", name="Accept 23.3 TB/s").get_attribute("data-key"), "fits the rack"
    )
    ((value, status, verified_by),) = exported(demo, "memory_bandwidth")
    assert (value, status) == ("23.3", "verified")
    assert any(by.startswith("reviewer") for by in verified_by)

    search(page, "MI455X FP8 FP16")
    assert page.locator("#pane img.crop").first.evaluate("image => image.decode().then(() => image.width)")
    assert [fact[0] for fact in exported(demo, "compute:fp16")] == ["5.0"]
    leave_by(page, "r")
    expect(page.locator("[name=value]")).to_be_focused()
    page.keyboard.type("10.05")
    press(page, "Enter")
    expect(page.locator("#editor [name=reason]")).to_be_focused()
    leave_by(page, "Enter")
    assert [fact[0] for fact in exported(demo, "compute:fp16")] == ["10.05"]

    search(page, "")
    press(page, "*")
    decide(page, "d", "only more digits")
    expect(page.locator("main")).to_contain_text("The queue is clear")
    page.goto(str(visitor.base_url.join("/questions")))
    while page.locator("#queue li").count():
        decide(page, str(page.locator(".answers form").count()), "no specification")
    decided = findings(demo, "--all")
    assert {"fits the rack", "only more digits"} <= {finding["decision"]["reason"] for finding in decided}

    demo.database.path.unlink()
    run_once(demo)
    assert findings(demo) == []
    assert findings(demo, "--all") == decided
    assert [fact[0] for fact in exported(demo, "compute:fp16")] == ["10.05"]
    page.goto(str(visitor.base_url))
    expect(page.locator("main")).to_contain_text("The queue is clear")


def test_a_key_acts_on_the_row_moved_to_and_undo_brings_it_back(page, demo, visitor):
    ids = [finding["id"] for finding in findings(demo)]
    page.goto(str(visitor.base_url))
    press(page, "j", "j", "k")
    decide(page, "d", "not this time")
    assert [decision.target for decision in demo.decisions.read()] == [ids[1]]
    expect(page.locator("#pane article")).to_have_attribute("data-finding", ids[2])
    decide(page, "u", "on second thought")
    expect(page.locator("#pane article")).to_have_attribute("data-finding", ids[1])
    assert [finding["id"] for finding in findings(demo)] == ids


def held_panes(page, *moves):
    """Moves in the queue, and holds back the request for each pane."""
    held, deadline = [], time.monotonic() + 30
    page.route("**/pane*", lambda route: held.append(route))
    for done, key in enumerate(moves):
        press(page, key)
        while len(held) == done:
            assert time.monotonic() < deadline, f"{key} asked for no pane"
            page.wait_for_timeout(10)
    return held


def test_a_pane_that_arrives_twice_loses_no_decision(page, demo, visitor):
    page.goto(str(visitor.base_url))
    early, _, late = held_panes(page, "j", "j", "k")
    late.continue_()
    press(page, "d")
    page.locator("#ask [name=reason]").fill("not this time")
    early.fulfill(body="<article>Another copy</article>")
    page.evaluate("fetch('/').then((answer) => answer.text())")  # The page has dealt with that by now.
    leave_by(page, "Enter")
    assert [decision.reason for decision in demo.decisions.read()] == ["not this time"]


def test_a_reason_typed_before_its_dialog_opens_is_not_taken_for_commands(page, demo, visitor):
    second = findings(demo)[1]
    page.goto(str(visitor.base_url))
    (pane,) = held_panes(page, "j")
    press(page, "d", *"xjoc", "Enter")
    pane.continue_()
    expect(page.locator("#ask .about")).to_contain_text(second["summary"])
    page.locator("#ask [name=reason]").fill("seen at last")
    leave_by(page, "Enter")
    assert [(each.action, each.target) for each in demo.decisions.read()] == [("dismiss", second["id"])]


def test_escape_records_nothing_and_ticked_rows_are_decided_together(page, demo, visitor):
    ids = [finding["id"] for finding in findings(demo)]
    page.goto(str(visitor.base_url))
    press(page, "c", "Escape")
    press(page, "x", "j", "j", "x")
    decide(page, "c", "both are real")
    assert [decision.target for decision in demo.decisions.read()] == [ids[0], ids[2]]


def test_undo_takes_back_the_finding_that_is_shown_and_names_it(page, demo, visitor):
    first, _, third = findings(demo)[:3]
    visitor.decide("dismiss", first["id"])
    page.goto(str(visitor.base_url.join("/?state=all")))
    press(page, "j", "j")
    decide(page, "c", "it is real")
    expect(page.locator("#flash")).to_contain_text(third["summary"])
    press(page, "k", "k", "u")
    expect(page.locator("#ask .about")).to_contain_text(first["summary"])
    leave_by(page, "Enter")
    expect(page.locator("#flash")).to_contain_text(f"Undone: {first['summary']}")
    assert [finding["id"] for finding in findings(demo, "--all") if finding["decision"]] == [third["id"]]


def test_the_evidence_scrolls_by_key_and_nothing_is_decided_unseen(page, pristine_demo, reader):
    page.set_viewport_size({"width": 950, "height": 500})
    page.goto(str(reader.base_url))
    expect(page.locator("#pane")).to_be_visible()
    press(page, "PageDown")
    assert page.locator("#pane").evaluate("pane => pane.scrollTop") > 100
    page.set_viewport_size({"width": 400, "height": 700})
    leave_by(page, "c")
    assert page.url.endswith(f"/findings/{findings(pristine_demo)[0]['id']}")


def test_a_label_selects_its_row_and_the_banner_offers_its_word(page, tmp_path):
    store = workspace_of(
        tmp_path, sheet(tmp_path / "a.md", "KT300", {"TDP": "700 W", "Kopplung": "900 GB/s"})
    )
    with visiting(store) as visitor:
        page.goto(str(visitor.base_url.join(f"/documents/{store.results.documents()[0].id}")))
        page.locator(".grid").get_by_text("KT300").click()
        expect(page.locator(".selected")).to_have_text(["700 W", "900 GB/s"])
        page.locator(".grid").get_by_text("Kopplung").click()
        expect(page.locator(".selected")).to_have_text(["900 GB/s"])
        page.get_by_label("What does it measure?").select_option("scale_up_bandwidth")
        page.get_by_role("button", name="Preview").click()
        expect(page.locator(".changes ins")).to_have_text("KT300 scale-up bandwidth")
        leave_by(page, "Enter")
        page.get_by_role("button", name="Add to the vocabulary").click()
        expect(page.get_by_role("status")).to_contain_text("“kopplung” as a word for scale-up bandwidth")
    assert "kopplung" in store.vocabulary().metrics["scale_up_bandwidth"].words


def test_no_page_is_wider_than_a_phone(page, pristine_demo, reader):
    finding, claim = pristine_demo.results.findings().items[0], pristine_demo.results.claims().items[0]
    paths = ["/", f"/findings/{finding.id}", "/products", f"/products/{finding.subject_id}", "/sources"]
    paths += [
        f"/claims/{claim.id}",
        f"/documents/{claim.evidence.document}",
        "/compare?product=MI455X&product=Rubin",
    ]
    paths += ["/questions", "/decisions", "/merge?product=mi455x&other=Helios"]
    page.set_viewport_size({"width": 360, "height": 700})
    for address in [
        *(str(reader.base_url.join(path)) for path in paths),
        (pristine_demo.reports / "report.html").as_uri(),
    ]:
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address


def test_hostile_text_stays_text_on_every_page(page, tmp_path):
    trap = "&lt;img src=x onerror=alert(1)&gt;&quot;&gt;&lt;script&gt;alert(2)&lt;/script&gt;{{7*7}}"
    files = [
        sheet(
            tmp_path / f'{value}"><img src=y>.md',
            "KT300",
            {"Memory bandwidth": f"{value} TB/s", trap: "9 GB"},
        )
        for value in ("4.8", "5.6")
    ]
    store = workspace_of(tmp_path, *files)
    (finding,) = store.results.findings(kind="conflict").items
    claim, markup = store.results.claims().items[0], "<img src=z onerror=alert(3)>"
    with visiting(store) as visitor:
        assert (
            visitor.decide("correct", claim.id, subject=markup, reason=markup, who=markup).status_code == 303
        )
        renamed = store.results.claims(ids=claim.id).items[0]
        fact = store.results.facts(subject_id=renamed.subject_id).items[0]
        paths = [
            f"/products/{renamed.subject_id}",
            f"/facts/{fact.id}",
            f"/claims/{claim.id}",
            "/products",
            "/sources",
        ]
        paths += [
            f"/documents/{claim.evidence.document}",
            f"/compare?product={renamed.subject_id}",
            "/decisions",
        ]
        for path in paths:
            assert_inert(page, visitor.base_url.join(path))
        visitor.decide("undo", claim.id)
        for path in ("/", f"/findings/{finding.id}"):
            assert_inert(page, visitor.base_url.join(path))
    assert_inert(page, (store.reports / "report.html").as_uri())


def assert_inert(page, address):
    page.goto(str(address))
    assert "<img src=" in page.locator("main").inner_text(), address
    assert page.locator("main img, main script").count() == 0, address
