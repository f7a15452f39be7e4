"""Conjugates, real and imaginary parts, and what a page shows of its complex numbers.

A bar or a star also marks means and optima, so it is a conjugate only on what is plainly complex.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from verify.reading.grammar import functions
from verify.reading.grammar.matrices import marks
from verify.reading.lexing.tokens import Token
from verify.terms import E, Term, subterms
from verify.terms.alphabet import stem_of
from verify.terms.complexes import UNIT, mentions_complex

if TYPE_CHECKING:
    from verify.reading.grammar.names import Name
    from verify.reading.grammar.parser import Parser

USES_COMPLEXES = "complex numbers"  # a habit of a page
USUAL_LETTERS = frozenset({"z", "w", r"\zeta", r"\psi"})  # complex, on such a page

_UNITS = frozenset("ij")
_WORDS = {"Re": "real_part", "Im": "imaginary_part", "arg": "argument", "Arg": "argument"}
_WORDS |= {"conj": "conjugate"}
_COMMANDS = (r"\Re", r"\Im", "ℜ", "ℑ")
_BARRED = re.compile(r"\\bar\{(.+)\}")
_BRACKETS = ("()", "[]", "set", "{}")


def unit(token: Token) -> Term | None:
    """An upright i or j. An italic one is a symbol until a fact says otherwise."""
    if token.kind != "letter" or not token.label or token.text not in _UNITS:
        return None
    return Term(UNIT.op, (), UNIT.name, (token.start, token.end), token.text)


def primary(p: Parser) -> Term | None:
    token, after = p.next, p.peek(1)
    if (found := unit(token)) and after.kind != "_":
        p.at += 1
        return found
    if token.kind == "accent":
        is_compound = token.text == "bar" and len(after.items) > 1
        if not (is_compound and _is_complex(p, after.items)):
            return None
        p.at += 2
        return p.make("conjugate", token.start, p.value(after.items, token.start))
    return _applied(p) if starts_here(p) else None


def starts_here(p: Parser) -> bool:
    """Re may be Reynolds's number, and Im the image of a map."""
    word = p.next.text
    if p.next.kind != "name" or word not in _WORDS or p.peek(1).kind in ("_", "^", "end"):
        return False
    if word not in ("Re", "Im") or p.text[p.next.start : p.next.end] in _COMMANDS:
        return True
    ahead = p.tokens[p.at + 1 : p.at + (2 if p.peek(1).kind == "group" else 4)]
    return not set(_letters(ahead)).isdisjoint({*USUAL_LETTERS, "s"}) or _is_complex(p, ahead)


def _applied(p: Parser) -> Term:
    head = p.take()
    is_bracketed = p.next.kind == "group" and p.next.text in _BRACKETS
    inside = p.value(p.take().items, head.start) if is_bracketed else functions.bare_argument(p)
    p.note("habit", USES_COMPLEXES)
    if inside.op in ("sym", "index", "call"):
        p.note("complex", stem_of(inside.name))
    return p.make(_WORDS[head.text], head.start, inside)


def _letters(tokens: list[Token]) -> Iterator[str]:
    """Those outside subscripts."""
    for at, token in enumerate(tokens):
        if not (at and tokens[at - 1].kind == "_"):
            yield from [token.text] if token.kind == "letter" else _letters(token.items)


def _is_complex(p: Parser, tokens: list[Token]) -> bool:
    letters = set(_letters(tokens)).difference(p.indices)
    return bool(letters & _UNITS) or any(p.knows("complexes", each) for each in sorted(letters))


def takes_mark(p: Parser, written: Name) -> bool:
    """Whether the bar or the star of a name conjugates it. If so, the name loses that mark."""
    barred = _BARRED.fullmatch(written.base)
    if barred and p.knows("complexes", barred[1]):
        written.base = barred[1]
        return True
    if written.mark == "*" and p.knows("complexes", written.base):
        written.mark = ""
        return True
    return False


def postfix(p: Parser, term: Term, start: int) -> Term | None:
    """(a + ib)*."""
    if [token.kind for token in marks.script(p)] != ["*"] or marks.is_array(p, term):
        return None
    names = sorted({stem_of(x.name) for x in subterms(term) if x.op in ("sym", "index", "call")})
    if not (has_unit(term) or any(p.knows("complexes", name) for name in names)):
        return None
    p.at += 2
    return p.make("conjugate", start, p.scalar(term))


def has_unit(term: Term) -> bool:
    """Whether it has the unit, or an i or j that is a factor or a summand and counts nothing."""
    letters = term.free & _UNITS
    if not letters:
        return UNIT in term.inner_parts
    parts = list(subterms(term))
    indices = (arg.free for part in parts if part.op == "index" for arg in part.args)
    ends = (end.free for part in parts if part.op in ("sum", "prod") for end in part.args[2:])
    operands = (arg.name for part in parts if part.op in ("mul", "add") for arg in part.args)
    return not letters.difference(*indices, *ends).isdisjoint(operands)


def shows_complexes(term: Term) -> bool:
    """As ℂ, e^{it} and z·z̄ do."""
    for part in subterms(term):
        is_exponential = (part.op == "pow" and part.args[0] == E) or part.name == "exp"
        if is_exponential and part.args and term.free & _UNITS and has_unit(part.args[-1]):
            return True
        names = {arg.name for arg in part.args} if part.op == "mul" else ()
        if "z" in names and (r"\bar{z}" in names or "z^{*}" in names):
            return True
    return mentions_complex(term)
