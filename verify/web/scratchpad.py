"""The answer to a typed text: each step as it was understood, with its verdict."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, islice, repeat

from verify.documents import Outcome, Plan, decide, parse, plan
from verify.reports.summary import tallies
from verify.results import Report, Verdict
from verify.terms.text import to_text
from verify.web.lines import ASSUME, marked
from verify.web.plot import plot
from verify.web.rendering import Answer, fragment
from verify.workers import Lost

EXAMPLE = r"""\int_0^1 (x - a)^2 dx
= \int_0^1 (x^2 - 2ax + a^2) dx
= 1/3 - a + a^2
= (a + 1/2)^2 + 1/12
"""


def check_text(text: str) -> Iterator[Outcome | Answer]:
    """Each step's outcome as it is decided, and last the answer."""
    planned, outcomes = _plan(text), []
    for task in planned.tasks:
        outcomes.append(decide(task))
        yield outcomes[-1]
    yield _answer(planned.report(outcomes), text)


def cut_short(text: str, decided: Sequence[Outcome], lost: Lost) -> Iterator[Answer]:
    """The answer when `check_text` got no further than `decided`."""
    outcomes = chain(decided, repeat(Outcome(lost.judgement)))
    # Drawing a plot may be what took the time.
    yield _answer(_plan(text).report(outcomes), text, most_plots=0)


def _plan(text: str) -> Plan:
    return plan(parse(text, "scratchpad.txt"))


def _answer(report: Report, text: str, most_plots: int = 3) -> Answer:
    refuted = (step for step in report.steps if step.verdict is Verdict.REFUTED)
    plots = {step: plot(step) for step in islice(refuted, most_plots)}
    offers = {
        step: {ASSUME + to_text(term): term for term in step.judgement.conditions}
        for step in report.steps
        if step.verdict is Verdict.CONDITIONAL
    }
    answer = marked(report, text, assumes=True, plots=plots, offers=offers)
    return {"status": fragment("counts", tallies(report)), **answer}
