"""One relation under its premises: the claims about numbers that would each prove it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import Enum, auto
from itertools import islice

from verify.proof.algebra.forms import Stuck
from verify.proof.matrices import scalars
from verify.proof.matrices.algebra import Algebra
from verify.proof.matrices.definitions import (
    entry,
    expanded,
    selected,
    with_plain_ones,
    written_size,
)
from verify.proof.matrices.knowledge import Knowledge
from verify.proof.matrices.polynomials import Polynomial, to_term
from verify.proof.matrices.positivity import Signs
from verify.proof.work import at_most
from verify.terms import (
    MOMENTS,
    ORDERS,
    Term,
    as_term,
    contains,
    member,
    node,
    rel,
    replaced,
    subterms,
    sym,
    unknowns,
)
from verify.terms.matrices import SIZED, has_matrices, shape_of, sides
from verify.terms.matrix_laws import Laws
from verify.terms.probability.nodes import speaks_of_chance

_MOST_CLEARED = 4
_MOST_NEW_RULES = 60
_COMPLETION = 3_000  # counted steps
_WRITTEN_OUT = ("matrix", "cross", "entry")

Attempt = tuple[Term, tuple[Term, ...]]  # a claim about numbers, and its facts


class Method(Enum):
    WORDS = auto()
    SUMS_AS_LETTERS = auto()
    ENTRIES = auto()  # for matrices of a small stated size


class Goal:
    def __init__(
        self,
        relation: Term,
        premises: Sequence[Term],
        facts: Sequence[Term],
        method: Method,
        symbols: scalars.Symbols,
    ) -> None:
        self.method, self.symbols = method, symbols
        self.parts = [part for term in (relation, *premises, *facts) for part in subterms(term)]
        self.is_written_out = any(part.op in _WRITTEN_OUT for part in self.parts)
        self.relation = self._expanded(relation)
        self.premises = [self._expanded(each) for each in premises]
        self.laws = Laws(facts)
        self.facts = [self._expanded(each) for each in facts if each not in self.laws.spent]

    def _expanded(self, term: Term) -> Term:
        term = with_plain_ones(term) if self.method is Method.SUMS_AS_LETTERS else term
        is_complex = any((part.op, part.name) == ("set", "C") for part in self.parts)
        return expanded(term, by_entries=self.method is Method.ENTRIES, is_complex=is_complex)

    def _applies(self) -> bool:
        if self.method is Method.ENTRIES:
            is_small = any(p.op == "array" and all(map(written_size, sides(p))) for p in self.parts)
            return is_small and self.is_written_out
        if self.method is Method.SUMS_AS_LETTERS:
            return any(p.op in ("sum", "sum_over", "ones", "diag", *MOMENTS) for p in self.parts)
        return True

    def attempts(self) -> Iterator[Attempt]:
        if not self._applies():
            return
        relation = self.relation
        known = Knowledge(relation.args, self.facts, self.premises, self.laws)
        if relation.name in ORDERS:
            for array in known.having("positive_definite", "positive_semidefinite"):
                if array.op == "array" and not contains(relation, "determinant"):
                    known.roots.setdefault(array, 2)
        self.algebra = algebra = Algebra(known, wraps_sums=self.method is Method.SUMS_AS_LETTERS)
        self._learn()
        if relation.op == "property":
            yield from self._property(relation)
        elif relation.op == "rel" and relation.name == "=":
            gap = relation.args[0] - relation.args[1]
            for zero in self._equivalents(algebra.reduced(gap)):
                if not (zero and self._is_complex()):
                    yield from map(self._as_numbers, self._vanishing(zero, gap))
        elif relation.op == "rel" and relation.name in ORDERS and not self._is_complex():
            yield from self._order(relation)

    def _is_complex(self) -> bool:
        return any(map(self.algebra.known.is_complex, (self.relation, *self.algebra.known.facts)))

    def _learn(self) -> None:
        algebra, known = self.algebra, self.algebra.known
        for number in known.nonzero:
            if number.op in ("sym", "index"):
                algebra.nonzero.update(x for m in algebra.normal(number) for x, _ in m.scalars)
        equations = list(known.equations())
        equations.sort(key=lambda zero: contains(zero, "inverse") or contains(zero, "gradient"))
        for zero in equations:
            with suppress(Stuck):
                algebra.rules.add(algebra.normal(zero))
        algebra.forget()
        for matrix in known.invertible:
            with suppress(Stuck):
                algebra.normal(node("inverse", matrix))

    def _equivalents(self, zero: Polynomial) -> Iterator[Polynomial]:
        """Forms that vanish only if this one does: with inverses cleared, and with more rules."""
        yield zero
        algebra, cleared = self.algebra, zero
        for _ in range(_MOST_CLEARED):
            ends = [(m.word[at], at) for m in cleared if m.word for at in (0, -1)]
            ends = [(x, at) for x, at in ends if "inverse" in x[:20] and x in algebra.inverses]
            ends = [(x, at) for x, at in ends if not any(y[0] == "#" for y in x.term.free)]
            if not ends:
                break
            letter, at = max(ends, key=lambda end: (len(end[0]), end))
            factors = (algebra.inverses[letter], cleared)
            cleared = algebra.rules.reduce(algebra.times(*factors[:: -1 if at else 1]))
            yield cleared
        forms = [zero, cleared]
        with at_most(_COMPLETION):
            for _ in islice(algebra.rules.completed(), _MOST_NEW_RULES):
                forms = [algebra.rules.reduce(form) for form in forms]
                if not all(forms):
                    break
        yield from (form for form in sorted(forms, key=len) if form not in (zero, cleared))

    def _vanishing(self, zero: Polynomial, gap: Term) -> Iterator[list[Term]]:
        shape = shape_of(gap)
        if zero and shape and self.is_written_out and all(map(written_size, shape)):
            yield [rel(cell, "=", 0) for cell in self._cells(to_term(zero, shape))]
            return
        if all(map(unknowns, numbers := scalars.coefficients(zero))):  # or one is plainly not 0
            yield [rel(number, "=", 0) for number in numbers]
        if shape and any(m.indices and any(selected(x.term) for x in m.word) for m in zero):
            cell = entry(to_term(zero, shape), sym("#row"), sym("#column"))
            yield [rel(self.algebra.canonical(cell), "=", 0)]

    def _cells(self, matrix: Term) -> list[Term]:
        rows, columns = ([as_term(k + 1) for k in range(written_size(n))] for n in sides(matrix))
        return [self.algebra.canonical(entry(matrix, i, j)) for i in rows for j in columns]

    def _order(self, relation: Term) -> Iterator[Attempt]:
        reduced = relation.with_args(map(self.algebra.canonical, relation.args))
        yield self._as_numbers([reduced])
        traces = list(dict.fromkeys(p for p in subterms(reduced) if p.op == "trace"))
        if any(name[0] == "#" for trace in traces for name in trace.free):
            return
        signs = Signs(self.algebra)
        if values := signs.coordinates(traces):
            yield self._as_numbers([replaced(reduced, values)])
        small, large = reduced.args[:: 1 if relation.name[0] == "<" else -1]
        if values and relation.name in ("<=", ">=") and (small.op, small.name) == ("fn", "sqrt"):
            values, ranges = signs.angles(traces)
            squares = [rel(large, ">=", 0), rel(small.args[0], "<=", large**2)]
            claim, facts = self._as_numbers([replaced(each, values) for each in squares])
            yield claim, (*facts, *ranges)

    def _property(self, claim: Term) -> Iterator[Attempt]:
        algebra, subject = self.algebra, claim.args[0]
        zeros = algebra.known.zeros_of(subject, claim.name)
        if claim.name == "diagonal" or not zeros or any(map(algebra.reduced, zeros)):
            return
        if claim.name.startswith("positive"):
            level = None if self._is_complex() else Signs(algebra).level(algebra.reduced(subject))
            if level is None or (claim.name == "positive_definite" and not level):
                return
        yield node("and"), ()

    def _as_numbers(self, claims: list[Term]) -> Attempt:
        if not claims:
            return node("and"), ()
        claim = self.symbols.of(node("and", *claims))
        facts, premises = self._known(self.facts), self._known(self.premises)
        signs, used = Signs(self.algebra), {*subterms(node("and", claim, *facts, *premises))}
        numbers = [x for x, symbol in self.symbols.of_numbers.items() if symbol in used]
        lemmas = [self.symbols.of(fact) for number in numbers for fact in signs.facts(number)]
        (premises if self.premises else facts).extend(lemmas)
        sizes = (size for part in self.parts if part.op in SIZED for size in part.args[-2:])
        facts += [member(size, "N") for size in dict.fromkeys(sizes) if size in used and size.free]
        return node("implies", node("and", *premises), claim) if premises else claim, tuple(facts)

    def _known(self, facts: Sequence[Term]) -> list[Term]:
        """What these say about numbers."""
        found = []
        for fact in facts:
            if fact.op != "rel" or fact.name == "~":
                continue
            if not has_matrices(fact) and not speaks_of_chance(fact):
                found.append(fact)
            elif fact.name != "in":
                with suppress(Stuck):
                    found += [
                        x
                        for x in map(self.symbols.of, self._scalar(fact))
                        if not contains(x, "call")
                    ]
        return found

    def _scalar(self, fact: Term) -> list[Term]:
        if not (shape := shape_of(fact.args[0])):
            return [fact.with_args(map(self.algebra.canonical, fact.args))]
        if fact.name == "=" and self.is_written_out and all(map(written_size, shape)):
            return [rel(cell, "=", 0) for cell in self._cells(fact.args[0] - fact.args[1])]
        return []
