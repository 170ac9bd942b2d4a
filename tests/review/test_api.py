import shlex

import jsonschema
import pytest
from commands import specproof

LISTS = ("facts", "findings", "claims", "subjects", "sources")


def every_page(reader, address, name):
    items = []
    while address:
        page = reader.get(address).json()
        items += page[name]
        address = page["next"]
    assert len(items) == page["total"]
    return items


@pytest.mark.parametrize(
    ("query", "options"),
    [
        ("", ()),
        ("subject=AMD+MI455X&status=all", ("--subject", "MI455X", "--status", "all")),
        ("metric=compute:dense&metric=power", ("--metric", "compute:dense", "--metric", "power")),
        ("publisher=nvidia", ("--publisher", "nvidia")),
        ("as_of=2026-06&subject=MI455X", ("--as-of", "2026-06", "--subject", "MI455X")),
    ],
)
def test_the_pages_of_facts_add_up_to_what_the_command_prints(pristine_demo, reader, query, options):
    printed = specproof("facts", "-w", pristine_demo.root, "-f", "json", *options).json["facts"]
    assert printed
    assert every_page(reader, f"/api/facts?limit=4&{query}", "facts") == printed


def test_findings_are_those_of_the_command(pristine_demo, reader):
    printed = specproof("findings", "-w", pristine_demo.root, "-f", "json").json["findings"]
    assert every_page(reader, "/api/findings?limit=2", "findings") == printed


def test_every_answer_follows_the_openapi_description(reader):
    description = reader.get("/openapi.json").json()
    assert set(description["paths"]) == {f"/api/{name}" for name in (*LISTS, "history", "wide", "changes")}
    for path, methods in description["paths"].items():
        assert list(methods) == ["get"]
        query = {"subject": "MI455X", "metric": "memory_bandwidth"} if "history" in path else {}
        schema = methods["get"]["responses"]["200"]["content"]["application/json"]["schema"]
        answer = reader.get(path, params=query).json()
        jsonschema.validate(answer, {**schema, "components": description["components"]})
        assert answer["schema"] == 1


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ("limit=0", "limit"),
        ("offset=-1", "offset"),
        ("metrics=power", "metrics"),
        ("metric=speed", "speed"),
        ("status=fine", "fine"),
        ("as_of=June", "June"),
    ],
)
def test_a_wrong_filter_is_refused_by_name(reader, query, named):
    response = reader.get(f"/api/facts?{query}")
    assert (response.status_code, named in response.json()["detail"]) == (400, True)


@pytest.mark.parametrize(
    "path", ["facts?", "facts?metric=power&", "wide?", "findings?", "claims?", "history?metric=power&"]
)
def test_a_misspelt_product_is_refused_with_suggestions(reader, path):
    response = reader.get(f"/api/{path}subject=MI445X")
    assert (response.status_code, "did you mean MI455X" in response.json()["detail"]) == (400, True)


@pytest.mark.parametrize("path", ["facts?", "wide?", "history?subject=MI455X&metric=power&"])
def test_a_misspelt_publisher_is_refused_with_suggestions(reader, path):
    response = reader.get(f"/api/{path}publisher=nvidai")
    assert (response.status_code, "did you mean NVIDIA" in response.json()["detail"]) == (400, True)


def test_the_wide_table_is_that_of_the_command(pristine_demo, reader):
    printed = specproof("facts", "-w", pristine_demo.root, "-f", "json", "--wide").json["products"]
    assert printed
    assert every_page(reader, "/api/wide?limit=1", "products") == printed


@pytest.mark.parametrize("search", ["455", "AMD Instinct™ MI455X GPU"])
def test_products_are_found_by_part_of_a_name_and_in_any_spelling(reader, search):
    assert reader.get("/api/subjects", params={"search": search}).json()["subjects"][0]["name"] == "MI455X"


def test_the_pages_of_changes_end_at_a_cursor_with_nothing_new(reader):
    address, ids = "/api/changes?limit=7", []
    while address:
        page = reader.get(address).json()
        ids += [change["fact"]["id"] for change in page["changes"]]
        address = page["next"]
    assert ids == [fact["id"] for fact in every_page(reader, "/api/facts?status=all", "facts")]
    assert reader.get("/api/changes", params={"since": page["cursor"]}).json()["changes"] == []
    assert reader.get("/api/changes?since=yesterday").status_code == 400


def test_the_example_and_the_links_of_the_api_page_work(reader):
    page = reader.page("/api")
    command, address = shlex.split(page.select_one("#example").text)
    assert (command, bool(reader.get(address).json()["facts"])) == ("curl", True)
    assert {reader.get(link["href"]).status_code for link in page.select("main a")} == {200}


@pytest.mark.parametrize("method", ["POST", "PUT", "DELETE"])
def test_the_api_takes_no_writes(reader, method):
    assert reader.request(method, "/api/facts").status_code == 405
