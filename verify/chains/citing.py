"""What it takes to use a result somewhere else, or for other values."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping

from verify.chains.moves import Check, Move, Result
from verify.chains.setting import Setting, can_be_defined, parameters, particular
from verify.results import Fact
from verify.terms import MOMENTS, Term, fresh, rel, substitute, subterms, unknowns


def inherit(result: Result, here: Setting, used: Collection[str]) -> Setting:
    """Take over a result's suppositions, and its definitions of names that are still unused."""
    original = result.setting
    needed = original.at(result.values)
    taken = {*used}.union(*map(unknowns, here.terms))
    return here.plus(
        definitions=[
            definition
            for definition in needed.definitions
            if can_be_defined(definition.args[0]) and definition.args[0].name not in taken
        ],
        suppositions=[fact for fact in needed.suppositions if fact in original.suppositions],
    )


def requirements(
    line: Move, excluded: Collection[Term], values: Mapping[str, Term], here: Setting, purpose: str
) -> Iterator[Check]:
    """All that a line rested on, with the values put in, unless it is in force here too."""
    statement = line.plan.statement
    original = line.setting.about(statement)
    needed = original.at(values)
    for fact in needed.assumptions + needed.suppositions:
        if fact not in here.terms:
            yield from (Check(claim, here, purpose) for claim in _provable_form(fact, here))
    taken = frozenset().union(*map(unknowns, here.terms + needed.terms))
    for definition in needed.definitions:
        if definition not in here.definitions:
            # It must hold for every argument, not only for those that are assumed here.
            anywhere = {name: fresh(name, taken) for name in parameters(definition)}
            yield Check(substitute(definition, anywhere), here, purpose)
    for point in excluded:
        if not point.free.isdisjoint(values):
            yield Check(substitute(point, values), here, purpose)
    # E[aX] = a E[X] takes a to be constant without saying so, so it may need a new proof.
    parts = (part for term in (statement, *original.definitions) for part in subterms(term))
    averaged = frozenset().union(*(unknowns(part) for part in parts if part.op in MOMENTS))
    suspects = {name for name, value in values.items() if unknowns(value)}
    suspects |= _random_in(here) - _random_in(needed)
    if (averaged & suspects) - _random_in(original):
        yield Check(substitute(statement, values), here, "what was constant is still constant")


def _random_in(setting: Setting) -> set[str]:
    laws = (fact for fact in setting.terms if fact.op == "rel" and fact.name == "~")
    declared = (fact for fact in setting.terms if fact.op in ("random", "independent", "identical"))
    variables = [*(law.args[0] for law in laws), *(x for fact in declared for x in fact.args)]
    return {variable.name for variable in variables}


def _provable_form(fact: Term, here: Setting) -> list[Term]:
    """A variable has a distribution if it is known to have that one, with equal parameters."""
    if fact.op == "rel" and fact.name == "~":
        for known in here.assumptions:
            if known.name == "~" and known.args[0] == fact.args[0]:
                law, wanted = known.args[1], fact.args[1]
                if (law.op, law.name) == (wanted.op, wanted.name):
                    return [rel(a, "=", b) for a, b in zip(law.args, wanted.args, strict=True)]
    return [fact]


def as_fact(result: Result, excluded: Collection[Term]) -> Fact:
    """`f(x) = ...` speaks of every x only if nothing was asked of x on the way to it."""
    statement, setting = result.statement, result.setting
    fact = particular(statement, result.record.name)
    if not fact.particular or result.values or not can_be_defined(statement.args[0]):
        return fact
    asked = [fact.free for fact in (*setting.assumptions, *setting.suppositions, *excluded)]
    asked += [definition.free - parameters(definition) for definition in setting.definitions]
    general = statement.name == "=" and parameters(statement).isdisjoint(frozenset().union(*asked))
    return Fact(statement, origin=fact.origin, particular=not general)
