"""Differential equations as they are written: u for u(t), and ẋ, y′ and u_xx for derivatives."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from verify.terms import BINDERS, Term, contains, fresh, node, substitute, subterms, sym, unknowns
from verify.terms.analysis.nodes import IMPLIED, kinds_in
from verify.terms.text import to_text

_DOTTED = re.compile(r"\\(d+)ot\{(.+?)\}(_.+)?")
_SUBSCRIPTED = re.compile(r"(\\?[A-Za-z]+)_\{?([rstxyz]{1,4})\}?")
_VARIABLES = frozenset({*"xtz", r"\theta"})
_TIME = sym("t")


def spelled_out(claim: Term, facts: Sequence[Term]) -> Term:
    """With each mark that means a derivative made one, and each function given its arguments."""
    if not _may_differentiate(claim) and not contains(claim, *BINDERS):
        return claim
    equations = [fact.args for fact in facts if fact.op == "rel" and fact.name == "="]
    heads, defined = _heads(equations), {x.name: value for x, value in equations if x.op == "sym"}
    heads = {part.name: part for part in subterms(claim) if part.style == IMPLIED} | heads
    spoken_of = frozenset().union(*map(unknowns, facts))

    def marked(term: Term) -> Term:
        if term.op in BINDERS and term.args[1].name in values:
            return term
        if term.op == "sym":
            return values.get(term.name, term)
        term = term.with_args(map(marked, term.args))
        return _dotted_call(term, spoken_of | unknowns(claim)) if term.op == "call" else term

    values = {
        name: found
        for name in claim.free - spoken_of - _variables_of(claim)
        if (found := _derivative_named(name, claim, heads, defined))
    }
    claim = marked(claim)
    if "derivative" not in kinds_in(claim):
        heads = {name: head for name, head in heads.items() if _moves_in(claim, head)}
    return _applied(claim, heads, defined)


def _moves_in(claim: Term, head: Term) -> bool:
    """Whether its bare letter stands under a binder of one of its arguments, as y in ∫ y dx."""
    binders = (part for part in subterms(claim) if part.op in BINDERS)
    return any(head.name in each.args[0].free and each.args[1] in head.args for each in binders)


@lru_cache(maxsize=4096)
def _may_differentiate(claim: Term) -> bool:
    return "derivative" in kinds_in(claim) or any(
        name.endswith("'") or "dot{" in name or _SUBSCRIPTED.fullmatch(name)
        for name in unknowns(claim)
    )


def _variables_of(claim: Term) -> set[str]:
    return {part.args[1].name for part in subterms(claim) if part.op == "derivative"}


def _heads(equations: Sequence[tuple[Term, ...]]) -> dict[str, Term]:
    """What a bare letter stands for, after `u(x, t) = ...` or `u = u(x, t)`."""
    heads = {}
    for left, right in equations:
        head = right if (left.op, right.op, left.name) == ("sym", "call", right.name) else left
        is_general = head.op == "call" and len(head.free) == len(head.args)
        if is_general and all(arg.op == "sym" for arg in head.args) and head.name not in right.free:
            heads[head.name] = head
    numbers = {
        left.name for left, right in equations if left.op == "sym" and right.name != left.name
    }
    return {name: head for name, head in heads.items() if name not in numbers}


def _derivative_named(
    name: str, claim: Term, heads: dict[str, Term], defined: dict[str, Term]
) -> Term | None:
    """What the symbol stands for, if it is a letter whose variables are known, with a mark."""
    if dotted := _DOTTED.fullmatch(name):
        base, order, allowed = dotted[2] + (dotted[3] or ""), len(dotted[1]), {"t"}
    elif name.endswith("'"):
        base, order, allowed = name.rstrip("'"), name.count("'"), set(_VARIABLES)
    elif (partial := _SUBSCRIPTED.fullmatch(name)) and (head := heads.get(partial[1])):
        is_partial = len(head.args) > 1 and set(partial[2]) <= head.free
        return _differentiated(sym(head.name), partial[2], "partial") if is_partial else None
    else:
        return None
    if base in heads:
        variables = heads[base].free if not dotted else heads[base].free & allowed
    elif base in defined:
        variables = defined[base].free & allowed
    else:
        variables = frozenset(
            _variables_of(claim) & allowed if dotted or base in claim.free else ()
        )
    if len(variables) != 1 or base in variables:
        return None
    return _differentiated(sym(base), [min(variables)] * order, "")


def _differentiated(body: Term, variables: Sequence[str], style: str) -> Term:
    for variable in map(sym, variables):
        body = Term("derivative", (body, variable, variable), style=style)
    return body


def _dotted_call(call: Term, names: frozenset[str]) -> Term:
    """ẋ(0) is x′(0), where x is spoken of."""
    dotted = _DOTTED.fullmatch(call.name)
    if not dotted or len(call.args) != 1 or (base := dotted[2] + (dotted[3] or "")) not in names:
        return call
    found = _differentiated(node("call", _TIME, name=base), "t" * len(dotted[1]), "prime")
    return found.with_args([*found.args[:2], call.args[0]])


def _applied(term: Term, heads: dict[str, Term], defined: dict[str, Term]) -> Term:
    if term.op == "sym":
        # A letter that is declared a function, as in x = x(t), is unfolded like any definition.
        return term if term.name in defined else heads.get(term.name, term)
    if term.op not in BINDERS:
        return term.with_args(_applied(arg, heads, defined) for arg in term.args)
    body, variable, *rest = term.args
    inside = {name: head for name, head in heads.items() if name != variable.name}
    body = _applied(body, inside, defined)
    if term.op == "derivative" and term.style == "partial":
        body, variable = _holding_the_others(body, variable, heads, defined)
    return term.with_args([body, variable, *(_applied(arg, heads, defined) for arg in rest)])


def _holding_the_others(
    body: Term, variable: Term, heads: dict[str, Term], defined: dict[str, Term]
) -> tuple[Term, Term]:
    """In ∂f/∂t of f(x, t), only the second argument moves, though x depends on t."""
    function = body
    while function.op == "derivative":
        function = function.args[0]
    head = heads.get(function.name, function) if function.op == "sym" else function
    if head.op != "call" or variable not in head.args:
        return body, variable
    if not any(x.op == "sym" and x.name in (*defined, *heads) for x in head.args if x != variable):
        return body, variable
    own = fresh(variable.name, body.free | head.free)
    return substitute(_with_head(body, head), {variable.name: own}), own


def _with_head(body: Term, head: Term) -> Term:
    if body.op != "derivative":
        return head
    return body.with_args([_with_head(body.args[0], head), *body.args[1:]])


def doubt(claim: Term) -> str:
    """A dotted symbol that one side gives in terms of t is the derivative of something."""
    if claim.op != "rel" or "t" not in claim.free:
        return ""
    one_sided = sorted(claim.args[0].free ^ claim.args[1].free)
    dotted = next((name for name in one_sided if _DOTTED.fullmatch(name)), "")
    return dotted and f"{to_text(sym(dotted))} is the derivative of a function that is not given"
