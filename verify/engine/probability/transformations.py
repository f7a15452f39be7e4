"""The distribution of a function of random variables whose distributions are stated.

A sum or a multiple stays in its family where the record says so. Otherwise the operations are
undone one by one, each with its Jacobian, and a second variable is integrated out.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verify.engine.definitions import Unclear
from verify.engine.randomness import stated_law, unused
from verify.proof import Theorem, prove
from verify.results import Code
from verify.terms import (
    DISTRIBUTIONS,
    MOMENTS,
    ONE,
    PI,
    ZERO,
    E,
    Term,
    as_term,
    conjuncts,
    fn,
    fresh,
    member,
    node,
    product,
    rel,
    replaced,
    substitute,
    subterms,
    sym,
    total,
    unknowns,
)
from verify.terms.analysis.nodes import only_where
from verify.terms.distributions import Law, at_parameters, law, named
from verify.terms.probability.nodes import UP_TO
from verify.terms.probability.randomness import variables_in
from verify.terms.text import to_text

_BRIEF = 300  # counted steps


class Piece(NamedTuple):
    """The density is the sum of the pieces whose conditions hold."""

    formula: Term
    conditions: tuple[Term, ...] = ()


class Derived(NamedTuple):
    pieces: list[Piece]
    discrete: bool


class Variables:
    """The random variables that some facts give distributions to."""

    def __init__(self, facts: Sequence[Term], context: Sequence[Term] = ()) -> None:
        self.facts = tuple(facts)
        self.context = context or self.facts  # all that was stated, with the ranges of indices
        self.laws = [f.args for f in facts if f.name == "~" and f.args[1].op == "distribution"]
        self.names = {subject.name for subject, _ in self.laws} - {""}

    def assuming(self, conditions: Sequence[Term]) -> Variables:
        return Variables((*self.facts, *conditions), self.context)

    def holds(self, claim: Term) -> bool:
        found = prove(claim, self.facts, work=_BRIEF)
        return isinstance(found, Theorem) and not found.assumed

    def inside(self, term: Term) -> list[Term]:
        """With repeats. An order statistic X₍ₖ₎ stands for its whole sample."""
        return [x for x in variables_in(term) if x.name.partition("_{(")[0] in self.names]

    def stated(self, subject: Term) -> Term | None:
        found = stated_law(subject, self.facts)
        if found and self.inside(found):
            raise _unknown(subject)
        return found

    def are_independent(self, parts: Sequence[Term]) -> bool:
        """Whether these functions of the variables are, mutually."""
        found = [x for part in parts for x in dict.fromkeys(self.inside(part))]
        if len({*found}) < len(found):
            return False
        for group in (fact.args for fact in self.facts if fact.op == "independent"):
            if len(group) == 1 and all((x.op, x.name) == ("index", group[0].name) for x in found):
                are_numbered = all(index.op == "num" for x in found for index in x.args)
                return are_numbered or len(found) == 1
            if {*found} <= {*group} and not any(x.args and x.free for x in found):
                return True
        return False

    # Within a family

    def family_of(self, term: Term) -> Term | None:
        """Its distribution, where the records' closure rules give one."""
        if found := self.stated(term):
            general = DISTRIBUTIONS[found.name].special_case
            return at_parameters(general, found) if general else found
        random = [arg for arg in term.args if self.inside(arg)]
        if term.op == "sum":
            return self._of_a_sample(term)
        if term.op == "add" and len(random) > 1:
            return self._shifted(self._of_a_sum(random), [x for x in term.args if x not in random])
        inner = self.family_of(random[0]) if len(random) == 1 else None
        if inner is None:
            return None
        others = [arg for arg in term.args if arg is not random[0]]
        match term.op:
            case "add":
                return self._shifted(inner, others)
            case "mul" | "neg":
                return self._scaled(inner, product(others) if others else -ONE)
            case "div" if random[0] is term.args[0]:
                return self._scaled(inner, 1 / others[0])
            case "pow" if term.args[1].name == "2" and inner.name == "normal":
                mean, variance = inner.args
                if self.holds(rel(mean, "=", 0)):
                    return named("gamma", ONE / 2, 1 / (2 * variance))
        return None

    def _shifted(self, inner: Term | None, shifts: list[Term]) -> Term | None:
        if not (inner and shifts):
            return inner
        location, *rest = inner.args
        has_location = DISTRIBUTIONS[inner.name].has_location
        return inner.with_args([total([location, *shifts]), *rest]) if has_location else None

    def _scaled(self, inner: Term, factor: Term) -> Term | None:
        family = DISTRIBUTIONS[inner.name]
        if not family.scaling or not (family.has_location or self.holds(rel(factor, ">", 0))):
            return None
        sizes = {0: ONE, 1: fn("abs", factor), 2: factor**2, -1: 1 / factor}
        factors = [sizes[power] for power in family.scaling]
        factors[0] = factor if family.has_location else factors[0]
        return inner.with_args(k * value for k, value in zip(factors, inner.args, strict=True))

    def _of_a_sum(self, terms: list[Term]) -> Term | None:
        found = [each for each in map(self.family_of, terms) if each]
        if len(found) < len(terms) or len({each.name for each in found}) > 1:
            return None
        additive = DISTRIBUTIONS[found[0].name].additive
        columns = list(enumerate(zip(*(each.args for each in found), strict=True)))
        shared = (rel(own[0], "=", x) for k, own in columns if k not in additive for x in own[1:])
        if not (additive and self.are_independent(terms) and all(map(self.holds, shared))):
            return None
        return found[0].with_args(total(own) if k in additive else own[0] for k, own in columns)

    def _of_a_sample(self, term: Term) -> Term | None:
        body, index, *ends = term.args
        inner = self.family_of(body) if self._is_a_sample(body, index, ends) else None
        additive = DISTRIBUTIONS[inner.name].additive if inner else ()
        if not (inner and additive):
            return None
        if any(index.name in x.free for k, x in enumerate(inner.args) if k not in additive):
            return None
        return inner.with_args(
            term.with_args([x, index, *ends]) if k in additive else x
            for k, x in enumerate(inner.args)
        )

    def _is_a_sample(self, body: Term, index: Term, ends: Sequence[Term]) -> bool:
        """Whether its values at different indices are independent."""
        own = {*self.inside(body)}
        is_entry = len(own) == 1 and all(x.args == (index,) for x in own)
        return is_entry and self.are_independent([body]) and not self.inside(node("and", *ends))

    # Order statistics

    def ordered(self, term: Term, z: Term) -> Law | None:
        """The law of a least, a greatest or a k-th smallest value."""
        if term.op == "fn" and term.name in ("min", "max"):
            found = [self._continuous(arg, z) for arg in term.args]
            laws = [each for each in found if each]
            if len(laws) < len(found) or len({(each.low, each.high) for each in laws}) > 1:
                return None
            tails = [_tail(each, term.name) for each in laws]
            parts = (product([x.density, *tails[:k], *tails[k + 1 :]]) for k, x in enumerate(laws))
            return _like(laws[0], total(parts)) if self.are_independent(term.args) else None
        if not (sample := sample_of(term, self.context)):
            return None
        body, i, count, rank = sample
        own = self._is_a_sample(body, i, [count]) and self._continuous(body, z)
        if not own or i.name in own.low.free | own.high.free:
            return None
        if i.name not in own.density.free:
            ways = rank * fn("binomial", count, rank)
            below, above = _tail(own, "max") ** (rank - 1), _tail(own, "min") ** (count - rank)
            factors = [count, above] if rank == ONE else [count, below]
            factors = factors if rank in (ONE, count) else [ways, below, above]
            return _like(own, product([*factors, own.density]))
        if rank not in (ONE, count):
            return None
        tail = _tail(own, "min" if rank == ONE else "max")
        hazard = node("sum", own.density / tail, i, 1, count)
        return _like(own, hazard * node("prod", tail, i, 1, count))

    def _continuous(self, term: Term, z: Term) -> Law | None:
        found = self.stated(term) or self.family_of(term)
        return law(found, z) if found and not DISTRIBUTIONS[found.name].discrete else None

    # Densities

    def derived(self, term: Term, z: Term) -> Derived:
        """Its density at z. Raises `Unclear` if that cannot be told."""
        found = self.stated(term) or self.family_of(term)
        if own := law(found, z) if found else self.ordered(term, z):
            return Derived([Piece(own.density, tuple(own.support(z)))], own.discrete)
        random = [arg for arg in term.args if self.inside(arg)]
        if len(random) > 1 or term.op in ("sum", "prod"):
            return self._mixture(term, z)
        if not random:
            raise _unknown(term)
        point = unused("u", term, z, *self.facts)
        inner, pieces = self.derived(random[0], point), []
        for inverse, jacobian, conditions in self._inverses(term, random[0], z):
            for formula, needs in inner.pieces:
                formula, *moved = (substitute(x, {point.name: inverse}) for x in (formula, *needs))
                formula = formula if inner.discrete else formula * jacobian
                pieces.append(Piece(formula, (*conditions, *moved)))
        is_affine = term.op in ("add", "neg", "mul") or (
            term.op == "div" and random[0] != term.args[1]
        )
        if not pieces or (inner.discrete and not is_affine):
            raise _unknown(term)
        return Derived(pieces, inner.discrete)

    def density(self, derived: Derived) -> Term:
        """With the conditions that the facts settle left out."""
        parts = []
        for formula, conditions in derived.pieces:
            open_ones = [each for each in conditions if not self.holds(each)]
            if not any(self.holds(rel(*_denial(each))) for each in open_ones if each.name != "in"):
                parts.append(only_where(formula, node("and", *open_ones)) if open_ones else formula)
        return total(parts)

    def _inverses(
        self, term: Term, inner: Term, z: Term
    ) -> Iterator[tuple[Term, Term, tuple[Term, ...]]]:
        """Each value of the inner term that gives z, its derivative in size, and where it does."""
        others = [arg for arg in term.args if arg is not inner]
        is_first, positive = inner is term.args[0], (rel(z, ">", 0),)
        match term.name if term.op == "fn" else term.op:
            case "add":
                yield z - total(others), ONE, ()
            case "neg":
                yield -z, ONE, ()
            case "mul":
                yield z / product(others), 1 / fn("abs", product(others)), ()
            case "div" if is_first:
                yield z * others[0], fn("abs", others[0]), ()
            case "div":
                yield others[0] / z, fn("abs", others[0]) / z**2, ()
            case "exp" | "pow" if others in ([], [E]) and (term.op == "fn" or not is_first):
                yield fn("log", z), 1 / z, positive
            case "log":
                yield fn("exp", z), fn("exp", z), ()
            case "logit":
                yield 1 / (1 + fn("exp", -z)), fn("exp", -z) / (1 + fn("exp", -z)) ** 2, ()
            case "tan" if self.holds(
                node("and", rel(-PI / 2, "<=", inner), rel(inner, "<=", PI / 2))
            ):
                yield fn("arctan", z), 1 / (1 + z**2), ()
            case "sqrt":
                yield z**2, 2 * z, positive
            case "abs":
                yield from ((root, ONE, positive) for root in (z, -z))
            case "pow" if is_first:
                yield from self._roots(inner, others[0], z)

    def _roots(
        self, base: Term, power: Term, z: Term
    ) -> Iterator[tuple[Term, Term, tuple[Term, ...]]]:
        root = fn("sqrt", z) if power.name == "2" else z ** (1 / power)
        derivative, positive = root / (fn("abs", power) * z), (rel(z, ">", 0),)
        if power == -ONE:
            yield 1 / z, 1 / z**2, ()
        elif self.holds(rel(base, ">", 0)):
            yield root, derivative, positive
        elif self.holds(member(power / 2, "Z")):
            yield from ((each, derivative, positive) for each in (root, -root))

    def _mixture(self, term: Term, z: Term) -> Derived:
        """Hold one variable at each of its values, so that the others are left."""
        if any(part.op in MOMENTS and self.inside(part) for part in subterms(term)):
            raise _unknown(term)  # A mean does not move with the value that is held.
        found = self.inside(term)
        if len({*found}) == 1 and (simpler := self._with_one_occurrence(term, found[0])):
            return self.derived(simpler, z)
        if len({*found}) < 2 or not self.are_independent([*dict.fromkeys(found)]):
            raise _unknown(term)
        held = max(reversed(found), key=found.count)
        y = unused("y", term, z, *self.facts)
        if not (distribution := self.stated(held)):
            raise _unknown(held)
        own = law(distribution, y)
        given = self.assuming(own.support(y))
        inner = given.derived(replaced(term, {held: y}), z)
        if inner.discrete != own.discrete:
            raise _unknown(term)
        return Derived([Piece(own.mean_of(given.density(inner)))], inner.discrete)

    def _with_one_occurrence(self, term: Term, x: Term) -> Term | None:
        """(a + bX)/(c + dX) as b/d + (a − bc/d)/(c + dX)."""
        if term.op != "div":
            return None
        a, c = (replaced(side, {x: ZERO}) for side in term.args)
        b, d = (replaced(side, {x: ONE}) - replaced(side, {x: ZERO}) for side in term.args)
        simpler = b / d + (a - b * c / d) / (c + d * x)
        return simpler if self.holds(rel(term, "=", simpler)) else None


def _unknown(term: Term) -> Unclear:
    return Unclear(f"the distribution of {to_text(term)} could not be derived", Code.UNSUPPORTED)


def _denial(condition: Term) -> tuple[Term, str, Term]:
    return condition.args[0], {"<": ">=", "<=": ">", ">": "<="}[condition.name], condition.args[1]


def _like(own: Law, density: Term) -> Law:
    return Law(own.variable, density, own.low, own.high, own.conditions)


def _tail(own: Law, extreme: str) -> Term:
    """The chance of a value above the law's variable, for a minimum, or else of one below it."""
    t = fresh("t", own.density.free | own.low.free | own.high.free | own.variable.free)
    ends = (own.variable, own.high) if extreme == "min" else (own.low, own.variable)
    return node("integral", substitute(own.density, {own.variable.name: t}), t, *ends)


def sample_of(term: Term, facts: Sequence[Term]) -> tuple[Term, Term, Term, Term] | None:
    """A member of the sample, its index, its size, and the rank of the one that is taken."""
    if term.op == "sym" and (rank := _rank_in(term.name)):
        name = term.name.partition("_")[0]
        drawn = (fact.args[0] for fact in facts if fact.name == "~" and fact.args[0].name == name)
        i = next((x.args[0] for x in drawn if x.args and x.args[0].op == "sym"), sym("i"))
        body = Term("index", (i,), name)
        count = _stated_size(body, i, facts)
        return (body, i, count, rank) if count else None
    if term.op != "extremum" or term.name not in ("min", "max"):
        return None
    body, i, where = term.args
    count = _stated_size(body, i, facts) if where.op == "range" else None
    if where.op == "set_builder":
        count = _size(i, conjuncts(where.args[0]))
    return (body, i, count, ONE if term.name == "min" else count) if count else None


def _stated_size(body: Term, i: Term, facts: Sequence[Term]) -> Term | None:
    """By the range of the index and the end of a list such as X_1, ..., X_m. With neither, n."""
    entries = (part for fact in facts for part in subterms(fact) if part.op == "index")
    lists = {x.style for x in entries if x.name in unknowns(body) and UP_TO in x.style}
    sizes = {_listed_size(*each.split(UP_TO, 1)) for each in lists}
    bounds = [fact for fact in facts if i.name in fact.free and fact.free == unknowns(fact)]
    if {*bounds} - _from_one(i):
        sizes.add(_size(i, bounds))
    return None if len(sizes) > 1 else sizes.pop() if sizes else sym("n")


def _listed_size(first: str, last: str) -> Term | None:
    if first == "1" and last.isdecimal():
        return Term("num", name=last)
    return sym(last) if first == "1" and len(last) == 1 else None


def _from_one(i: Term) -> set[Term]:
    return {rel(ONE, "<=", i), rel(i, ">=", 1), member(i, "Z"), member(i, "N")}


def _size(i: Term, bounds: Sequence[Term]) -> Term | None:
    """The last index, if the bounds let i run from 1 to it."""
    others = [*{*bounds} - _from_one(i)]
    if len(others) != 1 or others[0].op != "rel" or others[0].args[0] != i:
        return None
    sign, end = others[0].name, others[0].args[1]
    if sign == "in" and end.op == "finite_set":
        is_whole = {x.name for x in end.args} == {str(k + 1) for k in range(len(end.args))}
        return as_term(len(end.args)) if is_whole else None
    return end if sign == "<=" else None


def _rank_in(name: str) -> Term | None:
    rank = name.partition("_{(")[2].removesuffix(")}")
    if rank.isdecimal():
        return Term("num", name=rank)
    return sym(rank) if rank in ("j", "k", "r", "n") else None


def order_statistics(term: Term) -> list[Term]:
    found = (p for p in subterms(term) if p.name in ("min", "max") or _rank_in(p.name))
    return list(dict.fromkeys(found))
