"""How the runs of one formula belong together."""

from __future__ import annotations

from verify.documents.rows.run import Run
from verify.terms import Term, node

_MOST_SHARED = 8


def qualified(runs: list[Run]) -> list[tuple[Run, list[Run]]]:
    """Each run with those that qualify it. The last row's qualifiers serve rows that have none."""
    found: list[tuple[Run, list[Run]]] = []
    for run in runs:
        if found and _qualifies(run, found[-1][0]):
            if run.links:
                found[-1][1].append(run)
        else:
            found.append((run, []))
    return [(run, own or found[-1][1][:_MOST_SHARED]) for run, own in found]


def _qualifies(run: Run, main: Run) -> bool:
    if run.joint != "beside":
        return run.joint == "qualifier"
    signs = {link.sign for link in run.links}
    restricts = run.listed or not signs & {"=", "~", "approx"}
    return restricts and not run.words and any(link.sign == "=" for link in main.links)


def statements(runs: list[Run]) -> list[list[Run]]:
    """Runs joined by "and", "or" or a comma are one statement."""
    groups: list[list[Run]] = []
    for run, _ in qualified(runs):
        if groups and run.joint in ("beside", "or"):
            groups[-1].append(run)
        else:
            groups.append([run])
    return groups


def joined(parts: list[Term | None], runs: list[Run]) -> Term | None:
    """What the runs say together, given what each says."""
    read = [part for part in parts if part]
    if not read or len(read) < len(parts):
        return None
    either = any(run.joint == "or" for run in runs[1:])
    return read[0] if len(read) == 1 else node("or" if either else "and", *read)


def implication(arrow: str, before: Term, after: Term) -> Term:
    return node("implies", after, before) if arrow == "implied" else node(arrow, before, after)
