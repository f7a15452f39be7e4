"""`∫ f(x) dx = ∫ g(u) du`, put into one variable by the substitution that the page has made."""

from __future__ import annotations

from collections.abc import Iterator

from verify.documents.elaboration.symbols import Binding, SymbolTable
from verify.documents.readings import Reading
from verify.terms import Term, match, node, rel, substitute, subterms, sym, transform
from verify.terms.text import to_text

_LATEST = 2  # One substitution is often followed by another.


def in_one_variable(claim: Term, table: SymbolTable, used: list[Binding]) -> Term:
    variables = [part.args[1] for part in subterms(claim) if part.op == "antiderivative"]
    for old in dict.fromkeys(variables):
        for binding in table.definitions_of(old.name)[:_LATEST]:
            others = (binding.value.free & claim.free) - {old.name}
            others = others & {each.name for each in variables} or _varying(others, claim, old)
            if binding.name == old and len(others) == 1:
                used.append(binding)
                return _changed(claim, old, binding.value, sym(min(others)))
    return claim


def as_shown(claim: Term) -> Iterator[Reading]:
    """By the substitution that the step itself shows, as √(1 − x²) beside √(1 − sin²u) does."""
    left, right = ([p for p in subterms(side) if p.op == "antiderivative"] for side in claim.args)
    if len(left) != 1 or len(right) != 1 or left[0].args[1] == right[0].args[1]:
        return
    (before, old, _), (after, new, _) = left[0].args, right[0].args
    patterns = [p for p in subterms(before) if old.name in p.free and len(p.inner_parts) > 1]
    matches = (match(each, part, [old.name]) for each in patterns for part in subterms(after))
    values = dict.fromkeys(found[old.name] for found in matches if found)
    for value in [v for v in values if new.name in v.free and v.args][:_LATEST]:
        if old.name not in value.free:
            said = to_text(rel(old, "=", value))
            yield Reading(_changed(claim, old, value, new), proviso=said)


def _varying(names: frozenset[str], claim: Term, old: Term) -> frozenset[str]:
    """In `∫ a u du = a (x + a)² / 2`, the a is a constant, since it stands beside u."""
    beside = (side.free for side in claim.args if old.name in side.free)
    return names.difference(*beside)


def _changed(claim: Term, old: Term, value: Term, new: Term) -> Term:
    def change(part: Term) -> Term:
        if part.op != "antiderivative" or part.args[1:] != (old, old):
            return part
        body = substitute(part.args[0], {old.name: value}) * node("derivative", value, new, new)
        return part.with_args([body, new, new])

    return substitute(transform(claim, change), {old.name: value})
