"""Whole documents with no annotations: the library, written out as an author would write it."""

import random
import re
from collections import Counter
from collections.abc import Iterator

from benchmarks.measuring import Figure, duration, folder_of, median_run, run
from benchmarks.steps import CONFIRMED
from derivations import library
from verify import Chain
from verify.terms.latex import to_latex

JSON = ("--no-cache", "--format", "json")
MUTANTS = 150
SEEDS = (0, 1, 2)


def page_of(chain: Chain) -> str:
    lines = [f"## {chain.title}", ""]
    if chain.assumptions:
        lines += [f"Let {', '.join(f'${to_latex(fact)}$' for fact in chain.assumptions)}.", ""]
    displays: list[list[str]] = []
    last = None
    for claim in filter(None, (step.claim for step in chain.steps)):
        if claim.op != "rel" or claim.name != "=":
            displays.append([to_latex(claim)])
            last = None
            continue
        if claim.args[0] != last:
            displays.append([to_latex(claim.args[0])])
        last = claim.args[1]
        displays[-1].append(rf"&= {to_latex(last)} \\")
    for rows in displays:
        lines += ["Then", "$$", r"\begin{aligned}", *rows, r"\end{aligned}", "$$", ""]
    return "\n".join(lines)


def measure() -> Iterator[Figure]:
    chains = [each.certify() for each in library().values() if each.kind != "erratum"]
    chapter = "\n".join(page_of(c) for c in chains if (c.topic, c.kind) == ("beta", "derivation"))
    with folder_of({"beta.md": chapter}) as folder:
        done = median_run("check", "beta.md", *JSON, cwd=folder)
    yield Figure(
        f"The Beta chapter, {len(done.steps)} steps",
        f"{duration(done.cpu)} of CPU",
        "1 s for 160 steps",
    )

    pages = {f"{chain.name}.md": page_of(chain) for chain in chains}
    with folder_of(pages) as folder:
        done = run("check", ".", "--format", "json", cwd=folder)
        again = median_run("check", ".", cwd=folder)
    size = f"{len(pages)} pages, {len(done.steps)} steps"
    yield Figure(size, f"{duration(done.wall)}, {done.memory_mb:.0f} MB", "40 s")
    yield Figure("The same, from the cache", duration(again.wall))
    counts = Counter(step["verdict"] for step in done.steps)
    yield Figure("Their verdicts", ", ".join(f"{n} {verdict}" for verdict, n in counts.items()))
    yield Figure("False alarms", str(counts["refuted"]), "none")

    rows = sorted({(s["file"], s["line"]) for s in done.steps if s["verdict"] in CONFIRMED})
    caught = [_slips_caught(pages, rows, random.Random(seed)) for seed in SEEDS]
    yield Figure("Planted slips caught, on three seeds", ", ".join(caught), "90%")


def _slips_caught(pages: dict[str, str], rows: list[tuple[str, int]], rng: random.Random) -> str:
    """Each mutant is a page with one sign flipped or one digit raised. A few stay true."""
    mutants, planted = {}, set()
    for name, number in rng.sample(rows, len(rows)):
        lines = pages[name].split("\n")
        row = lines[number - 1]
        spots = list(re.finditer(r" [-+] |(?<![\d._])(?<!_\{)[1-8](?![\d.])", row))
        if row.startswith("&=") and spots and len(mutants) < MUTANTS:
            spot = rng.choice(spots)
            slip = (
                str(int(spot[0]) + 1) if spot[0].isdigit() else " - " if "+" in spot[0] else " + "
            )
            lines[number - 1] = row[: spot.start()] + slip + row[spot.end() :]
            mutants[f"{number}-{name}"] = "\n".join(lines)
            planted.add((f"{number}-{name}", number))
    with folder_of(mutants) as folder:
        steps = run("check", ".", *JSON, cwd=folder).steps
    refuted = {
        (step["file"], line)
        for step in steps
        if step["verdict"] == "refuted"
        for line in range(step["span"][0], step["span"][1] + 1)
    }
    return f"{len(planted & refuted)} of {len(planted)}"
