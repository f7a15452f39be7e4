"""Relations, and the words, commas and arrows that join them."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from verify.reading.errors import ReadError
from verify.reading.grammar import properties, sets
from verify.reading.grammar.analysis import orders
from verify.reading.grammar.calculus import limits
from verify.reading.grammar.matrices import spaces
from verify.reading.grammar.probability import distributions, events, variables
from verify.reading.lexing.brackets import ends_operand
from verify.reading.lexing.groups import LAYOUT, cut
from verify.reading.lexing.tokens import Token
from verify.terms import RELATIONS, Term
from verify.terms.probability.nodes import UP_TO

if TYPE_CHECKING:
    from verify.reading.grammar.parser import Parser

_JOINING = frozenset({"rel", "arrow", "words", ",", ";"})
_AND = ("and", "for", "for all", "all", "where", "with", "for each", "for every", "for any")
_STATEMENTS = {"rel", "and", "or", "implies", "iff", "random", "independent", "identical"}
_STATEMENTS |= {"independent_given", "partition", "property"}


def trimmed(tokens: list[Token]) -> list[Token]:
    """Without the layout at either end, and the punctuation at the last."""
    first, last = 0, len(tokens)
    while first < last and tokens[first].kind in LAYOUT:
        first += 1
    while first < last and (tokens[last - 1].kind in LAYOUT or tokens[last - 1].kind in ".,;"):
        last -= 1
    return tokens[first:last]


def statement(p: Parser, tokens: list[Token], place: int) -> Term:
    """A statement, or else an expression."""
    tokens = trimmed(tokens)
    if _is_bracketed_statement(tokens):
        return statement(p, tokens[0].items, place)
    if not any(token.kind in _JOINING or properties.is_property([token]) for token in tokens):
        return side_of(p, tokens, place)
    arrows = [token for token in tokens if token.kind == "arrow"]
    if not arrows:
        of_chance = variables.independence(p, tokens, place) or events.relation(p, tokens, place)
        return of_chance or distributions.of_several(p, tokens) or _alternatives(p, tokens, place)
    parts = [condition(p, part, arrows[0].start) for part in cut(tokens, "arrow")]
    links = [
        spanning("implies", pair[::-1]) if arrow.text == "implied" else spanning(arrow.text, pair)
        for arrow, pair in zip(arrows, pairwise(parts), strict=True)
    ]
    return combined(links)


def _is_bracketed_statement(tokens: list[Token]) -> bool:
    if len(tokens) != 1 or tokens[0].text not in ("()", "{}"):
        return False
    return any(item.kind in ("rel", "arrow") for item in tokens[0].items)


def condition(p: Parser, tokens: list[Token], place: int) -> Term:
    term = statement(p, tokens, place)
    if term.op not in _STATEMENTS:
        raise ReadError("a relation is expected here", tokens[0].start, "syntax")
    return term


def spanning(op: str, args: tuple[Term, ...], name: str = "", style: str = "") -> Term:
    spans = [arg.span for arg in args if arg.span]
    span = (min(s[0] for s in spans), max(s[1] for s in spans)) if spans else None
    return Term(op, args, name, span, style)


def combined(parts: list[Term], op: str = "and") -> Term:
    flat = tuple(arg for part in parts for arg in (part.args if part.op == op else (part,)))
    return flat[0] if len(flat) == 1 else spanning(op, flat)


def side_of(p: Parser, tokens: list[Token], place: int) -> Term:
    if [token.kind for token in tokens[-2:]] == ["quad", "group"] and len(tokens[-1].items) == 1:
        raise ReadError("this looks like the number of an equation", tokens[-1].start, "ambiguous")
    return p.within(tokens, type(p).expression, place)


def _alternatives(p: Parser, tokens: list[Token], place: int) -> Term:
    marked = [
        Token("or", "or", t.start, t.end) if (t.kind, t.text) == ("words", "or") else t
        for t in tokens
    ]
    parts = cut(marked, "or")
    if len(parts) > 1:
        return combined([condition(p, part, place) for part in parts], "or")
    return _conjunction(p, tokens, place)


def _items(tokens: list[Token]) -> list[list[Token]]:
    """Cut at commas, at "and" and "for", and at a gap between two relations."""
    items: list[list[Token]] = [[]]
    last_relation = max((i for i, token in enumerate(tokens) if token.kind == "rel"), default=0)
    for place, token in enumerate(tokens):
        if token.kind in (",", ";") or (token.kind == "words" and token.text.strip(", ") in _AND):
            items.append([])
        elif token.kind in ("quad", "row") and place < last_relation:
            before = trimmed(items[-1])
            after = next(later for later in tokens[place:] if later.kind not in LAYOUT)
            complete = any(t.kind == "rel" for t in before) and ends_operand(before[-1])
            if complete and after.kind not in ("rel", "+", "-", "*", "/"):
                items.append([])
        else:
            items[-1].append(token)
    return [trimmed(item) for item in items if trimmed(item)]


def _conjunction(p: Parser, tokens: list[Token], place: int) -> Term:
    found: list[Term] = []
    waiting: list[list[Token]] = []  # the α of "α, β > 0"
    items = _items(tokens)
    while items:
        item = items.pop(0)
        signs = [token for token in item if token.kind == "rel"]
        if not signs:
            if described := _described(p, waiting, item):
                found.append(described)
                waiting = []
            elif _is_bracketed_statement(item):
                found.append(condition(p, item, place))
            elif found and properties.is_property(
                item
            ):  # X, Y independent and identically distributed
                found += properties.in_words(list(found[-1].args), item)
            else:
                waiting.append(item)
            continue
        sides = cut(item, "rel")
        listed = 0
        while listed < len(items) and _is_listed(items[listed]):
            listed += 1
        if _is_shared_range(item, items[listed:]):  # 0 < a, b < 1
            middle, upper = cut(items[listed], "rel")
            signs += [token for token in items[listed] if token.kind == "rel"]
            for subject in _subjects(p, [sides[1], *items[:listed], middle], place):
                chain = [side_of(p, sides[0], place), subject, side_of(p, upper, place)]
                found += map(_relation, signs, chain, chain[1:])
            del items[: listed + 1]
        elif [sign.text for sign in signs] == ["="] and _is_enumeration(items, listed):
            listed = _enumerated(items, listed)
            values, items = [sides[1], *items[:listed]], items[listed:]
            for subject in _subjects(p, [*waiting, sides[0]], place):
                found.append(sets.one_of(p, subject, values, place))
        else:
            found += _chain(p, waiting, sides, signs)
        waiting = []
    if waiting or not found:
        if not found and len(waiting) == 1:
            return side_of(p, waiting[0], place)
        at = waiting[-1][0].start if waiting else place
        raise ReadError("a list is not an expression or a statement", at, "syntax")
    return combined(found)


def _is_listed(item: list[Token]) -> bool:
    return not any(token.kind in ("rel", "words") for token in item)


def _is_shared_range(item: list[Token], rest: list[list[Token]]) -> bool:
    return (
        bool(rest)
        and [token.kind for token in item[:3]] == ["number", "rel", "letter"]
        and [token.kind for token in rest[0][-2:]] == ["rel", "number"]
        and all(len(cut(part, "rel")) == 2 for part in (item, rest[0]))
        and item[1].text[0] == rest[0][-2].text[0] == "<"
    )


def _is_enumeration(items: list[list[Token]], listed: int) -> bool:
    return listed > 0 and (listed == len(items) or items[0][0].kind in ("number", "dots"))


def _enumerated(items: list[list[Token]], listed: int) -> int:
    """How many of the items belong to `i = 1, ..., n`."""
    dots = [place for place in range(listed) if items[place][0].kind == "dots"]
    return min(dots[0] + 2, listed) if dots and listed < len(items) else listed


def _subjects(p: Parser, items: list[list[Token]], place: int) -> list[Term]:
    """`x_1, ..., x_n` speaks of the whole family."""
    if not any(item and item[0].kind == "dots" for item in items):
        return [side_of(p, item, place) for item in items]
    written = [item for item in items if not item or item[0].kind != "dots"]
    if any(len(item) != 3 or item[1].kind != "_" for item in written) or not written:
        raise ReadError("the list with dots is not understood", place, "dots")
    if len({item[0].text for item in written}) > 1:
        raise ReadError("the list with dots is not understood", place, "dots")
    letter, mark, index = written[0]
    family = side_of(p, [letter, mark, Token("letter", "i", index.start, index.end)], place)
    if items[-1] is not written[-1]:
        return [family]
    ends = ("".join(t.text for t in x[2].items or x[2:]) for x in (written[0], written[-1]))
    return [Term(family.op, family.args, family.name, family.span, UP_TO.join(ends))]


def _chain(
    p: Parser, waiting: list[list[Token]], sides: list[list[Token]], signs: list[Token]
) -> list[Term]:
    if [sign.text for sign in signs] == ["="] and all(_is_tuple(side) for side in sides):
        names, values = (cut(side[0].items, ",") for side in sides)
        if len(names) == len(values) and not waiting:
            return [_chain(p, [], list(pair), signs)[0] for pair in zip(names, values, strict=True)]
    found: list[Term] = []
    lefts = _subjects(p, [*waiting, sides[0]], signs[0].start)
    for sign, side in zip(signs, sides[1:], strict=True):
        if sign.text in ("in", "notin"):
            found += [sets.membership(p, left, sign, trimmed(side)) for left in lefts]
        elif sign.text in limits.ARROWS:
            found += [fact for left in lefts for fact in orders.approach(p, left, sign, side)]
        elif sign.text in spaces.DEFINITE:
            right = side_of(p, side, sign.end)
            found += [spaces.definite(p, sign, left, right) for left in lefts]
            lefts = [right]
        elif sign.text == "~":
            found += distributions.distributed(p, lefts, sign, trimmed(side))
        else:
            right = side_of(p, side, sign.end)
            if sign.text not in (*RELATIONS, ":=", "=:", "perp"):
                raise ReadError(f"the relation {p.source(sign)} is not supported", sign.start)
            found += [_relation(sign, left, right) for left in lefts]
            lefts = [right]
    return found


def _is_tuple(side: list[Token]) -> bool:
    return len(side) == 1 and side[0].text == "()" and len(cut(side[0].items, ",")) > 1


def _relation(sign: Token, left: Term, right: Term) -> Term:
    if sign.text == "perp":
        return spanning("independent", (left, right))
    if sign.text in (":=", "=:"):
        return spanning("rel", (left, right) if sign.text == ":=" else (right, left), "=", ":=")
    return spanning("rel", (left, right), sign.text)


def _described(p: Parser, waiting: list[list[Token]], item: list[Token]) -> Term | None:
    """As in "n is a positive integer" and "X, Y independent"."""
    first = next((i for i, token in enumerate(item) if properties.is_property([token])), 0)
    if not first:
        return None
    subjects = _subjects(p, [*waiting, item[:first]], item[0].start)
    return combined(properties.in_words(subjects, item[first:]))
