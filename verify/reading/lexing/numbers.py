"""Numbers, with their digit groups, exponents and periods, and counts such as 5C2."""

from __future__ import annotations

import re
from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verify.reading.lexing.tokenizer import Tokenizer

MAX_DIGITS = 1000
_EXPONENT = re.compile(r"[eE]([-+]?)[0-9]{1,2}(?![0-9.A-Za-z])")
_REPEATING = re.compile(r"([0-9]{0,30})\.([0-9]{0,30})\\(?:overline|bar)\s*\{([0-9]{1,30})\}")
_AMOUNT = re.compile(r"\s*([1-9][0-9]{0,2}(?:(?:,|\{,\})[0-9]{3})+(?:\.[0-9]+)?)(?![0-9])")
_DIGIT_GAP = re.compile(r"[ ~\xa0\u2009\u202f]|\\[,;: ] ?")


def number(t: Tokenizer, spelling: str) -> None:
    digits = spelling
    if _continues_number(t, spelling):
        t.tokens[-1].text += re.sub(r"\{,\}|\\,", "", spelling)
        t.tokens[-1].end, t.gap = t.at, 0
        return None
    if "," in spelling:
        thousands = re.fullmatch(r"[1-9][0-9]{0,2}(?:[^\d.]+[0-9]{3})+(?:\.\d+)?", spelling)
        digits = re.sub(r"\{,\}|\\,", "" if thousands else ".", spelling)
    if repeating := _REPEATING.match(t.text, t.start, t.end):
        return _repeating(t, repeating)
    exponent = None if t.is_latex else _EXPONENT.match(t.text, t.at, t.end)
    # 2e-1 is more likely to be 2e - 1.
    if exponent and (digits == "1" or "." in digits or not exponent[1]):
        t.at = exponent.end()
        digits = format(Decimal(digits + exponent[0]), "f")
    if len(digits) > MAX_DIGITS:
        return t.add("error", f"a number may have at most {MAX_DIGITS} digits", "too-large")
    if not (t.is_latex or t.gap) and t.tokens and t.tokens[-1].kind == "letter":
        letter, before = t.tokens[-1], t.tokens[-2:][0].kind
        if before == "number" and letter.text in "eE" and not letter.gap and len(digits) > 2:
            return t.add(
                "error", "a power of ten may have at most two digits after the e", "too-large"
            )
        if before != "_" and digits.isdigit():
            t.add("_", "_")  # x1 is x_1
    elif not t.is_latex and len(t.tokens) > 1 and t.tokens[-1].text == "x":
        if t.tokens[-2].kind == "number" and t.tokens[-1].gap:  # 3 x 4
            t.tokens[-1].kind = "*"
    return t.add("number", "0" + digits if digits[0] == "." else digits)


def _repeating(t: Tokenizer, decimal: re.Match[str]) -> None:
    """A decimal with a bar over its period is a fraction."""
    whole, fixed, period = decimal.groups()
    t.at = decimal.end()
    above = int(whole + fixed + period) - int(whole + fixed or "0")
    fraction(t, str(above), "9" * len(period) + "0" * len(fixed))


def fraction(t: Tokenizer, above: str, below: str) -> None:
    t.add("command", "frac")
    for digits in (above, below):
        for kind, text in (("open", "{"), ("number", digits), ("close", "}")):
            t.add(kind, text)


def _continues_number(t: Tokenizer, spelling: str) -> bool:
    """As in 152 506 and 3.141 59, where a space groups the digits in threes."""
    if not t.tokens or t.tokens[-1].kind != "number":
        return False
    *earlier, last = t.tokens[-2:]
    if len(last.text) >= MAX_DIGITS:
        return False
    if not _DIGIT_GAP.fullmatch(t.text, last.end, t.start):
        return False
    if earlier and earlier[-1].kind in ("^", "_", "command", "accent"):
        return False
    if "." in last.text:
        return len(last.text.partition(".")[2]) % 3 == 0 and spelling.isdigit()
    leads = len(last.text) <= 3 or not t.text[last.start : last.end].isdigit()
    return leads and last.text[0] != "0" and bool(re.match(r"[0-9]{3}(?![0-9])", spelling))


def amount(t: Tokenizer) -> None:
    """A currency only names the unit, and shows that a comma groups digits."""
    if found := _AMOUNT.match(t.text, t.at, min(t.end, t.at + MAX_DIGITS)):
        t.at = found.end()
        t.add("number", re.sub("[{,}]", "", found[1]))


def choose(t: Tokenizer, match: re.Match[str]) -> None:
    above, below = ("above", "below") if match["above"] else ("left", "right")
    if match["left"] and _numbers_its_constants(t.text):  # 2C1 + C2
        t.at = match.end("left")
        return t.add("letter" if match["left"] == "n" else "number", match["left"])
    is_ordered = "P" in t.text[match.end(above) : match.start(below)]
    t.add("command", "falling" if is_ordered else "binom")
    for part in (above, below):
        t.add("open", "{")
        t.scan(*match.span(part))
        t.add("close", "}")
    return None


@lru_cache(maxsize=1)
def _numbers_its_constants(text: str) -> bool:
    return bool(re.search(r"(?<![\dn])[CP]\d", text))
