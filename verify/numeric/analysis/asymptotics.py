"""O and o, by the limit of the gap over its bound."""

from __future__ import annotations

from collections.abc import Sequence

from verify.numeric.examination import examine_scalars
from verify.numeric.outcomes import Agreement, Effort, NoValue, Outcome, Request
from verify.results.judgement import Counterexample
from verify.terms import INFINITY, Term, fn, rel, total
from verify.terms.analysis.nodes import kinds_in
from verify.terms.analysis.orders import Estimate, estimate
from verify.terms.text import to_text


def examine_estimate(claim: Term, facts: Sequence[Term], request: Request) -> Outcome:
    found = estimate(claim)
    if not found:
        return NoValue("a remainder stands inside a function, or beside another")
    if "call" in kinds_in(claim) and found.point in (INFINITY, -INFINITY):
        return NoValue("the growth of an unknown function cannot be sampled")
    if not found.lower:
        return _from_above(found, facts, request)
    if not all(isinstance(examine_scalars(x, facts, request), Agreement) for x in found.needs):
        return NoValue("the remainder on the left may cancel the rest")
    outcome = _from_above(found.lower, facts, request)
    if isinstance(outcome, Counterexample):
        size = to_text(found.bounds[0][0])
        return Counterexample(outcome.point, f"small beside {size},", "not")
    above = _from_above(found.upper, facts, request) if found.upper else outcome
    return outcome if isinstance(above, Agreement) else above


def _from_above(found: Estimate, facts: Sequence[Term], request: Request) -> Outcome:
    kinds = {kind for _, kind in found.bounds}
    bound = total(fn("abs", size) for size, _ in found.bounds)
    ratio = found.limit_of(fn("abs", found.lasting_gap) / bound)
    wanted = rel(ratio, "=", 0) if kinds == {"o"} else rel(ratio, "<", INFINITY)
    outcome = examine_scalars(wanted, facts, request)
    sizes = " + ".join(to_text(size) for size, _ in found.bounds)
    unbounded = f"off by an unbounded multiple of {sizes},", "off by a bounded one"
    if isinstance(outcome, NoValue) and kinds != {"o"}:
        # What is bounded vanishes beside anything that vanishes, and that is easier to evaluate.
        is_far = found.point in (INFINITY, -INFINITY)
        small = 1 / found.variable if is_far else found.variable - found.point
        damped = found.limit_of(fn("abs", found.lasting_gap * small) / bound)
        if isinstance(
            other := examine_scalars(rel(damped, "=", 0), facts, request), Counterexample
        ):
            return Counterexample(other.point, *unbounded)
    if isinstance(outcome, Agreement) and (len(kinds) > 1 or found.lasting_gap != found.gap):
        return NoValue("remainders of both kinds cannot be told apart by value")
    if not isinstance(outcome, Counterexample):
        return outcome
    if kinds == {"o"}:
        left = f"off by a multiple of {sizes} whose limit is {outcome.left},"
        return Counterexample(outcome.point, left, "off by one whose limit is 0")
    # A ratio with no limit may still be bounded, as 2 + (-1)^n is.
    there = [rel(name, "=", value) for name, value in outcome.point if name.op == "sym"]
    check = request._replace(effort=Effort.CROSS_CHECK)
    if isinstance(examine_scalars(rel(ratio, "=", INFINITY), [*facts, *there], check), Agreement):
        return Counterexample(outcome.point, *unbounded)
    return NoValue("the remainder has no limit")
