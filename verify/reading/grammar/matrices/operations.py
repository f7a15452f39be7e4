"""Norms, inner products, traces, entries, and the products that are not juxtaposed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from verify.reading import vocabulary as known
from verify.reading.errors import ReadError
from verify.reading.grammar import functions
from verify.reading.grammar.analysis import opaque
from verify.reading.grammar.matrices import marks, spaces
from verify.reading.lexing.groups import cut
from verify.reading.lexing.tokens import Token
from verify.sorts import is_bold, is_capital
from verify.terms import Term, as_term

if TYPE_CHECKING:
    from verify.reading.grammar.parser import Parser, Stop

_NORMS = {"1": "1", "2": "2", "F": "F", "Fro": "F", "fro": "F", "infty": "inf"}
_DOTS = (r"\cdot", r"\cdotp", r"\centerdot", "·", "⋅", "∙")
_CROSSES = (r"\times", "×")
_PRODUCTS = {"otimes": "kronecker", "odot": "hadamard", "circ": "hadamard"}


def group(p: Parser, token: Token) -> Term | None:
    """A norm or an inner product, if the bracket that was just taken is one."""
    items = token.items
    is_doubled = token.text == "abs" and [item.text for item in items] == ["abs"]
    if token.text == "norm" or is_doubled:
        return _norm(p, p.value(items[0].items if is_doubled else items, token.start), token.start)
    if token.text != "angle" or len(parts := cut(items, ",")) != 2:
        return None
    args = [p.value(part, token.start) for part in parts]
    subscript = p.limits()["_"] if p.next.kind == "_" else []
    if [each.text for each in subscript] not in ([], ["F"], ["2"]):
        return opaque.marked(p, "inner", args, subscript, token.start)
    return marks.note_arrays(p, p.make("inner", token.start, *args))


def _norm(p: Parser, inside: Term, start: int) -> Term:
    scripts = p.limits(digitwise=True)
    order = "".join(token.text for token in scripts.get("_", []))
    if order and order not in _NORMS:
        norm = opaque.marked(p, "norm", [inside], scripts["_"], start)
    else:
        norm = marks.note_arrays(p, p.make("norm", start, inside, name=_NORMS.get(order, "")))
    return p.make("pow", start, norm, p.value(scripts["^"], start)) if "^" in scripts else norm


def word(p: Parser) -> Term | None:
    """tr, diag and their like, with the argument."""
    token = p.next
    is_spelled = (token.text, p.peek(1).text) in (("t", "r"), ("T", "r")) and not p.peek(1).gap
    if is_spelled and p.peek(2).text in ("()", "[]", "set"):
        if not _holds_an_array(p.peek(2)):
            return None
        p.at += 2
        return applied(p, "trace", token.start)
    if token.kind != "name" or token.text not in known.MATRIX_WORDS:
        return None
    if not (op := known.MATRIX_WORDS[token.text]):
        raise ReadError(f"{token.text} is not supported", token.start)
    p.at += 1
    return applied(p, op, token.start)


def _holds_an_array(token: Token) -> bool:
    is_large = is_capital(token.text) or token.text.isupper() or is_bold(token.text)
    is_a_name = token.kind in ("letter", "name")
    return (is_a_name and is_large) or any(map(_holds_an_array, token.items))


def applied(p: Parser, op: str, start: int) -> Term:
    if p.next.kind in ("_", "^"):
        raise ReadError(f"{op} with a script is not supported", start)
    if p.next.kind != "group" or p.next.text not in ("()", "[]", "set", "{}"):
        return marks.note_arrays(p, p.make(op, start, functions.bare_argument(p)))
    parts = cut(p.take().items, ",")
    if len(parts) > 1 and op != "diag":
        raise ReadError(f"{op} takes one argument", start, "syntax")
    column = [[part] for part in parts]
    inside = spaces.explicit(p, column, start) if parts[1:] else p.value(parts[0], start)
    term = marks.note_arrays(p, p.make(op, start, inside))
    return p.make("entry", start, term, *_indices(p, start)) if p.next.kind == "_" else term


def entry(p: Parser, inside: Term, bracket: Token) -> Term | None:
    """[AB]_{ij}, unless the subscript is an end of a range or the length of a rising factorial."""
    script = p.peek(1).items or [p.peek(1)]
    if p.next.kind != "_" or any(t.kind not in ("letter", "number", *",'+-") for t in script):
        return None
    has_sign = any(token.kind in ("+", "-") for token in script)
    if script[0].kind not in ("letter", "number") or (has_sign and p.peek(2).kind == "^"):
        return None
    is_pair = len(script) > 1 and all(token.kind != "number" for token in script)
    if bracket.text != "[]" or p.peek(2).kind == "^":
        if not (is_pair and any(map(is_capital, inside.free))) and not marks.is_array(p, inside):
            return None
    return marks.note_arrays(p, p.make("entry", bracket.start, inside, *_indices(p, bracket.start)))


def _indices(p: Parser, start: int) -> list[Term]:
    p.at += 1
    tokens = p.argument()
    parts = cut(tokens, ",")
    if len(parts) == 1 and len(tokens) == 2:
        parts = [[token] for token in tokens]
    elif len(tokens) == 1 and tokens[0].text.isdigit() and len(tokens[0].text) == 2:
        return [as_term(int(digit)) for digit in tokens[0].text]
    return [p.value(part, start) for part in parts]


def at_product(p: Parser, factors: list[Term]) -> str:
    """The op of the sign that is next, if it is one between vectors or matrices."""
    token = p.next
    if token.kind in _PRODUCTS:
        is_usual = token.kind != "circ" and p.knows("habits", marks.USES_MATRICES)
        if is_usual or any(marks.is_array(p, factor) for factor in factors):
            return _PRODUCTS[token.kind]
        raise ReadError(
            f"the operator {p.source(token)} is not known", token.start, "unknown-operator"
        )
    if token.kind == "*" and token.text in (*_DOTS, *_CROSSES) and p.peek(1).kind != "dots":
        if _may_be_vector(factors[-1]) and marks.is_array(p, factors[-1]):
            return "dot" if token.text in _DOTS else "cross"
    return ""


def _may_be_vector(term: Term) -> bool:
    if term.op in ("neg", "div", "add"):
        return _may_be_vector(term.args[0])
    if term.op == "mul":
        return _may_be_vector(term.args[-1])
    return term.op in ("sym", "index", "call", "matrix", "cross", "derivative")


def product(p: Parser, op: str, left: Term, start: int, stop: Stop | None) -> Term:
    """These bind less tightly than factors side by side, so AC ⊗ BD is (AC) ⊗ (BD)."""
    p.at += 1

    def ends(factors: list[Term]) -> bool:
        is_sign = p.next.kind in _PRODUCTS or p.next.kind in ("*", "/")
        return is_sign or bool(stop and stop(factors))

    return p.make(op, start, p.scalar(left), p.scalar(p.signed(lambda: p.product(ends))))
