"""The answer to a typed text: each step as it was understood, with its verdict."""

from __future__ import annotations

from itertools import islice

from verify.documents import check
from verify.reports.summary import tallies
from verify.results import Verdict
from verify.terms.text import to_text
from verify.web.lines import ASSUME, marked
from verify.web.plot import plot
from verify.web.rendering import Answer, fragment

EXAMPLE = r"""\int_0^1 (x - a)^2 dx
= \int_0^1 (x^2 - 2ax + a^2) dx
= 1/3 - a + a^2
= (a + 1/2)^2 + 1/12
"""
_MOST_PLOTS = 3


def check_text(text: str) -> Answer:
    report = check(text, path="scratchpad.txt")
    refuted = (step for step in report.steps if step.verdict is Verdict.REFUTED)
    plots = {step: plot(step) for step in islice(refuted, _MOST_PLOTS)}
    offers = {
        step: {ASSUME + to_text(term): term for term in step.judgement.conditions}
        for step in report.steps
        if step.verdict is Verdict.CONDITIONAL
    }
    answer = marked(report, text, assumes=True, plots=plots, offers=offers)
    return {"status": fragment("counts", tallies(report)), **answer}
