"""`stepcheck grade`: mark students' solutions."""

from __future__ import annotations

import argparse
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from verify.cli.errors import CLEAN, FAILED, FINDINGS, UsageError
from verify.cli.options import add_jobs

if TYPE_CHECKING:
    from verify.grading.classes import Result

GRADEBOOK = "gradebook.csv"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "exercise",
        metavar="EXERCISE",
        help="a bundled id, an exercise or sheet file, or several with commas between",
    )
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a solution, a folder or a zip")
    parser.add_argument(
        "-o",
        "--out",
        type=Path,
        metavar="FOLDER",
        help="write the gradebook, a summary and each student's feedback there",
    )
    parser.add_argument(
        "--feedback",
        choices=("html", "tex", "pdf"),
        default="html",
        help="the format of the feedback in FOLDER (default: html)",
    )
    parser.add_argument(
        "--gradescope",
        type=Path,
        metavar="FILE",
        help="write Gradescope's results.json, taking all the files as one student's",
    )
    parser.add_argument(
        "--reveal", action="store_true", help="let feedback give the answer and the fix"
    )
    parser.add_argument("--format", choices=("text", "json"), default="text")
    parser.add_argument("-v", "--verbose", action="store_true", help="show each step's verdict")
    add_jobs(parser)


def run(args: argparse.Namespace) -> int:
    from verify.cli.terminal import progress
    from verify.grading import ExerciseError, gradebook, load_sheet
    from verify.grading.classes import Result, grade_class, jobs_for
    from verify.grading.marks import NOTHING
    from verify.grading.submissions import collect

    try:
        sheet = load_sheet(args.exercise)
    except ExerciseError as error:
        raise UsageError(str(error)) from error
    if args.reveal:
        sheet = tuple(exercise.model_copy(update={"reveal": True}) for exercise in sheet)
    if args.out:
        _check_folder(args.out)
    submissions = collect(
        args.paths, filter(None, [args.out, args.gradescope, Path(args.exercise)])
    )
    if not submissions and not args.gradescope:
        raise UsageError(f"no submissions were found in {', '.join(args.paths)}")
    jobs = jobs_for(sheet, submissions)
    with_steps = bool(args.out or args.verbose or args.gradescope)
    with progress(len(jobs), "Marking") as advance:
        results = grade_class(
            sheet, jobs, workers=args.jobs, with_steps=with_steps, advance=advance
        )
    if args.gradescope:
        handed_in = results or [Result("", exercise, "", NOTHING) for exercise in sheet]
        _save(args.gradescope, json.dumps(gradebook.for_gradescope(handed_in), indent=2).encode())
    if args.format == "json":
        print(json.dumps(gradebook.as_json(results), indent=2))
    else:
        _print(results, args.verbose)
    if args.out:
        _write(results, args)
    if any(submission.is_missing for submission in submissions):
        return FAILED
    return CLEAN if all(result.mark.status == "correct" for result in results) else FINDINGS


def _print(results: Sequence[Result], verbose: bool) -> None:
    from verify.cli.terminal import print_lines
    from verify.grading.gradebook import summary
    from verify.results.formats.text import Line, printable

    colours = {"correct": "proved", "incorrect": "refuted", "incomplete": "conditional"}
    is_sheet = len({result.exercise.id for result in results}) > 1
    is_class = len({result.student for result in results}) > 1
    lines: list[Line] = []
    for result in results:
        mark = result.mark
        place = printable(result.file or result.student)
        place += f":{mark.first_error_line}" if mark.first_error_line else ""
        place += f" [{result.exercise.id}]" * is_sheet
        status = mark.status, colours.get(mark.status, "unchecked")
        score = f", {result.points:g} of {result.exercise.points:g}"
        reason = f": {printable(mark.slip)}" if is_class and mark.slip and not verbose else ""
        lines.append([(place, "place"), (": ", ""), status, (score + reason, "")])
        if verbose or not is_class:
            lines += [[(f"  {printable(remark)}", "")] for remark in mark.remarks]
        if verbose and mark.report.steps:
            lines += [[(f"  {row}", "")] for row in mark.report.render(verbose=True).splitlines()]
    if is_class:
        lines += [[], *([(line, "")] for line in summary(results))]
    print_lines(lines)


def _check_folder(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise UsageError(f"{out} is a file, and --out takes a folder")
    if out.is_dir() and any(out.iterdir()) and not (out / GRADEBOOK).is_file():
        raise UsageError(f"{out} holds other files; give --out a new or empty folder")


def _save(path: Path, data: bytes) -> None:
    from verify.saving import write_atomically

    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, data)


def _write(results: Sequence[Result], args: argparse.Namespace) -> None:
    import verify.reports  # noqa: F401  (imported once, before the workers are forked)
    from verify.cli.terminal import progress
    from verify.grading.classes import by_student
    from verify.grading.gradebook import gradebook, summary
    from verify.workers import Lost, run_all

    book, new = args.out / GRADEBOOK, gradebook(results)
    if book.is_file() and book.read_bytes() != new:  # the teacher may have entered marks in it
        copies = (book.with_stem(f"gradebook-before-{number}") for number in range(1, 10**6))
        book.rename(next(copy for copy in copies if not copy.exists()))
    _save(book, new)
    _save(args.out / "summary.txt", "\n".join([*summary(results), ""]).encode())
    students = by_student(results)
    (args.out / "feedback").mkdir(exist_ok=True)
    pages = list(zip(_file_names(list(students)), students.values(), strict=True))
    write = partial(_write_feedback, args.out / "feedback", args.feedback)
    with progress(len(pages), "Writing feedback") as advance:
        outcomes = run_all(write, pages, jobs=args.jobs, seconds=300, advance=advance)
    failures = [
        f"{name}: {outcome.reason if isinstance(outcome, Lost) else outcome}"
        for (name, _), outcome in zip(pages, outcomes, strict=True)
        if outcome
    ]
    if failures:
        raise UsageError(f"{len(failures)} feedback files were not written, such as {failures[0]}")


def _file_names(students: list[str]) -> list[str]:
    """Safe on any system, and distinct even where case is not."""
    names: dict[str, str] = {}
    for student in students:
        base = name = re.sub(r"[^\w-]+", "-", student).strip("-")[:50] or "student"
        number = 1
        while name.lower() in names:
            number += 1
            name = f"{base}-{number}"
        names[name.lower()] = name
    return list(names.values())


def _write_feedback(folder: Path, suffix: str, page: tuple[str, list[Result]]) -> str:
    from verify.reports import ReportError, write_report
    from verify.results import Report

    name, results = page
    remarks, chains = [], []
    for result in results:
        title, mark = result.exercise.title, result.mark
        score = f"{title}: {mark.status}, {result.points:g} of {result.exercise.points:g}."
        remarks.append(" ".join((score, *mark.remarks)))
        chains += [replace(chain, title=title) for chain in mark.report.chains[:1]]
        chains += mark.report.chains[1:]
    try:
        heading = results[0].student
        write_report(
            Report(tuple(chains)), folder / f"{name}.{suffix}", heading=heading, remarks=remarks
        )
    except ReportError as error:
        return str(error)
    return ""
