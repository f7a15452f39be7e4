"""Fit the weights on real pages, test them on authors left out of the fit, and save them.

Each FOLDER holds the pages of one author. LABELS has a JSON object on each line for each real
mistake, with "book" (the folder's name), "file", "line", perhaps "cell", and "label": "real".
Every other counterexample on those pages counts as a false alarm.
"""

import argparse
import gc
import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from multiprocessing import Pool
from pathlib import Path

from benchmarks.documents import labels_in
from benchmarks.weights import regression
from benchmarks.weights.samples import OWN, Sample, of_a_file, of_the_examples
from verify.documents import find_files
from verify.documents.decision import scoring

_MARGIN = 3.0  # evidence is gathered this far below a warning, so that the fit sees both sides


def _widen() -> None:
    scoring.WARNING -= _MARGIN
    gc.set_threshold(300_000, 30)  # as the command does: terms are many, and hold no cycles


def collect(folders: Sequence[Path]) -> list[Sample]:
    jobs = [(folder, path) for folder in folders for path in find_files([folder])]
    with Pool(initializer=_widen, maxtasksperchild=8) as pool:
        own = pool.apply_async(_examples)
        return [each for found in pool.imap(of_a_file, jobs) for each in found] + own.get()


def _examples() -> list[Sample]:
    return list(of_the_examples())


def labelled(samples: Sequence[Sample], labels: Path) -> list[Sample]:
    real = {
        (book, Path(file).name, cell, line)
        for (book, file, cell, line), label in labels_in(labels).items()
        if label == "real"
    }
    return [
        replace(each, is_slip=True)
        if (each.author, Path(each.place[0]).name, *each.place[1:]) in real
        else each
        for each in samples
    ]


def summary(samples: Sequence[Sample], scores: Sequence[float]) -> str:
    lines = ["| Counterexamples | All | Findings | Warnings |", "|---|---|---|---|"]
    kinds = {
        "Real mistakes": lambda each: each.is_slip and not each.is_planted,
        "Planted slips": lambda each: each.is_planted,
        "False alarms": lambda each: not each.is_slip,
    }
    for name, is_one in kinds.items():
        pairs = zip(samples, scores, strict=True)
        found = [score for each, score in pairs if is_one(each) and each.author != OWN]
        findings = sum(score >= scoring.FINDING for score in found)
        warnings = sum(scoring.WARNING <= score < scoring.FINDING for score in found)
        lines.append(f"| {name} | {len(found)} | {findings} | {warnings} |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.weights", description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER")
    parser.add_argument("--labels", type=Path, required=True)
    parser.add_argument("--samples", type=Path, required=True, help="kept, to fit again from")
    args = parser.parse_args()
    if args.folders:
        args.samples.write_text(
            json.dumps([asdict(each) for each in collect(args.folders)]), "utf-8"
        )
    stored = [Sample(**each) for each in json.loads(args.samples.read_text("utf-8"))]
    samples = labelled(stored, args.labels)
    scoring.WEIGHTS.write_text(json.dumps(regression.fit(samples), indent=2) + "\n", "utf-8")
    print("With each author left out of the fit in turn:\n")
    print(summary(samples, regression.held_out_scores(samples)))


if __name__ == "__main__":
    main()
