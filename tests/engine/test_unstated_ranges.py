"""Ranges, sides and sizes that are left unsaid, and conditions in the author's notation."""

import pytest

from tests.engine.lines import judged
from verify.results import Verdict

SQUARE = r"A \in \mathbb{R}^{n\times n}"
IID = r"\overset{iid}{\sim} \mathrm{Exp}(1)"
SUM = r"\frac{\partial}{\partial x_j}\sum_{i=1}^n x_i^2 = 2x_j"
AREA = r"\iint_{0<x<1, 0<y<1, ax>0} 1\,dA = 1"

# A false step, and its true twin.
TWINS = [
    (
        SQUARE + r"; x > \operatorname{tr}(A^TA); f(x) > 0 @ f(-1) > 0",
        SQUARE + r"; x > \operatorname{tr}(A^TA); f(x) > 0 @ 2f(x) > 0",
    ),
    (r"\ln x < g(x); f(x) > 0 @ f(-1) > 0", r"\ln x < g(x); f(x) > 0 @ f(2) > 0"),
    ("x = 2; f(x) = 4 @ f(3) = 4", "x = 2; f(x) = 4 @ f(2) = 4"),
    ("x = 0; f(x) = g(x) @ f(1) = g(1)", "x = 2; f(x) = x^2 @ f(3) = 9"),
    (r"x \to 0 @ |x|^{1/3} = x^{1/3} + o(x)", r"x \to 0 @ |x|^{1/2} = x^{1/2} + o(x)"),
    (r"@ x^{1/3}|x| = x^{4/3} + O(x^2)", r"@ x^{1/3}\sin x = x^{4/3} + O(x^2)"),
    (
        rf"X_i {IID}; n, m \in \mathbb{{N}}; i \le m @ \min_i X_i \sim \mathrm{{Exp}}(n)",
        rf"X_i {IID}; i \in \{{1, 2, 3\}} @ \min_i X_i \sim \mathrm{{Exp}}(3)",
    ),
    (
        rf"X_1, \ldots, X_{{n+1}} {IID}; n \in \mathbb{{N}} @ E[X_{{(1)}}] = 1/n",
        rf"X_1, \ldots, X_n {IID}; n \in \mathbb{{N}} @ E[X_{{(1)}}] = 1/n",
    ),
    (
        r"t > 1; f(t) > 0 @ \mathcal{L}\{|f(t)|\} = \mathcal{L}\{f(t)\}",
        r"t > 1; f(t) > 0 @ |f(t)| = f(t)",
    ),
    (
        r"@ \mathcal{L}\{\frac{1}{e^{at}}\} = \frac{1}{s-a}",
        r"@ \mathcal{L}\{\frac{1}{e^{at}}\} = \frac{1}{s+a}",
    ),
    (f"a = 0 @ {AREA}", f"a = 2 @ {AREA}"),
    (
        r"Q \in \mathbb{C}^{n\times n}; Q \text{ orthogonal} @ Q^HQ = I",
        r"Q \in \mathbb{R}^{n\times n}; Q \text{ orthogonal} @ Q^TQ = I",
    ),
]


@pytest.mark.parametrize(("false", "true"), TWINS)
def test_twins(false, true):
    assert judged(false, strict=True, fixes=False).verdict in (Verdict.REFUTED, Verdict.UNCHECKED)
    assert judged(true, strict=True, fixes=False).verdict is Verdict.PROVED


@pytest.mark.parametrize(
    ("line", "is_false"),
    [
        (r"A \perp A @ P(A)^2 = P(A)", False),
        (r"A \perp B @ P(A)^2 = P(A)", True),
        (r"X \perp X^2 @ \mathrm{Var}(X^2) = 0", False),
        (r"@ \mathcal{L}\{e^{2|t|}\} = \frac{1}{s-2}", False),
        (rf"X_i {IID}; n = 3 @ X_{{(1)}} \sim \mathrm{{Exp}}(n)", False),
    ],
)
def test_only_the_false_is_refuted(line, is_false):
    assert (judged(line, strict=True, fixes=False).verdict is Verdict.REFUTED) == is_false


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (rf"n \in \mathbb{{N}}; j \in \{{1, \ldots, m\}} @ {SUM}", "holds if j ≤ n"),
        (r"@ \int \frac{dx}{1+x^2} = -\arctan\frac1x", "on each interval"),
        (r"@ \int x\,dx = \frac{x^2}{2} + \lfloor x\rfloor", "on each interval"),
        (r"@ \arg\min_t p(x \mid t) = \arg\min_t \log p(x \mid t)", "if p(x | t) > 0"),
        (r"x, y \in \mathbb{R}^n @ \frac{(x+y)_i^2 - y_i^2}{(x+2y)_i} = x_i", "x_i + 2y_i ≠ 0"),
    ],
)
def test_message_names_what_it_takes(line, words):
    assert words in judged(line, fixes=False).message


def test_an_index_in_the_range_of_its_sum_needs_no_condition():
    line = rf"n \in \mathbb{{N}}; j \in \{{1, \ldots, n\}} @ {SUM}"
    assert judged(line, strict=True).verdict is Verdict.PROVED
