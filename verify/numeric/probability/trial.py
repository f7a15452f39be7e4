"""What must be made up to evaluate a claim: values for its variables, and their joint laws."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product as choices
from math import prod
from typing import NamedTuple

from verify.numeric.probability.expansion import Expansion, Values
from verify.numeric.probability.laws import Law, Number, Outcome, network
from verify.terms import BINDERS, ORDERS, Term, as_term, conjuncts, node, rel, subterms, sym
from verify.terms.probability.independence import ordered
from verify.terms.probability.lowering import Lowering
from verify.terms.probability.masses import (
    AMBIENT,
    DUMMY,
    Unsupported,
    is_lowered,
    is_total,
    values_of,
)
from verify.terms.probability.model import Model
from verify.terms.probability.nodes import joint
from verify.terms.probability.variables import takes, variable_of, written

MOST_OUTCOMES = 256
_SIZES = {1: 5, 2: 4, 3: 3, 4: 3}  # values for each of so many variables
_SIMPLE = "1 2 4 0 3 7 -1 -2 1/2 1/4 3/4 1/3 2/3 -1/2 -3 12 20"
_VARIED = "-7/3 11/4 2/7 -3/5 9/2 5/8 -13/2 17/3 3/11 10/11 1/13 -1/9 23/2 -2 3 0 1 5 8 2 -5 13"
LawKey = tuple[str, Term]


class Instance(NamedTuple):
    claim: Term
    facts: list[Term]
    shown: list[tuple[Term, Term]]  # the tables, and the values that free variables took


class Trial:
    """Raises `Unsupported` if no finite law can stand for the claim's."""

    def __init__(self, model: Model) -> None:
        self.model = model
        lowering = Lowering(model, as_stated=True, is_sampled=True)
        goal = model.claim.args[1] if model.space.premises else model.claim
        self.claim = lowering.statement(goal)
        self.cannot_refute, self.cannot_confirm = "", ""
        self.facts = [*self._facts(lowering), *model.formulas.supports]
        if lowering.has_opaque_parts:
            raise Unsupported(lowering.doubt)
        self.parts = [part for term in (self.claim, *self.facts) for part in subterms(term)]
        self.masses = list(dict.fromkeys(part for part in self.parts if part.op == "mass"))
        self.parameters = self._parameters()
        self.scopes: dict[LawKey, set[Term]] = {}
        for each in self.masses:
            self.scopes.setdefault(self._key(each), set()).update(
                values_of(each).keys() - self.parameters
            )
        self.variables = ordered(set().union(*self.scopes.values()))
        self._widen()
        doubt = (
            lowering.doubt
            or model.conditionals.guess
            or model.space.overlap([*self.variables, *self.parameters])
        )
        self.cannot_refute = self.cannot_refute or doubt or self._stated_elsewhere()
        self.cannot_confirm = self.cannot_confirm or self._too_special()
        if lowering.is_special_case:
            self.cannot_confirm = "its set was tried only as the whole range"

    def _facts(self, lowering: Lowering) -> Iterator[Term]:
        model = self.model
        formulas = [fact for *_, fact in model.formulas.equations]
        for fact in (*model.facts, *model.space.premises):
            is_met = fact in model.structure.independences and not self._is_on_events(fact)
            if (
                fact.op in ("random", "partition")
                or is_met
                or fact in model.structure.impossible
                or fact in formulas
            ):
                continue
            if fact.op == "identical" or fact.name == "~":
                if is_lowered(self.claim):
                    self.cannot_refute = "a distribution that is stated was not imposed"
                elif fact.name == "~":
                    yield fact
                continue
            yield from conjuncts(lowering.statement(fact))

    def _is_on_events(self, fact: Term) -> bool:
        """Given an event, an independence is one equation, and no property of a network."""
        said = self.model.structure.independences[fact]
        return any(x.op == "event" for each in said for x in each.given)

    def _key(self, each: Term) -> LawKey:
        return each.name, joint(
            [*each.args[0].args, *ordered(values_of(each).keys() & self.parameters)]
        )

    def _parameters(self) -> frozenset[Term]:
        """The variables that a derivative moves, which cannot have only a few values."""
        moving = {part.args[1].name for part in self.parts if part.op == "derivative"}
        pairs = [pair for each in self.masses for pair in values_of(each).items()]
        found = frozenset(x for x, value in pairs if value.free & moving)
        outcomes = {
            x
            for d in self.model.space.densities
            for x in self.model.conditionals.conditional(d).outcomes
        }
        stated = {
            x
            for said in self.model.structure.independences.values()
            for each in said
            for x in each.variables
        }
        if found & (outcomes | stated) or any(x.args for x in found):
            raise Unsupported("a density is differentiated in one of its variables")
        bound = {
            part.args[1].name for part in self.parts if part.op in BINDERS and not is_total(part)
        }
        labels = joint([*(x for x, _ in pairs), *(each.args[0] for each in self.masses)])
        if any(name in bound or DUMMY in name for name in labels.free):
            raise Unsupported("it has unboundedly many variables")
        return found

    def _widen(self) -> None:
        """A variable that only an independence or an impossible event speaks of is there too."""
        events = (p for event in self.model.structure.impossible.values() for p in subterms(event))
        more = {self.model.space.variable(part) for part in events if part.op == "event"}
        self.scopes.get((AMBIENT, joint([])), set()).update(more)
        for said in self.model.structure.independences.values():
            for fact in said:
                if len(fact.groups) > 1 and (scope := self.scopes.get((fact.law, joint([])))):
                    scope.update(fact.given)
        self.variables = ordered(set().union(*self.scopes.values()))

    def _stated_elsewhere(self) -> str:
        laws = {density.law for density, *_ in self.model.formulas.equations}
        if any(law in laws for law, _ in self.scopes):
            return "what is stated of other densities may bear on it"
        for each in self.masses:
            for variable, value in values_of(each).items():
                other = variable_of(value)
                if other != variable and other in self.variables:
                    return "one variable takes the value of another"
        if len({law for law, _ in self.scopes}) < len(self.scopes):
            return "one letter stands for several laws"
        return ""

    def _too_special(self) -> str:
        if any(part.op == "indicator" or part.name in ("floor", "ceil") for part in self.parts):
            return "a few outcomes say little about the chance of a range of values"
        if any(part.op == "rel" and part.name in (*ORDERS, "!=") for part in subterms(self.claim)):
            return "a few laws cannot confirm an inequality"
        used = {part.name for part in subterms(self.model.claim)}
        for fact in (x for said in self.model.structure.independences.values() for x in said):
            if any(x.op == "event" for x in fact.variables):
                if any(x.op != "event" and x.name not in used for x in fact.given):
                    return "what its events are independent given may be an event too"
        return ""

    # Values

    @cached_property
    def free(self) -> dict[Term, Term]:
        """Each value that is written and not summed over, with its variable."""
        found = {
            value: variable
            for each in self.masses
            for variable, value in values_of(each).items()
            if variable not in self.parameters and value.op != "num" and DUMMY not in value.name
            if variable_of(value)
        }
        return found | {
            part: self.model.space.variable(part)
            for part in self.parts
            if part.op == "event" and part.args[0].op != "variable"
        }

    def _constraints(self, variable: Term) -> list[tuple[Term, Term]]:
        """The facts on it alone, each with the name that it has there."""
        found = []
        for fact in self.facts:
            names = {p for p in subterms(fact) if p.op in ("sym", "index", "mass")}
            names -= {i for name in names if name.op == "index" for i in name.args}
            if len(names) == 1 and variable_of(name := names.pop()):
                own = self.free.get(name) or self.model.space.variable(name)
                if own == variable or (own.args and own.name == variable.name):
                    found.append((fact, name))
        return found

    def _values(self, variable: Term, size: int, chance: random.Random | None) -> list[Fraction]:
        if variable.op == "event":
            return [Fraction(1), Fraction(0)]
        expansion = Expansion(lambda _: Law({}, {}, "", spread=1), {})
        taken = (values_of(each).get(variable) for each in self.masses)
        known = (expansion.number(value, {}) for value in taken if value and not value.free)
        literals = [value for value in known if isinstance(value, Fraction)]
        pool = [Fraction(x) for x in (_VARIED if chance else _SIMPLE).split()]
        if chance:
            front = pool[:13]
            chance.shuffle(front)
            pool = front + chance.sample(pool[13:], len(pool) - 13)
        constraints = self._constraints(variable)
        allowed = [
            x
            for x in dict.fromkeys([*literals, *pool])
            if all(expansion.truth(fact, {name: x}) is not False for fact, name in constraints)
        ]
        if len(allowed) < 2:
            raise Unsupported("no values were found that meet the facts")
        return sorted(allowed[: max(size, len({*literals}) + 1)])

    def _ranges(self, values: dict[Term, list[Fraction]]) -> dict[Term, list[Fraction]]:
        ranges = {}
        for dummy in (part.args[1] for part in self.parts if is_total(part)):
            own = {
                x for each in self.masses for x, value in values_of(each).items() if value == dummy
            }
            own = own or {self.model.space.variable(sym(dummy.name.partition(DUMMY)[0]))}
            if len(own) != 1 or not own <= values.keys():
                raise Unsupported("it is not clear what a total runs over")
            ranges[dummy] = values[own.pop()]
        return ranges

    # Laws

    def instance(self, attempt: int, *, is_simple: bool) -> Instance:
        """A simple one has two values for each variable, and chances in tenths."""
        chance = random.Random(attempt)
        count = max(
            (sum(x.op != "event" for x in scope) for scope in self.scopes.values()), default=1
        )
        size = 2 if is_simple else _SIZES.get(count, 2)
        values = {x: self._values(x, size, None if is_simple else chance) for x in self.variables}
        unknowns: list[Term] = []
        laws = {
            key: self._law(key, values, attempt, 10 if is_simple else 97, unknowns)
            for key in self.scopes
        }
        expansion = Expansion(
            lambda each: laws[self._key(each)], self._ranges(values), self.parameters
        )
        at = {
            value: chance.choice(values.get(x, [Fraction(0), Fraction(1)]))
            for value, x in self.free.items()
        }
        facts = [rel(unknown, ">", 0) for unknown in unknowns]
        for fact in self.facts:
            for point in self._points(fact, at, values):
                if (truth := expansion.truth(fact, point)) is False:
                    raise Unsupported("no law was found that meets the facts")
                facts += [truth] if isinstance(truth, Term) else []
        shown = [(value, as_term(number)) for value, number in at.items()]
        shown += [row for key, law in laws.items() for row in self._table(key, law)]
        return Instance(expansion.term(self.claim, at), list(dict.fromkeys(facts)), shown)

    def _points(
        self, fact: Term, at: Values, values: dict[Term, list[Fraction]]
    ) -> Iterator[Values]:
        """A fact on a variable holds for each of its values."""
        names = [
            p
            for p in dict.fromkeys(subterms(fact))
            if p.op in ("sym", "index") and DUMMY not in p.name
        ]
        own = {x: self.free.get(x) or self.model.space.variable(x) for x in names}
        own = {x: variable for x, variable in own.items() if variable in values}
        for choice in choices(*(values[variable] for variable in own.values())):
            yield {**at, **dict(zip(own, choice, strict=True))}

    def _law(
        self,
        key: LawKey,
        values: dict[Term, list[Fraction]],
        attempt: int,
        spread: int,
        unknowns: list[Term],
    ) -> Law:
        scope = ordered(self.scopes[key])
        if prod(len(values[x]) for x in scope) > MOST_OUTCOMES:
            raise Unsupported("it has too many outcomes to go through")
        stated = [
            (f, each) for f, said in self.model.structure.independences.items() for each in said
        ]
        facts = [each for f, each in stated if each.law == key[0] and not self._is_on_events(f)]
        parents, is_general = network(scope, facts)
        if not is_general:
            self.cannot_confirm = "the variables tried were more independent than is stated"
        law = Law(parents, values, f"{attempt} {key!r}", spread=spread)
        weights = self._weights(key, law, unknowns)
        if weights != law.chances:
            if any(len(parents[x]) < place for place, x in enumerate(parents)):
                raise Unsupported("no law was found that meets the facts")
            law.reweigh(weights)
        return law

    def _weights(self, key: LawKey, law: Law, unknowns: list[Term]) -> dict[Outcome, Number]:
        """Impossible outcomes weigh nothing. For the equations to solve, the others are unknown."""
        parameters = [written(x) for x in key[1].args if x in self.parameters]
        weights = {
            outcome: law.tilted(outcome, parameters) if parameters else chance
            for outcome, chance in law.chances.items()
        }
        for outcome in weights if key[0] == AMBIENT else ():
            at = {written(x): value for x, value in zip(law.variables, outcome, strict=True)}
            expansion = Expansion(lambda _: law, {})
            for event in self.model.structure.impossible.values():
                if expansion.number(Lowering(self.model).lower(node("indicator", event)), at):
                    weights[outcome] = Fraction(0)
        equations = [fact for fact in self.facts if fact.name == "="]
        if any(
            part.op == "mass" and self._key(part) == key for f in equations for part in subterms(f)
        ):
            for outcome in [each for each, weight in weights.items() if weight][1:]:
                unknowns.append(sym(f"w_{{{DUMMY}{len(unknowns)}}}"))
                weights[outcome] = unknowns[-1]
        return weights

    def _table(self, key: LawKey, law: Law) -> Iterator[tuple[Term, Term]]:
        for outcome, chance in law.chances.items():
            pairs = list(zip(law.variables, outcome, strict=True))
            yield self._row(key, pairs), as_term(chance)

    def _row(self, key: LawKey, pairs: Sequence[tuple[Term, Fraction]]) -> Term:
        if self.model.space.densities:
            outcomes = (takes(x.args[0] if x.op == "event" else x, as_term(v)) for x, v in pairs)
            given = (takes(x, written(x)) for x in key[1].args if x in self.parameters)
            return Term("density", (joint(outcomes), joint(given)), key[0])
        items = [
            (written(x) if value else node("complement", written(x)))
            if x.op == "event"
            else rel(written(x), "=", value)
            for x, value in pairs
        ]
        return node("prob", items[0] if len(items) == 1 else joint(items))
