"""Expectations, variances and probabilities."""

from __future__ import annotations

from typing import TYPE_CHECKING

from verify.reading import calls, statements
from verify.reading import vocabulary as known
from verify.reading.errors import MATRICES, ReadError
from verify.reading.groups import cut
from verify.reading.names import Name
from verify.reading.tokens import Token
from verify.terms import Term

if TYPE_CHECKING:
    from verify.reading.parser import Parser

_MOMENT_NAMES = {"expect": "E", "var": "Var", "cov": "Cov", "prob": "Pr"}


def average(p: Parser, group: Token) -> Term:
    """⟨x⟩ is E[x]."""
    if any(item.kind in (",", *calls.GIVEN) for item in group.items):
        raise ReadError(MATRICES, group.start)
    subscript = [p.take(), *p.argument()][1:] if p.next.kind == "_" else []
    if _tells_apart(p, subscript):
        return calls.call(p, Name(r"\mathrm{E}", group.start, subscript), group)
    return p.make("expect", group.start, p.value(group.items, group.start))


def _tells_apart(p: Parser, subscript: list[Token]) -> bool:
    """A subscript names the distribution, which matters only if the page has several."""
    if not subscript:
        return False
    measure = "".join(p.text[subscript[0].start : subscript[-1].end].split()).strip("{}")
    p.note("measure", measure)
    return not p.knows("measures", measure)


def moment(p: Parser) -> Term | None:
    token = p.next
    styled = token.text[:-2] in (r"\mathbb{", r"\mathbf{", r"\mathcal{")
    word = token.text[-2] if styled else token.text
    op = known.MOMENT_WORDS.get(word)
    if op is None or token.kind not in ("letter", "name") or p.knows("functions", token.text):
        return None
    sure = token.kind == "name" or bool(token.label) or token.text.startswith(r"\mathbb")
    ahead = 3 if p.peek(1).kind in ("^", "_") else 1
    group = p.peek(ahead)
    bracketed = group.text in ("()", "[]", "set") and group.kind == "group"
    kinds = {item.kind for item in group.items}
    touches = group.kind == "letter" and group.text in ("X", "Y", "Z") and not group.gap
    sure = sure or (word == "E" and touches and ahead == 1 and not p.knows("symbols", "E"))
    if not sure and not (bracketed and _looks_random(p, word, group, ahead)):
        return None
    if not bracketed and (ahead > 1 or group.kind not in ("letter", "accent", "group")):
        return None
    p.at += 1
    subscript = p.limits()["_"] if p.next.kind == "_" else []
    power = p.exponent() if p.next.kind == "^" else None
    if not bracketed:
        term = p.make(op, token.start, calls.bare_argument(p)) if op in ("expect", "var") else None
        if term is None:
            raise ReadError(f"{p.source(token)} needs brackets", token.start)
        return term
    if p.take() is not group:
        raise ReadError(f"{p.source(token)} needs brackets", token.start)
    if (
        _tells_apart(p, subscript)
        or kinds & set(calls.GIVEN)
        or (op == "prob" and "rel" not in kinds)
    ):
        term = calls.call(
            p, Name(rf"\mathrm{{{_MOMENT_NAMES[op]}}}", token.start, subscript), group
        )
    elif op == "prob":
        term = p.make(op, token.start, statements.statement(p, group.items, group.start))
    else:
        args = [p.value(part, group.start) for part in cut(group.items, ",")]
        if len(args) != (2 if op == "cov" else 1):
            raise ReadError(f"{p.source(token)} has the wrong number of arguments", token.start)
        # E(X - m)^2 is how many books write E[(X - m)^2].
        if op == "expect" and group.text == "()" and args[0].op == "add":
            args[0] = calls.with_inner_power(p, args[0], group, usual=True)
        term = p.make(op, token.start, *args)
    return term if power is None else p.make("pow", token.start, term, power)


def _looks_random(p: Parser, letter: str, group: Token, ahead: int) -> bool:
    """Whether an italic E, P or V before this bracket is the operator."""
    if letter == "P":
        worded = group.text == "[]" and [item.kind for item in group.items] in (["name"], ["words"])
        return worded or any(item.kind == "rel" for item in group.items)
    if group.text == "()" and p.knows("symbols", letter):
        return False
    if letter == "E":
        return p.peek(1).kind != "_" or group.text == "[]"
    capital = any(item.kind == "letter" and item.text.isupper() for item in group.items)
    return ahead == 1 and (group.text == "[]" or capital)
