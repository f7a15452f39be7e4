"""Derivatives of expressions, in the notations of Leibniz, Lagrange and the physics package."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from verify.reading.errors import BARE_FUNCTIONS, ReadError
from verify.reading.grammar import calls, operators
from verify.reading.grammar.calculus import binders
from verify.reading.lexing.groups import cut
from verify.reading.lexing.tokens import Token
from verify.terms import (
    BINDERS,
    Term,
    fresh,
    node,
    replaced,
    substitute,
    subterms,
    sym,
    transform,
    unknowns,
)
from verify.terms.analysis.nodes import IMPLIED

if TYPE_CHECKING:
    from verify.reading.grammar.parser import Parser

MAX_ORDER = 9
UNREAD_ORDER = f"the order of a derivative must be a whole number from 1 to {MAX_ORDER}"
_PRIMED = re.compile(r"(\\[A-Za-z]+|[A-Za-z])\s*(?:['′]|\^\s*\{?\s*\\prime)")
_PRIME_VARIABLES = frozenset("xtz")
_PRIME_FUNCTIONS = frozenset("fguvw")
_COORDINATES = ("x", "y", "z")
_PARTIAL = re.compile(r"(?:\\[dt]?frac\s*\{?\s*)?(?:\\partial|∂|\\pdv)")


def order_of(term: Term, place: int) -> int:
    if term.op != "num" or term.name not in map(str, range(1, MAX_ORDER + 1)):
        raise ReadError(UNREAD_ORDER, place)
    return int(term.name)


def primed_group(p: Parser, term: Term, start: int) -> Term:
    primed = set(_PRIMED.findall(p.text))  # these are functions of the variable
    unknown = term.free - primed
    is_usual = unknown & _PRIME_VARIABLES or (len(term.free) == len(unknown) == 1 and term.args)
    functions = term.free & (primed | _PRIME_FUNCTIONS) - _PRIME_VARIABLES
    if not is_usual and not functions and not primed & term.free:
        raise ReadError("it is not clear which variable this prime is for", start, "ambiguous")
    if is_usual or not functions:
        bound = binders.varying(p, unknown if is_usual else term.free, start)
    else:  # (uv)′
        bound = sym("x")
        term = substitute(term, {f: Term("call", (bound,), f, style=IMPLIED) for f in functions})
    operators.check_placeholders(term, sym("x"))
    while p.accept("'"):
        term = p.make("derivative", start, term, bound, bound)
    if p.next.text == "()" and len(p.next.items) == 1:  # (fg)'(x)
        raise ReadError(BARE_FUNCTIONS, start, "ambiguous")
    return term


def _is_d(token: Token) -> bool:
    return token.kind == "d" or (token.kind == "letter" and token.text == "d")


def leibniz(p: Parser, above: list[Token], below: list[Token], start: int) -> Term | None:
    """d/dx, dy/dx and ∂²/∂x∂y; None for an ordinary fraction."""
    if not (above and len(below) > 1 and _is_d(above[0]) and _is_d(below[0])):
        return None
    is_function = below[1].kind == "name" or below[1].text == "sqrt"  # as in d/d(log x)
    if any(t.kind in "+-/" for t in below) or (is_function and p.knows("symbols", "d")):
        return None
    if below[1].kind not in ("letter", "accent", "group") and not is_function:
        return None
    order, body = 1, above[1:]
    if body and body[0].kind == "^":
        order, body = order_of(p.value(body[1:2], start), start), body[2:]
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
                [term.args[0]] * order_of(term.args[1], start) if term.op == "pow" else [term]
            )
        ]
    if len(variables) != order:
        raise ReadError("the orders above and below this derivative differ", start, "syntax")
    if len(body) == 1 and body[0].kind == "letter" and p.next.text == "()":
        arguments = [[token.text for token in part] for part in cut(p.next.items, ",")]
        if all([variable.name] in arguments for variable in variables):  # ∂f/∂x (x, y)
            body = [*body, p.take()]
        elif arguments[1:] and all(v.name in _COORDINATES[: len(arguments)] for v in variables):
            return _at_coordinates(p, body[0], variables, start)
        elif calls.is_one_thing(p.next.items) or _is_inner_function(p, body[0], variables):
            return _at_point(p, body[0], variables, start)
    return _derivatives(p, p.value(body, start) if body else None, variables, start)


def _is_inner_function(p: Parser, function: Token, variables: list[Term]) -> bool:
    """As in df/du (u(x))."""
    inside = p.next.items
    is_usual = function.text in calls.USUAL_FUNCTIONS and calls.is_one_factor(inside)
    return is_usual and inside[0].text == variables[0].name


def _at_point(p: Parser, function: Token, variables: list[Term], start: int) -> Term:
    """df/dx(0) is f'(0)."""
    if (
        function.text not in calls.USUAL_FUNCTIONS
        or len(set(variables)) > 1
        or variables[0].op != "sym"
    ):
        raise ReadError("this bracket may be a point or a factor", p.next.start, "ambiguous")
    point = p.value(p.take().items, start)
    p.note("called", function.text)
    term = _derivatives(p, node("call", variables[0], name=function.text), variables, start)
    return term.with_args([*term.args[:2], point])


def _at_coordinates(p: Parser, function: Token, variables: list[Term], start: int) -> Term:
    """∂f/∂y (1, 2), where the arguments of f are x and y in that order."""
    point = [p.value(part, start) for part in cut(p.take().items, ",")]
    p.note("called", function.text)
    return partial(function.text, point, [_COORDINATES.index(v.name) for v in variables])


def partial(function: str, point: list[Term], places: list[int]) -> Term:
    """A function, differentiated in the arguments at these places, at a point."""
    taken = frozenset().union(*map(unknowns, point))
    bound = {at: fresh(_COORDINATES[at], taken - {point[at].name}) for at in places}
    term = node("call", *(bound.get(at, x) for at, x in enumerate(point)), name=function)
    for done, at in enumerate(places, 1):
        where = bound[at] if at in places[done:] else point[at]
        term = Term("derivative", (term, bound[at], where), style="partial")
    return term


def subscripted_derivative(p: Parser) -> Term:
    """∂_x."""
    start = p.take().start
    p.at += 1
    return _derivatives(p, None, [binders.variable(p, p.argument(), start)], start)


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


def macro(p: Parser) -> Term:
    r"""`\dv{x}`, `\dv{f}{x}`, `\dv[2]{f}{x}` and `\pdv{f}{x}{y}`."""
    start = p.take().start
    p.accept("*")
    order = order_of(p.value(p.take().items, start), start) if p.next.text == "[]" else 1
    parts = [p.value(p.argument(), start)]
    while len(parts) < 3 and p.next.kind != "end" and p.text[p.next.start] == "{":
        parts.append(p.value(p.argument(), start))
    body = parts.pop(0) if len(parts) > 1 else None
    return _derivatives(p, body, parts * order, start)


def function(p: Parser) -> Term:
    start = p.take().start
    if call := binders.spelled_out(p, "derivative", start):
        return call
    raise ReadError("a derivative needs its variable, as in diff(x^2, x)", start, "syntax")


def _derivatives(p: Parser, body: Term | None, variables: list[Term], start: int) -> Term:
    if len(variables) == 1 and variables[0].op == "index":
        return _by_element(p, body, variables[0], start)
    if all(term.op == "index" for term in variables):
        body = body or operand(p, frozenset().union(*(term.free for term in variables)))
        for term in reversed(variables):
            body = p.make("by_element", start, body, term)
        return body
    if len(variables) == 1 and variables[0].op == "call":
        return _by_a_value(p, body or operand(p, variables[0].free), variables[0], start)
    for term in variables:
        if term.op != "sym" and (len(term.free) != 1 or term.op in ("index", "call")):
            raise ReadError("a derivative by this quantity is not supported", start)
    body = body or operand(p, frozenset().union(*(term.free for term in variables)))
    style = "partial" if _PARTIAL.match(p.text, start) else ""
    for term in reversed(variables):
        bound = term if term.op == "sym" else sym(min(term.free))
        if body.op != "sym":  # dRSS/dβ makes RSS a function
            operators.check_placeholders(body, bound)
        body = p.make("derivative", start, body, bound, bound, style=style)
        if term != bound:  # by σ², through the chain rule
            body = p.make("div", start, body, node("derivative", term, bound, bound), style="d")
    return body


def _by_a_value(p: Parser, body: Term, value: Term, start: int) -> Term:
    """∂/∂f(x), of an expression that holds x and f nowhere but in that value."""
    bound = fresh("u", {part.name for part in subterms(body)})
    plain = replaced(body, {value: bound})
    if bound.name not in plain.free or unknowns(plain) & unknowns(value) or plain.ops & BINDERS:
        raise ReadError("a derivative by this quantity is not supported", start)
    return p.make("derivative", start, plain, bound, value, style="element")


def _by_element(p: Parser, body: Term | None, element: Term, start: int) -> Term:
    """d/dμ_i. If the expression holds no other element of μ, this is an ordinary derivative."""
    body = body or operand(p, element.free)
    parts = list(subterms(body))
    rebound = any(part.op in BINDERS and part.args[1].name in element.free for part in parts)
    if rebound or {part for part in parts if part.name == element.name} != {element}:
        return p.make("by_element", start, body, element)
    bound = fresh("u", {part.name for part in parts})
    body = transform(body, lambda part: bound if part == element else part)
    return p.make("derivative", start, body, bound, element, style="element")


def operand(p: Parser, variables: frozenset[str]) -> Term:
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
