"""Decimal commas. Whether `2,5` is a number or two is a habit of the page."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

_DOTS = r"\s*,\s*(?:\.\.|…|\\[lc]?dots)"
_PAIR = re.compile(rf"(?<![\d.,_^])(\d++),(\d++)(?![.,]\d|{_DOTS})")
_BRACED = re.compile(r"\d\{,\}(?:\d{1,2}|\d{4,})(?!\d)")
_POINT = re.compile(r"\d\.\d")
_TIMES = r"(?:[*×·]|\\(?:cdot|times)(?![a-z]))"
_AFTER_A_SIGN = re.compile(rf"(?:{_TIMES}|/|frac\{{)\s*$")
_BEFORE_A_SIGN = re.compile(rf"\s*(?:{_TIMES}|\\%)")
_BRACKET = re.compile(r"_\{|\\[{}]|[(\[{)\]}]")
_COUNTED = re.compile(r"(?<![A-Za-z\\])[ijkmnxy]\s*=\s*(?:0,1|1,2|2,3)$")
_TAKES_A_NUMBER = re.compile(rf"(?:ln|log|exp|sin|cos|tan|Phi|[\d)]|{_TIMES})\s*(?:\\left)?$")
_IS_APPLIED = re.compile(r"[A-Za-z}]\s*$")
_NEAR = 80  # characters


def writes_decimal_commas(formulas: Iterable[str]) -> bool:
    """Whether the commas that can only be decimal outnumber the decimal points."""
    return sum(map(_evidence, formulas)) > 0


def with_decimal_points(text: str) -> str:
    """The formula of such a page with points in their place. Lists and intervals keep theirs."""
    return _PAIR.sub(lambda pair: pair[0].replace(",", ".") if _is_decimal(pair) else pair[0], text)


@lru_cache(maxsize=64)
def _evidence(text: str) -> int:
    sure = sum(_is_decimal(pair) and _is_no_list(pair) for pair in _PAIR.finditer(text))
    return sure + len(_BRACED.findall(text)) - len(_POINT.findall(text))


def _is_no_list(pair: re.Match[str]) -> bool:
    """As `1,05`, `3,1416` and `1,5 \\cdot 4` are not. `1,500` may be a thousand and more."""
    whole, part = pair.groups()
    if len(part) == 3 and whole != "0":
        return False
    before, text = _before(pair), pair.string
    if _AFTER_A_SIGN.search(before) or _BEFORE_A_SIGN.match(text, pair.end()):
        return _opener(before) is None or _is_padded(part) or before.endswith("frac{")
    is_long = len(part) > 3 or (whole == "0" and len(part) > 1)
    return _is_padded(part) or (is_long and part[-1] != "0" and _opener(before) is None)


def _is_padded(digits: str) -> bool:
    return digits[0] == "0" and digits.strip("0") != ""


def _before(pair: re.Match[str]) -> str:
    return pair.string[max(pair.start() - _NEAR, 0) : pair.start()]


def _opener(before: str) -> re.Match[str] | None:
    """The innermost bracket or subscript that is open at the end of the text."""
    opened: list[re.Match[str]] = []
    for bracket in _BRACKET.finditer(before):
        if bracket[0][-1] in "([{":
            opened.append(bracket)
        elif opened:
            opened.pop()
    return next((each for each in opened[-1:] if each[0] != "{"), None)


def _is_decimal(pair: re.Match[str]) -> bool:
    before = _before(pair)
    if not (opener := _opener(before)):
        return not _COUNTED.search(before + pair[0])
    after = re.split(r"[)\]}]", pair.string[pair.end() : pair.end() + _NEAR], maxsplit=1)
    head, inside = before[: opener.start()], before[opener.end() :]
    if opener[0] == "_{":
        return False
    is_long = len(pair[2]) > 3 and ", " in inside + after[0]  # the list's commas have a space
    if is_long or _is_padded(pair[2]) or ";" in (inside + after[0]).replace(r"\;", ""):
        return True
    if opener[0] != "(":
        return False
    is_raised = after[-1].startswith("^") and pair[0] != "0,1"
    is_worked_out = re.search(r"\S\s*(?:[-+]|\\cdot)\s*$", inside) or is_raised
    is_compared = re.search(r"(?:[<>]|\\[lg]eq?)[-\s]*$", inside)
    is_an_argument = _IS_APPLIED.search(head.removesuffix(r"\left"))
    return bool(
        _TAKES_A_NUMBER.search(head) or is_compared or (is_worked_out and not is_an_argument)
    )
