"""A result arranged for reading. Every format is a template over this."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from verify.reports.entries import Entry, entry
from verify.reports.figures import Figure, figures_for
from verify.reports.prose import Prose, prose
from verify.reports.summary import Summary, summarise
from verify.results import Chain, Report, Verdict
from verify.results.wording import counted

_KINDS = {"derivation": "Derivations", "erratum": "Errata", "exercise": "Exercises"}
_ENOUGH_FOR_CONTENTS = 8


@dataclass(frozen=True)
class Section:
    number: int
    title: str
    entries: Sequence[Entry]


@dataclass(frozen=True)
class Outline:
    title: str
    subtitle: str
    remarks: Sequence[Prose]
    summary: Summary
    sections: Sequence[Section]

    @property
    def entries(self) -> list[Entry]:
        return [entry for section in self.sections for entry in section.entries]

    @property
    def figures(self) -> list[Figure]:
        return [figure for entry in self.entries for figure in entry.figures]

    @property
    def has_contents(self) -> bool:
        return sum(bool(entry.title) for entry in self.entries) >= _ENOUGH_FOR_CONTENTS


def outline(report: Report, *, heading: str, remarks: Sequence[str], solutions: bool) -> Outline:
    named = {chain.name: chain for chain in report.chains if chain.name}
    sections, errata, printed = [], [], []
    figure_count = 0
    for number, (title, chains) in enumerate(grouped(report.chains).items(), 1):
        entries = []
        for position, chain in enumerate(chains, 1):
            worked = solutions or chain.kind != "exercise"
            correction = named.get(chain.corrects)
            made = entry(chain, f"{number}.{position}", correction=correction, worked=worked)
            entries.append(made)
            if chain.kind == "erratum":
                errata.append(made)
            if worked:
                printed.append(chain)
                made.figures = figures_for(chain, first=figure_count + 1)
                figure_count += len(made.figures)
        sections.append(Section(number, title, entries))
    shown = replace(report, chains=tuple(printed))
    return Outline(
        heading or _title(report.chains),
        _subtitle(len(shown.steps)),
        [prose(remark) for remark in remarks],
        summarise(shown, errata),
        sections,
    )


def grouped(chains: Sequence[Chain]) -> dict[str, list[Chain]]:
    """Displays by their file; other chains by topic, and within a topic by kind."""
    topics = list(dict.fromkeys(chain.topic for chain in chains if chain.kind in _KINDS))
    groups: dict[str, list[Chain]] = defaultdict(list)
    for topic in topics:
        for kind, name in _KINDS.items():
            title = (
                f"{topic[0].upper()}{topic[1:]}: {name.lower()}"
                if topic and len(topics) > 1
                else name
            )
            groups[title] += [c for c in chains if (c.topic, c.kind) == (topic, kind)]
    displays = (chain for chain in chains if chain.kind not in _KINDS and chain.steps)
    for (file, *_, only_given), run in groupby(displays, _neighbourhood):
        alike = list(run)
        # The many small definitions in a text's prose are listed together.
        steps = tuple(step for chain in alike for step in chain.steps)
        groups[file] += [replace(alike[0], steps=steps)] if only_given else alike
    return {title: group for title, group in groups.items() if group}


def _neighbourhood(display: Chain) -> tuple[str, int | None, str, bool]:
    only_given = all(step.verdict is Verdict.GIVEN for step in display.steps)
    return display.steps[0].file, display.steps[0].cell, display.title, only_given


def _title(chains: Sequence[Chain]) -> str:
    return "Derivations" if any(chain.kind in _KINDS for chain in chains) else "Proofreading report"


def _subtitle(steps: int) -> str:
    if not steps:
        return "No steps to check"
    return f"{counted(steps, 'step')}, with the verdicts of stepcheck"
