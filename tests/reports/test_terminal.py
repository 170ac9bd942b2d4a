import io

import pytest
from claim_sheets import run
from rich.console import Console

from specproof.cli.output import show
from specproof.facts.news import News
from specproof.reports.terminal import table
from specproof.reports.terminal_details import news_view

HEADER = ("Product", "Value", "Source")
ROWS = [
    ("KT300", "4.8 TB/s", "a sheet with a rather long name, page 2"),
    ("芯片", None, "[red]wren.md[/red]"),
]


def shown(width):
    console = Console(file=io.StringIO(), width=width)
    console.print(table(HEADER, ROWS), crop=False)
    return console.file.getvalue()


def test_columns_line_up_by_their_width_on_screen():
    assert shown(100).splitlines() == [
        "Product  Value     Source",
        "KT300    4.8 TB/s  a sheet with a rather long name, page 2",
        "芯片               [red]wren.md[/red]",
    ]


@pytest.mark.parametrize("width", [25, 45])
def test_a_narrow_screen_wraps_and_loses_nothing(width):
    assert shown(width).split() == shown(100).split()
    assert max(map(len, shown(width).splitlines())) <= width


def test_a_run_prints_a_summary_and_the_top_ten(capsys):
    watts = [(f"P{number} | power | 100 W", f"P{number} | power | {110 + number} W") for number in range(25)]
    analysis = run(*(text for pair in watts for text in pair))
    show(news_view(News(when="now", findings=analysis.findings), analysis.documents))
    out = capsys.readouterr().out
    assert [finding.id in out for finding in analysis.findings] == [True] * 10 + [False] * 15
    assert "New: 25 alarms, 0 notes." in out and "15 more findings" in out
