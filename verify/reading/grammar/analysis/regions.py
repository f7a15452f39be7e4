"""Multiple integrals, and the regions that they run over."""

from __future__ import annotations

from typing import TYPE_CHECKING

from verify.reading.errors import ReadError
from verify.reading.grammar import operators, sets, statements
from verify.reading.grammar.calculus import binders, integrals
from verify.reading.grammar.calculus.differentials import is_differential, move_to_end
from verify.reading.lexing.groups import cut
from verify.reading.lexing.tokens import Token
from verify.terms import ONE, Term, node, sym
from verify.terms.analysis.nodes import REALS, only_where

if TYPE_CHECKING:
    from verify.reading.grammar.parser import Parser

_COORDINATES = ("xyz", "uvw", "st")
_CURVED = frozenset({"r", r"\theta", r"\rho", r"\phi", r"\varphi"})


def signs_ahead(p: Parser) -> int:
    r"""How many variables `\iint`, or `\int\int_D`, integrates; 0 for an ordinary integral."""
    if p.next.text != "int":
        return p.next.text.count("i")
    count = 1
    while p.peek(count).text == "int":
        count += 1
    has_region = p.peek(count).kind == "_" and p.peek(count + 2).kind != "^"
    if count > 1 or not (has_region or p.peek(1).kind not in ("_", "^")):
        return count * has_region
    if has_region and _is_product(p.peek(2).items):
        return len(_factors(p.peek(2).items))
    return 0 if p.in_integral else _shared_by(p)


def _shared_by(p: Parser) -> int:
    """How many differentials one sign has, if it has several, as in ∫_D f dx dy."""
    place = p.at + 1
    while p.tokens[place].kind != "end" and not is_differential(p.tokens, place):
        if p.tokens[place].text.endswith("int"):
            return 0
        place += 1
    count = 0
    while is_differential(p.tokens, place) and p.tokens[place + 1].kind == "letter":
        count, place = count + 1, place + 2
    if not count and p.tokens[place].kind != "end":
        count = len(cut(p.tokens[place + 1].items, ","))
    return count if count > 1 else 0


def _is_product(tokens: list[Token]) -> bool:
    return len(_factors(tokens)) > 1 and all(len(part) == 1 for part in _factors(tokens))


def _factors(tokens: list[Token]) -> list[list[Token]]:
    """Of [a, b] × [c, d], and of [0, 1]² or ℝ²."""
    if [token.kind for token in tokens[1:]] == ["^", "number"] and tokens[2].text in ("2", "3"):
        return [tokens[:1]] * int(tokens[2].text)
    return cut(tokens, "*")


def multiple_integral(p: Parser, count: int) -> Term:
    sign = p.take()
    while sign.text == p.next.text == "int":
        p.at += 1
    scripts = p.limits()
    if not scripts:
        p.tokens[p.at : p.at] = [Token("command", "int", sign.start, sign.end)] * count
        return integrals.integral(p)
    if "^" in scripts:
        raise ReadError("write the two ends of each integral on its own sign", sign.start, "range")
    move_to_end(p.tokens, p.at)
    outer, p.in_integral = p.in_integral, True
    body = ONE if is_differential(p.tokens, p.at) else p.number_valued()
    variables = _differentials(p, count, body, sign.start)
    p.in_integral = outer
    operators.check_placeholders(body, variables[0])
    ranges = _sides(p, scripts["_"], variables, sign.start)
    if not ranges:
        body = only_where(body, _region(p, scripts["_"], variables, sign.start))
    for variable in variables:
        side = ranges.get(variable, REALS)
        op, ends = ("integral", side.args) if side.op == "interval" else ("integral_over", (side,))
        body = p.make(op, sign.start, body, variable, *ends)
    return body


def _differentials(p: Parser, count: int, body: Term, start: int) -> list[Term]:
    """The variables, innermost first. dA is dy dx."""
    variables: list[Term] = []
    while len(variables) < count and is_differential(p.tokens, p.at):
        p.at += 1
        if p.next.text == "AV"[count - 2 :][:1] and not variables and not body.free & _CURVED:
            p.at += 1
            return [sym(name) for name in "xyz"[:count][::-1]]
        if p.next.text == "()":  # d(x, y)
            variables += [binders.variable(p, x, start) for x in cut(p.take().items, ",")]
        else:
            variables.append(binders.next_variable(p))
    if len(set(variables)) != count:
        raise ReadError(
            "this integral needs a differential for each variable", start, "differential"
        )
    return variables


def _sides(p: Parser, tokens: list[Token], variables: list[Term], start: int) -> dict[Term, Term]:
    """The range of each variable over a box; nothing for another region."""
    if not _is_product(tokens) or len(_factors(tokens)) != len(variables):
        return {}
    sides = [sets.domain(p, part, start) for part in _factors(tokens)]
    names = "".join(sorted(variable.name for variable in variables))
    if len(set(sides)) > 1 and not any(letters.startswith(names) for letters in _COORDINATES):
        raise ReadError("it is not clear which range is for which variable", start, "range")
    return dict(zip(sorted(variables, key=repr), sides, strict=True))


def _region(p: Parser, tokens: list[Token], variables: list[Term], start: int) -> Term:
    tokens = tokens[0].items if [token.text for token in tokens] == ["{}"] else tokens
    if any(token.kind == "rel" for token in tokens):
        region = statements.condition(p, tokens, start)
        if not region.free >= {variable.name for variable in variables}:
            raise ReadError("this region is not given in the integral's variables", start, "range")
        return region
    return node("within", sets.domain(p, tokens, start), *sorted(variables, key=repr))


def set_builder(p: Parser, group: Token) -> Term | None:
    """{x : x > 0} and {(x, y) ∈ ℝ² | x < y}."""
    bar = next((at for at, item in enumerate(group.items) if item.kind in (":", "mid", "|")), 0)
    if group.text != "set" or not bar:
        return None
    point, *space = cut(group.items[:bar], "rel")
    is_tuple = [token.text for token in point] == ["()"]
    coordinates = cut(point[0].items, ",") if is_tuple else [point]
    if any([token.kind for token in part] != ["letter"] for part in coordinates):
        return None
    variables = [binders.variable(p, part, group.start) for part in coordinates]
    term = statements.condition(p, group.items[bar + 1 :], group.start)
    if space and not is_tuple:
        term = statements.combined([statements.condition(p, group.items[:bar], group.start), term])
    elif space and space[0][0].text != r"\mathbb{R}":
        return None
    for variable in reversed(variables):
        term = p.make("set_builder", group.start, term, variable)
    return term
