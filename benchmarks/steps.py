"""Near-twins, true and false, that defeat careless checkers: the verdicts and the time of each."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import median
from typing import Any

import verify
from benchmarks.measuring import Figure, cases, duration

Case = dict[str, Any]
CONFIRMED = ("proved", "conditional", "numeric")


def page_of(case: Case) -> str:
    directives = [f"<!-- stepcheck: assume {fact} -->" for fact in case["assume"]]
    return "\n".join([*directives, "", "$$", case["math"], "$$", ""])


def weakest(verdicts: Iterable[str]) -> str:
    """A case with several steps is as good as the worst of them."""
    present = set(verdicts)
    order = ("refuted", "unchecked", "numeric", "conditional", "proved")
    return next((verdict for verdict in order if verdict in present), "unchecked")


def tally(labelled: Sequence[Case], verdicts: Sequence[str]) -> dict[bool, Counter[str]]:
    counts: dict[bool, Counter[str]] = defaultdict(Counter)
    for case, verdict in zip(labelled, verdicts, strict=True):
        counts[case["holds"]][verdict] += 1
    return counts


def measure() -> Iterator[Figure]:
    traps = cases("traps")
    verify.check("$w + w = 2w$")  # start-up is measured elsewhere
    verdicts, times = [], []
    for case in traps:
        start = time.process_time()
        report = verify.check(page_of(case), strict=True)
        times.append(time.process_time() - start)
        verdicts.append(weakest(step.verdict for step in report.steps))
    counts = tally(traps, verdicts)
    true, false = counts[True], counts[False]
    confirmed = sum(true[verdict] for verdict in CONFIRMED)
    yield Figure("False steps proved", f"{false['proved']} of {false.total()}", "none")
    yield Figure("True steps refuted", f"{true['refuted']} of {true.total()}", "none")
    yield Figure("True steps proved", f"{true['proved']} of {true.total()}", "85%")
    yield Figure("True steps confirmed", f"{confirmed} of {true.total()}", "97%")
    yield Figure("False steps refuted", f"{false['refuted']} of {false.total()}", "95%")
    yield Figure("CPU for a case, median", duration(median(times)), "under 10 ms")
    yield Figure("CPU for a case, longest", duration(max(times)), "under 2 s")
