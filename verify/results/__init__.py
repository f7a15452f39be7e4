"""Verdicts, and the records that carry them to every output."""

from verify.results.judgement import (
    MOST_FACTS,
    Counterexample,
    Fact,
    Fix,
    Judgement,
    SideCondition,
    Verdict,
)
from verify.results.report import Chain, Excerpt, Problem, Report, Step

__all__ = [
    "MOST_FACTS",
    "Chain",
    "Counterexample",
    "Excerpt",
    "Fact",
    "Fix",
    "Judgement",
    "Problem",
    "Report",
    "SideCondition",
    "Step",
    "Verdict",
]
