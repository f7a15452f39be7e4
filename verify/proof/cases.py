"""The search for a proof of a scalar claim: it splits it into cases, and accounts for each."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from verify.proof import contexts, domains, normal, zero
from verify.proof.algebra import divisors, signs
from verify.proof.algebra.context import Context, Ledger, Requirement, Undefined
from verify.proof.algebra.forms import HALF, Form, Stuck
from verify.proof.calculus import written
from verify.proof.contexts import Case
from verify.proof.facts import equations, hypotheses, randomness
from verify.proof.facts.stated import with_limits_of
from verify.proof.statements import (
    averaged_names,
    by_derivatives,
    is_widened,
    on_an_open_range,
    outside_means,
    random_names,
    variable_of_integration,
)
from verify.terms import INFINITY, NEGATED, Term, conjuncts, node, rel, subterms, unknowns
from verify.terms.lemma import Identity

DEEPEST_SPLIT = 3


class _Defined(NamedTuple):
    """Holds wherever both sides are defined. Unlike a branch, it has no alternative."""

    form: Form
    relation: str


@dataclass
class Search:
    claim: Term
    known: tuple[Term, ...]
    trusted: tuple[Identity, ...]
    is_false: bool
    used: list[Ledger] = field(default_factory=list)
    excluded: list[Form] = field(default_factory=list)
    unmet: dict[Requirement, None] = field(default_factory=dict)
    domain: dict[Requirement, None] = field(default_factory=dict)
    consulted: set[str] = field(default_factory=set)  # the names whose ranges it looked up
    settled: list[Case] = field(default_factory=list)  # proved, and not as empty or undefined

    def run(self) -> bool:
        if self.random:
            kept = [fact for fact in self.known if not self.narrows_a_law(fact)]
            self.known = with_limits_of(self.known, kept)
        return self.statement(self.claim, ()) or self.by_alternatives(self.claim)

    @cached_property
    def random(self) -> frozenset[str]:
        """The names whose means are taken. A case on one of them would be read as certain."""
        terms = (self.claim, *self.known)
        return random_names(self.known) if any(map(averaged_names, terms)) else frozenset()

    def is_event(self, condition: Term) -> bool:
        return not self.random.isdisjoint(outside_means(condition))

    def narrows_a_law(self, fact: Term) -> bool:
        """Beside its distribution, X > 0 is idle or impossible, and must not get into a mean."""
        if fact.op != "rel" or fact.name == "~" or averaged_names(fact):
            return False
        names = self.random & unknowns(fact)
        laws = [law for law in self.known if law.op == "rel" and law.name == "~"]
        return any(
            names == self.random & unknowns(law) == {law.args[0].name}
            and law.args[1].op == "distribution"
            and all(p == law.args[0] for p in subterms(fact) if p.name == law.args[0].name)
            for law in laws
        )

    def statement(self, claim: Term, case: Case) -> bool:
        match claim.op:
            case "and":
                return all(self.statement(part, case) for part in claim.args)
            case "iff":
                ways = (claim.args, claim.args[::-1])
                return all(self.statement(node("implies", *way), case) for way in ways)
            case "implies":
                return self.implication(conjuncts(claim.args[0]), claim.args[1], case)
            case "bounded":
                return self.directly(case, lambda ctx: self.is_bounded(ctx, claim.args[0]))
            case "or":
                return self.either(claim.args, case)
            case "rel" if claim.name == "in" and claim.args[1].op in ("interval", "finite_set"):
                return self.statement(node("and", *hypotheses.membership(claim)), case)
            case "rel" if claim.name == "in" and claim.args[1].op == "set":
                return self.is_defined(claim.args[:1], case) and self.directly(
                    case, lambda ctx: hypotheses.is_met(ctx, claim, {})
                )
            case "rel" if claim.name == "=" and claim.args[0].op == "limit" and _is_infinite(claim):
                return self.directly(case, lambda ctx: written.tends_to(ctx, *claim.args))
            case "rel" if claim.name in signs.ALLOWED and not _is_infinite(claim):
                before = len(self.settled)
                return self.comparison(claim, case) and len(self.settled) > before
        return False

    def comparison(self, claim: Term, case: Case) -> bool:
        if (x := variable_of_integration(claim)) is None:
            return self.relation(claim, case)
        widened = is_widened((f for f in (*self.known, *case) if isinstance(f, Term)), x)
        known, premises = (
            tuple(
                kept
                for fact in stated
                if isinstance(fact, Term)
                for kept in on_an_open_range(fact, x, widened=widened)
            )
            for stated in (self.known, case)
        )
        inside = replace(self, known=known)
        if known + premises != self.known + case:
            self.consulted.add(x.name)
            if domains.is_impossible(inside.context(premises, evaluate=False)):
                return False
        return inside.relation(by_derivatives(claim), premises)

    def by_alternatives(self, claim: Term) -> bool:
        """A fact such as x ∈ {0, 1} can be gone through value by value."""
        for fact in self.known:
            if fact.name == "in" and fact.args[1].op == "finite_set":
                (fact,) = hypotheses.membership(fact)
            if fact.op == "or" and len(fact.args) <= 8 and fact.free == unknowns(fact):
                if fact.free & claim.free and not self.is_event(fact):
                    return self.implication([fact], claim, ())
        return False

    def directly(self, case: Case, argument: Callable[[Context], bool]) -> bool:
        ctx = self.context(case, evaluate=True)
        self.used.append(ctx.ledger)
        try:
            return argument(ctx) and not ctx.ledger.introduced
        finally:
            self.unmet |= ctx.ledger.unmet

    def is_bounded(self, ctx: Context, limit: Term) -> bool:
        """It is a ratio, and where a constant divisor of it is zero, nothing has been shown."""
        if is_shown := written.is_bounded(ctx, limit):
            self.excluded += [form for form, relation in ctx.ledger.domain if relation == "!="]
        return is_shown

    def is_defined(self, terms: Sequence[Term], case: Case) -> bool:
        try:
            ctx = self.context(case, evaluate=True)
            for term in terms:
                normal.normal(ctx, term)
        except (Stuck, Undefined):
            return False
        return not ctx.ledger.domain

    def either(self, options: tuple[Term, ...], case: Case) -> bool:
        """Each option in turn, given that the others fail."""
        for option in options:
            others = [o for o in options if o != option and o.op == "rel" and o.name in NEGATED]
            others = [o for o in others if not self.is_event(o) and self.is_defined(o.args, case)]
            denied = [rel(o.args[0], NEGATED[o.name], o.args[1]) for o in others]
            if self.statement(option, (*denied, *case)):
                return True
        return False

    def implication(self, premises: list[Term], conclusion: Term, case: Case) -> bool:
        premises = [premise for premise in premises if not self.narrows_a_law(premise)]
        for place, premise in enumerate(premises):
            if premise.op == "or" and not self.is_event(premise):
                rest = premises[:place] + premises[place + 1 :]
                return all(
                    self.implication([*rest, *conjuncts(option)], conclusion, case)
                    for option in premise.args
                )
        ordered = sorted(premises, key=lambda premise: premise.name == "=")
        return self.statement(conclusion, (*case, *ordered))

    def context(self, case: Case, evaluate: bool) -> Context:
        ctx = contexts.context(contexts.Assumptions(self.known, self.trusted, case, evaluate))
        ctx.consulted = self.consulted
        for each in case:
            self.consulted |= unknowns(each) if isinstance(each, Term) else each[0].variables
        return ctx

    def relation(self, claim: Term, case: Case) -> bool:
        branches = _branches(case)
        splits: dict[Form, None] = {}
        # Without closed forms first: they can send the two sides of one small step different ways.
        for evaluate in (True, False) if branches else (False, True):
            try:
                ctx = self.context(case, evaluate)
            except Stuck:
                return False
            if branches and domains.is_impossible(ctx):
                self.consulted.update(*map(unknowns, self.known))
                return True
            try:
                if self.attempt(ctx, claim, case):
                    return True
            except Undefined:
                # Giving up an isolated point is allowed, but not a solution of a premise.
                if branches and branches[-1][1] == "=" and not _has_premise(case):
                    self.excluded.append(branches[-1][0])
                    return True
                return False
            except Stuck:
                pass
            self.unmet |= ctx.ledger.unmet
            splits |= ctx.ledger.splits
            if not ctx.ledger.met_binder:
                break
        may_split = len(branches) < DEEPEST_SPLIT and not self.is_false
        return may_split and self.by_cases(ctx, [*splits], claim, case)

    def attempt(self, ctx: Context, claim: Term, case: Case) -> bool:
        sides, needs = [], []
        for side in claim.args:
            ctx.ledger.domain = {}
            sides.append(normal.normal(ctx, side))
            needs.append(ctx.ledger.domain)
        ctx.ledger.domain = {}
        self.domain |= needs[0] | needs[1]
        has_premise = _has_premise(case)
        lost = domains.lost_points(ctx, [{}, needs[0] | needs[1]] if has_premise else needs)
        if lost is None or (has_premise and lost):
            self.unmet |= dict.fromkeys((form, "!=") for form in lost or ())
            ctx.ledger.splits |= dict.fromkeys(lost or ())
            return False
        gap = sides[1] - sides[0] if "<" in claim.name else sides[0] - sides[1]
        if self.is_false:
            self.excluded += lost
            return zero.holds_plainly(ctx, gap, claim.name.replace("<", ">"))
        shared = [r for r in needs[0] | needs[1] if r[1] in (">", ">=", "!=", "integer")]
        wanted = claim.name.replace("<", ">")
        if not (zero.holds(ctx, gap, wanted) or self.by_contradiction(ctx, gap, wanted)):
            # Wherever both sides are defined, their conditions hold, and may be used.
            fresh = [_Defined(*r) for r in shared if r not in case]
            if not fresh or not self.relation(claim, (*case, *fresh)):
                return False
        else:
            if not _branches(case) and domains.is_vacuous(ctx, shared, has_premise):
                return False
            nonzero = [form for form, relation in shared if relation in (">", "!=")]
            for divisor in list(ctx.ledger.introduced):
                if divisor not in nonzero and -divisor not in nonzero:
                    if not self.at_zero_of(ctx, divisor, claim, case):
                        return False
            self.used.append(ctx.ledger)
            self.settled.append(case)
        self.excluded += lost
        return True

    def by_contradiction(self, ctx: Context, gap: Form, relation: str) -> bool:
        if is_proved := domains.rules_out_denial(ctx, gap, relation):
            self.consulted.update(*map(unknowns, self.known))  # x - x > 0 is false without its x
        return is_proved

    def at_zero_of(self, ctx: Context, divisor: Form, claim: Term, case: Case) -> bool:
        """A rule divided by this, so the claim is still open where it is zero."""
        branch = (divisor, "=")
        if branch not in case and not randomness.is_random(ctx, divisor):
            if len(case) < 2 * DEEPEST_SPLIT and self.relation(claim, (*case, branch)):
                return True
        self.unmet[divisor, "!="] = None
        return False

    def by_cases(self, ctx: Context, splits: list[Form], claim: Term, case: Case) -> bool:
        for equation in ctx.zeros:
            factors = divisors.vanishing_factors(ctx, equation)
            if randomness.is_random(ctx, equation):
                continue
            if len(factors) > 1:
                return all(self.relation(claim, (*case, (f, "="))) for f in factors)
            if solved := equations.quadratic_roots(ctx, equation):
                real = (solved[0], ">=")
                return all(self.relation(claim, (*case, real, (f, "="))) for f in solved[1:])
        for half in ctx.ledger.halves:
            parities = [(half, "integer"), (half + HALF, "integer")]
            if "$" not in half.key and not randomness.is_random(ctx, half):
                return all(self.relation(claim, (*case, parity)) for parity in parities)
        for whole in sorted(ctx.integers, key=str):
            if whole.atom and whole.atom not in ctx.rewrites and whole.variables <= claim.free:
                lows, highs = signs.bounds_of(ctx, (whole.atom, 1), ())
                splits += [
                    whole - a for a, _ in lows if any((b - a).number in (0, 1, 2) for b, _ in highs)
                ]
        for form in splits:
            if not form.variables or ctx.is_open(form) or "$" in form.key:
                continue
            possible = signs.sign(ctx, form)
            if randomness.is_random(ctx, form) or possible in (signs.POSITIVE, signs.NEGATIVE):
                continue
            options = [(signs.POSITIVE, (form, ">")), (signs.NEGATIVE, (-form, ">"))]
            options.append((signs.NULL, (form, "=")))
            if any(branch in case for _, branch in options):
                continue
            if all(self.relation(claim, (*case, b)) for sign, b in options if sign & possible):
                self.used.append(Ledger(rules={"cases": None}))
                return True
            return False
        return False


def _branches(case: Case) -> list[Requirement]:
    return [each for each in case if not isinstance(each, Term | _Defined)]


def _has_premise(case: Case) -> bool:
    return any(isinstance(each, Term) for each in case)


def _is_infinite(claim: Term) -> bool:
    return claim.args[1] in (INFINITY, -INFINITY)
