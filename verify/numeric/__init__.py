"""Evaluates claims at points: the cross-check of every proof, and the source of counterexamples.

It shares no rewriting with `verify.proof`. See docs/numeric.md for the method and its limits.
"""

from verify.numeric.examination import examine, quick_counterexample
from verify.numeric.outcomes import Agreement, NoValue, Outcome
from verify.numeric.queries import satisfiable, value_of
from verify.numeric.sieve import Sieve

__all__ = [
    "Agreement",
    "NoValue",
    "Outcome",
    "Sieve",
    "examine",
    "quick_counterexample",
    "satisfiable",
    "value_of",
]
