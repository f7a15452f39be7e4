"""Time whole processes, from a cold start and with their workers."""

import json
import os
import subprocess
import sys
import sysconfig
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
STEPCHECK = os.path.join(sysconfig.get_path("scripts"), "stepcheck")


@dataclass(frozen=True)
class Figure:
    what: str
    value: str
    target: str = ""


@dataclass(frozen=True)
class Run:
    wall: float
    cpu: float  # user and system, of all processes together
    memory_mb: float  # of the largest process
    status: int
    stdout: str

    @property
    def steps(self) -> list[dict[str, Any]]:
        return list(json.loads(self.stdout)["steps"])


def run_program(command: Sequence[str | Path], cwd: Path | None = None, given: str = "") -> Run:
    with TemporaryFile() as stdin, TemporaryFile() as stdout:
        stdin.write(given.encode())
        stdin.seek(0)
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=cwd, stdin=stdin, stdout=stdout)
        _, ending, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(ending)
        stdout.seek(0)
        printed = stdout.read().decode()
    memory = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Run(wall, usage.ru_utime + usage.ru_stime, memory, process.returncode, printed)


def run(*words: str | Path, cwd: Path | None = None) -> Run:
    """One `stepcheck` command. A failure must not pass for a fast time."""
    done = run_program([STEPCHECK, *words], cwd)
    if done.status not in (0, 1):
        raise RuntimeError(f"stepcheck {' '.join(map(str, words))} ended with {done.status}")
    return done


def median_run(*words: str | Path, cwd: Path | None = None, times: int = 3) -> Run:
    runs = [run(*words, cwd=cwd) for _ in range(times)]
    return sorted(runs, key=lambda each: each.wall)[times // 2]


@contextmanager
def folder_of(files: Mapping[str, str]) -> Iterator[Path]:
    """A scratch folder with these files, and with a cache of its own."""
    with TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text, "utf-8")
        os.environ["STEPCHECK_CACHE_DIR"] = os.path.join(folder, ".cache")
        yield Path(folder)


def cases(name: str) -> list[dict[str, Any]]:
    lines = (ROOT / "benchmarks" / "cases" / f"{name}.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.1f} s"
    return f"{seconds * 1000:.{0 if seconds >= 0.01 else 1}f} ms"
