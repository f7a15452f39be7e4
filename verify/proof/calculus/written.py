"""Binders as authors write them, to forms."""

from __future__ import annotations

from contextlib import suppress

from verify.proof.algebra import divisors, requirements, signs
from verify.proof.algebra.context import Context, Ledger, Requirement, Undefined
from verify.proof.algebra.forms import (
    INFINITY,
    ONE,
    Atom,
    Form,
    Stuck,
    add_all,
    as_form,
    function,
    is_infinite,
    multiply_all,
)
from verify.proof.algebra.polynomials import is_zero
from verify.proof.calculus import binders, definedness, derivatives, limits, splitting
from verify.proof.facts import hypotheses, stated
from verify.proof.work import remembered
from verify.terms import INFINITY as UNBOUNDED
from verify.terms import Term, as_limit, node, set_of, subterms

LONGEST_WRITTEN_OUT = 1_000
REALS = Term("set", name="R")


def binder(ctx: Context, term: Term) -> Form:
    _, variable, *rest = term.args
    if variable.op != "sym":
        raise Stuck
    if term.op in ("sum_over", "integral_over"):
        return _over_set(ctx, term)
    ends = [ctx.end(end) for end in rest]
    match term.op:
        case "sum" | "prod":
            return _counted(ctx, term, *ends)
        case "integral":
            return splitting.in_parts(ctx, lambda inner, x: _body(inner, term, x), *ends)
        case "bar":
            return _at_end(ctx, term, ends[1], ends[0]) - _at_end(ctx, term, *ends)
        case "limit":
            first, *others = [_limit(ctx, term, ends[0], side) for side in _sides(term, ends[0])]
            if not all(is_zero(first - other) for other in others):
                raise Stuck
            return first
        case "antiderivative" if ends[0].atom in ctx.near:
            # Known only by its derivative: the second argument is its derivative in the first.
            return function("antiderivative", ends[0], _body(ctx, term, ends[0]))
        case "derivative" if not is_infinite(ends[0]):
            return derivatives.at_point(ctx, lambda inner, x: _body(inner, term, x), ends[0])
    raise Stuck


def _body(inner: Context, term: Term, value: Form | Atom) -> Form:
    saved = inner.values
    inner.values = {**saved, term.args[1].name: as_form(value)}
    try:
        return inner.normal(term.args[0])
    finally:
        inner.values = saved


def _counted(ctx: Context, term: Term, first: Form, last: Form) -> Form:
    if is_infinite(first) or last == -INFINITY:
        raise Stuck
    for end in (first, last):
        if end != INFINITY:
            if end.number is not None and end.integer is None:
                raise Stuck
            definedness.defined_if(ctx, end, "integer")
    length = (last - first + 1).integer
    if length is not None and length <= LONGEST_WRITTEN_OUT:
        values = [_body(ctx, term, first + step) for step in range(length)]
        return add_all(values) if term.op == "sum" else multiply_all(values)
    inner, index = binders.scope(ctx, term.op, first, last)
    return binders.build(ctx, term.op, inner, index, _body(inner, term, index), first, last)


def _over_set(ctx: Context, term: Term) -> Form:
    body, variable, where = term.args
    if term.op == "sum_over" and where.op == "finite_set":
        elements = [ctx.normal(each) for each in where.args]
        pairs = [(a, b) for place, a in enumerate(elements) for b in elements[:place]]
        if not all(signs.holds(ctx, a - b, "!=") for a, b in pairs):
            raise Stuck
        return add_all([_body(ctx, term, element) for element in elements])
    if term.op == "sum_over" and where.op == "set" and where.name in ("N", "N0"):
        return binder(ctx, node("sum", body, variable, int(where.name == "N"), UNBOUNDED))
    if term.op == "integral_over" and (where.op == "interval" or where == REALS):
        ends = where.args or (-UNBOUNDED, UNBOUNDED)
        if not binders.in_order(ctx, *(ctx.end(end) for end in ends)):
            raise Stuck
        return binder(ctx, node("integral", body, variable, *ends))
    region = ctx.normal(set_of(term))
    inner, element = binders.scope(ctx, term.op, region)
    return binders.build(ctx, term.op, inner, element, _body(inner, term, element), region)


def _at_end(ctx: Context, term: Term, end: Form, other: Form) -> Form:
    """One end of `[F]`: the value there, or else the limit from inside."""
    if not is_infinite(end):
        try:
            with hypotheses.apart(ctx, ctx.values) as needs:
                value = _body(ctx, term, end)
        except (Stuck, Undefined):
            pass
        else:
            _note_end(ctx, term, needs)
            return value
    if binders.in_order(ctx, end, other):
        return _limit(ctx, term, end, 1)
    if binders.in_order(ctx, other, end):
        return _limit(ctx, term, end, -1)
    requirements.note_unmet(ctx, other - end, ">")
    raise Stuck


def _note_end(ctx: Context, term: Term, needs: dict[Requirement, None]) -> None:
    """[x ln x] has a value at the end 0, as a limit. So that end is a case, and is not given up."""
    edges = [(form, relation) for form, relation in needs if relation in (">", "!=")]
    if edges:
        inner, x = ctx.aside().with_variable()
        with suppress(Stuck, Undefined):
            _body(inner, term, x)
        edges = [(f, r) for f, r in edges if (f, f"{r} inside") not in inner.ledger.domain]
    ctx.ledger.domain |= {need: None for need in needs if need not in edges}
    for form, relation in edges:
        if relation == ">":
            definedness.defined_if(ctx, form, ">=")
        divisors.divide(ctx, ONE, form)


def _sides(limit: Term, point: Form) -> list[int]:
    return {"+": [1], "-": [-1], "": [1] if is_infinite(point) else [1, -1]}[limit.name]


def tends_to(ctx: Context, limit: Term, infinity: Term) -> bool:
    point, wanted = ctx.end(limit.args[2]), 1 if infinity == UNBOUNDED else -1
    return all(
        limits.direction_of_growth(*_approaching(ctx, limit, point, side), point, side) == wanted
        for side in _sides(limit, point)
    )


def is_bounded(ctx: Context, limit: Term) -> bool:
    """Whether the body stays bounded on the way to the limit, which need not exist."""
    point = ctx.end(limit.args[2])
    return all(
        limits.is_bounded(*_approaching(ctx, limit, point, side), point, side)
        for side in _sides(limit, point)
    )


def at_infinity(ctx: Context, end: Term) -> Form:
    """An end such as (∞ - μ)/σ, which a substitution leaves, is read as a limit."""
    approach = _approaching(ctx, as_limit(end), INFINITY, 1)
    direction = limits.direction_of_growth(*approach, INFINITY, 1)
    return INFINITY * direction if direction else limits.limit(*approach, INFINITY, 1)


def _limit(ctx: Context, term: Term, point: Form, side: int) -> Form:
    return limits.limit(*_approaching(ctx, term, point, side), point, side)


def _approaching(ctx: Context, term: Term, point: Form, side: int) -> tuple[Context, Form, Atom]:
    inner, x = ctx.with_variable()
    if is_infinite(point):
        inner.learn_positive(as_form(x) * (1 if point == INFINITY else -1) - 1, strictly=True)
    else:
        inner.learn_positive((as_form(x) - point) * side, strictly=True)
    # A variable that is declared whole, or counts the terms of a sum, runs through the integers.
    ends = [e for p in subterms(term.args[0]) if p.op in ("sum", "prod") for e in p.args[2:]]
    counted = (term.args[1] in (end, *end.args) for end in ends if end.op in ("sym", "add"))
    if point == INFINITY and (
        any(counted) or as_form(Atom("sym", term.args[1].name)) in ctx.integers
    ):
        inner.integers.add(as_form(x))
        ctx.consulted.add(term.args[1].name)
    inner.evaluate = True
    inner.approaching[x] = (point, side)
    body = _body(inner, term, x)
    ctx.use("limit")
    return inner, body, x


def shared_binder(ctx: Context, term: Term) -> Form:
    """It is read from the bare facts and with a ledger of its own, so that the result and its cost
    are the same whether it is remembered or not."""
    if ctx.bare is None or ctx.values or ctx.lemmas:
        return binder(ctx, term)
    result, ledger, consulted = _remembered_binder((ctx.bare, term))
    ctx.consulted |= consulted
    ctx.ledger.absorb(ledger)
    if not isinstance(result, Form):
        raise result
    for atom in result.atoms():
        stated.recall(ctx, atom)
    return result


@remembered
def _remembered_binder(
    key: tuple[Context, Term],
) -> tuple[Form | type[Exception], Ledger, set[str]]:
    ctx = key[0].aside()
    ctx.consulted = set()
    try:
        return binder(ctx, key[1]), ctx.ledger, ctx.consulted
    except (Stuck, Undefined) as failure:
        return type(failure), ctx.ledger, ctx.consulted
