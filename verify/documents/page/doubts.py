"""Why a counterexample may only show that we missed something that the reader knows."""

from __future__ import annotations

from collections.abc import Sequence

from verify.documents.difference import stripped
from verify.documents.page.memory import Entry, Memory
from verify.documents.page.names import Key, mentions, only_names
from verify.results import Fact
from verify.terms import BINDERS, MOMENTS, Term, subterms, sym, unknowns
from verify.terms.text import to_text


def doubt_about(
    claim: Term,
    sides: tuple[set[Key], set[Key]],
    used: Sequence[Entry],
    facts: Sequence[Fact],
    memory: Memory,
) -> tuple[str, tuple[str, ...]]:
    """The doubt, or "", and the symbols that cause it if it comes from nothing else.

    `sides` is what the two sides mention once the definitions in `used` are put in.
    """
    laws = {f.term.args[0].name: f.term.args[1] for f in facts if f.term.name == "~"}
    left, right = (_under_laws(side, laws) for side in sides)
    opaque = sorted(to_text(key) for key in left ^ right if isinstance(key, Term))
    names = only_names(left ^ right) - _leaked(claim)
    if not opaque and not only_names(left - right) and _are_misprints(names, claim, memory):
        names = set()
    if not opaque and _differentiates_the_wrong_letter(claim):
        names = set()
    lapsed = [entry for entry in used if not entry.live]
    if names:
        hidden = {name for fact in facts if fact.term.name == "=" for name in unknowns(fact.term)}
        plain = not (opaque or lapsed) and names <= claim.free - hidden
        return _unexplained(names), tuple(sorted(names)) if plain else ()
    if opaque:
        return f"it may rest on a property of {opaque[0]} that no formula states", ()
    if lapsed:
        return f"the definition on line {lapsed[0].fact.line} may no longer apply", ()
    old, new = (
        only_names(_under_laws(set(mentions(part)), laws))
        for part in stripped(claim.args[0], claim.args[-1])
    )
    if old - new and new - old and not any(entry.key in old ^ new for entry in used):
        return _unexplained(old ^ new, "of the part that changes "), ()
    weighted = [_is_weighted(side) for side in claim.args]
    sums = [{part for part in subterms(side) if _is_total(part)} for side in claim.args]
    lost = sums[0] - sums[-1] and len(sums[0]) > len(sums[-1])
    if any(weighted) and (not all(weighted) or lost or claim.name != "="):
        return "its weights may add up to one", ()
    for part in subterms(claim):
        if part.op == "limit" and part.args[1].name not in part.args[0].free and not used:
            return f"the limit may depend on {to_text(part.args[1])} in a way not shown", ()
    return "", ()


def _unexplained(names: set[str], where: str = "") -> str:
    shown = ", ".join(to_text(sym(name.partition("|")[0])) for name in sorted(names)[:4])
    return f"only one side {where}has {shown}, which may stand for something that was not found"


def _is_total(term: Term) -> bool:
    return term.op in BINDERS and term.args[0].op in ("call", "index") and _is_weighted(term)


def _is_weighted(term: Term) -> bool:
    """Whether each of its terms holds a sum or an integral of what look like probabilities."""
    if term.op in BINDERS and term.op != "derivative":
        return any(p.op in ("call", "index") and p.name[0] in "pqfgwP" for p in subterms(term))
    return (all if term.op == "add" else any)(map(_is_weighted, term.args))


def _leaked(claim: Term) -> set[str]:
    """A variable of integration on the left that is left over in a limit on the right."""
    before, after = (
        [part for part in subterms(side) if part.op == "integral"] for side in claim.args[:2]
    )
    ends = {name for part in after for end in part.args[2:] for name in end.free}
    return {part.args[1].name for part in before} & ends - claim.args[0].free


def _differentiates_the_wrong_letter(claim: Term) -> bool:
    """As in d/dz (aZ + b), when the other side has no Z."""
    one_sided = claim.args[0].free ^ claim.args[-1].free
    slopes = (part.args[:2] for part in subterms(claim) if part.op == "derivative")
    return any(
        by.name not in body.free and by.name.swapcase() in body.free & one_sided
        for body, by in slopes
    )


def _are_misprints(names: set[str], claim: Term, memory: Memory) -> bool:
    """Small letters that come from nowhere: nothing made way for them, and no words name them."""
    bound = {part.args[1].name for part in subterms(claim) if part.op in BINDERS}
    indices = {name for part in subterms(claim) if part.op == "index" for name in part.free}
    usual = names <= claim.free - bound - indices and all(name in "abgpqrsuvw" for name in names)
    kept = len(set(subterms(claim.args[0])) & set(subterms(claim.args[-1])))
    return usual and kept > 10 and names.isdisjoint(memory.introduced)


def _under_laws(side: set[Key], laws: dict[str, Term]) -> set[Key]:
    """The moments of a variable with a known distribution depend only on its parameters."""
    moments = {key for key in side if isinstance(key, Term) and key.op in MOMENTS}
    variables = {name for moment in moments for name in moment.free if name in laws}
    if len(variables) != 1 or laws[min(variables)].name == "uniform":  # It may be discrete.
        return side
    known = {moment for moment in moments if variables <= moment.free}
    return (side - known - variables) | unknowns(laws[min(variables)])
