"""A typed text as it was understood: its steps, and the lines that are not steps."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from verify.reading import ReadError, notation_of, read
from verify.reports.html import MARKS
from verify.reports.rows import Row, rows, sentence
from verify.results import Report, Step
from verify.terms import Term
from verify.terms.latex import to_latex
from verify.web.rendering import Answer, fragment

ASSUME = "% stepcheck: assume "
# When a line holds several steps, the last of these verdicts marks it.
_URGENCY = ("given", "proved", "numeric", "conditional", "unchecked", "refuted")


def marked(report: Report, text: str, *, assumes: bool, **aids: Mapping[Step, object]) -> Answer:
    """The rows as HTML, with any `plots` and `offers`, and a mark for each line of the editor."""
    problems = [
        f"Line {problem.line}: {problem.message}." if problem.line else sentence(problem.message)
        for problem in report.problems
    ]
    chains = [
        (chain.steps[0].line, rows([_as_understood(step) for step in chain.steps], by_line=True))
        for chain in report.chains
        if chain.steps
    ]
    chains += [(row.number, [row]) for row in _other_lines(report, text, assumes)]
    in_order = [chain for _, chain in sorted(chains, key=lambda pair: pair[0])]
    marks = {
        step.line: {"verdict": step.verdict, "sign": MARKS[step.verdict]}
        for step in sorted(report.steps, key=lambda step: _URGENCY.index(step.verdict))
    }
    return {"html": fragment("lines", problems, in_order, **aids), "lines": marks}


def _other_lines(report: Report, text: str, assumes: bool) -> Iterator[Row]:
    taken = {line for step in report.steps for line in range(step.span[0], step.span[1] + 1)}
    taken |= {problem.line or 0 for problem in report.problems}
    others = {n: line for n, line in enumerate(text.split("\n"), 1) if n not in taken}
    for number, line in others.items():
        assumed = assumes and line.startswith(ASSUME)
        formula = line.removeprefix(ASSUME) if assumed else line.strip("$ ")
        with suppress(ReadError):  # then it is prose
            latex = to_latex(_stacked(read(formula, notation_of([formula]))))
            yield Row("", latex, None, number, aside="assumed" if assumed else "not a step")


def _as_understood(step: Step) -> Step:
    return replace(step, claim=_stacked(step.claim)) if step.claim else step


def _stacked(term: Term) -> Term:
    """A built-up fraction shows what was taken as the denominator in `1/2x`."""
    style = "" if term.style == "/" else term.style
    return Term(term.op, tuple(map(_stacked, term.args)), term.name, term.span, style)
