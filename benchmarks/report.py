"""The Beta chapter in each format, from a cold start."""

import shutil
from collections.abc import Iterator

from benchmarks.measuring import Figure, duration, folder_of, median_run


def measure() -> Iterator[Figure]:
    formats = [("tex", "under 10 s"), ("html", "")]
    formats += [("pdf", "")] if shutil.which("pdflatex") else []
    with folder_of({}) as folder:
        for suffix, target in formats:
            done = median_run("report", "-o", f"beta.{suffix}", cwd=folder)
            yield Figure(
                f"The Beta chapter as `.{suffix}`, with certifying and figures",
                f"{duration(done.wall)} ({duration(done.cpu)} of CPU)",
                target,
            )
