"""Inverses, roots and powers. Each is a letter, with the rules that say what it is."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from verify.proof.algebra.forms import Stuck
from verify.proof.matrices import determinants
from verify.proof.matrices.polynomials import (
    UNIT,
    Letter,
    Monomial,
    Polynomial,
    Word,
    difference,
    inverted,
    leading,
    new_letter,
    of_word,
    rank,
    scaled,
    to_term,
)
from verify.terms import ONE, Term, node, rel
from verify.terms.matrices import has_matrices, sides

if TYPE_CHECKING:
    from verify.proof.matrices.algebra import Algebra

_HIGHEST_POWER = 12


def inverse(algebra: Algebra, matrix: Polynomial, size: Term) -> Polynomial:
    """Of a reduced matrix that has one."""
    if not matrix:
        raise Stuck
    if cells := determinants.cells(algebra, matrix, size):
        return determinants.by_cofactors(algebra, cells)
    head = leading(matrix)
    scale = 1 / Fraction(matrix[head])
    if len(matrix) > 1 or head.indices:
        return scaled(_whole(algebra, scaled(matrix, scale), size), scale)
    factors = [_of_factor(algebra, each, size) for each in square_factors(head.word, size)]
    return scaled(algebra.times(*reversed(factors)), scale, inverted(head.scalars))


def square_factors(word: Word, size: Term) -> list[Word]:
    ends = [at for at, letter in enumerate(word, 1) if letter.columns == size]
    return [word[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def _of_factor(algebra: Algebra, word: Word, size: Term) -> Polynomial:
    if len(word) == 1 and word[0] in algebra.inverses:
        return algebra.inverses[word[0]]
    parts = word[0].term.args if len(word) == 1 and word[0].term.op == "kronecker" else ()
    if parts and all(len(set(sides(part))) == 1 for part in parts):
        return algebra.normal(node("kronecker", *(node("inverse", part) for part in parts)))
    return _whole(algebra, of_word(word), size)


def _whole(algebra: Algebra, matrix: Polynomial, size: Term) -> Polynomial:
    mirror = algebra.rules.reduce(algebra.transposed(matrix))
    is_flipped = bool(mirror) and sorted(map(rank, mirror)) < sorted(map(rank, matrix))
    if is_flipped:
        matrix, mirror = mirror, matrix
    term = node("inverse", to_term(matrix, (size, size)))
    letter = new_letter(term, is_symmetric=matrix == mirror)
    if letter not in algebra.inverses:
        for each, other in ((letter, matrix), (letter.flipped, mirror)):
            algebra.inverses[each] = other
            if lone := _as_letter(other):
                algebra.inverses[lone] = of_word((each,))
        algebra.rules.add(difference(algebra.times(matrix, of_word((letter,))), UNIT))
        algebra.rules.add(difference(algebra.times(of_word((letter,)), matrix), UNIT))
    return of_word((letter.flipped if is_flipped else letter,))


def _as_letter(matrix: Polynomial) -> Letter | None:
    word = next(iter(matrix)).word if matrix else ()
    return word[0] if len(word) == 1 and matrix == of_word(word) else None


def from_root(algebra: Algebra, array: Term, order: int) -> Polynomial:
    """A matrix whose root is written is a power of that root throughout."""
    return of_word((_root(array, order),) * order)


def _root(matrix: Term, order: int, *, is_symmetric: bool = True) -> Letter:
    return new_letter(node("power", matrix, ONE / order), is_symmetric=is_symmetric)


def _is_symmetric(algebra: Algebra, reduced: Polynomial) -> bool:
    return algebra.rules.reduce(algebra.transposed(reduced)) == reduced


def power(algebra: Algebra, term: Term) -> Polynomial:
    base, size = term.args[0], sides(term)[0]
    if (exponent := algebra.number(term.args[1])) is None:
        return _symbolic(algebra, term)
    order = algebra.known.roots.get(base, exponent.denominator)
    if abs(exponent * order) > _HIGHEST_POWER or order % exponent.denominator:
        raise Stuck
    if order == 1:
        factor = algebra.reduced(base)
    elif algebra.known.is_complex(base):
        raise Stuck
    elif base in algebra.known.roots:
        factor = of_word((_root(base, order),))
    else:
        is_symmetric = _is_symmetric(algebra, algebra.reduced(base))
        root = _root(algebra.canonical(base), order, is_symmetric=is_symmetric)
        algebra.rules.add(difference(of_word((root,) * order), algebra.normal(base)))
        factor = of_word((root,))
    factor = inverse(algebra, factor, size) if exponent < 0 else factor
    return algebra.times(*[factor] * int(abs(exponent * order)))


def _symbolic(algebra: Algebra, term: Term) -> Polynomial:
    """A^(n + 2) is A^n A A, and A^n commutes with A."""
    base, exponent = algebra.reduced(term.args[0]), algebra.normal(term.args[1])
    extra = _factors_to_spare(algebra, term.args[0], exponent)
    exponent = difference(exponent, scaled(UNIT, extra))
    whole = term.with_args([to_term(base, sides(term)), to_term(exponent)])
    letter = of_word((new_letter(whole, is_symmetric=_is_symmetric(algebra, base)),))
    algebra.rules.add(difference(algebra.times(letter, base), algebra.times(base, letter)))
    return algebra.times(letter, *[base] * extra)


def _factors_to_spare(algebra: Algebra, base: Term, exponent: Polynomial) -> int:
    """As many as leave a power that exists: at n = −1, A^(n + 2) does and A^n may not."""
    known, most = algebra.known, exponent.get(Monomial(), 0)
    if most not in range(1, _HIGHEST_POWER):
        return 0
    others = (each.args[1] for each in known.powers if each.args[0] == base)
    written = [algebra.normal(other) for other in others if not has_matrices(other)]
    for extra in range(int(most), 0, -1):
        rest = difference(exponent, scaled(UNIT, extra))
        if rest in written or base in known.invertible or known.shows(rel(to_term(rest), ">=", 0)):
            return extra
    return 0
