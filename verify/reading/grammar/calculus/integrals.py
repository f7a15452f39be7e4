"""Integrals."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from verify.reading.errors import ReadError
from verify.reading.grammar import operators, scope, series, sets
from verify.reading.grammar.analysis import regions
from verify.reading.grammar.calculus import binders
from verify.reading.grammar.calculus.differentials import is_differential, move_to_end
from verify.reading.lexing.groups import cut
from verify.reading.lexing.tokens import Token
from verify.terms import (
    INFINITY,
    ONE,
    WHOLE_RANGE,
    Term,
    node,
    product,
    subterms,
)

if TYPE_CHECKING:
    from verify.reading.grammar.parser import Parser

_DENSITY = re.compile(r"(?:[pq]|\\pi|\\mathcal\{N\}|\\(?:tilde|hat)\{[pq]\})(?![a-z])|f_\{?[A-Z]")
_CONSTANT = re.compile(r"\+\s*[CcK](?![A-Za-z(])")  # of integration
_EXPONENT = re.compile(r"(?:\^|exp)(?:[-\s{(\[]|\\left)*$")  # an integrating factor


def integral(p: Parser) -> Term:
    if count := regions.signs_ahead(p):
        return regions.multiple_integral(p, count)
    start = p.take().start
    if call := binders.spelled_out(p, "integral", start):
        return call
    scripts = p.limits(digitwise=True)
    if not scripts and p.next.text == "[]" and len(cut(p.next.items, ",")) == 2:
        scripts = {"_": [p.take()]}
    named, lower = binders.named_end(p, scripts.get("_", []), start)
    upper = binders.named_end(p, scripts.get("^", []), start)[1]
    ends = [p.value(end, start) for end in (lower, upper)] if upper else []
    if any(token.kind == "rel" for token in lower) and not upper:
        named, ends = _between(p, lower, start)
    elif lower and not upper:
        ends = _domain_ends(sets.domain(p, lower, start), start)
    leads = is_differential(p.tokens, p.at) or _opens_a_fraction(p)
    move_to_end(p.tokens, p.at)
    outer, p.in_integral = p.in_integral, True
    body = None if is_differential(p.tokens, p.at) else p.number_valued()
    if not is_differential(p.tokens, p.at):
        if p.next.kind != "end":
            raise p.unexpected()
        raise ReadError("this integral has no differential, such as dx", start, "differential")
    p.at += 1
    bound, weight = _differential(p, body, named, ends)
    body = _with_what_follows(p, body, bound) if leads else body
    p.in_integral = outer
    if named not in (None, bound):
        raise ReadError(
            "the range and the differential name different variables", start, "differential"
        )
    p.note("variable", bound.name)
    factors = (body.args if body.op == "mul" else (body,)) if body else ()
    body = product((*factors, weight)) if weight else body or ONE
    operators.check_placeholders(body, bound)
    if bound.op != "sym":
        return series.total(p, "integral", start, body, bound, [] if ends == [bound] else ends)
    if ends == [bound] or (not ends and _is_over_whole_range(p, body, bound, start)):
        ends = [WHOLE_RANGE]
    op = ("antiderivative", "integral_over", "integral")[len(ends)]
    return p.make(op, start, body, bound, *(ends or [bound]))


def _opens_a_fraction(p: Parser) -> bool:
    above = p.peek(1).items if p.next.text == "frac" else []
    return len(above) == 2 and is_differential(above, 0)


def _with_what_follows(p: Parser, body: Term | None, variable: Term) -> Term | None:
    """The physicist's order: ∫ dx f(x), and ∫ dk/2π f(k)."""
    if not p.starts_factor() or (body and scope.last_use(p, {variable.name}, whole_sum=False) < 0):
        return body
    after = p.scalar(p.product())
    return body * after if body else after


def _between(p: Parser, tokens: list[Token], start: int) -> tuple[Term, list[Term]]:
    """The variable and the ends that `x > 0` or `a < x < b` gives."""
    parts, signs = cut(tokens, "rel"), [token.text[0] for token in tokens if token.kind == "rel"]
    if signs == ["<", "<"]:
        return binders.variable(p, parts[1], start), [p.value(end, start) for end in parts[::2]]
    if signs not in (["<"], [">"]) or [token.kind for token in parts[0]] != ["letter"]:
        raise ReadError("this integral needs two ends, or a named set", start, "range")
    end = p.value(parts[1], start)
    ends = [end, INFINITY] if signs == [">"] else [-INFINITY, end]
    return binders.variable(p, parts[0], start), ends


def _is_over_whole_range(p: Parser, body: Term, variable: Term, start: int) -> bool:
    """With no ends, a density is integrated out, and anything else has an antiderivative."""
    calls = [part for part in subterms(body) if part.op == "call" and variable.name in part.free]
    if any(part.op == "given" and variable.name in part.free for part in subterms(body)):
        return not p.prefers("antiderivative")
    if not calls:
        return False
    densities = [call for call in calls if _DENSITY.match(call.name)]
    is_sure = any("|" in call.name for call in calls) or any(len(c.args) > 1 for c in densities)
    is_calculus = _CONSTANT.search(p.text) or _EXPONENT.search(p.text[max(start - 12, 0) : start])
    if is_sure or (densities and not is_calculus):
        return not p.prefers("antiderivative")
    return p.prefers("whole-range")


def _domain_ends(domain: Term, start: int) -> list[Term]:
    if domain.op == "interval":
        return list(domain.args)
    if domain == Term("set", name="R"):
        return [-INFINITY, INFINITY]
    if domain.op == "matrices" and domain.name == "R":
        return [Term("named_set", domain.args, "space")]
    if domain.op not in ("sym", "call", "index"):
        raise ReadError("this integral needs two ends, or a named set", start, "range")
    return [domain]


def _with_later_entries(p: Parser, first: Term) -> Term:
    """dx_1 ... dx_n runs over all those entries."""
    if first.op != "index" or p.next.kind != "dots" or not is_differential(p.tokens, p.at + 1):
        return first
    p.at += 2
    last = binders.next_outcome(p)
    if (last.op, last.name, len(last.args)) != ("index", first.name, 1):
        raise ReadError("the list with dots is not understood", p.tokens[p.at - 1].start, "dots")
    return node("run", first, last)


def _differential(
    p: Parser, body: Term | None, named: Term | None, ends: list[Term]
) -> tuple[Term, Term | None]:
    """The variable after a `d`, and for dF(x) or d[g(x)] the derivative that it stands for."""
    token = p.next
    if token.kind == "group":
        inner = p.value([p.take()], token.start)
    elif p.peek(1).text == "()" or (p.peek(1).kind == "_" and p.peek(3).text == "()"):
        before = p.at
        inner = p.factor()
        is_factor = body is not None and inner.name in body.free
        if inner.op != "call" or inner.args[0].op != "sym" or is_factor:
            p.at = before
            return binders.next_variable(p), None
        named = named or inner.args[0]
    else:
        inner = binders.next_outcome(p)
        if p.next.kind == "^":
            raise ReadError("only a plain symbol can be the variable here", token.start)
        return _with_later_entries(p, inner), None
    if inner.op == "sym":
        return inner, None
    outside = frozenset().union(*(end.free for end in ends))
    bound = named or binders.varying(p, (inner.free - outside) or inner.free, token.start)
    return bound, node("derivative", inner, bound, bound)
