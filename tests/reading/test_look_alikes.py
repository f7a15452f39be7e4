"""Notation that looks like a product, a power or another name, and is not."""

import pytest

from verify.documents import check
from verify.reading import Notation, ReadError, notation_of, other_readings, read
from verify.terms.latex import to_latex
from verify.terms.text import to_text

SAME = r"""
2\frac{3}{2} ; 2 \cdot \frac{3}{2}
x^2\frac12 ; x^2 \cdot \frac12
e^-x^2 ; e^{-(x^2)}
\sin \pi/2 ; sin(pi/2)
\cos\frac{\pi}{2}x ; \cos(\frac{\pi}{2}x)
\sin x/2 ; sin(x)/2
f^2(x) ; (f(x))^2
\frac{df}{dx}(0) ; f'(0)
\partial_x x^2 ; diff(x^2, x)
2\,{}^nC_k ; 2\,{}_{n}\mathrm{C}_{k} ; 2 nCk ; 2 \binom{n}{k}
5C2 ; C(5, 2) ; binomial(5, 2)
2C1 + C2 ; 2 C_1 + C_2
3 x 10^5 ; 3*10^5
xʸ + aᵣ ; x^y + a_r
S_xy ; S_{xy}
x_ij ; x_{ij}
a_ix_i ; a_i x_i
SS_T ; \mathrm{SS}_T
x[n+1] - x[n] ; x(n+1) - x(n)
secxtanx ; sec(x) tan(x)
log1p(x) + pow(x, 2) ; log(1 + x) + x^2
expm1(x) ; exp(x) - 1
\operatorname{sech} x ; sech(x)
qnorm(p) ; \Phi^{-1}(p)
E|X| ; E[|X|]
\mathbb{E}_\theta X ; E[X]
E_X[X^2] + E_Y[Y] ; E[X^2] + E[Y]
\Delta x ; Δx ; ∆x
{F_X}\left( x + 1 \right) ; F_X(x + 1)
x^{} + y_{{}} ; x + y
{\hat{\theta}}^2_{*} ; \hat\theta_*^2
{{\mathrm{d}}^{} u \over {\mathrm{d} x}^{}} ; \frac{du}{dx}
\mathop{(} a + b \mathop{)} c ; (a + b) c
(x^2)^\prime ; (x^2)^{\prime} ; (x^2)'
\sqrt[3]{\hat x} ; \sqrt[3]{\hat{x}}
\mathbb{E}_\mathbf{x_*}[f(\mathbf{x}_*)] ; \mathbb{E}_{\mathbf{x}_*}[f(\mathbf{x}_*)]
\Re\{z\} + \exp\{x\} ; \Re(z) + \exp(x)
"""


@pytest.mark.parametrize("spellings", SAME.strip().splitlines())
def test_spellings_of_one_thing(spellings):
    first, *others = map(read, spellings.split(" ; "))
    assert others == [first] * len(others)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (r"2\frac12", "mixed number"),
        (r"2\,\tfrac{1}{2}", "mixed number"),
        (r"3 \cdot -2 \frac12", "mixed number"),
        (r"6/2\frac12", "mixed number"),
        ("10 % 3", "two numbers"),
        ("x + O_p(x^3)", "order"),
        (r"n^{\underline{k}}", "falling factorial"),
        ("(f^{-1} + g)(x)", "arguments"),
        (r"\frac{dy}{dx}(2)", "point or a factor"),
        (r"\sin^{(4)} x", "derivative or a power"),
        ("D_x x^2", "d/dx"),
        (r"\mathbb{E}^Q[X]", "subscript"),
        ("xᵅ", "with ^"),
    ],
)
def test_what_could_be_misread_is_refused(text, reason):
    with pytest.raises(ReadError) as error:
        read(text)
    assert reason in error.value.message


@pytest.mark.parametrize(
    "text",
    [
        "E_p[X] = E_q[X]",
        "E_p[X] = E[X]",
        "E_X[XY] = E[XY]",
        r"\mathrm{Var}_p(X) = \mathrm{Var}_q(X)",
        r"P(A' \cap B) = P(A \cap B)",
        r"P((A \cup B) \cap C) = P(A \cup (B \cap C))",
        r"P(\overline{A \cup B} \cap C) = P(\overline{A} \cup B \cap C)",
        r"P(\text{test +}) = P(\text{test -})",
        r"\underline{x} = x",
    ],
)
def test_different_things_are_kept_apart(text):
    left, right = read(text).args
    assert left != right
    assert read(to_latex(read(text))) == read(text)


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("e^-2x", "e^(−2x)"),
        ("√2x", "√(2x)"),
        (r"\Delta x", "Δ·x"),
        (r"\log{a - \log b}", "log(a) − log(b)"),
        (r"\sum_{i=1}^n{a_i + b}", "∑_(i=1)^n a_i + b"),
        (r"\sum_{n \in \mathbb{N}} a_n", "∑_(n=0)^∞ a_n"),
        ("(30)", "−30"),
    ],
)
def test_other_readings(text, other):
    assert other in [to_text(term) for _, term in other_readings(text)]


@pytest.mark.parametrize(
    ("fact", "step", "verdict"),
    [
        ("", r"\mathrm{Var}(X) = E_\theta[X^2] - E_\theta[X]^2", "proved"),
        ("", "E_p[X + Y] - E_q[X] = E_p[X] + E_p[Y] - E_q[X]", "proved"),
        ("", "1 - P(A) = P(A^c)", "proved"),
        ("E_p[x] = m", "E_p[x] + E_q[x] = m + E_q[x]", "proved"),
        ("E_p[x] = m", "E_p[x^2] + E_q[x] = m + E_q[x]", "unchecked"),
        ("E[x | y] = m", "E[x^2 | y] = m", "refuted"),
        ("a_n = 2n", "a_m = 2m", "proved"),
        ("a_n = 2n", "a_m = 2n", "refuted"),
        ("a_n = 2n", "a_{n+1} = 2n + 2", "proved"),
        ("a_n = 2n", "a_{n^2} = 2n^2", "proved"),
        (r"\mu_n = 2n", r"\mu_3 = 6", "proved"),
        (r"\mu_n = 0", r"\mu_m = 0", "refuted"),
        ("", r"(x + \Delta x)^2 = x^2 + 2x\Delta x + \Delta x^2", "proved"),
        (r"\Delta = 2", r"\Delta x = 2x", "proved"),
    ],
)
def test_what_the_page_makes_of_a_name(fact, step, verdict):
    report = check(f"$${step}$$", assume=[fact] if fact else [], strict=True)
    assert [step.verdict for step in report.steps] == [verdict]


def test_braces_end_an_exponent():
    assert other_readings("e^{x}y") == []


def test_a_posterior_is_not_a_sequence():
    assert not notation_of([r"\alpha_n = \alpha_0 + n", r"\alpha_1"]).families


def test_a_reading_is_not_carried_to_a_page_that_changes_it():
    text = "q(2) + y_1"
    notation_of([text])
    assert to_text(read(text, Notation(symbols=frozenset("q")))) == "q·2 + y₁"
    assert read(text, Notation(families=frozenset("y"))).args[1].op == "index"
    assert [arg.op for arg in read(text).args] == ["call", "sym"]
