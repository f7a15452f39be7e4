"""`stepcheck report`: derivations or checked documents, as LaTeX, PDF or HTML."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from verify.cli import certify, check
from verify.cli.endings import UsageError
from verify.cli.options import STDIN

if TYPE_CHECKING:
    from verify.results import Chain, Report

DEFAULT_TOPIC = "beta"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "targets",
        nargs="*",
        metavar="NAME | PATH",
        help="a bundled derivation or topic, a FILE.py of your own chains, or documents"
        " (default: the Beta chapter)",
    )
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="OUT", help="a .tex, .pdf or .html file"
    )
    parser.add_argument("--title", default="", help="the heading of the report")
    parser.add_argument(
        "--solutions",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="print the exercises with their solutions (default) or without",
    )
    parser.add_argument(
        "--fragment", action="store_true", help=r"write only a body, for \input in your own LaTeX"
    )
    parser.add_argument("--force", action="store_true", help="replace a file that is not a report")
    certify.add_options(parser)
    check.add_options(parser)


def run(args: argparse.Namespace) -> int:
    from verify.cli.output import exit_status
    from verify.extras import missing_extra
    from verify.reports import ReportError, check_destination, figures, is_foreign, write_report
    from verify.results import Report
    from verify.results.wording import problem_place, summary

    out = args.output
    documents = [target for target in args.targets if _is_document(target)]
    chains = [target for target in args.targets if target not in documents]
    try:
        check_destination(out, fragment=args.fragment)
        if is_foreign(out) and not args.force:
            raise UsageError(f"{out} is not a report of ours; choose another name, or add --force")
        certified = _certified(chains, args) if chains or not documents else Report()
        checked = check.check_paths(documents, args) if documents else Report()
        report = Report(certified.chains + checked.chains, certified.problems + checked.problems)
        for problem in report.problems:
            print(f"{problem_place(problem)}: {problem.message}", file=sys.stderr)
        if not report.chains and any(problem.unreadable for problem in report.problems):
            raise UsageError(f"there is nothing to report, so {out} was not written")
        write_report(
            report,
            out,
            heading=args.title or _chapter(report.chains, args.targets),
            solutions=args.solutions,
            fragment=args.fragment,
        )
    except ReportError as error:
        raise UsageError(str(error)) from error
    if any(map(figures.illustration, report.chains)) and not figures.canvas.can_draw():
        print(f"The figures were left out: {missing_extra('matplotlib')}", file=sys.stderr)
    print(f"Wrote {out}. {summary(report)}")
    return max(exit_status(certified, "proved"), exit_status(checked, "unrefuted"))


def _certified(targets: Sequence[str], args: argparse.Namespace) -> Report:
    """An erratum that was asked for by name brings the derivation that corrects it."""
    report = certify.certify_targets(targets or [DEFAULT_TOPIC], args)
    wanted = {chain.corrects for chain in report.chains if chain.name in targets and chain.corrects}
    missing = sorted(wanted - {chain.name for chain in report.chains})
    return certify.certify_targets([*targets, *missing], args) if missing else report


def _is_document(target: str) -> bool:
    """The names in the library have no dots and no slashes."""
    if target.lower().endswith(".py"):
        return False
    if target == STDIN or any(mark in target for mark in "./\\"):
        return True
    return os.path.exists(target)


def _chapter(chains: Sequence[Chain], targets: Sequence[str]) -> str:
    """Each topic of the library is a distribution."""
    topics = {chain.topic for chain in chains}
    if len(topics) == 1 and not any(target.lower().endswith(".py") for target in targets):
        return "".join(f"The {topic.capitalize()} distribution" for topic in topics if topic)
    return ""
