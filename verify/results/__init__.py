"""Verdicts, and the records that carry them to every output."""

from verify.results.judgement import Counterexample, Fact, Fix, Judgement, SideCondition, Verdict
from verify.results.report import Chain, Excerpt, Problem, Report, Step

__all__ = [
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
