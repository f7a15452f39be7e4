"""Which part of a refuted step to underline."""

from __future__ import annotations

from collections import Counter

from verify.terms import BINDERS, MOMENTS, Term, subterms


def differing(old: Term, new: Term) -> list[Term]:
    """The smallest parts of `new` that are not in `old`, in the order written."""
    old, part = stripped(old, new)
    if part.op == old.op == "rel":
        pairs = zip(old.args, part.args, strict=True)
        return [found for pair in pairs if pair[0] != pair[1] for found in differing(*pair)][-1:]
    return list(part.args) if part.op == old.op and part.op in ("add", "mul") else [part]


def stripped(old: Term, new: Term) -> tuple[Term, Term]:
    """Both, less the terms and factors that they share."""
    if (old.op, old.name) != (new.op, new.name) or old == new:
        return old, new
    if old.op in ("add", "mul"):
        dropped, added = _missing(old, new), _missing(new, old)
        if len(dropped) == len(added) == 1:
            return stripped(dropped[0], added[0])
        return old.with_args(dropped), new.with_args(added)
    changed = [pair for pair in zip(old.args, new.args, strict=False) if pair[0] != pair[1]]
    return stripped(*changed[0]) if len(changed) == 1 and old.op != "rel" else (old, new)


def drops_a_total(claim: Term) -> bool:
    """Whether the step only leaves out sums, integrals or moments, as cross terms are."""
    old, new = stripped(claim.args[0], claim.args[-1])
    if old.op != "add":
        return False
    kept = new if new.op == "add" else Term("add", (new,))
    dropped = _missing(old, kept)
    bodies = (p.args[0] for p in subterms(claim.args[0]) if p.op in ("sum", "integral", "expect"))
    is_in_a_total = any(set(old.args) <= set(body.args) for body in bodies if body.op == "add")
    # One that the right side still has is not known to be zero.
    left_over = set(subterms(claim.args[-1]))
    totals = (
        any(p.op in BINDERS | MOMENTS and p not in left_over for p in subterms(part))
        for part in dropped
    )
    return bool(dropped) and not _missing(kept, old) and (is_in_a_total or all(totals))


def only_drops_terms(claim: Term) -> bool:
    """As in a + b = a: the right side is some of the terms on the left, copied as they stand."""
    left, right = claim.args[0], claim.args[-1]
    kept = right if right.op == "add" else Term("add", (right,))
    if claim.name != "=" or left.op != "add" or _missing(kept, left):
        return False
    dropped = _missing(left, kept)
    pairs = ((a, b) for a in dropped for b in kept.args if a != b and a.free)
    return bool(dropped) and not any(_letters(a) == _letters(b) for a, b in pairs)


def _letters(term: Term) -> tuple[Term, ...]:
    """Its factors but for a sign and figures. Terms that agree in them were being collected."""
    if term.op == "neg":
        return _letters(term.args[0])
    if term.op == "div":
        return (*_letters(term.args[0]), *(x**-1 for x in _letters(term.args[1])))
    return tuple(x for x in (term.args if term.op == "mul" else (term,)) if x.op != "num")


def escaped_variables(claim: Term) -> set[str]:
    """Those that a sum or definite integral binds on the left, and that are free on the right."""
    if claim.op != "rel":
        return set()
    left, right = claim.args
    binders = (part for part in subterms(left) if part.op in ("sum", "prod", "integral"))
    listed = {part.args[0].name for part in subterms(right) if part.name == "in"}  # i = 1, …, n
    return {binder.args[1].name for binder in binders} & right.free - left.free - listed


def _missing(whole: Term, other: Term) -> list[Term]:
    spare = Counter(other.args)
    missing = []
    for part in whole.args:
        spare[part] -= 1
        if spare[part] < 0:
            missing.append(part)
    return missing
