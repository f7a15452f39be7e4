import pytest

from verify.reading import read
from verify.terms import node, sym
from verify.terms.latex import to_latex
from verify.terms.text import to_text


@pytest.mark.parametrize(
    ("written", "latex", "text"),
    [
        ("b + a - 0", "b + a - 0", "b + a − 0"),
        ("((a)) * (b + c)", "a(b + c)", "a(b + c)"),
        ("(a + b) + c", "(a + b) + c", "(a + b) + c"),
        ("a - (b - c)", "a - (b - c)", "a − (b − c)"),
        ("(-1)^k", "(-1)^{k}", "(−1)^k"),
        (r"\frac{\hat\alpha_1^2}{2}", r"\frac{\hat{\alpha}_1^2}{2}", "α̂₁²/2"),
        ("2*3", r"2 \cdot 3", "2·3"),
        ("M''(0)", "M''(0)", "M''(0)"),
        (r"\int_0^1 p dp", r"\int_0^1 p \, dp", "∫₀¹ p dp"),
    ],
)
def test_as_written(written, latex, text):
    assert (to_latex(read(written)), to_text(read(written))) == (latex, text)


def test_terms_that_a_program_nested_are_printed_flat():
    a, b, c = map(sym, "abc")
    assert to_latex(a + b + c * a * b) == "a + b + c a b"


@pytest.mark.parametrize(
    "name", [r"\input{secret}", "x}", "a%b", "$", r"\bar{\write18}", "^^5cinput", "x_1_2", "#", ""]
)
def test_a_name_cannot_carry_tex(name):
    for term in (sym(name), node("call", 1, name=name), node("index", 1, name=name)):
        words = to_latex(term).removeprefix(r"\text{").partition("}")[0]
        assert to_latex(term).startswith(r"\text{")
        assert words.replace(" ", "").replace("-", "a").isalnum()
