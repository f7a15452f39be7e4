"""A step that one small edit mends was meant to follow from what we know, so it is a slip.

Not so if the edit could be the undoing of a substitution that we missed, such as `μ = 0`.
"""

from __future__ import annotations

from verify.results import Fix
from verify.terms import Term, subterms, unknowns


def is_slip(claim: Term, fix: Fix | None) -> bool:
    if fix is None:
        return False
    at = int(claim.args[0] == fix.claim.args[0])
    written, mended, other = claim.args[at], fix.claim.args[at], claim.args[1 - at]
    if unknowns(written) == unknowns(mended):
        return _arguments(written) <= _arguments(mended) or _arguments(mended) != _arguments(other)
    if fix.old.op != "sym" or fix.new.op != "sym":
        return False
    # A substitution changes every occurrence of a letter.
    stays = fix.old.name in unknowns(mended) and fix.old.name in unknowns(other) and at == 1
    return stays or (fix.old.name.lower() == fix.new.name.lower() and fix.new.name in written.free)


def _arguments(term: Term) -> set[Term]:
    """`f(-x) = f(x)` may be a property of f, though a change of sign would mend it."""
    return {part for part in subterms(term) if part.op == "call"}
