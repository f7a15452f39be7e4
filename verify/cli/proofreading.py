"""Check many documents at once: from the cache, or with all their steps shared among workers."""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from itertools import islice

from verify.cli.errors import UsageError
from verify.cli.gathering import Input
from verify.cli.output import print_report
from verify.cli.terminal import progress
from verify.documents import Document, Outcome, Plan, Task, decide, plan
from verify.results import Judgement, Report
from verify.results.findings import ACCEPTED
from verify.workers import Lost, attempt, run_all

MUCH_TO_READ = 3000  # formulas and runs of prose
READING_SECONDS = 600  # for one file, which may be a whole book


def proofread_and_print(inputs: Sequence[Input], args: argparse.Namespace) -> int:
    report = proofread(inputs, args)
    if args.line:
        report, args.verbose = _touching(report, args.line), True
    strictest = min((each.settings.require for each in inputs), key=lambda key: len(ACCEPTED[key]))
    return print_report(report, args.require or strictest, args)


def _touching(report: Report, line: int) -> Report:
    chains = (
        replace(chain, steps=tuple(s for s in chain.steps if s.span[0] <= line <= s.span[1]))
        for chain in report.chains
    )
    return replace(report, chains=tuple(chains))


def proofread(inputs: Sequence[Input], args: argparse.Namespace) -> Report:
    reports = (_check if args.no_cache else _check_changed)(inputs, args.jobs)
    return Report(
        tuple(chain for report in reports for chain in report.chains),
        tuple(problem for report in reports for problem in report.problems),
    )


def _check_changed(inputs: Sequence[Input], jobs: int | None) -> list[Report]:
    from verify.cli.cache import Cache

    cache = Cache()
    keys = [(each.document, (each.settings.strict, each.settings.assume)) for each in inputs]
    kept = [cache.get(*key) for key in keys]
    missing = [index for index, report in enumerate(kept) if report is None]
    for index, report in zip(missing, _check([inputs[i] for i in missing], jobs), strict=True):
        kept[index] = report
        if not any(problem.unreadable for problem in report.problems):
            cache.put(*keys[index], report)
    cache.tidy()
    return [report for report in kept if report is not None]


def _check(inputs: Sequence[Input], jobs: int | None) -> list[Report]:
    for assume in {each.settings.assume for each in inputs} - {()}:
        try:
            plan(Document(""), assume=assume)
        except ValueError as error:
            raise UsageError(error) from error
    plans = _plans(inputs, jobs)
    tasks = [[] if isinstance(planned, Lost) else planned.tasks for planned in plans]
    outcomes = _decide([task for own in tasks for task in own], jobs)
    reports = []
    for each, planned, own in zip(inputs, plans, tasks, strict=True):
        own_outcomes = list(islice(outcomes, len(own)))
        report = planned if isinstance(planned, Lost) else attempt(planned.report, own_outcomes)
        if isinstance(report, Lost):
            report = Report(problems=(report.problem(each.document.file),))
        reports.append(report)
    return reports


def _plans(inputs: Sequence[Input], jobs: int | None) -> list[Plan | Lost]:
    """Sending a plan back from a worker costs a tenth of making it, so a little is read here."""
    blocks = sum(len(each.document.blocks) for each in inputs)
    if blocks < MUCH_TO_READ or len(inputs) == 1 or jobs == 1:
        return [attempt(_plan, each) for each in inputs]
    with progress(len(inputs), "Reading") as advance:
        return run_all(_plan, inputs, jobs=jobs, seconds=READING_SECONDS, advance=advance)


def _plan(each: Input) -> Plan:
    return plan(each.document, assume=each.settings.assume, strict=each.settings.strict)


def _decide(tasks: Sequence[Task], jobs: int | None) -> Iterator[Outcome | Judgement]:
    if tasks:
        import_module("verify.engine")  # once here, rather than in every worker
    with progress(len(tasks), "Checking") as advance:
        results = run_all(decide, tasks, jobs=jobs, advance=advance)
    return (result.judgement if isinstance(result, Lost) else result for result in results)
