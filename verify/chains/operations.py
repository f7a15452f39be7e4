"""Steps that are more than one claim: operations on both sides, and the kernel's schemas."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from verify.chains.hypotheses import Hypotheses, all_of
from verify.chains.moves import Check, Plan
from verify.proof import apply_function, differentiate, instantiate
from verify.proof.inference import obstacle
from verify.proof.schemas import ChangeOfVariables, Integration, Obligation, Schema
from verify.terms import Term, fn, node, rel, substitute, sym
from verify.terms.sympy_bridge import derivative


def differentiated(equation: Term, variable: Term, written: Term, hypotheses: Hypotheses) -> Plan:
    left, right = (derivative(side, variable) for side in equation.args)
    plan = _both_sides(equation, left, right, written, hypotheses)
    return replace(plan, operation=partial(differentiate, x=variable))


def substituted(
    equation: Term, values: Mapping[str, Term], written: Term, hypotheses: Hypotheses
) -> Plan:
    left, right = substitute(equation, values).args
    plan = _both_sides(equation, left, right, written, hypotheses)
    return replace(plan, operation=partial(instantiate, values=values), values=values)


def logged(equation: Term, written: Term, hypotheses: Hypotheses) -> Plan:
    left, right = (fn("log", side) for side in equation.args)
    plan = _both_sides(equation, left, right, written, hypotheses)
    positive = Check(rel(equation.args[1], ">", 0), hypotheses, "both sides are positive")
    operation = partial(apply_function, name="log")
    return replace(plan, operation=operation, conditions=(*plan.conditions, positive))


def _both_sides(
    equation: Term, left: Term, right: Term, written: Term, hypotheses: Hypotheses
) -> Plan:
    """`written` is the author's form of `left = right`, or of its right side alone."""
    statement = written if written.op == "rel" and written.name == "=" else rel(left, "=", written)
    new_left, new_right = statement.args
    same = Check(rel(new_left, "=", left), hypotheses, "the left side is treated alike")
    return Plan(
        node("implies", equation, statement),
        statement,
        Check(rel(right, "=", new_right), hypotheses),
        () if new_left == left else (same,),
    )


def integrated(schema: Integration, written: Term, hypotheses: Hypotheses) -> Plan:
    left, right = schema.statement.args
    plan = _both_sides(schema.equation, left, right, written, _outside(schema, hypotheses))
    return replace(plan, schema=schema, premises=_premises(schema, hypotheses))


def changed_variables(change: ChangeOfVariables, hypotheses: Hypotheses) -> list[Plan]:
    """One step for each inverse equation, one for the Jacobian, and one for the new density.

    The assumptions on the old and on the new variables are the two ranges. The maps must be smooth
    and carry each range into the other, each must undo the other, and the Jacobian must not vanish.
    """
    premise = all_of([rel(sym(new), "=", value) for new, value in change.maps.items()])
    arrows = [node("implies", premise, rel(sym(x), "=", old)) for x, old in change.inverse.items()]
    undone, (scale,), conditions = (
        tuple(_check(each, change, hypotheses) for each in obligations)
        for obligations in (change.undone, [change.scale], change.one_to_one)
    )
    why = change.obstacle or obstacle(hypotheses.terms, hypotheses.definitions, change.variables)
    refusal = why and f"the variables cannot be changed, as {why}"
    density = change.definition
    return [
        *(Plan(arrow, arrow, check) for arrow, check in zip(arrows, undone, strict=True)),
        Plan(scale.claim, scale.claim, scale),
        Plan(density, density, None, conditions, refusal, rule="change-of-variables"),
    ]


def by_schema(schema: Schema, rule: str, hypotheses: Hypotheses) -> Plan:
    """A step that is nothing but its premises."""
    statement, premises = schema.statement, _premises(schema, hypotheses)
    return Plan(statement, statement, rule=rule, schema=schema, premises=premises)


def _premises(schema: Schema, hypotheses: Hypotheses) -> tuple[Check, ...]:
    return tuple(_check(each, schema, hypotheses) for each in schema.obligations)


def _check(obligation: Obligation, schema: Schema, hypotheses: Hypotheses) -> Check:
    outside = _outside(schema, hypotheses)
    inside = replace(outside, assumptions=(*outside.assumptions, *obligation.within))
    return Check(obligation.claim, inside, obligation.purpose)


def _outside(schema: Schema, hypotheses: Hypotheses) -> Hypotheses:
    kept = (fact for fact in hypotheses.assumptions if fact.free.isdisjoint(schema.variables))
    return replace(hypotheses, assumptions=tuple(kept))
