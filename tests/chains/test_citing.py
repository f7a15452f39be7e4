"""Using a result checks what it assumed, carries what it supposed, and fails if it fails."""

import pytest
from sympy import Eq, Function, IndexedBase, Sum, symbols

from verify import Derivation, Expectation
from verify.terms import rel, sym

a, b, c, i, n, t, x, X = symbols("a b c i n t x X")
f = Function("f")


def last(d):
    return d.certify().steps[-1].judgement


def recalled(result, **setting):
    with Derivation("User", **setting) as d:
        d.recall(result)
    return d


@pytest.fixture
def size():
    with Derivation("Size", assume=[a > 0, c > 5]) as d:
        d.show(Eq(abs(a), a))
    return d


@pytest.mark.parametrize(
    ("assume", "verdict"), [([a > 0], "proved"), ([a > 2], "proved"), ([a > -1], "unchecked")]
)
def test_its_assumptions_must_hold(size, assume, verdict):
    assert last(recalled(size, assume=assume)).verdict == verdict


def test_a_special_case_must_meet_them_too(size):
    assert last(recalled(size.at({a: b**2 + 1}))).verdict == "proved"
    refused = last(recalled(size.at({a: b}).at({b: -1}), assume=[a > 0, b > 0]))
    assert refused.verdict == "unchecked"
    assert "what size assumed" in refused.message


@pytest.mark.parametrize(("value", "verdict"), [(3, "proved"), (0, "unchecked"), (a, "unchecked")])
def test_a_whole_number_must_stay_whole(value, verdict):
    with Derivation("Count", assume=[r"n \in \mathbb{N}"]) as d:
        d.show(Eq(Sum(1, (i, 1, n)), n))
    assert last(recalled(d.at({n: value}), assume=[a > 1])).verdict == verdict


@pytest.mark.parametrize(
    ("law", "verdict"),
    [("Poisson}(2)", "proved"), ("Poisson}(3)", "unchecked"), ("Exponential}(2)", "unchecked")],
)
def test_a_distribution_must_be_the_same(law, verdict):
    with Derivation("Mean", assume=[a > 0, r"X \sim \mathrm{Poisson}(a)"]) as d:
        d.show(Eq(Expectation(X), a))
    assert last(recalled(d.at({a: 2}), assume=[r"X \sim \mathrm{" + law])).verdict == verdict


def test_an_assumption_on_a_defined_name_is_not_overlooked():
    with Derivation("Indirect", assume=[b > 1], where={b: a + 1}) as d:
        d.show(Eq(abs(a), a))
    assert last(recalled(d)).verdict == "unchecked"


def test_an_assumption_on_all_data_is_not_met_by_one_value():
    xs = IndexedBase("x")
    with Derivation("All", assume=[xs[i] > 0]) as d:
        d.show(Eq(abs(xs[i]) + abs(xs[2]), xs[i] + xs[2]))
    assert last(recalled(d.at({i: 1}), assume=[xs[1] > 0])).verdict == "unchecked"


def test_it_fails_if_any_step_of_the_other_fails():
    with Derivation("Broken") as d:
        d.start(a + a)
        d.equals(3 * a)
        d.equals(a * 3)
    assert last(recalled(d)).message == "rests on broken, whose step 1 is refuted"


def test_a_rounded_figure_is_no_result():
    with Derivation("Third") as d:
        d.start(1 / (a / a + 2))
        d.rounds_to("0.33")
    assert last(recalled(d)).verdict == "unchecked"


def test_a_point_that_was_given_up_is_carried():
    with Derivation("Hole") as d:
        d.start(t / t)
        d.equals(1)
    assert last(recalled(d)).excluded == (rel(sym("t"), "!=", 0),)
    assert recalled(d).certify().result.op == "implies"
    assert last(recalled(d.at({t: 0}))).verdict == "unchecked"
    assert last(recalled(d, assume=[Eq(t, 0)])).verdict == "unchecked"


def test_a_supposition_is_carried():
    with Derivation("Solve") as d:
        d.suppose(Eq(2 * x, 6))
        d.implies(Eq(x, 3))
    assert recalled(d).certify().result == d.certify().result
    assert d.certify().result.op == "implies"
    assert last(recalled(d.at({x: 4}))).verdict == "unchecked"


@pytest.mark.parametrize(
    ("where", "verdict"), [({}, "proved"), ({f(t): t * t}, "proved"), ({f(x): x}, "unchecked")]
)
def test_a_name_must_mean_the_same(where, verdict):
    with Derivation("Square") as d:
        d.define(f(x), x**2)
        d.substitute({x: 3}, 9)
    assert last(recalled(d, where=where)).verdict == verdict


def test_a_value_is_not_captured_by_a_definition():
    with Derivation("Line") as d:
        d.define(f(x), a + x)
        d.substitute({x: 0}, a)
    user = recalled(d.at({a: x}))
    with user:
        user.show(Eq(f(1), x + 1))
    assert last(user).verdict == "proved"


def test_a_result_for_some_arguments_is_not_used_for_all():
    with Derivation("Size", assume=[x > 0]) as d:
        d.define(f(x), abs(x))
        d.equals(x)
    with Derivation("User", assume=[x > 0]) as user:
        user.show(Eq(f(-x), -x), by=d)
    assert last(user).verdict == "unchecked"


def test_a_constant_may_not_become_random():
    with Derivation("Scale") as d:
        d.show(Eq(Expectation(a * X), a * Expectation(X)))
    assert last(recalled(d.at({a: 2 * b}))).verdict == "proved"
    assert last(recalled(d.at({a: X}))).verdict == "unchecked"
    laws = [r"a \sim \mathrm{Poisson}(1)", r"X \sim \mathrm{Poisson}(1)"]
    assert last(recalled(d, assume=laws)).verdict == "unchecked"


def test_two_derivations_may_use_each_other():
    with Derivation("First") as first:
        first.show(Eq(a + a, 2 * a))
    second = recalled(first)
    first.recall(second)
    assert last(first).verdict == "proved"


@pytest.mark.parametrize(
    ("square", "lowest", "verdict"), [(2, 1, "proved"), (3, 1, "refuted"), (2, 0, "unchecked")]
)
def test_a_general_result_is_cited_at_the_values_that_the_step_has(square, lowest, verdict):
    with Derivation("Moments", assume=[r"n \in \mathbb{N}"]) as moments:
        moments.define(f(n), Sum(i, (i, 1, n)))
        moments.equals(n * (n + 1) / 2)
    with Derivation("Variance") as d:
        d.show(Eq(f(2) - f(lowest) ** 2, square + 1 - lowest), by=moments)
    assert last(d).verdict == verdict
