"""The library's steps are tests themselves. These tests see that none is missing or idle."""

import pytest

from derivations import library

LIBRARY = library()

# The lines that each text displays, or that can be recovered from it.
SOURCE_STEPS = {
    "binomial-likelihood": 4, "flat-prior-posterior": 7, "beta-density": 4, "normalisation": 4,
    "mgf-series": 12, "mode-frontier": 4, "mgf-mean": 11, "mgf-second-moment": 12, "variance": 7,
    "mom-beta-from-mean": 4, "mom-alpha": 9, "mom-beta": 3, "mom-code": 2, "log-likelihood": 4,
    "score-alpha": 6, "score-alpha-integer": 7, "score-beta": 6, "score-beta-integer": 3,
    "ds-beta-function": 1, "ds-defective-parts": 3, "ds-jury-posterior": 5, "ds-moments": 4,
    "ds-jury-prior": 1, "ds-clinical-trial": 6, "ds-gamma-ratio": 7,
}  # fmt: skip


@pytest.mark.parametrize("name", SOURCE_STEPS)
def test_no_step_of_the_sources_is_merged_away(name):
    assert len(LIBRARY[name]) >= SOURCE_STEPS[name]


@pytest.mark.parametrize("name", LIBRARY)
def test_each_step_says_something_and_is_cross_checked(name):
    chain = LIBRARY[name].certify()
    assert chain.corrects in ("", *LIBRARY)
    for step in chain.steps:
        assert step.claim.args[0] != step.claim.args[1]
        assert 0 < len(step.reason) <= 40
        if step.verdict == "proved" and step.claim.name == "=":
            assert step.judgement.digits >= 30, f"line {step.line}"


def test_the_textbook_proof_of_the_beta_integral_does_not_use_it():
    chains = [LIBRARY[name].certify() for name in ("ds-gamma-ratio", "ds-beta-function-by-area")]
    assert not any("beta" in rule for c in chains for s in c.steps for rule in s.judgement.rules)
    theorem = chains[1].steps[-1].judgement.theorem
    assert not any("beta" in rule for rule in theorem.rules)
    assert all(fact.name != "=" or fact in theorem.definitions for fact in theorem.hypotheses)


def test_the_exchange_of_sum_and_integral_holds_for_every_t():
    judgement = LIBRARY["mgf-series"].certify().steps[4].judgement
    assert "fubini" in judgement.rules
    assert not judgement.excluded
    assert not any("t" in fact.term.free for fact in judgement.facts)


@pytest.mark.parametrize(
    ("point", "value"),
    [
        ((65, 121, 1), 1.41916812164280),
        ((2, 3, -1), 0.683573647541537),
        ((2, 3, -5), 0.209130102681881),
    ],
)
def test_the_series_has_the_reference_values(point, value):
    series = LIBRARY["mgf-series"].function("alpha", "beta", "t")
    assert float(series(*point)) == pytest.approx(value, rel=1e-14)
