"""What a claim, a premise or a bound says must not be taken for more than it is."""

import pytest

import verify

SQUARE = r"A, B \in \mathbb{R}^{n \times n}"
FAMILY = r"A_i \in \mathbb{R}^{n \times n}"


def judgement(claim, *facts, strict=True):
    return verify.check(f"$${claim}$$", assume=facts, strict=strict).steps[-1].judgement


@pytest.mark.parametrize(
    ("claim", "enough", "too_little"),
    [
        (r"\det A > 0", [SQUARE, r"A \succ 0"], [SQUARE, "A^2 = A"]),
        (
            r"A_i = A_i^\top \implies A_j = A_j^\top",
            [FAMILY, r"A_k = A_k^\top"],
            [FAMILY],
        ),
        (
            r"\sum_{k=1}^m A = m A",
            [SQUARE, r"m \in \mathbb{N}"],
            [SQUARE, r"m \in \mathbb{Z}"],
        ),
    ],
)
def test_a_claim_on_matrices_needs_its_facts(claim, enough, too_little):
    assert judgement(claim, *enough).verdict == "proved"
    assert judgement(claim, *too_little).verdict != "proved"


def test_a_bound_names_the_value_at_which_it_vanishes():
    assert "holds if a ≠ 0" in judgement("n = O(a n)", r"n \to \infty").message


def test_a_point_given_up_is_named_as_it_was_written():
    claim = r"\log \det(A B^{-1} A) = 2 \log \det A - \log \det B"
    message = judgement(claim, SQUARE, r"A \succeq 0", r"B \succ 0").message
    assert "for det(A) ≠ 0" in message


def test_no_condition_puts_one_random_variable_above_another():
    found = judgement(r"\Pr(\min(U, V) \ge t) = \Pr(V \ge t)", strict=False)
    assert found.verdict not in ("proved", "conditional", "numeric")


def test_a_fact_on_its_variable_is_the_range_of_an_extremum():
    assert judgement(r"\min_x x^2 = 0").verdict == "proved"
    assert judgement(r"\min_x x^2 = 0", r"x \ge 1").verdict != "proved"
    assert judgement(r"\max_x f(x) \ge f(0)", r"x \ne 0").verdict != "proved"
    assert judgement(r"\max_i a_i \ge a_0").verdict != "proved"


@pytest.mark.parametrize(
    ("claim", "facts"),
    [
        ("A^k = A", [SQUARE, "A^2 = A", r"k \in \mathbb{N}_0"]),
        (r"x_i^\top x_i = 1 \implies x_j^\top x_j = 1", [r"x_i \in \mathbb{R}^n"]),
        (r"\frac{d}{dt} E[\lfloor X + t \rfloor] = 0", []),
        (r"\prod_{k=1}^{2x} (-1) = 1", [r"2x \in \mathbb{N}"]),
        (r"\operatorname{Var}(iX) = -1", ["i^2 = -1", r"X \sim N(0, 1)"]),
        (
            r"\int_{-\infty}^\infty e^{-z^2 t^2} dt = \frac{\sqrt{\pi}}{z}",
            [r"z \in \mathbb{C}", r"\operatorname{Re} z > 0"],
        ),
    ],
)
def test_agreement_at_the_usual_points_confirms_none_of_these(claim, facts):
    assert judgement(claim, *facts).verdict in ("refuted", "unchecked")


def test_a_derivative_by_one_element_moves_what_is_made_of_it():
    total, rate = r"s = \sum_{k=1}^n x_k", r"\frac{\partial}{\partial x_j}"
    assert judgement(rf"{rate} (s x_j) = s + x_j", total).verdict == "proved"
    assert judgement(rf"{rate} (s x_j) = s", total).verdict == "refuted"
    assert judgement(rf"{rate} (x_j - \bar{{x}}) = 1").verdict == "unchecked"


def test_two_spellings_of_one_index_are_not_independent():
    sample = r"X_i \overset{iid}{\sim} N(0, 1)"
    assert judgement(r"X_1 + X_2 \sim N(0, 2)", sample).verdict == "proved"
    assert judgement(r"X_{1+1} + X_2 \sim N(0, 2)", sample).verdict != "proved"


NORMAL, BY_ELEMENT = r"X \sim N(0, 1)", r"\frac{\partial}{\partial x_j}"


@pytest.mark.parametrize(
    ("claim", "facts"),
    [
        (rf"{BY_ELEMENT} (x_j y_j) = y_j", [SQUARE, r"x, y \in \mathbb{R}^n", "y = Ax"]),
        (rf"{BY_ELEMENT} (x_j f(\mathbf{{x}})) = f(\mathbf{{x}})", []),
        (r"\frac{d}{dt} (t H(X)) = H(X)", [r"X \sim N(0, e^t)"]),
        ("E[X m] = 0", [NORMAL, "m - X = 1"]),
        ("E[X F_X(X)] = 0", [NORMAL]),
        ("y_{t+1} = y_t", ["y_t = 2 u_t"]),
        ("f(1) = f(2)", ["f(t) = u_t^2"]),
        ("x y = O(x)", [r"x \to 0", "x y = 1"]),
        ("m + n = O(n)", [r"n \to \infty", r"m \ge n"]),
        ("c h = O(h)", [r"h \to 0", "c > 1/h"]),
        (r"\frac{\partial}{\partial A_{12}} \operatorname{tr}(A^2) = 0", [SQUARE]),
        (r"\int_0^1 x^\top x \, dx_1 = x^\top x", [r"x \in \mathbb{R}^n"]),
        (r"E_{x \sim N(0, 1)}[x y] = 0", ["y = x"]),
        ("f(x) = g(x)", [r"f(x) = x + \text{const}", r"g(x) = x + \text{const}"]),
        (r"x^2 + y = x^2 + \text{const}", ["y - x = 1"]),
        (r"x + y \sim N(y, I)", [r"x, y \in \mathbb{R}^n", r"x \sim N(0, I)", "y - x = 0"]),
        (r"\lim_{t \to 0} (t + u_1) = u_1", [r"u, a \in \mathbb{R}^n", "u = ta"]),
        (r"\frac{d}{dt} (t + a_2) = 1", ["a_{k+1} = t a_k"]),
        (r"\frac{d}{dt} (t + u^{(1)}) = 1", ["u^{(k)} = k t"]),
        ("E[u_1 x] = 0", [r"x, u \in \mathbb{R}^n", r"x \sim N(0, I)", "u = 2x"]),
        ("E[x_k x] = 0", [r"x \in \mathbb{R}^n", r"x \sim N(0, I)"]),
        ("y_i = y_j", ["y_k = 1 + u^{(k)}"]),
        (r"y_j > \hat{u}_k", [r"y_k > \hat{u}_k"]),
        ("f(1) = f(2)", [r"f(\theta) = E_\theta[X]"]),
        (r"\nabla_w (u_1 + w^\top w) = 2w", [SQUARE, r"u, w \in \mathbb{R}^n", "u = Aw"]),
        (r"\frac{\partial}{\partial \theta_j} (\theta_j + h_\theta(x)) = 1", []),
        (r"\frac{\partial}{\partial \theta_1} (\theta_1 + f(\theta)) = 1", []),
    ],
)
def test_what_moves_is_not_taken_for_a_constant(claim, facts):
    assert judgement(claim, *facts).verdict in ("refuted", "unchecked")


def test_a_point_on_a_line_does_not_move_with_the_line():
    assert judgement(r"\frac{d}{dx} y = m", "y = y_1 + m (x - x_1)").verdict != "unchecked"


def test_a_definition_gives_no_value_outside_its_range():
    facts = ("a_n = 1/n", r"n \ge 2")
    assert judgement("a_2 = 1/2", *facts).verdict == "proved"
    assert judgement("a_1 = 1", *facts).verdict == "unchecked"
