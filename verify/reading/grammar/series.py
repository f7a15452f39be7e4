"""Sums and products: their ranges, and how far they reach."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from verify.reading.errors import ReadError
from verify.reading.grammar import sets
from verify.reading.grammar.calculus import binders
from verify.reading.grammar.calculus.differentials import is_differential
from verify.reading.grammar.ellipses import DOTS
from verify.reading.lexing.groups import cut
from verify.reading.lexing.tokens import Token
from verify.terms import INFINITY, ONE, ZERO, Term, fn, node, sym

if TYPE_CHECKING:
    from verify.reading.grammar.parser import Parser

_BINDING = ("sum", "prod", "lim", r"\Sigma", r"\Pi")
_ENDS_EXPRESSION = frozenset({"end", "rel", "arrow", ",", ";", "words", "at"})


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
    scripts = p.limits()
    variables, ends = _range(p, scripts, start)
    if len(ends) == 1 and op == "prod":
        raise ReadError("a product over a set is not supported", start)
    with binding(p, variables):
        term = _factors(p, variables) if op == "prod" else summands(p, variables)
    for variable in reversed(variables):
        term = p.make(op if len(ends) == 2 else "sum_over", start, term, variable, *ends)
    return term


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
    """`y^T y` is a number, the sum of the squares of the y_i."""
    letter, mark, script, again = (p.peek(ahead) for ahead in range(4))
    if (
        mark.kind != "^"
        or (script.text, script.label) != ("T", "upright")
        or again.text != letter.text
    ):
        return None
    if letter.kind != "letter" or not letter.text.islower() or p.peek(4).kind in ("_", "^", "'"):
        return None
    ranges = p.ranges_of("i")
    if len(ranges) > 1 or "i" in p.indices:
        return None
    p.at += 4
    square = node("index", sym("i"), name=letter.text) ** 2
    return p.make("sum", letter.start, square, sym("i"), *(ranges or [[ONE, sym("n")]])[0])


@contextmanager
def binding(p: Parser, variables: list[Term]) -> Iterator[None]:
    outer = p.indices
    p.indices = outer + [variable.name for variable in variables]
    try:
        yield
    finally:
        p.indices = outer


def summands(p: Parser, variables: list[Term]) -> Term:
    """The first term, and as many more as it takes to include every use of the index."""
    last = _last_use(p, variables, whole_sum=True)
    return p.scalar(p.expression(lambda: p.at < last))


def _factors(p: Parser, variables: list[Term]) -> Term:
    last = _last_use(p, variables, whole_sum=False)
    if last < 0 and p.prefers("short-product"):
        last = p.at
    return p.scalar(p.product(lambda _: 0 <= last < p.at and not p.prefers("long-product")))


def _last_use(p: Parser, variables: list[Term], whole_sum: bool) -> int:
    """The place of the last token that uses one of the variables unbound, or -1."""
    names = {variable.name for variable in variables}
    outer = set(p.indices) if whole_sum else set()
    last, rebound = -1, False
    for place in range(p.at, len(p.tokens)):
        token = p.tokens[place]
        if token.kind in _ENDS_EXPRESSION:
            break
        if p.in_integral and is_differential(p.tokens, place):
            break
        if token.kind in ("+", "-") and p.tokens[place - 1].kind not in ("^", "**", "*", "/"):
            if not whole_sum:
                break
            if rebound:
                break
        rebound = rebound or (place > p.at and _rebinds(p.tokens, place, names | outer))
        if not rebound and _uses(p.tokens, place, names):
            last = place
    return last


def _rebinds(tokens: list[Token], place: int, names: set[str]) -> bool:
    if tokens[place].text not in _BINDING:
        return False
    scripts = tokens[place + 1 : place + 5]
    for mark, script in zip(scripts[::2], scripts[1::2], strict=False):
        if mark.kind == "_":
            return (script.items or [script])[0].text in names
    return True


def _uses(tokens: list[Token], place: int, names: set[str]) -> bool:
    token = tokens[place]
    if token.kind == "letter" and token.text in names:  # x̄ and x_0 are not x
        before, after = tokens[place - 1 : place], tokens[place + 1 : place + 2]
        if any(t.kind in ("_", "^") for t in before):
            return True
        return not any(t.kind == "accent" for t in before) and not any(t.kind == "_" for t in after)
    for inner in range(len(token.items)):
        if _rebinds(token.items, inner, names):
            return False
        if _uses(token.items, inner, names):
            return True
    return False


def _range(p: Parser, scripts: dict[str, list[Token]], start: int) -> tuple[list[Term], list[Term]]:
    """The indices, and either their first and last value or the set that they run over."""
    lower = scripts.get("_", [])
    upper = p.value(_unnamed(scripts["^"]), start) if "^" in scripts else None
    parts = cut(lower, "rel")
    signs = [token.text for token in lower if token.kind == "rel"]
    if not signs:
        return _unstated_range(p, lower, upper, start)
    if signs == ["<=", "<="] and upper is None:
        ends = [p.value(parts[0], start), p.value(parts[2], start)]
        return [binders.variable(p, part, start) for part in cut(parts[1], ",")], ends
    if len(signs) > 1 or signs[0] not in ("=", "in", ">=", ">") or (signs == ["="]) == (not upper):
        raise ReadError("only a range such as k = 0 to n, or a set, is supported", start)
    variables = [binders.variable(p, part, start) for part in cut(parts[0], ",")]
    if signs == ["in"]:
        return variables, _set_range(p, parts[1], start)
    first = p.value(parts[1], start)
    if signs != ["="] and first.op != "num":
        raise ReadError("it is not clear which letter this sum runs over", start)
    ends = [first + 1 if signs == [">"] else first, upper or INFINITY]
    p.usage.ranges.update((variable.name, ends[0], ends[1]) for variable in variables)
    return variables, ends


def _unnamed(end: list[Token]) -> list[Token]:
    """The 7 of `N = 7`."""
    return end[2:] if [token.text for token in end[1:2]] == ["="] else end


def _set_range(p: Parser, tokens: list[Token], start: int) -> list[Term]:
    if len(tokens) == 1 and (run := sets.integer_run(p, cut(tokens[0].items, ","), start)):
        return list(run)
    domain = sets.domain(p, tokens, start)
    if domain.op == "set" and domain.name in ("N", "N0"):
        return [ONE if domain.name == "N" else ZERO, INFINITY]
    if domain.op not in ("sym", "call", "finite_set"):
        raise ReadError("a sum over this set is not supported", start)
    return [domain]


def _unstated_range(
    p: Parser, lower: list[Token], upper: Term | None, start: int
) -> tuple[list[Term], list[Term]]:
    r"""`\sum x_i` runs over what i runs over everywhere else on the page."""
    if lower and lower[0].kind == "letter":
        variable, lower = binders.variable(p, lower, start), []
    else:
        used = [sym(name) for name in "ijkn" if _last_use(p, [sym(name)], whole_sum=False) >= 0]
        used = [index for index in used if index.name not in p.indices and index != upper]
        if not used or (len(used) > 1 and used[0].name != "i"):
            raise ReadError("the index of this sum or product is not stated", start)
        variable = used[0]
    if variable.name in "xyz" and not (lower or upper):  # over all the values of x
        return [variable], [sym(rf"\mathcal{{{variable.name.upper()}}}")]
    if lower and upper:
        return [variable], [p.value(lower, start), upper]
    ranges = [ends for ends in p.ranges_of(variable.name) if upper in (None, ends[1])]
    if len(ranges) != 1 or lower or variable.name not in ("i", "j"):
        raise ReadError(f"the range of {variable.name} is not stated", start)
    return [variable], ranges[0]
