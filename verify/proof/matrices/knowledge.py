"""What the facts, and the claim's being defined, say of each matrix."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import lcm

from verify.proof.algebra.context import Undefined
from verify.proof.algebra.forms import Stuck
from verify.proof.cases import Search
from verify.proof.facts.stated import with_limits_of
from verify.proof.work import at_most
from verify.terms import (
    BINDERS,
    FIRST_INTEGER,
    MOMENTS,
    ZERO,
    Term,
    member,
    node,
    subterms,
    sym,
    unknowns,
)
from verify.terms.matrices import (
    SIZED,
    SYMMETRIC,
    bare,
    has_matrices,
    leaves,
    matmul,
    root_order,
    shape_of,
    sides,
    stated_property,
    transposed,
)
from verify.terms.matrix_laws import Laws
from verify.terms.probability.nodes import speaks_of_chance

_WORK = 300  # for one question about numbers


class Knowledge:
    def __init__(
        self, written: Sequence[Term], facts: Sequence[Term], premises: Sequence[Term], laws: Laws
    ) -> None:
        """Every inverse, root and divisor in the `written` sides, the facts and the premises
        exists. A fact on A_i speaks of every index, and a premise of one."""
        general = {found for fact in facts if (found := _property(fact))}
        facts = [*facts, *premises]
        self.facts, self.laws = facts, laws
        parts = [part for term in (*written, *facts) for part in _always_evaluated(term)]
        self.complex = {f.args[0].name for f in facts if f.name == "in" and f.args[1].name == "C"}
        self.properties = [found for fact in facts if (found := _property(fact))]
        self.roots: dict[Term, int] = {}
        for part in parts:
            if part.op == "power" and (order := root_order(part.args[1])) > 1:
                if (base := part.args[0]).op == "array":  # a product AB need not be symmetric
                    self.properties.append((base, "positive_semidefinite"))
                    self.roots[base] = lcm(order, self.roots.get(base, 1))
        self.powers = [part for part in parts if part.op == "power"]
        self.nonzero = [x for part in (*parts, *facts) for x in _nonzero_in(part)]
        self.invertible = [part.args[0] for part in parts if _inverts(part)]
        self.invertible += [x.args[0] for x in self.nonzero if x.op == "determinant"]
        self.invertible += self.having("invertible", "positive_definite", "orthogonal", "unitary")
        self.invertible = [x for x in dict.fromkeys(self.invertible) if len(set(sides(x))) == 1]
        self._symmetric = {
            _family(x) if (x, name) in general else x
            for x, name in self.properties
            if name in SYMMETRIC and not self.is_complex(x)
        }
        self.sizes = {size for part in parts if part.op in SIZED for size in part.args[-2:]}
        self._binders = [p for p in subterms(node("and", *written, *facts)) if p.op in BINDERS]
        self._stated = facts[: len(facts) - len(premises)], premises

    def having(self, *names: str) -> list[Term]:
        return [subject for subject, name in self.properties if name in names]

    def is_symmetric(self, array: Term) -> bool:
        return array in self._symmetric or _family(array, of_any=True) in self._symmetric

    def is_count(self, number: Term) -> bool:
        """Whether it is known to be a whole number that is not negative."""
        return number in self.sizes or any(member(number, n) in self.facts for n in FIRST_INTEGER)

    def shows(self, claim: Term) -> bool:
        """Whether the facts on plain numbers make this claim about them true."""
        if has_matrices(claim) or self.is_complex(claim):
            return False
        known = [f for f in self.facts if _is_about_numbers(f) and not self.is_complex(f)]
        known += [member(size, "N") for size in sorted(self.sizes, key=repr) if size.free]
        if all(each.op == "sum" and each.args[2].op == "num" for each in self._binders):
            known += [member(sym(name), "N0") for name in sorted(claim.free) if name[0] == "#"]
        search = Search(claim, with_limits_of(self.facts, known), (), is_false=False)
        with at_most(_WORK), suppress(Stuck, Undefined):
            return search.run() and not (search.excluded or search.domain)
        return False

    def is_complex(self, term: Term) -> bool:
        return not self.complex.isdisjoint(unknowns(term)) or any(
            (part.op, part.name) in (("array", "C"), ("const", "i")) for part in subterms(term)
        )

    def without(self, name: str) -> Knowledge:
        """What stays true when this variable moves."""
        facts, premises = ([x for x in each if name not in x.free] for each in self._stated)
        return Knowledge((), facts, premises, self.laws)

    def equations(self) -> Iterator[Term]:
        """Terms that are zero."""
        for fact in self.facts:
            if fact.op == "rel" and fact.name == "=":
                yield fact.args[0] - fact.args[1]
        for subject, name in self.properties:
            yield from self.zeros_of(subject, name)
        diagonal = self.having("diagonal")
        for at, first in enumerate(diagonal):
            others = (other for other in diagonal[:at] if sides(other) == sides(first))
            yield from (matmul(first, other) - matmul(other, first) for other in others)

    def zeros_of(self, subject: Term, name: str) -> list[Term]:
        """What vanishes if the matrix has the property."""
        flipped = transposed(subject)
        star = node("conjugate", flipped)
        if name == "symmetric" or name == "diagonal":
            return [subject - flipped]
        if name == "skew_symmetric":
            return [subject + flipped]
        if name in SYMMETRIC:
            return [subject - star]
        if name == "idempotent":
            return [matmul(subject, subject) - subject]
        if name in ("orthogonal", "unitary") and len(set(sides(subject))) == 1:
            unit = node("identity", *sides(subject))
            return [matmul(star, subject) - unit, matmul(subject, star) - unit]
        return []


def _is_about_numbers(fact: Term) -> bool:
    is_relation = fact.op == "rel" and fact.name != "~"
    return is_relation and not has_matrices(fact) and not speaks_of_chance(fact)


def _property(fact: Term) -> tuple[Term, str] | None:
    return (fact.args[0], fact.name) if fact.op == "property" else stated_property(fact)


def _family(array: Term, *, of_any: bool = False) -> Term:
    """What stands for all of A_ij. One on A_ii or A_1 does not, unless `of_any` member."""
    leaf = bare(array)
    is_general = leaf.op == "index" and (
        of_any or len({arg for arg in leaf.args if arg.op == "sym"}) == len(leaf.args)
    )
    return leaf.with_args([ZERO] * len(leaf.args)) if is_general else array


def _always_evaluated(term: Term) -> Iterator[Term]:
    """The parts that no case guards, and that mention no bound variable."""
    yield term
    if term.op in ("cases", "or", "implies", "iff") or term.op in MOMENTS:
        return
    if term.op == "gradient" and term.args[1] == term.args[2]:
        yield from _always_evaluated(term.args[0])
    elif term.op in BINDERS:
        inside = _always_evaluated(term.args[0])
        fixed = (part for part in inside if part.free.isdisjoint(term.args[1].free))
        ends = node("and", *term.args[2:])
        yield from (part for part in fixed if not _divides_by(part, ends))  # Σ A/m, where m is 0
    else:
        for arg in term.args:
            yield from _always_evaluated(arg)


def _divides_by(term: Term, other: Term) -> bool:
    """Whether it is a quotient by a number that has a symbol of the other term in it."""
    return any(x.name in other.free for number in _nonzero_in(term) for x in leaves(number))


def _is_negative(exponent: Term) -> bool:
    top = exponent.args[0] if exponent.op == "div" else exponent
    return top.op == "neg" and root_order(exponent) > 0


def _inverts(term: Term) -> bool:
    return term.op == "inverse" or (term.op == "power" and _is_negative(term.args[1]))


def _nonzero_in(term: Term) -> list[Term]:
    if term.op == "div":
        return _factors(term.args[1])
    if (term.op, term.name) == ("fn", "log") or (term.op == "pow" and _is_negative(term.args[1])):
        return _factors(term.args[0])
    is_sign = term.op == "rel" and term.name in ("<", ">", "!=") and ZERO in term.args
    return [x for side in term.args for x in _factors(side) if is_sign and not shape_of(side)]


def _factors(term: Term) -> list[Term]:
    """Of a number that is not zero."""
    if term.op in ("mul", "div", "neg") or (term.op == "fn" and term.name in ("abs", "sqrt")):
        return [factor for arg in term.args for factor in _factors(arg)]
    if term.op == "pow" and term.args[1] != ZERO and root_order(term.args[1]):
        return _factors(term.args[0])
    return [term] if term.free else []
