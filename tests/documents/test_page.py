"""The page model. Each kind of false alarm stands beside a real error that must still be found."""

import pytest

from verify.documents import check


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
        (f"Let $x > 0$. Now let $x < 0$. {ROOT}", "refuted"),
        (f"If $x > 0$, then {ROOT}.\n\nIn general {ROOT}", "proved conditional"),
        (f"# One\nLet $x > 0$.\n## Below\n{ROOT}\n# Two\n{ROOT}", "proved conditional"),
        (f"**Example.** Let $x < 0$.\n\n**Example.** {ROOT}", "conditional"),
        (f"It is not true that $x < 0$. {ROOT}", "conditional"),
    ],
)
def test_conditions_and_their_scope(text, expected):
    assert verdicts(text) == expected


def test_a_verdict_lists_the_facts_that_it_used():
    steps = check("Let $u = x^2$ and $v = 1$.\n\nLet $x > 0$.\n$$\\sqrt{u} + 1 = 1 + x$$").steps
    assert sorted(fact.line for fact in steps[-1].judgement.facts) == [1, 3]


# Each text holds one number, marked as «right|wrong».
TWINS = {
    "an identity": r"$$(a + b)^2 = a^2 + «2|3» ab + b^2$$",
    "inline": r"Recall that $\Gamma(a + 2) = (a + «1|2») \Gamma(a + 1)$ for $a > 0$.",
    "an earlier definition": r"$$f(x) = x^2$$ Hence $$y = f(a) + f(2a) = «5|4» a^2$$",
    "a later definition": r"Let $u = 2x$. Now let $u = 3x$. $$y = u + x = «4|3» x$$",
    "where": r"$$y = (a+b)^2 + (a+b) = s^«2|3» + s$$ where $s = a + b$.",
    "where, displayed": r"$$y = 2 \sum_{i=1}^n x_i = «2|3» S$$ where $$S = \sum_{i=1}^n x_i.$$",
    "let, inside": r"$$y &= (x+1)^2 \\ &= u^«2|3» \quad \text{let } u = x + 1$$",
    "a hypothesis": r"Suppose $x^2 + y^2 = 1$. Then $$z = x^4 - y^4 = x^2 «-|+» y^2$$",
    "a power that is no definition": r"Here $g^2 = g + 1$. $$y = g^3 = «2|3» g + 1$$",
    "a running mean": r"$$y = \sum_{i=1}^{n-1} (x_i + \bar{x}_{n-1}) = «2|3»(n-1)\bar{x}_{n-1}$$",
    "a differential": r"Let $w = t^3$, so $dw = «3|2» t^2 \, dt$.",
    "a differential, solved for": r"Put $z = \cos y$, so $«-|+»dz = \sin y dy$.",
    "a solution in the text": r"This gives $-5 = -3B$, so $B = «+|-»\frac{5}{3}$.",
    "a constant of integration": r"$$y = \int 6 e^{3t} \, dt = «2|6» e^{3t} + C$$",
    "a constant that is absorbed": r"Let $I = \int e^{x} dx$. $$y = I + 1 + C = «|2»I + C$$",
    "a derivative by a square": r"""$$g(\sigma^2) = -\frac{S}{\sigma^2}$$ Its slope is
        $$\frac{d g(\sigma^2)}{d \sigma^2} = \frac{S}{\sigma^«4|2»}$$""",
    "a positive part": r"$$y = (x)_+ - (-x)_{+} = «|2»x$$",
    "thousands with decimals": r"$$1{,}295.05 - 500 = «7|6»95.05$$",
    "inside an integral, where words cast doubt": r"""As a density integrates to one,
        $$M = \frac{1}{\sqrt{2\pi}} \int_{-\infty}^\infty e^{tz - \frac{z^2}{2}} dz
        = \frac{1}{\sqrt{2\pi}} \int_{-\infty}^\infty e^{-\frac{(z-t)^2}{2} + t^2«/2|»} dz$$""",
    "inside a mean": r"""$$v = E[(a (X - m) + b (Y - k))^2]
        = E[a^2 (X - m)^2 + b^2 (Y - k)^2 + «2|» a b (X - m)(Y - k)]$$""",
    "a density that is quoted": r"""Let $X \sim \mathrm{Gam}(a, b)$. Its density is
        $$f_X(x) = \frac{«b^a|a^b»}{\Gamma(a)} x^{a-1} e^{-bx}$$ Hence $$y = 1 + 1 = 2$$""",
    "a lost subscript": r"$$y = 2 (m - k_0) + k_0 = 2 m - 2 k_0 + «k_0|k»$$",
    "a lost sum": r"""$$y = 2 \sum_{i=1}^n x_i^2 = «\sum_{i=1}^n|» 2 x_i^2
        = \sum_{i=1}^n x_i^2 + \sum_{i=1}^n x_i^2$$""",
    "a lost function": r"""Let $p_i = e^{b x_i}$.
        $$y = \sum_{i=1}^n \log(1 + p_i) = \sum_{i=1}^n \log(1 + «e^{b x_i}|b x_i»)$$""",
    "an inequality turned round": r"""$$y = \sum_{i=1}^n p_i \log q_i
        «\le|\ge» \sum_{i=1}^n p_i (q_i - 1)$$""",
    "a detour, where words cast doubt": r"""As the weights sum to one,
        $$y = \sum_{k=1}^n w_k 1^k = \sum_{k=1}^n w_k \cdot «1|2» = \sum_{k=1}^n w_k$$""",
    "conditional probabilities": r"""$$z = \frac{\sum_{i=1}^n p(y|m_i)}{c}
        = \sum_{i=«1|2»}^n \frac{p(y|m_i)}{c}$$""",
    "a moment that is not dropped": r"$$v = E[X^2] - 2 E[X]^2 + E[X]^2 = E[X^2] «-|+» E[X]^2$$",
    "a denial of something else": r"""$$y = (a+1)^2 = a^2 + «2|3» a + 1,$$ so it does not have
        a negative value.""",
    "a bound in words": r"For $a$ less than 2, $$y = \frac{|a - 2|}{2 - a} = «1|2»$$",
    "a mean as a sum": r"""$$m = \sum_{x \in \mathcal{X}} (x + 3) f_X(x) = E[X «+|-» 3] + 0$$""",
    "a marginal": r"""$$m = \sum_{x \in \mathcal{X}} x^2 \sum_{y \in \mathcal{Y}} p(x, y)
        = \sum_{x \in \mathcal{X}} x^«2|3» p(x)$$""",
    "Bayes' rule": r"$$r = \frac{p(a|b)}{p(b|a)} + 2 = \frac{p(a)}{p(b)} + «2|3»$$",
    "one p for two densities": r"""$$p(y|\lambda) = \lambda e^{-\lambda y}$$ and
        $$p(\lambda|a) = a e^{-a \lambda}$$ Hence
        $$J = p(y|\lambda) p(\lambda|a) = a \lambda e^{-\lambda (y «+|-» a)}$$""",
    "a total mass": r"$$m = a^2 \int \mathrm{Gam}(t; a, b) \, dt = a^«2|3»$$",
    "means under one distribution": r"""Recall $E[z] = 1$. $$m = E_{p(x)}[2 x + c]
        = «2|3» E_{p(x)}[x] + c$$""",
    "a general moment": r"$$E[T^k] = \frac{c}{k + 1}$$ $$v = E[T^2] + E[T] = \frac{«5|4» c}{6}$$",
    "a related moment": r"""Let $X$ be a random variable with mean $m$ and variance $v$.
        $$d = 2 E[(X - m)^2] = «2|3» v$$""",
    "a stationary point": r"""At the minimum, $$\frac{dg}{dx} &= 2 x - 6 \\ &= 2 (x - 3) \\
        \Rightarrow x &= «3|4»$$""",
    "a name from the theorem": r"""**Theorem:** The result is $G(c)$ where $$c = a + b.$$
        **Proof:** $$y = a^2 + 2 a b + b^2 = c^«2|3» + 0$$""",
    "a case, mistaken in all of them": r"Between them, $$d = |x - a| \cdot «1|2» = |a - x|$$",
    "a picked-up chain": r"$$g(x) = (x+1)^2$$ Expanding, $$g(x) = x^2 + «2|3» x + 1$$",
    "a resumed chain": r"$$(x+1)^2$$ Expanding, $$= x^2 + «2|3» x + 1$$",
    "a moment": r"$$M_X(t) &= e^{t} \\ \Rightarrow M_X''(0) &= 1 \\ &= E[X^«2|3»]$$",
    "the mean": r"$$T = \sum_{i=1}^n 2 x_i = «2|3» n \bar{x}$$",
    "an overline": r"Let $x_i > 0$. $$T = 2 \sum_{i=1}^n \log x_i = «2|3» n \overline{\log x}$$",
    "a density": r"Let $b > 0$. $$y = \mathcal{N}(0; 0, b) = \frac{1}{\sqrt{«2|3» \pi b}}$$",
    "a distribution": r"Let $X \sim \mathrm{Bet}(a, b)$. $$y = 2 E[X] = \frac{«2|3» a}{a + b}$$",
    "an implication": r"$$2x + 1 = 7 \Rightarrow x = «3|4»$$",
    "an arrow between displays": r"$$2x + 1 = 7$$ $$\Rightarrow x = «3|4»$$",
    "a stack that solves": r"$$2x + 1 &= 7 \\ 2x &= «6|8» \\ x &= 3$$",
    "differentiate": r"$$M(t) &= e^{2t} \\ \Rightarrow M'(t) &= «2|3» e^{2t}$$",
    "differentiate, later": r"$$M(t) = e^{2t}$$ Its derivative is $$M'(t) = «2|3» e^{2t}$$",
    "put t = 0": r"$$M'(t) &= 2 e^{2t} \\ \Rightarrow M'(0) &= «2|3»$$",
    "put t = 0, loosely": r"$$M(t) &= e^{2t} \\ \Rightarrow \frac{d}{dt} M(0) &= «2|3»$$",
    "take logs": r"Let $p > 0$. $$\mathcal{L}(p) &= p^3 \\ \Rightarrow \ell(p) &= «3|2» \log p$$",
    "density from cdf": r"$$F(x) &= x^3 \\ \Rightarrow f(x) &= «3|2» x^2$$",
    "a hat": r"$$2\alpha + 1 &= m \\ \Rightarrow \hat{\alpha} &= (m «-|+» 1)/2$$",
    "a dependence shown": r"$$2b &= a - 4 \\ \Rightarrow b(a) &= a/2 «-|+» 2$$",
    "a dependent variable": r"Let $y = x^3$. $$\frac{dy}{dx} = «3|2» x^2$$",
    "set to zero": r"$$0 &= 2 a - 2 b \\ &= a «-|+» b$$",
    "plus or minus": r"$$x^2 - 4 = 0 \Rightarrow x = \pm «2|4»$$",
    "a prime": r"$$y = x^2 \Rightarrow y' = «2|3» x$$",
    "one display after another": r"$$3x + 2 = 11$$ $$3x = «9|13»$$ $$x = 3$$",
    "a symbol that cancels": r"Let $k > 0$. $$y = \int_0^\infty k e^{-kx} dx = «1|7/3»$$",
    "a sequence": r"$$a_n = 2n$$ Then $$y = a_{n+1} - a_n = «2|3»$$",
    "a wrong case": r"$$y = \frac{d}{dz} (a «z|Z» + b) = 2 a - a$$",
    "a wrong letter": r"$$y = x + c \Rightarrow x = «y|x» - c$$",
    "a posterior": r"Let $a_{nj} = a_{0j} + y_j$. $$S = 2 a_{nj} = 2 a_{0j} «+|-» 2 y_j$$",
    "moments alone": r"$$V = E[(aX)^2] = E[a^2 X^«2|3»] = a^2 E[X^2]$$",
    "a sum written out": r"$$H = \sum_{x=0}^1 p(x) q(x) = p(X=0) q(X=0) + p(X=«1|0») q(X=1)$$",
    "an index above": r"$$J = \sum_{i=1}^m 2 x^{(i)} = «2|3» \sum_{i=1}^m x^{(i)}$$",
    "a support left out": r"$$y = \int_{-\infty}^\infty e^{-x} dx = «1|2»$$",
    "a derivative's reach": r"$$y = \frac{d}{dx} x^2 + 2a - a = \frac{d}{dx} x^2 «+|-» a$$",
    "a constant left out": r"$$L(p) = 120 p^3 \Rightarrow \ell(p) = «3|4» \log p$$",
    "both signs": r"$$(a \pm b)^2 = a^2 \pm «2|3» ab + b^2$$",
    "unrelated displays": r"$$1 + 1 = 2$$ $$x + x = «4|3» x - 2x$$",
    "a longer product": r"$$y = 2^n \prod_{j=1}^n j = \prod_{j=1}^n j \cdot «2|3»$$",
    "an antiderivative": r"$$\int 2x \, dx = x^«2|3» + C$$",
}


@pytest.mark.parametrize("kind", TWINS)
def test_the_true_twin_is_confirmed_and_the_false_one_refuted(kind):
    before, rest = TWINS[kind].split("«")
    choices, after = rest.split("»")
    right, wrong = (verdicts(before + choice + after).split() for choice in choices.split("|"))
    assert right
    assert set(right) <= {"proved", "conditional", "numeric"}
    assert "refuted" in wrong


@pytest.mark.parametrize(
    "text",
    [
        r"$$f(x) = x^2 + 1$$",
        r"Cost equals price: $$\frac{dC}{dq} = 2 q \implies q = \frac{p}{2}$$",
        r"$$\sum_{i=1}^{n-1} (x_i - \bar{x}) = \bar{x} - x_n$$",
        r"$$\sum_{i=1}^n w_i (x_i - \bar{x}) + \bar{x} = \bar{x}$$",
        r"$$2 \mathcal{N}(0|0, s) = \frac{2}{s \sqrt{2 \pi}}$$",
        r"Let $a > m$. Between the two, $$d = |x - a| - |x - m| = (a - x) - (x - m)$$",
        r"For even orders, $$m = \frac{h^{n+1} - (-h)^{n+1}}{2 h} = h^n$$",
        r"For large values, $$y = 2 e^x \ge 2 + 2 x + 2 x^2$$",
        r"$$s = (A + B)^2 = A^2 + A B + B A + B^2 = A^2 + B^2$$",
        r"We pick $e = 7$, so $$y = 3 e = 21$$",
        r"In characteristic two, $(a + b)^2 = a^2 + b^2$.",
        r"$$y = \prod_{i=1}^n \frac{1}{t} \cdot \frac{a}{t} = \frac{a}{t^{n+1}}$$",
        r"$$(\ln p)'' = \left( \frac{p'}{p} \right)'$$",
        r"$$v = \sum_{i=1}^k \pi_i (m_i + c) = \sum_{i=1}^k \pi_i m_i + c$$",
        r"$$y = \sum_{j=1}^n (y_{ij} - \bar{y}_i) + \bar{y}_i y_{i1} = \bar{y}_i y_{i1}$$",
        r"**Theorem.** $c = a + b$. **Proof.** $$y = \frac{c}{a c} = \frac{a + b}{a c} \cdot 1$$",
        r"$$m = \int_{-\infty}^\infty x f(x) dx = \int_0^a x f(x) dx + \int_a^\infty x f(x) dx$$",
        r"$$z = (1 + i)^2 = 1 + 2i + i^2 = 2i$$",
        r"$$m = \frac{p q}{(1 - q)^2} = \frac{q}{p}$$",
        r"For uncorrelated variables, $$v = Var(X + Y) = Var(X - Y)$$",
        r"$$c = E[X Y] - E[X] E[Y] = 0 - E[Y] E[X]$$",
        r"$$y = (n - 1) b (c - b v) = (n - 1) b (c - c)$$",
        r"$$F(x) = x / 2$$ Beyond the support, it is $$F(x) = 1 + 0 x$$",
        r"$$F(x) = x / 2$$ To the right of 2, $$F(x) = 1 + 0 x$$",
        r"$$y = \int_a^b \frac{1}{b - a} dz + \int_b^x 0 dz = 1$$",
        r"Since $Y^2 = Y$, $$m = E[q + Y^2] = E[q + Y]$$",
        r"Write $r = y^\top P y$. $$c = \sqrt{|\tau P|} \tau^n = \tau^{3n/2} \sqrt{|P|}$$",
        r"**Claim.** $n! > 2^n$. Now $$(n + 1)! = (n + 1) n! > (n + 1) 2^n$$",
        r"$$\hat{t} = a / b$$ At the estimate, $$y = t b + t = a + t$$",
        r"$$z = p(x|y) p(y) = p(y|x) p(x) = p(y) p(x|y)$$",
        r"$$z = p(x|y) \sum_{k=1}^n p(k|y) = p(x|y)$$",
        r"$$v = E[(X - E[X])^2] = E[(X - \mu)^2] = E[X^2] - E[X]^2$$",
        r"$$H_0: \mu = \mu_0$$",
        r"$$0 \overset{set}{=} n/p - x$$",
        r"$$a &= 1 \\ b &= a + 2 \\ c &= 5$$",
        r"$$x + y &= 3 \\ x - y &= 3$$",
        r"Solve $$x(x + 1) = x^2 + 2x - 6$$",
        r"$$x^2 = 2x + 3$$",
        r"$$x(x + 1) = x^2 + 2x - 6$$ so $$x = 6$$",
        r"$$f(x) = x^2 + 1$$ Now let $$f(x) = x^2 - 1$$",
        "# A\n$$f(x) = x^2 + 1$$\n# B\n$$f(x) = x^2 - 1$$",
        r"If $x < 0$, $$F(x) = -x.$$ If $x > 0$, $$F(x) = x.$$",
        r"$$f(x) = x^2 - 1$$ $$f'(x) = 0$$",
        r"$$y = a + b = c + b$$",
        r"$$y = \sigma^2 + \mu^2 = \sigma^2$$",
        r"$$y = 1 + f(-x) = 1 + f(x)$$",
        r"$$y = E[XY] = E[X] E[Y]$$",
        r"$$\frac{dy}{dx} = 2x$$",
        r"A common mistake is to write $(a + b)^2 = a^2 + b^2$.",
        r"$$1.5 \text{ hours} = 90 \text{ minutes}$$",
        r"$$x_i = 2 y_i, \quad i = 1, \ldots, n$$",
        r"$$x^2 = 4 \Rightarrow x = 2 \text{ or } x = -2$$",
        r"$$y = \frac{1}{\infty} = 0$$",
        r"$$(x - 2)(x - 3) &= 0 \\ x &= 2 \\ x &= 3$$",
        r"$$2x + 3y &= 7 \\ x &= y + 1$$",
        r"$$y &= 2x + 1 \\ y &= 4 - x$$",
        r"$$x = x + 1$$",
        r"$$S = \sum_{i=1}^n u_i^2 v_i^2 + 2 \sum_{i=1}^n u_i v_i = \sum_{i=1}^n u_i^2 v_i^2$$",
        r"$$v = s/n$$ The unbiased estimator is $$v = s/(n - 1)$$",
        r"$$\ell = n \log k - k + 3 \propto n \log k - k$$",
        r"$$V(X) = p(1 - p)$$ As a function, $$V(X) = V(p)$$",
        r"$$S = \sum_{j=1}^k y_j^2 + \sum_{j=1}^k y_j \log n = \sum_{j=1}^k y_j^2 + n \log n$$",
        r"$$\log 100 = 2$$ and $$\sin(30) = 0.5$$",
        r"Working modulo 7, $$3 \cdot 5 = 1$$",
        r"$$2\frac{1}{2} = \frac{5}{2}$$",
        r"$$\int 2 \sin x \cos x \, dx = \sin^2 x + C = -\cos^2 x + C$$",
        r"$$\ln y = kx + C \Rightarrow y = C e^{kx}$$",
        r"$$S = \sum_{i=1}^n w_i (x_i - m) = \sum_{i=1}^n w_i x_i - m$$",
        r"$$S = \sum_{i=1}^n p_i \log q_i \le \log \sum_{i=1}^n p_i q_i$$",
        r"$$S = n + \sum_{i=1}^k 2 y_i + \sum_{i=1}^k y_i^2 = n + 2 n + \sum_{i=1}^k y_i^2$$",
        r"Let $X \sim \mathrm{Gam}(a, b)$. Then $$E[X] = a b$$",
        r"Let $X \sim N(0, \sigma^2)$. $$y = -\frac{2}{2 \sigma^3} = -\frac{1}{\sigma^3} < 0$$",
        r"$$(I - P)^2 = I - 2P + P^2$$",
        r"$$(\mathbf{A} \mathbf{B})^T = \mathbf{B}^T \mathbf{A}^T$$",
        r"Let $A, B$ be matrices. $$y = (A + B)^2 = A^2 + A B + B A + B^2 = A^2 + 2 A B + B^2$$",
        r"$$p = \frac{1}{4} + \frac{9}{16} p = \frac{4}{7}$$",
        r"$$y = \frac{a^2 - x^2}{(a^2 + x^2)^2} = 0$$ only when the two are matched.",
        r"Substituting $x = \sin t$, $$y = 1 + \sqrt{1 - \sin^2 t} = 1 + \cos t$$",
        r"$$y = \frac{m_1 + m_2}{m_1 m_2} + n = \frac{n}{m_1 m_2} + n$$",
        r"Let $q = b/n$. $$y = p^2 + 2 p q + q^2 + p = 1 + p$$",
        r"$$0 = 3 - a t^2 - a t = a t^2 + a t - 3$$",
        r"$$y = n \log \frac{n}{2} = n \log n - n$$",
        r"To the right, $$f(x) = \frac{1}{x}$$ while to the left $$f(x) = -\frac{1}{x}$$",
        r"Take $dv = e^y dy$ and $v = e^y$. Next, take $dv = \cos y \, dy$.",
        r"We find $x^2 + x = 6$, so $x = 2$. And $3n = 100$, so $n = 34$.",
        r"""**Theorem.** Then $$F(x) = \begin{cases} x^2 & x < 1 \\ 1 - (2 - x)^2 & 1 \le x < 2
        \\ 1 & x \ge 2 \end{cases}$$ **Proof.** As it falls, $$F(x) = 4x - x^2 - 3$$""",
        r"$9^{t+1} = 27^t$. The exponents must match: $2t + 2 = 3t$, so $t = 2$.",
        r"We have $y = \sqrt{25 - 9} = 4$, so $6 + 8 \frac{dy}{dt} = 0$.",
        r"Profit is $$\pi(q) = 8q - q^2$$ At best, $\pi = 32 - 16 = 16$.",
        r"The share of voters is $\pi = 0.3$, and the error is $e = 2$.",
        r"Let $X \sim \mathrm{Exp}(b)$. Its density is $$f_X(x) = \frac{1}{b} e^{-x/b}$$",
        r"Let $X \sim N(m, s)$. So $$f_X(x) = \frac{e^{-(x - m)^2 / (2 s^2)}}{s \sqrt{2 \pi}}$$",
        r"Let $X \sim U(a, b)$. Its mass function is $$f_X(x) = \frac{1}{b - a + 1}$$",
        r"Let $d_k = 0$. $$y = m + d_i + e_i = m_i + e_i$$",
        r"$$g = \frac{1 + \sqrt{5}}{2}$$ $$a = 1$$ $$b = 2$$ $$y = g^3 = g^2 + g$$",
        r"Let $x = \sin t$. Then $$dx = \cos t \, dt = \sqrt{1 - x^2} \, dt$$",
        r"A cone has $V = \frac{1}{3} \pi r^2 h$, and a slice $$dV = \pi r^2 \, dh$$",
        r"Here logarithms are to base 2. Later on, $$\frac{d}{dx} \log x = \frac{1}{x}$$",
        r"Logarithms are to base 3. $$\log 9 = 2$$",
        r"We have $\log x = 2$, so $x = 100$.",
        r"To the nearest dollar, $3x = 100$, so $x = 33$.",
        r"$$0{,}5 + 0{,}625 = 1{,}125$$",
        r"At rest, $$y = x_{n+1} - r x_n = (1 - r) x_n$$",
        r"To first order, $$y = n \log(1 + x) = n x$$",
        r"Let $n$ be a positive integer. For sufficiently large $n$, $$T = 100 n \le n^2$$",
        r"Let $X \sim N(0, 1)$, truncated at 0. $$f_X(x) = \frac{2}{\sqrt{2 \pi}} e^{-x^2/2}$$",
        r"Let $X \sim \mathrm{Exp}(b)$. Dropping constants, $$f_X(x) = e^{-b x}$$",
        r"Let $g$ be the lesser root of $g^2 = g + 1$. $$g^3 = 2g + 1 = 2 - \sqrt{5}$$",
        "Here $0 = (x + 3)(x - 1)$, and at $x = -3$ it fails.\n\nIf $x + 1/x = 3$, "
        "$$y = (x + 1/x)^2 - 2 = 7$$",
    ],
)
def test_no_false_alarm(text):
    assert "refuted" not in verdicts(text)


@pytest.mark.parametrize(
    "text",
    [
        r"$$\frac{dy}{dx} = 0$$",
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
        (r"$q$ is the complement of $p$. $$m = \frac{p q}{(1 - q)^2} = \frac{q}{p}$$", "1 − p"),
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
        r"Where the slope is 6, $$\frac{dy}{dx} = 2 x - 4 \implies x = 2$$",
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
    ],
)
def test_what_may_not_be_meant_to_hold_is_made_a_condition(text, condition):
    judgement = last(text)
    assert (judgement.verdict, condition in judgement.message) == ("conditional", True)
