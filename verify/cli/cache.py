"""Reports of unchanged documents, kept in the user's own cache folder and never in a project.

A document has one entry for each set of options, and a new version overwrites it. The entry opens
with a seal over its contents and over all that can change a verdict, so one that is stale or
damaged is simply a miss. Entries are replaced whole, so any number of runs can share the folder.
"""

from __future__ import annotations

import os
import sys
import time
import zlib
from contextlib import suppress
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

import verify
from verify.cli.gathering import Input
from verify.results import Report
from verify.results.storing import dump_report, load_report
from verify.saving import write_atomically

KEEP_DAYS = 30
_LIBRARIES = {"flint": "python_flint", "mpmath": "mpmath", "sympy": "sympy"}


class Cache:
    def __init__(self) -> None:
        self.folder = _folder()
        self.program = _program()

    def get(self, each: Input) -> Report | None:
        with suppress(OSError, ValueError, zlib.error):
            entry = self._path(each).read_bytes()
            if entry[:32] == self._seal(each, entry[32:]):
                return load_report(zlib.decompress(entry[32:]))
        return None

    def put(self, each: Input, report: Report) -> None:
        unread = any(problem.unreadable for problem in report.problems)
        if unread or not each.document.digest or any(s.judgement.timed_out for s in report.steps):
            return
        with suppress(OSError, RecursionError):  # a cache is never worth a failure
            data = zlib.compress(dump_report(report), 1)
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            sealed = self._seal(each, data) + data
            write_atomically(self._path(each), sealed)

    def tidy(self) -> None:
        """At most once a day, remove the entries that are old."""
        marker, day = self.folder / "tidied", 24 * 3600
        with suppress(OSError):
            if marker.exists() and marker.stat().st_mtime > time.time() - day:
                return
            marker.touch()
            for entry in self.folder.glob("*.stepcheck"):
                if entry.stat().st_mtime < time.time() - KEEP_DAYS * day:
                    entry.unlink()

    def _path(self, each: Input) -> Path:
        return self.folder / f"{sha256(_slot(each)).hexdigest()[:32]}.stepcheck"

    def _seal(self, each: Input, data: bytes) -> bytes:
        versions = f"{self.program} {each.document.digest}"
        return sha256(versions.encode() + _slot(each) + data).digest()


def _slot(each: Input) -> bytes:
    file, settings = each.document.file, each.settings
    return ascii((os.path.abspath(file), file, settings.strict, settings.assume)).encode()


def _folder() -> Path:
    if chosen := os.environ.get("STEPCHECK_CACHE_DIR"):
        return Path(chosen)
    usual = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME", "")
    return Path(usual if os.path.isabs(usual) else os.path.expanduser("~/.cache"), "stepcheck")


def _program() -> str:
    """Our source stands for our version, since two installs from git share a version number."""
    digest = sha256(sys.version.encode())
    for folder, subfolders, names in os.walk(os.path.dirname(verify.__file__)):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
        for name in sorted(name for name in names if name.endswith(".py")):
            with open(os.path.join(folder, name), "rb", buffering=0) as source:
                digest.update(source.read())
    # The folder's name holds the version; importlib.metadata would take 30 ms to tell it.
    for module, distribution in _LIBRARIES.items():
        if (spec := find_spec(module)) and spec.origin:
            for record in sorted(Path(spec.origin).parents[1].glob(f"{distribution}-*-info")):
                digest.update(record.name.encode())
    return digest.hexdigest()
