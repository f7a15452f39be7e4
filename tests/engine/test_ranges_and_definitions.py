"""What the engine may assume as it unfolds a definition or spells out a notation."""

import pytest

from verify import check
from verify.engine import Options, judge
from verify.reading import notation_of, read
from verify.results import Fact

STAGED = r"Y \sim N(0,1); X \mid Y \sim N(Y,1)"
UNIFORM = r"X \sim U(0,1); Y \sim U(0,1); X, Y \text{ independent}"
NORMAL = r"X \sim N(0,1); Y \sim N(0,1); X, Y \text{ independent}"
JUMP = "f(0) = 5; x > 0; f(x) = x"
STEP = r"x \ge 0; f(x) = x + 1; y < 0; f(y) = y"
SQUARE = r"D = \{(x,y) : 0 < x < 1, 0 < y < 1\}"
MEAN = r"x \sim N(0,1); \mu = E[x]"
HOLE = r"x \ne 0; f(x) = x + 1; f(0) = 5"
SINC = r"x \ne 0; f(x) = \frac{\sin x}{x}"
DIAGONAL = r"i \ne j; a_{ij} = 1/(i+j); a_{ii} = 1"
REGRESSION = r"h(Y) = E[X \mid Y]"
MEANS = r"x_i \sim N(0,1); \mu_i = E[x_i]"
VECTOR = r"x \in \mathbb{R}^n; x \sim N(0, I)"
VECTORS = r"x_i \in \mathbb{R}^n; x_i \sim N(0, I)"
MODULUS = r"z \in \mathbb{C}; f(z) = |z|^2"

PROVED = [
    (REGRESSION, "E[h(Y)] = E[X]"),
    (r"M_n = E[X \mid Y_n]", "E[M_2] = E[X]"),
    (r"X \sim N(0,1); g(C) = E[(X - C)^2]", "g(2) = 5"),
    ("g(X) = X - E[X]", "E[g(2Y)] = 0"),
    (r"m(T) = E[(T - c)^2]", "m(2X) = E[(2X - c)^2]"),
    (MEANS, r"\frac{\partial}{\partial x_1} (x_1 - \mu_1) = 1"),
    (MEANS, r"\frac{\partial}{\partial x_j} (x_j - \mu_j) = 1"),
    ("", r"E[x_1 x_2 \mid x_1] = x_1 E[x_2 \mid x_1]"),
    (r"x \sim N(0,1)", "E[x - x_0] = -x_0"),
    (r"X \sim N(0,1); c(Y) = \mathrm{Cov}(X,Y)", "c(2Y) = 2c(Y)"),
    (MODULUS, "f(2) = 4"),
    (r"x \in \mathbb{R}; f(x) = |x|^2", "f'(1) = 2"),
    ("0 < x < y < 2; f(x) = 3x", "f(1) = 3"),
    ("a < x < y < b; f(x) = 3x", "f(x) < f(y)"),
    ("u = x^2; u < 4; f(x) = 3x", "f(1) = 3"),
    (r"x > 0; f(x) = x; X \sim U(1,3)", "E[f(X)] = 2"),
    (r"z \in \mathbb{C}; f(z) = \sqrt{z}", "f'(4) = 1/4"),
    (r"z \in \mathbb{C}; f(z) = \log z", r"f'(\mathrm{i}) = -\mathrm{i}"),
    (MEAN, r"\int_0^2 (x - \mu)^2 dx = \frac83"),
    (f"{MEAN}; f(x) = x - \\mu", "f(2) = 2"),
    (f"{MEAN}; y = x - \\mu", r"\int_0^2 y \, dx = 2"),
    (r"x \sim N(0,1); y = x^2; m = E[y]", r"\int_0^2 m \, dx = 2"),
    (r"x \sim N(0,1); y = x^2", r"\int_0^2 E[y] \, dx = 2"),
    (r"x \sim N(0,1); m = E[(x - t)^2]", r"\int_0^1 m \, dt = \frac43"),
    (r"x \sim N(0,1); g(t) = E[(x - t)^2]", r"\int_0^2 g(1) x \, dx = 4"),
    (f"{MEAN}; g(t) = E[(x - t)^2]", r"g(\mu) = 1"),
    (r"x \sim N(0,1); h(x) = \mathrm{Var}(x)", "h(2x) = 4"),
    (SINC, r"\int_{-1}^1 t f(t) dt = 0"),
    (SINC, r"\lim_{t\to 0} f(3t) = 1"),
    (HOLE, r"\int_{-1}^1 f(t^3 - t) dt = 2"),
    (HOLE, r"\int_0^{2\pi} f(\sin t) dt = 2\pi"),
    (HOLE, r"\lim_{t\to\infty} f(1/t) = 1"),
    (HOLE, r"\lim_{t\to 0} f(e^t - 1) = 1"),
    (HOLE, r"\lim_{t\to 0} f(\sin t) = 1"),
    (HOLE, r"\lim_{t\to 0} f(t - \sin t) = 1"),
    (HOLE, r"\lim_{t\to\infty} f(t e^{-t}) = 1"),
    (f"{HOLE}; a > 0", r"\int_0^1 f(at) dt = a/2 + 1"),
    (r"s \ne t; K(s,t) = st", r"\int_0^1 \int_0^1 K(u,v) du dv = \frac14"),
    (DIAGONAL, r"\lim_{n\to\infty} a_{nn} = 1"),
    (STAGED, r"E[(X - E[X])^2 \mid Y = 2] = 5"),
    (STAGED, r"E[X + \mathrm{Var}(Y) \mid Y = y] = y + 1"),
    (UNIFORM, r"P(X < Y E[Y]) = \frac14"),
    (r"x \ge 0; f(x) = e^{-x}", r"\lim_{t\to\infty} f(t) = 0"),
    ("x > c; f(x) = 1/x", r"\lim_{x\to\infty} f(x) = 0"),
    (r"n \in \mathbb{N}; a_n = 1/n", r"\lim_{k\to\infty} a_k = 0"),
    (r"n \ge 2; a_n = 1/n", r"\lim_{n\to\infty} n a_n = 1"),
    ("x > 0; f(x) = x + 1", r"\lim_{t\to 0^+} f(t) = 1"),
    ("x > 0; f(x) = x + 1", r"\lim_{t\to 2^-} f(t) = 3"),
    ("x > 0; f(x) = x + 1", r"\lim_{x\to 0} f(x) = 1"),
    ("x > 0; f(x) = x", r"\sum_{t\in\{1,2\}} f(t) = 3"),
    ("x > 0; f(x) = (x-1)^2", r"\min_x f(x) = 0"),
    (r"t \ge 0; f(t) = e^{-t}", r"\mathcal{L}\{f(t)\}(s) = \frac{1}{s+1}"),
    ("x > c; f(x) = x^2", "f(c+1) = (c+1)^2"),
    (r"0 < x < \theta; f(x) = 2x", r"\int_0^\theta f(x) dx = \theta^2"),
    ("c = 2; x > c; f(x) = x^2", "f(3) = 9"),
    ("x < y; f(x) = 2x", "f(x) < f(y)"),
    (r"i \ne j; a_i = 2i", "a_i - a_j = 2(i - j)"),
    (r"x \in \{0,1\}; g(x) = x^2 + 1", "g(0) + g(1) = 3"),
    (r"x \in \{0,1\}; g(x) = x^2 + 1", r"\sum_{x=0}^1 g(x) = 3"),
    (r"x \in \{0,1\}; g(x) = p^x", r"g(x)^2 = p^{2x}"),
    (r"x < 0 \lor x > 1; f(x) = x^2", "f(2) + f(-1) = 5"),
    (r"n \ge 2; a_n = 1", "a_3 + a_m = 2"),
    (r"i = 1, \ldots, n; a_i = 2 b_i", r"\sum_{j=1}^n a_j = 2 \sum_{j=1}^n b_j"),
    (JUMP, r"\int_0^1 f(t) dt = \frac12"),
    (JUMP, r"\lim_{t\to 0^+} f(t) = 0"),
    ("y(0) = 1; t > 0; y(t) = e^t", "y'(0) = 1"),
    ("", r"\int_1^{-1} \delta(x - 1/2) x \, dx = -\frac12"),
    ("", r"\int_\infty^{-\infty} \delta(x - 2) x \, dx = -2"),
    ("0 < a < t", r"\int_0^t \delta(x - a) x \, dx = a"),
    ("", r"\sum_{k=0}^5 \delta(k - 2) k = 2"),
    (r"n \in \mathbb{Z}", r"\sum_{k=-\infty}^\infty \delta(n - k) k^2 = n^2"),
    (r"j \in \mathbb{N}", r"\sum_{k=0}^\infty \delta_{kj} = 1"),
    ("s > -2", r"\mathcal{L}\{e^{-2t}\}(s) = \frac{1}{s+2}"),
    ("s > a", r"\mathcal{L}\{e^{at}\}(s) = \frac{1}{s-a}"),
    (SQUARE, r"\iint_D (x - y) \, dA = 0"),
    (r"D = \{(x,y) : x > 0, y > 0\}", r"\iint_D (x - 2y) e^{-x-y} \, dA = -1"),
    ("", r"\iint_{x^2 + y^2 \le 1} \frac{1}{\sqrt{x^2 + y^2}} \, dA = 2\pi"),
    (r"x^2 \le 1", r"\min_x (x - 1/2)^2 = 0"),
    (r"n \to \infty; a > 0", r"an = \Theta(n)"),
]

FALSE = [
    (REGRESSION, "h(X) = X"),
    (REGRESSION, r"h(2Y) = E[X \mid 2Y]"),
    (REGRESSION, "E[h(Z)] = E[X]"),
    (r"h(Y) = E[X \mid Y^3]", r"h(Z) = E[X \mid Z^3]"),
    (r"v(Y) = \mathrm{Var}(X \mid Y)", "v(X) = 0"),
    (r"X \sim N(0,1); F(T) = P(X \le T)", "F(X) = 1"),
    (r"X \sim N(0,1); g(X) = X^2 - E[X^2]", "g(3) = 0"),
    (MEANS, r"\frac{\partial}{\partial x_1} (x_1 - \mu_1) = 0"),
    (MEANS, r"\frac{\partial}{\partial x_1} (x_1 x_2 - \mu_1) = x_2 - 1"),
    (MEANS, r"\frac{\partial}{\partial x_j} \sum_{i=1}^n (x_i - \mu_i) = 0"),
    (f"{MEANS}; y_i = x_i - \\mu_i", r"\frac{\partial}{\partial x_1} y_1 = 0"),
    (r"x_i \sim N(0,1)", r"\frac{\partial}{\partial x_1} (x_1 - E[x_1]) = 0"),
    (VECTOR, r"E[x_2 \mid x_1] - x_2 = 0"),
    (VECTOR, r"E[x_2 Y] = x_2 E[Y]"),
    ("", r"E[x_1 x_2 \mid x_1] = x_1 x_2"),
    (VECTORS, r"\mathrm{Var}(x_2 \mid x_1) = 0"),
    (VECTORS, r"E[x_{t+1} \mid x_t] = x_{t+1}"),
    (MODULUS, "f'(1) = 2"),
    (r"z \in \mathbb{C}; g(z) = \bar{z}; f(z) = z g(z)", "f'(1) = 2"),
    ("0 < x < y < 2; f(x) = 3x", "f(3) = 9"),
    (r"2 \ge z > y \ge x; f(x) = 3x", "f(3) = 9"),
    ("0 < x < y; f(y) = 3y", "f(-1) = -3"),
    ("u = x^2; u < 4; f(x) = 3x", "f(3) = 9"),
    (r"x > 0; f(x) = x; X \sim N(\mu,1)", r"E[f(X)] = \mu"),
    (r"x > 0; f(x) = x; X \sim U(-1,3)", "E[f(X)] = 1"),
    (r"x > 0; f(x) = 2x; t \to -\infty", "f(t) = O(t)"),
    (r"z \in \mathbb{C}; f(z) = \sqrt{z}", r"f'(-4) = -\mathrm{i}/4"),
    (MEAN, r"\int_0^2 (x - \mu)^2 dx = 0"),
    (f"{MEAN}; f(x) = x - \\mu", "f(2) = 0"),
    (r"\mu = E[X]", r"\int_0^2 \mu \, dX = 2"),
    ("c = E[XY]", r"\int_0^2 c \, dX = 2 E[Y]"),
    (r"x \sim N(0,1); y = x^2; m = E[y]", r"\int_0^3 m \, dx = 9"),
    (r"x \sim N(0,1); y = x^2", r"\int_0^3 E[y] \, dx = 9"),
    (r"X \sim N(1,1); y = 2X; m = E[Xy]", r"\int_0^2 m \, dy = 2"),
    (r"x \sim N(0,1); F(t) = P(x \le t)", "F(x + 1) = 1"),
    (r"X \sim N(0,1); F(t) = P(X \le t); y = 3X", "F(y) = 1/2"),
    (r"X \sim N(0,1); F(t) = P(X \le t); t = 3X", "F(t) = 1/2"),
    (HOLE, r"\int_0^2 f(\lfloor t \rfloor) dt = 3"),
    (HOLE, r"\int_{[-2,2]} f(t + |t|) dt = 8"),
    (HOLE, r"\lim_{t\to 0} f(t^2 \sin(1/t)) = 1"),
    (HOLE, r"\lim_{t\to 1} f(t - t) = 1"),
    (HOLE, r"\int_0^1 f(\sin^2 t + \cos^2 t - 1) dt = 1"),
    (HOLE, r"\lim_{t\to\infty} f(e^{-t} \sin t) = 1"),
    (r"s \ne t; K(s,t) = st; K(t,t) = 1", r"\int_0^3 K(u,u) du = 9"),
    (DIAGONAL, r"\lim_{n\to\infty} a_{nn} = 0"),
    (STAGED, r"E[(X - E[X])^2 \mid Y = 2] = 1"),
    (STAGED, r"E[X \mid Y = Z] = Z"),
    (UNIFORM, r"P(X < Y E[Y]) = \frac13"),
    (UNIFORM, r"P(X < Y + Z) = \int_0^1 P(X < y + Z) dy"),
    (NORMAL, r"X + E[Y] \sim N(0, 2)"),
    (r"0 \le x \le 1; F(x) = x^2", r"\lim_{x\to\infty} F(x) = \infty"),
    ("x > 0; f(x) = x + 1", r"\lim_{t\to 0^-} f(t) = 1"),
    ("x > 0; f(x) = x", r"\sum_{t\in\{-1,1\}} f(t) = 0"),
    ("x > 0; f(x) = (x+1)^2", r"\min_{t\in[-2,0]} f(t) = 0"),
    ("x > 0; f(x) = (x+1)^2", r"\min_t f(t) = 0"),
    ("x > 0; f(x) = e^x", r"\int_0^{-\infty} f(t) dt = -1"),
    ("x^2 > 1; f(x) = x^2", r"\int_3^{-3} f(t) dt = -18"),
    ("x > c; f(x) = x^2", "f(c-1) = (c-1)^2"),
    ("x > g(0); f(x) = x^2", "f(g(0)-1) = (g(0)-1)^2"),
    ("c = 5; x > c; f(x) = x^2", "f(3) = 9"),
    (r"x \in \{0,1\}; g(x) = x^2", "g(3) = 9"),
    (r"x < 0 \lor x > 1; f(x) = x^2", "f(1/2) = 1/4"),
    (r"n \in \mathbb{N}; f(n) = n^2", "f'(2) = 4"),
    (r"n \ge 2; a_n = 1", "a_1 = 1"),
    (JUMP, r"\sum_{k=0}^3 f(k) = 6"),
    ("", r"\int_1^{-1} \delta(x - 1/2) x \, dx = 0"),
    ("", r"\sum_{k=0}^5 \delta(k - 2.5) k = 2.5"),
    ("s > -2", r"\mathcal{L}\{e^{-2t}\}(s) < \frac12"),
    (SQUARE, r"\iint_D \frac{x-y}{(x+y)^3} dA = -\frac12"),
    (r"D = \{(x,y) : -1 < x < 1, y > 0\}", r"\iint_D x \, dA = 0"),
    (r"x^2 \le 1", r"\min_x (x-3)^2 = 0"),
    (r"x \ne 3", r"\arg\min_x (x-3)^2 = 3"),
    ("", r"E[I(X > 102)] \ge E[I(X > 101)]"),
    (r"A \perp B \mid C; A \perp C", r"P(A \cap B) = P(A) P(B)"),
    (r"x \in \mathbb{R}^n", r"\det(xx^T) = 0"),
]

CONDITIONAL = [
    (HOLE, r"\int_0^2 f(at) dt = 2a + 2"),
    (f"{JUMP}; y \\ge 0", "f(y) = y"),
    ("0 < a < 5", r"\sum_{k=0}^5 \delta(k - a) k = a"),
    (r"j \in \mathbb{Z}", r"\sum_{k=0}^\infty \delta_{kj} = 1"),
    (r"n \to \infty; a \ge 0", r"an = \Theta(n)"),
]

TRUE = [
    ("a_k = k^2 + 2", "a_0 = 2"),
    (r"X \sim N(0,1); F(T) = P(X \le T)", "E[F(X)] = 1/2"),
    (MEANS, r"\frac{\partial}{\partial x_1} (x_1 x_2 - \mu_1) = x_2"),
    (r"x_i \sim N(0,1)", r"\frac{\partial}{\partial x_1} (x_1 - E[x_1]) = 1"),
    (r"x \sim N(0,1); g(t) = E[(x + t)^2]", "E[g(x)] = 2"),
    (HOLE, r"\int_0^2 f(\lfloor t \rfloor) dt = 7"),
    (r"A \in \mathbb{R}^{2\times 2}; A_{12} = 0", r"\det A = A_{11} A_{22}"),
    (r"A \in \mathbb{R}^{n\times n}; a_{ij} = 0", r"\det(I + A) = 1"),
    (r"x \in \mathbb{R}^n; x^Tx = 1; x_1 = a", r"a^2 \le 1"),
    (r"A \in \mathbb{R}^{n\times n}; A^T = A; A_{12} = a; A_{21} = b", "a = b"),
    (r"y = \log_2 x", "|x| = x"),
    ("y = x^{-1}", "x^2 > 0"),
    (r"y = z \operatorname{artanh} x", "x^2 < 1"),
    ("P(A) = 1 - q", r"q \le 1"),
    ("P(A) = 2p; P(A^c) = 2q", "p + q = 1/2"),
    ("E[X^2] = a; E[X] = b", r"a \ge b^2"),
    ("E[X] = a; E[2X] = 4b", "a = 2b"),
    (r"\mathrm{Var}(X) = 1; \mathrm{Var}(Y) = 1; \mathrm{Cov}(X,Y) = \rho", r"\rho^2 \le 1"),
    ("f'(x) > 0; f(0) = a; f(1) = b", "a < b"),
    ("f'(x) = 2x; f(0) = a; f(1) = b", "b = a + 1"),
    ("f(0) = 2; f(a) = 1", "a^2 > 0"),
    (JUMP, r"\sum_{k=0}^3 f(k) = 11"),
    (r"x^2 \le 1", r"\min_x (x-3)^2 = 4"),
]

REFUTED = [
    (r"y = \log_2 x", "(x + 1)^2 = x^2 + 1"),
    ("P(A) = 1 - q", r"q \le 1/2"),
    (r"E[X] = \mu; \mathrm{Var}(X) = \sigma^2", r"\mathrm{Var}(X) + E[X]^2 = \sigma^2 - \mu^2"),
    ("E[X] = np; E[X^2] = np(1-p) + n^2p^2", "E[X^2] - E[X]^2 = np(1+p)"),
    ("f(0) = a; f(1) = b", "f(1) - f(0) = a - b"),
    ("x_i > 0; x_1 = a", "a > 1"),
]


def verdict(facts, claim):
    assume = [fact.strip() for fact in facts.split(";") if fact]
    return check(f"$${claim}$$", assume=assume, strict=True).steps[-1].verdict


@pytest.mark.parametrize(("facts", "claim"), PROVED)
def test_the_right_value_is_proved(facts, claim):
    assert verdict(facts, claim) == "proved"


@pytest.mark.parametrize(("facts", "claim"), FALSE)
def test_a_false_step_is_not_confirmed(facts, claim):
    assert verdict(facts, claim) in ("unchecked", "refuted")


@pytest.mark.parametrize(("facts", "claim"), CONDITIONAL)
def test_what_is_taken_for_granted_is_named(facts, claim):
    assert verdict(facts, claim) == "conditional"


@pytest.mark.parametrize(("facts", "claim"), TRUE)
def test_a_counterexample_respects_the_definitions(facts, claim):
    assert verdict(facts, claim) != "refuted"


@pytest.mark.parametrize(("facts", "claim"), REFUTED)
def test_a_slip_beside_a_definition_is_still_refuted(facts, claim):
    assert verdict(facts, claim) == "refuted"


@pytest.mark.parametrize(
    ("facts", "claim", "expected"),
    [
        (STEP, r"\lim_{t\to 0^-} f(t) = 0", "proved"),
        (STEP, r"\lim_{t\to 0^+} f(t) = 1", "proved"),
        (STEP, r"\lim_{t\to 0} f(t) = 1", "unchecked"),
        (STEP, "f'(0) = 1", "unchecked"),
        ("f(a) = 1; f(b) = 2", "(a-b)^2 > 0", "unchecked"),
        ("f(a) = b; f(c) = d; a - c = 0", "b = d", "unchecked"),
    ],
)
def test_two_definitions_of_one_function(facts, claim, expected):
    notation = notation_of([*facts.split(";"), claim])
    known = [Fact(read(fact, notation)) for fact in facts.split(";")]
    assert judge(read(claim, notation), known, Options(strict=True)).verdict == expected


@pytest.mark.parametrize("unread", [r"x \in \mathbb{Q}", r"x \notin \mathbb{Z}"])
def test_a_range_that_was_not_read_still_limits_a_definition(unread):
    text = f"% stepcheck: assume {unread}\n% stepcheck: assume f(x) = x^2\n$$f(2) = 4$$"
    assert check(text, strict=True).steps[-1].verdict == "unchecked"


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        (r"\int_0^1 (x - E[x])^2 dx = 0", "unchecked"),
        (r"\int (x - E[x])^2 p(x) dx = 0", "unchecked"),
        (r"\int (x - E[x \mid y])^2 p(x \mid y) dx = 0", "unchecked"),
        (r"\int (f(x) - E_{q(x)}[f(x)])^2 q(x) dx = 0", "unchecked"),
        (r"\int \int (XY - E[XY])^2 p(X, Y) dX dY = 0", "unchecked"),
        (r"\sum_{x=1}^6 (x - E[x])^2 / 6 = 35/12", "unchecked"),
        (r"\int (x - E[x])^2 p(x) dx = Var(x)", "proved"),
        (r"\sum_{k=1}^3 E[k X] = 6 E[X]", "proved"),
        (r"\sum_k \Pr(y = k) = 1", "proved"),
    ],
)
def test_a_total_does_not_take_the_variable_of_a_mean(claim, expected):
    assert judge(read(claim, notation_of([claim])), [], Options(strict=True)).verdict == expected
