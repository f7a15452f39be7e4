"""Certifying the bundled derivations, and fitting with the estimators that they certify."""

import random
import time
from collections import Counter
from collections.abc import Iterator
from statistics import median
from typing import Any
from unittest.mock import patch

from benchmarks.measuring import Figure, duration, folder_of, median_run


def measure() -> Iterator[Figure]:
    whole = median_run("certify", "--format", "json")
    counts = Counter("errata" if step["erratum"] else step["verdict"] for step in whole.steps)
    yield Figure("Steps", ", ".join(f"{count} {verdict}" for verdict, count in counts.items()))
    failing = sum(step["finding"] is not None for step in whole.steps)
    yield Figure("Steps that fail", str(failing), "none")
    yield Figure("`stepcheck certify`", f"{duration(whole.cpu)} of CPU", "under 4 s")
    beta = median_run("certify", "beta")
    yield Figure("`stepcheck certify beta`", f"{duration(beta.cpu)} of CPU")

    rng = random.Random(0)
    sample = "\n".join(f"{rng.betavariate(2, 5):.9f}" for _ in range(10**6))
    with folder_of({"sample.txt": sample}) as folder:
        fit = median_run("fit", "sample.txt", cwd=folder)
    yield Figure("`stepcheck fit` of a million values", duration(fit.wall), "under 3 s")

    times = _proof_times()
    yield Figure("Proving a step, median", duration(median(times)), "under 2 ms")
    yield Figure("Proving a step, longest", duration(max(times)))


def _proof_times() -> list[float]:
    """CPU in the kernel for each step that reaches it, without the cross-check."""
    from derivations import library
    from verify.proof import prove

    times = []

    def timed(*arguments: Any) -> Any:
        start = time.process_time()
        result = prove(*arguments)
        times[-1] += time.process_time() - start
        return result

    with patch("verify.engine.judging.prove", timed):
        for derivation in library().values():
            for index in range(len(derivation)):
                times.append(0.0)
                derivation.certify_step(index)
    return [spent for spent in times if spent]
