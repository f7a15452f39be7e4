"""Which part of a refuted step to underline."""

from __future__ import annotations

from collections import Counter

from verify.terms import Term


def differing(old: Term, new: Term) -> list[Term]:
    """The smallest parts of `new` that are not in `old`, in the order written."""
    if old == new:
        return []
    if old.op != new.op or old.name != new.name or not new.args:
        return [new]
    if new.op in ("add", "mul"):
        added, dropped = _missing(new, old), _missing(old, new)
        if len(added) == len(dropped) == 1:
            return differing(dropped[0], added[0])
        return added or [new]
    if len(old.args) != len(new.args):
        return [new]
    changed = [pair for pair in zip(old.args, new.args, strict=True) if pair[0] != pair[1]]
    return differing(*changed[0]) if len(changed) == 1 else [new]


def _missing(whole: Term, other: Term) -> list[Term]:
    spare = Counter(other.args)
    missing = []
    for part in whole.args:
        spare[part] -= 1
        if spare[part] < 0:
            missing.append(part)
    return missing
