"""A model of terms, with a value for each symbol, entry and random variable.

It shares no code with the kernel. Values come from a small pool, so that they often meet an edge
or each other. Only improper integrals, series and limits are left to `verify.numeric`.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product as combinations
from math import comb
from random import Random

from benchmarks.differential import values
from benchmarks.differential.values import TooClose, Undefined, Unknown, Value, sign, total, whole
from verify.numeric import Agreement, examine, quick_counterexample
from verify.terms import (
    FIRST_INTEGER,
    INFINITY,
    MOMENTS,
    RUNNING_LETTERS,
    Term,
    as_term,
    by_definition,
    node,
    rel,
    replaced,
    substitute,
    subterms,
    sym,
    unknowns,
)

_POOL = "0 0 1 1 -1 -1 2 -2 3 -3 4 5 1/2 -1/2 3/2 -3/2 1/3 1/4 -2/3"
POOL = [Fraction(x) for x in _POOL.split()]
_SIGNS = {"=": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}
_STEP = Fraction(1, 10**24)
_BOOLE = (7, 32, 12, 32, 7)
Bound = dict[str, Value]


def is_random(name: str) -> bool:
    return name in ("X", "Y", "Z", "N")


class World:
    """Values are drawn as they are first read, to meet the facts that speak of them alone."""

    def __init__(self, seed: int, facts: Sequence[Term]) -> None:
        self.seed, self.rng, self.facts = seed, Random(seed), facts
        self.drawn: dict[object, Value] = {}
        self.defined = {f.args[0].name: f.args[1] for f in facts if _is_definition(f)}
        self.formulas = {f.args[0].name: f for f in facts if _is_formula(f)}
        self.laws = {f.args[0].name: f.args[1] for f in facts if f.name == "~"}
        self.independent = {v.name for f in facts if f.op == "independent" for v in f.args}
        self.identical = {v.name for f in facts if f.op == "identical" for v in f.args}

    def draw(self, name: str, key: object) -> Value:
        if key not in self.drawn:
            if not (pool := _pool(name, tuple(self.facts))):
                raise Unknown
            self.drawn[key] = self.rng.choice(pool)
        return self.drawn[key]

    def outcomes(self, term: Term, bound: Bound) -> Iterator[tuple[Value, Bound]]:
        """Each way in which the term's random variables can fall, with its probability."""
        entries = (p for p in subterms(term) if p.op in ("sym", "index") and is_random(p.name))
        names = {(p.name, *(str(i) for _ in p.args)) for p in entries for i in (1, 2, 3)}
        free = sorted(key for key in names if key[0] in self.independent or key[0] in self.laws)
        joint = sorted(names.difference(free))
        rows = [[(p, {key: x}) for p, x in self._law(key, bound)] for key in free]
        if joint:
            chances = enumerate(Fraction(n, 10) for n in (1, 2, 3, 4))
            rows.append([(p, {k: self._joint(k, w) for k in joint}) for w, p in chances])
        for choice in combinations(*rows):
            fallen = {"_".join(key): x for _, each in choice for key, x in each.items()}
            if chance := values.product(*(p for p, _ in choice)):
                yield chance, bound | fallen

    def _joint(self, key: tuple[str, ...], outcome: int) -> Value:
        if key[0] in self.identical:  # equal in law, as one variable is to itself
            return self.draw(key[0], ("identical", outcome))
        return self.draw(key[0], (key, outcome))

    def _law(self, key: tuple[str, ...], bound: Bound) -> list[tuple[Value, Value]]:
        if (law := self.laws.get(key[0])) is None:
            own = "identical" if key[0] in self.identical else key
            return [(Fraction(w, 3), self.draw(key[0], (own, w))) for w in (1, 2)]
        *trials, p = (self.value(parameter, bound) for parameter in law.args)
        n = whole(trials[0]) if trials else 1
        if law.name not in ("bernoulli", "binomial") or n is None or n < 1 or not 0 <= p <= 1:
            raise Unknown
        return [(comb(n, k) * p**k * (1 - p) ** (n - k), Fraction(k)) for k in range(n + 1)]

    def value(self, term: Term, bound: Bound) -> Value:
        if term.op == "num":
            return term.value
        if term.op == "sym":
            return self._symbol(term.name, bound)
        if term.op in _COMPOUNDS:
            return _COMPOUNDS[term.op](self, term, bound)
        if term.op == "fn" and term.name not in values.FUNCTIONS:
            if (defined := by_definition(term)) is None:
                raise Unknown
            return self.value(defined, bound)
        args = [self.value(arg, bound) for arg in term.args]
        match term.op:
            case "add":
                return total(*args)
            case "neg":
                return -args[0]
            case "mul":
                return values.product(*args)
            case "div":
                return values.product(args[0], values.power(args[1], Fraction(-1)))
            case "pow":
                return values.power(*args)
            case "fn":
                return values.FUNCTIONS[term.name](*args)
        return self._unknown(term, args, bound)

    def _symbol(self, name: str, bound: Bound) -> Value:
        if name in bound:
            return bound[name]
        if name in self.defined:
            return self.value(self.defined[name], bound)
        if is_random(name):
            raise Unknown
        return self.draw(name, name)

    def _unknown(self, term: Term, args: list[Value], bound: Bound) -> Value:
        if term.op == "const" and term != INFINITY:
            return +getattr(values.mp, term.name)
        if term.op not in ("index", "call") or any(type(x) is not Fraction for x in args):
            raise Unknown
        if is_random(term.name):
            if (key := f"{term.name}_{args[0]}") not in bound:
                raise Unknown
            return bound[key]
        if term.name in self.formulas:
            head, body = self.formulas[term.name].args
            return self.value(body, {head.args[0].name: args[0]})
        return self.draw(term.name, (term.name, *args))

    def holds(self, claim: Term, bound: Bound) -> bool:
        """Sides that cannot be told apart count as equal."""
        if claim.op in ("and", "or"):
            parts = (self.holds(part, bound) for part in claim.args)
            return all(parts) if claim.op == "and" else any(parts)
        if claim.op != "rel" or claim.name == "~":
            return True
        if _is_improper(claim):
            return self._by_numerics(claim, bound)
        if claim.name == "in":
            return self._is_member(*claim.args, bound)
        left, right = (self.value(side, bound) for side in claim.args)
        try:
            return sign(total(left, -right)) in _SIGNS[claim.name]
        except TooClose:
            if abs(left) < values.CLOSE and 0 not in _SIGNS[claim.name]:
                raise
            return 0 in _SIGNS[claim.name]

    def _is_member(self, element: Term, where: Term, bound: Bound) -> bool:
        if where.op == "finite_set":
            return self.holds(node("or", *(rel(element, "=", x) for x in where.args)), bound)
        if where.op != "set":
            raise Unknown
        x = self.value(element, bound)
        return where.name == "R" or (whole(x) is not None and x >= FIRST_INTEGER.get(where.name, x))

    def _by_numerics(self, claim: Term, bound: Bound) -> bool:
        point = {name: self.value(sym(name), bound) for name in sorted(claim.free)}
        if unknowns(claim) != claim.free or any(type(x) is not Fraction for x in point.values()):
            raise Unknown
        closed = substitute(claim, {name: as_term(x) for name, x in point.items()})
        if quick_counterexample(closed):
            return False
        if not isinstance(examine(closed, digits=6), Agreement):
            raise Unknown
        return True

    def surely(self, claim: Term) -> bool:
        """On every outcome."""
        return all(self.holds(claim, fallen) for _, fallen in self.outcomes(_outside(claim), {}))

    def meets(self, facts: Sequence[Term]) -> bool:
        try:
            return all(map(self.surely, facts))
        except (Undefined, Unknown):
            return False


def _is_definition(fact: Term) -> bool:
    """In a case of the run, r and s are the symbols that have one."""
    return fact.name == "=" and fact.args[0] in (sym("r"), sym("s"))


def _is_formula(fact: Term) -> bool:
    """f(c) = c + 1 defines f, whatever the letter. Only f(c) = c names a fixed point."""
    if fact.name != "=" or fact.args[0].op != "call":
        return False
    head, body = fact.args
    is_closed = head.name not in unknowns(body)
    return head.args[0].op == "sym" and head.free <= body.free and bool(body.args) and is_closed


@lru_cache(maxsize=256)
def _pool(name: str, facts: tuple[Term, ...]) -> list[Value]:
    bare, pool = World(0, ()), POOL
    for fact in facts:
        own = {p: sym("?") for p in subterms(fact) if p.name == name and _is_general(p)}
        alone = replaced(fact, own)
        if unknowns(alone) == {"?"} and alone == _outside(alone) and not _is_improper(alone):
            pool = [x for x in pool if bare.meets([substitute(alone, {"?": as_term(x)})])]
    return pool


def _is_general(part: Term) -> bool:
    return all(arg.op == "sym" and arg.name in RUNNING_LETTERS for arg in part.args)


@lru_cache(maxsize=256)
def _outside(term: Term) -> Term:
    """Without what stands inside E, Var, Cov and Pr."""
    return replaced(term, {part: as_term(0) for part in subterms(term) if part.op in MOMENTS})


@lru_cache(maxsize=256)
def _is_improper(claim: Term) -> bool:
    return any(
        part == INFINITY or part.op in ("limit", "bar") or _is_hard_integral(part)
        for part in subterms(claim)
    )


def _is_hard_integral(part: Term) -> bool:
    return part.op == "integral" and _degree(part.args[0], part.args[1].name) > 5


def _degree(term: Term, name: str) -> int:
    """As a polynomial; a large number for any other term."""
    if name not in term.free or term.op == "sym":
        return int(name in term.free)
    degrees = [_degree(arg, name) for arg in term.args]
    if term.op in ("add", "neg") or (term.op == "div" and not degrees[1]):
        return max(degrees)
    if term.op == "pow" and term.args[1].op == "num" and term.args[1].name.isdigit():
        return degrees[0] * int(term.args[1].name)
    return sum(degrees) if term.op == "mul" else 99


def _cases(world: World, term: Term, bound: Bound) -> Value:
    for value, condition in zip(term.args[::2], term.args[1::2], strict=True):
        if world.holds(condition, bound):
            return world.value(value, bound)
    raise Undefined


def _counted(world: World, term: Term, bound: Bound) -> Value:
    body, index, *ends = term.args
    first, last = (whole(world.value(end, bound)) for end in ends)
    if first is None or last is None:
        raise Undefined
    if last - first > 40:
        raise Unknown
    parts = [world.value(body, bound | {index.name: Fraction(k)}) for k in range(first, last + 1)]
    return total(*parts) if term.op == "sum" else values.product(*parts)


def _integral(world: World, term: Term, bound: Bound) -> Value:
    """By Boole's rule, which is exact up to degree 5. An antiderivative starts from 0."""
    body, x, *ends = term.args
    if _degree(body, x.name) > 5:
        raise Unknown
    low, high = values.alike(*[Fraction(0), *(world.value(end, bound) for end in ends)][-2:])
    places = (bound | {x.name: low + (high - low) * k / 4} for k in range(5))
    heights = (w * world.value(body, at) for w, at in zip(_BOOLE, places, strict=True))
    return values.product(total(*heights), (high - low) / 90)


def _derivative(world: World, term: Term, bound: Bound) -> Value:
    body, x, point = term.args
    if any(part.op in ("call", "derivative") for part in subterms(body)):
        raise Unknown
    centre = world.value(point, bound)
    below, here, above = (
        world.value(body, bound | {x.name: total(centre, k * _STEP)}) for k in (-1, 0, 1)
    )
    left, right = (values.real(total(b, -a)) * 10**24 for a, b in ((below, here), (here, above)))
    if abs(left - right) > values.CLOSE / 100:
        raise Undefined if abs(left - right) > 1e-3 else Unknown
    return (left + right) / 2


def _moment(world: World, term: Term, bound: Bound) -> Value:
    first, last = term.args[0], term.args[-1]
    if term.op in ("var", "cov"):
        means = [node("expect", each) for each in (first * last, first, last)]
        return world.value(means[0] - means[1] * means[2], bound)
    read = world.value if term.op == "expect" else lambda *at: Fraction(world.holds(*at))
    return total(*(values.product(p, read(first, at)) for p, at in world.outcomes(first, bound)))


_COMPOUNDS = {
    "cases": _cases,
    "sum": _counted,
    "prod": _counted,
    "integral": _integral,
    "antiderivative": _integral,
    "derivative": _derivative,
    **dict.fromkeys(MOMENTS, _moment),
}
