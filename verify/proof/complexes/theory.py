"""The real claims that would each prove a complex one, in the order in which they are tried."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from verify.proof.algebra.forms import Stuck
from verify.proof.complexes.continuation import Continuation, divisors_of, guess, is_meromorphic
from verify.proof.complexes.parts import Splitter
from verify.proof.reduction import Reduction
from verify.proof.statements import random_names, variable_of_integration
from verify.terms import (
    INFINITY,
    ORDERS,
    Term,
    conjuncts,
    contains,
    fn,
    node,
    product,
    rel,
    substitute,
    subterms,
    total,
    transform,
    unknowns,
)
from verify.terms.complexes import (
    complex_names,
    is_over_complexes,
    mentions_complex,
    root_as_power,
    says_complex,
    whole_exponent,
    whole_names,
)


def theory(claim: Term, facts: tuple[Term, ...]) -> Iterable[Reduction] | None:
    if not is_over_complexes(claim, facts):
        return None
    return _reductions(claim, [part for fact in facts for part in conjuncts(fact)])


def _reductions(claim: Term, facts: list[Term]) -> Iterator[Reduction]:
    split = Splitter(complex_names(facts), whole_names(facts))
    if split.complex & random_names(facts):
        return
    if contains(claim, "antiderivative") and variable_of_integration(claim) is None:
        return  # Each part would be proved up to a constant, and the theorem would not say so.
    claim = transform(claim, root_as_power)
    facts = [transform(fact, root_as_power) for fact in facts if not says_complex(fact)]
    for way in _WAYS:
        with suppress(Stuck):
            yield way(claim, facts, split)


def _for_real_values(claim: Term, facts: list[Term], split: Splitter) -> Reduction:
    """The facts on complex unknowns are left out, so none of them may pin one down."""
    about = [fact for fact in facts if mentions_complex(fact) or split.complex & unknowns(fact)]
    if claim.name != "=" or any(part.name in ("=", "in") for f in about for part in subterms(f)):
        raise Stuck
    if not all(is_meromorphic(side, split.complex, split) for side in claim.args):
        raise Stuck
    others = [fact for fact in facts if fact not in about]
    return Reduction(claim, _real_facts(others, split), ("identity-theorem",))


def _by_closed_forms(claim: Term, facts: list[Term], split: Splitter) -> Reduction:
    if claim.op != "rel":
        raise Stuck
    series = (part.free for part in subterms(claim) if part.op == "sum" and INFINITY in part.args)
    split = replace(split, polar=split.complex & frozenset().union(*series))  # for their radii
    continuation = Continuation(split, (*split.ranges(), *_real_facts(facts, split)))
    closed = continuation.closed(claim)
    if not continuation.asked:
        raise Stuck
    # A closed form may divide by zero only where the claim does.
    written = node("and", *(rel(divisor, "!=", 0) for divisor in divisors_of(claim)))
    new = [node("implies", written, rel(each, "!=", 0)) for each in continuation.divisors]
    found = _in_parts(node("and", *continuation.asked[::-1], *new, closed), facts, split)
    return replace(found, rules=(*found.rules, "identity-theorem"))


def _by_factors(claim: Term, facts: list[Term], split: Splitter) -> Reduction:
    """The roots of g are among these, if g(z) is a multiple of their product that is not zero."""
    if claim.op not in ("implies", "iff") or claim.args[0].name != "=":
        raise Stuck
    equation, solutions = claim.args
    options = solutions.args if solutions.op == "or" else (solutions,)
    if any(option.name != "=" for option in options) or options[0].args[0].op != "sym":
        raise Stuck
    z, root = options[0].args
    gap = equation.args[0] - equation.args[1]
    factors = product(option.args[0] - option.args[1] for option in options)
    gap_there, factors_there = (substitute(x, {z.name: root + 1}) for x in (gap, factors))
    multiple = rel(gap * factors_there, "=", gap_there * factors)
    parts = [_at_every_point(node("and", multiple, rel(gap_there, "!=", 0)))]
    parts += [node("implies", solutions, equation)] if claim.op == "iff" else []
    return _in_parts(node("and", *parts), facts, split)


def _by_division(claim: Term, facts: list[Term], split: Splitter) -> Reduction:
    """Given p = 0 and d ≠ 0, g is zero if g·d = q·p, as for the roots of unity."""
    *premises, goal = claim.args if claim.op == "implies" else (claim,)
    stated = [*facts, *(part for premise in premises for part in conjuncts(premise))]
    about = [f for f in stated if f.op == "rel" and split.complex & unknowns(f)]
    zeros, others = ([f.args[0] - f.args[1] for f in about if f.name == s] for s in ("=", "!="))
    if goal.name != "=" or len(zeros) != 1:
        raise Stuck
    multiple = product([goal.args[0] - goal.args[1], *others])
    if not all(is_meromorphic(term, split.complex, split) for term in (multiple, *zeros)):
        raise Stuck
    real = _real_facts([f for f in facts if split.complex.isdisjoint(unknowns(f))], split)
    known = (*real, *(rel(each, "!=", 0) for each in others))
    quotient = guess(multiple / zeros[0], known)
    if not all(map(_is_polynomial, subterms(quotient))):
        raise Stuck
    identity = _at_every_point(rel(multiple, "=", quotient * zeros[0]))
    return Reduction(identity, known, ("identity-theorem",))


def _is_polynomial(part: Term) -> bool:
    is_scaled = part.op in ("pow", "div") and part.args[1].name.isdigit()
    return is_scaled or part.op in ("num", "sym", "add", "neg", "mul")


def _at_every_point(claim: Term) -> Term:
    """Under a premise, even an idle one, the kernel gives up no point."""
    return node("implies", rel(0, "=", 0), claim)


def _triangles(term: Term) -> Iterator[Term]:
    """The inequalities that are known of the moduli and parts in it."""
    inner = term.args[0] if term.args else term
    if (term.op, term.name, inner.op) == ("fn", "abs", "add"):
        sizes = [fn("abs", summand) for summand in inner.args]
        yield rel(term, "<=", total(sizes))
        yield from (rel(term, ">=", 2 * size - total(sizes)) for size in sizes)
    elif term.op in ("real_part", "imaginary_part"):
        yield from (rel(part, "<=", fn("abs", inner)) for part in (term, -term))
    if term.op in ("rel", "add", "neg", "mul", "div", "pow", "fn"):
        for arg in term.args:
            yield from _triangles(arg)


def _in_polar_form(claim: Term, facts: list[Term], split: Splitter) -> Reduction:
    """For the symbols whose angles matter."""
    turned = (part.args[0].free for part in subterms(claim) if _needs_an_angle(part))
    polar = split.complex & frozenset().union(*turned)
    if not polar:
        raise Stuck
    return _in_parts(claim, facts, replace(split, polar=polar))


def _needs_an_angle(term: Term) -> bool:
    if term.op == "pow":
        return whole_exponent(term.args[1]) is None
    return term.op == "argument" or (term.op == "fn" and term.name in ("log", "sqrt", "logbase"))


def _in_parts(claim: Term, facts: list[Term], split: Splitter) -> Reduction:
    facts = [*facts, *_triangles(claim)] if claim.name in ORDERS else facts
    known = (*split.ranges(), *_real_facts(facts, split))
    return Reduction(split.statement(claim), known, ("complex-parts",), meanings=split.meanings())


def _real_facts(facts: list[Term], split: Splitter) -> tuple[Term, ...]:
    """What cannot be used is safely left out."""
    found = []
    for fact in facts:
        with suppress(Stuck):
            found += conjuncts(split.statement(fact))
    return tuple(found)


_WAYS = (_for_real_values, _by_division, _by_closed_forms, _by_factors, _in_polar_form, _in_parts)
