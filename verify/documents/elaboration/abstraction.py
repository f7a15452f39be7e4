"""A part that both sides only carry along can be taken for a letter, whatever is inside it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.documents.elaboration.symbols import SymbolTable
from verify.documents.readings import Reading
from verify.results import Fact
from verify.sorts import is_bold
from verify.terms import (
    BINDERS,
    MOMENTS,
    Term,
    contains,
    node,
    rel,
    subterms,
    sym,
    unknowns,
)
from verify.terms.probability.densities import as_densities

_ARITHMETIC = ("rel", "add", "neg", "mul", "div", "pow", "fn")
_NUMBERS = ("norm", "inner", "trace", "determinant", "prob")  # whatever their arguments are
_TOTALS = ("sum", "prod", "integral", "limit")
_FOR_LETTERS = "taking the parts that both sides share for letters"


def abstracted(readings: Sequence[Reading], table: SymbolTable) -> list[Reading]:
    """Under the fewest facts, and under those of the principal reading."""
    plain = readings[0]
    if plain.claim.op != "rel" or plain.claim.name != "=":
        return []
    principal = [r for r in readings if r.clues is not None and r.claim == plain.claim]
    outer = (_by_letters(reading, table) for reading in dict.fromkeys([plain, *principal[:1]]))
    return list(dict.fromkeys(filter(None, (*outer, _by_functions(plain, table)))))


def _by_letters(reading: Reading, table: SymbolTable) -> Reading | None:
    claim = reading.claim
    left, right = (list(_operands(side)) for side in claim.args)
    shared = [part for part in dict.fromkeys(left) if part in right and _is_a_number(part, table)]
    if not shared or claim.args[0] in shared:
        return None
    letters = {part: sym(_letter(at)) for at, part in enumerate(shared, 1)}

    def with_letters(term: Term) -> Term:
        if term.op not in _ARITHMETIC:
            return letters.get(term, term)
        return term.with_args(map(with_letters, term.args))

    may_diverge = any(contains(part, *BINDERS - {"derivative"}) for part in shared)
    proviso = "the parts that both sides share are finite" * may_diverge
    abstract = Reading(with_letters(claim), reading.facts, note=_FOR_LETTERS, proviso=proviso)
    return abstract.provided(reading.proviso)


def _letter(number: int) -> str:
    return rf"\square_{{{number}}}"


def _operands(term: Term) -> Iterator[Term]:
    if term.op in _ARITHMETIC:
        for arg in term.args:
            yield from _operands(arg)
    elif term.op in (*BINDERS, *MOMENTS, *_NUMBERS, "call"):
        yield term


def _by_functions(reading: Reading, table: SymbolTable) -> Reading | None:
    """Under Σ, ∏, ∫ or lim, a norm or a density is some function of the letters bound there."""
    claim = reading.claim
    left, right = (dict(_inner_operands(side, frozenset(), table)) for side in claim.args)
    shared = [part for part in left if right.get(part) == left[part]]
    if not any(left[part] for part in shared):
        return None
    calls = {part: _called(_letter(at), left[part], claim) for at, part in enumerate(shared, 1)}

    def with_calls(term: Term, bound: frozenset[str]) -> Term:
        if term in calls and _moving(term, bound, table) == left[term]:
            return calls[term]
        if term.op in _TOTALS:
            body = with_calls(term.args[0], bound | {term.args[1].name})
            return term.with_args([body, *term.args[1:]])
        is_open = term.op in _ARITHMETIC
        return term.with_args(with_calls(arg, bound) for arg in term.args) if is_open else term

    abstract = with_calls(claim, frozenset())
    if any(map(is_bold, unknowns(abstract))):
        return None
    has_logs = any(part.name == "log" for part in subterms(abstract))
    densities = [part for part in shared if has_logs and as_densities(part).op == "density"]
    signs = (Fact(rel(calls[part], ">", 0), origin="it is a density") for part in densities)
    proviso = "the densities are positive" * bool(densities)
    facts = (*reading.facts, *signs)
    return Reading(abstract, facts, note=_FOR_LETTERS, proviso=proviso).provided(reading.proviso)


def _called(name: str, letters: frozenset[str], claim: Term) -> Term:
    counts = {p.args[1].name for p in subterms(claim) if p.op in ("sum", "prod")}
    op = "index" if letters <= counts else "call"
    return node(op, *map(sym, sorted(letters)), name=name) if letters else sym(name)


def _inner_operands(
    term: Term, bound: frozenset[str], table: SymbolTable
) -> Iterator[tuple[Term, frozenset[str]]]:
    """The numbers that are more than arithmetic, each with the bound letters that move it."""
    if term.op in _TOTALS:
        yield from _inner_operands(term.args[0], bound | {term.args[1].name}, table)
    elif term.op in _ARITHMETIC:
        for arg in term.args:
            yield from _inner_operands(arg, bound, table)
    elif term.op in (*BINDERS, *MOMENTS, *_NUMBERS, "call") and _is_a_number(term, table):
        if term.op != "call" or "|" in term.name or any(map(is_bold, unknowns(term))):
            yield term, _moving(term, bound, table)


def _moving(part: Term, bound: frozenset[str], table: SymbolTable) -> frozenset[str]:
    """A letter that the page defines may hide any of them."""
    is_plain = not any(table.definitions.get(name) for name in part.free - bound)
    return bound & part.free if is_plain else bound


def _is_a_number(part: Term, table: SymbolTable) -> bool:
    if part.op in _NUMBERS or (part.op == "extremum" and "arg" not in part.name):
        return True
    if contains(part, "antiderivative", "matrix", "transpose", "adjoint"):
        return False
    is_a_value = part.op == "call" and len(part.name.partition("|")[0]) == 1 and part.name.islower()
    names = {part.name} if is_a_value else unknowns(part)
    sorts = (binding.fact.term for name in names for binding in table.conditions.get(name, ()))
    is_other = any(p.op in ("opaque", "matrices", "vectors") for s in sorts for p in subterms(s))
    return not is_other and not any(map(is_bold, names))
