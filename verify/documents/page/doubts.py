"""Why a counterexample may only show that we missed something that the reader knows."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from verify.documents.difference import drops_a_total, stripped
from verify.documents.page.memory import Entry, Memory
from verify.documents.page.names import Key, mentions, only_names
from verify.results import Fact
from verify.terms import BINDERS, MOMENTS, Term, contains, has_a_constant, subterms, sym, unknowns
from verify.terms.alphabet import SLOT
from verify.terms.text import to_text

_GROUP_MEAN = re.compile(r"\\(?:bar|overline)\{(\\?\w+)\}(.*_i)?")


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
    opaque = [key for key in left ^ right if isinstance(key, Term)]
    opaque = [] if _is_written_out(opaque, claim) else opaque
    lapsed = [entry for entry in used if not entry.live]
    names = only_names(left ^ right)
    names -= _leaked(claim) | _constants_of_integration(claim) if names else set()
    if names and not opaque:
        appear = not only_names(left - right) and _are_misprints(names, claim, memory)
        if appear or _differentiates_the_wrong_letter(claim) or _solves_in_itself(claim):
            names = set()
    if names:
        tied = {name for fact in facts if fact.term.name == "=" for name in unknowns(fact.term)}
        plain = not (opaque or lapsed or _unsaid(claim, bool(used))) and names <= claim.free - tied
        return _unexplained(names), tuple(sorted(names)) if plain else ()
    if opaque:
        return f"it may rest on a property of {min(map(to_text, opaque))} that is not stated", ()
    if lapsed:
        return f"the definition on line {lapsed[0].fact.line} may no longer apply", ()
    changed = stripped(claim.args[0], claim.args[-1])
    old, new = (only_names(_under_laws(set(mentions(part)), laws)) for part in changed)
    if drops_a_total(claim):
        return "the term that is dropped may be zero for a reason not stated", ()
    defined = {entry.key for entry in used}
    hidden = {key for entry in used if entry.key in new for key in mentions(entry.value)}
    gone = old - new - defined - hidden
    totalled = any(name.endswith("_i") for name in gone)  # as Σ y_i becomes n
    if totalled or (old - new and new - old and defined.isdisjoint(old ^ new)):
        return _unexplained(old ^ new, "of the part that changes "), ()
    for name in sorted(only_names(left | right)):
        mean = _GROUP_MEAN.fullmatch(name)
        if mean and f"{mean[1]}_i" in left | right and (mean[2] or _has_partial_sum(claim)):
            return f"{_shown(name)} may be a mean of the {_shown(mean[1])}", ()
    return _unsaid(claim, bool(used)), ()


@lru_cache(maxsize=16)
def _unsaid(claim: Term, unfolded: bool) -> str:
    weighted = [_is_weighted(side) for side in claim.args]
    if any(weighted):
        old, new = (sum(map(_is_total, set(subterms(side)))) for side in claim.args[:2])
        if not all(weighted) or old > new or claim.name != "=":
            return "its weights may add up to one"
    for part in () if unfolded else subterms(claim):
        if part.op == "limit" and part.args[1].name not in part.args[0].free:
            return f"the limit may depend on {to_text(part.args[1])} in a way not shown"
    return ""


def _has_partial_sum(claim: Term) -> bool:
    return any(part.op == "sum" and part.args[3].op == "add" for part in subterms(claim))


def _unexplained(names: set[str], where: str = "") -> str:
    shown = ", ".join(_shown(name) for name in sorted(names)[:4])
    return f"only one side {where}has {shown}, which may stand for something that was not found"


def _shown(name: str) -> str:
    if SLOT in name:
        name = name.removesuffix("_i").replace(SLOT, "i")
    return to_text(sym(name.partition("|")[0]))


def _is_written_out(values: list[Term], claim: Term) -> bool:
    """Whether they differ only as f(x) in a sum over a few numbers does from f(0) and f(1)."""
    if not values or any(value.op != "call" for value in values):
        return False
    sums = (part for part in subterms(claim.args[0]) if part.op in ("sum", "sum_over"))
    few = {part.args[1].name for part in sums if not any(end.free for end in part.args[2:])}
    general = {value.name for value in values if value.free}
    return all(value.free <= few and value.name in general for value in values)


def _is_total(term: Term) -> bool:
    return term.op in BINDERS and term.args[0].op in ("call", "index") and _is_weighted(term)


def _is_weighted(term: Term) -> bool:
    """Whether each of its terms holds a sum or an integral of what look like probabilities."""
    if term.op in BINDERS and term.op != "derivative":
        return any(p.op in ("call", "index") and p.name[0] in "pqfgwP" for p in subterms(term))
    if term.op == "call":
        return term.name in ("p", "q") and not term.free
    return (all if term.op == "add" else any)(map(_is_weighted, term.args))


def _leaked(claim: Term) -> set[str]:
    """A variable of integration on the left that is left over in a limit on the right."""
    before, after = (
        [part for part in subterms(side) if part.op == "integral"] for side in claim.args[:2]
    )
    ends = {name for part in after for end in part.args[2:] for name in end.free}
    return {part.args[1].name for part in before} & ends - claim.args[0].free


def _constants_of_integration(claim: Term) -> set[str]:
    if not contains(claim, "antiderivative"):
        return set()
    return {side.args[-1].name for side in claim.args if has_a_constant(side)}


def _differentiates_the_wrong_letter(claim: Term) -> bool:
    """As in d/dz (aZ + b), when the other side has no Z."""
    one_sided = claim.args[0].free ^ claim.args[-1].free
    slopes = (part.args[:2] for part in subterms(claim) if part.op == "derivative")
    return any(
        by.name not in body.free and by.name.swapcase() in body.free & one_sided
        for body, by in slopes
    )


def _solves_in_itself(claim: Term) -> bool:
    """As in `y = x + c ⟹ x = x - c`."""
    if claim.op == "rel" or any(side.name != "=" for side in claim.args):
        return False
    (name, value), (unknown, solution) = (side.args for side in claim.args)
    solved = unknown.op == name.op == "sym" and unknown.name in solution.free & value.free
    return solved and solution.free == value.free


def _are_misprints(names: set[str], claim: Term, memory: Memory) -> bool:
    """Small letters that come from nowhere: nothing made way for them, and no words name them."""
    if not names <= set("abgpqrsuvw") - memory.introduced:
        return False
    bound = {part.args[1].name for part in subterms(claim) if part.op in BINDERS}
    indices = {name for part in subterms(claim) if part.op == "index" for name in part.free}
    kept = set(subterms(claim.args[0])) & set(subterms(claim.args[-1]))
    return names <= claim.free - bound - indices and len(kept) > 10


def _under_laws(side: set[Key], laws: dict[str, Term]) -> set[Key]:
    """The moments of a variable with a known distribution depend only on its parameters."""
    moments = {key for key in side if isinstance(key, Term) and key.op in MOMENTS}
    variables = {name for moment in moments for name in moment.free if name in laws}
    if len(variables) != 1 or laws[min(variables)].name == "uniform":  # It may be discrete.
        return side
    known = {moment for moment in moments if variables <= moment.free}
    return (side - known - variables) | unknowns(laws[min(variables)])
