"""`stepcheck report`: derivations or checked documents, as LaTeX, PDF or HTML."""

from __future__ import annotations

import argparse
from pathlib import Path

from verify.cli import certify, check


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
    certify.add_digits(parser)
    check.add_options(parser)


def run(args: argparse.Namespace) -> int:
    from verify.cli.reporting import write_and_tell

    return write_and_tell(args)
