"""Sums, which stand outermost in a monomial, with their indices named in a fixed order.

An index that only joins two unit columns is summed away, since Σ eₖ eₖᵀ = I. That takes index
notation to products of matrices. A mean is a sum over outcomes, with weights that add up to 1.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import count, islice, permutations
from typing import TYPE_CHECKING

from verify.proof.algebra.forms import Stuck
from verify.proof.matrices import contraction
from verify.proof.matrices.definitions import selected, unit, written_size
from verify.proof.matrices.polynomials import (
    UNIT,
    Index,
    Monomial,
    Polynomial,
    added,
    flipped,
    inverted,
    merged,
    new_letter,
    of_scalar,
    rank,
    scaled,
    to_term,
)
from verify.proof.work import spend
from verify.terms import ONE, Term, as_term, fresh, node, rel, substitute, subterms, sym
from verify.terms.matrices import leaves, shape_of

if TYPE_CHECKING:
    from verify.proof.matrices.algebra import Algebra

OUTCOMES = (Term("outcomes"),)
_MOST_PERMUTED = 4


def of_a_sum(algebra: Algebra, term: Term) -> Polynomial:
    body, variable, *ends = term.args
    if any(part.name == "inf" for end in ends for part in subterms(end)) or variable.op != "sym":
        raise Stuck
    if term.op == "sum" and ends[0].name in ("0", "1") and (last := written_size(ends[1])):
        values = map(as_term, range(int(ends[0].name), last + 1))
        return added(algebra.normal(substitute(body, {variable.name: x})) for x in values)
    index = Index(next(algebra.names), term.op, tuple(ends))
    return summed(
        algebra, algebra.normal(substitute(body, {variable.name: sym(index.name)})), [index]
    )


def opened(algebra: Algebra, monomial: Monomial) -> tuple[list[Index], Polynomial]:
    """Its indices under new names, and what is summed over them."""
    if not monomial.indices:
        return [], {monomial: 1}
    names = {index.name: sym(next(algebra.names)) for index in monomial.indices}
    bound = [index._replace(name=names[index.name].name) for index in monomial.indices]
    return bound, renamed(algebra, monomial, names)


def renamed(algebra: Algebra, monomial: Monomial, values: Mapping[str, Term]) -> Polynomial:
    """What is summed, with other values for some indices."""
    word = monomial.word
    shape = (word[0].rows, word[-1].columns) if word else None
    return algebra.normal(substitute(to_term({monomial._replace(indices=()): 1}, shape), values))


def summed(algebra: Algebra, body: Polynomial, bound: Sequence[Index]) -> Polynomial:
    if not bound:
        return body
    parts = []
    for monomial, coefficient in body.items():
        if not monomial.indices:
            parts.append(scaled(_summed(algebra, monomial, list(bound)), coefficient))
            continue
        inner, inside = opened(algebra, monomial)
        if any(index.name in end.free for index in bound for each in inner for end in each.ends):
            raise Stuck
        parts.append(scaled(summed(algebra, inside, [*bound, *inner]), coefficient))
    return added(parts)


def _summed(algebra: Algebra, monomial: Monomial, bound: list[Index]) -> Polynomial:
    spend()
    for index in bound:
        if (simpler := _without(algebra, monomial, index)) is not None:
            return summed(algebra, simpler, [other for other in bound if other is not index])
    if algebra.wraps_sums and monomial.word and len(bound) == 1:
        if (wrapped := _wrapped(algebra, monomial, bound[0])) is not None:
            return wrapped
    return min(_namings(algebra, monomial, bound), key=lambda each: sorted(map(rank, each)))


def _without(algebra: Algebra, monomial: Monomial, index: Index) -> Polynomial | None:
    """The sum over this index, if it can be worked out."""
    if index.name not in monomial.free:
        return _repeated(algebra, monomial, index)
    if index.ends == OUTCOMES:
        return contraction.of_centred(algebra, monomial, index.name)
    if index.op != "sum" or index.ends[0] != ONE:
        return None
    column = new_letter(unit(sym(index.name), index.ends[1]))
    for scalar, power in monomial.scalars:
        others = [x for x in scalar.word if x not in (column, column.flipped)]
        place = selected(others[0].term) if len(scalar.word) == 2 and len(others) == 1 else None
        if place and power > 0 and place.op == "index" and index.name not in place.free:
            return renamed(algebra, monomial, {index.name: place.args[0]})
    if contraction.occurrences(monomial, index.name) == [column] * 2:
        return contraction.paired(algebra, monomial, column, UNIT)
    return None


def _repeated(algebra: Algebra, monomial: Monomial, index: Index) -> Polynomial:
    """The sum of a term that does not change. In Σ A/m, the m cancels only if there are terms."""
    if index.ends == OUTCOMES:
        return {monomial: 1}
    known, last, ends = algebra.known, index.ends[-1], node("and", *index.ends).free
    tied = tuple(
        (x, power)
        for x, power in monomial.scalars
        if (power < 0 or (x.term.args and not x.word))
        and any(leaf.name in ends for leaf in leaves(x.term))
    )
    if index.op == "sum" and index.ends[0] == ONE and known.is_count(last):
        if not tied or known.shows(rel(last, ">", 0)):
            return algebra.times(algebra.normal(last), {monomial: 1})
    each = to_term({Monomial(scalars=tied): 1})
    total = of_scalar(node(index.op, each, fresh("#n", each.free), *index.ends))
    return algebra.times(total, scaled({monomial: 1}, 1, inverted(tied)))


def _namings(algebra: Algebra, monomial: Monomial, bound: list[Index]) -> Iterator[Polynomial]:
    """The indices of the word come first, as they occur in it, and the others in any order."""
    taken = monomial.free - {index.name for index in bound}
    names = list(islice((x for k in count(1) if (x := f"#{k}") not in taken), len(bound)))
    leading = [x for letter in monomial.word for x in bound if x.name in letter.term.free]
    leading = list(dict.fromkeys(leading))
    others = [index for index in bound if index not in leading]
    if len(others) > _MOST_PERMUTED:
        raise Stuck
    for order in permutations(others):
        pairs = list(zip([*leading, *order], names, strict=True))
        body = renamed(algebra, monomial, {index.name: sym(name) for index, name in pairs})
        if any(each.indices for each in body):
            raise Stuck
        indices = tuple(index._replace(name=name) for index, name in pairs)
        yield {each._replace(indices=indices): c for each, c in body.items()}


def _wrapped(algebra: Algebra, monomial: Monomial, index: Index) -> Polynomial | None:
    """The part that moves with the index, summed, as one letter."""
    word, scalars = monomial.word, monomial.scalars
    for scalar, power in scalars:  # x (xᵀw) is (x xᵀ) w
        if scalar.word and scalar.word[0].rows == word[-1].columns == ONE and power > 0:
            for way in (scalar.word, flipped(scalar.word)):
                if index.name in way[0].term.free - way[-1].term.free and word == monomial.word:
                    word, scalars = word + way, merged(scalars, [(scalar, -1)])
    moving = [at for at, letter in enumerate(word) if index.name in letter.term.free]
    if not moving:
        return None
    core = word[moving[0] : moving[-1] + 1]
    weights = tuple(each for each in scalars if index.name in each[0].term.free)
    shape = core[0].rows, core[-1].columns
    whole, mirror = (
        to_term(next(_namings(algebra, Monomial(way, weights), [index])), its_shape)
        for way, its_shape in ((core, shape), (flipped(core), shape[::-1]))
    )
    if shape_of(whole) != shape or shape == (ONE, ONE):
        return None
    letter = new_letter(min(whole, mirror, key=repr), is_symmetric=whole == mirror)
    middle = letter if letter.term == whole else letter.flipped
    outside = tuple(each for each in scalars if each not in weights)
    parts = word[: moving[0]], (middle,), word[moving[-1] + 1 :]
    return scaled(algebra.times(*(algebra.chain(part) for part in parts)), 1, outside)
