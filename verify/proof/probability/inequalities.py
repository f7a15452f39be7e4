"""The inequalities of probability, as lemmas whose hypotheses are checked.

Those of Markov, Chebyshev and Chernoff are one lemma: what holds for every outcome holds for the
mean. Those of Gibbs, and all that Jensen's gives for a logarithm, are another: log r ≤ r − 1.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations
from itertools import product as choices

from verify.proof.probability import polynomials as poly
from verify.proof.probability.hypotheses import has_no_cusp, holds
from verify.proof.probability.totals import Normaliser, is_positive
from verify.proof.reduction import Reduction
from verify.proof.statements import is_smooth
from verify.terms import (
    BINDERS,
    INFINITY,
    MOMENTS,
    NEGATED,
    ONE,
    ZERO,
    Term,
    contains,
    fn,
    fresh,
    node,
    product,
    rel,
    replaced,
    substitute,
    subterms,
    sym,
)
from verify.terms.distributions import law
from verify.terms.probability.masses import DUMMY, is_total, mass, totalled, values_of
from verify.terms.probability.model import Model
from verify.terms.probability.nodes import (
    conditioned,
    is_probabilistic,
    joint,
    parts_of,
    speaks_of_chance,
)

_MOST_EVENTS = 3


def gap_of(claim: Term) -> Term | None:
    """What a claim with ≤ or ≥ says is not negative."""
    if claim.op != "rel" or claim.name not in ("<=", ">="):
        return None
    larger, smaller = claim.args if claim.name == ">=" else claim.args[::-1]
    return larger - smaller


def _is_random(term: Term, model: Model) -> bool:
    """A moment is random only through what it is given."""
    if term.op in MOMENTS:
        return any(_is_random(x, model) and x.op != "rel" for x in parts_of(term)[1])
    if term.op in ("sym", "index", "call", "event") and model.space.is_random(term):
        return True
    return any(_is_random(arg, model) for arg in term.args)


# What holds for every outcome


def for_every_outcome(gap: Term, model: Model) -> Reduction | None:
    """The gap as one mean, and the claim that what is averaged is never negative."""
    settings: set[tuple[tuple[Term, ...], Term | None]] = set()
    inside = _averaged(gap, model, settings)
    if inside is None or len(settings) != 1 or next(iter(settings))[1] is not None:
        return None
    if _is_bound_inside(inside):
        return None
    moments = [p for t in (inside, *model.facts) for p in subterms(t) if p.op in MOMENTS]
    names = {moment: sym(f"Π{place}") for place, moment in enumerate(dict.fromkeys(moments))}
    inside = replaced(inside, names)
    tests = list(dict.fromkeys(p for p in subterms(inside) if p.op == "indicator"))
    if len(tests) > _MOST_EVENTS or any(test.args[0].name not in NEGATED for test in tests):
        return None
    cases = []
    for truths in choices((ONE, ZERO), repeat=len(tests)):
        goal = rel(replaced(inside, dict(zip(tests, truths, strict=True))), ">=", 0)
        met = [_is(test.args[0], truth == ONE) for test, truth in zip(tests, truths, strict=True)]
        cases.append(goal if holds(goal, _outcomewise(model, names)) else _under(met, goal))
    meanings = {name.name: moment for moment, name in names.items()}
    return Reduction(
        node("and", *cases), _outcomewise(model, names), ("monotone-mean",), meanings=meanings
    )


def _is_bound_inside(term: Term) -> bool:
    """Does a moment or an event move with a bound variable? Then it is not one number."""
    bound = {part.args[1].name for part in subterms(term) if part.op in BINDERS}
    return any(p.op in (*MOMENTS, "indicator") and p.free & bound for p in subterms(term))


def _is_one_instance(fact: Term, names: dict[Term, Term]) -> bool:
    """E[X_i] = μ_i is not: with one name for the mean, it would make all the μ_i equal."""
    inside = frozenset().union(*(p.free for p in subterms(fact) if p.op in MOMENTS))
    families = (p for p in subterms(replaced(fact, names)) if p.op in ("index", "call"))
    return not _is_bound_inside(fact) and all(p.free.isdisjoint(inside) for p in families)


def _under(conditions: list[Term], goal: Term) -> Term:
    """An absolute value is easier to reason about under a name."""
    sizes = {p for each in conditions for p in subterms(each) if (p.op, p.name) == ("fn", "abs")}
    for size in sizes if len(sizes) == 1 else ():
        (inner,), name = size.args, sym("Π")
        squares = {p: name ** p.args[1] for p in subterms(goal) if _is_even_power(p, inner)}
        named = replaced(goal, {size: name, **squares})
        if named != goal:
            conditions, goal = (
                [rel(name, ">=", 0), *(replaced(c, {size: name}) for c in conditions)],
                named,
            )
    return node("implies", node("and", *conditions), goal) if conditions else goal


def _is_even_power(term: Term, base: Term) -> bool:
    return term.op == "pow" and term.args[0] == base and term.args[1].name in ("2", "4")


def _is(relation: Term, is_true: bool) -> Term:
    return relation if is_true else Term("rel", relation.args, NEGATED[relation.name])


def _outcomewise(model: Model, names: dict[Term, Term]) -> tuple[Term, ...]:
    found = []
    for fact in (replaced(f, names) for f in model.facts if _is_one_instance(f, names)):
        if fact.name == "~" and fact.args[1].op == "distribution":
            found += law(fact.args[1], sym("x")).support(fact.args[0])
        elif fact.op in ("rel", "or") and fact.name != "~" and not is_probabilistic(fact):
            found.append(fact)
    return (*found, *(rel(name, ">=", 0) for m, name in names.items() if m.op in ("var", "prob")))


def _averaged(
    term: Term, model: Model, settings: set[tuple[tuple[Term, ...], Term | None]]
) -> Term | None:
    """What the term is the mean of."""
    if term.op in ("expect", "var", "prob"):
        (subject,), conditions, measure = parts_of(term)
        settings.add((conditions, measure))
        if term.op == "var":
            centre = conditioned("expect", [subject], conditions)
            means = (f.args[1] for f in model.facts if f.name == "=" and f.args[0] == centre)
            return (subject - next(means, centre)) ** 2
        return node("indicator", subject) if term.op == "prob" else subject
    places = list(range(len(term.args))) if term.op in ("add", "neg") else []
    if term.op in ("mul", "div"):
        linear = term.args if term.op == "mul" else term.args[:1]
        places = [k for k, arg in enumerate(linear) if any(p.op in MOMENTS for p in subterms(arg))][
            -1:
        ]
    if not places:
        return None if _is_random(term, model) else term
    args = [
        _averaged(arg, model, settings)
        if place in places
        else None
        if _is_random(arg, model)
        else arg
        for place, arg in enumerate(term.args)
    ]
    return None if None in args else term.with_args(filter(None, args))


# Jensen and Cauchy–Schwarz


def instances(claim: Term, model: Model) -> dict[Term, str]:
    """What the two inequalities say of the claim's moments, each with the lemma's name."""
    moments = [p for p in dict.fromkeys(subterms(claim)) if p.op in ("expect", "var", "cov")]
    found = {x: "cauchy-schwarz" for moment in moments for x in _cauchy_schwarz(moment)}
    for inner, outer in permutations([each for each in moments if each.op == "expect"], 2):
        if parts_of(inner)[1:] == parts_of(outer)[1:] and (fact := _jensen(inner, outer, model)):
            found[fact] = "jensen"
    return found


def _like(moment: Term, op: str, *subjects: Term) -> Term:
    _, conditions, measure = parts_of(moment)
    *others, last = conditioned(op, subjects, conditions).args
    return node(op, *others, node("under", last, measure) if measure else last)


def _cauchy_schwarz(moment: Term) -> Iterator[Term]:
    subjects = parts_of(moment)[0]
    if moment.op == "var":
        yield rel(moment, ">=", 0)
        if subjects[0].op == "expect" and subjects[0].args[0].op == "given":
            yield rel(_like(moment, "expect", node("var", *subjects[0].args)), ">=", 0)
        return
    if moment.op == "cov":
        squares = [_like(moment, "var", x) for x in subjects]
    else:
        whole = subjects[0].args[0] if subjects[0].name == "abs" else subjects[0]
        if whole.op != "mul":
            return
        squares = [_like(moment, "expect", x**2) for x in (whole.args[0], product(whole.args[1:]))]
    yield from (rel(square, ">=", 0) for square in squares)
    yield rel(moment**2, "<=", product(squares))
    for bound in (fn("sqrt", product(squares)), product(fn("sqrt", x) for x in squares)):
        yield from (rel(side, "<=", bound) for side in (moment, fn("abs", moment)))


def _jensen(inner: Term, outer: Term, model: Model) -> Term | None:
    """φ(E[g]) against E[φ(g)], if φ is convex or concave on a range that g keeps to."""
    (g,), _, measure = parts_of(inner)
    (image,) = parts_of(outer)[0]
    u = fresh("u", joint([image, *model.facts]).free)
    phi = _in_terms_of(image, g, u)
    is_fixed = not _is_random(phi, model) and (measure is None or phi.free.isdisjoint(measure.free))
    if u.name not in phi.free or not is_fixed or is_probabilistic(phi):
        return None
    at_mean = substitute(phi, {u.name: inner})
    if phi == fn("abs", u) or (
        phi.name == "max" and all(x == u or u.name not in x.free for x in phi.args)
    ):
        return rel(at_mean, "<=", outer)
    curvature = node("derivative", node("derivative", phi, u, u), u, u)
    ranges: list[list[Term]] = [[]]
    is_power = phi.op == "pow" and phi.args[0] == u and phi.args[1].op == "num"
    is_guarded = contains(phi, "cases", *BINDERS)
    if (fn("log", u) in subterms(phi) and not is_guarded) or phi == fn("sqrt", u):
        ranges.append([rel(u, ">", 0)])  # or else the mean would not exist
    elif holds(rel(g, ">", 0), model.facts):
        ranges.append([rel(u, ">", 0)])
    elif holds(rel(g, ">=", 0), model.facts):
        ranges.append([rel(u, ">" if is_power else ">=", 0)])  # a power is continuous at 0
    for within, sign in choices(ranges, (">=", "<=")):
        facts = (*model.facts, *within)
        is_curved = holds(rel(phi, "=", phi), facts) and holds(rel(curvature, sign, 0), facts)
        if is_curved and has_no_cusp(phi, u, facts):
            return rel(outer, sign, at_mean)
    return None


def _in_terms_of(term: Term, g: Term, u: Term) -> Term:
    """With u for g, but not in a moment, which is a number, nor where g means something else."""
    if term == g:
        return u
    if term.op in MOMENTS or (term.op in BINDERS and term.args[1].name in g.free):
        return term
    return term.with_args(_in_terms_of(arg, g, u) for arg in term.args) if term.args else term


# Variances that are not 0


def positive_variances(claim: Term, model: Model) -> dict[Term, str]:
    """Var g(X) > 0, where X has a density and a smooth g has a slope somewhere in its support."""
    if claim.op != "rel" or claim.name not in ("<", ">", "!="):
        return {}
    variances = (p for p in dict.fromkeys(subterms(claim)) if p.op == "var")
    return {rel(x, ">", 0): "positive-variance" for x in variances if _varies(x.args[0], model)}


def _varies(quantity: Term, model: Model) -> bool:
    laws = [
        pair for pair in model.space.laws if pair[0].op == "sym" and pair[0] in subterms(quantity)
    ]
    if len(laws) != 1 or speaks_of_chance(quantity) or not is_smooth(quantity):
        return False
    ((variable, distribution),), x = laws, fresh("x", joint([quantity, *model.facts]).free)
    own, g = law(distribution, x), substitute(quantity, {variable.name: x})
    facts = [fact for fact in model.facts if variable.name not in fact.free] + [*own.conditions]
    if own.discrete or _is_random(g, model) or _is_random(distribution, model):
        return False
    if not holds(rel(g, "=", g), [*facts, *own.support(x)]):
        return False
    low = ZERO if own.low == -INFINITY else own.low
    width = ONE if own.high == INFINITY else own.high - low
    is_level = node(
        "and", *(rel(node("derivative", g, x, low + width / k), "=", 0) for k in (2, 3))
    )
    # The slopes cannot both vanish if that would contradict a fact.
    bounds = (fact for fact in facts if fact.name in NEGATED and fact.free & g.free)
    return any(
        holds(node("implies", is_level, _is(fact, False)), [y for y in facts if y != fact])
        for fact in bounds
    ) or any(holds(_is(level, False), facts) for level in is_level.args)


# Gibbs


def is_mean_surprise(gap: Term, normaliser: Normaliser) -> bool:
    """Whether a lowered gap is c Σ w (−log r), for c > 0, where Σ w = 1 and Σ w r = 1."""
    normal = normaliser.normal(gap)
    logs, weights = [], []
    for factors, coefficient in normal.items():
        opened = [_by_variable(atom, normaliser) if is_total(atom) else atom for atom, _ in factors]
        whole = poly.term_of(zip(opened, (n for _, n in factors), strict=True))
        monomials = list(normaliser.normal(whole))
        own = (
            [pair for pair in monomials[0] if pair[0].name == "log"] if len(monomials) == 1 else []
        )
        if [n for _, n in own] != [1] or not is_positive(own[0][0].args[0]):
            return False
        logs.append((own[0][0].args[0], coefficient))
        weights.append(poly.term_of(pair for pair in monomials[0] if pair not in own))
    if not logs:
        return False
    size = min(abs(coefficient) for _, coefficient in logs)
    if any((coefficient / size).denominator != 1 for _, coefficient in logs):
        return False
    ratio = poly.term_of((atom, -int(coefficient / size)) for atom, coefficient in logs)
    for weight in dict.fromkeys([*weights, *_joined(weights)]):
        dummies = [sym(name) for name in sorted((weight * ratio).free) if DUMMY in name]
        sums = [totalled(weight * each, dummies) for each in (ONE, ratio, -fn("log", ratio))]
        wanted = [poly.constant(1), poly.constant(1), poly.scaled(normal, 1 / size)]
        if is_positive(weight) and all(
            normaliser.normal(x) == y for x, y in zip(sums, wanted, strict=True)
        ):
            return True
    return False


def _by_variable(term: Term, normaliser: Normaliser) -> Term:
    """The body of a total, with one name for each variable in every total."""
    dummies, body = normaliser.opened(term)
    pairs = (part.args for part in subterms(body) if part.op == "takes")
    names = {value.name: sym(f"{poly.key(x)}{DUMMY}") for x, value in pairs if value in dummies}
    return substitute(body, names)


def _joined(weights: list[Term]) -> Iterator[Term]:
    """The joint density of all that the weights are densities of."""
    masses = [part for weight in weights for part in subterms(weight) if part.op == "mass"]
    for first in masses[:1]:
        values = {x: value for each in masses for x, value in values_of(each).items()}
        fixed = {x: value for x, value in values.items() if DUMMY not in value.name}
        yield mass(first.name, first.args[0], values) / mass(first.name, first.args[0], fixed)
