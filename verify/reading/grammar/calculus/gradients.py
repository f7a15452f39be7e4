"""Gradients and Hessians, and the variable that a bare ∇ leaves unsaid."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from verify.reading import vocabulary as known
from verify.reading.errors import ReadError
from verify.reading.grammar import calls
from verify.reading.grammar.calculus import derivatives
from verify.reading.grammar.matrices import marks
from verify.reading.lexing.groups import cut
from verify.terms import Term, as_term, contains, fresh, replaced, sym, unknowns
from verify.terms.alphabet import SLOT

if TYPE_CHECKING:
    from verify.reading.grammar.parser import Parser

_POINT = re.compile(r"x|\\(?:mathbf|boldsymbol)\{x\}")
_CONSTANT = re.compile(r"[abcqABCPQ]|\\(?:mathbf|boldsymbol)\{[abcqABCPQ]\}")
_PARAMETER = re.compile(r"(\\theta|\\boldsymbol\{\\theta\}|\\mathbf\{w\})(_\{?\\[a-z]+\}?)?")
_COORDINATES = "xyz"


def gradient(p: Parser) -> Term:
    """∇f(x), ∇_x of an expression, and ∇² for the Hessian."""
    start = p.take().start
    scripts = p.limits(digitwise=True)
    order = derivatives.order_of(p.value(scripts["^"], start), start) if "^" in scripts else 1
    while p.next.text == "nabla" and p.peek(1).kind not in ("_", "^") and "_" not in scripts:
        p.at, order = p.at + 1, order + 1
    if order > 2 or p.next.kind == "*":
        raise ReadError("only the gradient and the Hessian are supported", start)
    p.note("habit", marks.USES_MATRICES)
    named = scripts.get("_", [])
    if order == 2 and [t.text for t in named[:1]] == [t.text for t in named[1:]]:
        named = named[:1]
    variable = p.value(named, start) if named else None
    call = _call(p, is_bare=variable is None)
    if variable is None:
        return _bare(p, call, order, start)
    p.note("habit", f"∇{variable.name}")
    if variable.op not in ("sym", "index"):
        raise ReadError("a gradient by this quantity is not supported", start)
    if call and variable.name not in unknowns(call):  # at a point, as in ∇_θ μ(θ₀, γ₀)
        name = rf"\nabla_{{{variable.name}}}^{order}{call.name.partition('|')[0]}|{len(call.args)}"
        return p.make("call", start, *call.args, name=name)
    body = call or derivatives.operand(p, variable.free)
    return _differentiated(p, body, variable, order, start)


def _bare(p: Parser, call: Term | None, order: int, start: int) -> Term:
    """Where nothing shows the variable, ∇ is an operator whose laws are not known."""
    if call and len(call.args) - call.name.count(SLOT) == 1:
        p.note("habit", f"∇{call.args[-1].name}")
        return _at_its_argument(p, call, order, start)
    if call and order == 1 and _is_of_coordinates(call):
        slopes = (
            derivatives.partial(call.name, [*call.args], [at]) for at in range(len(call.args))
        )
        return p.make("matrix", start, *slopes, name="1")
    body = call or _lone_capital(p) or derivatives.operand(p, frozenset())
    if variable := _parameter_of(p, body):
        return _differentiated(p, body, variable, order, start)
    return p.make("operator", start, body, as_term(order), name="nabla")


def _lone_capital(p: Parser) -> Term | None:
    """As in `∇J^T H` and `∇C · v`, where no more than the capital is differentiated."""
    ends = p.peek(1).kind == "*" or (p.peek(1).kind, p.peek(2).text) == ("^", "T")
    is_capital = p.next.kind == "letter" and p.next.text.isupper()
    return p.make("sym", p.next.start, name=p.take().text) if is_capital and ends else None


def _is_of_coordinates(call: Term) -> bool:
    """As f(x, y) and f(1, 2) are."""
    pairs = zip(call.args, _COORDINATES, strict=False)
    is_plain = len(call.args) <= len(_COORDINATES) and call.name.isalpha()
    return is_plain and all(arg.name == name or not unknowns(arg) for arg, name in pairs)


def _call(p: Parser, is_bare: bool) -> Term | None:
    """The f(x) of `∇f(x)^T d`, to which alone the gradient applies."""
    ahead = 3 if p.peek(1).kind in ("_", "^") else 1
    if p.next.kind not in ("letter", "name") or p.peek(ahead).text != "()":
        return None
    if p.next.text in known.FUNCTION_WORDS or p.next.text in known.MATRIX_WORDS:
        return None
    is_sum = any(item.kind in ("+", "-") for item in p.peek(ahead).items)
    if is_sum and not is_bare and not p.knows("functions", p.next.text):
        return None
    if ahead == 1 and (is_bare or not p.knows("arrays", p.next.text)):
        head, bracket = p.take(), p.take()
        if not any(item.kind in ("|", "mid", ";", "rel") for item in bracket.items):
            name = head.text if head.kind == "letter" else rf"\mathrm{{{head.text}}}"
            p.note("called", name)
            args = [p.value(part, head.start) for part in cut(bracket.items, ",")]
            return p.make("call", head.start, *args, name=name)
        p.at -= 2
    before = p.at
    term = calls.named(p)
    if term.op != "call":
        p.at = before
    return term if term.op == "call" else None


def _parameter_of(p: Parser, body: Term) -> Term | None:
    """A bare ∇ is for the usual name of a model's parameters, or for what it is elsewhere.

    Failing that it is for x, if all the other letters are the usual names of constants.
    """
    found = [name for name in body.free if _PARAMETER.fullmatch(name)]
    found = found or [name for name in body.free if p.knows("habits", f"∇{name}")]
    varying = [name for name in body.free if not _CONSTANT.fullmatch(name)]
    if not found and len(varying) == 1 and _POINT.fullmatch(varying[0]):
        found = varying
    return sym(found[0]) if len(found) == 1 else None


def _at_its_argument(p: Parser, call: Term, order: int, start: int) -> Term:
    point = call.args[-1]
    if point.op == "sym" and not any(point.name in arg.free for arg in call.args[:-1]):
        return _differentiated(p, call, point, order, start)
    bound = fresh(rf"\upsilon_{{{call.name.partition('_')[0]}}}", unknowns(call))
    body = call.with_args([*call.args[:-1], bound])
    inner = _differentiated(p, body, bound, order - 1, start)
    return p.make("derivative", start, inner, bound, point, name="nabla")


def _differentiated(p: Parser, body: Term, variable: Term, order: int, start: int) -> Term:
    bound = variable
    if variable.op == "index":  # one member of a family, which must be the only one in the body
        bound = fresh(r"\upsilon", unknowns(body))
        body = replaced(body, {variable: bound})
        if variable.name in unknowns(body) or any(contains(body, op) for op in ("sum", "prod")):
            raise ReadError("a derivative by one of several elements is not supported", start)
    for left in reversed(range(order)):
        point = sym(bound.name) if left else variable
        body = p.make("derivative", start, body, bound, point, name="nabla")
    return body
