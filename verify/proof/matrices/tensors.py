"""Kronecker products, vec and blocks: letters that fuse with their neighbours."""

from __future__ import annotations

from typing import TYPE_CHECKING

from verify.proof.matrices.definitions import embeddings, selected
from verify.proof.matrices.polynomials import (
    UNIT,
    Letter,
    Polynomial,
    Word,
    added,
    difference,
    flipped,
    new_letter,
    of_word,
    to_term,
)
from verify.terms import ONE, Term, node
from verify.terms.matrices import matmul, sides, transposed

if TYPE_CHECKING:
    from verify.proof.matrices.algebra import Algebra


def multilinear(algebra: Algebra, term: Term) -> Polynomial:
    """The Kronecker product or vec, spread over the words of its arguments."""

    def built(words: list[Word]) -> Polynomial:
        if len(words) < len(term.args):
            argument = algebra.reduced(term.args[len(words)])
            return algebra.mapped(argument, lambda word: built([*words, word]))
        if term.op == "kronecker" and not any(words):
            return UNIT
        pairs = list(zip(words, map(sides, term.args), strict=True))
        letter = new_letter(term.with_args(to_term(of_word(w), shape) for w, shape in pairs))
        if term.op == "kronecker":
            mirror = (to_term(of_word(flipped(w)), shape[::-1]) for w, shape in pairs)
            letter.flipped = Letter(term.with_args(mirror))
            letter.flipped.flipped = letter
        return of_word((letter,))

    return built([])


def square_factors(term: Term) -> tuple[Term, ...]:
    """Those of a Kronecker product, or none: the product may be square though they are not."""
    is_split = term.op == "kronecker" and all(len(set(sides(x))) == 1 for x in term.args)
    return term.args if is_split else ()


def fused(algebra: Algebra, left: Letter, right: Letter) -> Polynomial | None:
    """The product of two neighbours, if it is simpler than they are."""
    first, second = left.term, right.term
    if first.op == "kronecker" and second.op in ("kronecker", "vec"):
        return _after_kronecker(algebra, first, second)
    if first.op != "transpose":
        return None
    inner = first.args[0]
    if inner.op == "vec" and second.op == "kronecker":
        mirror = _after_kronecker(algebra, right.flipped.term, inner)
        return None if mirror is None else algebra.transposed(mirror)
    if inner.op == second.op == "vec" and sides(inner.args[0]) == sides(second.args[0]):
        return algebra.normal(node("trace", matmul(transposed(inner.args[0]), second.args[0])))
    one, other = selected(first), selected(second)
    if one and other and one.op == other.op == "block" and one.args == other.args:
        return None if second.op == "transpose" else UNIT if one == other else {}
    return None


def _after_kronecker(algebra: Algebra, product: Term, other: Term) -> Polynomial | None:
    a, b = product.args
    if other.op == "vec":
        fits = (sides(b)[1], sides(a)[1]) == sides(other.args[0])
        return (
            algebra.normal(node("vec", matmul(b, other.args[0], transposed(a)))) if fits else None
        )
    c, d = other.args
    if (sides(a)[1], sides(b)[1]) != (sides(c)[0], sides(d)[0]):
        return None
    if any(sides(x)[0] == sides(y)[1] == ONE for x, y in ((a, c), (b, d))):
        return None
    return algebra.normal(node("kronecker", matmul(a, c), matmul(b, d)))


def note_partition(algebra: Algebra, block: Term) -> None:
    """The blocks of the identity add up to it."""
    letters = map(new_letter, embeddings(block.args))
    algebra.rules.add(difference(added(of_word((x, x.flipped)) for x in letters), UNIT))
