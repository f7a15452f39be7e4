"""A normal form for totals of joint masses.

A mass is split into factors as far as the independences allow. Totals are linear, and nested ones
are merged. A variable is summed out where the factors that hold it are those of one joint mass.
What is left falls into connected parts, each an atom with canonical names for its variables.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import combinations, count, groupby, islice, permutations
from itertools import product as choices

from verify.proof.algebra.forms import Stuck
from verify.proof.probability import polynomials as poly
from verify.proof.probability.polynomials import Factors, Polynomial, key
from verify.proof.work import spend
from verify.terms import BINDERS, INFINITY, ONE, E, Term, fn, fresh, node, substitute, subterms, sym
from verify.terms.probability.independence import Independence, consequences, ordered
from verify.terms.probability.masses import DUMMY, is_lowered, is_total, mass, totalled, values_of

_MOST_POWER = 6
_MOST_NAMINGS = 24
_NUMBERS = frozenset({"num", "add", "neg", "mul", "div", "pow"})


class Normaliser:
    def __init__(self, independences: Sequence[Independence] = ()) -> None:
        self.independences = independences
        self.rules: dict[str, None] = {}
        self._known: dict[Term, Polynomial] = {}
        self._numbers = count()

    def normal(self, term: Term) -> Polynomial:
        if term not in self._known:
            spend(bool(term.args))
            self._known[term] = self._normal(term)
        return self._known[term]

    def canonical(self, term: Term) -> Term:
        return poly.to_term(self.normal(term))

    def _normal(self, term: Term) -> Polynomial:
        if term.op in _NUMBERS:
            return self._arithmetic(term)
        if term.op == "mass":
            values = {x: self.canonical(value) for x, value in values_of(term).items()}
            return poly.of(self._split(term.name, term.args[0], values).items())
        if term.op == "fn" and term.name in ("log", "logbase"):
            logs = [self._log(self.normal(arg)) for arg in term.args]
            return poly.multiplied(logs[0], *map(self._inverse, logs[1:]))
        if is_total(term):
            return self._total(term)
        if _is_finite_sum(term):
            return self._sum(term)
        if term.op == "derivative" and is_lowered(term):
            body, variable, point = term.args
            derivative = self._derivative(self.normal(body), variable)
            return self.normal(substitute(poly.to_term(derivative), {variable.name: point}))
        return poly.of([(self._inside(term), 1)])

    def _inside(self, term: Term) -> Term:
        if term.op in ("variable", "event", "unknown") or not term.args:
            return term
        if term.op in BINDERS:
            return term.with_args([self.canonical(term.args[0]), *term.args[1:]])
        if term.op == "partial":
            return term
        return term.with_args(map(self.canonical, term.args))

    def _arithmetic(self, term: Term) -> Polynomial:
        if term.op == "num":
            return poly.constant(term.value)
        parts = [self.normal(arg) for arg in term.args]
        if term.op == "add":
            return poly.added(parts)
        if term.op == "neg":
            return poly.scaled(parts[0], -1)
        if term.op == "mul":
            return poly.multiplied(*parts)
        if term.op == "div":
            return poly.multiplied(parts[0], self._inverse(parts[1]))
        power = parts[1].get((), Fraction(0))
        if parts[1].keys() <= {()} and power == int(power) and abs(power) <= _MOST_POWER:
            return poly.raised(parts[0] if power >= 0 else self._inverse(parts[0]), abs(int(power)))
        base, exponent = map(poly.to_term, parts)
        return poly.of([(fn("exp", exponent) if base == E else base**exponent, 1)])

    def _inverse(self, polynomial: Polynomial) -> Polynomial:
        if not polynomial:
            raise Stuck
        factors = next(iter(polynomial))
        if len(polynomial) == 1 and any(atom.op == "add" for atom, _ in factors):
            parts = [poly.raised(self.normal(atom), -n) for atom, n in factors]
            return poly.scaled(poly.multiplied(*parts), 1 / polynomial[factors])
        return poly.raised(polynomial, -1)

    def _log(self, argument: Polynomial) -> Polynomial:
        """Positive factors split off. So does a lone other one, whose logarithm must exist."""
        if len(argument) != 1:
            return poly.of([(fn("log", poly.to_term(argument)), 1)])
        ((factors, weight),) = argument.items()
        apart = [(atom, n) for atom, n in factors if is_positive(atom)]
        rest = [pair for pair in factors if pair not in apart]
        if weight > 0 and len(rest) == 1 and rest[0][1] % 2:
            apart, rest = [*apart, *rest], []
        parts = [
            poly.scaled(
                self.normal(atom.args[0])
                if atom.name == "exp" and atom.op == "fn"
                else _log_of(atom),
                n,
            )
            for atom, n in apart
        ]
        if weight > 0:
            sizes = [(weight.numerator, 1), (weight.denominator, -1)]
            parts += [
                poly.scaled(_log_of(poly.to_term(poly.constant(n))), s) for n, s in sizes if n > 1
            ]
        if rest or weight < 0:
            parts.append(
                _log_of(poly.to_term(poly.scaled(poly.of(rest), weight if weight < 0 else 1)))
            )
        return poly.added(parts)

    # Independence

    def _split(self, law: str, indices: Term, values: dict[Term, Term]) -> Factors:
        """m(i, j, K) = m(i, K) m(j, K) / m(K) where i ⊥ j | K."""
        facts = tuple(fact for fact in self.independences if fact.law == law)
        scope = frozenset(values)
        if facts and len(scope) > 1 and not indices.args:
            known = consequences(facts, scope)
            for pair in map(frozenset, combinations(ordered(scope), 2)):
                events = [x for x in scope - pair if x.op == "event"]
                if (pair, scope - pair) in known and all(values[x] == ONE for x in events):
                    self.rules["conditional-independence"] = None
                    spend()
                    found: list[tuple[Term, int]] = []
                    for gone, sign in (*(({x}, 1) for x in pair), (pair, -1)):
                        rest = {x: value for x, value in values.items() if x not in gone}
                        found += [(m, n * sign) for m, n in self._split(law, indices, rest).items()]
                    return dict(poly.monomial(found))
        return {mass(law, indices, values): 1} if values else {}

    # Totals

    def opened(self, term: Term) -> tuple[list[Term], Term]:
        """The variables of a total under new names, and its body."""
        dummies = []
        while is_total(term):
            body, old = term.args[:2]
            dummies.append(sym(f"{old.name.partition(DUMMY)[0]}{DUMMY}n{next(self._numbers)}"))
            term = substitute(body, {old.name: dummies[-1]})
        return dummies, term

    def _total(self, term: Term) -> Polynomial:
        self.rules["totals"] = None
        dummies, body = self.opened(term)
        return poly.added(
            poly.scaled(self._total_of(dummies, dict(factors)), weight)
            for factors, weight in self.normal(body).items()
        )

    def _total_of(self, dummies: list[Term], factors: Factors) -> Polynomial:
        spend(2)
        names = {dummy.name for dummy in dummies}
        for atom, power in factors.items():
            if power > 0 and not names.isdisjoint(atom.free):
                rest = poly.term_of({**factors, atom: power - 1}.items())
                if is_total(atom):
                    more, body = self.opened(atom)
                    return self.normal(totalled(rest * body, [*more, *dummies]))
                if _is_finite_sum(atom) and names.isdisjoint(Term("and", atom.args[2:]).free):
                    body, old, *ends = atom.args
                    index = fresh("i", rest.free | atom.free | names)
                    inner = totalled(rest * substitute(body, {old.name: index}), dummies)
                    return self.normal(atom.with_args([inner, index, *ends]))
        for dummy in dummies:
            if (simpler := self._without(dummy, factors)) is not None:
                return self.normal(totalled(simpler, [x for x in dummies if x != dummy]))
        return poly.of(self._connected(dummies, factors))

    def _without(self, dummy: Term, factors: Factors) -> Term | None:
        """The total over this variable, if it is one term or a marginal mass."""
        own = {atom: n for atom, n in factors.items() if dummy.name in atom.free}
        for atom, power in own.items():
            if power > 0 and (value := _only_value(dummy, atom, own)):
                rest = poly.term_of((a, n) for a, n in factors.items() if a != atom)
                return substitute(rest, {dummy.name: value})
        marginal = self._marginal(dummy, own)
        if marginal is None:
            return None
        self.rules["marginalisation"] = None
        return poly.term_of((a, n) for a, n in factors.items() if a not in own) * marginal

    def _marginal(self, dummy: Term, own: Factors) -> Term | None:
        masses = [atom.args[0] if atom.op == "partial" else atom for atom in own]
        if not masses or any(each.op != "mass" for each in masses):
            return None
        law, indices = masses[0].name, masses[0].args[0]
        values = {x: value for each in masses for x, value in values_of(each).items()}
        rest = {x: value for x, value in values.items() if value != dummy}
        marginal = mass(law, indices, rest)
        if len(rest) != len(values) - 1 or dummy.name in marginal.free | indices.free:
            return None
        (first, power), *others = own.items()
        if first.op == "partial" and (power, others) == (1, []):
            by = first.args[1:]
            return node("partial", marginal, *by) if rest.keys() >= set(by) else None
        split = self._split(law, indices, values)
        if own != {atom: n for atom, n in split.items() if dummy.name in atom.free}:
            return None
        return marginal * poly.term_of((a, -n) for a, n in split.items() if a not in own)

    def _connected(self, dummies: list[Term], factors: Factors) -> Iterable[tuple[Term, int]]:
        left, waiting = dict(factors), list(dummies)
        while waiting:
            group, own = [waiting.pop()], Factors()
            while more := [a for a in left if any(x.name in a.free for x in group)]:
                own |= {atom: left.pop(atom) for atom in more}
                group += [x for x in waiting if any(x.name in atom.free for atom in more)]
                waiting = [x for x in waiting if x not in group]
            yield self._closed(group, poly.term_of(own.items())), 1
        yield from left.items()

    def _closed(self, dummies: list[Term], body: Term) -> Term:
        """With each variable named after what takes it. Ties go to the least spelling."""
        taken = {
            x: min(
                (key(p.args[0]) for p in subterms(body) if p.op == "takes" and p.args[1] == x),
                default="",
            )
            for x in dummies
        }
        letters = {x: x.name.partition(DUMMY)[0] if not taken[x] else "x" for x in dummies}
        ranked = sorted(dummies, key=lambda x: (taken[x], letters[x]))
        ties = [list(group) for _, group in groupby(ranked, key=lambda x: (taken[x], letters[x]))]
        depth = _depth(body)
        while any(f"{DUMMY}{depth}." in name for name in body.free):
            depth += 1
        found = []
        for choice in islice(choices(*map(permutations, ties)), _MOST_NAMINGS):
            order = [x for group in choice for x in group]
            names = {x.name: sym(f"{letters[x]}{DUMMY}{depth}.{k}") for k, x in enumerate(order)}
            found.append(totalled(self.canonical(substitute(body, names)), names.values()))
        return min(found, key=key)

    def _sum(self, term: Term) -> Polynomial:
        body, index, *ends = term.args
        own = fresh(f"ι{_depth(body)}", body.free - {index.name})
        ends = [self.canonical(end) if term.op == "sum" else end for end in ends]
        parts = []
        for factors, weight in self.normal(substitute(body, {index.name: own})).items():
            inside = [(atom, n) for atom, n in factors if own.name in atom.free]
            atom = term.with_args([poly.term_of(inside), own, *ends])
            outside = [pair for pair in factors if pair not in inside]
            parts.append(poly.scaled(poly.of([*outside, (atom, 1)]), weight))
        return poly.added(parts)

    # Derivatives

    def _derivative(self, polynomial: Polynomial, by: Term) -> Polynomial:
        self.rules["regular-family"] = None
        return poly.added(
            poly.scaled(
                poly.multiplied(
                    poly.of([*factors, (atom, -1)]), self._derivative_of_atom(atom, by)
                ),
                weight * n,
            )
            for factors, weight in polynomial.items()
            for atom, n in factors
            if by.name in atom.free
        )

    def _derivative_of_atom(self, atom: Term, by: Term) -> Polynomial:
        if atom == by:
            return poly.constant(1)
        if any(p.op == "indicator" and by.name in p.free for p in subterms(atom)):
            raise Stuck
        if atom.op in ("mass", "partial"):
            return self._derivative_of_mass(atom, by)
        if atom.op == "add":
            return self._derivative(self.normal(atom), by)
        if atom.op == "fn" and atom.name in ("log", "exp"):
            inner = self.normal(atom.args[0])
            outer = self._inverse(inner) if atom.name == "log" else poly.of([(atom, 1)])
            return poly.multiplied(outer, self._derivative(inner, by))
        if is_total(atom):
            dummies, body = self.opened(atom)
            derivative = self._derivative(self.normal(body), by)
            return self.normal(totalled(poly.to_term(derivative), dummies))
        if _is_finite_sum(atom) and by.name not in Term("and", atom.args[1:]).free:
            derivative = self._derivative(self.normal(atom.args[0]), by)
            return self.normal(atom.with_args([poly.to_term(derivative), *atom.args[1:]]))
        return poly.of([(node("derivative", atom, by, by), 1)])

    def _derivative_of_mass(self, atom: Term, by: Term) -> Polynomial:
        whole, *earlier = atom.args if atom.op == "partial" else (atom,)
        values = values_of(whole)
        if by.name in Term("and", (whole.args[0], *values)).free:
            raise Stuck
        return poly.added(
            poly.multiplied(
                poly.of([(node("partial", whole, *sorted([*earlier, x], key=key)), 1)]),
                self._derivative(self.normal(value), by),
            )
            for x, value in values.items()
        )


def is_positive(atom: Term) -> bool:
    """Wherever its logarithm is asked for. A mass is never negative."""
    if is_total(atom) or atom.op in ("mul", "div"):
        return all(map(is_positive, atom.args[:1] if is_total(atom) else atom.args))
    if atom.op == "pow":
        return is_positive(atom.args[0])
    return atom.op in ("mass", "const") or atom == ONE or (atom.op, atom.name) == ("fn", "exp")


def _log_of(term: Term) -> Polynomial:
    return poly.of([(fn("log", term), 1)])


def _is_finite_sum(term: Term) -> bool:
    """A sum over a set that is not named is taken to be finite, or to converge absolutely."""
    if term.op == "sum":
        return {INFINITY, -INFINITY}.isdisjoint(term.args[2:])
    return term.op == "sum_over" and not is_total(term)


def _depth(term: Term) -> int:
    return max(map(_depth, term.args), default=0) + (term.op in BINDERS)


def _only_value(dummy: Term, atom: Term, own: Factors) -> Term | None:
    """The one value of the variable at which this factor is not 0 but 1."""
    masses = [each for each in own if each.op == "mass"]
    if atom == dummy:
        variables = [x for each in masses for x, value in values_of(each).items() if value == dummy]
        return ONE if any(x.op == "event" for x in variables) else None
    if atom.op == "indicator" and atom.args[0].name == "=" and masses:
        others = [side for side in atom.args[0].args if side != dummy]
        return others[0] if len(others) == 1 and dummy.name not in others[0].free else None
    return None
