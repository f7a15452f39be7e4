"""Symbols that an equation, a distribution or their own name ties to the variable of a binder."""

from __future__ import annotations

from collections.abc import Sequence

from verify.engine.definitions import Unclear
from verify.engine.implication import follows
from verify.engine.names import marked_with
from verify.sorts import is_declaration
from verify.terms import (
    BINDERS,
    MOMENTS,
    ONE,
    Term,
    contains,
    node,
    rel,
    replaced,
    substitute,
    subterms,
    sym,
    unknowns,
)
from verify.terms.alphabet import LETTERS, accent_of, stem_of
from verify.terms.probability.nodes import MEASURES
from verify.terms.probability.randomness import variables_in
from verify.terms.text import to_text

_ESTIMATES = ("hat", "tilde")


def with_functions(claim: Term) -> Term:
    """`dy/dx` makes y a function of x throughout."""
    for part in subterms(claim):
        if part.op == "derivative" and part.args[0].op == "sym" and part.args[0] != part.args[1]:
            y, x = part.args[:2]
            return with_functions(_captured(claim, y.name, node("call", x, name=y.name)))
    return claim


def declarations(called: Term, facts: Sequence[Term]) -> list[Term]:
    """What is declared of the matrix A holds of the A(t) that `with_functions` made of it."""
    calls = {part.name: part for part in subterms(called) if part.op == "call"}
    subjects = (fact for fact in facts if is_declaration(fact) and fact.args[0].name in calls)
    return [x.with_args([calls[x.args[0].name], *x.args[1:]]) for x in subjects]


def _captured(term: Term, name: str, value: Term) -> Term:
    """Substitute, letting binders take hold of the value's symbols."""
    if term.op in BINDERS and term.args[1].name == name:
        return substitute(term, {name: value})
    if term.op == "sym":
        return value if term.name == name else term
    return term.with_args(_captured(arg, name, value) for arg in term.args)


def ties(claim: Term, facts: Sequence[Term]) -> list[tuple[Term, Term]]:
    """Binders, each with a symbol of its body that may move with its variable."""
    equations = _equations(facts)
    parameters = _tied_to(frozenset().union(*(_parameters(fact) for fact in facts)), facts)
    found = []
    for binder in [part for part in subterms(claim) if part.op in BINDERS]:
        body, variable = binder.args[:2]
        if variable.name in parameters and contains(body, *MOMENTS, *MEASURES):
            raise Unclear(f"a distribution depends on {to_text(variable)}, which varies here")
        if binder.op == "derivative" and body.op in MOMENTS and variable.name not in body.free:
            raise Unclear(f"the distribution may depend on {to_text(variable)}")
        moving = frozenset().union(*(x.free for x in equations if variable.name in x.free))
        found += [(binder, sym(name)) for name in sorted(moving & body.free - {variable.name})]
        found += [(binder, part) for part in _named_after(binder)]
    return found


def held_fixed(
    claim: Term, ties: Sequence[tuple[Term, Term]], facts: Sequence[Term], unfolded: Sequence[Term]
) -> tuple[Term, ...]:
    """What a proof takes for granted, where a reader would expect the symbol to move.

    Raises Unclear if an equation does not let them all stay. A definition that was `unfolded` under
    a binder has let its own name move.
    """
    equations = [x for x in _equations(facts) if x not in unfolded]
    held = []
    for binder in (part for part in subterms(claim) if part.op in BINDERS):
        if binder.style != "partial":
            held += [(binder, sym(name)) for name in _tied_by(equations, binder)]
    held += [(binder, other) for binder, other in ties if other in _named_after(binder)]
    return tuple(
        dict.fromkeys(
            rel(node("derivative", other, _moved(binder), _moved(binder)), "=", 0)
            for binder, other in held
            if other.name in unknowns(claim) and (other.op != "sym" or other.name in claim.free)
        )
    )


def estimates(claim: Term, facts: Sequence[Term], random: Sequence[Term]) -> list[Term]:
    """The marked letters inside a mean that are not known to be random, and may well be."""
    if any(fact.op == "random" for fact in facts):
        return []
    names = {variable.name for variable in random}
    stems = {name.lower() for name in names}
    means = (p for p in subterms(claim) if p.op in MOMENTS and not contains(p, "under"))
    letters = (x for mean in means for x in variables_in(mean) if x.name in unknowns(claim) - names)
    return [
        letter
        for letter in dict.fromkeys(letters)
        if (accent := accent_of(letter.name)) in _ESTIMATES
        or (accent == "bar" and stem_of(letter.name).lower() in stems)
    ]


def _equations(facts: Sequence[Term]) -> list[Term]:
    return [
        fact
        for fact in facts
        if fact.name == "=" and not any(side.op in ("call", "index") for side in fact.args)
        if not contains(fact, "derivative", "antiderivative")
    ]


def _tied_by(equations: Sequence[Term], binder: Term) -> list[str]:
    """The symbols of the body that share an equation with the variable, if they can all stay."""
    body, variable = binder.args[:2]
    staying = set(unknowns(body) - {variable.name})
    apart = [unknowns(x) for x in equations if variable.name not in x.free]
    while more := [x for x in apart if len(x - staying) == 1]:
        staying.update(*more)
    tying = [x for x in equations if _ties(x, binder) and not follows(x, ())]
    for equation in tying:
        names = unknowns(equation) - {variable.name}
        has_own = any(p.op in ("call", "index") and variable in p.args for p in subterms(equation))
        if names and names <= staying and not has_own:
            listed = " or ".join(to_text(sym(name)) for name in sorted(names))
            raise Unclear(f"an equation makes {listed} vary with {to_text(variable)}")
    return sorted(body.free & frozenset().union(*map(unknowns, tying)) - {variable.name})


def _ties(equation: Term, binder: Term) -> bool:
    """E[p] = m is about no one value of p, and N = r_i + k_i is about every i of a sum."""
    closed = (*MOMENTS, "index") if binder.op in ("sum", "prod") else MOMENTS
    hidden = {part: ONE for part in subterms(equation) if part.op in closed}
    return binder.args[1].name in replaced(equation, hidden).free


def _moved(binder: Term) -> Term:
    return binder.args[2] if binder.style == "element" else binder.args[1]


def _named_after(binder: Term) -> list[Term]:
    """The parts of the body whose names show that they may move with the variable."""
    body, variable = binder.args[:2]
    found = marked_with(variable.name, body)  # The subscript of X_t may be the variable itself.
    if binder.op == "derivative" and not accent_of(_moved(binder).name):
        found += [x for x in dict.fromkeys(variables_in(body)) if _is_made_of(x, binder)]
    return found


def _is_made_of(letter: Term, derivative: Term) -> bool:
    """Whether a marked letter may be a function of the variable: x̄ of x₁, ẋ of t, ŷ of a weight."""
    body, variable = derivative.args[0], _moved(derivative)
    accent, stem = accent_of(letter.name), stem_of(letter.name)
    is_its_own = stem.lower() == stem_of(variable.name).lower()
    if accent in _ESTIMATES:
        if {stem[1:], stem_of(variable.name)[1:]} <= LETTERS.keys():
            return False  # An estimate comes from the data, and not from a parameter.
        return is_its_own or stem in unknowns(body) or derivative.args[1].name not in body.free
    return is_its_own if accent == "bar" else accent.endswith("dot") and variable.name == "t"


def _tied_to(names: frozenset[str], facts: Sequence[Term]) -> frozenset[str]:
    """With μ = 2θ, a law that depends on μ depends on θ."""
    equations = [fact for fact in facts if fact.name == "=" and not contains(fact, *MOMENTS)]
    while more := {
        name for each in equations if unknowns(each) & names for name in each.free - names
    }:
        names |= more
    return names


def _parameters(fact: Term) -> frozenset[str]:
    """What a fact makes the distribution of a random variable depend on."""
    if fact.name == "~":
        return fact.args[1].free - fact.args[0].free
    sides = [side for side in fact.args if contains(side, *MOMENTS)]
    return fact.free.difference(*(side.free for side in sides)) if sides else frozenset()
