"""A condition on an index that was not understood, such as "n is prime"."""

import pytest

from verify.engine import Options, judge
from verify.reading import notation_of, read
from verify.results import Fact, Verdict
from verify.terms import node, sym


@pytest.mark.parametrize(
    ("fact", "claim", "verdict"),
    [
        ("a_n = 0", "a_4 = 0", Verdict.UNCHECKED),
        ("a_n > 0", "a_{n+1} > 0", Verdict.UNCHECKED),
        ("a_{2n} > 0", "a_8 > 0", Verdict.UNCHECKED),
        ("a_n = 0", r"\sum_{n=1}^4 a_n = 0", Verdict.UNCHECKED),
        ("a_n = 0", "a_n + 1 = 1", Verdict.PROVED),
        ("a_k = 0", "a_4 = 0", Verdict.PROVED),
    ],
)
def test_a_fact_is_used_only_at_its_own_index(fact: str, claim: str, verdict: Verdict) -> None:
    notation = notation_of([fact, claim])
    facts = [Fact(read(fact, notation)), Fact(node("opaque", sym("n")))]
    assert judge(read(claim, notation), facts, Options(strict=True)).verdict is verdict
