"""Integrals, derivatives, limits and evaluation bars."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from verify.reading import calls, names, series, statements
from verify.reading.differentials import is_differential, move_to_end
from verify.reading.errors import ReadError
from verify.reading.groups import cut
from verify.reading.tokens import Token
from verify.terms import (
    BINDERS,
    INFINITY,
    ONE,
    Term,
    fresh,
    node,
    product,
    substitute,
    subterms,
    sym,
    total,
    transform,
)

if TYPE_CHECKING:
    from verify.reading.parser import Parser

LONE_DIFFERENTIAL = "a differential outside an integral or a derivative is not supported"
MAX_ORDER = 9
_PARTIAL = re.compile(r"(?:\\[dt]?frac\s*\{?\s*)?(?:\\partial|∂|\\pdv)")
_USUAL_VARIABLES = frozenset("xyztuvwspq")


def variable(p: Parser, tokens: list[Token], place: int) -> Term:
    """A symbol that is about to be bound."""
    if len(tokens) == 1 and tokens[0].text in ("[]", "()", "{}"):
        tokens = tokens[0].items
    return p.within(tokens, _variable, place)


def _variable(p: Parser) -> Term:
    written = names.name(p)
    name, indices = names.resolved(p, written)
    if indices or written.power:
        raise ReadError("only a plain symbol can be the variable here", written.start)
    return p.make("sym", written.start, name=name + "'" * written.primes)


def spelled_out(p: Parser, op: str, start: int) -> Term | None:
    """`integral(f, x, 0, 1)` and its like, also with SymPy's `(x, 0, 1)`."""
    parts = cut(p.next.items, ",") if p.next.text == "()" else []
    if len(parts) < 2:
        return None
    p.at += 1
    if len(parts) == 2 and [token.text for token in parts[1]] == ["()"]:
        parts[1:] = cut(parts[1][0].items, ",")
    parts[1:2] = cut(parts[1], "rel")  # sum(f, k = 0, n), limit(f, x -> 0)
    bound = variable(p, parts[1], start)
    with series.binding(p, [bound] if op in ("sum", "prod", "limit") else []):
        body = p.value(parts[0], start)
    ends = [p.value(part, start) for part in parts[2:]]
    if op == "derivative" and len(ends) <= 1:
        for _ in range(_order(ends[0], start) if ends else 1):
            body = p.make(op, start, body, bound, bound)
        return body
    if op == "integral":
        p.note("variable", bound.name)
        if not ends:
            return p.make("antiderivative", start, body, bound, bound)
    if len(ends) != (1 if op == "limit" else 2) or op == "derivative":
        wanted = "a point" if op == "limit" else "its two ends"
        raise ReadError(f"this takes an expression, a variable and {wanted}", start)
    return p.make(op, start, body, bound, *ends)


def _order(term: Term, place: int) -> int:
    if term.op != "num" or term.name not in map(str, range(1, MAX_ORDER + 1)):
        raise ReadError("only derivatives of a small, fixed order are supported", place)
    return int(term.name)


def _named_end(p: Parser, tokens: list[Token], start: int) -> tuple[Term | None, list[Token]]:
    """`x = 0` names the variable as well as the end."""
    parts = cut(tokens, "rel")
    signs = [token.text for token in tokens if token.kind == "rel"]
    if signs in (["="], ["in"], ["to"]):
        return variable(p, parts[0], start), parts[1]
    return None, tokens


def _integral(p: Parser) -> Term:
    start = p.take().start
    if call := spelled_out(p, "integral", start):
        return call
    scripts = p.limits(digitwise=True)
    if not scripts and p.next.text == "[]" and len(cut(p.next.items, ",")) == 2:
        scripts = {"_": [p.take()]}
    named, lower = _named_end(p, scripts.get("_", []), start)
    upper = _named_end(p, scripts.get("^", []), start)[1]
    ends = [p.value(end, start) for end in (lower, upper)] if upper else []
    if lower and not upper:
        ends = _domain_ends(statements.domain(p, lower, start), start)
    move_to_end(p.tokens, p.at)
    outer, p.in_integral = p.in_integral, True
    body = None if is_differential(p.tokens, p.at) else p.number_valued()
    if not is_differential(p.tokens, p.at):
        if p.next.kind != "end":
            raise p.unexpected()
        raise ReadError("this integral has no differential, such as dx", start)
    p.at += 1
    bound, weight = _differential(p, body, named, ends)
    if body is None and p.starts_factor():  # the physicist's order, ∫ dx f(x)
        body = p.scalar(p.product())
    p.in_integral = outer
    if named not in (None, bound):
        raise ReadError("the range and the differential name different variables", start)
    p.note("variable", bound.name)
    factors = (body.args if body.op == "mul" else (body,)) if body else ()
    body = product((*factors, weight)) if weight else body or ONE
    op = ("antiderivative", "integral_over", "integral")[len(ends)]
    return p.make(op, start, body, bound, *(ends or [bound]))


def _domain_ends(domain: Term, start: int) -> list[Term]:
    if domain.op == "interval":
        return list(domain.args)
    if domain == Term("set", name="R"):
        return [-INFINITY, INFINITY]
    if domain.op not in ("sym", "call"):
        raise ReadError("this integral needs two ends, or a named set", start)
    return [domain]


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
            return _variable(p), None
        named = named or inner.args[0]
    else:
        inner = _variable(p)
        if p.next.kind == "^":
            raise ReadError("only a plain symbol can be the variable here", token.start)
    if inner.op == "sym":
        return inner, None
    outside = frozenset().union(*(end.free for end in ends))
    bound = named or _varying(p, (inner.free - outside) or inner.free, token.start)
    return bound, node("derivative", inner, bound, bound)


def _integrated(p: Parser, symbols: frozenset[str]) -> frozenset[str]:
    return frozenset(name for name in symbols if p.knows("variables", name))


def _varying(p: Parser, candidates: frozenset[str], place: int) -> Term:
    """The variable that the text leaves unsaid, when only one can be meant."""
    if len(candidates) > 1:
        written = re.findall(r"(?<![A-Za-z])d\}?\s*(\\[A-Za-z]+|[A-Za-z])", p.text[:place])
        latest = [name for name in written if name in candidates][-1:]
        known = _integrated(p, candidates)
        usual = candidates & {"x"} or candidates & _USUAL_VARIABLES
        candidates = frozenset(latest) or known or usual
    if len(candidates) != 1:
        raise ReadError("it is not clear which variable is meant; name it, as in x = 0", place)
    return sym(min(candidates))


def _evaluated(p: Parser, body: Term, scripts: dict[str, list[Token]], start: int) -> Term:
    named, lower = _named_end(p, scripts.get("_", []), start)
    if "^" not in scripts:
        if named is None or named.name not in body.free:
            raise ReadError("this must name a variable of the expression, as in t = 0", start)
        value = substitute(body, {named.name: p.value(lower, start)})
        return p.make(value.op, start, *value.args, name=value.name)
    also_named, upper = _named_end(p, scripts["^"], start)
    ends = p.value(lower, start), p.value(upper, start)
    candidates = body.free - ends[0].free - ends[1].free
    if not _integrated(p, candidates):
        candidates = _integrated(p, body.free) or candidates or body.free
    bound = named or also_named or _varying(p, candidates, start)
    return p.make("bar", start, body, bound, *ends, style="" if named or also_named else "unnamed")


def subscripted_group(p: Parser, inside: Term, group: Token) -> Term:
    """[F]_a^b, [F]_{t=0}, or the rising factorial (a)_k."""
    scripts = p.limits(digitwise=True)
    lower = scripts.get("_", [])
    if group.text == "()" and "^" not in scripts and not any(t.kind == "rel" for t in lower):
        return p.make("fn", group.start, inside, p.value(lower, group.start), name="rising")
    return _evaluated(p, inside, scripts, group.start)


def evaluate_terms(p: Parser, terms: list[Term]) -> None:
    """A bar applies to the term before it, and to earlier terms that hold its variable."""
    bar = p.take()
    scripts = p.limits(digitwise=True)
    if "_" not in scripts:
        raise ReadError(f"{p.source(bar)} is not understood here", bar.start)
    start = terms[-1].span[0] if terms[-1].span else bar.start
    last = _evaluated(p, p.scalar(terms[-1]), scripts, start)
    bound = last.args[1] if "^" in scripts else _named_end(p, scripts["_"], start)[0]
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


def _eval_macro(p: Parser) -> Term:
    start = p.take().start
    body = p.value(p.argument(), start)
    return _evaluated(p, body, p.limits(digitwise=True), start)


def primed_group(p: Parser, term: Term, start: int) -> Term:
    bound = _varying(p, term.free, start)
    while p.accept("'"):
        term = p.make("derivative", start, term, bound, bound)
    if p.next.text == "()" and len(p.next.items) == 1:  # (fg)'(x)
        raise ReadError(calls.BARE_FUNCTIONS, start)
    return term


def _limit(p: Parser) -> Term:
    start = p.take().start
    if call := spelled_out(p, "limit", start):
        return call
    lower = p.limits().get("_", [])
    if not lower and p.next.text == "()":  # lim(x -> 0) f
        lower = p.take().items
    signs = [token.text for token in lower if token.kind == "rel"]
    sides = {"to": "", "from-above": "+", "from-below": "-"}
    if len(signs) != 1 or signs[0] not in sides:
        raise ReadError("a limit needs its variable and point, as in x → 0", start)
    before, after = cut(lower, "rel")
    side = sides[signs[0]]
    if len(after) > 1 and after[-1].kind in ("+", "-"):
        side = after[-1].kind
        after = after[: -2 if after[-2].kind == "^" else -1]
    bound, point = variable(p, before, start), p.value(after, start)
    with series.binding(p, [bound]):
        if p.prefers("wide-operator"):
            body = p.number_valued()
        elif p.prefers("narrow-operator"):
            body = p.scalar(p.factor())
        else:
            body = series.summands(p, [bound])
    return p.make("limit", start, body, bound, point, name=side)


def _is_d(token: Token) -> bool:
    return token.kind == "d" or (token.kind == "letter" and token.text == "d")


def leibniz(p: Parser, above: list[Token], below: list[Token], start: int) -> Term | None:
    """d/dx, dy/dx and ∂²/∂x∂y; None for an ordinary fraction."""
    if not (above and len(below) > 1 and _is_d(above[0]) and _is_d(below[0])):
        return None
    if below[1].kind not in ("letter", "accent", "group") or any(t.kind in "+-" for t in below):
        return None
    order, body = 1, above[1:]
    if body and body[0].kind == "^":
        order, body = _order(p.value(body[1:2], start), start), body[2:]
    if body and body[0].kind in ("_", "+", "-"):
        return None
    parts: list[list[Token]] = []
    for token in below:
        if _is_d(token):
            parts.append([])
        else:
            parts[-1].append(token)
    variables = [p.value(part, start) for part in parts]
    if len(variables) < order:
        variables = [
            repeated
            for term in variables
            for repeated in (
                [term.args[0]] * _order(term.args[1], start) if term.op == "pow" else [term]
            )
        ]
    if len(variables) != order:
        raise ReadError("the orders above and below this derivative differ", start)
    if len(body) == 1 and body[0].kind == "letter" and p.next.text == "()":
        if calls.is_one_thing(p.next.items):
            return _at_point(p, body[0], variables, start)
    return _derivatives(p, p.value(body, start) if body else None, variables, start)


def _at_point(p: Parser, function: Token, variables: list[Term], start: int) -> Term:
    """df/dx(0) is f'(0)."""
    if (
        function.text not in calls.USUAL_FUNCTIONS
        or len(set(variables)) > 1
        or variables[0].op != "sym"
    ):
        raise ReadError("this bracket may be a point or a factor", p.next.start)
    point = p.value(p.take().items, start)
    p.note("called", function.text)
    term = _derivatives(p, node("call", variables[0], name=function.text), variables, start)
    return term.with_args([*term.args[:2], point])


def subscripted_derivative(p: Parser) -> Term:
    """∂_x."""
    start = p.take().start
    p.at += 1
    return _derivatives(p, None, [variable(p, p.argument(), start)], start)


def slashed_derivative(p: Parser) -> Term | None:
    """The same, typed on one line."""
    if not _is_d(p.next):
        return None
    ahead = 3 if p.peek(1).kind == "^" else 1
    if p.peek(ahead).kind in ("letter", "group"):
        ahead += 2 if p.peek(ahead + 1).text == "()" else 1
    if p.peek(ahead).kind != "/" or not _is_d(p.peek(ahead + 1)):
        return None
    end = ahead + 3
    while p.peek(end).kind in ("^", "_") or (_is_d(p.peek(end)) and not p.peek(end).gap):
        end += 2
    before, tokens = p.at, p.tokens[p.at : min(p.at + end, len(p.tokens) - 1)]
    p.at += len(tokens)
    term = leibniz(p, tokens[:ahead], tokens[ahead + 1 :], tokens[0].start)
    if term is None:
        p.at = before
    return term


def _derivative_macro(p: Parser) -> Term:
    r"""`\dv{x}`, `\dv{f}{x}`, `\dv[2]{f}{x}` and `\pdv{f}{x}{y}`."""
    start = p.take().start
    p.accept("*")
    order = _order(p.value(p.take().items, start), start) if p.next.text == "[]" else 1
    parts = [p.value(p.argument(), start)]
    while len(parts) < 3 and p.next.kind != "end" and p.text[p.next.start] == "{":
        parts.append(p.value(p.argument(), start))
    body = parts.pop(0) if len(parts) > 1 else None
    return _derivatives(p, body, parts * order, start)


def _derivative_call(p: Parser) -> Term:
    start = p.take().start
    if call := spelled_out(p, "derivative", start):
        return call
    raise ReadError("a derivative needs its variable, as in diff(x^2, x)", start)


def _derivatives(p: Parser, body: Term | None, variables: list[Term], start: int) -> Term:
    if len(variables) == 1 and variables[0].op == "index":
        return _by_element(p, body, variables[0], start)
    for term in variables:
        if term.op != "sym" and (len(term.free) != 1 or term.op in ("index", "call")):
            raise ReadError("a derivative by this quantity is not supported", start)
    body = body or _operand(p, frozenset().union(*(term.free for term in variables)))
    style = "partial" if _PARTIAL.match(p.text, start) else ""
    for term in reversed(variables):
        bound = term if term.op == "sym" else sym(min(term.free))
        body = p.make("derivative", start, body, bound, bound, style=style)
        if term != bound:  # by σ², through the chain rule
            body = p.make("div", start, body, node("derivative", term, bound, bound), style="d")
    return body


def _by_element(p: Parser, body: Term | None, element: Term, start: int) -> Term:
    """d/dμ_i, of an expression that holds no other element of μ."""
    body = body or _operand(p, element.free)
    parts = list(subterms(body))
    rebound = any(part.op in BINDERS and part.args[1].name in element.free for part in parts)
    if rebound or {part for part in parts if part.name == element.name} != {element}:
        raise ReadError("a derivative by one of several elements is not supported", start)
    bound = fresh("u", {part.name for part in parts})
    body = transform(body, lambda part: bound if part == element else part)
    return p.make("derivative", start, body, bound, element)


def _operand(p: Parser, variables: frozenset[str]) -> Term:
    """What d/dx applies to: the factors after it, or just a bracket that is set apart."""
    if p.prefers("wide-operator"):
        return p.number_valued()
    first = p.next

    def stop(factors: list[Term]) -> bool:
        if _starts_derivative(p):
            return True
        whole = len(factors) == 1 and p.tokens[p.at - 1] is first and first.kind == "group"
        apart = first.text != "()" or p.next.kind == "*"
        if whole and apart and variables & factors[0].free:
            return not p.prefers("whole-factor")
        return p.prefers("narrow-operator")

    if p.accept("-"):
        return p.make("neg", first.start, p.scalar(p.product(stop)))
    return p.scalar(p.product(stop))


def _starts_derivative(p: Parser) -> bool:
    ahead = int(p.next.kind == "*")
    above, below = p.peek(ahead + 1), p.peek(ahead + 2)
    return p.peek(ahead).text == "dv" or (
        p.peek(ahead).text == "frac" and all(_is_d((t.items or [t])[0]) for t in (above, below))
    )


COMMANDS: dict[str, Callable[[Parser], Term]] = {
    "int": _integral,
    "lim": _limit,
    "dv": _derivative_macro,
    "diff": _derivative_call,
    "eval": _eval_macro,
}
