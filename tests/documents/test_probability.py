"""What a page on probability may take for granted, and which of its slips are findings."""

import pytest

from verify.documents import check
from verify.terms.text import to_text


def last(text):
    return check(text).steps[-1].judgement


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        (r"$$P(A) = \sum_{i=1}^n P(A|B_i) P(B_i)$$", "a partition"),
        (r"$$p(y) = \sum_{i=1}^n p(y|m_i) p(m_i)$$", "a partition"),
        (r"By independence, $$L = p(x, y|z) = p(x|z) p(y|z)$$", "x ⊥ y | z"),
        (r"Iid data: $$L = f(x_1, \ldots, x_n|\theta) = \prod_{i=1}^n f(x_i|\theta)$$", "x_i"),
        (r"$$P(X = 1) = \sum_{j=0}^3 P(X = 1|Y = j) P(Y = j)$$", "Y ≤ 3"),
        (r"$$Z = \int t^{a-1} (1-t)^{b-1} dt = B(a, b)$$", "t runs from 0 to 1"),
        (r"$$u = P(g(X) \le y) = P(X \ge g^{-1}(y))$$", "decreasing"),
        (r"$$m = E[B \xi] = B E[\xi]$$", "B is not random"),
        (r"Let $X \sim \mathrm{Exp}(2)$. $$E[X] = 2$$", "2 is a scale"),
    ],
)
def test_what_a_step_takes_for_granted_is_its_condition(text, condition):
    judgement = last(text)
    assert judgement.verdict == "conditional"
    assert condition in judgement.message


def test_an_independence_that_nobody_spoke_of_confirms_nothing():
    assert last("$$L = p(x, y|z) = p(x|z) p(y|z)$$").verdict == "unchecked"
    assert last("$$p(x, y) = p(x) p(y)$$").verdict == "given"


@pytest.mark.parametrize(
    ("wrong", "mended"),
    [
        (r"P(A \cup B) = P(A) + P(B) + P(A \cap B)", "− Pr(A ∩ B)"),
        (r"P(A|B) = \frac{P(B|A) P(B)}{P(A)}", "Pr(B | A)·Pr(A)/Pr(B)"),
        (r"P(A) = P(A|B) P(B) + P(A|B^c) P(B)", "Pr(B^c)"),
        (r"\mathrm{Var}(X) = E[X^2] - E[X]", "E[X]²"),
        (r"p(x, y, z) = p(x|y, z) p(z|y) p(z)", "p(y | z)"),
        (r"\log p(x, z) = \log p(x|z) + p(z)", "log(p(z))"),
        (r"H(X, Y) = H(X) + H(X|Y)", "H(Y | X)"),
    ],
)
def test_a_slip_is_mended(wrong, mended):
    assert mended in to_text(last(f"$${wrong}$$").fix.claim)


@pytest.mark.parametrize(
    "text",
    [
        r"$$p(X = 0) = p(X = 1) = 1/2$$",
        r"$$KL(P \| Q) = \sum_x p(x) \log \frac{p(x)}{q(x)}$$",
        r"$$\pi(x) q(y|x) = \pi(y) q(x|y)$$",
        r"$$p(y) = e^{-y}$$ $$m = 2 p(W = 1) = 2 \cdot \frac{1}{2}$$",
        r"$$m = \sum_{x \in \{0, 1\}} p(x) \log p(x) = p(0) \log p(0) + p(1) \log p(1)$$",
        r"$$m = \int t^{-a} I_{(b, \infty)}(t) dt = \frac{1}{(a - 1) b^{a - 1}}$$",
    ],
)
def test_no_false_alarm(text):
    assert all(step.verdict != "refuted" for step in check(text).steps)


def test_the_words_choose_a_parametrisation():
    assert last(r"Let $X \sim \mathrm{Exp}(2)$ with rate 2. $$E[X] = 2$$").verdict == "refuted"


@pytest.mark.parametrize(("scale", "verdict"), [(r"\sigma", "proved"), (r"\sigma^2", "refuted")])
def test_a_derived_distribution_is_a_claim(scale, verdict):
    page = rf"Let $X \sim N(\mu, \sigma^2)$. Then $$Z = \frac{{X - \mu}}{{{scale}}} \sim N(0, 1)$$"
    assert last(page).verdict == verdict


def test_a_run_is_integrated_out():
    page = r"$$u = \int p(x_1, \ldots, x_t) dx_1 \ldots dx_{t-1} = p(x_t)$$"
    assert last(page).verdict == "proved"


def test_the_laws_that_a_page_states_give_its_densities():
    page = r"""Let $X | \theta \sim \mathrm{Poisson}(\theta)$ and $\theta \sim \mathrm{Exp}(b)$.
    $$J = f(x|\theta) f(\theta) = \frac{b \theta^x}{x!} e^{-(b + 1) \theta}$$"""
    assert last(page).verdict in ("proved", "conditional")
    assert last(page.replace("b + 1", "b - 1")).verdict not in ("proved", "conditional", "numeric")


@pytest.mark.parametrize(
    ("fact", "claim", "is_proved"),
    [
        (r"X \perp Y", r"p(x, y) = p(x) p(y)", True),
        (r"X \perp Y \mid Z", r"p(x \mid y, z) = p(x \mid z)", True),
        (r"X \perp Y \mid Z", r"p(x, y) = p(x) p(y)", False),
        (r"x > 0", r"\int_0^\infty x p(x) dx = E[X]", False),
    ],
)
def test_a_strict_density_takes_the_facts_on_its_variable(fact, claim, is_proved):
    judgement = check(f"$${claim}$$", assume=[fact], strict=True).steps[-1].judgement
    assert (judgement.verdict == "proved") == is_proved
