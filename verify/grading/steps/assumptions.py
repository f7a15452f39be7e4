"""What can be said against a definition, or against a sign between things that have no value."""

from __future__ import annotations

from verify.grading.exercise.definitions import base_name
from verify.grading.solution import cues
from verify.grading.solution.statements import Statement
from verify.grading.steps import records
from verify.grading.steps.identities import Identities, Sign
from verify.grading.steps.progress import Progress
from verify.grading.steps.records import RESTS, Finding, Standing
from verify.grading.truth.comparing import compare, fails, holds
from verify.terms import (
    MOMENTS,
    Term,
    contains,
    node,
    rel,
    substitute,
    subterms,
    sym,
)


class Assumptions:
    def __init__(self, progress: Progress, identities: Identities) -> None:
        self.progress, self.identities = progress, identities
        self.meanings, self.key = progress.meanings, progress.key

    def without_values(self, sign: Sign) -> Finding:
        """Only the laws of probability can be checked between things that have no value."""
        left, right = sign.claim.args
        parts = list(subterms(sign.claim))
        are_moments = all(any(p.op in MOMENTS for p in subterms(side)) for side in (left, right))
        if are_moments and sign.claim.name == "=" and not any(p.op == "call" for p in parts):
            found = self.identities.in_general(*sign.claim.args)
            if holds(found):
                return Finding(Standing.SOUND, found)
            if fails(found) and self._fails_though_independent(sign):
                return records.conflicting("it is not so, even if the variables are independent")
            is_of_events = contains(sign.claim, "event")
            if fails(found) and (
                is_of_events or self.key.letters >= self.identities.strays(sign.claim)
            ):
                return records.assumed("it is not so in general")._replace(
                    standing=Standing.SUSPECT
                )
        slopes = (a.name for a in self.key.answers if a.name and a.name.op == "derivative")
        is_general = sign.claim.free >= self.key.variables and not sign.values[0]
        meant = (c for c in self.meanings.usual(sign.claim) if not self.meanings.is_opaque(c))
        if (
            is_general
            and set(slopes) & set(subterms(self.meanings.spelled(sign.claim)))
            and any(meant)
        ):
            return records.conflicting("the answer to the exercise does not satisfy it")
        return self._against_the_usual(sign) or RESTS

    def _fails_though_independent(self, sign: Sign) -> bool:
        """Of a variable that the exercise makes out of several others."""
        made = {name.name: value for name, value in self.key.given.items() if name.op == "sym"}
        claim = substitute(sign.claim, made)
        variables = sorted(frozenset().union(*(p.free for p in subterms(claim) if p.op in MOMENTS)))
        if claim == sign.claim or len(variables) < 2 or not all(map(str.isupper, variables)):
            return False
        apart = node("independent", *map(sym, variables))
        return fails(compare(claim, (*self.key.conditions, apart)))

    def definition(self, sign: Sign) -> Finding | None:
        """A new name may be at odds with its derivative, or with its meaning in the exercise."""
        name, value = self.meanings.spelled(sign.claim.args[0]), sign.claim.args[1]
        rate = sym(f"{name.name}'")
        is_a_function = not self.meanings.plain(value).free <= self.key.parameters
        if name.op == "sym" and rate in self.meanings.own and is_a_function:
            x = self.key.variable
            claim = rel(node("derivative", value, x, x), "=", self.meanings.own[rate])
            claim = self.meanings.plain(claim)
            if not self.meanings.is_opaque(claim) and not self.identities.strays(claim):
                found = compare(claim, sign.conditions)
                self.meanings.forget(rate)
                if holds(found):
                    return Finding(Standing.SOUND, found)
                return Finding(Standing.WRONG, found, claim) if fails(found) else None
        if name.op == "derivative" and (body := self._formula_for(name, sign.statement)):
            claim = self.meanings.plain(rel(name.with_args([body, *name.args[1:]]), "=", value))
            if not self.meanings.is_opaque(claim) and not self.identities.strays(claim):
                if fails(found := compare(claim, sign.conditions)):
                    return Finding(Standing.WRONG, found, claim)
        if _are_both_random(name, value):
            finding = self.without_values(sign)
            return finding if finding.standing is not Standing.ASSUMED else None
        return self._against_the_usual(sign)

    def _formula_for(self, rate: Term, here: Statement) -> Term | None:
        """The student's last for an unknown that is differentiated, if it is in that one letter."""
        statements = self.progress.script.statements
        above = (s for s in statements[: statements.index(here)] if s.head == rate.args[0])
        values = [value for each in above if each.is_equality for value in each.values()]
        is_plain = values and values[-1].free - self.key.parameters == rate.args[1].free
        return values[-1] if is_plain and rate.args[0].name in self.key.unknowns else None

    def _against_the_usual(self, sign: Sign) -> Finding | None:
        usual = {base_name(n) for choice in self.key.fields.usual[:1] for n in choice if n.args}
        usual |= set("fFM" if len(self.key.laws) == 1 else "")
        called = {base_name(part) for part in subterms(sign.claim.args[0]) if part.op == "call"}
        if usual.isdisjoint(called) or cues.DEFINES.search(sign.statement.lead):
            return None
        claims = [c for c in self.meanings.usual(sign.claim) if not self.meanings.is_opaque(c)]
        if claims and not any(map(self.identities.strays, claims)):
            if all(fails(compare(claim, sign.conditions)) for claim in claims):
                return records.conflicting("the exercise gives this name another meaning")
        return None


def _are_both_random(name: Term, value: Term) -> bool:
    return name.op in MOMENTS and any(part.op in MOMENTS for part in subterms(value))
