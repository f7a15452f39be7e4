"""The folder that `grade --out` writes: the gradebook, a summary and each student's feedback."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module
from itertools import count
from pathlib import Path

from verify.cli.endings import UsageError
from verify.cli.terminal import progress
from verify.grading.classes import Result, by_student
from verify.grading.gradebook import gradebook, summary
from verify.results import Report
from verify.saving import discard_drafts, write_atomically
from verify.workers import Lost, run_all

GRADEBOOK = "gradebook.csv"
FEEDBACK_SECONDS = 300  # for one student; TeX may have fonts to make

Page = tuple[Path, list[Result]]


def check(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise UsageError(f"{out} is a file, and --out takes a folder")
    if out.is_dir() and any(out.iterdir()) and not (out / GRADEBOOK).is_file():
        raise UsageError(f"{out} holds other files; give --out a new or empty folder")


def write(out: Path, results: Sequence[Result], suffix: str, jobs: int | None) -> None:
    out.mkdir(parents=True, exist_ok=True)
    _write_gradebook(out / GRADEBOOK, gradebook(results))
    write_atomically(out / "summary.txt", "\n".join([*summary(results), ""]).encode())
    students = by_student(results)
    files = [out / "feedback" / f"{name}.{suffix}" for name in _file_names(list(students))]
    try:
        _write_feedback(list(zip(files, students.values(), strict=True)), jobs)
    finally:
        discard_drafts(out / "feedback")  # of workers that were killed


def _write_gradebook(book: Path, new: bytes) -> None:
    if book.is_file() and book.read_bytes() != new:  # the teacher may have entered marks in it
        copies = (book.with_stem(f"gradebook-before-{number}") for number in count(1))
        book.rename(next(copy for copy in copies if not copy.exists()))
    write_atomically(book, new)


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


def _write_feedback(pages: Sequence[Page], jobs: int | None) -> None:
    import_module("verify.reports")  # once here, rather than in every worker
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        progress(len(pages), "Writing feedback") as advance,
    ):
        write_page = partial(_write_page, scratch)
        faults = run_all(write_page, pages, jobs=jobs, seconds=FEEDBACK_SECONDS, advance=advance)
    failures = [
        f"{file.stem}: {fault.reason if isinstance(fault, Lost) else fault}"
        for (file, _), fault in zip(pages, faults, strict=True)
        if fault
    ]
    if failures:
        raise UsageError(f"{len(failures)} feedback files were not written, such as {failures[0]}")


def _write_page(scratch: str, page: Page) -> str:
    """In a worker. Returns what went wrong, or nothing."""
    from verify.reports import ReportError, write_report

    tempfile.tempdir = scratch  # which the parent removes, even if we are killed while TeX runs
    file, results = page
    remarks, chains = [], []
    for result in results:
        title, mark = result.exercise.title, result.mark
        score = f"{title}: {mark.status}, {result.points:g} of {result.exercise.points:g}."
        remarks.append(" ".join((score, *mark.remarks)))
        chains += [replace(chain, title=title) for chain in mark.report.chains[:1]]
        chains += mark.report.chains[1:]
    try:
        write_report(Report(tuple(chains)), file, heading=results[0].student, remarks=remarks)
    except ReportError as error:
        return str(error)
    return ""
