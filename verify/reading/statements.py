"""Relations, the words and arrows that join them, and the sets and distributions in them."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import TYPE_CHECKING

from verify.reading.errors import MATRICES, ReadError
from verify.reading.groups import LAYOUT, cut, ends_operand
from verify.reading.tokens import Token
from verify.reading.vocabulary import DISTRIBUTION_WORDS
from verify.terms import DISTRIBUTIONS, INFINITY, RELATIONS, ZERO, Term, member, node, rel

if TYPE_CHECKING:
    from verify.reading.parser import Parser

_JOINING = frozenset({"rel", "arrow", "words", ",", ";"})
_AND = ("and", "for", "for all", "all", "where", "with", "for each", "for every", "for any")
_STATEMENTS = ("rel", "and", "or", "implies", "iff", "random", "independent", "identical")
_FILLERS = ("is", "are", "a", "an", "number", "numbers", "variable", "variables", "mutually")
_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonzero": "!="}
_PROPERTIES = {"random": ["random"], "independent": ["independent"], "identically": ["identical"]}
_PROPERTIES |= {"iid": ["independent", "identical"], "distributed": []}
_NUMBER_SETS = {"R": "R", "Z": "Z", "N": "N", "N0": "N0", "N+": "N", "N*": "N", "N>0": "N"}
_NUMBER_SETS |= {"Z+": "N", "Z>0": "N", "Z>=0": "N0", "Z>=1": "N", "Z0+": "N0", "N>=0": "N0"}
_HALF_LINES = {"R+": "()", "R>0": "()", "R++": "()", "R>=0": "[)", "R0+": "[)", "R+0": "[)"}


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
    if not any(token.kind in _JOINING or token.text == "iid" for token in tokens):
        return _side(p, tokens, place)
    arrows = [token for token in tokens if token.kind == "arrow"]
    if not arrows:
        return _alternatives(p, tokens, place)
    parts = [condition(p, part, arrows[0].start) for part in cut(tokens, "arrow")]
    links = [
        _spanning("implies", pair[::-1]) if arrow.text == "implied" else _spanning(arrow.text, pair)
        for arrow, pair in zip(arrows, pairwise(parts), strict=True)
    ]
    return _all(links)


def _is_bracketed_statement(tokens: list[Token]) -> bool:
    if len(tokens) != 1 or tokens[0].text not in ("()", "{}"):
        return False
    return any(item.kind in ("rel", "arrow") for item in tokens[0].items)


def condition(p: Parser, tokens: list[Token], place: int) -> Term:
    term = statement(p, tokens, place)
    if term.op not in _STATEMENTS:
        raise ReadError("a relation is expected here", tokens[0].start)
    return term


def _spanning(op: str, args: tuple[Term, ...], name: str = "", style: str = "") -> Term:
    spans = [arg.span for arg in args if arg.span]
    span = (min(s[0] for s in spans), max(s[1] for s in spans)) if spans else None
    return Term(op, args, name, span, style)


def _all(parts: list[Term], op: str = "and") -> Term:
    flat = tuple(arg for part in parts for arg in (part.args if part.op == op else (part,)))
    return flat[0] if len(flat) == 1 else _spanning(op, flat)


def _side(p: Parser, tokens: list[Token], place: int) -> Term:
    if [token.kind for token in tokens[-2:]] == ["quad", "group"] and len(tokens[-1].items) == 1:
        raise ReadError("this looks like the number of an equation", tokens[-1].start)
    return p.within(tokens, type(p).expression, place)


def _alternatives(p: Parser, tokens: list[Token], place: int) -> Term:
    marked = [
        Token("or", "or", t.start, t.end) if (t.kind, t.text) == ("words", "or") else t
        for t in tokens
    ]
    parts = cut(marked, "or")
    if len(parts) > 1:
        return _all([condition(p, part, place) for part in parts], "or")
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
            elif found and _is_property(item):  # X, Y independent and identically distributed
                found += _properties(list(found[-1].args), item)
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
                chain = [_side(p, sides[0], place), subject, _side(p, upper, place)]
                found += map(_relation, signs, chain, chain[1:])
            del items[: listed + 1]
        elif [sign.text for sign in signs] == ["="] and _is_enumeration(items, listed):
            listed = _enumerated(items, listed)
            values, items = [sides[1], *items[:listed]], items[listed:]
            for subject in _subjects(p, [*waiting, sides[0]], place):
                found.append(_one_of(p, subject, values, place))
        else:
            found += _chain(p, waiting, sides, signs)
        waiting = []
    if waiting or not found:
        if not found and len(waiting) == 1:
            return _side(p, waiting[0], place)
        at = waiting[-1][0].start if waiting else place
        raise ReadError("a list is not an expression or a statement", at)
    return _all(found)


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
        return [_side(p, item, place) for item in items]
    written = [item for item in items if not item or item[0].kind != "dots"]
    if any(len(item) != 3 or item[1].kind != "_" for item in written) or not written:
        raise ReadError("the list with dots is not understood", place)
    if len({item[0].text for item in written}) > 1:
        raise ReadError("the list with dots is not understood", place)
    letter, mark, index = written[0]
    return [_side(p, [letter, mark, Token("letter", "i", index.start, index.end)], place)]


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
            found += [_membership(p, left, sign, trimmed(side)) for left in lefts]
        elif sign.text == "~":
            found += _distributed(p, lefts, sign, trimmed(side))
        else:
            right = _side(p, side, sign.end)
            if sign.text not in (*RELATIONS, ":=", "=:", "perp"):
                raise ReadError(f"the relation {p.source(sign)} is not supported", sign.start)
            found += [_relation(sign, left, right) for left in lefts]
            lefts = [right]
    return found


def _is_tuple(side: list[Token]) -> bool:
    return len(side) == 1 and side[0].text == "()" and len(cut(side[0].items, ",")) > 1


def _relation(sign: Token, left: Term, right: Term) -> Term:
    if sign.text == "perp":
        return _spanning("independent", (left, right))
    if sign.text in (":=", "=:"):
        return _spanning("rel", (left, right) if sign.text == ":=" else (right, left), "=", ":=")
    return _spanning("rel", (left, right), sign.text)


def _is_property(item: list[Token]) -> bool:
    return all(token.kind == "words" or token.text == "iid" for token in item)


def _described(p: Parser, waiting: list[list[Token]], item: list[Token]) -> Term | None:
    """As in "n is a positive integer" and "X, Y independent"."""
    first = next((i for i, token in enumerate(item) if _is_property([token])), 0)
    if not first:
        return None
    subjects = _subjects(p, [*waiting, item[:first]], item[0].start)
    return _all(_properties(subjects, item[first:]))


def _properties(subjects: list[Term], tokens: list[Token]) -> list[Term]:
    found: list[Term] = []
    for word in re.sub(r"[-.]", "", " ".join(token.text for token in tokens)).split():
        if word in _SIGNS:
            found += [rel(subject, _SIGNS[word], 0) for subject in subjects]
        elif word.rstrip("s") in ("integer", "real"):
            found += [member(subject, "R" if word[0] == "r" else "Z") for subject in subjects]
        elif word in _PROPERTIES:
            found += [node(op, *subjects) for op in _PROPERTIES[word]]
        elif word not in (*_FILLERS, "and"):
            raise ReadError(f"the word '{word[:30]}' is not understood here", tokens[0].start)
    if not found:
        raise ReadError("these words are not understood here", tokens[0].start)
    return found


def integer_run(p: Parser, items: list[list[Token]], place: int) -> tuple[Term, Term] | None:
    """The two ends of `0, 1, ..., n`; None if the list has no dots."""
    dots = [i for i, item in enumerate(items) if [token.kind for token in item] == ["dots"]]
    if not dots:
        return None
    first = [p.value(item, place) for item in items[: dots[0]]]
    steps = [b in (a + 1, _successor(a)) for a, b in pairwise(first)]
    if len(dots) > 1 or not first or not all(steps) or "." in first[0].name:
        raise ReadError("only a run of consecutive integers can be written with dots", place)
    return first[0], p.value(items[-1], place) if dots[0] < len(items) - 1 else INFINITY


def _successor(term: Term) -> Term | None:
    return Term("num", name=str(int(term.name) + 1)) if term.name.isdigit() else None


def _one_of(p: Parser, subject: Term, values: list[list[Token]], place: int) -> Term:
    if run := integer_run(p, values, place):
        upper = [] if run[1] == INFINITY else [rel(subject, "<=", run[1])]
        return _all([member(subject, "Z"), rel(subject, ">=", run[0]), *upper])
    return rel(subject, "in", node("finite_set", *(p.value(value, place) for value in values)))


def _membership(p: Parser, subject: Term, sign: Token, tokens: list[Token]) -> Term:
    kept, *removed = cut(tokens, "setminus")
    if sign.text == "notin":
        return _outside(subject, domain(p, tokens, sign.end), sign.start)
    options = []
    for part in cut(kept, "cup"):
        if len(part) == 1 and part[0].text in ("set", "{}"):
            options.append(_one_of(p, subject, cut(part[0].items, ","), part[0].start))
        elif [token.kind for token in part] == ["number"] and len(part) < len(kept):  # ℕ ∪ 0
            options.append(_one_of(p, subject, [part], part[0].start))
        elif (within := domain(p, part, sign.end)).style == "half-line":
            options.append(rel(subject, ">" if within.name == "()" else ">=", 0))
        else:
            options.append(_spanning("rel", (subject, within), "in"))
    if set(options) == {member(subject, "N"), rel(subject, "in", node("finite_set", 0))}:
        options = [member(subject, "N0")]
    excluded = [_outside(subject, domain(p, part, sign.end), sign.start) for part in removed]
    return _all([_all(options, "or"), *excluded])


def _outside(subject: Term, values: Term, place: int) -> Term:
    if values.op == "finite_set":
        return _all([rel(subject, "!=", value) for value in values.args])
    if values.op != "interval":
        raise ReadError("only an interval or a list of values can be excluded", place)
    below = rel(subject, "<=" if values.name[0] == "(" else "<", values.args[0])
    return node("or", below, rel(subject, ">=" if values.name[1] == ")" else ">", values.args[1]))


def domain(p: Parser, tokens: list[Token], place: int) -> Term:
    """Something that is known to be a set."""
    if len(tokens) == 1 and tokens[0].text in ("set", "{}"):
        return collection(p, tokens[0])
    if tokens and tokens[0].text in ("R", "Z", "N") and not p.is_latex:
        return p.within(tokens, number_set, place)
    term = _side(p, tokens, place)
    if term.op not in ("set", "interval", "finite_set", "sym", "call", "index"):
        raise ReadError("this set is not understood", tokens[0].start)
    return term


def number_set(p: Parser) -> Term:
    token = p.take()
    spelled = token.text.removesuffix("}")[-1]
    while p.next.kind in ("_", "^"):
        p.at += 1
        spelled += "".join(item.text for item in p.argument())
    if spelled in _NUMBER_SETS:
        return p.make("set", token.start, name=_NUMBER_SETS[spelled])
    if spelled in _HALF_LINES:
        ends = _HALF_LINES[spelled]
        return p.make("interval", token.start, ZERO, INFINITY, name=ends, style="half-line")
    is_space = spelled[0] == "R" and spelled[1:2].isalnum()
    raise ReadError(MATRICES if is_space else "this set is not supported", token.start)


def collection(p: Parser, group: Token) -> Term:
    """An interval, or the elements of a set."""
    items = [p.value(item, group.start) for item in cut(group.items, ",")]
    if group.text in ("set", "{}"):
        return Term("finite_set", tuple(items), span=(group.start, group.end))
    if len(items) == 1:
        raise ReadError("these brackets do not match", group.start)
    if len(items) > 2:
        raise ReadError(MATRICES, group.start)
    return Term("interval", tuple(items), group.text, (group.start, group.end))


def _distributed(p: Parser, subjects: list[Term], sign: Token, tokens: list[Token]) -> list[Term]:
    marks = [token for token in tokens if token.text.replace(".", "").strip() == "iid"]
    tokens = [token for token in tokens if token not in marks]
    label = sign.label.replace(".", "").replace(" ", "").lower()
    if label and not label.startswith(("iid", "ind")):
        raise ReadError("only an exact distribution is supported", sign.start)
    law = _distribution(p, tokens, sign.end)
    found = [_spanning("rel", (subject, law), "~") for subject in subjects]
    return [*found, node("independent", *subjects)] if label or marks else found


def _distribution(p: Parser, tokens: list[Token], place: int) -> Term:
    if len(tokens) > 2 and tokens[0].text == r"\chi" and tokens[1].kind in ("^", "_"):
        scripts = [after for mark, after in pairwise(tokens) if mark.kind == "_"]
        name, args = "chi_squared", [p.value(scripts or tokens[3:], place)]
    else:
        head = p.text[tokens[0].start : tokens[-1].start] if tokens else ""
        word = re.sub(r"\\(?:math|text|operator)[a-z]*|[^A-Za-z0-9]", "", head).lower()
        name = DISTRIBUTION_WORDS.get(word or (tokens[0].text.lower() if tokens else ""), "")
        name = name or DISTRIBUTION_WORDS.get(_letters(tokens[:-1]), "")
        if not name or tokens[-1].kind != "group":
            raise ReadError("this distribution is not one that is known", place)
        args = [_parameter(p, part, place) for part in cut(tokens[-1].items, ",", ";")]
    if len(args) != len(DISTRIBUTIONS[name].split()):
        raise ReadError(f"this distribution takes: {DISTRIBUTIONS[name]}", place)
    return Term("distribution", tuple(args), name, (tokens[0].start, tokens[-1].end))


def _letters(tokens: list[Token]) -> str:
    return re.sub(r"\\math[a-z]+|\W", "", "".join(token.text for token in tokens)).lower()


def _parameter(p: Parser, tokens: list[Token], place: int) -> Term:
    *named, value = cut(tokens, "rel")
    term = p.value(value, place)
    is_scale = named and _letters(named[0]) == "scale"
    return 1 / term if is_scale else term
