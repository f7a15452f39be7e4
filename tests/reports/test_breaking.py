import pytest

from verify.reports.breaking import pieces, width

CONSTANT = r"\frac{\Gamma(\alpha + \beta)}{\Gamma(\alpha) \Gamma(\beta)}"
KERNEL = r"p^{\alpha - 1} (1 - p)^{\beta - 1}"
LONG_SUM = " + ".join(f"x_{{{i}}} y_{{{i}}}" for i in range(20))


def cut(latex):
    return [[factor.strip() for factor in summand] for summand in pieces(latex)]


def test_a_short_formula_is_one_piece():
    assert cut("a + b - c") == [["a + b - c"]]


def test_a_line_breaks_before_a_sign_and_not_inside_a_fraction():
    assert cut(f"= {CONSTANT} + {KERNEL} - {CONSTANT}") == [
        [f"= {CONSTANT}"],
        [f"+ {KERNEL}"],
        [f"- {CONSTANT}"],
    ]


def test_a_minus_stays_with_the_relation_before_it():
    assert cut(f"= -{CONSTANT} + {CONSTANT} + {CONSTANT}")[0] == [f"= -{CONSTANT}"]


def test_an_integral_keeps_its_first_factor_and_its_differential():
    assert cut(rf"{CONSTANT} \int_0^1 {CONSTANT} {KERNEL} \, dp") == [
        [CONSTANT, rf"\int_0^1 {CONSTANT}", rf"{KERNEL} \, dp"]
    ]


def test_a_derivative_keeps_what_it_applies_to():
    derivative = rf"\frac{{d}}{{d\alpha}} {CONSTANT}"
    assert cut(f"{derivative} {CONSTANT} {CONSTANT}") == [[derivative, CONSTANT, CONSTANT]]


def test_a_long_bracket_is_opened_and_keeps_its_exponent():
    summands = cut(rf"\left({LONG_SUM}\right)^{{2}}")
    assert len(summands) == 20
    assert summands[0] == [r"\biggl(x_{0} y_{0}"]
    assert summands[-1] == [r"+ x_{19} y_{19}\biggr)^{2}"]


def test_a_long_numerator_is_broken_after_one_over_the_denominator():
    summands = cut(rf"\frac{{{LONG_SUM}}}{{12}}")
    assert summands[0] == [r"\frac{1}{12}", r"\biggl(x_{0} y_{0}"]
    assert len(summands) == 20


@pytest.mark.parametrize(
    "whole",
    [
        rf"\sqrt{{{LONG_SUM}}}",
        rf"\left|{LONG_SUM}\right|",
        rf"e^{{{LONG_SUM}}}",
        rf"\frac{{1}}{{{LONG_SUM}}}",
        rf"\begin{{cases}} {LONG_SUM} & x < 0 \\ 1 & x \in [0, 1) \end{{cases}}",
    ],
)
def test_what_cannot_be_broken_stays_whole(whole):
    assert cut(whole) == [[whole]]


def test_a_fraction_is_as_wide_as_its_wider_part():
    assert width(r"\frac{a + b + c}{d}") < width("a + b + c + d")
