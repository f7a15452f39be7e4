"""What students type in place of the usual notation, rewritten so that the reader knows it."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from functools import lru_cache
from typing import NamedTuple

from verify.documents.files.traced import Traced


class Usage(NamedTuple):
    """What the exercise lets a student leave unsaid."""

    families: frozenset[str] = frozenset()  # the letters of its data
    has_degrees: bool = False  # so that 30 is an angle
    has_temperatures: bool = False  # so that 30° is none


Habit = tuple[re.Pattern[str], Callable[[re.Match[str]], str]]

_END = r"(?:\([^()]{1,30}\)|[^\s,;]{1,20}?)(?=[,.;]?(?:\s|$))"
_RANGE = rf"from (?P<low>(?:\w ?= ?)?{_END}) to (?P<high>{_END})"
_POINT = r"[-+−]?(?:\d[\d.]*|∞|inf\w*|oo|pi|π|[a-z])(?:/\d+)?(?:\^?[-+](?=\s))?"
_TENDS = rf"(?P<x>\w+) ?(?:-+>|→|tends to|goes to|approaches) ?(?P<to>{_POINT})"
_ROW = r"\[([^\[\]]{1,200})\]"
_FAMILY = r"(?i:beta|gamma|normal|binomial|poisson|exponential|uniform)"
_PARAMETER = r"[^\s,;]{1,30}?(?: = [^\s,;]{1,20}?)?(?=[,.;]?(?:\s|$))"
_DOTS = r"(?:\.\.\.|…|\\[lc]?dots)"
_SIDE_ENDS = r"(?=[\s.,]*(?:$|[)\]}=]|\\(?:right|[bB]ig|\\|end|to|implies|approx|quad)))"
_UNIT = (
    r"\\(?:mathrm|text)\{(?:\\?[ ,])?(?:[cmk]?[mgsl]|[hNJLW]|min|ft|units)(?:/\w+)?\}"
    r"(?:\^\{?[23]\}?)?"
)
_ROLE = r"(?:(?:shape|rate|mean|variance|parameters?),? )"


def _habit(pattern: str, replacement: str | Callable[[re.Match[str]], str]) -> Habit:
    if isinstance(replacement, str):
        return re.compile(pattern), lambda match: match.expand(replacement)
    return re.compile(pattern), replacement


def _matrix(rows: list[str]) -> str:
    plain = (row.replace("|", " ").strip() for row in rows)
    cells = (re.split(r"\s*,\s*" if "," in row else r"\s+", row) for row in plain)
    return r"\begin{pmatrix}" + r" \\ ".join(map(" & ".join, cells)) + r"\end{pmatrix}"


def _law(match: re.Match[str]) -> str:
    values = (value.rpartition("=")[2] for value in (match["first"], match["second"]) if value)
    return f"{match['name'].capitalize()}({', '.join(values)})"


def _events(match: re.Match[str]) -> str:
    """In `P(no men | two women)`, each event is its words."""
    if "\\" in match[0]:
        return match[0]
    events = re.split(r"\|| given ", match[0].partition("(")[2][:-1])
    named = (e if len(e) < 3 else rf"\text{{{e}}}" for e in map(str.strip, events))
    return f"P({' | '.join(named)})"


def _mixed_number(match: re.Match[str]) -> str:
    whole, above, below = map(int, filter(None, match.groups()))
    return f" {whole * below + above}/{below}" if above < below else match[0]


# Of a line in which words and maths are mixed.
_TYPED = (
    _habit(r"\+/?-(?=[ (\d√s])", "±"),
    _habit(rf"\b[Ll]im(?:it)?(?: as|_)? ?{_TENDS}(?: of\b)?", r"lim_(\g<x>->\g<to>)"),
    _habit(rf"\b(?:as|when) {_TENDS}", "in the limit"),
    _habit(rf"(?:\bthe )?(?:\bint(?:egral)?|∫) ?{_RANGE}(?: of\b)?", r"∫_(\g<low>)^(\g<high>)"),
    _habit(rf"(?:\bthe )?(?:\bsum|[Σ∑]) ?{_RANGE}(?: of\b)?", r"∑_(\g<low>)^(\g<high>)"),
    _habit(
        rf"(?:\bint(?:egral)?(?: of)?\b|∫)(?![_₀-₉])([^=∫]{{1,120}}?\bd[a-zθ]),? {_RANGE}",
        r"∫_(\g<low>)^(\g<high>)\1",
    ),
    _habit(r"(?:\bthe )?\bintegral of (?=[^=]{1,120}?\bd[a-zθ]\b)", "∫ "),
    _habit(rf"\] ?(?:evaluated )?{_RANGE}", r"]_(\g<low>)^(\g<high>)"),
    _habit(r"\b(?:is )?proportional to\b", "∝"),
    _habit(rf"\[ ?{_ROW}(?: ?[,;]? ?{_ROW})+ ?\]", lambda m: _matrix(re.findall(_ROW, m[0][1:]))),
    _habit(
        r"\[([^\[\];]{1,200}(?:;[^\[\];]{1,200})+)\]",
        lambda m: _matrix(m[1].split(";")),
    ),
    _habit(r"\(([-−\d./ ]+ [-−\d./]+(?:;[-−\d./ ]+)+)\)", lambda m: _matrix(m[1].split(";"))),
    _habit(r"\^-1\b(?=.*\\begin)", "^{-1}"),  # beside a matrix, the line is read as LaTeX
    _habit(r"\binv\((\w)\)", r"\1^(-1)"),
    _habit(r"\b(?:tr|trace) ([A-Z])\b", r"tr(\1)"),
    _habit(r"\b([Ss])([xy]{2})\b", r"\1_\2"),
    _habit(r"\by(p|c|h|PI|CF|pi|cf)(?='* ?=)", r"y_\1"),
    _habit(r"(?<=\b[a-zθλ])\*(?= ?[=≈)]|$)", "^*"),
    _habit(r"\b([LR])\.H\.S\b\.?", r"\1HS"),
    _habit(r"\b(?:lhs|rhs|LS|RS)\b", lambda m: f"{m[0][0].upper()}HS"),
    _habit(r"(?<=[\])]) ?[Uu] ?(?=[\[(][^()]*,)", " ∪ "),
    _habit(r"\bPr?\([^()=<>≤≥]*(?<![\w\\])(?!and|not|cap|cup)[a-z]{3}[^()=<>≤≥]*\)", _events),
    _habit(r"(?<=\d) x (?=\d)", " × "),
    _habit(r"(?<![\w.])(\d+|[b-z]) choose (\d+|[b-z])\b", r"binomial(\1, \2)"),
    _habit(r"\b(alpha|beta|theta|lambda|mu|sigma|[b-z])[ -](hat|bar)\b", r"\1_\2"),
    _habit(r"\bo/w\b", "otherwise"),
    _habit(r"(?<=\d) ?(?:degrees|deg)\b", "°"),
    _habit(r"(?<=\d) per ?cent\b", "%"),
    _habit(r"[£€$](?=\d)", ""),
    _habit(r"(?:(?<=\()|(?<=to )|(?<=\.\d\d )|(?<=\.\d{3} ))\d ?d\.?p\b\.?", "rounded"),
    _habit(r"\b\d ?(?:s\.?f\b|sig\w*\.? fig\w*|decimal places?)\.?", "rounded"),
    _habit(r"(?<=[-+*] )const(?:ant)?\b|\bconst(?:ant)?(?= ?[-+*×·] )", "C"),
    _habit(r"(?<=[-+] )(?:higher[- ](?:order )?(?:terms|powers)|h\.o\.t\.?)", "..."),
    _habit(r"\bsum of (?:all )?(?:the )?(?=(?:(?:ln|log) ?)?\(?[a-z]_?i(?![a-z]))", "Σ "),
    _habit(
        rf"\b(?P<name>{_FAMILY})(?: distribution)? with {_ROLE}(?P<first>{_PARAMETER})"
        rf"(?:(?:,? and |, ){_ROLE}?(?P<second>(?=\S*\d){_PARAMETER}))?",
        _law,
    ),
)
# Of any formula.
_WRITTEN = (
    _habit(r"\A(\s*\\begin\{)cases(\}[^&]*\\end\{)cases", r"\1split\2split"),  # a system
    _habit(r"\\(?:text|mathrm)\s*\{\s*const(?:ant)?\.?\s*\}", "C"),
    _habit(r"(?<=\d)(\.\d*)\\(?:overline|bar)\{(\d{1,2})\}", r"\1\2\2\2"),  # it recurs
    _habit(r"(?<=\.\d\d)(\d*)(?:\.\.\.|…|\\l?dots)", r"\1"),
    _habit(
        r"(?:\\(?:operatorname|mathrm|text)\{|\b)(adj|cof|rank)\b\}?(?:\\,|\s)*(?:\((\w)\)|(\w))",
        r"\\mathrm{\1\2\3}",
    ),
    _habit(
        r"\\lim[^=]{0,30}?\\(?:to|rightarrow)|(\\(?:to|(?:long)?rightarrow))(?![a-z])",
        lambda m: r"\implies " if m[1] else m[0],
    ),
    _habit(  # a series that trails off
        rf"((?<![A-Za-z\\])[xthuyzθ](?![A-Za-z_])[^-+−=,]{{0,20}}|\)\s*)[-+−]\s*{_DOTS}{_SIDE_ENDS}",
        r"\1+ \\mathrm{rest}",
    ),
    _habit(
        rf"(?<=[={{])\s*(\d+)(?:\s*\\[dt]?frac(?:(\d)(\d)|\{{(\d+)\}}\{{(\d+)\}})"
        rf"| (\d+)/(\d+)){_SIDE_ENDS}",
        _mixed_number,
    ),
    _habit(r"\\(?:overset|stackrel)\{(?:[^{}]|\{[^{}]*\})*\}\{?=\}?", "="),
    _habit(r"(\\sum|[Σ∑])(?=\s*\(?\s*([xk])[^=_]{0,20}?[Ppf]r?\((?:\w\s*=\s*)?\2\))", r"\1_\2 "),
    _habit(r"\\boxed\s*(\d|\\[a-z]+(?![a-z{]))", r"\\boxed{\1}"),
    _habit(r"\\xrightarrow\s*\{(?:[^{}]|\{[^{}]*\})*\}", r"\\implies "),
    _habit(rf"(?<=[\d}}])\s*(?:\\[,; ]|~)*{_UNIT}{_SIDE_ENDS}", ""),
)


_ANGLE = _habit(
    r"(?<![\d.^{])(?:[1-9]\d+(?:\.\d+)?)(?![\d.]*\s*(?:[°^]|\\deg))(?![\d.])", r"\g<0>°"
)
_TEMPERATURE = _habit(r"(?:°|\^\s*\{?\\circ\}?)\s*(?:[CF]\b|\\(?:text|mathrm)\{ ?[CF]\})?", " ")
_TOTAL = _habit(
    r"(?:[Σ∑]|\\sum\b) ?([xy]{1,2})(?:(²)|\^2)?(?![\w_ᵢ^(])",
    lambda m: rf"\mathrm{{sum{m[1] * (1 + m[0].endswith(('²', '2')))}}}",
)


@lru_cache(maxsize=64)
def _of_samples(families: Collection[str]) -> tuple[Habit, ...]:
    """Where the data are the x_i, `xi` is one of them and `Σx` their sum."""
    letters = "".join(sorted(name for name in families if len(name) == 1))
    if not letters:
        return (_TOTAL,)

    def indexed(match: re.Match[str]) -> str:
        return match[1] + re.sub(rf"([{letters}])(?![_ᵢ̄]|bar)", r"\1_i ", match[2])

    return (
        _habit(rf"(?<![A-Za-z\\_])([{letters}])i(?![A-Za-z_])", r"\1_i"),
        _habit(
            rf"((?:[Σ∑Π]|\\sum\b|\bsum) ?\(?(?:(?:ln|log) ?\(?)?)([{letters}]{{1,2}})(?![_ᵢ̄a-z])",
            indexed,
        ),
    )


def _rewritten(traced: Traced, habits: Collection[Habit]) -> Traced:
    for pattern, replacement in habits:
        if pattern.search(traced.text):
            traced = traced.sub(pattern, replacement)
    return traced


def tidy_line(line: Traced, usage: Usage) -> Traced:
    own = (*_of_samples(usage.families), *[_TEMPERATURE] * usage.has_temperatures)
    return _rewritten(line, (*_TYPED, *own))


def tidy_formula(formula: Traced, usage: Usage) -> Traced:
    is_of_angles = usage.has_degrees and not re.search("sin|cos|tan|sec|cot", formula.text)
    degrees = [_TEMPERATURE] * usage.has_temperatures or [_ANGLE] * is_of_angles
    return _rewritten(formula, (*_WRITTEN, *_of_samples(usage.families), *degrees))
