"""The page model. Each kind of false alarm stands beside a real error that must still be found."""

from functools import cache

import pytest

from benchmarks.weights.samples import PAGES, both_twins
from verify.documents import check, decide, parse, plan

CONFIRMED = {"proved", "conditional", "numeric"}


@cache
def verdicts(text, **options):
    """Of the steps that claim something."""
    return " ".join(s.verdict for s in check(text, **options).steps if s.verdict != "given")


def last(text):
    return check(text).steps[-1].judgement


ROOT = r"$$\sqrt{x^2} + 1 = 1 + x$$"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (ROOT, "conditional"),
        (f"Let $x > 0$. {ROOT}", "proved"),
        (rf"Let $x, y \in (0, 1)$. {ROOT}", "proved"),
        (f"Let $x$ be a positive number. {ROOT}", "proved"),
        (f"For positive $x$, {ROOT}", "proved"),
        (f"{ROOT} for $x > 0$.", "proved"),
        (r"$$\sqrt{x^2} + 1 = 1 + x, \quad x > 0$$", "proved"),
        (f"Let $x < 0$. Now let $x > 0$. {ROOT}", "proved"),
        (f"If $x > 0$, then {ROOT}.\n\nIn general {ROOT}", "proved conditional"),
        (f"# One\nLet $x > 0$.\n## Below\n{ROOT}\n# Two\n{ROOT}", "proved conditional"),
        (f"**Example.** Let $x < 0$.\n\n**Example.** {ROOT}", "conditional"),
        (f"It is not true that $x < 0$. {ROOT}", "conditional"),
    ],
)
def test_conditions_and_their_scope(text, expected):
    assert verdicts(text) == expected


@pytest.mark.parametrize(
    "twins",
    [
        r"$$T(n) = 2 T(n - 1) + 1 = 4 T(n - 2) + «3|2»$$",
        r"$$T = \frac{1}{1 - 1/8} n^3 + \Theta(1) = \frac{«8|9»}{7} n^3 + \Theta(1)$$",
        r"$$a_{n+1} = 3 a_n + b$$ So $$y = a_{n+2} - b = «3|2» a_{n+1}$$",
        r"$$J = \int \sqrt{4 - x^2} \, dx = \int \sqrt{4 - (2 \sin u)^2} \, «2|3» \cos u \, du$$",
        "# One\n$$v = a - b c = 0$$\n# Two\n$$y = 2 v + a = «3|4» a - 2 b c$$",
        r"$$L = \log \prod_{n=1}^N p(x_n | z_n) = «1|2» \sum_{n=1}^N \log p(x_n | z_n)$$",
        r"$$L = \mathrm{uniform}(t | 0, 1) \cdot t = «1|2» t$$",
        r"Let $a < b$, $b < c$ and $c < a$. $$y = (a + b)^2 - b^2 = a^2 + «2|3» a b$$",
    ],
)
def test_only_the_true_twin_is_confirmed(twins):
    assert [last(text).verdict in CONFIRMED for text in both_twins(twins)] == [True, False]


def test_one_wrong_expansion_does_not_hide_the_next():
    text = "\n".join(f"$$(x + {k})^2 = x^2 + {2 * k + 1} x + {k * k}$$" for k in range(2, 6))
    assert verdicts(text).split() == ["refuted"] * 4


def test_a_verdict_lists_the_facts_that_it_used():
    steps = check("Let $u = x^2$ and $v = 1$.\n\nLet $x > 0$.\n$$\\sqrt{u} + 1 = 1 + x$$").steps
    assert sorted(fact.line for fact in steps[-1].judgement.facts) == [1, 3]


@pytest.mark.parametrize("kind", PAGES["twins"])
def test_the_true_twin_is_confirmed_and_the_false_one_is_not(kind):
    right, wrong = (set(verdicts(text).split()) for text in both_twins(PAGES["twins"][kind]))
    assert right
    assert right <= CONFIRMED
    assert wrong != right


def test_nearly_every_slip_is_a_finding():
    """Which ones fall short moves with each fit of the weights, so the share is what is held."""
    pages = [*PAGES["faulty"], *(both_twins(text)[1] for text in PAGES["twins"].values())]
    missed = [text for text in pages if "refuted" not in verdicts(text)]
    silent = [text for text in missed if not any(s.judgement.warning for s in check(text).steps)]
    assert len(missed) <= 0.1 * len(pages), missed
    assert len(silent) <= 0.03 * len(pages), silent


@pytest.mark.parametrize("text", PAGES["clean"])
def test_no_false_alarm(text):
    assert "refuted" not in verdicts(text)


@pytest.mark.parametrize(
    "text",
    [
        r"$$\frac{dy}{dx} = 0$$",
        f"Let $x > 0$. Now let $x < 0$. {ROOT}",
        r"Let $P = 100 - Q$. Then $$\frac{d}{dQ} (P Q) = P$$",
        r"Let $v = a t$. $$s = \int_0^T v \, dt = v T$$",
        r"Let $y = y(x)$. $$\frac{d}{dx} (x^2 + y^2) = 2 x$$",
        r"The case $n = 1$ is clear. In general, $$n^2 = n$$",
        r"Show that $$\cos 2x = 2 \cos x$$ We have $$\cos 2x + 1 = 2 \cos x + 1$$",
        r"Is it true that $y = x^2$? $$y - x^2 = 0$$",
        r"$$a \overset{?}{=} b$$ $$2 a - b = a$$",
        r"Setting $f'(x) = 0$ gives the critical points. There, $$f''(x) = 0$$",
        r"The curves meet where $f(x) = g(x)$. Then $$f'(x) = g'(x)$$",
        r"Suppose $f(a) = a$. Then $$f(2) = 2$$",
        r"Either $a = 0$ or $b = 0$. Thus $$a + b = 0$$",
        r"$$S = \underbrace{\sum_{i=1}^n i}_{= n^2} + 1 = n^2 + 1$$",
        r"Let $X \sim N(0, 1)$. Now let $X$ be any variable. $$E[X] = 0$$",
        r"Set $x = 1$. Update $x = x + 1$. Then $$x^2 = 1$$",
        r"Let $f(x) = x$ on $[0, 1]$ and zero elsewhere. Then $$\int_0^2 f(x) dx = 2$$",
        r"Let $x > 0$. $$y = \int_{-1}^1 g(\sqrt{x^2}) \, dx = \int_{-1}^1 g(x) \, dx$$",
        r"Let $k = 2$. $$y = \sum_{k \in S} g(k^2) = \sum_{k \in S} g(2 k)$$",
        r"$$(a + b)^2 = a^2 + b^2$$ Again, $$(a + b)^2 = a^2 + b^2$$",
        r"Let $A$ and $B$ be matrices. $$y = A B - B A = 0$$",
        r"$$f(x) = 0 \quad \text{for } x < 0$$ Hence $$y = f(1) + 1 = 1$$",
        r"In one example $x = 1$. Other words. $$1 + 1 > 1$$ Also $$y = x^2 + x = 2 x^2$$",
    ],
)
def test_nothing_false_is_proved(text):
    assert check(text).steps[-1].verdict not in ("proved", "numeric")


def test_a_repeated_step_keeps_its_condition():
    assert verdicts(f"{ROOT} Again, {ROOT}") == "conditional conditional"


def test_conventions_and_other_readings_are_named():
    (fact,) = last(r"$$T = \sum_{i=1}^n x_i = n \bar{x}$$").facts
    assert "mean" in fact.origin
    reading = last(r"$$y = 2^n \prod_{j=1}^n j = \prod_{j=1}^n j \cdot 2$$")
    assert reading.verdict == "conditional"
    assert "product sign" in reading.message


THEOREM = r"""**Theorem.** Let $g(x) = (x + 1)^2$. Then
$$h(x) = x^2 + %s x$$

**Proof.** By definition
$$h(x) = g(x) - 1 = x^2 + 2x$$
"""


def test_a_theorem_must_agree_with_its_proof():
    assert verdicts(THEOREM % 2) == "proved"
    statement = check(THEOREM % 3).steps[1]
    assert (statement.verdict, statement.line, statement.span) == ("refuted", 2, (2, 5))


def test_a_theorem_does_not_prove_itself():
    text = r"**Theorem.** $$h(x) = x^2$$ **Proof.** $$y = h(a) + 1 = a^2 + 1$$"
    assert verdicts(text.replace(" **Proof", "\n\n**Proof")) == "unchecked"


def test_a_cited_equation_is_used_beyond_its_scope():
    text = r"""\section{One} Let \begin{equation}\label{c} a + b = 1 \end{equation}
\section{Two} %s \[ y = a^2 + ab = a \cdot 1 \]"""
    assert verdicts(text % r"By \eqref{c},", path="a.tex") == "proved"
    assert verdicts(text % "", path="a.tex") == "unchecked"


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (r"$$y = \sum_{i=1}^n (x_i - \bar{x})^2 = (n - 1) s_x^2$$", "sample"),
        (r"$$y = \sum_{i=1}^n (x_i - \bar{x})^2 = n s_x^2$$", "sample"),
        (r"$$y = Var(2 X) = 4 \sigma_X^2$$", "standard deviation"),
        (r"For the standard normal, $$y = 2 \phi(0) = \sqrt{2 / \pi}$$", "normal density"),
    ],
)
def test_a_usual_meaning_confirms_a_step_and_is_named(text, named):
    judgement = last(text)
    assert judgement.verdict in ("proved", "conditional")
    assert any(named in fact.origin for fact in judgement.facts)


def test_a_mere_guess_proves_nothing():
    judgement = last(r"$$m = \frac{p q}{(1 - q)^2} = \frac{q}{p}$$")
    assert (judgement.verdict, "q = 1 − p" in judgement.message) == ("unchecked", True)


@pytest.mark.parametrize(
    "text",
    [
        r"$$1 + E_{q(x)}[g(x)] = 1 + \int g(x) p(x) \, dx$$",
        r"$$1 + E[x y] = 1 + \int x y \, p(x) \, dx$$",
        r"$$1 + \frac{d}{d\theta} E_{p(x|\theta)}[\theta x] = 1 + E_{p(x|\theta)}[x]$$",
        r"$$1 + \frac{d}{d\theta} E_\theta[\theta X] = 1 + E_\theta[X]$$",
        r"$$1 + \int_{\mathcal{R}} p(x|t) \, dx = 2$$",
        r"$$1 + \int \mathrm{Lik}(t|x) \, dt = 2$$",
        r"$$1 + \sum_{x \in \mathcal{X}} \mathcal{N}(x|0, 1) = 2$$",
        r"$$1 + f_X(x) = 1 + \int_{-\infty}^\infty f_{X,Y}(y, x) \, dy$$",
        r"$$1 + \frac{p(x') p(x|x')}{p(x) p(x'|x)} = 2$$",
        r"Let $X \sim N(0, 1)$. $$1 + E[X] = 1 + \int_0^\infty x f_X(x) \, dx$$",
        r"For odd $n$, $$E[X^n] = 0$$ So $$E[X^2] + 1 = 1$$",
        r"For $k < 3$, $$E[X^k] = \frac{3}{3 - k}$$ Hence $$E[X^4] + E[X^2] = 0$$",
        r"$$1 + Cov(X, X) = 1 + \sigma_{XX}^2$$",
        r"Let $X > 0$ and $Y > 0$. $$2 p(X = 0) = 2 p(Y = 0)$$",
        r"Let $X \sim \mathrm{Beta}(2, 2)$. $$f_X(2) = -12$$",
        r"Let $X \sim \mathrm{Exp}(b)$ and $x < 0$. $$f_X(x) = b e^{-b x}$$",
        r"Logarithms are to base 2. $$y = \log e^x = x$$",
        r"We have $\frac{x^2 - 1}{x - 1} = 2$, so $x = 1$.",
    ],
)
def test_no_law_is_stretched_to_confirm_a_false_step(text):
    assert last(text).verdict not in ("proved", "conditional", "numeric")


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        (r"Solve $x^2 = x + 2$. Next, expand $$y = (x + 1)^2 = 3x + 3$$", "x² = x + 2"),
        (r"Let $u = x^2 + y^2$. Then $du = 2x \, dx$.", "y is fixed"),
        (r"$$\frac{dy}{dx} = 2 x - 4 \implies x = 2$$", "the derivative is set to zero"),
    ],
)
def test_what_may_not_be_meant_to_hold_is_made_a_condition(text, condition):
    judgement = last(text)
    assert (judgement.verdict, condition in judgement.message) == ("conditional", True)


def test_a_general_rule_is_not_proved_of_an_old_example():
    text = "# One\nLet $f(x) = x^2$.\n# Two\n$$d = f(a + h) - f(a - h) = 4 a h + 0 f(a)$$"
    assert last(text).verdict != "proved"


@pytest.mark.parametrize(
    ("facts", "claim", "expected"),
    [
        (["f(a) = 1", "f(b) = 2"], "(a - b)^2 > 0", "unchecked"),
        ([r"x \in A"], "x + x = 2x", "proved"),
    ],
)
def test_facts_on_values_and_on_named_sets_in_strict_mode(facts, claim, expected):
    assert verdicts(f"$${claim}$$", assume=tuple(facts), strict=True) == expected


def test_a_right_line_is_not_refuted_from_a_wrong_one():
    text = r"""The likelihood is
$$L(r) = r^n \exp\Big(-r \sum_{i=1}^n t_i\Big).$$
Taking logarithms,
$$\log L(r) = nr - r \sum_{i=1}^n t_i.$$
The score is
$$\frac{d}{dr} \log L(r) = \frac{n}{r} - \sum_{i=1}^n t_i.$$"""
    assert verdicts(text).count("refuted") == 1
    assert last(text).verdict != "refuted"


@pytest.mark.parametrize(
    "unit", [r"\,\mathrm{kg}", r"\ \mathrm{m/s^2}", r"~\mathrm{N}\,\mathrm{m}"]
)
def test_an_upright_unit_is_no_factor(unit):
    assert verdicts(rf"$$d = 3 \cdot 4 = 12{unit}.$$") == "proved"


def test_a_bound_in_the_text_is_a_condition_and_no_unchecked_step():
    assert verdicts("For $|x| < 1$ the series converges.") == ""


def test_a_solution_may_be_of_any_function_that_the_exercise_lists():
    text = r"""Differentiate 1. $f(x) = x^2 \sin x$ and 2. $f(x) = e^{3x}$.
For the first, $$f'(x) = 2x \sin x + x^2 \cos x$$ For the second, $$f'(x) = 3 e^{3x}$$"""
    assert verdicts(text) == "proved proved"


def test_a_typed_distribution_on_a_line_of_its_own_is_a_fact():
    pages = (parse(f"Y ~ Poisson(m)\nE[Y] = {mean}\n", "notes.txt") for mean in ("m", "2m"))
    plans = map(plan, pages)
    found = [each.report(map(decide, each.tasks)).steps[-1].verdict for each in plans]
    assert found == ["proved", "refuted"]
