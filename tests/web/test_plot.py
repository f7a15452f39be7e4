import pytest

import verify
from verify.terms.text import to_text
from verify.web import plot as module
from verify.web.plot import plot


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    monkeypatch.setattr(module, "_SECONDS", 60)


def plotted(claim, *facts):
    (step,) = verify.check(f"${claim}$", assume=facts, strict=True).steps
    assert step.verdict == "refuted"
    return plot(step)


def test_the_curves_are_the_two_sides():
    picture = plotted("(x + 1)^2 = x^2 + 1")
    (first, last), (bottom, top) = picture.across, picture.up
    for side, (curve,) in (
        (lambda x: (x + 1) ** 2, picture.left),
        (lambda x: x**2 + 1, picture.right),
    ):
        places = [first + (last - first) * across / picture.width for across, _ in curve]
        heights = [top - (top - bottom) * down / picture.height for _, down in curve]
        assert heights == pytest.approx([side(x) for x in places], abs=0.02)


def test_only_what_the_facts_allow_is_drawn():
    first, last = plotted("p^2 > p", "0 < p < 1").across
    assert 0 < first < 0.1
    assert 0.9 < last < 1


def test_a_variable_that_counts_is_drawn_as_dots():
    assert plotted(r"\sum_{k=1}^n k = n(n - 1)/2").whole


def test_the_other_variables_are_held_at_the_counterexample():
    picture = plotted("(a + x)^2 = a^2 + x^2")
    assert to_text(picture.variable) == "x"
    assert [to_text(held.args[0]) for held in picture.held] == ["a"]


@pytest.mark.parametrize("claim", ["1 + 1 = 3", "f(x + y) = f(x) + f(y)", "x + 10^{-9} = x"])
def test_there_is_no_plot_when_it_would_show_nothing(claim):
    assert plotted(claim) is None
