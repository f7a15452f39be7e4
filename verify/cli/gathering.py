"""From the paths on the command line to documents, each with the settings that apply to it."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from verify.cli.endings import UsageError
from verify.cli.options import STDIN
from verify.documents import Document, decode, find_files, load, parse
from verify.documents.files.loading import MAX_BYTES
from verify.results import Problem
from verify.settings import Settings, SettingsError, settings_for
from verify.workers import Lost, attempt


class Input:
    def __init__(self, document: Document, settings: Settings) -> None:
        self.document = document
        self.settings = settings


def gather(paths: Sequence[str], args: argparse.Namespace) -> list[Input]:
    @cache
    def settings_in(folder: Path) -> Settings:
        try:
            found = settings_for(folder)
        except SettingsError as error:
            raise UsageError(error) from error
        strict = found.strict if args.strict is None else args.strict
        return replace(found, strict=strict, assume=(*found.assume, *args.assume))

    @cache
    def root_of(folder: Path) -> Path | None:
        return _project_root(folder, settings_in(folder), folders)

    if "" in paths:
        raise UsageError("a path is empty; write . for this folder")
    folders = [path for path in paths if path != STDIN and os.path.isdir(path)]
    inputs = (
        [Input(_standard_input(args.stdin_name), settings_in(Path()))] if STDIN in paths else []
    )
    files = find_files(path for path in paths if path != STDIN)
    for file in files:
        settings = settings_in(file.parent)
        if not settings.excludes(file):
            inputs.append(Input(_load(file, root_of(file.parent)), settings))
    if not inputs:
        why = "[tool.stepcheck] excludes all of this" if files else "no documents are in here"
        return [Input(Document(paths[0], problems=(Problem(paths[0], why),)), Settings())]
    return _without_included(inputs)


def _load(file: Path, root: Path | None) -> Document:
    document = attempt(partial(load, root=root), file)
    if isinstance(document, Lost):
        return Document(str(file), problems=(document.problem(str(file)),))
    return document


def _standard_input(name: str) -> Document:
    if sys.stdin is None:
        raise UsageError("standard input is closed")
    data = sys.stdin.buffer.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise UsageError(f"standard input is past the limit of {MAX_BYTES // 10**6} MB")
    return parse(decode(data), name)


def _project_root(folder: Path, settings: Settings, named: Sequence[str]) -> Path | None:
    """How far an `\\input` may reach: the folder with our settings, else the repository, else the
    folder that was named."""
    folder = Path(os.path.abspath(folder))
    places = [folder, *folder.parents]
    home = os.path.expanduser("~")  # which some keep under git
    roots = [
        *([settings.file.parent] if settings.file else []),
        *(place for place in places if os.path.exists(place / ".git") and str(place) != home),
        *(place for place in reversed(places) if str(place) in map(os.path.abspath, named)),
    ]
    if not roots:
        return None
    # Included files are shown by their path from the root, so keep that short.
    return Path(os.path.relpath(roots[0])) if roots[0].drive == Path.cwd().drive else roots[0]


def _without_included(inputs: list[Input]) -> list[Input]:
    """A chapter is checked as part of its book, where it has its macros and earlier results."""
    covered: set[Path] = set()
    kept = set()
    # A document includes more than any that it includes. Of a loop, this keeps one.
    for index in sorted(range(len(inputs)), key=lambda i: -len(inputs[i].document.included)):
        document = inputs[index].document
        if not covered or Path(os.path.realpath(document.file)) not in covered:
            kept.add(index)
            covered.update(document.included)
    return [inputs[index] for index in sorted(kept)]
