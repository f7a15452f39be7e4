"""Dependence that only a name shows: u_1 is part of u, and u^{(k)} changes with k.

To the kernel each is a symbol of its own, and so a constant. Where that would matter, it is not
asked.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence, Set

from verify.engine.definitions import Unclear
from verify.sorts import is_capital, is_declaration, whole_names
from verify.terms import (
    BINDERS,
    MOMENTS,
    ONE,
    RUNNING_LETTERS,
    Term,
    contains,
    subterms,
    sym,
    unknowns,
)
from verify.terms.alphabet import letters_in_scripts
from verify.terms.text import to_text

_NAMED = ("sym", "index", "call")
_AXES = frozenset("xyz")  # as in v_x and σ_y, they label and do not count
_COUNTERS = frozenset("ijklnt")
_NUMBERED = re.compile(r"(.+?)[_^][{(\[]*[1-9][\d,]*[})\]]*")  # u_0 is mostly a starting value


def marked_with(letter: str, term: Term) -> list[Term]:
    """The parts that have the letter in their name, where nothing can be put in its place."""
    return [
        part
        for part in subterms(term)
        if part.op in _NAMED and letter in letters_in_scripts(part.name) - part.free
    ]


def hidden_letter(fact: Term, others: Sequence[Term]) -> str:
    """Why a general fact cannot be used elsewhere: y_k = u^{(k)} does not give y_j = u^{(k)}."""
    for pattern in (p for p in subterms(fact) if p.op in ("index", "call")):
        letters = {arg.name for arg in pattern.args if arg.op == "sym"} & fact.free
        for letter in sorted(letters if pattern.op == "index" else letters & RUNNING_LETTERS):
            hiding = _hiding(letter, pattern, fact)
            uses = (p for term in others for p in subterms(term) if p.name == pattern.name)
            if hiding and any(use != pattern for use in uses):
                return _unknown(hiding, sym(letter))
    return ""


def _hiding(letter: str, pattern: Term, fact: Term) -> Term | None:
    for part in marked_with(letter, fact):
        if letter not in _AXES or not part.name.rstrip("}").endswith(("_" + letter, "_{" + letter)):
            return part
    # In R(θ) = E[L], it is the distribution that depends on θ.
    sides = [side for side in fact.args if letter not in side.free and contains(side, *MOMENTS)]
    return sides[0] if sides and pattern in fact.args else None


def refuse_hidden(
    claim: Term, facts: Sequence[Term], with_sorts: Term, random: Sequence[Term]
) -> None:
    """Raises Unclear if such a name moves with a binder's variable or with a random variable."""
    if not contains(claim, *BINDERS, *MOMENTS):
        return
    arrays = {part.args[0].name for part in subterms(with_sorts) if part.op == "array"}
    arrays |= {f.args[0].name for f in facts if f.name == "in" and f.args[1].op == "matrices"}
    equations = [f.args for f in facts if f.name == "=" and f.args[0].op in _NAMED]
    for part in subterms(claim):
        if part.op in BINDERS:
            moved = part.args[2] if part.style == "element" else part.args[1]
            made = _made_of(moved.name, equations)
            found = [*_members(part.args[0], made, arrays), *_around(part, moved, made, arrays)]
            for hidden in found:
                raise Unclear(_unknown(hidden, moved))
        elif part.op in MOMENTS:
            for variable in random:
                made = _made_of(variable.name, equations)
                found = [*_members(part, made, arrays), *_entries(part, variable, arrays)]
                for hidden in (x for x in found if all(x.name != each.name for each in random)):
                    raise Unclear(_unknown(hidden, variable))


def powers_of_entries(claim: Term) -> Iterator[Term]:
    """A⁻¹ᵢⱼ and Aᵀᵢⱼ are read as if the indices came first, and may be entries of A⁻¹ and Aᵀ."""
    for part in subterms(claim):
        if part.op == "transpose" or (part.op == "pow" and part.args[1] in (-ONE, sym("T"))):
            entry = part.args[0]
            if entry.op == "index" and len(entry.args) == 2 and is_capital(entry.name):
                yield from [part] if entry.free else ()


def refuse_inverse_entries(claim: Term, facts: Sequence[Term]) -> None:
    """Raises Unclear for such a term off the diagonal of what is declared a matrix."""
    matrices = {f.args[0] for f in facts if is_declaration(f) and f.args[-1].op != "set"}
    for part in powers_of_entries(claim):
        if sym(part.args[0].name) in matrices and len(set(part.args[0].args)) == 2:
            raise Unclear(f"in {to_text(part)}, the indices may apply first or last")


def _made_of(name: str, equations: Sequence[Sequence[Term]]) -> list[Term]:
    """The left sides that are built on the name. x_k = 2k is not built on k, which only counts."""
    moving = {name}
    made: list[Term] = []
    left = [(x, unknowns(value) - _counters(x)) for x, value in equations]
    while more := [x for x, inside in left if x not in made and inside & moving]:
        made += more
        moving.update(x.name for x in more)
    return [x for x in made if x.name != name]


def _counters(head: Term) -> frozenset[str]:
    return letters_in_scripts(head.name) | (head.free if head.args else frozenset())


def _members(body: Term, made: Iterable[Term], arrays: Set[str]) -> Iterator[Term]:
    """Given u or u_k, the u_1 of the body; and given u_k, the whole u."""
    parts = [part for part in subterms(body) if part.op in ("sym", "index")]
    for head in made:
        is_general = bool(head.free) if head.op == "index" else _has_a_counter(head.name)
        if is_general or head.name in arrays:
            stem = re.split("[_^]", head.name)[0]
            yield from (part for part in parts if _numbered(part) == stem)
        if head.op == "index" and head.name in arrays and head.name in body.free:
            yield sym(head.name)


def _has_a_counter(name: str) -> bool:
    return not _COUNTERS.isdisjoint(letters_in_scripts(name))


def whole_of(part: Term) -> str:
    """The u of u_0, u_1 and u^{(1)}."""
    return part.name.removesuffix("_0") if part.name.endswith("_0") else _numbered(part)


def _numbered(part: Term) -> str:
    """The u of u_1, u_{12} and u^{(1)}."""
    if part.op == "index":
        return part.name if all(x.op == "num" and x.value > 0 for x in part.args) else ""
    found = _NUMBERED.fullmatch(part.name)
    return found[1] if found else ""


def _around(binder: Term, moved: Term, made: Sequence[Term], arrays: Set[str]) -> Iterator[Term]:
    """What moves with one entry, though the entry does not stand in it."""
    body = binder.args[0]
    if binder.style == "element":
        names = {head.name for head in made}
        yield from (part for part in subterms(body) if part.op in _NAMED and part.name in names)
        yield from marked_with(moved.name, body)
    stem, _, subscript = binder.args[1].name.partition("_")
    wholes = set(whole_names(stem, 2))
    # The vector x_1 may be another than x, but A_{12} is an entry or a block of A.
    is_apart = moved.name in arrays or binder.name == "nabla"
    if subscript and (not is_apart or re.fullmatch(r"\{\w,?\w\}", subscript)):
        yield from map(sym, sorted(wholes & body.free & set(arrays)))
    if binder.style == "partial" and moved.op == "sym" and _numbered(moved):
        own = {sym(name) for name in whole_names(stem, 1)}
        yield from (part for part in subterms(body) if part.op == "call" and own & set(part.args))


def _entries(moment: Term, variable: Term, arrays: Set[str]) -> Iterator[Term]:
    """The number x_k, of a random vector x."""
    if variable.op == "sym" and variable.name in arrays:
        names = (name for name in moment.free - arrays if name.startswith(f"{variable.name}_"))
        yield from (sym(name) for name in sorted(names) if _has_a_counter(name))


def _unknown(hidden: Term, moved: Term) -> str:
    return f"it is not known how {to_text(hidden)} depends on {to_text(moved)}"
