import pickle
from fractions import Fraction

import pytest
from claim_sheets import VOCABULARY, rulebook, run
from hypothesis import given, settings
from hypothesis import strategies as st

from specproof.facts.errors import ConfigError
from specproof.rules import list_rules, load_rules
from specproof.rules.rulebook.algebra import solve
from specproof.rules.rulebook.compiling import example_holds
from specproof.rules.rulebook.equations import evaluate, parse_equation, render
from specproof.rules.rulebook.intervals import point

RULE = """
[rules.mine]
title = "Mine"
equation = "total = count * each"
variables.total = { metric = "power" }
variables.count = { metric = "count", where = { of = "tray" } }
variables.each = { where = { per = "tray" } }
passes = { total = "40 kW", count = "8", each = "5.0 kW" }
fails = { total = "50 kW", count = "8", each = "5.0 kW" }
"""


def load(tmp_path, text):
    path = tmp_path / "rules.toml"
    path.write_text(text)
    return load_rules(VOCABULARY, path)


@pytest.mark.parametrize("formula", rulebook().formulas, ids=lambda formula: formula.id)
def test_each_rule_passes_and_fails_its_examples(formula):
    assert example_holds(formula, formula.rule.passes, VOCABULARY)
    assert not example_holds(formula, formula.rule.fails, VOCABULARY)


def test_a_users_file_adds_and_disables_rules(tmp_path):
    book = pickle.loads(pickle.dumps(load(tmp_path, 'disable = ["stack-size"]\n' + RULE)))
    listed = {rule.id: rule for rule in list_rules(book)}
    assert listed["mine"].equation == "total = count × each"
    assert listed["mine"].variables["each"] == "the same figure (per tray)"
    assert "system-total" in listed and "stack-size" not in listed


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("count * each", "count + each", "rules.mine.equation: count + each joins a plain number and W"),
        ("count * each", "count / each", "rules.mine.equation: the dimensions differ"),
        ("count * each", "count * other", "'other' is not under variables"),
        ("count * each", "each", "'count' is not used"),
        ("count * each", "count * open(each)", "'open(each)' is not allowed"),
        ("count * each", "count * each.real", "cannot read"),
        ("count * each", "count * 'each'", "only names, plain numbers"),
        ("count * each", "count ** 99 * each", "an exponent must be"),
        ("count * each", "count * each / 0", "rules.mine.passes: divides by zero"),
        ("total = count", "total == count", "exactly one of"),
        ("total = count", "total >= count", 'kind = "bound"'),
        ("total = count * each", "total / count = each * 1", "`test` must name one"),
        ('"power"', '"powr"', "rules.mine.variables.total: there is no metric 'powr'"),
        ('of = "tray"', 'of = "trey"', "rules.mine.variables.count: of cannot be 'trey'"),
        ('"40 kW"', '"45 kW"', "rules.mine.passes: this example fails"),
        ('"50 kW"', '"40 kW"', "rules.mine.fails: this example passes"),
        ('"40 kW"', '"40 GB"', "total cannot be '40 GB'"),
        ('"40 kW"', '"40 volts"', "there is no unit 'volts'"),
        ("title", "titel", "rules.mine.tit"),
        ('title = "Mine"', 'title = "Mine"\nafter = "nothing"', "there is no rule 'nothing'"),
        ('"Mine"', '"Mine', "line 3"),
    ],
)
def test_a_bad_file_is_refused_with_its_place_and_cause(tmp_path, old, new, message):
    with pytest.raises(ConfigError) as refusal:
        load(tmp_path, RULE.replace(old, new, 1))
    assert str(refusal.value).startswith(str(tmp_path / "rules.toml"))
    assert message in str(refusal.value)


def test_an_equation_is_solved_for_any_variable_in_the_first_power():
    values = {name: point(value) for name, value in {"a": 20, "b": 3, "c": 4, "d": 2}.items()}
    for name in "abcd":
        assert evaluate(solve(parse_equation("a = (b + d) * c"), name), values) == values[name]
    with pytest.raises(ValueError, match="cannot be solved for b"):
        solve(parse_equation("a = b ** 2"), "b")


def test_brackets_are_kept_where_they_matter():
    assert render(parse_equation("a = b / (c * d) - (e - 0.5)").right, {}) == "b ÷ (c × d) − (e − 0.5)"
    assert parse_equation("a = 0.1").right == Fraction(1, 10)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"ab019.()*/+-=<> _e", "**", "if", "lambda", "\0", "×"]), max_size=25))
def test_any_text_is_an_equation_or_a_plain_refusal(parts):
    try:
        equation = parse_equation("a = " + "".join(parts))
    except ValueError as error:
        assert "\n" not in str(error)
    else:
        assert equation.left == "a"


def test_nothing_gives_an_empty_analysis():
    assert run().model_dump(exclude_defaults=True) == {}
