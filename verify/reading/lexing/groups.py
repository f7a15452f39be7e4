"""Matching brackets, so that the parser sees each bracketed group as one token.

A group's text is its two ends ("()", "(]", "{}"), or else what it is: "set", "abs", "floor",
"ceil", "angle", "norm", "cases", or a matrix environment.
"""

from __future__ import annotations

import re
from itertools import takewhile

from verify.reading.lexing.brackets import ends_operand, with_round_ends, without_crossed_braces
from verify.reading.lexing.commas import with_decimal_points, writes_decimal_commas
from verify.reading.lexing.debris import (
    is_a_braced_name,
    is_an_argument,
    is_one_unit,
    without_debris,
)
from verify.reading.lexing.norms import with_norms
from verify.reading.lexing.tokenizer import tokenize
from verify.reading.lexing.tokens import Token
from verify.reading.vocabulary import DISTRIBUTION_WORDS, FUNCTION_WORDS

MAX_NESTING = 40
TOO_DEEP = f"the formula is nested more than {MAX_NESTING} levels deep"

LAYOUT = frozenset({"&", "row", "quad"})
_RULED = re.compile(r"\\begin\s*\{array\}\s*\{[^{}]*[lcr]\s*\|+\s*[lcr]")
_DIVIDES = frozenset({"rel", "arrow", ",", ";", "row", "words"})
_LISTS = frozenset({"rel", ",", ";", "mid", "|"})
_GROWING = frozenset({*"nkmxhtz", "N", r"\epsilon", r"\varepsilon"})
_SHOWN = {"set": "brace", "abs": "|", "floor": "⌊ ⌋", "ceil": "⌈ ⌉", "angle": "⟨ ⟩", "norm": "‖"}


class _Level:
    def __init__(self, opener: Token) -> None:
        self.opener = opener
        self.items: list[Token] = []
        self.invisible: list[int] = []  # where each `\left.` stood


def grouped(text: str, start: int, end: int) -> list[Token]:
    if "," in text and writes_decimal_commas([text]):
        text = with_decimal_points(text)
    levels = [_Level(Token("open", "", start, start))]
    tokens = without_debris(tokenize(text, start, end))
    for token in without_crossed_braces(with_round_ends(tokens)):
        level = levels[-1]
        if token.kind == "_" and level.items and level.items[-1].kind == "mid":
            level.items[-1].kind = "at"
        if token.kind == "close":
            _close(levels, token)
        elif token.kind != "open":
            level.items.append(token)
        elif token.text == ".":
            level.invisible.append(len(level.items))
        elif len(levels) > MAX_NESTING:
            return [Token("error", TOO_DEEP, start, end, label="too-large")]
        else:
            levels.append(_Level(token))
    while len(levels) > 1:
        _abandon(levels)
    return _top_level(_finished(levels[0].items), text)


def cut(tokens: list[Token], *kinds: str) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.kind in kinds:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def group_of(items: list[Token], text: str, first: Token, last: Token) -> Token:
    group = Token("group", text, first.start, last.end, first.gap)
    group.items = items
    return group


def _abandon(levels: list[_Level]) -> None:
    level = levels.pop()
    opener = level.opener
    opener.kind, opener.text = "error", f"this {_SHOWN.get(opener.text, opener.text)} is not closed"
    opener.label = "brackets"
    levels[-1].items += [opener, *level.items]


def _matches(opener: str, closer: str) -> bool:
    return opener == closer or opener + closer in ("()", "[]", "{}", "(]", "[)")


def _close(levels: list[_Level], closer: Token) -> None:
    level = levels[-1]
    opener, items = level.opener, level.items
    if closer.text == ".":
        is_table = any(t.kind == "row" or t.text == "array" for t in items[:1])
        if is_table and opener.text in ("set", "abs"):
            levels.pop()
            rows = items[0].items + items[1:] if items[0].kind == "group" else items
            levels[-1].items.append(group_of(_finished(rows), "cases", opener, closer))
        elif opener.text == "abs":
            levels.pop()
            levels[-1].items += [Token("mid", "|", opener.start, opener.end), *items]
    elif closer.text == "abs" and (opener.text != "abs" or level.invisible):
        if level.invisible and items[(first := level.invisible.pop()) :]:
            items[first:] = [group_of(_finished(items[first:]), "{}", items[first], items[-1])]
        items.append(Token("at", "|", closer.start, closer.end))
    elif _matches(opener.text, closer.text):
        levels.pop()
        ends = opener.text if opener.text == closer.text else opener.text + closer.text
        _append(levels[-1].items, group_of(_unbraced(_finished(items)), ends, opener, closer))
    elif closer.text == "}" and any(outer.opener.text == "{" for outer in levels):
        _abandon(levels)
        _close(levels, closer)
    elif closer.text == "]" and items:  # F]_0^1
        items.append(Token("at", "]", closer.start, closer.end))
    else:
        message = f"this {_SHOWN.get(closer.text, closer.text)} closes nothing"
        items.append(Token("error", message, closer.start, closer.end, label="brackets"))


def _unbraced(items: list[Token]) -> list[Token]:
    """Equation editors put all that a bracket holds in braces, as in `\\left( {a, b} \\right)`."""
    is_wrapped = len(items) == 1 and items[0].text == "{}" and not items[0].label
    is_divided = is_wrapped and any(item.kind in _LISTS for item in items[0].items)
    return items[0].items if is_divided else items


def _append(items: list[Token], group: Token) -> None:
    """Add a group, less any braces that change nothing."""
    before = items[-1] if items else None
    if before and before.kind == "fence":
        items.pop()
        group.start, group.gap = before.start, before.gap
        if before.text not in ("wrapper", "brace"):
            group.text = before.text
        elif group.items and group.items[0].kind in ("+", "-", "*", "rel"):
            items += group.items
            return
        group.label = before.text
    if group.text == "{}" and group.items[1:] and group.items[-1].kind in (".", ","):
        is_label = before and before.kind == "_"
        group.items = group.items if is_label else group.items[:-1]  # the sentence's own mark
    if (
        group.text == "()"
        and before
        and is_a_braced_name(before)
        and not is_an_argument(items[-4:-1])
    ):
        items[-1:] = before.items  # {F_X}(x)
    if group.text != "{}" or group.label == "brace":
        items.append(group)
    elif len(group.items) == 1 and _needs_no_braces(group.items[0], items):
        only = group.items[0]
        only.start, only.end, only.gap = group.start, group.end, group.gap
        items.append(only)
    elif is_one_unit(group.items) and not is_an_argument(items):
        group.items[0].start, group.items[0].gap = group.start, group.gap
        group.items[-1].end = group.end
        items += group.items
    elif group.items or (before and before.kind in ("^", "_", "command", "group", "accent")):
        items.append(group)


def _needs_no_braces(only: Token, before: list[Token]) -> bool:
    """A bracket in braces is an argument all the same, as in SymPy's `f{\\left(x \\right)}`."""
    if only.text == "()" and before:
        return before[-1].kind in ("letter", "'") or (len(before) > 1 and before[-2].kind == "_")
    return only.kind not in ("number", "group", "|")


def _finished(items: list[Token]) -> list[Token]:
    for token in items:
        if token.kind in ("fence", "|", "||") or token.label == "brace":
            return _pair_bars(with_norms(_fenced(items)))
    return items


def _fenced(items: list[Token]) -> list[Token]:
    kept: list[Token] = []
    for token in items:
        if len(kept) > 1 and kept[-2].label == "brace" and kept[-1].kind in ("_", "^"):
            kept.pop()  # the caption of an \underbrace
            kept[-1].label, kept[-1].end = "", token.end
        elif kept and kept[-1].kind == "fence" and kept[-1].text not in ("wrapper", "brace"):
            fence = kept.pop()
            kept.append(group_of([token], fence.text, fence, token))
        else:
            kept.append(token)
    return kept


def _pair_bars(items: list[Token]) -> list[Token]:
    """A bar opens or closes an absolute value, or means "given" or "evaluated at"."""
    later, count = [0] * len(items), 0
    for place in reversed(range(len(items))):
        later[place] = count
        evaluates = place + 1 < len(items) and items[place + 1].kind == "_"
        count += items[place].kind == "|" and not evaluates
        count *= items[place].kind not in _DIVIDES
    done: list[Token] = []
    opened: list[int] = []
    for place, token in enumerate(items):
        if token.kind in _DIVIDES:
            opened.clear()
        if token.kind != "|":
            done.append(token)
            continue
        after = items[place + 1].kind if place + 1 < len(items) else ""
        follows = bool(done) and ends_operand(done[-1]) and done[-1].kind != "name"
        nested = follows and done[-1].kind == "number" and after == "letter"
        if opened and follows and not (nested and later[place] > len(opened)):
            first = opened.pop()
            done[first:] = [group_of(done[first + 1 :], "abs", done[first], token)]
            continue
        if after in ("_", "^"):
            token.kind = "at"
        elif follows and after == "|" and later[place] == 1:
            token.kind = "||"
        elif (not follows or opened or later[place] % 2) and len(opened) < MAX_NESTING:
            opened.append(len(done))
        if not (done and done[-1].kind == "||" and token.kind == "|"):
            done.append(token)
    return done


def _top_level(items: list[Token], text: str) -> list[Token]:
    """See through boxes and tables that hold whole equations, and join 1,000."""
    flat: list[Token] = []
    for token in items:
        if token.text == "cases" and _is_system(token, items):
            for row in cut(token.items, "row"):
                flat += [Token("row", "", token.start, token.start), *_joined_by_and(row, flat)]
        elif token.text == "array" and _is_beside_a_chain(flat) and _holds_equations(token, flat):
            flat.append(Token("words", "remark", token.start, token.end))
        elif token.text in ("{}", "array") and _holds_equations(token, flat):
            edge = [Token("row", "", token.start, token.start)] if token.text == "array" else []
            cells = _parted(token, text) if token.text == "array" else token.items
            flat += edge + _top_level(cells, text)
        elif token.kind == "number" and _continues_number(flat, token, text):
            flat.pop()
            flat[-1].text, flat[-1].end = flat[-1].text + token.text, token.end
        else:
            flat.append(token)
    for place, token in enumerate(flat):
        if token.text == "~" and token.kind == "rel" and _compares_growth(flat, place):
            token.text = "asymp"
    return flat


def _is_beside_a_chain(before: list[Token]) -> bool:
    """Whether a new column begins here, after a row's relation and its right side."""
    if len(before) < 2 or before[-1].kind != "&" or before[-2].kind in ("rel", "arrow"):
        return False
    row = takewhile(lambda token: token.kind != "row", reversed(before))
    return any(token.kind == "rel" for token in row)


def _parted(array: Token, text: str) -> list[Token]:
    """Its items, with a semicolon between cells that are no parts of one formula.

    That is all of them in a table with lines between its columns.
    """
    is_ruled = bool(_RULED.match(text, array.start))
    items: list[Token] = []
    for before, token, after in zip(array.items, array.items[1:], array.items[2:], strict=False):
        items.append(token)
        is_between_operands = ends_operand(before) and after.kind not in ("rel", "arrow")
        is_a_new_cell = token.kind == "&" and after.kind not in ("+", "-", "*", "/", *LAYOUT)
        if is_between_operands and (is_a_new_cell or (is_ruled and token.kind in ("&", "row"))):
            items.append(Token(";", ";", token.end, token.end))
    return [*array.items[:1], *items, *array.items[1:][-1:]]


def _is_system(cases: Token, around: list[Token]) -> bool:
    """Whether a brace stands alone, and gathers relations and no values."""
    if any(t.kind not in (*LAYOUT, ",", ".") for t in around if t is not cases):
        return False
    rows = [cut(row, "rel") for row in cut(cases.items, "row") if row]
    lefts = (row[0][:-1] if row[1:] else [] for row in rows)
    is_plain = all(t.kind not in ("&", ",", "words", "quad") for left in lefts for t in left[1:])
    return bool(rows) and is_plain and all(row[1:] for row in rows)


def _joined_by_and(row: list[Token], earlier: list[Token]) -> list[Token]:
    """So that no row of a system is taken to follow from the one above."""
    if not row or all(token.kind in LAYOUT for token in earlier):
        return row
    return [Token("words", "and", row[0].start, row[0].start), *row]


def _compares_growth(tokens: list[Token], sign: int) -> bool:
    """Whether ∼ joins two formulas in one variable, and gives no variable its distribution."""
    left = list(takewhile(lambda token: token.kind not in _DIVIDES, tokens[:sign][::-1]))
    right = list(takewhile(lambda token: token.kind not in _DIVIDES, tokens[sign + 1 :]))
    before, after = _names(left), _names(right)
    if tokens[sign].label or before & {"X", "Y", "Z"} or any(t.kind in ("|", "mid") for t in left):
        return False
    return bool(before & after & _GROWING) and not _has_law(right)


def _has_law(tokens: list[Token]) -> bool:
    """Such as N(0, 1), t_n, χ² or a bare Z: anything but numbers, small letters and functions."""
    for token, after in zip(tokens, [*tokens[1:], None], strict=False):
        is_applied = after and (after.kind == "_" or after.text in ("()", "[]"))
        if token.kind == "name":
            found = token.text not in FUNCTION_WORDS or token.text.lower() in DISTRIBUTION_WORDS
            found = found and token.text != "exp"
        elif token.kind == "letter":
            found = token.text.startswith((r"\chi", r"\math")) or token.text in ("Z", "X", "Y")
            found = found or bool(is_applied and token.text not in ("n", "x"))
        else:
            found = _has_law(token.items)
        if found:
            return True
    return False


def _names(tokens: list[Token]) -> set[str]:
    found = {token.text for token in tokens if token.kind in ("letter", "name")}
    return found.union(*(_names(token.items) for token in tokens))


def _holds_equations(group: Token, before: list[Token]) -> bool:
    script = bool(before) and before[-1].kind in ("_", "^", "command")
    return not script and any(item.kind in ("rel", "arrow") for item in group.items)


def _continues_number(before: list[Token], token: Token, text: str) -> bool:
    return (
        [t.kind for t in before[-2:]] == ["number", ","]
        and len(token.text.partition(".")[0]) == 3
        and bool(
            re.fullmatch(r"[1-9][0-9]{0,2}(,[0-9]{3})*,", text[before[-2].start : token.start])
        )
    )
