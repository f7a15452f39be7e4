"""The variable that an operator binds, whether it is written out or left unsaid."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from verify.reading.errors import ReadError
from verify.reading.grammar import names, series
from verify.reading.grammar.calculus import derivatives
from verify.reading.grammar.probability import variables
from verify.reading.lexing.groups import cut
from verify.reading.lexing.tokens import Token
from verify.terms import (
    Term,
    sym,
)

if TYPE_CHECKING:
    from verify.reading.grammar.parser import Parser
_DIFFERENTIAL = r"(?<![A-Za-z])d\}?\s*(\\[A-Za-z]+|[A-Za-z])"
_USUAL_VARIABLES = frozenset("xyztuvwspq")


def variable(p: Parser, tokens: list[Token], place: int) -> Term:
    """A symbol that is about to be bound."""
    if len(tokens) == 1 and tokens[0].text in ("[]", "()", "{}"):
        tokens = tokens[0].items
    return p.within(tokens, next_variable, place)


def next_variable(p: Parser) -> Term:
    start, found = p.next.start, next_outcome(p)
    if found.op != "sym":
        raise ReadError("only a plain symbol can be the variable here", start)
    return found


def outcome(p: Parser, tokens: list[Token], place: int) -> Term:
    """What a sum runs over. That of a density may be an entry x_i, or a run x_{1:n}."""
    if len(tokens) == 1 and tokens[0].text in ("[]", "()", "{}"):
        tokens = tokens[0].items
    return p.within(tokens, next_outcome, place)


def next_outcome(p: Parser) -> Term:
    if run := variables.run(p, p.tokens[p.at : p.at + 3]):
        p.at += 3
        return run[0]
    written = names.name(p)
    name, indices = names.resolved(p, written)
    if written.power:
        raise ReadError("only a plain symbol can be the variable here", written.start)
    op = "index" if indices else "sym"
    return p.make(op, written.start, *indices, name=name + "'" * written.primes)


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
        for _ in range(derivatives.order_of(ends[0], start) if ends else 1):
            body = p.make(op, start, body, bound, bound)
        return body
    if op == "integral":
        p.note("variable", bound.name)
        if not ends:
            return p.make("antiderivative", start, body, bound, bound)
    if len(ends) != (1 if op == "limit" else 2) or op == "derivative":
        wanted = "a point" if op == "limit" else "its two ends"
        raise ReadError(f"this takes an expression, a variable and {wanted}", start, "syntax")
    return p.make(op, start, body, bound, *ends)


def named_end(p: Parser, tokens: list[Token], start: int) -> tuple[Term | None, list[Token]]:
    """`x = 0` names the variable as well as the end."""
    parts = cut(tokens, "rel")
    signs = [token.text for token in tokens if token.kind == "rel"]
    if signs in (["="], ["in"], ["to"]):
        return outcome(p, parts[0], start), parts[1]
    return None, tokens


def integrated(p: Parser, symbols: frozenset[str]) -> frozenset[str]:
    return frozenset(name for name in symbols if p.knows("variables", name))


def varying(p: Parser, candidates: frozenset[str], place: int) -> Term:
    """The variable that the text leaves unsaid, when only one can be meant."""
    if len(candidates) > 1:
        written = re.findall(_DIFFERENTIAL, p.text[:place])
        # The variable of an integral around it is still to be integrated.
        around = re.findall(_DIFFERENTIAL, p.text[place:])[:1] if p.in_integral else []
        latest = [name for name in written if name in candidates and name not in around][-1:]
        known = integrated(p, candidates)
        usual = candidates & {"x"} or candidates & _USUAL_VARIABLES
        candidates = frozenset(latest) or known or usual
    if len(candidates) != 1:
        raise ReadError(
            "it is not clear which variable is meant; name it, as in x = 0", place, "ambiguous"
        )
    return sym(min(candidates))
