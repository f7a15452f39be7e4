"""From a term to its normal form, under what is known of its matrices."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from itertools import count

from verify.proof.algebra.forms import Stuck
from verify.proof.matrices import determinants, differentials, indices, inverses, moments, tensors
from verify.proof.matrices.definitions import ONES, selected
from verify.proof.matrices.knowledge import Knowledge
from verify.proof.matrices.polynomials import (
    UNIT,
    Letter,
    Monomial,
    Polynomial,
    Scalar,
    Word,
    added,
    flipped,
    inverted,
    merged,
    new_letter,
    of_scalar,
    of_word,
    rotations,
    scaled,
    to_term,
)
from verify.proof.matrices.rewriting import Rules
from verify.proof.work import spend
from verify.terms import BINDERS, ONE, E, Term, fn, fresh, node, substitute
from verify.terms.matrices import bare, has_matrices, matmul, shape_of, sides

_HIGHEST_POWER = 12  # that is multiplied out
_OF_NUMBERS = frozenset({"fn", "pow", "call", "det", "norm"})


class Algebra:
    """If it `wraps_sums`, a sum of matrices is one letter, which an inverse can then cancel."""

    def __init__(self, known: Knowledge, *, wraps_sums: bool = False) -> None:
        self.known = known
        self.wraps_sums = wraps_sums
        self.rules = Rules(self)
        self.inverses: dict[Letter, Polynomial] = {}  # of each letter that is known to have one
        self.nonzero: set[Scalar] = set()
        self.names = (f"#i{number}" for number in count())
        self._normal: dict[Term, Polynomial] = {}

    def normal(self, term: Term) -> Polynomial:
        if term not in self._normal:
            spend()
            self._normal[term] = _RULES.get(term.op, Algebra._opaque)(self, term)
        return self._normal[term]

    def reduced(self, term: Term) -> Polynomial:
        return self.rules.reduce(self.normal(term))

    def canonical(self, term: Term) -> Term:
        return to_term(self.reduced(term), shape_of(term))

    def forget(self) -> None:
        """New rules may simplify what is inside a function or an inverse."""
        self._normal.clear()

    # Products

    def times(self, *factors: Polynomial) -> Polynomial:
        return reduce(self._product, factors) if factors else UNIT

    def _product(self, first: Polynomial, second: Polynomial) -> Polynomial:
        spend(len(first) * len(second) // 4)
        return added(
            scaled(self._of_monomials(left, right), a * b)
            for left, a in first.items()
            for right, b in second.items()
        )

    def _of_monomials(self, left: Monomial, right: Monomial) -> Polynomial:
        if left.indices or right.indices:
            (outer, one), (inner, other) = indices.opened(self, left), indices.opened(self, right)
            return indices.summed(self, self._product(one, other), outer + inner)
        word = left.word + right.word
        joined = self.chain(word) if left.word and right.word else of_word(word)
        return scaled(joined, 1, merged(left.scalars, right.scalars))

    def chain(self, word: Word) -> Polynomial:
        """A product of letters, in which a row and the next column after it make a number."""
        start = None
        for at, letter in enumerate(word):
            if at and (pair := tensors.fused(self, word[at - 1], letter)) is not None:
                return self.times(self.chain(word[: at - 1]), pair, self.chain(word[at + 1 :]))
            start = at if letter.rows == ONE else start
            if start is not None and letter.columns == ONE:
                number = self._closed(word[start : at + 1])
                return self.times(number, self.chain(word[:start] + word[at + 1 :]))
        return of_word(word)

    def _closed(self, word: Word) -> Polynomial:
        if len(word) == 2:
            if word[0] == word[1].flipped and bare(word[1].term) == ONES:
                return self.normal(word[1].rows)
            places = [selected(letter.term) for letter in word]
            if places[0] and places[0] == places[1]:
                return UNIT
            if all(
                place and place.op == "index" and place.args[0].name.isdigit() for place in places
            ):
                return {}
        return _trace_of(min(word, flipped(word)))

    def trace(self, polynomial: Polynomial, size: Term) -> Polynomial:
        return self.mapped(polynomial, lambda word: self._trace(word, size))

    def _trace(self, word: Word, size: Term) -> Polynomial:
        if not word:
            return self.normal(size)
        for turned in rotations(word):
            if turned[0].rows == ONE:
                return self.chain(turned)
        if len(word) > 1 and (pair := tensors.fused(self, word[-1], word[0])) is not None:
            return self.trace(self.times(pair, of_word(word[1:-1])), word[-1].rows)
        if len(word) == 1 and (factors := tensors.square_factors(word[0].term)):
            return self.times(*(self.normal(node("trace", x)) for x in factors))
        return _trace_of(min(*rotations(word), *rotations(flipped(word))))

    def mapped(self, polynomial: Polynomial, change: Callable[[Word], Polynomial]) -> Polynomial:
        """The linear map that does this to each word."""
        parts = []
        for monomial, coefficient in polynomial.items():
            bound, body = indices.opened(self, monomial)
            images = (scaled(change(m.word), c * coefficient, m.scalars) for m, c in body.items())
            parts.append(indices.summed(self, added(images), bound))
        return added(parts)

    def transposed(self, polynomial: Polynomial) -> Polynomial:
        return self.mapped(polynomial, lambda word: of_word(flipped(word)))

    # Numbers

    def reciprocal(self, polynomial: Polynomial) -> Polynomial:
        polynomial = self.rules.reduce(polynomial)
        if not polynomial:
            raise Stuck
        (monomial, coefficient), *others = polynomial.items()
        if others or monomial.indices:
            return of_scalar(ONE / to_term(polynomial))
        return {Monomial(scalars=inverted(monomial.scalars)): 1 / Fraction(coefficient)}

    def _power(self, term: Term) -> Polynomial:
        base, exponent = term.args
        times = self.number(exponent)
        if times is None or times.denominator != 1 or abs(times) > _HIGHEST_POWER:
            return self._opaque(fn("exp", exponent) if base == E else term)
        factor = self.normal(base) if times >= 0 else self.reciprocal(self.normal(base))
        return self.times(*[factor] * abs(int(times)))

    def number(self, term: Term) -> Fraction | None:
        value = self.normal(term)
        return Fraction(value.get(Monomial(), 0)) if value.keys() <= {Monomial()} else None

    def _opaque(self, term: Term) -> Polynomial:
        """A number that the scalar kernel may know more of."""
        if shape_of(term) or (term.op == "cases" and has_matrices(term)) or term.name == "inf":
            raise Stuck
        return of_scalar(self._inside(term))

    def _inside(self, term: Term) -> Term:
        if term.op in _OF_NUMBERS:
            return term.with_args(self._argument(arg) for arg in term.args)
        if term.op in BINDERS and term.args[1].op == "sym" and has_matrices(term):
            body, variable, *rest = term.args
            if shape_of(body):
                raise Stuck
            bound = fresh("#t", body.free - variable.free)
            body = self.canonical(substitute(body, {variable.name: bound}))
            return term.with_args([body, bound, *map(self._argument, rest)])
        return term

    def _argument(self, term: Term) -> Term:
        is_value = term.op in _RULES or term.op in _OF_NUMBERS or term.op in BINDERS
        return self.canonical(term) if is_value and term.args else term

    # Matrices

    def _array(self, term: Term) -> Polynomial:
        if root := self.known.roots.get(term):
            return inverses.from_root(self, term, root)
        leaf = bare(term)
        if leaf.op == "block":
            tensors.note_partition(self, leaf)
        term = term.with_args([self._inside(leaf), *term.args[1:]])
        return of_word((new_letter(term, is_symmetric=self.known.is_symmetric(term)),))

    def _conjugate(self, term: Term) -> Polynomial:
        inner = term.args[0]
        if inner.op == "conjugate" or not self.known.is_complex(inner):
            return self.normal(inner.args[0] if inner.op == "conjugate" else inner)
        if inner.op == "array":
            return of_word((new_letter(term),))
        if inner.op in ("sym", "index", "const"):
            return scaled(self.normal(inner), -1) if inner.op == "const" else of_scalar(term)
        if inner.op not in _COMMUTE_WITH_CONJUGATION:
            raise Stuck
        changed = 1 if inner.op in BINDERS else len(inner.args)
        args = (node("conjugate", arg) for arg in inner.args[:changed])
        return self.normal(inner.with_args([*args, *inner.args[changed:]]))

    def all_of(self, terms: Iterable[Term]) -> list[Polynomial]:
        return [self.normal(term) for term in terms]


def _trace_of(word: Word) -> Polynomial:
    return of_scalar(node("trace", matmul(*(letter.term for letter in word))), word)


_COMMUTE_WITH_CONJUGATION = frozenset(
    {"add", "neg", "mul", "div", "scale", "matmul", "transpose", "trace", "inverse", "sum"}
    | {"determinant", "kronecker"}
)
_RULES: dict[str, Callable[[Algebra, Term], Polynomial]] = {
    "num": lambda a, t: scaled(UNIT, int(t.value) if t.value.denominator == 1 else t.value),
    "zeros": lambda a, t: {},
    "identity": lambda a, t: UNIT,
    "array": Algebra._array,
    "add": lambda a, t: added(a.all_of(t.args)),
    "neg": lambda a, t: scaled(a.normal(t.args[0]), -1),
    **dict.fromkeys(("mul", "scale", "matmul"), lambda a, t: a.times(*a.all_of(t.args))),
    "div": lambda a, t: a.times(a.normal(t.args[0]), a.reciprocal(a.normal(t.args[1]))),
    "pow": Algebra._power,
    "transpose": lambda a, t: a.transposed(a.normal(t.args[0])),
    "conjugate": Algebra._conjugate,
    "trace": lambda a, t: a.trace(a.normal(t.args[0]), sides(t.args[0])[0]),
    "inverse": lambda a, t: inverses.inverse(a, a.reduced(t.args[0]), sides(t)[0]),
    "power": inverses.power,
    "determinant": lambda a, t: determinants.determinant(
        a, a.reduced(t.args[0]), sides(t.args[0])[0]
    ),
    **dict.fromkeys(("sum", "sum_over"), indices.of_a_sum),
    "expect": moments.mean,
    "gradient": differentials.gradient,
    **dict.fromkeys(("kronecker", "vec"), tensors.multilinear),
}
