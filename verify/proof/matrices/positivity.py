"""What is known of the signs of traces and determinants."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement

from verify.proof.matrices.algebra import Algebra
from verify.proof.matrices.polynomials import (
    Polynomial,
    Word,
    flipped,
    of_word,
    rotations,
    to_term,
)
from verify.terms import ZERO, Term, rel, sym, total
from verify.terms.matrices import root_order

_MOST_VECTORS = 3


class Signs:
    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        known = algebra.known
        self.definite = [algebra.reduced(x) for x in known.having("positive_definite")]
        self.semidefinite = [algebra.reduced(x) for x in known.having("positive_semidefinite")]
        self.positive = {f.args[0] for f in known.facts if f.name == ">" and f.args[1] == ZERO}

    def facts(self, number: Term) -> Iterator[Term]:
        """About a trace, a determinant or a norm."""
        if number.op == "norm":
            yield rel(number, ">=", 0)
        elif number.op == "determinant":
            matrix = self.algebra.reduced(number.args[0])
            if (level := self.level(matrix)) is not None:
                yield rel(number, ">" if level else ">=", 0)
        elif number.op == "trace" and (word := self._word(number)):
            levels = [x for w in rotations(word) if (x := self._of_word(w)) is not None]
            yield from [rel(number, ">" if any(levels) else ">=", 0)] if levels else ()

    def _word(self, trace: Term) -> Word:
        found = [scalar for m in self.algebra.normal(trace) for scalar, _ in m.scalars]
        return found[0].word if len(found) == 1 and found[0].term == trace else ()

    def level(self, matrix: Polynomial) -> bool | None:
        """True if it is positive definite, False if semidefinite, and None if neither is known."""
        if matrix in self.definite or matrix in self.semidefinite:
            return matrix in self.definite
        levels = []
        for monomial, coefficient in matrix.items():
            level = self._of_word(monomial.word)
            signs = [self._of_scalar(x.term, power) for x, power in monomial.scalars]
            if coefficient < 0 or level is None or None in signs:
                return None
            levels.append(level and all(signs) and not monomial.indices)
        return any(levels)

    def _of_scalar(self, number: Term, power: int) -> bool | None:
        return True if number in self.positive else False if power % 2 == 0 else None

    def _of_word(self, word: Word) -> bool | None:
        if not word or of_word(word) in self.definite:
            return True
        if len(word) == 1:
            term = word[0].term
            if term.op == "inverse":
                return None if self.level(self.algebra.inverses[word[0]]) is None else True
            is_root = term.op == "power" and self._is_positive_root(*term.args)
            is_known = of_word(word) in self.semidefinite or (is_root and word == flipped(word))
            return word[0] in self.algebra.inverses if is_known else None
        if word[0] != word[-1].flipped or (inner := self._of_word(word[1:-1])) is None:
            return None
        return inner and word[0] in self.algebra.inverses

    def _is_positive_root(self, base: Term, exponent: Term) -> bool:
        """An odd root keeps the signs of the eigenvalues."""
        if (order := root_order(exponent)) <= 1:
            return False
        return order % 2 == 0 or self.level(self.algebra.reduced(base)) is not None

    def _gram(self, traces: Sequence[Term]) -> dict[tuple[int, int], Term]:
        """The inner products of the few vectors whose squared lengths are among the traces.

        Matrices are vectors too, under the trace.
        """
        algebra = self.algebra
        words = [word for trace in traces if trace.op == "trace" and (word := self._word(trace))]
        halves = (w[len(w) // 2 :] for w in words if w == flipped(w) and len(w) % 2 == 0)
        vectors = list(dict.fromkeys(halves))[:_MOST_VECTORS]
        found = {}
        for (i, u), (j, v) in combinations_with_replacement(enumerate(vectors), 2):
            if (u[0].rows, u[-1].columns) == (v[0].rows, v[-1].columns):
                inner = algebra.trace(algebra.chain(flipped(u) + v), u[-1].columns)
                found[i, j] = to_term(algebra.rules.reduce(inner))
        return found

    def angles(self, traces: Sequence[Term]) -> tuple[dict[Term, Term], list[Term]]:
        """Inner products as two lengths times a cosine, and the ranges of those."""
        values, ranges = {}, []
        for (i, j), inner in self._gram(traces).items():
            first, second, cosine = sym(f"$l{i}"), sym(f"$l{j}"), sym(f"$cos{i}{j}")
            if inner.op == "trace":
                values[inner] = first**2 if i == j else first * second * cosine
                ranges += [rel(first, ">=", 0), rel(cosine, ">=", -1), rel(cosine, "<=", 1)]
        return values, ranges

    def coordinates(self, traces: Sequence[Term]) -> dict[Term, Term]:
        """Inner products in a basis where the first vector has one coordinate, the second two."""
        return {
            inner: total(sym(f"$c{i}{k}") * sym(f"$c{j}{k}") for k in range(i + 1))
            for (i, j), inner in self._gram(traces).items()
            if inner.op == "trace"
        }
