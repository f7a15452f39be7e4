"""The kernel alone, with no cross-check behind it."""

from pathlib import Path

import pytest

from verify.engine.question import prepare
from verify.proof import NoProof, Theorem, prove
from verify.reading import notation_of, read
from verify.results import Fact
from verify.terms.text import to_text

TWINS = (Path(__file__).parent.parent / "engine" / "twins.txt").read_text("utf-8").splitlines()


def attempt(claim, *facts, **options):
    notation = notation_of([*facts, claim])
    question = prepare(read(claim, notation), [Fact(read(fact, notation)) for fact in facts])
    return prove(question.claim, question.facts, **options)


@pytest.mark.parametrize("line", [line[1:] for line in TWINS if line[:1] in ("F", "f")])
def test_no_false_twin_is_proved(line):
    facts, claim = line.split("@")
    assert isinstance(attempt(claim, *filter(str.strip, facts.split(";"))), NoProof)


@pytest.mark.parametrize(
    "claim",
    [
        r"\sum_{k=1}^\infty k - \sum_{k=1}^\infty k = 0",
        r"\frac{\sum_{k=1}^\infty 1/k}{\sum_{k=1}^\infty 1/k} = 1",
        r"0 \cdot \int_0^1 \frac{1}{x} dx = 0",
        r"\int_0^\infty \sin x\,dx = \int_0^\infty \sin y\,dy",
        r"\lim_{x\to\infty} \sin x - \lim_{x\to\infty} \sin x = 0",
        r"\frac{1}{0} = \frac{1}{0}",
        r"(-3)! = -3 \cdot (-4)!",
    ],
)
def test_what_has_no_value_does_not_cancel(claim):
    assert isinstance(attempt(claim), NoProof)


def test_fubini_is_discharged_for_negative_t():
    term = r"\frac{t^k}{k!} p^{k+a-1} (1-p)^{b-1}"
    claim = rf"\int_0^1 \sum_{{k=0}}^\infty {term} dp = \sum_{{k=0}}^\infty \int_0^1 {term} dp"
    proof = attempt(claim, "a > 0", "b > 0", "t < 0")
    assert "fubini" in [condition.rule for condition in proof.side_conditions]
    assert isinstance(attempt(claim, "a > 0", "t < 0"), NoProof)


def test_work_is_counted_the_same_with_warm_caches():
    first, second = (
        attempt(r"\frac{1}{x^2-49} = \frac{1}{14(x-7)} - \frac{1}{14(x+7)}") for _ in "12"
    )
    assert first.work == second.work > 0


def test_it_stops_when_its_work_is_spent():
    claim = r"\int_0^1 x^4 e^x dx = 9e - 24"
    assert isinstance(attempt(claim), Theorem)
    assert isinstance(attempt(claim, work=10), NoProof)


@pytest.mark.parametrize(
    ("claim", "facts"),
    [
        (r"c\,\mathrm{tr}(A) = 0", [r"A \in \mathbb{R}^{n\times n}", "cA = -A"]),
        (r"\|cx\|^2 = c^2 \|x\|^2", [r"c \in \mathbb{C}", r"x \in \mathbb{R}^n"]),
        (r"E\left[\sum_{k=101}^{102} (-1)^k I(X>k)\right] \ge 0", []),
    ],
)
def test_theories_need_no_counterexample_to_refuse(claim, facts):
    assert isinstance(attempt(claim, *facts), NoProof)


@pytest.mark.parametrize(
    ("number", "shown"),
    [
        (r"\det\Theta", "det(E[x·xᵀ])"),
        (r"\det(\Theta\Theta + I)", "det(I + E[tr(xᵀx')x(x')ᵀ])"),
        (r"\mathbf{1}^T\Theta\mathbf{1}", "tr(1ᵀE[x·xᵀ]·1)"),
    ],
)
def test_points_given_up_show_a_mean_as_a_mean(number, shown):
    claim = rf"\frac{{({number})^2 - 1}}{{{number} - 1}} = {number} + 1"
    proof = attempt(claim, r"x \in \mathbb{R}^n", r"\Theta = E[x x^T]")
    assert [to_text(each) for each in proof.excluded] == [f"{shown} ≠ 1"]
