import os
import subprocess
import sys

import flint
import mpmath
import pytest

from verify.numeric import Agreement, NoValue, examine, quick_counterexample, satisfiable, value_of
from verify.results import Counterexample
from verify.terms import node, sym
from verify.terms.text import to_text


def described(found):
    point = ", ".join(f"{to_text(name)} = {to_text(value)}" for name, value in found.point)
    return f"{point}: {found.left} against {found.right}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\Gamma(a+1) = (a+1)\Gamma(a) ;; a > 0", "a = 1: 1 against 2"),
        (r"\sqrt{x^2} = x", "x = −1: 1 against -1"),
        (r"\sum_{k=0}^n (-1)^k \binom{n}{k} = 0 ;; n \in \mathbb{N}_0", "n = 0: 1 against 0"),
        (r"|x-10^6| = 10^6-x", "x = 1000001: 1 against -1"),
        (r"(c-2)x = (c-2)y \implies x = y", "c = 2, x = 2, y = 1: 2 against 1"),
        (r"\log\log p = p ;; 0 < p < 1", "p = 1/2: not real against 1/2"),
        (r"x + 10^{-12} = x", "x = 1: 1.000000000001 against 1"),
        (r"x^2 = 2 \implies x > 0", "x = −1.4142135623731: -1.41421 against 0"),
    ],
)
def test_counterexamples_are_simple(step, text, expected):
    assert described(examine(*step(text), thorough=True)) == expected


@pytest.mark.parametrize("arithmetic", ["arb", "mpmath"])
@pytest.mark.parametrize("broken_for", ["a < 1", "a > 10", "t < 0"])
def test_the_cross_check_tries_small_large_and_negative_values(step, broken_for, arithmetic):
    text = rf"\begin{{cases}} 0 & {broken_for} \\ a t & \text{{otherwise}} \end{{cases}} = a t"
    assert isinstance(examine(*step(f"{text} ;; a > 0"), arithmetic=arithmetic), Counterexample)


def test_digits_on_request(step):
    claim, facts = step(r"\int_0^1 x^{a-1} dx = 1/a + 10^{-50} ;; a > 0")
    assert examine(claim, facts) == Agreement(digits=30, points=3)
    assert isinstance(examine(claim, facts, digits=60), Counterexample)


def test_an_unproved_claim_is_compared_to_100_digits(step):
    assert examine(*step(r"\int_0^1 x^{a-1} dx = 1/a ;; a > 0"), thorough=True).digits == 100


def test_the_quick_try_finds_plain_slips_only(step):
    assert quick_counterexample(*step(r"\sum_{i=1}^n (x_i + c) = c + \sum_{i=1}^n x_i"))
    assert quick_counterexample(*step("(x+1)^2 = x^2+2x+1")) is None
    assert quick_counterexample(*step("|x-1000| = 1000-x")) is None


def test_contradictory_facts_give_no_verdict(step):
    assert isinstance(examine(*step("x = 2x ;; x > 1 ;; x < 0"), thorough=True), NoValue)


@pytest.mark.parametrize(
    ("declared", "text", "holds"),
    [
        ({"independent": "XY"}, "E[XY] = E[X]E[Y]", True),
        ({"independent": "XY"}, "E[XZ] = E[X]E[Z]", False),
        ({"independent": "XY"}, "E[X] = E[Y]", False),
        ({"independent": "XY", "identical": "XY"}, r"\mathrm{Var}(X-Y) = 2\mathrm{Var}(X)", True),
        ({"identical": "XY"}, r"\mathrm{Var}(X-Y) = 2\mathrm{Var}(X)", False),
        ({"random": "X"}, "E[NX] = N E[X]", True),
    ],
)
def test_facts_on_random_variables(step, declared, text, holds):
    facts = [node(op, *map(sym, names)) for op, names in declared.items()]
    outcome = examine(step(text)[0], facts, thorough=True)
    assert isinstance(outcome, Agreement if holds else Counterexample)


def test_an_independent_family(step):
    claim, _ = step(r"\mathrm{Var}(\sum_{i=1}^n X_i) = \sum_{i=1}^n \mathrm{Var}(X_i)")
    family = node("index", sym("i"), name="X")
    assert isinstance(examine(claim, [node("independent", family)]), Agreement)
    assert isinstance(examine(claim, thorough=True), Counterexample)


@pytest.mark.parametrize(
    ("facts", "some", "roomy"),
    [
        ("a > 0 ;; t < a", True, True),
        (r"n \in \mathbb{N} ;; k \in \mathbb{N} ;; k \le n", True, True),
        (r"0 < p_i < 1 ;; \sum_{i=1}^n p_i = 1", True, None),
        (r"n \in \mathbb{N} ;; n \le 1", True, False),
        (r"n \in \mathbb{N} ;; n^2 \le 100", True, False),
        (r"x^2 \le 0", True, False),
        (r"x > 0 ;; x < e^{-100}", True, True),
        ("x < y ;; y < x", False, False),
        ("e^x < 0", False, False),
    ],
)
def test_satisfiable(step, facts, some, roomy):
    first, rest = step(facts)
    assert satisfiable([first, *rest]) is some
    assert roomy is None or satisfiable([first, *rest], roomy=True) is roomy


def test_value_of_needs_a_closed_term(step):
    assert value_of(step("x + 1")[0]) is None
    assert round(value_of(step(r"10^{40}(\sqrt{1+10^{-40}}-1)")[0]), 30) == 0.5


@pytest.mark.parametrize("arithmetic", ["arb", "mpmath"])
def test_precision_is_left_as_it_was(step, arithmetic):
    before = flint.ctx.prec, mpmath.mp.prec
    examine(*step(r"\frac{d}{dx} \Gamma(x) = 1/0"), arithmetic=arithmetic)
    assert (flint.ctx.prec, mpmath.mp.prec) == before


SCRIPT = r"""
import sys
from verify.numeric import examine
from verify.reading import read
claim = read(r"\sum_{i=1}^n x_i (a+b+c) = \int_0^1 t^a dt")
print(examine(claim, [read("a > b + c"), read("b c = 7")]), "mpmath" in sys.modules)
"""


def test_arb_needs_no_mpmath_and_the_hash_seed_changes_nothing():
    runs = {
        subprocess.check_output(
            [sys.executable, "-c", SCRIPT], env={**os.environ, "PYTHONHASHSEED": seed}, text=True
        )
        for seed in ("1", "2", "3")
    }
    (printed,) = runs
    assert printed.startswith("Counterexample")
    assert printed.endswith("False\n")
