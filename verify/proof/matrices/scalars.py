"""Normal forms as claims about numbers, with a symbol for each trace and determinant."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection

from verify.proof.matrices.indices import OUTCOMES
from verify.proof.matrices.polynomials import Monomial, Polynomial, to_term
from verify.proof.matrices.showing import shown
from verify.proof.reduction import slot
from verify.terms import BINDERS, Term, node, substitute, subterms, sym
from verify.terms.matrices import has_matrices

_KNOWN = frozenset({"add", "neg", "mul", "div", "pow", "fn", "det", "rel", "and", "or", "cases"})
_KNOWN |= {"sum", "prod", "sum_over", "derivative", "integral", "interval", "finite_set"}


def coefficients(polynomial: Polynomial) -> list[Term]:
    """Numbers that all vanish only if it does: one for each word, at each value of its indices."""
    groups: dict[Monomial, Polynomial] = defaultdict(dict)
    for monomial, coefficient in polynomial.items():
        word = Monomial(monomial.word)
        outer = tuple(x for x in monomial.indices if x.name in word.free)
        inner = tuple(x for x in monomial.indices if x not in outer)
        groups[word._replace(indices=outer)][Monomial((), monomial.scalars, inner)] = coefficient
    return [to_term(group) for group in groups.values()]


class Symbols:
    def __init__(self) -> None:
        self.meanings: dict[str, Term] = {}
        self.of_numbers: dict[Term, Term] = {}  # for each number that was given a symbol
        self._names: dict[Term, str] = {}

    def of(self, term: Term, moving: Collection[str] = ()) -> Term:
        """`moving` are the bound variables that need not be whole numbers."""
        if not term.args or (term.op == "index" and not has_matrices(term)):
            return term
        is_known = term.op in _KNOWN or (term.op == "call" and not has_matrices(term))
        if not is_known or term.args[2:] == OUTCOMES:
            return self._symbol(term, moving)
        if term.op not in BINDERS:
            return term.with_args(self.of(arg, moving) for arg in term.args)
        body, variable, *rest = term.args
        body = self.of(body, {*moving, variable.name})
        return term.with_args([body, variable, *(self.of(arg, moving) for arg in rest)])

    def _symbol(self, term: Term, moving: Collection[str]) -> Term:
        """It has as arguments the bound variables and the indices that the term depends on."""
        parts = list(subterms(term))
        whole = frozenset().union(*(part.free for part in parts if part.op == "index"))
        names = (part.name for part in parts if part.op == "sym" and part.name in term.free)
        slots = [name for name in dict.fromkeys(names) if name in whole or name in moving]
        pattern = substitute(term, {name: slot(at) for at, name in enumerate(slots)})
        name = self._names.setdefault(pattern, f"${len(self._names)}")
        op = "sym" if not slots else "index" if whole.issuperset(slots) else "call"
        self.of_numbers[term] = node(op, *map(sym, slots), name=name)
        self.meanings[name] = shown(pattern)
        return self.of_numbers[term]
