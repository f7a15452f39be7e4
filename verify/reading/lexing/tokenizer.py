"""Text to tokens. LaTeX, calculator notation and Unicode all end as the same few kinds.

Nothing is raised here: what is not understood becomes an `error` token, so that it costs only the
side of the equation that it stands in.
"""

from __future__ import annotations

import re
from string import ascii_letters

from verify.reading import vocabulary as known
from verify.reading.lexing import characters, commands, numbers
from verify.reading.lexing.characters import SMALL
from verify.reading.lexing.tokens import SPACE, WIDE_SPACE, Token
from verify.reading.lexing.words import has_modulus, parts_of

_MOST_UNWRAPPED = 10
# In e^{int} and e^{itaX}, the first letter is the imaginary unit and begins no word.
_PHASE = re.compile(r"(?!inf)[ij][A-Za-z]{2,4}")
_EXPONENTIAL = re.compile(r"(?:e\}?\^[{(]|exp(?:\\left)?[({\[])(?:[-+\d\s]|\\pi|π)*$")
_SCRIPT = r"(?:\{[^{}]{1,30}\}|[0-9]+|[A-Za-z])"
# {}^nC_k, {}_nC_k, 5C2 and nCk; with a P they count permutations.
_CHOOSE = (
    rf"(?:\{{\s*\}}|\\[,;! ]|(?<![^=+(${{])|(?<==\s))\s*[_^](?P<above>{_SCRIPT})"
    rf"\s*(?:\\(?:mathrm|text)\{{[CP]\}}|[CP])_(?P<below>{_SCRIPT})"
    r"|(?<![\w.^])(?P<left>[0-9]+|n)[CP](?P<right>[0-9]+|[kx])(?![\w.])"
)
_TOKEN = re.compile(
    r"([\s\u200b\u2061\u2062\ufeff]*+)(?:"
    r"(?P<hyper>(?:\{\s*\}|\\[,;! ])\s*_\{?[12]\}?\s*F_\{?1\}?|(?<![\w}])_[12]F_1|[₁₂]F₁|hyp[12]f1)"
    rf"|(?P<choose>{_CHOOSE})"
    r"|(?P<number>[1-9][0-9]{0,2}(?:(?:\{,\}|\\,)[0-9]{3})+(?![0-9])(?:\.[0-9]+)?"
    r"|[0-9]+(?:(?:\.|\{,\})[0-9]+)?|(?<!\.)\.[0-9]+)"
    r"|(?P<dots>(?:\\cdot\s*){2}\\cdot(?![a-z])|···)"
    r"|(?P<word>i\.i\.d\.?|i\.e\.|log1p|expm1|[A-Za-z]+)"
    rf"|(?P<small>[{SMALL['^']}]+|[{SMALL['_']}]+)"
    r"|(?P<sign>\\[a-zA-Z]+|\\.|<==?>|==>|<==|-->|\.\.\.|\*\*|\.\.(?=\s*,)|[=-]>|[<>!:=~]=|=:|<<|>>|.))",
    re.DOTALL,
)
_ARGUMENT = re.compile(r"\s*(\\[a-zA-Z]+|\\.|.)", re.DOTALL)
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_UNEQUAL = re.compile(r"(?<=[^\W\d])!=\s*-?(?:[0-9.]+|[^\W\d]+)\s*(?:$|[,;)]|and|or)")
_BY_DEFINITION = re.compile(r"[_^](\{)?(?:\\[a-z]+\{[Dd]e?f\.?\}|(?:\\rm )?[Dd]e?f\b)(?(1)\})")
_ROW_SPACE = re.compile(r"\*?(?:\[\s*-?[0-9.]+\s*[a-z]{2}\s*\])?")
# Most tokens mean the same wherever they stand.
_PLAIN = {letter: ("letter", letter) for letter in ascii_letters} | {
    spelling: token
    for spelling, token in known.SIGNS.items()
    if spelling not in ("=", "!=", "~", *known.CONGRUENT) and token[0] != "row"
}
_DOUBLE_SUBSCRIPTS = ("ij", "ji", "ii", "jj", "ik", "jk", "ijk", "xx", "xy", "yx", "yy")
_NOTHING_MORE = re.compile(r"(?:[\s.,&}$]|\\[,;! ]|\\q?quad|\\label\{.*?\})*(?:$|\\\\|\\end\b)")
_SPACES_AS_A_QUAD = re.compile(r"(?:(?:\\[ ;]|~) *){3,}")


def tokenize(text: str, start: int, end: int) -> list[Token]:
    return Tokenizer(text).scan(start, end)


class Tokenizer:
    def __init__(self, text: str) -> None:
        self.text = text
        self.is_latex = "\\" in text
        self.tokens: list[Token] = []
        self.start = self.at = self.end = self.gap = self.depth = 0

    def scan(self, start: int, end: int) -> list[Token]:
        outer = self.at, self.end
        self.at, self.end = start, end
        text, tokens = self.text, self.tokens
        while match := _TOKEN.match(text, self.at, end):
            start, self.at = match.span(match.lastgroup or 0)
            gap, spelling = self.gap or (SPACE if match[1] else 0), text[start : self.at]
            if plain := _PLAIN.get(spelling):
                tokens.append(Token(plain[0], plain[1], start, self.at, gap))
                self.gap = 0
                continue
            self.start, self.gap = start, gap
            match match.lastgroup:
                case "sign":
                    self._sign(spelling)
                case "word":
                    self._word(spelling)
                case "number":
                    numbers.number(self, spelling)
                case "choose":
                    numbers.choose(self, match)
                case "dots":
                    self.add("dots", r"\cdots")
                case "small":
                    characters.small(self, spelling)
                case _:
                    self.add("name", "hyp2f1" if "2" in spelling or "₂" in spelling else "hyp1f1")
        self.at, self.end = outer
        return self.tokens

    def add(self, kind: str, text: str, label: str = "") -> None:
        if text in ("max", "min") and self.tokens and self.tokens[-1].text == "arg":
            self.tokens[-1].text, self.tokens[-1].end = f"arg{text}", self.at
        else:
            self.tokens.append(Token(kind, text, self.start, self.at, self.gap, label))
        self.gap = 0

    def argument(self) -> tuple[int, int]:
        """Pass over one TeX argument, and say where its contents are."""
        match = _ARGUMENT.match(self.text, self.at + self.text.startswith("*", self.at), self.end)
        if not match:
            return self.at, self.at
        self.at = match.end()
        if match[1] != "{":
            return match.span(1)
        depth = 1
        for brace in _BRACE.finditer(self.text, self.at, self.end):
            depth += (brace[0] == "{") - (brace[0] == "}")
            if not depth:
                self.at = brace.end()
                return match.end(), brace.start()
        self.at = self.end
        self.add("error", "this { is never closed", "brackets")
        return self.end, self.end

    def raw_argument(self) -> str:
        return self.text[slice(*self.argument())]

    def _word(self, word: str) -> None:
        start, end = self.start, self.at
        before, after = self.text[start - 1 : start], self.text[end : end + 1]
        if before == "_" and word in _DOUBLE_SUBSCRIPTS and after != "_":  # S_xy
            self.add("open", "{")
            for letter in word:
                self.add("letter", letter)
            return self.add("close", "}")
        if before == "^" and word[0] == "T" and word[1:] and self.is_latex:  # A^TAB
            self.at = start + 1
            return self.add("letter", "T")
        if word in ("Re", "Im") and after == "(":
            return self.add("name", word)
        if _PHASE.fullmatch(word) and _EXPONENTIAL.search(self.text, max(0, start - 24), start):
            self.at = start + 1
            return self.add("letter", word[0])
        alone = not before.strip(" \t\n\xa0(,;&") and not after.strip(" \t\n\xa0,;:.)")
        for kind, text, length in parts_of(word, self.is_latex, alone):
            self.start, self.at = start, start + length
            self.add(kind, text)
            start += length
        self.at = end
        return None

    def _sign(self, spelling: str) -> None:
        if spelling == "=" and (defines := _BY_DEFINITION.match(self.text, self.at, self.end)):
            self.at, spelling = defines.end(), ":="
        if spelling == "!=" and not (self.gap or _UNEQUAL.match(self.text, self.start, self.end)):
            self.at -= 1  # as in 3!=6
            spelling = "!"
        if spelling.strip() in known.SPACES or (spelling == "~" and self._is_tie()):
            self.gap = WIDE_SPACE
            if spaces := _SPACES_AS_A_QUAD.match(self.text, self.start, self.end):
                self.at = spaces.end()
                self.add("quad", r"\quad")
        elif spelling in known.CONGRUENT and has_modulus(self.text):
            self.add("rel", "other")
        elif spelling in known.SIGNS:
            kind, text = known.SIGNS[spelling]
            if kind == "row" and (space := _ROW_SPACE.match(self.text, self.at, self.end)):
                self.at = space.end()
            self.add(kind, text)
        elif spelling in known.TRANSPOSES:
            self.add("letter", "T", "upright")
        elif spelling in known.SIZES and (sign := self.text[self.at : self.at + 1]) in ("<", ">"):
            self.at += 1
            self.add("open" if sign == "<" else "close", "angle", "sized")
        elif spelling in known.CURRENCIES:
            numbers.amount(
                self,
            )
        elif spelling in known.IGNORED:
            self.at += spelling in known.SIZES and self.text.startswith(".", self.at)
        elif spelling in known.OPERATORS or spelling in known.END_MARKS:
            self._operator(spelling)
        elif spelling[0] == "\\":
            commands.control_word(self, spelling)
        elif not spelling.isspace():
            characters.unicode(self, spelling)

    def _is_tie(self) -> bool:
        """In LaTeX `~` is a space, unless it is all that stands before a distribution."""
        name = re.match(r"\s*(?:\\[a-z]+\{)?([A-Za-z]+)\}?\s*\(", self.text[self.at : self.at + 40])
        return self.is_latex and not (name and name[1].lower() in known.DISTRIBUTION_WORDS)

    def _operator(self, spelling: str) -> None:
        if spelling in known.OPERATORS or not _NOTHING_MORE.match(self.text, self.at):
            self.add("error", f"the operator {spelling} is not known", "unknown-operator")

    def unwrapped(self, span: tuple[int, int]) -> None:
        """Read an argument as if it had no braces."""
        self.depth += 1
        if self.depth > _MOST_UNWRAPPED:
            self.add("error", "commands are nested too deeply here", "too-large")
        else:
            self.scan(*span)
        self.depth -= 1

    def braced(self, span: tuple[int, int]) -> None:
        self.tokens.append(Token("open", "{", span[0], span[0]))
        self.unwrapped(span)
        self.tokens.append(Token("close", "}", span[1], self.at))
