"""The same steps for stepcheck, Maxima and SymPy, each as one process from a cold start."""

import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from statistics import median

from benchmarks.measuring import ROOT, Figure, Run, cases, duration, folder_of, run, run_program
from benchmarks.steps import Case, page_of, tally, weakest

ROUNDS = 5
SETUP = ROOT / "benchmarks" / "peers" / "setup.mac"


def measure() -> Iterator[Figure]:
    steps = cases("race")
    has_maxima = shutil.which("maxima") is not None
    ours, maxima = [], []
    with folder_of({f"{n}.md": page_of(case) for n, case in enumerate(steps)}) as folder:
        for _ in range(ROUNDS):  # in turns, so that both meet the same machine
            options = "--strict", "--no-cache", "--jobs", "1", "--format", "json"
            ours.append(run("check", ".", *options, cwd=folder))
            if has_maxima:
                maxima.append(run_program(["maxima", "--very-quiet"], given=_for_maxima(steps)))
    found = ours[0].steps
    verdicts = [
        weakest(step["verdict"] for step in found if step["file"] == f"{n}.md")
        for n in range(len(steps))
    ]
    counts, cpu = tally(steps, verdicts), median(each.cpu for each in ours)
    true, false = counts[True], counts[False]
    yield Figure(
        "stepcheck",
        f"{duration(cpu)} of CPU; proves {true['proved']} of {true.total()} true steps, "
        f"refutes {false['refuted']} of {false.total()} false ones",
        "all right",
    )
    if has_maxima:
        yield _peer("Maxima", steps, maxima)
        ratio = median(theirs.cpu / own.cpu for theirs, own in zip(maxima, ours, strict=True))
        yield Figure("Maxima's time over ours", f"{ratio:.1f}", "3; the goal is 10")
    else:
        yield Figure("Maxima", "not measured: install maxima and maxima-share")
    sympy = run_program([sys.executable, "-m", "benchmarks.peers.with_sympy"], ROOT)
    yield _peer("SymPy", steps, [sympy])
    yield Figure("SymPy's time over ours", f"{sympy.cpu / cpu:.0f}")


def _for_maxima(steps: Sequence[Case]) -> str:
    lines = [SETUP.read_text("utf-8")]
    for case in steps:
        line = f"answer({case['maxima']})$"
        if whole := case["maxima_integer"]:
            line = f"counting({whole})$ {line} no_longer_counting({whole})$"
        lines.append(line)
    return "\n".join(lines)


def _peer(name: str, steps: Sequence[Case], runs: Sequence[Run]) -> Figure:
    counts = tally(steps, re.findall(r"(?m)^answer (\w+)", runs[0].stdout))
    true, false = counts[True], counts[False]
    return Figure(
        name,
        f"{duration(median(each.cpu for each in runs))} of CPU; confirms {true['equal']} of "
        f"{true.total()} true steps, and accepts {false['equal']} false ones",
    )
