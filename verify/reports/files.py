"""Saving a report, and the figures that go with it."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from verify.reports.errors import ReportError
from verify.saving import write_atomically


def save(folder: Path, files: Mapping[str, bytes]) -> None:
    """In the order given, each whole or not at all."""
    for name, content in files.items():
        path = folder / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, content)
        except OSError as error:
            raise ReportError(f"cannot write {path}: {error.strerror}") from error
