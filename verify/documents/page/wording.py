"""Facts that are put in words: "let n be a positive integer", "X and Y are independent"."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from verify.documents.page.names import is_name
from verify.documents.page.passages import Passage
from verify.reading import split
from verify.results import Fact
from verify.terms import MOMENTS, ZERO, Term, fn, member, node, rel, sym

_IS = r"(?:,| be| is| are| as| denotes?)(?: both| all| each| assumed| to be)*"
_ARTICLE = r"(?: an?| the| any| some| two| three| §| given| fixed| arbitrary| known| unknown)*"
_SIGN = r"(?: strictly)?(?: (?P<sign>positive|non-?negative|negative))?"
_KIND = r"(?P<kind>integers?|natural numbers?|whole numbers?|(?:real )?numbers?|constants?|reals?)"
_AFTER = re.compile(rf"{_IS}{_ARTICLE}{_SIGN}(?: {_KIND}|(?= ?(?:[.,;:]|and|$)))")
_BEFORE = re.compile(rf"{_SIGN}(?: {_KIND})?(?: §,?(?: and)?)*$")
_INDEPENDENT = re.compile(
    r" (?:be|are)(?: two| §| mutually)* (?:independent|i\.?i\.?d)(?P<same>\b| and identically)"
)
_MOMENT = re.compile(
    r"\b(?P<which>mean|expected value|expectation|variance|standard deviation)"
    r"(?:, denoted(?: as| by)?)? $"
)
_ARRAY = r"(matrix|matrices|vectors?|operators?)"
_ARRAY_AFTER = re.compile(rf" ?{_IS}(?: (?!of|with|and|for|in)[\w§-]+,?){{0,4}}? {_ARRAY}\b")
_ARRAY_BEFORE = re.compile(rf"\b{_ARRAY}(?: §,?(?: and)?)*$")
_COMPARISONS = {"at least": ">=", "at most": "<=", "exceeds": ">", "above": ">", "below": "<"}
_COMPARISONS |= dict.fromkeys(("less than", "smaller than"), "<")
_COMPARISONS |= dict.fromkeys(("greater than", "larger than"), ">")
_COMPARED = re.compile(
    rf"(?: be| is| are)?(?: strictly)? (?P<how>{'|'.join(_COMPARISONS)}) "
    r"(?P<bound>\d{1,9}(?:\.\d{1,9})?|zero|one)(?= ?(?:[,;:]|\.(?!\d)|and|then|$))"
)
_SIGNS = {"positive": ">", "nonnegative": ">=", "negative": "<"}


class Wording:
    """Reads the inline symbols of a page one by one, since words may speak of several."""

    def __init__(self) -> None:
        self.listed: list[Term] = []  # the symbols just named, as in "X, Y and Z"
        self.variable: Term | None = None  # the random variable last introduced

    def facts(self, passage: Passage) -> list[Fact]:
        symbols = _symbols(passage)
        continues = re.search(r"§(?:,|,? and) ?$", passage.lead)
        self.listed = [*(self.listed[-8:] if continues and symbols else ()), *symbols]
        if (
            not symbols
            or symbols[0].op in MOMENTS
            or re.search(r"\b(?:if|when|not|unless)\b", passage.lead[-60:])
        ):
            return []
        said = [*_ranges(_BEFORE.search(f" {passage.lead[-60:]}"), symbols)]
        said += _ranges(_AFTER.match(f" {passage.tail}".replace(" ,", ",")), self.listed)
        said += _compared(passage.tail, self.listed)
        said += self._of_chance(passage, symbols)
        return [Fact(term, passage.formula.line(0)) for term in said]

    def arrays(self, passage: Passage) -> list[tuple[str, str]]:
        """Those of the symbols just read that the words call matrices or vectors."""
        words = _ARRAY_AFTER.match(f" {passage.tail}") or _ARRAY_BEFORE.search(passage.lead[-80:])
        kind = "vector" if words and words[1].startswith("v") else "matrix"
        return [(symbol.name, kind) for symbol in self.listed if words and symbol.op == "sym"]

    def _of_chance(self, passage: Passage, symbols: list[Term]) -> list[Term]:
        tail = f" {passage.tail}"
        if re.match(r" (?:be|is|are) [\w §,-]{0,50}random variables?", tail):
            self.variable = symbols[0] if len(self.listed) == 1 else None
        if _INDEPENDENT.match(tail) and (len(self.listed) > 1 or symbols[0].op == "index"):
            same = re.search(r"identically|i\.?i\.?d", tail[:60])
            return [node(op, *self.listed) for op in ("independent", "identical")[: 1 + bool(same)]]
        moment = _MOMENT.search(f"{passage.lead} ")
        if not (moment and self.variable) or "sample" in passage.lead[-30:]:
            return []
        if not re.search(r"\b(?:with|has|have|having)\b", passage.lead):
            return []
        value, variance = symbols[0], node("var", self.variable)
        if moment["which"] == "standard deviation":
            return [rel(value, "=", fn("sqrt", variance))]
        quantity = variance if moment["which"] == "variance" else node("expect", self.variable)
        return [rel(quantity, "=", value)]


def _symbols(passage: Passage) -> list[Term]:
    """What an inline formula lists, if it is nothing but symbols."""
    if passage.formula.display or len(passage.runs) != 1 or passage.runs[0].links:
        return []
    side = passage.runs[0].sides[0]
    items = [
        replace(side, start=piece.start, end=piece.end).term
        for piece in split(passage.formula.text[:200])
        if piece.kind == "math"
    ]
    if items and items[0] and items[0].op == "index" and "dots" in side.text:
        return [items[0].with_args([sym("i")])]
    plain = [term for term in items if term and term.op != "call" and is_name(term)]
    return plain if len(plain) == len(items) else []


def _compared(tail: str, symbols: Sequence[Term]) -> list[Term]:
    words = _COMPARED.match(f" {tail}")
    if not words:
        return []
    bound = Term("num", name={"zero": "0", "one": "1"}.get(words["bound"], words["bound"]))
    return [rel(symbol, _COMPARISONS[words["how"]], bound) for symbol in symbols]


def _ranges(words: re.Match[str] | None, symbols: Sequence[Term]) -> list[Term]:
    if not words:
        return []
    kind, sign = words["kind"] or "", _SIGNS.get((words["sign"] or "").replace("-", ""))
    facts = [rel(symbol, sign, ZERO) for symbol in symbols if sign]
    if kind.startswith(("integer", "natural", "whole")):
        numbers = {"i": "Z", "n": "N", "w": "N0"}[kind[0]]
        facts += [member(symbol, numbers) for symbol in symbols]
    return facts
