"""Workflow commands, which GitHub Actions shows beside the lines of a pull request."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from verify.results.findings import Finding, findings, passes
from verify.results.judgement import Verdict
from verify.results.report import Report
from verify.results.wording import details, headline, summary

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def to_annotations(report: Report, require: str, show: Collection[Verdict] = ()) -> Iterator[str]:
    for finding in findings(report.steps, require):
        yield _annotate("error", finding)
    for step in report.steps:
        if step.verdict in show and passes(step, require):
            yield _annotate("notice", Finding(step))
    for problem in report.problems:
        level = "error" if problem.unreadable else "warning"
        yield _command(level, problem.message, "stepcheck", file=problem.file, line=problem.line)
    yield summary(report)


def _annotate(level: str, finding: Finding) -> str:
    step = finding.step
    title = f"stepcheck: {step.verdict}"
    message = "\n".join([headline(step), *(f"{label}: {text}" for label, text in details(finding))])
    if step.cell is not None:  # GitHub counts the lines of a notebook's JSON
        message = f"cell {step.cell}, line {step.line}: {message}"
        return _command(level, message, title, file=step.file)
    if part := step.excerpt:
        columns = {"col": part.start, "endColumn": max(part.end - 1, part.start)}
        return _command(level, message, title, file=step.file, line=part.line, **columns)
    return _command(level, message, title, file=step.file, line=step.line, col=step.column)


def _command(level: str, message: str, title: str, **where: str | int | None) -> str:
    properties = ",".join(
        f"{name}={str(value).translate(_IN_PROPERTY)}"
        for name, value in (where | {"title": title}).items()
        if value is not None
    )
    return f"::{level} {properties}::{message.translate(_IN_MESSAGE)}"
