"""Whether a definition is used within the range that it was stated for.

Beside x > 0, `f(x) = x` gives f(2), gives f(y) on the condition y > 0, and does not give f(−x).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.engine.implication import follows
from verify.engine.ranges import compares_two_points, confines, spelled_out
from verify.proof.facts.hypotheses import membership
from verify.terms import (
    INFINITY,
    NEGATED,
    ONE,
    ORDERS,
    WHOLE_RANGE,
    ZERO,
    E,
    Term,
    conjuncts,
    fresh,
    member,
    node,
    rel,
    substitute,
    subterms,
    sym,
)
from verify.terms.analysis.nodes import IMPULSE, conditions_on
from verify.terms.analysis.polynomials import by_power, degree
from verify.terms.distributions import DISTRIBUTIONS, law
from verify.terms.matrices import has_matrices

_COUNTED = ("sum", "prod")
_WITH_ENDS = (*_COUNTED, "integral", "bar")
_NAMED = ("sym", "call")  # of a set that is only a name
_JUMPS = ("floor", "ceil", "sign", "cases", "indicator")
_FEW_TO_ONE = ("exp", "log", "sqrt", "abs", "arcsin", "arccos", "arctan", "sinh", "cosh", "tanh")
_ENTIRE = ("exp", "sin", "cos", "sinh", "cosh")
_PERIODIC = ("sin", "cos", "tan", "cot", "sec", "csc")
_FAR = 10**6  # any number will do, and a large one lets most bounds follow


def is_taken_as_met(need: Term, letters: frozenset[str], facts: Sequence[Term]) -> bool:
    """Of a need on an index with these free letters, which is not known to fail.

    A letter of which nothing is said is taken to be in range, and a family to be long enough.
    """
    letters &= need.free
    if not letters:
        if need.name not in ORDERS or need.args[need.name[0] == ">"].free:
            return False
        return not follows(Term("rel", need.args, NEGATED[need.name]), (), _tied_to(need, facts))
    said = (fact for fact in facts if fact.name != "!=" or not compares_two_points(fact))
    if all(letters.isdisjoint(fact.free) for fact in said):
        return True
    whole = [member(sym(name), "Z") for name in sorted(need.free)]
    return unmet(need, (), [*facts, *whole], has_its_ends=False) == []


def _tied_to(need: Term, facts: Sequence[Term]) -> list[Term]:
    """The facts that share a letter with it, or with another such fact."""
    letters = need.free
    for _ in facts:
        letters = letters.union(*(fact.free for fact in facts if fact.free & letters))
    return [fact for fact in facts if fact.free & letters]


def unmet(
    need: Term, binders: Sequence[Term], facts: Sequence[Term], *, has_its_ends: bool
) -> list[Term] | None:
    """The conditions under which it holds throughout the binders; None if it does not.

    A function that is given for t > 0 `has_its_ends`: it is taken at 0 as a matter of course.
    """
    needs, facts = [need], [each for fact in facts for each in conjuncts(spelled_out(fact))]
    for depth in reversed(range(len(binders))):
        bound = {binder.args[1].name for binder in binders[: depth + 1]}
        known = [fact for fact in facts if bound.isdisjoint(fact.free)]
        binder = _with_its_range(binders[depth], facts)
        found = [_throughout(each, binder, known, has_its_ends) for each in needs]
        if None in found:
            return None
        needs = [each for some in found for each in some or ()]

    def is_met(each: Term) -> bool:
        linked = [fact for fact in facts if fact.free & each.free]  # 0 < x < θ says that θ > 0
        return each in facts or _holds(_eased(each, has_its_ends), facts, linked)

    needs = [each for each in needs if not is_met(each)]
    if any(_leaves_no_room(each, facts) for each in needs):
        return None
    bounds = {each.args for each in needs if each.name in ("<", ">")}
    return [each for each in needs if each.name != "!=" or each.args not in bounds]


def _holds(need: Term, facts: Sequence[Term], also: Sequence[Term] = ()) -> bool:
    if need in facts or need in also:
        return True
    if need.op in ("and", "or"):
        return (all if need.op == "and" else any)(_holds(x, facts, also) for x in need.args)
    if need.name == "in" and need.args[1].op == "finite_set":
        return _holds(membership(need)[0], facts, also)
    return follows(need, facts, also)


def _with_its_range(binder: Term, facts: Sequence[Term]) -> Term:
    """An extremum with no set is over all that the facts allow its letter."""
    if binder.op != "extremum" or binder.args[2] != WHOLE_RANGE:
        return binder
    body, x, _ = binder.args
    allowed = node("and", *(fact for fact in facts if x.name in fact.free and confines(fact)))
    return binder.with_args([body, x, node("set_builder", allowed, x)])


def _throughout(
    need: Term, binder: Term, facts: Sequence[Term], has_its_ends: bool
) -> list[Term] | None:
    variable = binder.args[1]
    if variable.name not in need.free:
        return [need]
    x = fresh(variable.name, {part.name for term in (need, binder) for part in subterms(term)})
    goal = substitute(need, {variable.name: x})
    if binder.op in _WITH_ENDS:
        return _between_ends(goal, x, binder, facts, has_its_ends)
    if binder.op in ("derivative", "antiderivative", "limit"):
        return _near_a_point(goal, x, binder, facts, has_its_ends)
    if binder.op == "set_builder":
        return []  # It runs over all that its variable can be.
    if binder.op == "transform":
        return [] if _holds(goal, facts, _taken_by(binder, goal, x)) else None
    return _on_a_set(goal, x, binder, facts, has_its_ends)


def _between_ends(
    goal: Term, x: Term, binder: Term, facts: Sequence[Term], has_its_ends: bool
) -> list[Term] | None:
    low, high = binder.args[2:]
    if low == INFINITY or high == -INFINITY:
        low, high = high, low
    at_ends = [substitute(goal, {x.name: end}) for end in (low, high) if _is_finite(end)]
    sign = "<=" if binder.op in _COUNTED else "<"
    inside = [rel(a, sign, b) for a, b in ((low, x), (x, high)) if _is_finite(a) and _is_finite(b)]
    # A sum that runs backwards is empty, but an integral that does is not.
    tries = [at_ends]
    if binder.op in _COUNTED:
        inside.append(member(x, "Z"))
        tries = [[], at_ends[:1], at_ends[-1:], at_ends]
    elif goal.name == "!=" and _has_an_impulse(binder):
        return [] if _holds(goal, facts, inside) else None  # It may pick that very point.
    elif goal.name == "!=":
        is_waived = binder.op == "integral" or has_its_ends
        return _but_for_points(goal, x, binder, facts, inside) if is_waived else at_ends
    elif at_ends[1:] and not _is_a_half_line(goal, x) and not follows(rel(low, "<=", high), facts):
        return None
    elif binder.op == "integral" and not has_its_ends:
        tries = [[_eased(each, True) for each in at_ends]]
    for ends in tries:
        eased = [_eased(each, has_its_ends) for each in (goal, *ends)]
        if _holds(eased[0], facts, [*inside, *eased[1:]]):
            return ends
    return None


def _but_for_points(
    goal: Term, x: Term, binder: Term, facts: Sequence[Term], inside: Sequence[Term]
) -> list[Term] | None:
    """The conditions under which a ≠ fails only at points that an integral or a limit ignores."""

    def one_of(factors: Sequence[Term]) -> list[Term] | None:
        needs = [rel(each, "!=", 0) for each in factors if each != ZERO]
        return [] if any(_holds(need, facts) for need in needs) else needs[-1:] or None

    def moves(term: Term) -> list[Term] | None:
        """Those under which it takes each value only at such points."""
        if degree(term, x.name) is not None:
            return one_of(by_power(term, x.name)[1:])
        inner, *more = (arg for arg in term.args if x.name in arg.free)
        others = [arg for arg in term.args if x.name not in arg.free]
        if more or (needs := moves(inner)) is None:
            return None
        if term.op == "pow" and inner == term.args[1]:
            return [*needs, rel(others[0], ">", 0), rel(others[0], "!=", 1)]
        if term.op in ("mul", "div", "pow"):
            return [*needs, *(rel(each, "!=", 0) for each in others)]
        if term.op == "fn" and term.name in _PERIODIC:  # The zeros of sin(1/x) pile up at 0.
            stays_finite = _is_finite(binder.args[-1]) and degree(inner, x.name)
            return needs if binder.op != "limit" or stays_finite else None
        is_few_to_one = term.op == "fn" and term.name in _FEW_TO_ONE
        return needs if is_few_to_one or term.op in ("add", "neg") else None

    gap = goal.args[0] - goal.args[1]
    needs = moves(gap) if degree(gap, x.name) is None else one_of(by_power(gap, x.name))
    if (
        needs is None
        and _is_entire(gap, x)
        and (binder.op != "limit" or _is_finite(binder.args[2]))
    ):
        needs = one_of([substitute(gap, {x.name: place}) for place in (ZERO, ONE / 2, ONE)])
    return [] if needs == [] or _holds(goal, facts, inside) else needs


def _is_entire(term: Term, x: Term) -> bool:
    """Such a function has isolated zeros, unless it is zero everywhere."""
    if degree(term, x.name) is not None:
        return True
    if term.op == "pow":
        is_whole = term.args[1].op == "num" and term.args[1].name.isdigit()
        keeps_it = is_whole or term.args[0] == E
    else:
        keeps_it = term.op in ("add", "neg", "mul") or (term.op == "fn" and term.name in _ENTIRE)
    return keeps_it and all(_is_entire(arg, x) for arg in term.args)


def _has_an_impulse(binder: Term) -> bool:
    return any(p.op == "call" and p.name == IMPULSE for p in subterms(binder.args[0]))


def _near_a_point(
    goal: Term, x: Term, binder: Term, facts: Sequence[Term], has_its_ends: bool
) -> list[Term] | None:
    point, is_limit = binder.args[2], binder.op == "limit"
    if is_limit and goal.name == "!=":
        near = _beside(x, point, binder.name) if _is_finite(point) else _far_out(goal, x, point)
        return _but_for_points(goal, x, binder, facts, near)
    if not _is_finite(point):
        # On a range of whole numbers, it is the limit of a sequence.
        far = [*_far_out(goal, x, point), *[member(x, "Z")] * (goal.name == "in")]
        return [] if _holds(goal, facts, far) else None
    if _has_no_interior(goal):
        return None
    there = substitute(goal, {x.name: point})
    is_continuous = not any(p.name in _JUMPS or p.op in _JUMPS for p in subterms(goal))
    if is_continuous and _holds(strict(there), facts):
        return []
    if not (is_limit and binder.name):
        # F′(1), and F(x + h) at any x, move with the variable, so they are taken from inside.
        # Any other argument at an end needs one of `sides_of`.
        is_direct = _moves_with(goal, x) if there.free else x in goal.args and not is_limit
        if has_its_ends and is_direct:
            return [there]
        if _holds(_eased(goal, has_its_ends), facts):
            return []
        # A strict bound may be eased again, so the end itself is ruled out as well.
        off_the_ends = (
            rel(x.args[0], "!=", x.args[1]) for x in _relations(there) if x.name in ORDERS
        )
        return [strict(there), *off_the_ends] if is_continuous else None
    beside = _beside(x, point, binder.name)
    if _holds(goal, facts, beside):
        return []
    return [there] if _holds(goal, facts, [*beside, _eased(there, has_its_ends)]) else None


def _beside(x: Term, point: Term, side: str) -> list[Term]:
    """What is true of x in the end, on its way to a point from one side or from both."""
    step = ONE / _FAR
    low, high = point if side == "+" else point - step, point if side == "-" else point + step
    return [rel(low, "<", x), rel(x, "<", high), *[rel(x, "!=", point)] * (not side)]


def _moves_with(goal: Term, x: Term) -> bool:
    """Whether x stands once, alone or with something added."""
    addends = [part for side in goal.args for part in (side.args if side.op == "add" else [side])]
    return [part for part in addends if x.name in part.free] == [x]


def sides_of(binder: Term) -> list[Term]:
    """The one-sided limits that may stand for a limit or a derivative at an end of a range."""
    is_two_sided = binder.op == "derivative" or (binder.op == "limit" and not binder.name)
    if not is_two_sided or not _is_finite(binder.args[2]):
        return []
    return [Term("limit", binder.args, side, binder.span) for side in "+-"]


def _far_out(goal: Term, x: Term, infinity: Term) -> list[Term]:
    """What is true of x in the end, on its way to ∞ or −∞."""
    sides = (side for part in subterms(goal) if part.name in ORDERS for side in part.args)
    marks = [side for side in sides if x.name not in side.free and side.free <= goal.free]
    if infinity == INFINITY:
        return [rel(x, ">", _FAR), *(rel(x, ">", mark) for mark in marks)]
    return [rel(x, "<", -_FAR), *(rel(x, "<", mark) for mark in marks)]


def _taken_by(transform: Term, goal: Term, x: Term) -> list[Term]:
    """Where a transform takes its body."""
    return {
        "laplace": [rel(x, ">", 0)],
        "inverse_laplace": _far_out(goal, x, INFINITY),
        "z": [member(x, "Z")],
        "one_sided_z": [member(x, "N0")],
    }.get(transform.name, [])


def _on_a_set(
    goal: Term, x: Term, binder: Term, facts: Sequence[Term], has_its_ends: bool
) -> list[Term] | None:
    where = binder.args[2]
    if where.op == "finite_set":
        return [substitute(goal, {x.name: each}) for each in where.args]
    if binder.op == "integral_over" and goal.name == "!=":
        return _but_for_points(goal, x, binder, facts, conditions_on(x, where) or [])
    if where == WHOLE_RANGE:
        return []
    if where.op in _NAMED:  # It is taken to lie in the range, unless that is another such set.
        is_another = goal.name == "in" and goal.args[1].op in _NAMED and goal.args[1] != where
        return None if is_another else []
    inside = conditions_on(x, where) or []
    return [] if goal in inside or _holds(_eased(goal, has_its_ends), facts, inside) else None


def _is_finite(place: Term) -> bool:
    return place not in (INFINITY, -INFINITY)


def _is_a_half_line(need: Term, x: Term) -> bool:
    return need.name in ORDERS and all(degree(side, x.name) in (0, 1) for side in need.args)


def _relations(need: Term) -> Iterator[Term]:
    if need.op in ("and", "or"):
        yield from (each for arg in need.args for each in _relations(arg))
    else:
        yield need


def _has_no_interior(need: Term) -> bool:
    return any(
        each.name == "=" or (each.name == "in" and each.args[1].op not in _NAMED)
        for each in _relations(need)
    )


def _eased(need: Term, has_its_ends: bool) -> Term:
    if need.op in ("and", "or"):
        return need.with_args(_eased(arg, has_its_ends) for arg in need.args)
    is_strict = need.name in ("<", ">")
    return Term("rel", need.args, need.name + "=") if is_strict and has_its_ends else need


def strict(need: Term) -> Term:
    if need.op in ("and", "or"):
        return need.with_args(map(strict, need.args))
    return Term("rel", need.args, need.name[0]) if need.name in ORDERS else need


def _goes_beyond(need: Term, fact: Term) -> bool:
    """Whether a law or a limit takes its letter where an unmet bound cannot be assumed."""
    if fact.op != "rel" or (x := fact.args[0]).op != "sym" or need.free != x.free:
        return False
    if fact.name == "to" and not _is_finite(fact.args[1]):
        return follows(
            rel(need.args[0], NEGATED[need.name], need.args[1]), _far_out(need, x, fact.args[1])
        )
    if fact.name != "~" or fact.args[1].name not in DISTRIBUTIONS or has_matrices(fact):
        return False
    support = law(fact.args[1], x).support(x)
    return all(each.free == x.free for each in support) and not follows(need, support)


def _leaves_no_room(need: Term, facts: Sequence[Term]) -> bool:
    if not need.free:
        return True
    if need.op in ("and", "or"):
        return (any if need.op == "and" else all)(_leaves_no_room(x, facts) for x in need.args)
    if need.name not in NEGATED:
        return False
    if need.name in ORDERS and any(_goes_beyond(need, fact) for fact in facts):
        return True
    return follows(
        _eased(Term("rel", need.args, NEGATED[need.name]), True), (), _tied_to(need, facts)
    )
