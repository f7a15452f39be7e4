"""A step that one small edit mends was meant to follow from what we know, so it is a slip.

Not so if the edit could be the undoing of a substitution that we missed, such as `μ = 0`.
"""

from __future__ import annotations

from collections.abc import Iterator

from verify.documents.page.names import Key, mentions, only_names
from verify.documents.tasks import Attempt
from verify.results import Fix
from verify.terms import BINDERS, MOMENTS, ORDERS, ZERO, Term, rel, subterms, unknowns

_INEQUALITIES = (*ORDERS, "!=")


def is_slip(attempt: Attempt, fix: Fix | None) -> bool:
    """Almost any edit can make an inequality true, so there only its direction counts."""
    claim = attempt.claim
    if fix and fix.old == claim and claim.name in ORDERS:
        is_link = attempt.before is not None and fix.new.name[0] != claim.name[0]
        return is_link and mentions(claim.args[0]) == mentions(claim.args[1])
    if fix is None or fix.new == ZERO or any(p.name in _INEQUALITIES for p in (claim, *claim.args)):
        return False
    at = int(claim.args[0] == fix.claim.args[0])
    written, mended, other = claim.args[at], fix.claim.args[at], claim.args[1 - at]
    # Nobody meant to write a = a, or to make a factor that both sides have vanish.
    is_as_written = not (attempt.sources or attempt.is_guess)
    if (mended == other and is_as_written) or (
        mended.op == "rel" and mended.args[0] == mended.args[1]
    ):
        return False
    shared = [x for x in written.args if x in other.args and written.op == other.op == "mul"]
    if any(part is fix.old for factor in shared for part in subterms(factor)):
        return False
    if fix.old.op == fix.new.op == "index" and fix.old.name == fix.new.name:
        return len(fix.old.args) != len(fix.new.args)  # Two terms of a sequence may be equal.
    if _totals(mended) < _totals(written):
        return False  # What the edit drops may be zero, or one.
    if _parts(written, "prob") != _parts(mended, "prob") and not _parts(other, "prob"):
        return False
    if only_names(mentions(written)) == only_names(mentions(mended)):
        # `f(-x) = f(x)` may be a property of f, though a change of sign would mend it.
        calls = [_parts(side, "call") for side in (written, mended, other)]
        return calls[0] <= calls[1] or calls[1] != calls[2]
    if _are_siblings(fix.old, fix.new) and fix.new in subterms(written):
        return True  # Nobody writes λ₀ and λ for one thing in the same line.
    if (
        fix.old.op != "sym"
        or fix.new.op != "sym"
        or _parts(written, "expect") != _parts(mended, "expect")
    ):
        return False
    # A substitution changes every occurrence of a letter.
    stays = fix.old.name in unknowns(mended) and fix.old.name in unknowns(other) and at == 1
    return stays or (fix.old.name.lower() == fix.new.name.lower() and fix.new.name in written.free)


def _are_siblings(old: Term, new: Term) -> bool:
    """Whether a bare letter has lost its subscript."""
    return old.op == "sym" and new.op in ("sym", "index") and new.name.split("_")[0] == old.name


def is_miscopied(attempt: Attempt, fix: Fix) -> bool:
    """A slip whose mending neither adds nor drops a value of an unknown function."""
    calls = [sum(p.op == "call" for p in subterms(each)) for each in (attempt.claim, fix.claim)]
    return calls[0] == calls[1] and is_slip(attempt, fix)


def bypassing(attempt: Attempt) -> Iterator[Term]:
    """The claims that skip one side of the step, if its neighbours have all that it mentions."""
    if attempt.claim.name == "=":
        left, right = attempt.claim.args
        for first, skipped, last in ((left, right, attempt.after), (attempt.before, left, right)):
            if first and last and mentions(skipped) <= _within(first) | _within(last):
                yield rel(first, "=", last)


def _within(side: Term) -> frozenset[Key]:
    """What it mentions, and the indices of its sums, which a line that loses its Σ leaves free."""
    return mentions(side) | {part.args[1].name for part in subterms(side) if part.op == "sum"}


def _totals(term: Term) -> int:
    return sum(part.op in BINDERS or part.op in MOMENTS for part in subterms(term))


def _parts(term: Term, op: str) -> set[Term]:
    return {part for part in subterms(term) if part.op == op}
