"""How long the smallest jobs take."""

import sys
from collections.abc import Iterator
from statistics import median

from benchmarks.measuring import Figure, duration, folder_of, median_run, run_program

TIMES = 15
STEP = r"$$\Gamma(a + 2) = (a + 1) a \Gamma(a)$$"


def measure() -> Iterator[Figure]:
    yield Figure("Python, doing nothing", _python("pass"))
    with folder_of({"step.md": STEP}) as folder:
        for what, words, target in [
            ("`stepcheck --help`", ["--help"], "under 60 ms"),
            ("A one-step file", ["check", "step.md", "--no-cache"], "under 200 ms"),
            ("A one-step file, from the cache", ["check", "step.md"], ""),
        ]:
            yield Figure(what, duration(median_run(*words, cwd=folder, times=TIMES).wall), target)
    yield Figure("`verify.check` of one step", _python(f"import verify; verify.check({STEP!r})"))


def _python(program: str) -> str:
    return duration(median(run_program([sys.executable, "-c", program]).wall for _ in range(TIMES)))
