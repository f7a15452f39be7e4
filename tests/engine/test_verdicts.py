from pathlib import Path

import pytest

from tests.engine.lines import judged
from verify.engine import RULES
from verify.reading import read
from verify.results import Verdict
from verify.terms.lemma import Identity
from verify.terms.text import to_text

HERE = Path(__file__).parent


def labelled(name):
    lines = (HERE / name).read_text("utf-8").splitlines()
    return [
        pytest.param(line[0], line[1:], id=f"line-{number}")
        for number, line in enumerate(lines, 1)
        if line and not line.startswith("#")
    ]


ALLOWED = {
    "T": {Verdict.PROVED},
    "t": {Verdict.PROVED, Verdict.CONDITIONAL, Verdict.NUMERIC},
    "F": {Verdict.REFUTED},
    "f": {Verdict.REFUTED, Verdict.UNCHECKED, Verdict.CONDITIONAL},
    "C": {Verdict.CONDITIONAL},
    "N": {Verdict.NUMERIC},
    "U": {Verdict.UNCHECKED},
}


@pytest.mark.parametrize(("label", "line"), labelled("twins.txt") + labelled("textbook.txt"))
def test_strict_verdict(label, line):
    judgement = judged(line, strict=True, fixes=False)
    assert judgement.verdict in ALLOWED[label], judgement.message
    assert set(judgement.rules) <= RULES.keys()


@pytest.mark.parametrize(("label", "line"), labelled("analysis.txt"))
def test_verdict_in_analysis(label, line):
    test_strict_verdict(label, line)


@pytest.mark.parametrize(("label", "line"), labelled("families.txt"))
def test_verdict_on_families(label, line):
    test_strict_verdict(label, line)


@pytest.mark.parametrize(("label", "line"), labelled("matrices.txt"))
def test_verdict_on_matrices(label, line):
    test_strict_verdict(label, line)


@pytest.mark.parametrize(("label", "line"), labelled("complex.txt"))
def test_verdict_on_complex_numbers(label, line):
    test_strict_verdict(
        label, line.replace("UNIT", "i^2 = -1").replace("ZW", r"z, w \in \mathbb{C}")
    )


@pytest.mark.parametrize(("label", "line"), labelled("probability.txt"))
def test_verdict_in_probability(label, line):
    test_strict_verdict(label, line)


@pytest.mark.parametrize(("label", "line"), labelled("charitable.txt"))
def test_charitable_verdict(label, line):
    judgement = judged(line, fixes=False)
    assert judgement.verdict in ALLOWED[label], judgement.message


@pytest.mark.parametrize(
    ("claim", "conditions"),
    [
        (r"\sqrt{1/\lambda^2} = 1/\lambda", ["λ > 0"]),
        (r"\int_0^\infty e^{tx} e^{-\lambda x} dx = \frac{1}{\lambda - t}", ["λ > t"]),
        (r"\sum_{i=1}^n 1 = n", ["n ∈ ℕ"]),
        (r"ax = b \implies x = b/a", ["a ≠ 0"]),
    ],
)
def test_conditions_are_the_plain_ones(claim, conditions):
    assert [to_text(each) for each in judged("@" + claim).conditions] == conditions


def test_points_given_up_are_named():
    assert [to_text(each) for each in judged("@ x^2/x = x").excluded] == ["x ≠ 0"]


def test_a_proof_is_cross_checked_to_the_digits_asked_for():
    judgement = judged(r"a > 0 @ \Gamma(a+1) = a\Gamma(a)", digits=60, arithmetic="mpmath")
    assert (judgement.verdict, judgement.digits, judgement.points) == (Verdict.PROVED, 60, 3)


def test_only_the_facts_that_bear_on_the_claim_are_listed():
    judgement = judged(r"x > 0; y > 0; s = x^2 @ \sqrt{s} = x")
    assert sorted(to_text(fact.term) for fact in judgement.facts) == ["s = x²", "x > 0"]


def test_a_users_lemma_is_named_as_trusted():
    left, right = read(r"\sum_{k=1}^\infty k^{-2} 2^{-k} = \pi^2/12 - (\log 2)^2/2").args
    judgement = judged(
        r"@ 2\sum_{j=1}^\infty j^{-2} 2^{-j} = \pi^2/6 - (\log 2)^2",
        lemmas=(Identity("dilogarithm", left, right),),
    )
    assert (judgement.verdict, judgement.trusted) == (Verdict.PROVED, ("dilogarithm",))


def test_the_cross_check_stops_a_false_lemma():
    lemma = Identity("wishful", *read(r"\sin x = x").args)
    judgement = judged(r"@ \sin y = y", lemmas=(lemma,), arithmetic="mpmath")
    assert judgement.verdict is Verdict.UNCHECKED
    assert "cross-check disagrees" in judgement.message


def test_definitions_that_double_at_each_level_are_refused():
    facts = "; ".join(f"f_{{{n + 1}}}(x) = f_{{{n}}}(x) + f_{{{n}}}(x + 1)" for n in range(30))
    judgement = judged(facts + " @ f_{30}(y) = 0")
    assert judgement.verdict is Verdict.UNCHECKED
    assert "limit" in judgement.message
