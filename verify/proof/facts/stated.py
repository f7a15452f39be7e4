"""Putting the facts in force, as they were stated."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from verify.proof.algebra import signs
from verify.proof.algebra.context import Context, Requirement, Undefined
from verify.proof.algebra.forms import BINDING, Atom, Form, Stuck, as_form
from verify.proof.algebra.polynomials import cancel
from verify.proof.facts import hypotheses, learning
from verify.proof.statements import may_limit
from verify.terms import (
    BINDERS,
    FIRST_INTEGER,
    RUNNING_LETTERS,
    Term,
    conjuncts,
    contains,
    member,
    node,
    rel,
    subterms,
    sym,
)
from verify.terms.distributions import law


def adopt(ctx: Context, facts: Sequence[Term]) -> list[Term]:
    """Facts from outside the claim: one on `x_i` or `f(x)` speaks of every index or argument.

    Returns those that would say more once the sign of some divisor is known.
    """
    plain = []
    parts = [part for each in facts for part in _spelled_out(ctx, each)]
    for fact in parts:
        if patterns := _patterns(fact):
            for name in dict.fromkeys(pattern.name for pattern in patterns):
                ctx.general.setdefault(name, []).append(fact)
        else:
            plain.append(fact)
    needs = [need for f in parts if f.name != "=" and _patterns(f) for need in _domain(f)]
    ctx.stated = [(fact, names) for fact in (*parts, *needs) if (names := _limited_by(fact))]
    # Solving an equation needs signs, and reading a compound term needs the simple ones.
    plain.sort(key=lambda fact: (fact.name == "=", any(arg.args for arg in fact.args)))
    return [fact for fact in plain if assume(ctx, fact)]


def _domain(term: Term) -> Iterator[Term]:
    """The ranges that a general fact needs: ln x < g(x) can speak only of x > 0."""
    if term.op in ("cases", "or", "implies", "iff", *BINDERS):
        return
    if term.op == "fn" and term.name in ("log", "sqrt") and not contains(term, "call", "index"):
        yield rel(term.args[0], ">" if term.name == "log" else ">=", 0)
    elif term.op == "div" and not contains(term.args[1], "call", "index"):
        yield rel(term.args[1], "!=", 0)
    for arg in term.args:
        yield from _domain(arg)


def with_limits_of(facts: Sequence[Term], kept: Sequence[Term]) -> tuple[Term, ...]:
    """The kept facts, with a limit that nothing meets in place of each range that was left out.

    Without x > P(A), the fact f(x) > 0 would speak of every argument. Now it speaks of x alone.
    """
    parts = [part for fact in kept for part in conjuncts(fact)]
    slots = {slot for part in parts for p in _patterns(part) for slot in _slots(p, part)}
    if not slots:
        return tuple(kept)
    gone = (part for fact in facts for part in conjuncts(fact) if part not in parts)
    limited = (sorted(names) for part in gone if may_limit(part) and (names := _limited_by(part)))
    return (*kept, *(node("opaque", *map(sym, names)) for names in limited if slots & {*names}))


def _spelled_out(ctx: Context, fact: Term) -> list[Term]:
    known = ctx.randomness
    if fact.op == "and":
        return [part for each in conjuncts(fact) for part in _spelled_out(ctx, each)]
    if fact.op == "rel" and fact.name == "~":
        variable, distribution = fact.args
        if distribution.op != "distribution" or variable.op not in ("sym", "index"):
            return []
        names = known.names | {variable.name}
        ctx.randomness = replace(known, names=names, laws=(*known.laws, fact))
        its = law(distribution, sym("x"))
        return [*its.conditions, *its.support(variable)]
    if fact.op in ("random", "independent", "identical"):
        known = replace(known, names=known.names | {arg.name for arg in fact.args})
        if fact.op == "independent":
            known = replace(known, independent=(*known.independent, fact.args))
        elif fact.op == "identical":
            known = replace(known, identical=(*known.identical, fact.args))
        ctx.randomness = known
        return []
    return [fact]


@lru_cache(maxsize=1024)
def _patterns(fact: Term) -> tuple[Term, ...]:
    return tuple(p for p in subterms(fact) if p.op in ("index", "call") and _slots(p, fact))


@lru_cache(maxsize=1024)
def _limited_by(fact: Term) -> frozenset[str]:
    """The symbols whose range it bears on: x in x > g(0), but not in g(x) > x."""
    applied = (p for p in subterms(fact) if p.op in ("call", *BINDERS) and contains(p, "call"))
    slots = {slot for pattern in _patterns(fact) for slot in _slots(pattern, fact)}
    return fact.free.difference(slots, *(part.free for part in applied))


def _slots(pattern: Term, fact: Term) -> dict[str, int]:
    """The symbols that stand for any index or argument, with their places."""
    return {
        arg.name: place
        for place, arg in enumerate(pattern.args)
        if arg.op == "sym" and arg.name in fact.free
        if pattern.op == "index" or arg.name in RUNNING_LETTERS
    }


def unknown(ctx: Context, kind: str, name: str, args: Sequence[Form]) -> Form:
    """An entry of a family, or a value of a function that the author named."""
    atom = Atom(kind, name, tuple(map(cancel, args)))
    recall(ctx, atom)
    return ctx.known(atom)


def recall(ctx: Context, atom: Atom) -> None:
    """Put in force what the general facts say of this atom."""
    if atom.name not in ctx.general or atom in ctx.instances or len(ctx.instances) > 200:
        return
    ctx.instances.add(atom)
    for fact in ctx.general[atom.name]:
        patterns = _patterns(fact)
        slots = {slot for pattern in patterns for slot in _slots(pattern, fact)}
        own = [part for part in subterms(fact) if (part.op, part.name) == (atom.kind, atom.name)]
        if any(arg.args for part in own for arg in part.args if arg.op != "neg"):
            continue  # a recurrence would bring in its neighbours without end
        for pattern in [part for part in own if len(part.args) == len(atom.args)]:
            values = {slot: atom.args[place] for slot, place in _slots(pattern, fact).items()}
            if values.keys() == slots and _in_range(ctx, atom, values):
                assume(ctx, fact, values)
                break


def _in_range(ctx: Context, atom: Atom, values: dict[str, Form]) -> bool:
    """Beside x > 0, a fact on f(x) speaks of positive arguments only; and beside i ≠ j, one on
    a_ij speaks of no diagonal entry."""
    moved = {name for name, value in values.items() if value.atom != name}
    least = 2 if atom.kind == "index" else 1
    limits = [f for f, names in ctx.stated if names & moved and len(names & values.keys()) >= least]
    guess = ctx.aside()
    with guess.without_new_divisors(), suppress(Stuck, Undefined):
        return all(hypotheses.is_met(guess, fact, values) for fact in limits)
    return False


def assume(ctx: Context, fact: Term, values: dict[str, Form] | None = None) -> list[Form]:
    """Returns the divisors that stood in the way. What cannot be used is safely left out."""
    with ctx.without_new_divisors() as refused, suppress(Stuck, Undefined):
        with hypotheses.apart(ctx, values or {}) as domain:
            found = list(_requirements(ctx, fact))
        if not any(_limits_an_argument(need, fact, values or {}) for need in domain):
            for form, relation in [*domain, *found]:  # a true statement is a defined one
                learning.learn(ctx, form, relation)
    return refused


def _limits_an_argument(need: Requirement, fact: Term, values: dict[str, Form]) -> bool:
    """f(x) ≥ ln x says nothing of f(y) until y > 0 is known, and it does not make that so."""
    moved = [{name, *value.variables} for name, value in values.items() if value.atom != name]
    if not moved or need[1].startswith("integer"):
        return False
    return not _plain_symbols(need[0]) <= fact.free.difference(*moved)


def _plain_symbols(form: Form) -> set[str]:
    """Those that stand outside the indices and arguments of unknowns."""
    found: set[str] = set()
    for atom, exponent in form.factors():
        if atom.kind == "sym":
            found.add(atom)
        inside = () if atom.kind in ("index", "call", *BINDING) else atom.args
        found.update(*map(_plain_symbols, (*inside, as_form(exponent))))
    return found


def _requirements(ctx: Context, fact: Term) -> list[tuple[Form, str]]:
    if fact.op == "and":
        return [each for part in fact.args for each in _requirements(ctx, part)]
    if fact.op != "rel":
        return []
    left, right = fact.args
    if fact.name in signs.ALLOWED:
        gap = ctx.normal(left) - ctx.normal(right)
        return [(-gap, fact.name.replace("<", ">")) if "<" in fact.name else (gap, fact.name)]
    if fact.name != "in" or (right.op == "set" and right.name not in ("Z", *FIRST_INTEGER)):
        return []
    if right.op == "set":
        form = ctx.normal(left)
        first = [(form - FIRST_INTEGER[right.name], ">=")] if right.name != "Z" else []
        return [(form, "integer"), *first]
    if right.op == "finite_set" and right.args and all(a.op == "num" for a in right.args):
        ordered = sorted(right.args, key=lambda a: a.value)
        parts = [rel(ordered[0], "<=", left), rel(left, "<=", ordered[-1])]
        if all(a.value.denominator == 1 for a in ordered):
            parts.insert(0, member(left, "Z"))
        return _requirements(ctx, node("and", *parts))
    return _requirements(ctx, node("and", *hypotheses.membership(fact)))
