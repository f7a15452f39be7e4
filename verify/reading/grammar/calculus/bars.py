"""Evaluation bars: `[F]_a^b` and `F|_{t=0}`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from verify.reading.errors import ReadError
from verify.reading.grammar.analysis import opaque
from verify.reading.grammar.calculus import binders
from verify.reading.lexing.tokens import Token
from verify.terms import (
    ZERO,
    Term,
    product,
    substitute,
    total,
)

if TYPE_CHECKING:
    from verify.reading.grammar.parser import Parser


def _evaluated(p: Parser, body: Term, scripts: dict[str, list[Token]], start: int) -> Term:
    named, lower = binders.named_end(p, scripts.get("_", []), start)
    if "^" not in scripts:
        if named is None or named.name not in body.free:
            raise ReadError(
                "this must name a variable of the expression, as in t = 0", start, "syntax"
            )
        value = substitute(body, {named.name: p.value(lower, start)})
        return p.make(value.op, start, *value.args, name=value.name)
    also_named, upper = binders.named_end(p, scripts["^"], start)
    ends = p.value(lower, start), p.value(upper, start)
    candidates = body.free - ends[0].free - ends[1].free
    if not binders.integrated(p, candidates):
        candidates = binders.integrated(p, body.free) or candidates or body.free
    bound = named or also_named or binders.varying(p, candidates, start)
    return p.make("bar", start, body, bound, *ends, style="" if named or also_named else "unnamed")


def subscripted_group(p: Parser, inside: Term, group: Token) -> Term:
    """[F]_a^b, [F]_{t=0}, the rising factorial (a)_k, or the positive part (x)_+."""
    if p.next.kind == "_" and [token.kind for token in p.peek(1).items or [p.peek(1)]] == ["+"]:
        p.at += 2
        return p.make("fn", group.start, inside, ZERO, name="max")
    scripts = p.limits(digitwise=True)
    lower = scripts.get("_", [])
    if group.text == "()" and "^" not in scripts and not any(t.kind == "rel" for t in lower):
        if inside.op == "derivative":  # with something held fixed, as in (∂U/∂T)_V
            return opaque.marked(p, "held", [inside], lower, group.start)
        return p.make("fn", group.start, inside, p.value(lower, group.start), name="rising")
    return _evaluated(p, inside, scripts, group.start)


def evaluate_terms(p: Parser, terms: list[Term]) -> None:
    """A bar applies to the term before it, and to earlier terms that hold its variable."""
    bar = p.take()
    scripts = p.limits(digitwise=True)
    if "_" not in scripts:
        raise ReadError(f"{p.source(bar)} is not understood here", bar.start, "syntax")
    start = terms[-1].span[0] if terms[-1].span else bar.start
    last = _evaluated(p, p.scalar(terms[-1]), scripts, start)
    bound = last.args[1] if "^" in scripts else binders.named_end(p, scripts["_"], start)[0]
    first = len(terms) - 1
    while first and bound and bound.name in terms[first - 1].free:
        first -= 1
    if first < len(terms) - 1:
        last = _evaluated(p, total(terms[first:]), scripts, (terms[first].span or (start,))[0])
    terms[first:] = [last]


def widen_bar(factors: list[Term]) -> None:
    """In `[u][v]_a^b`, the ends apply to the factors before the bracket that hold its variable."""
    if factors[-1].style != "unnamed":
        return
    body, bound, *ends = factors[-1].args
    first = len(factors) - 1
    while first and bound.name in factors[first - 1].free - ends[0].free - ends[1].free:
        first -= 1
    factors[first:] = [factors[-1].with_args([product([*factors[first:-1], body]), bound, *ends])]


def macro(p: Parser) -> Term:
    start = p.take().start
    body = p.value(p.argument(), start)
    return _evaluated(p, body, p.limits(digitwise=True), start)
