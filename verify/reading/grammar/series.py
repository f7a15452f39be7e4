"""Sums and products: how far they reach."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from verify.reading.errors import ReadError
from verify.reading.grammar import ranges, scope
from verify.reading.grammar.calculus import binders
from verify.reading.grammar.ellipses import DOTS
from verify.reading.grammar.matrices import marks
from verify.reading.lexing.groups import cut
from verify.reading.lexing.tokens import Token
from verify.terms import ONE, OTHERWISE, WHOLE_RANGE, ZERO, Term, fn, node, sym

if TYPE_CHECKING:
    from verify.reading.grammar.parser import Parser

_OMITS_BRACKETS = "a sum of several terms has no brackets"


def is_operator(p: Parser) -> bool:
    """Whether a Greek Σ or Π is typed for the large sign."""
    after = p.peek(1)
    if after.kind == "_":
        return any(item.kind == "rel" for item in p.peek(2).items)
    return not p.is_latex and (after.kind in ("letter", "name") or after.text == "()")


def sum_or_product(p: Parser, op: str) -> Term:
    start = p.take().start
    if call := binders.spelled_out(p, op, start):
        return call
    over = ranges.read(p, p.limits(), start)
    p.drop_unseen_braces()
    with binding(p, over.variables):
        condition = ranges.condition(p, over, start)
        term = _factors(p, over.variables) if op == "prod" else summands(p, over.variables)
    if condition:
        term = p.make("cases", start, term, condition, ONE if op == "prod" else ZERO, OTHERWISE)
    for variable, ends in reversed(over.indices):
        if variable.op == "sym":
            term = p.make(op if len(ends) == 2 else f"{op}_over", start, term, variable, *ends)
        else:
            term = total(p, op, start, term, variable, ends)
    return term


def total(p: Parser, op: str, start: int, body: Term, variable: Term, ends: list[Term]) -> Term:
    """A sum or an integral over the values of an entry, or of a run."""
    if op == "prod" or variable.op not in ("index", "run"):
        raise ReadError("only a plain symbol can be the variable here", start)
    return p.make("total", start, body, variable, *(x for x in ends if x != WHOLE_RANGE), name=op)


def falling(p: Parser, whole: Term, part: Term, start: int) -> Term:
    """The number of ordered choices."""
    return p.make("mul", start, fn("binomial", whole, part), fn("factorial", part))


def coefficient(p: Parser, above: list[Token], below: list[Token], start: int) -> Term:
    """Binomial or, with a list below, multinomial."""
    whole = p.value(above, start)
    parts = cut(below[0].items if [token.text for token in below] == ["{}"] else below, ",")
    if len(parts) == 1:
        return p.make("fn", start, whole, p.value(below, start), name="binomial")
    factorials = [
        DOTS
        if [token.kind for token in part] == ["dots"]
        else fn("factorial", p.value(part, start))
        for part in parts
    ]
    return p.make("div", start, fn("factorial", whole), p.joined("mul", start, factorials))


def inner_product(p: Parser) -> Term | None:
    """`y^T y` is a number, the sum of the squares of the y_i, on a page with no matrices."""
    letter, mark, script, again = (p.peek(ahead) for ahead in range(4))
    if (
        mark.kind != "^"
        or (script.text, script.label) != ("T", "upright")
        or again.text != letter.text
    ):
        return None
    if letter.kind != "letter" or not letter.text.islower() or p.peek(4).kind in ("_", "^", "'"):
        return None
    if p.knows("habits", marks.USES_MATRICES):
        return None
    known = p.ranges_of("i")
    if len(known) > 1 or "i" in p.indices:
        return None
    p.at += 4
    square = node("index", sym("i"), name=letter.text) ** 2
    return p.make("sum", letter.start, square, sym("i"), *(known or [[ONE, sym("n")]])[0])


@contextmanager
def binding(p: Parser, variables: list[Term]) -> Iterator[None]:
    outer = p.indices
    p.indices = outer + [variable.name for variable in variables if variable.op == "sym"]
    try:
        yield
    finally:
        p.indices = outer


def summands(p: Parser, variables: list[Term]) -> Term:
    """The first term, and as many more as it takes to include every use of the index."""
    names = {variable.name for variable in variables}
    last = scope.last_use(p, names, whole_sum=True)
    if last > scope.last_use(p, names, whole_sum=False) >= 0:
        p.note("habit", _OMITS_BRACKETS)
        is_free_too = not names.isdisjoint(scope.outside_sums(p.text[: p.next.start]))
        last = -1 if is_free_too and p.prefers("short-sum") else last
    return p.scalar(p.expression(lambda: p.at < last or _may_reach_further(p)))


def _may_reach_further(p: Parser) -> bool:
    """To a term without the index, if the author leaves out the brackets of a sum elsewhere."""
    is_another = p.peek(1).text in ("sum", "prod", "lim")
    return not is_another and p.knows("habits", _OMITS_BRACKETS) and p.prefers("long-sum")


def _factors(p: Parser, variables: list[Term]) -> Term:
    last = scope.last_use(p, {variable.name for variable in variables}, whole_sum=False)
    if last < 0 and p.prefers("short-product"):
        last = p.at
    return p.scalar(p.product(lambda _: 0 <= last < p.at and not p.prefers("long-product")))
