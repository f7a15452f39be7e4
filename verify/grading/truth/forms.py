"""The form that an answer is written in, whatever its value."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator

from verify.terms import BINDERS, MOMENTS, E, Term, fn, subterms, transform

_UNFINISHED = (BINDERS - {"prod"}) | MOMENTS | {"call", "det"}


def is_closed(term: Term) -> bool:
    return not any(part.op in _UNFINISHED for part in subterms(term))


def has_form(term: Term, form: str, variables: Collection[str]) -> bool:
    if form == "any":
        return not any(part.op in MOMENTS or part.op == "call" for part in subterms(term))
    separate = all(len(factor.free & set(variables)) < 2 for factor, _ in _factors(term))
    return is_closed(term) and (separate or form != "factored")


def looks_like(one: Term, other: Term, variables: Collection[str]) -> bool:
    """Whether they differ only in the order of their factors, and in how a constant is written."""
    if not any(term.free & set(variables) for term in (one, other)):
        return one == other
    return _varying(one, variables) == _varying(other, variables)


def _varying(term: Term, variables: Collection[str]) -> Counter[tuple[Term, bool]]:
    tidy = transform(term, _tidied)
    return Counter(pair for pair in _factors(tidy) if pair[0].free & set(variables))


def _tidied(term: Term) -> Term:
    if term.op == "pow" and term.args[0] == E:
        return fn("exp", term.args[1])
    return term.with_args(sorted(term.args, key=repr)) if term.op in ("add", "mul") else term


def _factors(term: Term, above: bool = True) -> Iterator[tuple[Term, bool]]:
    """Each factor, with whether it stands above the fraction bar."""
    if term.op in ("mul", "neg"):
        for arg in term.args:
            yield from _factors(arg, above)
    elif term.op == "div":
        yield from _factors(term.args[0], above)
        yield from _factors(term.args[1], not above)
    else:
        yield term, above
