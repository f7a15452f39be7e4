"""Integrating a line, the total under a change of variables, and the one maximum."""

import pytest
from sympy import Abs, Eq, Function, Integral, Rational, cos, exp, log, sqrt, symbols

from verify import Derivation

a, b, m, u, v, x, y = symbols("a b m u v x y")
f, g = Function("f"), Function("g")


def last(derivation):
    return derivation.certify().steps[-1].verdict


@pytest.mark.parametrize(
    ("low", "high", "verdict"), [(0, 1, "proved"), (-1, 1, "unchecked"), (0, -1, "unchecked")]
)
def test_a_line_is_integrated_only_where_it_holds(low, high, verdict):
    with Derivation("Both sides", assume=[x > 0]) as d:
        d.show(Eq(sqrt(x**2), x))
        d.integrate((x, low, high), Integral(x, (x, low, high)))
    assert last(d) == verdict


def test_an_equation_to_solve_is_not_integrated():
    with Derivation("A root") as d:
        d.suppose(Eq(x**2, x))
        d.integrate((x, 0, 1), Integral(x, (x, 0, 1)))
    assert last(d) == "unchecked"


@pytest.mark.parametrize(
    ("ranges", "density", "verdict"),
    [
        ([x > 0, "0 < y < 1"], exp(-x), "proved"),
        ([x > 0, "0 < y < 2"], exp(-x), "unchecked"),
        ([x > 1, "0 < y < 1"], exp(-x), "unchecked"),
        ([x > 0, "0 < y < 1"], cos(x), "unchecked"),
    ],
)
def test_a_total_is_kept_by_a_map_onto_the_new_range(ranges, density, verdict):
    with Derivation("Change", assume=ranges) as d:
        d.change_variables(g(y), density, maps={y: exp(-x)}, inverse={x: -log(y)}, jacobian=-1 / y)
        total = d.keep_total()
    assert last(d) == verdict
    assert total.statement.args[1].args[3].name == "inf"


def test_a_total_needs_a_change():
    with Derivation("None") as d, pytest.raises(ValueError, match="change_variables"):
        d.keep_total()


@pytest.mark.parametrize(
    ("formula", "ranges", "verdict"),
    [
        (log(x) - x, [x > 0, a > 0], "proved"),
        (x - log(x), [x > 0, a > 0], "unchecked"),
        (x**3 - x, [], "unchecked"),
        (-1 / x**2 - x**2, [], "unchecked"),  # level at 1 and at -1
        (-1 / x**2 - x**2, [x**2 > 0, a**2 > 0], "unchecked"),
        (Abs(x) - x**2, [], "unchecked"),
        ((x**2) ** Rational(1, 2) - x**2, [], "unchecked"),  # a cusp between two peaks
        ((x**2) ** Rational(1, 3) - x**2, [], "unchecked"),
        ((x**4) ** Rational(1, 4) - x**2, [], "unchecked"),
        (log(x) - x, [x > 0], "unchecked"),
        (0 * x, [], "unchecked"),
    ],
)
def test_a_maximum_needs_curvature_all_over_one_range(formula, ranges, verdict):
    with Derivation("Peak", assume=[*ranges, (x - a) ** 2 > 0]) as d:
        d.define(f(x), formula)
        d.maximum(at={x: a}, along=[u])
    assert last(d) == verdict


def test_a_maximum_is_not_less_than_itself():
    with Derivation("Peak") as d:
        d.define(f(x), -(x**2))
        d.maximum(at={x: a}, along=[u])
    assert last(d) == "unchecked"


def test_a_saddle_is_no_maximum():
    with Derivation("Saddle", assume=[(x - a) ** 2 + (y - b) ** 2 > 0]) as d:
        d.define(f(x, y), 4 * x * y - x**2 - y**2)
        d.maximum(at={x: a, y: b}, along=[u, v])
    assert last(d) == "unchecked"


def test_a_symbol_that_hides_the_variable_spoils_a_maximum():
    with Derivation("Hidden", assume=[(x - a) ** 2 > 0], where={m: 2 * x**2}) as d:
        d.define(f(x), m - x**2)
        d.maximum(at={x: a}, along=[u])
    assert last(d) == "unchecked"
